//! Keeps a frozen route where it is, and finds afresh only the parts that something is now in the way of.

mod detour;
mod obstruction;
mod other_roads;
mod way_ends;

use std::cell::LazyCell;
use std::sync::Arc;

use glam::DVec2;

use self::obstruction::Obstruction;
use super::faults::{format_point, issue};
use super::laid_way::LaidWay;
use super::route_builder::RouteBuilder;
use super::{LaidRoads, Route, RouteSpec, TerrainCostGrid};
use crate::base::geometry::Bounds;
use crate::base::{Cancel, Code, Issue, text};
use crate::land::Land;
use crate::plan::Way;

/// Metres from a frozen way within which roads and reservations can matter to it.
const REACH: f64 = 50.0;
/// The most places that the warning lists.
const MAX_LISTED: usize = 4;

/// A route whose ways are frozen, among the roads laid before it.
struct FrozenRoute<'a> {
    spec: &'a RouteSpec,
    land: &'a Land,
    terrain: &'a dyn Fn() -> Arc<TerrainCostGrid>,
    /// Records what is read of the roads.
    reader: &'a RouteBuilder<'a>,
    cancel: &'a Cancel,
    ways: Vec<Way>,
}

/// The route with these ways, given in the order in which they were found. Only what water, a reservation, the
/// world's edge or another road obstructs is found afresh, and so is an end that its road has left. `terrain` is called
/// only if something may be in the way.
pub fn keep(
    spec: &RouteSpec,
    frozen: &[Way],
    land: &Land,
    terrain: impl FnOnce() -> Arc<TerrainCostGrid>,
    laid: &LaidRoads,
    cancel: &Cancel,
) -> Route {
    let (terrain, reader) = (LazyCell::new(terrain), RouteBuilder::new(spec, laid));
    let terrain = &|| Arc::clone(&terrain);
    let mut route = FrozenRoute { spec, land, terrain, reader: &reader, cancel, ways: frozen.to_vec() };
    let issue = route.clear_obstructions().unwrap_or_else(Some);
    let ways = route.ways.into_iter().map(|way| Arc::new(LaidWay::new(way))).collect();
    Route { ways, ..reader.finish(issue) }
}

impl FrozenRoute<'_> {
    /// Gives the warning if anything moved.
    fn clear_obstructions(&mut self) -> Result<Option<Issue>, Issue> {
        let (mut moved, mut causes) = (0.0, Vec::new());
        // A detour may leave the end of another of the route's ways behind, so a second pass looks at those.
        for _ in 0..2 {
            let earlier = causes.len();
            // Going backward, what is yet to be looked at keeps its numbers and its distances along.
            for number in (0..self.ways.len()).rev() {
                let mut obstructions = self.obstructions(number);
                while !obstructions.is_empty() {
                    let detour = self.detour(number, &obstructions)?;
                    let cleared = obstructions.partition_point(|it| it.stretch.end < detour.replaced.start);
                    causes.extend(obstructions.drain(cleared..).rev());
                    moved += detour.replaced.end - detour.replaced.start;
                    self.ways.splice(number..=number, detour.ways);
                }
            }
            if causes.len() == earlier {
                break;
            }
        }
        causes.reverse();
        Ok(self.displaced(moved, &causes))
    }

    fn displaced(&self, moved: f64, causes: &[Obstruction]) -> Option<Issue> {
        let name = &self.spec.name;
        let place = |it: &Obstruction| format!("at {} {}", format_point(it.at), it.cause);
        let mut places: Vec<String> = causes.iter().take(MAX_LISTED).map(place).collect();
        if causes.len() > MAX_LISTED {
            places.push(format!("and in {}", text::count(causes.len() - MAX_LISTED, "more place")));
        }
        let message = format!("{moved:.0} m of frozen road `{name}` moved: {}", places.join("; "));
        let hint =
            format!("freeze `{name}` again to keep its new line, or undo the change to get the old one back");
        Some(issue(self.spec, Code::FrozenDisplaced, causes.first()?.at, message, hint))
    }

    /// The nearest point of an earlier road within [`REACH`], and the metres to its paving.
    fn nearest_road(&self, at: DVec2) -> Option<(DVec2, f64)> {
        let near = self.reader.roads_within(Bounds::round(at, REACH)).ways;
        let feet = near.into_iter().map(|laid| {
            let foot = laid.way.line.project(at);
            (foot.pose.at, foot.distance - laid.way.section.max_extent())
        });
        feet.filter(|(foot, _)| foot.distance(at) <= REACH).min_by(|a, b| a.1.total_cmp(&b.1))
    }
}
