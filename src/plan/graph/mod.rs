//! The [`RoadGraph`]: the one place that decides where ways meet.

mod connect;
mod density;
mod road_graph;
#[cfg(test)]
mod tests;
mod way_index;

pub use road_graph::{Flare, GraphNode, JunctionDecl, Link, LinkEnd, LinkEnds, RoadGraph};

/// Metres within which two points of the graph are the same.
const SNAP_DISTANCE: f64 = 0.25;
/// Metres within which a declared junction takes a passing road, and two paths share a point.
pub(super) const CAPTURE_DISTANCE: f64 = 1.0;
