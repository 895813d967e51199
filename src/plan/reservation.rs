//! Ground that the recipe keeps for itself.

use glam::DVec2;

use crate::base::geometry::polygon::IndexedPolygon;
use crate::base::geometry::{Bounds, BoxIndex, Segment, polygon};
use crate::base::{DeclarationId, Kind};
use crate::land::Land;
use crate::recipe::Recipe;

/// The ground of a placed building or a reserved area, which nothing generated enters.
#[derive(Clone, Debug, PartialEq)]
pub struct Reservation {
    /// The `town.building` or `town.area`.
    pub origin: DeclarationId,
    /// Its edge, anticlockwise.
    pub outline: IndexedPolygon,
}

impl Reservation {
    /// The smallest box that holds it.
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.outline.iter().copied())
    }

    /// Metres from its edge to a point: negative inside.
    pub fn distance(&self, at: DVec2) -> f64 {
        self.outline.edge_distance(at) * if self.outline.contains(at) { -1.0 } else { 1.0 }
    }
}

/// Reservations, found by where they lie.
#[derive(Default)]
pub struct ReservedGround {
    reservations: Vec<Reservation>,
    index: BoxIndex,
}

impl ReservedGround {
    /// Indexes them.
    pub fn new(reservations: Vec<Reservation>) -> Self {
        Self { index: BoxIndex::new(reservations.iter().map(Reservation::bounds)), reservations }
    }

    /// Those whose boxes touch a box, in order.
    pub fn within(&self, bounds: Bounds) -> impl Iterator<Item = &Reservation> {
        let mut numbers: Vec<usize> = self.index.touching(bounds).collect();
        numbers.sort_unstable();
        numbers.into_iter().map(|number| &self.reservations[number])
    }

    /// Whether nothing is reserved.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.reservations.is_empty()
    }

    /// The nearest one within `reach`, and the metres to it: negative inside.
    pub fn nearest(&self, at: DVec2, reach: f64) -> Option<(&Reservation, f64)> {
        let near = self.within(Bounds::round(at, reach)).map(|it| (it, it.distance(at)));
        near.filter(|(_, distance)| *distance < reach).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// One that a road along a piece would come within `margin` of. If there is none, its paving touches none.
    pub fn met_by(&self, piece: &Segment, half_width: f64, margin: f64) -> Option<&Reservation> {
        // Sphere tracing: each step is as long as the gap beside the paving.
        let is_met = |reservation: &&Reservation| {
            let mut along = 0.0;
            while along <= piece.length {
                let gap = reservation.distance(piece.pose_at(along).at) - half_width;
                if gap < margin {
                    return true;
                }
                along += gap;
            }
            false
        };
        self.within(piece.bounds().grown(half_width + margin)).find(is_met)
    }

    /// A point moved just far enough to have `room` metres round it, if that can be done nearby.
    pub fn moved_clear(&self, from: DVec2, room: f64) -> Option<DVec2> {
        /// Each move clears one edge, and may come too near another.
        const MAX_MOVES: usize = 12;
        /// Metres added to a move, so that it is not needed again.
        const OVERSHOOT: f64 = 0.1;
        let mut at = from;
        for _ in 0..MAX_MOVES {
            let Some((reservation, distance)) = self.nearest(at, room) else { return Some(at) };
            let edges = reservation.outline.edges_near(Bounds::round(at, room));
            let feet = edges.map(|(a, b)| (polygon::nearest_on_edge(a, b, at), (a - b).perp()));
            let (foot, outward) = feet.min_by(|a, b| a.0.distance(at).total_cmp(&b.0.distance(at)))?;
            let away = if distance > OVERSHOOT { at - foot } else { outward };
            at = Some(foot + away.try_normalize()? * (room + OVERSHOOT))
                .filter(|at| at.distance(from) < 2.0 * room)?;
        }
        None
    }

    /// Whether a reservation or water is near enough to a point to have kept a street or a lot from it.
    pub fn is_blocked(&self, land: &Land, point: DVec2) -> bool {
        const REACH: f64 = 30.0;
        self.nearest(point, REACH).is_some() || !land.is_dry_round(point, REACH)
    }
}

/// The reservations of a recipe that has passed its check: its buildings, and then its areas.
pub fn reservations(recipe: &Recipe) -> Vec<Reservation> {
    let buildings = recipe.buildings.iter().filter_map(|(name, building)| {
        let outline = building.footprint().ok()?.into_iter().collect();
        Some(Reservation { origin: Kind::Building.named(name), outline })
    });
    let areas = recipe.areas.iter().map(|(name, reserved)| Reservation {
        origin: Kind::Area.named(name),
        outline: reserved.area.outline(),
    });
    buildings.chain(areas).collect()
}
