//! Finds out why a span has no way, by searching again with its constraints lifted.

use glam::DVec2;

use crate::plan::Reservation;

/// Something that can stand in a route's way.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RouteConstraint {
    /// Other roads and junctions.
    Roads,
    /// Lakes and the sea.
    Water,
    /// The class's `max_grade`.
    Grade,
    /// Placed buildings and reserved areas.
    Reservations,
}

/// Why there is no way.
pub(super) enum RouteObstacle {
    /// Roads, the world's edge or that reservation leave no room at this waypoint.
    HemmedIn(DVec2, Option<Reservation>),
    /// No route exists even on empty, level and dry land.
    NoRoomToTurn,
    /// A route would exist if all these constraints were lifted, and would then cross those reservations.
    Constraints(Vec<RouteConstraint>, Vec<Reservation>),
}

/// Lifts every constraint, and puts back each one with which there is still a way. `find_way` is given those that are
/// lifted, and is known to fail with none. It gives the reservations that its way crosses.
pub(super) fn diagnose(
    has_reservations: bool,
    find_way: impl Fn(&[RouteConstraint]) -> Option<Vec<Reservation>>,
) -> RouteObstacle {
    // Roads come back first, since one of them may be the way over the water or up the slope.
    let mut all = vec![RouteConstraint::Roads, RouteConstraint::Water, RouteConstraint::Grade];
    all.extend(has_reservations.then_some(RouteConstraint::Reservations));
    let Some(mut crossed) = find_way(&all) else { return RouteObstacle::NoRoomToTurn };
    let mut lifted = all.clone();
    for constraint in all {
        let fewer: Vec<_> = lifted.iter().copied().filter(|&other| other != constraint).collect();
        if let Some(now_crossed) = Some(&fewer).filter(|fewer| !fewer.is_empty()).and_then(|it| find_way(it))
        {
            (lifted, crossed) = (fewer, now_crossed);
        }
    }
    RouteObstacle::Constraints(lifted, crossed)
}
