//! The ways in which a route can leave a waypoint. It arrives by the same ways, backward.

use std::f64::consts::TAU;

use glam::DVec2;

use super::access::WaypointAccess;
use super::cost_model::CostModel;
use super::existing_roads::ExistingRoads;
use super::reserved_ground::RESERVED_MARGIN;
use super::road_samples::{RoadSample, SAMPLE_SPACING};
use super::{RouteSpec, SAME_PLACE};
use crate::base::geometry::Pose;
use crate::plan::Waypoint;
use crate::plan::design_rules::WORLD_EDGE_TOLERANCE;
use crate::recipe::Ends;

/// How many headings a search tells apart.
pub(super) const HEADINGS: u32 = 32;
/// The share of a road's half-width within which a waypoint is surely on its carriageway.
const CARRIAGEWAY_SHARE: f64 = 0.6;
/// Metres of straight at a dead end, which leave room for its loop or for a later junction.
const DEAD_END_STRAIGHT: f64 = 14.0;
/// Metres of straight at any other waypoint.
const STRAIGHT: f64 = 4.0;
/// Metres that the paving at a waypoint keeps from the world's edge.
const EDGE_MARGIN: f64 = 3.0;
/// Metres beyond the two roads' widths within which a road serves a waypoint: a spur would be too short to turn in.
const SERVICE_DISTANCE: f64 = 16.0;
/// The cost of using a road that is there, where a user expects a new arm: at a declared junction or a pin.
const REUSE_AT_EXACT_PLACE_COST: f64 = 250.0;
/// The cost of a corner where the route continues the end of another road.
const END_CORNER_COST: f64 = 20.0;
/// The cost of a corner in the middle of the route.
const MIDDLE_CORNER_COST: f64 = 250.0;
/// The cost of passing a waypoint at right angles to the route's general direction.
const SKEW_COST: f64 = 120.0;
/// The cost of leaving a middle waypoint as a dead end: by arriving where the route cannot go on, or by turning back.
const DEAD_END_COST: f64 = 2000.0;

/// A straight that leads away from a waypoint.
#[derive(Clone, Copy)]
pub(super) struct Approach {
    pub pose: Pose,
    pub length: f64,
    pub cost: f64,
}

/// One end of a span.
pub(super) struct Endpoint {
    pub at: DVec2,
    pub z: Option<f64>,
    pub role: WaypointRole,
    pub approaches: Vec<Approach>,
    /// The sample of a road that serves the waypoint, and the cost of using it.
    pub reuse: Option<(u32, f64)>,
    /// Whether a road nearby is not enough: it is a declared junction, a port or a pin.
    pub is_exact: bool,
    /// Whether a turning loop will be built here.
    pub has_loop: bool,
}

/// How a waypoint lies in its route.
#[derive(Clone, Copy)]
pub(super) enum WaypointRole {
    /// The route starts or ends here.
    End,
    /// A span arrives, best from this direction, and another will go on.
    Arrival(DVec2),
    /// A span goes on from one before it.
    Departure,
}

impl Approach {
    /// The pose at the far end of the straight.
    pub fn outer(&self) -> Pose {
        self.pose.ahead(self.length)
    }
}

impl Endpoint {
    /// `other` is the far end of the span.
    pub fn new(
        waypoint: &Waypoint,
        role: WaypointRole,
        access: WaypointAccess,
        other: DVec2,
        spec: &RouteSpec,
        cost_model: &CostModel,
    ) -> Self {
        let context = WaypointContext::of(waypoint, role, access, spec, cost_model);
        let approaches = if context.can_branch() { context.approaches(other) } else { Vec::new() };
        let turns_back = context.onward.is_some() && matches!(role, WaypointRole::Departure);
        let penalty = match (approaches.is_empty(), turns_back, context.is_exact) {
            (false, true, _) => DEAD_END_COST,
            (false, false, true) => REUSE_AT_EXACT_PLACE_COST,
            _ => 0.0,
        };
        // A port that is free has to be connected, so its stamp's own road will not do.
        let reuse = context
            .serving
            .filter(|_| waypoint.port.is_none() || approaches.is_empty())
            .map(|index| (index, penalty));
        let has_loop = context.is_free_end() && context.on.is_none() && spec.ends == Ends::Loop;
        Self { at: context.at, z: waypoint.z, role, approaches, reuse, is_exact: context.is_exact, has_loop }
    }

