//! The way from one waypoint of a route to the next.

use glam::DVec2;

use super::RouteSpec;
use super::anchors::{AnchoredPath, stray};
use super::attempts::{
    ANCHOR_ATTEMPT, LAST_RESORT, MAX_SHORT_SPAN, MIN_MARGIN, PART_ATTEMPT, SearchAttempt, SearchEffort,
    attempts,
};
use super::cost_to_goal::PathNode;
use super::endpoint::{WaypointRole, room_at_end};
use super::obstacle::{RouteConstraint, RouteObstacle, diagnose};
use super::reserved_ground::RESERVED_MARGIN;
use super::route_builder::RouteBuilder;
use super::smooth::{SLACK, keeps_apart};
use super::terrain_grid::TerrainCostGrid;
use super::window_search::{SearchFailure, SearchResult, WindowSearch};
use crate::base::Cancel;
use crate::base::geometry::{Bounds, Curve, Pose};
use crate::plan::Waypoint;

/// The most anchors that may turn out to be out of reach before the span is searched as a whole.
const MAX_MISSED_ANCHORS: usize = 2;

/// Two neighbouring waypoints of a route, and the land and roads between them.
#[derive(Clone, Copy)]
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
        if let Some(legs) = self.by_anchors() {
            return Ok(legs);
        }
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

    /// Finds each part between two anchors by itself. `None` if there are no anchors, or they lead to no sound road.
    fn by_anchors(&self) -> Option<Vec<Curve>> {
        if self.distance() < MAX_SHORT_SPAN {
            return None;
        }
        let margin = ANCHOR_ATTEMPT.margin_for(self.distance());
        let AnchoredPath { path, anchors } =
            WindowSearch::widening(self, &ANCHOR_ATTEMPT, margin, &[], WindowSearch::anchored_path).ok()?;
        let (mut legs, mut missed, mut from) = (Vec::new(), 0, None::<(Pose, usize)>);
        let goals = anchors.iter().map(|anchor| Some((anchor.pose, anchor.node)));
        for to in goals.chain([None]) {
            let poses = [from.map(|(pose, _)| pose), to.map(|(pose, _)| pose.reversed())];
            let nodes = &path[from.map_or(0, |(_, node)| node)..to.map_or(path.len(), |(_, node)| node)];
            match from.or(to).and_then(|_| self.part(poses, nodes).ok()) {
                Some(part) => {
                    legs.extend(part);
                    from = to;
                }
                None if to.is_some() && missed < MAX_MISSED_ANCHORS => missed += 1,
                None => return None,
            }
        }
        let pieces: Vec<_> = legs.iter().flat_map(Curve::segments).copied().collect();
        keeps_apart(&pieces, 2.0 * self.spec.class.template.max_extent() + SLACK).then_some(legs)
    }

    /// The part along some nodes of the path. Each end is a pose that faces into it, or else the span's own.
    fn part(&self, poses: [Option<Pose>; 2], nodes: &[PathNode]) -> SearchResult {
        let waypoints = [0, 1].map(|end| {
            poses[end].map_or_else(|| self.waypoints[end].clone(), |pose| self.spec.passing(pose))
        });
        let roles = [0, 1].map(|end| poses[end].map_or(self.roles[end], |_| WaypointRole::End));
        let margin = MIN_MARGIN + stray(nodes, waypoints.each_ref().map(|waypoint| waypoint.at));
        RouteSpan { waypoints: waypoints.each_ref(), roles, ..*self }.attempt(&PART_ATTEMPT, margin, &[])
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
