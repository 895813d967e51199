//! The placed buildings and reserved areas that a route keeps its paving off.

use glam::DVec2;

use super::{RouteSpec, SAME_PLACE};
use crate::base::Kind;
use crate::base::geometry::{Bounds, BoxIndex, Segment, polygon};
use crate::plan::Reservation;

/// Metres that a search keeps between paving and reserved ground.
pub(super) const RESERVED_MARGIN: f64 = 1.5;

/// Some reservations, found by where they lie.
#[derive(Default)]
pub(super) struct ReservedGround {
    reservations: Vec<Reservation>,
    index: BoxIndex,
}

impl ReservedGround {
    pub fn new(reservations: Vec<Reservation>) -> Self {
        Self { index: BoxIndex::new(reservations.iter().map(bounds_of)), reservations }
    }

    /// The part that touches a box and is closed to a route, which may enter an area that has one of its places.
    pub fn closed_to(&self, spec: &RouteSpec, bounds: Bounds) -> Self {
        let is_open = |reservation: &Reservation| {
            let bounds = bounds_of(reservation).grown(SAME_PLACE);
            let holds = |at: DVec2| bounds.contains(at) && distance(reservation, at) <= SAME_PLACE;
            reservation.origin.kind == Kind::Area && spec.waypoints.iter().any(|waypoint| holds(waypoint.at))
        };
        Self::new(self.within(bounds).filter(|reservation| !is_open(reservation)).cloned().collect())
    }

    /// Those whose boxes touch a box, in order.
    pub fn within(&self, bounds: Bounds) -> impl Iterator<Item = &Reservation> {
        let mut numbers: Vec<usize> = self.index.touching(bounds).collect();
        numbers.sort_unstable();
        numbers.into_iter().map(|number| &self.reservations[number])
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.reservations.is_empty()
    }

    /// The nearest one within `reach`, and the metres to it: negative inside.
    pub fn nearest(&self, at: DVec2, reach: f64) -> Option<(&Reservation, f64)> {
        let near = self.within(Bounds::round(at, reach)).map(|it| (it, distance(it, at)));
        near.filter(|(_, distance)| *distance < reach).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// One that a road along a piece would come within `margin` of. If there is none, its paving touches none.
    pub fn met_by(&self, piece: &Segment, half_width: f64, margin: f64) -> Option<&Reservation> {
        // Sphere tracing: each step is as long as the gap beside the paving.
        let is_met = |reservation: &&Reservation| {
            let mut along = 0.0;
            while along <= piece.length {
                let gap = distance(reservation, piece.pose_at(along).at) - half_width;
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
}

/// A reservation as messages name it.
pub(super) fn describe(Reservation { origin, .. }: &Reservation) -> String {
    format!("{} `{}`", origin.kind.word(), origin.name)
}

fn bounds_of(reservation: &Reservation) -> Bounds {
    Bounds::of(reservation.outline.iter().copied())
}

fn distance(Reservation { outline, .. }: &Reservation, at: DVec2) -> f64 {
    outline.edge_distance(at) * if outline.contains(at) { -1.0 } else { 1.0 }
}
