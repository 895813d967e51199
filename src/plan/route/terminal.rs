//! The ways in which a route can leave a stop. It arrives by the same ways, backward.

use std::f64::consts::TAU;

use glam::DVec2;

use super::RouteSpec;
use super::going::Going;
use super::roads::SPACING;
use crate::base::geometry::Pose;
use crate::plan::graph::Stop;
use crate::recipe::Ends;

/// How many headings a search tells apart.
pub(super) const HEADINGS: u32 = 32;
/// Metres from the world's edge within which a stop is on it.
const ON_EDGE: f64 = 0.5;
/// Metres of straight at a dead end, which leave room for its loop or for a later junction; and elsewhere.
const STRAIGHT: (f64, f64) = (14.0, 4.0);
/// Metres beyond the two roads' widths within which a road serves a stop: a spur would be too short to turn in.
const SERVED: f64 = 16.0;
/// The cost of using a road that is there, where a user expects a new arm: at a declared junction, at a pin, and
/// onward from a stop in the middle of a route.
const SECOND_HAND: f64 = 250.0;
/// The cost of a corner at a stop: where another road ends, and in the middle of the route.
const CORNER: (f64, f64) = (20.0, 250.0);
/// The cost of passing a stop at right angles to the route's general direction.
const ASKEW: f64 = 120.0;
/// The cost of reaching a stop in a direction in which the route cannot go on.
const DEAD_END: f64 = 2000.0;

/// A straight that leads away from a stop.
#[derive(Clone, Copy)]
pub(super) struct Gate {
    pub pose: Pose,
    pub length: f64,
    pub cost: f64,
}

/// One end of a section.
pub(super) struct Terminal {
    pub at: DVec2,
    pub z: Option<f64>,
    pub gates: Vec<Gate>,
    /// The station of a road that serves the stop, and the cost of using it.
    pub ride: Option<(u32, f64)>,
    /// Whether a turning loop will be built here.
    pub has_loop: bool,
}

/// How a stop lies in its route.
#[derive(Clone, Copy)]
pub(super) enum Role {
    /// The route starts or ends here.
    End,
    /// A section arrives, best from this direction, and another will go on.
    Arrival(DVec2),
    /// A section goes on from one before it.
    Departure,
}

impl Gate {
    /// The pose at the far end of the straight.
    pub fn outer(&self) -> Pose {
        Pose { at: self.pose.at + self.pose.direction * self.length, ..self.pose }
    }
}

