//! The placed buildings and reserved areas that a route keeps its paving off.

use glam::DVec2;

use super::{RouteSpec, SAME_PLACE};
use crate::base::Kind;
use crate::base::geometry::Bounds;
use crate::plan::Reservation;
pub(super) use crate::plan::ReservedGround;

/// Metres that a search keeps between paving and reserved ground.
pub(super) const RESERVED_MARGIN: f64 = 1.5;

impl ReservedGround {
    /// The part that touches a box and is closed to a route, which may enter an area that has one of its places.
    pub(super) fn closed_to(&self, spec: &RouteSpec, bounds: Bounds) -> Self {
        let is_open = |reservation: &Reservation| {
            let bounds = reservation.bounds().grown(SAME_PLACE);
            let holds = |at: DVec2| bounds.contains(at) && reservation.distance(at) <= SAME_PLACE;
            reservation.origin.kind == Kind::Area && spec.waypoints.iter().any(|waypoint| holds(waypoint.at))
        };
        Self::new(self.within(bounds).filter(|reservation| !is_open(reservation)).cloned().collect())
    }
}

/// A reservation as messages name it.
pub(super) fn describe(Reservation { origin, .. }: &Reservation) -> String {
    format!("{} `{}`", origin.kind.word(), origin.name)
}
