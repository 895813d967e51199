//! One attempt at a span, within one window.

use glam::DVec2;

use super::access::{self, WaypointAccess};
use super::anchors::{AnchoredPath, anchors};
use super::attempts::SearchAttempt;
use super::cost_model::CostModel;
use super::cost_to_goal::CostToGoal;
use super::endpoint::Endpoint;
use super::existing_roads::ExistingRoads;
use super::obstacle::RouteConstraint;
use super::reserved_ground::ReservedGround;
use super::road_samples::WINDOW_MARGIN;
use super::route_builder::NearbyRoads;
use super::search::{SearchLimits, search};
use super::smooth::smooth;
use super::span::RouteSpan;
use crate::base::geometry::{Bounds, Curve};
use crate::plan::Waypoint;
use crate::plan::design_rules::{ROUTE_CLEARANCE, TURNING_LOOP_MARGIN};

const USUAL: [WaypointAccess; 2] = [WaypointAccess::Usual; 2];
/// Metres beyond which a search that sees barriers is not widened. A place that roads shut in would otherwise widen it
/// over the whole world.
const MAX_BARRIER_MARGIN: f64 = 300.0;
/// How many times wider a search becomes when the way within it is costly.
const WIDENING: f64 = 3.0;
/// The cost of a metre of road on easy ground.
const EASY_GROUND_RATE: f64 = 1.5;
/// The cells of the cost-to-goal grid between the waypoints, and the limits of their size in metres.
const GRID_CELLS: f64 = 64.0;
const MIN_CELL: f64 = 10.0;
const MAX_CELL: f64 = 28.0;
/// The most cells along that grid.
const MAX_GRID_CELLS: f64 = 1000.0;
/// A stride of the search as a share of a cell, and its limits in metres.
const STRIDE_PER_CELL: f64 = 0.75;
const MIN_STRIDE: f64 = 9.0;
const MAX_STRIDE: f64 = 16.0;

/// Why one search found nothing.
pub(super) enum SearchFailure {
    /// No road can leave this waypoint.
    HemmedIn(DVec2),
    /// The way within the window is so costly that a cheaper one may lie outside it.
    WindowTooSmall,
    NoWay,
}

/// Each piece of new road.
pub(super) type SearchResult = Result<Vec<Curve>, SearchFailure>;

/// One attempt at a span, within one window.
pub(super) struct WindowSearch<'a> {
    span: &'a RouteSpan<'a>,
    attempt: &'a SearchAttempt,
    lifted: &'a [RouteConstraint],
    margin: f64,
    window: Bounds,
    nearby: NearbyRoads<'a>,
}

impl<'a> WindowSearch<'a> {
    /// Makes a search within `margin` metres of the waypoints, and further if that seems to pay.
    pub fn widening<T>(
        span: &'a RouteSpan<'a>,
        attempt: &'a SearchAttempt,
        margin: f64,
        lifted: &'a [RouteConstraint],
        run: fn(&Self) -> Result<T, SearchFailure>,
    ) -> Result<T, SearchFailure> {
        if span.cancel.is_cancelled() {
            return Err(SearchFailure::NoWay);
        }
        let window = span.window(margin);
        let mut nearby = span.route.roads_within(window.grown(WINDOW_MARGIN));
        // A search stays within a cell of its window, and the end of a road may have a turning loop.
        let reach = MAX_CELL + span.spec.class.template.max_extent() + ROUTE_CLEARANCE + TURNING_LOOP_MARGIN;
        nearby.ways.retain(|laid| laid.bounds.grown(laid.way.section.max_extent() + reach).overlaps(window));
        if lifted.contains(&RouteConstraint::Roads) {
            nearby = NearbyRoads { reserved: nearby.reserved, ..NearbyRoads::default() };
        }
        if lifted.contains(&RouteConstraint::Reservations) {
            nearby.reserved = ReservedGround::default();
        }
        match run(&Self { span, attempt, lifted, margin, window, nearby }) {
            Err(SearchFailure::WindowTooSmall) if !attempt.sees_barriers || margin < MAX_BARRIER_MARGIN => {
                Self::widening(span, attempt, WIDENING * margin, lifted, run)
            }
            result => result,
        }
    }

    /// The cheapest path on the grid, and its anchors.
    pub fn anchored_path(&self) -> Result<AnchoredPath, SearchFailure> {
        self.with_endpoints(USUAL, |cost_model, ends| {
            let path = self.cost_to_goal(cost_model, ends)?.path;
            let anchors = anchors(&path, ends.each_ref().map(|end| end.at), cost_model);
            Ok(AnchoredPath { path, anchors })
        })
    }