impl Terminal {
    /// `other` is the far end of the section.
    pub fn new(stop: &Stop, role: Role, other: DVec2, spec: &RouteSpec, going: &Going) -> Self {
        let roads = going.roads;
        let declared =
            spec.junctions.iter().find(|(at, _)| at.distance(stop.at) < 1.0).map(|&(_, radius)| radius);
        let is_exact = declared.is_some() || stop.port.is_some() || stop.z.is_some();
        let inward = inward(stop.at, going.survey.size).filter(|_| matches!(role, Role::End));
        let at = clear_of_edges(stop.at, inward, going);
        let nearest = roads.nearest(at).map(|(index, distance)| (index, roads.station(index), distance));
        let on = nearest
            .filter(|(_, station, distance)| *distance <= (0.6 * station.half_width).max(0.6 * SPACING));
        let near = nearest
            .filter(|(_, station, distance)| *distance <= station.half_width + going.half_width + SERVED);
        let serving = if is_exact { on } else { near }.filter(|(_, station, _)| station.fare.is_some());
        let lone_end = on.map(|(_, station, _)| station).filter(|station| station.links.len() == 1);
        let onward = lone_end.map(|end| {
            let back = roads.station(end.links[0]).pose.at - end.pose.at;
            end.pose.direction * -back.dot(end.pose.direction).signum()
        });

        let at = lone_end.filter(|_| !is_exact).map_or(at, |end| end.pose.at);
        let fixed = stop.port.as_ref().map(|&(_, heading)| heading).or(inward);
        let has_loop =
            on.is_none() && fixed.is_none() && spec.ends == Ends::Loop && matches!(role, Role::End);
        let wanted = if matches!(role, Role::End) && fixed.is_none() { STRAIGHT.0 } else { STRAIGHT.1 };
        let room = if on.is_some() { f64::INFINITY } else { roads.room(at) / 2.0 };
        let least = wanted.min(room).min(at.distance(other) / 3.0).max(1.0);
        let least = least.max(declared.unwrap_or(0.0)).max(if inward.is_some() {
            going.half_width + 4.0
        } else {
            0.0
        });

        let toward = (other - at).normalize_or(DVec2::X);
        let compass = (0..HEADINGS)
            .map(|step| toward.rotate(DVec2::from_angle(TAU * f64::from(step) / f64::from(HEADINGS))));
        let directions: Vec<DVec2> =
            fixed.map_or_else(|| onward.into_iter().chain(compass).collect(), |only| vec![only]);
        let cost = |direction: DVec2| match (role, onward) {
            _ if fixed.is_some() || onward == Some(direction) => 0.0,
            (Role::Departure, Some(onward)) => CORNER.1 * (2.0 - onward.dot(direction)),
            (_, Some(onward)) => CORNER.0 * (2.0 - onward.dot(direction)),
            (Role::Arrival(best), None) => {
                let onward = Pose { at: at - direction * STRAIGHT.1, direction: -direction };
                ASKEW * (1.0 - best.dot(direction))
                    + going.outlook(onward).map_or(DEAD_END, |cost| cost / 2.0)
            }
            _ => 0.0,
        };
        let gate = |direction| {
            let pose = Pose { at, direction };
            let gate = Gate { pose, length: roads.stub(pose, least)?, cost: cost(direction) };
            (going.survey.to_edge(gate.outer().at) >= going.half_width).then_some(gate)
        };
        let can_branch = is_exact
            || serving.is_none()
            || on.is_some_and(|(_, station, _)| station.is_open || station.is_node);
        let gates: Vec<Gate> = directions.into_iter().filter(|_| can_branch).filter_map(gate).collect();
        let turns_back = lone_end.is_some() && matches!(role, Role::Departure);
        let fee = if (is_exact || turns_back) && !gates.is_empty() { SECOND_HAND } else { 0.0 };
        let ride =
            serving.filter(|_| stop.port.is_none() || gates.is_empty()).map(|(index, ..)| (index, fee));
        Self { at, z: stop.z, gates, ride, has_loop }
    }

    /// The gate that best suits a road coming from a pose, and the cheapest if that is another.
    pub fn gates_for(&self, from: Pose) -> impl Iterator<Item = &Gate> {
        // An arc leaves its chord at the same angle at both ends.
        let chord = (self.at - from.at).normalize_or_zero();
        let ideal = from.direction - chord * (2.0 * chord.dot(from.direction));
        let fit = move |gate: &&Gate| gate.pose.direction.dot(ideal);
        let best = self.gates.iter().max_by(|a, b| fit(a).total_cmp(&fit(b)));
        let cheapest = self.gates.iter().min_by(|a, b| a.cost.total_cmp(&b.cost));
        best.into_iter().chain(cheapest.filter(|cheapest| best.is_some_and(|best| cheapest.cost < best.cost)))
    }
}

/// The direction into the world from a point on its edge.
fn inward(at: DVec2, size: DVec2) -> Option<DVec2> {
    let sides =
        [(at.x, DVec2::X), (size.x - at.x, DVec2::NEG_X), (at.y, DVec2::Y), (size.y - at.y, DVec2::NEG_Y)];
    sides.into_iter().find(|(distance, _)| *distance <= ON_EDGE).map(|(_, inward)| inward)
}

/// Moves a stop just far enough for the paved strip to stay inside the world, but not off its own edge.
fn clear_of_edges(at: DVec2, inward: Option<DVec2>, going: &Going) -> DVec2 {
    let size = going.survey.size;
    let margin = DVec2::splat(going.half_width + 3.0).min(size / 2.0);
    let shift = at.clamp(margin, size - margin) - at;
    at + inward.map_or(shift, |inward| shift.reject_from_normalized(inward))
}
