//! The edge of a junction's paving, from one arm to the next.

use glam::DVec2;

use super::size::NOSE_WIDTH;
use crate::bake::Movement;
use crate::bake::builder::JunctionBuilder;
use crate::bake::vehicle::LongVehicle;
use crate::base::ease::smoothstep;
use crate::base::geometry::{Curve, Pose, Segment, Side};

/// Metres between two positions of a long vehicle's body.
const STEP: f64 = 1.0;
/// The shares of a long vehicle's straights that the edge may have too.
const STRAIGHT_SHARES: [f64; 4] = [1.0, 0.75, 0.5, 0.0];

/// The edge from the mouth of one arm to that of the next one anticlockwise. It is the gentlest curve, unless a bus or
/// a truck passes it: round the outside of a bend, that curve would cut across the vehicle's path.
pub(super) fn between(
    builder: &JunctionBuilder,
    indexes: [usize; 2],
    [from, to]: [Pose; 2],
    movements: &[Movement],
) -> Option<Curve> {
    let with_straights = |[before, after]: [f64; 2]| {
        let turn = builder.kerb_gap(indexes, from.ahead(-before), to.ahead(-after)).join(NOSE_WIDTH)?;
        if before + after == 0.0 { Some(turn) } else { turn.with_straights([before, after]) }
    };
    let passing = movements.iter().filter_map(|movement| {
        let arms = [movement.from_arm.get(), movement.to_arm.get()];
        let vehicle =
            LongVehicle::of(movement.vehicle).filter(|_| indexes.iter().all(|arm| arms.contains(arm)))?;
        Some((vehicle, arms != indexes, &movement.line))
    });
    if passing.clone().next().is_none() {
        return with_straights([0.0; 2]);
    }
    let bodies = passing.clone().flat_map(|(vehicle, _, line)| vehicle.sweep_through(line, STEP));
    let sides = bodies
        .flat_map(|[a, b, c, d]| [0.0, 0.25, 0.5, 1.0].map(|share| [a.lerp(b, share), d.lerp(c, share)]));
    let points: Vec<DVec2> = sides.flatten().collect();
    let roadsides =
        [builder.arms[indexes[0]].roadside(Side::Left), builder.arms[indexes[1]].roadside(Side::Right)];
    let clearance = |edge: &Curve| {
        let room = |&point: &DVec2| {
            let foot = edge.project(point);
            let share = foot.along / edge.length();
            let roadside = roadsides[0] + (roadsides[1] - roadsides[0]) * smoothstep(share);
            (0.0 < share && share < 1.0).then(|| foot.pose.lateral_offset(point) - roadside)
        };
        points.iter().filter_map(room).fold(0.0, f64::min)
    };
    let straights = passing.flat_map(|(_, is_reversed, line)| {
        let length =
            |end: &Segment| if end.is_line() && line.segments().len() > 1 { end.length } else { 0.0 };
        let mut ends = [length(&line.segments()[0]), length(&line.segments()[line.segments().len() - 1])];
        if is_reversed {
            ends.reverse();
        }
        STRAIGHT_SHARES.map(|share| ends.map(|metres| share * metres))
    });
    // Of those that are clear, the last is the gentlest.
    let edges = straights.filter_map(with_straights).map(|edge| (clearance(&edge), edge));
    edges.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, edge)| edge)
}