    /// The approach that best suits a road coming from a pose, and the cheapest if that is another.
    pub fn approaches_for(&self, from: Pose) -> impl Iterator<Item = &Approach> {
        // An arc leaves its chord at the same angle at both ends.
        let chord = (self.at - from.at).normalize_or_zero();
        let ideal = from.direction - chord * (2.0 * chord.dot(from.direction));
        let fit = move |approach: &&Approach| approach.pose.direction.dot(ideal);
        let best = self.approaches.iter().max_by(|a, b| fit(a).total_cmp(&fit(b)));
        let cheapest = self.approaches.iter().min_by(|a, b| a.cost.total_cmp(&b.cost));
        best.into_iter().chain(cheapest.filter(|cheapest| best.is_some_and(|best| cheapest.cost < best.cost)))
    }
}

/// What lies round a waypoint.
struct WaypointContext<'a> {
    cost_model: &'a CostModel<'a>,
    role: WaypointRole,
    /// Where the road will really stop.
    at: DVec2,
    /// Whether reserved ground leaves room to stop there.
    has_room: bool,
    /// Whether a road nearby is not enough: the waypoint is a declared junction, a port or a pin.
    is_exact: bool,
    /// The only direction in which a road can leave: out of a port, or in from the world's edge.
    fixed: Option<DVec2>,
    /// Metres of straight that a declared junction or the world's edge needs.
    min_straight: f64,
    /// The sample of the road that the waypoint lies on.
    on: Option<&'a RoadSample>,
    /// Whether it lies inside a declared junction without being its point.
    is_in_junction: bool,
    /// The sample of a road that is near enough to stand for the waypoint.
    serving: Option<u32>,
    /// The direction in which a road that ends here would go on.
    onward: Option<DVec2>,
}

impl<'a> WaypointContext<'a> {
    fn of(
        waypoint: &Waypoint,
        role: WaypointRole,
        access: WaypointAccess,
        spec: &RouteSpec,
        cost_model: &'a CostModel<'a>,
    ) -> Self {
        let roads = cost_model.roads;
        let declared = roads.junctions.iter().find(|disc| disc.centre.distance(waypoint.at) < SAME_PLACE);
        let is_exact = declared.is_some() || waypoint.port.is_some() || waypoint.z.is_some();
        let inward =
            inward(waypoint.at, cost_model.terrain.size).filter(|_| matches!(role, WaypointRole::End));
        let at = clear_of_edges(waypoint.at, inward, cost_model);
        let within = |at: DVec2, reach: &dyn Fn(f64) -> f64| {
            let (index, distance) = roads.nearest(at)?;
            (distance <= reach(roads.sample(index).half_width)).then_some(index)
        };
        let on = within(at, &|half_width| CARRIAGEWAY_SHARE * half_width.max(SAMPLE_SPACING));
        let serving = if is_exact {
            on
        } else {
            within(at, &|half_width| service_distance(half_width, cost_model.half_width))
        };
        let free_end = on.and_then(|index| roads.free_end(index));
        let is_in_junction = declared.is_none()
            && free_end.is_none()
            && roads.junctions.iter().any(|disc| disc.centre.distance(at) < disc.radius);
        let out_of_port = match access {
            WaypointAccess::FreeEnd(end) => Some(end.direction),
            _ => waypoint.port.as_ref().map(|&(_, heading)| heading),
        };
        let off_edge = inward.map_or(0.0, |_| cost_model.half_width + STRAIGHT);
        let is_movable = declared.is_none() && on.is_none() && out_of_port.or(inward).is_none();
        let room = if matches!(role, WaypointRole::End) { room_at_end(spec) } else { room_to_pass(spec) };
        let clear = if is_movable { cost_model.reserved.moved_clear(at, room) } else { Some(at) };
        Self {
            cost_model,
            role,
            at: free_end.filter(|_| !is_exact).map_or(clear.unwrap_or(at), |end| end.at),
            has_room: clear.is_some(),
            is_exact,
            fixed: out_of_port.or(inward),
            min_straight: declared.map_or(0.0, |disc| disc.radius).max(off_edge),
            on: on.map(|index| roads.sample(index)),
            is_in_junction,
            serving: serving
                .filter(|&index| access == WaypointAccess::Usual && roads.sample(index).reuse_cost.is_some()),
            onward: free_end.map(|end| end.direction),
        }
    }

    fn is_free_end(&self) -> bool {
        self.fixed.is_none() && matches!(self.role, WaypointRole::End)
    }

    /// Whether a new road may start here, and not only the one that serves the waypoint.
    fn can_branch(&self) -> bool {
        match self.on {
            _ if !self.has_room => false,
            Some(_) if self.is_in_junction => false,
            Some(on) if !self.is_exact && (on.reuse_cost.is_some() || on.is_in_stamp) => {
                on.allows_junction || on.is_node
            }
            _ => self.is_exact || self.serving.is_none(),
        }
    }

