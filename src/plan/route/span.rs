//! The way from one waypoint of a route to the next.

use glam::DVec2;

use super::RouteSpec;
use super::access::{self, WaypointAccess};
use super::cost_model::CostModel;
use super::cost_to_goal::CostToGoal;
use super::endpoint::{Endpoint, WaypointRole, room_at_end};
use super::existing_roads::ExistingRoads;
use super::obstacle::{RouteConstraint, RouteObstacle, diagnose};
use super::reserved_ground::{RESERVED_MARGIN, ReservedGround};
use super::road_samples::WINDOW_MARGIN;
use super::route_builder::{NearbyRoads, RouteBuilder};
use super::search::{SearchLimits, search};
use super::smooth::smooth;
use super::terrain_grid::TerrainCostGrid;
use crate::base::Cancel;
use crate::base::geometry::{Bounds, Curve};
use crate::plan::Waypoint;

/// One try at a span. Most need only the first; later ones look further and ask less.
struct SearchAttempt {
    /// How far round the waypoints to look, as a share of the distance between them.
    margin: f64,
    /// Detours up to this many times the estimate are considered.
    detour: f64,
    /// Metres between junctions, beyond their own size.
    junction_spacing: f64,
    /// Metres that the road may stray from the height of the ground. Grading also anticipates the ground, so the cut or fill
    /// that is built is about half as deep.
    max_height_error: f64,
    heuristic_weight: f64,
    beam_width: u32,
    max_expansions: usize,
    /// Whether a place that a road serves may also be reached in other ways.
    is_last_resort: bool,
    /// Whether the heuristic knows where roads cannot be crossed, which costs a query for each cell of its grid.
    sees_barriers: bool,
}

const ATTEMPTS: [SearchAttempt; 3] = [
    SearchAttempt {
        margin: 0.6,
        detour: 1.15,
        junction_spacing: 28.0,
        max_height_error: 15.0,
        heuristic_weight: 1.15,
        beam_width: 40,
        max_expansions: 40_000,
        is_last_resort: false,
        sees_barriers: false,
    },
    SearchAttempt {
        margin: 1.5,
        detour: 2.0,
        junction_spacing: 20.0,
        max_height_error: 24.0,
        heuristic_weight: 1.5,
        beam_width: 40,
        max_expansions: 100_000,
        is_last_resort: false,
        sees_barriers: false,
    },
    SearchAttempt {
        margin: 6.0,
        detour: f64::INFINITY,
        junction_spacing: 6.0,
        max_height_error: 30.0,
        heuristic_weight: 2.5,
        beam_width: 100,
        max_expansions: 250_000,
        is_last_resort: true,
        sees_barriers: false,
    },
];
/// An extra first attempt for a short span, whose grid is small.
const SHORT_ATTEMPT: SearchAttempt =
    SearchAttempt { sees_barriers: true, max_expansions: 4000, ..ATTEMPTS[0] };
/// Waypoints nearer together than this many metres are searched round as widely as if they were that far apart.
const MIN_SEARCH_SPAN: f64 = 500.0;
/// Most short spans need far less: they are first tried within this many metres.
const SHORT_SPAN_MARGIN: f64 = 100.0;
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

/// How hard to look for a way.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SearchEffort {
    /// Without the last resort, and without finding out why there is none.
    Quick,
    Thorough,
}

/// Why one search found nothing.
enum SearchFailure {
    /// No road can leave this waypoint.
    HemmedIn(DVec2),
    /// The way within the window is so costly that a cheaper one may lie outside it.
    WindowTooSmall,
    NoWay,
}