    /// Tries each way of getting to the one waypoint with each way of getting to the other.
    pub fn run(&self) -> SearchResult {
        self.with_endpoints(USUAL, |cost_model, ends| {
            let choices = [0, 1].map(|end| {
                access::choices(
                    &ends[end],
                    &ends[1 - end],
                    cost_model,
                    self.window,
                    self.attempt.is_last_resort,
                )
            });
            if let Some(end) = choices.iter().position(Vec::is_empty) {
                return Err(SearchFailure::HemmedIn(ends[end].at));
            }
            for pair in choices[0].iter().flat_map(|&start| choices[1].iter().map(move |&goal| [start, goal]))
            {
                let result = if pair == USUAL {
                    self.search(cost_model, ends)
                } else {
                    self.with_endpoints(pair, |cost_model, ends| self.search(cost_model, ends))
                };
                if matches!(result, Ok(_) | Err(SearchFailure::WindowTooSmall)) {
                    return result;
                }
            }
            Err(SearchFailure::NoWay)
        })
    }

    /// Prepares the roads and the endpoints for `work`. Both depend on where the new road will stop.
    fn with_endpoints<T>(
        &self,
        access: [WaypointAccess; 2],
        work: impl FnOnce(&CostModel, &[Endpoint; 2]) -> Result<T, SearchFailure>,
    ) -> Result<T, SearchFailure> {
        let &RouteSpan { spec, terrain, sea, roles, .. } = self.span;
        let waypoints = [0, 1].map(|end| match access[end] {
            WaypointAccess::FreeEnd(free) => Waypoint::at(free.at),
            _ => self.span.waypoints[end].clone(),
        });
        let (places, attempt) = (waypoints.each_ref().map(|waypoint| waypoint.at), self.attempt);
        let roads =
            ExistingRoads::new(spec, &self.nearby, self.window, terrain, places, attempt.junction_spacing);
        let cost_model = CostModel::new(
            spec,
            waypoints.each_ref(),
            terrain,
            sea,
            &roads,
            &self.nearby.reserved,
            attempt.max_height_error,
        )
        .without(self.lifted);
        let endpoint = |end: usize| {
            Endpoint::new(&waypoints[end], roles[end], access[end], places[1 - end], spec, &cost_model)
        };
        work(&cost_model, &[0, 1].map(endpoint))
    }

    /// Metres between the samples of the grid.
    fn cell(&self) -> f64 {
        let least = (self.window.max - self.window.min).max_element() / MAX_GRID_CELLS;
        match self.attempt.cell {
            Some(cell) => cell * (least / cell).ceil().max(1.0),
            None => (self.span.distance() / GRID_CELLS).clamp(MIN_CELL, MAX_CELL).max(least),
        }
    }

    fn cost_to_goal(
        &self,
        cost_model: &CostModel,
        ends: &[Endpoint; 2],
    ) -> Result<CostToGoal, SearchFailure> {
        let Self { span, attempt, window, .. } = *self;
        if let Some(end) = ends.iter().find(|end| end.approaches.is_empty() && end.reuse.is_none()) {
            return Err(SearchFailure::HemmedIn(end.at));
        }
        // The grid is fixed to the world, so that its samples stay where they are when a waypoint moves.
        let cell = self.cell();
        let covered = Bounds { min: (window.min / cell).floor() * cell, ..window };
        let cost_to_goal = CostToGoal::new(
            cost_model,
            ends.each_ref(),
            covered,
            cell,
            attempt.detour,
            attempt.sees_barriers,
        );
        let estimate = cost_to_goal
            .at_point(ends[0].at)
            .min(ends[0].reuse.map_or(f64::INFINITY, |(at, _)| cost_to_goal.at_road_sample(at)));
        let way_round = EASY_GROUND_RATE * libm::hypot(span.distance(), 2.0 * self.margin);
        if estimate > way_round && (window.max - window.min).cmplt(span.terrain.size).any() {
            return Err(SearchFailure::WindowTooSmall);
        }
        Ok(cost_to_goal)
    }

    fn search(&self, cost_model: &CostModel, ends: &[Endpoint; 2]) -> SearchResult {
        let Self { span, attempt, .. } = *self;
        let cost_to_goal = self.cost_to_goal(cost_model, ends)?;
        let limits = SearchLimits {
            stride: (STRIDE_PER_CELL * self.cell()).clamp(MIN_STRIDE, MAX_STRIDE),
            heuristic_weight: attempt.heuristic_weight,
            beam_width: attempt.beam_width,
            max_expansions: attempt.max_expansions,
        };
        let legs = search(cost_model, &cost_to_goal, ends.each_ref(), limits, span.cancel);
        let legs = legs.and_then(|legs| legs.iter().map(|leg| smooth(leg, cost_model)).collect());
        legs.ok_or(SearchFailure::NoWay)
    }
}