    fn approaches(&self, other: DVec2) -> Vec<Approach> {
        let Self { cost_model, at, .. } = *self;
        let wanted = if self.is_free_end() { DEAD_END_STRAIGHT } else { STRAIGHT };
        // A road or the other waypoint close by needs its share of the room between.
        let clearance_left =
            if self.on.is_some() { f64::INFINITY } else { cost_model.roads.clearance_left(at) / 2.0 };
        let least = wanted.min(clearance_left).min(at.distance(other) / 3.0).max(self.min_straight).max(1.0);
        // Headings are counted from the direct line, so that a route can be exactly straight.
        let toward = (other - at).normalize_or(DVec2::X);
        let compass = (0..HEADINGS as i32).map(|step| toward.rotate(DVec2::from_angle(heading(step))));
        let directions: Vec<DVec2> =
            self.fixed.map_or_else(|| self.onward.into_iter().chain(compass).collect(), |only| vec![only]);
        let roads = cost_model.roads;
        let all = |exit_length: fn(&ExistingRoads, Pose, f64) -> Option<f64>| -> Vec<Approach> {
            let approach = |&direction: &DVec2| {
                let pose = Pose { at, direction };
                let length = exit_length(roads, pose, least)?;
                let fits = cost_model.terrain.to_edge(pose.ahead(length).at) >= cost_model.half_width
                    && (self.on.is_some() || roads.is_straight_clear(pose, length));
                fits.then(|| Approach { pose, length, cost: self.cost(direction) })
            };
            directions.iter().filter_map(approach).collect()
        };
        let roomy = all(ExistingRoads::exit_length);
        if roomy.is_empty() && self.on.is_none() { all(ExistingRoads::cramped_exit_length) } else { roomy }
    }

    fn cost(&self, direction: DVec2) -> f64 {
        match (self.role, self.onward) {
            _ if self.fixed.is_some() || self.onward == Some(direction) => 0.0,
            (WaypointRole::Departure, Some(onward)) => MIDDLE_CORNER_COST * (2.0 - onward.dot(direction)),
            (_, Some(onward)) => END_CORNER_COST * (2.0 - onward.dot(direction)),
            (WaypointRole::Arrival(best), None) => {
                let exit_length =
                    self.cost_model.roads.clearance + self.cost_model.half_width + SAMPLE_SPACING;
                let cost_of_going_on = self
                    .cost_model
                    .cost_of_going_on(Pose { at: self.at, direction: -direction }.ahead(exit_length));
                SKEW_COST * (1.0 - best.dot(direction))
                    + cost_of_going_on.map_or(DEAD_END_COST, |cost| cost / 2.0)
            }
            _ => 0.0,
        }
    }
}

/// Metres from the middle of a road of that half width within which it serves a waypoint of a new road.
pub(super) fn service_distance(half_width: f64, new_half_width: f64) -> f64 {
    half_width + new_half_width + SERVICE_DISTANCE
}

/// Metres from reserved ground that the first or last place of a route needs.
pub(super) fn room_at_end(spec: &RouteSpec) -> f64 {
    let turning_loop = spec.design.turning_loop_radius(&spec.class.template) + RESERVED_MARGIN;
    room_to_pass(spec).max(if spec.ends == Ends::Loop { turning_loop } else { 0.0 })
}

fn room_to_pass(spec: &RouteSpec) -> f64 {
    spec.class.template.max_extent() + RESERVED_MARGIN + STRAIGHT
}

/// The radians in that many headings.
pub(super) fn heading(steps: i32) -> f64 {
    TAU * f64::from(steps) / f64::from(HEADINGS)
}

/// The direction into the world from a point on its edge.
fn inward(at: DVec2, size: DVec2) -> Option<DVec2> {
    let sides =
        [(at.x, DVec2::X), (size.x - at.x, DVec2::NEG_X), (at.y, DVec2::Y), (size.y - at.y, DVec2::NEG_Y)];
    sides.into_iter().find(|(distance, _)| *distance <= WORLD_EDGE_TOLERANCE).map(|(_, inward)| inward)
}

/// Moves a waypoint just far enough for the paved strip to stay inside the world, but not off its own edge.
fn clear_of_edges(at: DVec2, inward: Option<DVec2>, cost_model: &CostModel) -> DVec2 {
    let size = cost_model.terrain.size;
    let margin = DVec2::splat(cost_model.half_width + EDGE_MARGIN).min(size / 2.0);
    let shift = at.clamp(margin, size - margin) - at;
    at + inward.map_or(shift, |inward| shift.reject_from_normalized(inward))
}
