//! Divides a long span at poses that depend only on the land near them, so that an edit moves only the parts near it.
//!
//! The search over poses is not exact, and the least change to its input gives another road all along. The cheapest path
//! on a grid that is fixed to the world is exact, and two such paths soon run together. Anchors are the nodes of that
//! path on easy ground whose hash is lower than that of their neighbours, as in content-defined chunking.

use glam::DVec2;

use super::cost_model::CostModel;
use super::cost_to_goal::PathNode;
use crate::base::geometry::{Bounds, Pose, polyline_length};
use crate::base::random::Seed;

/// The fewest and the most nodes on each side of an anchor that give its pose. They have to lie on easy ground.
const MIN_POSE_NODES: usize = 2;
const MAX_POSE_NODES: usize = 4;
/// Nodes on each side among which it has the lowest hash.
const RIVAL_NODES: usize = 5;
/// The least metres between an anchor and an end of its span.
const END_DISTANCE: f64 = 90.0;
/// The least metres from those nodes to water, to reserved ground, and to where other roads are too close.
const ROOM: f64 = 25.0;
/// The most that the ground along them rises, as a share of the steepest grade.
const MAX_GRADE_SHARE: f64 = 0.85;
/// The least ratio of their chord to their length.
const MIN_STRAIGHTNESS: f64 = 0.95;
/// Ground is uneven if it lies so many metres off the line between two points that far to each side. On even ground
/// the path only shows the directions of the grid.
const UNEVEN_HEIGHT: f64 = 0.5;
const UNEVEN_REACH: f64 = 80.0;

/// A pose that a span passes through.
pub(super) struct RouteAnchor {
    pub pose: Pose,
    /// Its place in the path.
    pub node: usize,
}

/// The cheapest path between the ends of a span, and its anchors.
pub(super) struct AnchoredPath {
    pub path: Vec<PathNode>,
    pub anchors: Vec<RouteAnchor>,
}

/// The anchors of a path between two places, in order.
pub(super) fn anchors(path: &[PathNode], ends: [DVec2; 2], cost_model: &CostModel) -> Vec<RouteAnchor> {
    let around = |node: usize, reach: usize| path.get(node.checked_sub(reach)?..=node + reach);
    let candidate = |node: usize| {
        let around = around(node, MIN_POSE_NODES)?;
        let at = path[node].at;
        let is_fit = ends.iter().all(|end| end.distance(at) >= END_DISTANCE)
            && is_uneven(at, cost_model)
            && is_easy(around, cost_model);
        is_fit.then(|| Seed(0).near(at).0)
    };
    let hashes: Vec<Option<u64>> = (0..path.len()).map(candidate).collect();
    let is_lowest = |&node: &usize| {
        let rivals = &hashes[node.saturating_sub(RIVAL_NODES)..path.len().min(node + RIVAL_NODES + 1)];
        hashes[node].is_some() && hashes[node] == rivals.iter().flatten().min().copied()
    };
    let anchor = |node: usize| {
        let stretches = (MIN_POSE_NODES..=MAX_POSE_NODES).map_while(|reach| around(node, reach));
        let widest = stretches.take_while(|nodes| is_easy(nodes, cost_model)).last();
        RouteAnchor { pose: mean_pose(widest.expect("the narrowest made it a candidate")), node }
    };
    (0..path.len()).filter(is_lowest).map(anchor).collect()
}

/// The pose in the middle of some nodes, without the zigzag of the grid.
fn mean_pose(nodes: &[PathNode]) -> Pose {
    let inner = &nodes[1..nodes.len() - 1];
    let weight = |place: usize| (place + 1).min(inner.len() - place) as f64;
    let sum: DVec2 = inner.iter().enumerate().map(|(place, node)| node.at * weight(place)).sum();
    let at = sum / (0..inner.len()).map(weight).sum::<f64>();
    Pose { at, direction: (nodes[nodes.len() - 1].at - nodes[0].at).normalize() }
}

/// Metres by which a path strays out of the box of two places.
pub(super) fn stray(path: &[PathNode], ends: [DVec2; 2]) -> f64 {
    let (inner, outer) = (Bounds::of(ends), Bounds::of(path.iter().map(|node| node.at)));
    (inner.min - outer.min).max(outer.max - inner.max).max_element().max(0.0)
}

fn is_uneven(at: DVec2, cost_model: &CostModel) -> bool {
    let height = |at: DVec2| cost_model.terrain.surface.sample(at);
    [DVec2::X * UNEVEN_REACH, DVec2::Y * UNEVEN_REACH]
        .into_iter()
        .any(|step| ((height(at + step) + height(at - step)) / 2.0 - height(at)).abs() > UNEVEN_HEIGHT)
}

/// Whether a road can simply follow the ground along some nodes, with nothing beside it.
fn is_easy(nodes: &[PathNode], cost_model: &CostModel) -> bool {
    let CostModel { terrain, roads, reserved, .. } = *cost_model;
    // Unlike the clearance left, this does not depend on how wide the roads far off are.
    let to_road = |at: DVec2| {
        roads.nearest(at).map_or(f64::INFINITY, |(index, _)| roads.sample(index).gap_to(at) - roads.clearance)
    };
    let has_room = |&PathNode { at, is_on_road }: &PathNode| {
        !is_on_road
            && terrain.shore.sample(at).min(terrain.to_edge(at)).min(to_road(at)) > ROOM
            && reserved.nearest(at, ROOM + cost_model.half_width).is_none()
            && cost_model.pin_lift(at) == 0.0
    };
    let is_gentle = |pair: &[PathNode]| {
        let rise = terrain.surface.sample(pair[1].at) - terrain.surface.sample(pair[0].at);
        rise.abs() <= MAX_GRADE_SHARE * cost_model.grade * pair[0].at.distance(pair[1].at)
    };
    let chord = nodes[0].at.distance(nodes[nodes.len() - 1].at);
    chord >= MIN_STRAIGHTNESS * polyline_length(nodes.iter().map(|node| node.at))
        && nodes.windows(2).all(is_gentle)
        && nodes.iter().all(has_room)
}
