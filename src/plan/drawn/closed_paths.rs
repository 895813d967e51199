//! Paths that end where they start, and the roads that pass that point.

use glam::DVec2;

use crate::base::geometry::{Bounds, BoxIndex, polygon};
use crate::plan::Waypoint;
use crate::plan::graph::CAPTURE_DISTANCE;
use crate::recipe::Recipe;

/// Whether a path ends where it starts, round some ground.
pub(super) fn is_closed(waypoints: &[Waypoint]) -> bool {
    matches!(waypoints, [first, _, _, .., last] if first.at.distance(last.at) <= CAPTURE_DISTANCE)
}

/// The straight lines between the places of the drawn roads.
#[derive(Default)]
pub(super) struct DrawnLegs {
    legs: Vec<DrawnLeg>,
    index: BoxIndex,
}

struct DrawnLeg {
    road: usize,
    /// Its place in the road's path.
    number: usize,
    ends: [DVec2; 2],
    half_width: f64,
}

impl DrawnLegs {
    /// Only closed paths ask about them, so without any there are none.
    pub(super) fn of(recipe: &Recipe, paths: &[Vec<Waypoint>]) -> Self {
        if !paths.iter().any(|path| is_closed(path)) {
            return Self::default();
        }
        let mut legs = Vec::new();
        for (road, ((name, keys), path)) in recipe.roads.iter().zip(paths).enumerate() {
            // A road without a class fails by itself.
            let Some(class) = recipe.class_of(name, keys).ok().filter(|_| !keys.route) else { continue };
            let half_width = class.template.max_extent();
            let known =
                path.windows(2).enumerate().filter(|(_, pair)| pair.iter().all(|end| end.road.is_none()));
            legs.extend(known.map(|(number, pair)| DrawnLeg {
                road,
                number,
                ends: [pair[0].at, pair[1].at],
                half_width,
            }));
        }
        Self { index: BoxIndex::new(legs.iter().map(|leg| Bounds::of(leg.ends).grown(leg.half_width))), legs }
    }

    /// Whether the start of a closed path lies on another road, or on a later pass of its own.
    pub(super) fn pass_over_start(&self, road: usize, waypoints: &[Waypoint]) -> bool {
        let at = waypoints[0].at;
        self.index.touching(Bounds::round(at, 0.0)).map(|leg| &self.legs[leg]).any(|leg| {
            let is_away = |waypoint: &Waypoint| waypoint.at.distance(at) > leg.half_width;
            let is_another_pass = || {
                let (before, after) = waypoints.split_at(leg.number + 1);
                before.iter().any(is_away) && after.iter().any(is_away)
            };
            polygon::nearest_on_edge(leg.ends[0], leg.ends[1], at).distance(at) <= leg.half_width
                && (leg.road != road || is_another_pass())
        })
    }
}
