//! The public places of a district: its square, the church beside it, and blocks left as parks.

use glam::DVec2;

use super::building::{self, House, Plot, Premises, Wish};
use super::face::Face;
use super::parcels::Roof;
use super::strip::{self, Divider, Strip};
use crate::base::geometry::{Bounds, Pose, polygon};
use crate::recipe::Layout;

/// The most square metres of a block that is all square, and of one that is all park.
const LARGEST: (f64, f64) = (3200.0, 9000.0);
/// The share of blocks that are parks.
const PARKS: f64 = 0.035;
/// Square metres below which a block is an island in the traffic, and stays green.
const ISLAND: f64 = 250.0;
/// The frontage and depth of a square that is part of a block, in metres.
const SQUARE: (f64, f64) = (44.0, 32.0);
/// The frontage and depth of a churchyard, in metres.
const CHURCHYARD: (f64, f64) = (22.0, 34.0);
const CHURCH: Wish = Wish { width: 13.0, depth: 27.0, setback: 3.0, side: 2.0 };
/// Metres from the pad of a church to its eaves.
const CHURCH_HEIGHT: f64 = 14.0;

impl Divider<'_> {
    /// The whole block as one square or park, if it is to be one.
    pub fn common(&self, face: &Face, strips: &[Strip], has_square: bool) -> Option<Premises> {
        let (strip, [ring]) = (strips.first()?, &face.rings[..]) else { return None };
        let (zone, outline, area) = (strip.zone, &ring.points, polygon::signed_area(&ring.points));
        let middle = strip.range.start.midpoint(strip.range.end);
        let inside = strip.frontage.behind(middle, 1.0);
        let is_park = || {
            let share = if area < 4.0 * ISLAND { 0.5 } else { PARKS };
            zone.keys.uses.is_none() && area <= LARGEST.1 && zone.seed.of("parks").near(inside).unit() < share
        };
        let usage = match (building::sole_open_use(&zone.keys), zone.layout) {
            (Some(usage), _) => usage,
            (_, None) => return None,
            (_, Some(Layout::Radial)) if has_square && area <= LARGEST.1 => "square",
            _ if has_square && area <= LARGEST.0 => "square",
            _ if !has_square && is_park() => "park",
            _ => return None,
        };
        let is_sound = face.is_block
            && area > ISLAND / 10.0
            && strips.iter().all(|other| std::ptr::eq(other.zone, zone))
            && outline.iter().all(|&corner| zone.area.contains(corner))
            && self
                .carver
                .is_dry(Bounds::of(outline.iter().copied()), |point| polygon::contains(outline, point))
            && polygon::is_simple(outline);
        is_sound
            .then(|| Premises::open(zone, inside, strip.frontage.road(middle), usage.into(), outline.clone()))
    }

    /// Lays a square on the frontage nearest to a point, and a church beside it.
    pub fn square(&mut self, strips: &[Strip], near: DVec2) {
        let Some(square) = self.nearest_plot(strips, near, near, SQUARE) else { return };
        self.done.push(square.used_as("square".into()));
        let keys = &square.zone.keys;
        if keys.uses.is_some() || keys.storeys.is_some() || !building::is_wanted(keys) {
            return;
        }
        if let Some(yard) = self.nearest_plot(strips, near, square.front.at, CHURCHYARD) {
            let church = |outline| House { outline, height: CHURCH_HEIGHT, storeys: 1, roof: Roof::Gable };
            let house = yard.footprint(&CHURCH, yard.zone.seed, self.land).map(church);
            self.done.push(Premises { house, ..yard.used_as("church".into()) });
        }
    }

    /// Takes the lot of this size that is nearest to a point, in the district that has `square`.
    fn nearest_plot<'a>(
        &mut self,
        strips: &[Strip<'a>],
        square: DVec2,
        near: DVec2,
        size: (f64, f64),
    ) -> Option<Plot<'a>> {
        /// Metres from the point that are searched, and between tries.
        const SEARCH: (f64, f64) = (90.0, 2.0);
        let places =
            strips.iter().filter(|strip| strip.zone.heart.squares.contains(&square)).flat_map(|strip| {
                let alongs = (0..).map(|step| strip.range.start + 0.4 * size.0 + SEARCH.1 * f64::from(step));
                let alongs = alongs.take_while(|&along| along <= strip.range.end - 0.4 * size.0);
                alongs.map(move |along| (strip.frontage.point(along).distance(near), strip, along))
            });
        let mut places: Vec<_> = places.filter(|place| place.0 < SEARCH.0).collect();
        places.sort_by(|a, b| a.0.total_cmp(&b.0));
        places.into_iter().find_map(|(_, strip, along)| self.public_plot(strip, along, size))
    }

    /// Takes a lot of about this size, centred at a place on a strip.
    fn public_plot<'a>(
        &mut self,
        strip: &Strip<'a>,
        along: f64,
        (width, depth): (f64, f64),
    ) -> Option<Plot<'a>> {
        let range = (along - width / 2.0).max(strip.range.start)..(along + width / 2.0).min(strip.range.end);

        let claim = strip::claim(strip, &range, depth);
        let outline =
            self.carver.carve(&claim, strip.zone).filter(|outline| outline.area() > 0.78 * width * depth)?;
        self.carver.take(&outline);
        let (rank, front) =
            (self.rank(strip, along), Pose { at: strip.frontage.point(along), ..claim.front() });
        let form = strip.zone.form(front.at, rank);
        Some(Plot { zone: strip.zone, form, outline, front, road: strip.frontage.road(along), rank })
    }
}
