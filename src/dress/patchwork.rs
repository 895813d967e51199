//! The patches in which a road surface's four packs come.

use glam::DVec2;

use crate::base::random::Seed;

/// Metres between neighbouring vertices of the hexagonal lattice.
const PITCH: f64 = 9.0;
/// Metres between its rows.
const ROW: f64 = PITCH * 0.866_025_403_784_438_6;

/// A hexagonal lattice, each of whose vertices picks a pack.
pub(super) struct Patchwork {
    seed: Seed,
}

impl Patchwork {
    pub fn new(seed: Seed) -> Self {
        Self { seed }
    }

    /// The weight of each pack at a point of the world, blended from the three vertices round it. They sum to 255.
    #[inline]
    pub fn weights(&self, point: DVec2) -> [u8; 4] {
        let skewed = DVec2::new(point.x / PITCH + point.y / ROW / 2.0, point.y / ROW);
        // The world has no negative coordinates, so this rounds down.
        let (x, y) = (skewed.x as i64, skewed.y as i64);
        let (east, north) = (((skewed.x - x as f64) * 256.0) as u8, ((skewed.y - y as f64) * 256.0) as u8);
        let (least, most) = (east.min(north), east.max(north));
        let side = if east > north { (x + 1, y) } else { (x, y + 1) };
        let mut weights = [0; 4];
        for ((x, y), weight) in [((x, y), u8::MAX - most), (side, most - least), ((x + 1, y + 1), least)] {
            weights[self.pick(x, y)] += weight;
        }
        weights
    }

    /// Squaring lets the main pack win half the time. An even share would not read as a road.
    #[inline]
    fn pick(&self, x: i64, y: i64) -> usize {
        let draw = self.seed.at(x, y).unit();
        (4.0 * draw * draw) as usize
    }
}
