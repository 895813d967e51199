//! The way from one waypoint of a route to the next.

use glam::DVec2;

use super::RouteSpec;
use super::attempts::{LAST_RESORT, SearchAttempt, SearchEffort, attempts};
use super::endpoint::{WaypointRole, room_at_end};
use super::obstacle::{RouteConstraint, RouteObstacle, diagnose};
use super::reserved_ground::RESERVED_MARGIN;
use super::route_builder::RouteBuilder;
use super::terrain_grid::TerrainCostGrid;
use super::window_search::{SearchFailure, SearchResult, WindowSearch};
use crate::base::Cancel;
use crate::base::geometry::{Bounds, Curve};
use crate::plan::Waypoint;

/// Two neighbouring waypoints of a route, and the land and roads between them.
pub(super) struct RouteSpan<'a> {
    pub spec: &'a RouteSpec,
    pub terrain: &'a TerrainCostGrid,
    pub sea: Option<f64>,
    pub waypoints: [&'a Waypoint; 2],
    pub roles: [WaypointRole; 2],
    pub route: &'a RouteBuilder<'a>,
    pub cancel: &'a Cancel,
}

impl RouteSpan<'_> {
    /// Each piece of new road.
    pub fn find(&self, effort: SearchEffort) -> Result<Vec<Curve>, RouteObstacle> {
        let mut failure = SearchFailure::NoWay;
        for (attempt, margin) in attempts(self.distance(), effort) {
            match self.attempt(&attempt, margin, &[]) {
                Ok(legs) => return Ok(legs),
                Err(latest) => failure = latest,
            }
        }
        Err(match failure {
            SearchFailure::HemmedIn(at) => {
                let room = room_at_end(self.spec);
                let reserved = self.route.reserved_within(Bounds::round(at, room));
                RouteObstacle::HemmedIn(at, reserved.nearest(at, room).map(|(it, _)| it.clone()))
            }
            _ if effort == SearchEffort::Quick => RouteObstacle::NoRoomToTurn,
            _ => self.diagnose(&LAST_RESORT, LAST_RESORT.margin_for(self.distance())),
        })
    }

    fn diagnose(&self, attempt: &SearchAttempt, margin: f64) -> RouteObstacle {
        let reserved = self.route.reserved_within(self.window(margin));
        let half_width = self.spec.class.template.max_extent();
        diagnose(!reserved.is_empty(), |lifted| {
            let legs = self.attempt(attempt, margin, lifted).ok()?;
            let pieces = legs.iter().flat_map(Curve::segments);
            let mut crossed: Vec<_> = pieces
                .filter_map(|piece| reserved.met_by(piece, half_width, RESERVED_MARGIN))
                .cloned()
                .collect();
            crossed.dedup();
            Some(crossed)
        })
    }

    pub fn window(&self, margin: f64) -> Bounds {
        let wide = Bounds::of(self.waypoints.map(|waypoint| waypoint.at)).grown(margin);
        Bounds { min: wide.min.max(DVec2::ZERO), max: wide.max.min(self.terrain.size) }
    }

    pub fn distance(&self) -> f64 {
        self.waypoints[0].at.distance(self.waypoints[1].at)
    }

    fn attempt(&self, attempt: &SearchAttempt, margin: f64, lifted: &[RouteConstraint]) -> SearchResult {
        WindowSearch::widening(self, attempt, margin, lifted, WindowSearch::run)
    }
}