/// Each piece of new road.
type SearchResult = Result<Vec<Curve>, SearchFailure>;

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
        let [.., last] = &ATTEMPTS;
        let margin = |attempt: &SearchAttempt| attempt.margin * self.distance().max(MIN_SEARCH_SPAN);
        let short = (SHORT_ATTEMPT.margin * self.distance() < SHORT_SPAN_MARGIN)
            .then_some((&SHORT_ATTEMPT, SHORT_SPAN_MARGIN));
        let mut failure = SearchFailure::NoWay;
        let attempts = ATTEMPTS.iter().filter(|it| effort == SearchEffort::Thorough || !it.is_last_resort);
        for (attempt, margin) in short.into_iter().chain(attempts.map(|attempt| (attempt, margin(attempt)))) {
            match self.attempt(attempt, margin, &[]) {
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
            _ => self.diagnose(last, margin(last)),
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

    fn window(&self, margin: f64) -> Bounds {
        let wide = Bounds::of(self.waypoints.map(|waypoint| waypoint.at)).grown(margin);
        Bounds { min: wide.min.max(DVec2::ZERO), max: wide.max.min(self.terrain.size) }
    }

    fn distance(&self) -> f64 {
        self.waypoints[0].at.distance(self.waypoints[1].at)
    }

    /// Looks within `margin` metres of the waypoints, and further if that seems to pay.
    fn attempt(&self, attempt: &SearchAttempt, margin: f64, lifted: &[RouteConstraint]) -> SearchResult {
        if self.cancel.is_cancelled() {
            return Err(SearchFailure::NoWay);
        }
        let window = self.window(margin);
        let mut nearby = self.route.roads_within(window.grown(WINDOW_MARGIN));
        if lifted.contains(&RouteConstraint::Roads) {
            nearby = NearbyRoads { reserved: nearby.reserved, ..NearbyRoads::default() };
        }
        if lifted.contains(&RouteConstraint::Reservations) {
            nearby.reserved = ReservedGround::default();
        }
        match (WindowSearch { span: self, attempt, lifted, margin, window, nearby }).run() {
            Err(SearchFailure::WindowTooSmall) if !attempt.sees_barriers || margin < MAX_BARRIER_MARGIN => {
                self.attempt(attempt, WIDENING * margin, lifted)
            }
            result => result,
        }
    }
}

/// One attempt at a span, within one window.
struct WindowSearch<'a> {
    span: &'a RouteSpan<'a>,
    attempt: &'a SearchAttempt,
    lifted: &'a [RouteConstraint],
    margin: f64,
    window: Bounds,
    nearby: NearbyRoads<'a>,
}

impl WindowSearch<'_> {
    /// Tries each way of getting to the one waypoint with each way of getting to the other.
    fn run(&self) -> SearchResult {
        const USUAL: [WaypointAccess; 2] = [WaypointAccess::Usual; 2];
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
    fn with_endpoints(
        &self,
        access: [WaypointAccess; 2],
        work: impl FnOnce(&CostModel, &[Endpoint; 2]) -> SearchResult,
    ) -> SearchResult {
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

    fn search(&self, cost_model: &CostModel, ends: &[Endpoint; 2]) -> SearchResult {
        let Self { span, attempt, window, .. } = *self;
        if let Some(end) = ends.iter().find(|end| end.approaches.is_empty() && end.reuse.is_none()) {
            return Err(SearchFailure::HemmedIn(end.at));
        }
        let cell = (span.distance() / GRID_CELLS)
            .clamp(MIN_CELL, MAX_CELL)
            .max((window.max - window.min).max_element() / MAX_GRID_CELLS);
        let cost_to_goal =
            CostToGoal::new(cost_model, ends.each_ref(), window, cell, attempt.detour, attempt.sees_barriers);
        let estimate = cost_to_goal
            .at_point(ends[0].at)
            .min(ends[0].reuse.map_or(f64::INFINITY, |(at, _)| cost_to_goal.at_road_sample(at)));
        let way_round = EASY_GROUND_RATE * libm::hypot(span.distance(), 2.0 * self.margin);
        if estimate > way_round && (window.max - window.min).cmplt(span.terrain.size).any() {
            return Err(SearchFailure::WindowTooSmall);
        }
        let limits = SearchLimits {
            stride: (STRIDE_PER_CELL * cell).clamp(MIN_STRIDE, MAX_STRIDE),
            heuristic_weight: attempt.heuristic_weight,
            beam_width: attempt.beam_width,
            max_expansions: attempt.max_expansions,
        };
        let legs = search(cost_model, &cost_to_goal, ends.each_ref(), limits, span.cancel);
        let legs = legs.and_then(|legs| legs.iter().map(|leg| smooth(leg, cost_model)).collect());
        legs.ok_or(SearchFailure::NoWay)
    }
}
