//! Finds a road's way over the land.
//!
//! Each span between two waypoints is found in three steps, all priced by one `cost_model`. `cost_to_goal` runs A*
//! backwards over a coarse grid. `search` is a hybrid A* over poses, with that grid as its heuristic. `smooth` fits
//! a chain of biarcs to the result. A long span is first divided at `anchors`, and each part is found in that way.

mod access;
mod anchors;
mod attempts;
mod cost_model;
mod cost_to_goal;
mod endpoint;
mod existing_roads;
mod faults;
mod frontier;
mod frozen;
mod laid_roads;
mod laid_way;
mod obstacle;
mod point_index;
mod proximity;
mod reserved_ground;
mod road_samples;
mod route_builder;
mod search;
mod search_tree;
mod smooth;
mod span;
mod spec;
mod terrain_grid;
#[cfg(test)]
mod tests;
mod window_search;

use std::sync::Arc;

pub use frozen::keep;
pub use laid_roads::LaidRoads;
pub use spec::RouteSpec;
pub use terrain_grid::TerrainCostGrid;

use super::Way;
use crate::base::{Cancel, Issue};
use crate::land::Land;
use attempts::SearchEffort;
use laid_roads::RouteSurroundings;
use laid_way::LaidWay;
use route_builder::RouteBuilder;

/// Metres within which two waypoints, or the ends of two pieces, are the same.
const SAME_PLACE: f64 = 0.5;

/// What a route adds to the town.
#[derive(Debug)]
pub struct Route {
    ways: Vec<Arc<LaidWay>>,
    /// Why it was not found, if so.
    pub issue: Option<Issue>,
    /// All the earlier roads that its search looked at.
    surroundings: RouteSurroundings,
}

impl Route {
    /// The new road: in several parts where it shares roads that were there before.
    pub fn ways(&self) -> impl Iterator<Item = &Way> {
        self.ways.iter().map(|laid| &laid.way)
    }

    /// Whether a search among these roads would find just this route again.
    pub fn holds_among(&self, laid: &LaidRoads) -> bool {
        self.surroundings.is_same_in(laid)
    }
}

/// Finds the way, given the roads laid before it. A cancelled search returns nothing of use.
pub fn find(
    spec: &RouteSpec,
    land: &Land,
    terrain: &TerrainCostGrid,
    laid: &LaidRoads,
    cancel: &Cancel,
) -> Route {
    let mut route = RouteBuilder::new(spec, laid);
    let issue = route.lay(&spec.waypoints, land, terrain, SearchEffort::Thorough, cancel).err();
    route.finish(issue)
}
