//! The edge of a junction's paving, from one arm to the next.

use glam::DVec2;

use super::outline::trace;
use super::size::NOSE_WIDTH;
use crate::bake::Movement;
use crate::bake::builder::JunctionBuilder;
use crate::bake::vehicle::LongVehicle;
use crate::base::ease::smoothstep;
use crate::base::geometry::{Curve, Pose, Segment, Side};

/// Metres between two positions of a long vehicle's body, and between the corners of an edge that is set back for it.
const STEP: f64 = 1.0;
/// The shares of a long vehicle's straights that the edge may have too, from the sharpest edge to the gentlest.
const STRAIGHT_SHARES: [f64; 4] = [1.0, 0.75, 0.5, 0.0];
/// Metres by which a body may pass a kerb before that is set back.
const TOLERANCE: f64 = 0.02;
/// The slope at which an edge that is set back returns to its curve, and the steepest at which it leaves a mouth.
const RUN_OUT_SLOPE: f64 = 0.05;
const MOUTH_SLOPE: f64 = 0.2;

/// Adds the corners of the edge from the mouth of one arm to that of the next one anticlockwise. It is the gentlest
/// curve, unless that would cut across the path of a bus or a truck, as it does round the outside of a bend.
pub(super) fn trace_between(
    builder: &JunctionBuilder,
    indexes: [usize; 2],
    [from, to]: [Pose; 2],
    movements: &[Movement],
    outline: &mut Vec<DVec2>,
) {
    let with_straights = |[before, after]: [f64; 2]| {
        let turn = builder.kerb_gap(indexes, from.ahead(-before), to.ahead(-after)).join(NOSE_WIDTH)?;
        if before + after == 0.0 { Some(turn) } else { turn.with_straights([before, after]) }
    };
    let long = movements.iter().filter_map(|movement| {
        let arms = [movement.from_arm.get(), movement.to_arm.get()];
        let vehicle =
            LongVehicle::of(movement.vehicle).filter(|_| indexes.iter().any(|arm| arms.contains(arm)))?;
        Some((vehicle, arms, &movement.line))
    });
    let points: Vec<DVec2> =
        long.clone().flat_map(|(vehicle, _, line)| vehicle.flanks_through(line, STEP)).collect();
    let roadsides =
        [builder.arms[indexes[0]].roadside(Side::Left), builder.arms[indexes[1]].roadside(Side::Right)];
    let straights = long.filter(|(_, arms, _)| indexes.iter().all(|arm| arms.contains(arm))).flat_map(
        |(_, arms, line)| {
            let [lead, tail] = end_straights(line);
            let ends = if arms == indexes { [lead, tail] } else { [tail, lead] };
            STRAIGHT_SHARES.map(|share| ends.map(|metres| share * metres))
        },
    );
    let edges = straights.chain([[0.0; 2]]).filter_map(with_straights);
    let judged = edges.map(|edge| (overruns(&edge, roadsides, &points), edge));
    let worst = |overruns: &[(f64, f64)]| overruns.iter().map(|&(_, depth)| depth).fold(0.0, f64::max);
    match judged.max_by(|a, b| worst(&b.0).total_cmp(&worst(&a.0))) {
        None => {}
        Some((overruns, edge)) if overruns.is_empty() => trace(&edge, outline),
        Some((overruns, edge)) => outline.extend(set_back(&edge, &overruns)),
    }
}

/// The metres of straight with which a connector starts and ends, if it turns.
fn end_straights(line: &Curve) -> [f64; 2] {
    let length = |end: &Segment| if end.is_line() { end.length } else { 0.0 };
    match line.segments() {
        [first, .., last] => [length(first), length(last)],
        _ => [0.0; 2],
    }
}

/// The metres along an edge, and the metres over its kerb, of each point that is off the carriageway. `roadsides` is
/// the paving behind the kerb at the two ends.
fn overruns(edge: &Curve, roadsides: [f64; 2], points: &[DVec2]) -> Vec<(f64, f64)> {
    let overrun = |&point: &DVec2| {
        let foot = edge.project(point);
        let share = foot.along / edge.length();
        let depth = roadsides[0] + (roadsides[1] - roadsides[0]) * smoothstep(share)
            - foot.pose.lateral_offset(point);
        let is_beside = foot.pose.direction.dot(point - foot.pose.at).abs() < TOLERANCE;
        (is_beside && depth > TOLERANCE).then_some((foot.along, depth))
    };
    points.iter().filter_map(overrun).collect()
}

/// The corners of an edge between its two ends, moved outwards until it is clear of some overruns.
fn set_back(edge: &Curve, overruns: &[(f64, f64)]) -> impl Iterator<Item = DVec2> {
    let steps = (edge.length() / STEP).ceil();
    (1..steps as usize).map(move |step| {
        let along = edge.length() * step as f64 / steps;
        let needs = overruns.iter().map(|(at, depth)| depth - RUN_OUT_SLOPE * (at - along).abs());
        let most = MOUTH_SLOPE * along.min(edge.length() - along);
        edge.pose_at(along).aside(-needs.fold(0.0, f64::max).min(most)).at
    })
}
