//! U-turns, and the exits of a roundabout's inner lanes: the movements that cross or reverse their own stream.

use super::restrictions::TurnRestrictions;
use super::select::KeptPair;
use super::turn_angles::TurnAngles;
use crate::bake::builder::{JunctionBuilder, LanePair};
use crate::bake::road::inbound_direction;

/// The least radians between the two carriageways of one road.
const MIN_REVERSAL: f64 = 165.0_f64.to_radians();

/// Whether one arm is the way back from another, as the other half of a dual carriageway is.
pub(in crate::bake) fn is_way_back(builder: &JunctionBuilder, from: usize, to: usize) -> bool {
    let is_pair = builder.arms[from].lanes_out == 0 && builder.arms[to].lanes_in == 0;
    let [inward, outward] = [from, to].map(|arm| builder.arms[arm].mouth().direction);
    is_pair
        && builder.arms_from_kerb(from).next_back() == Some(to)
        && inward.dot(outward) >= -libm::cos(MIN_REVERSAL)
}

/// Whether an arm has a U-turn that would still reach its kerb lane from a pocket, which narrows the median.
pub(super) fn is_steerable_from_pocket(builder: &JunctionBuilder, from: usize) -> bool {
    let inbound = inbound_direction(builder.arms[from].end.side);
    let lanes = builder.arms[from].section.with_pocket(inbound);
    let ends = lanes.general_lanes(inbound).last().zip(lanes.general_lanes(inbound.opposite()).first());
    builder.has_u_turn(from)
        && ends.is_some_and(|(pocket, exit)| {
            (pocket.offset - exit.offset).abs() >= 2.0 * builder.design.min_radius
        })
}

/// The U-turns that the junction asks for, each from the innermost lane into the nearest that `fits`.
pub(super) fn u_turns(
    builder: &JunctionBuilder,
    restrictions: &TurnRestrictions,
    mut fits: impl FnMut(LanePair) -> bool,
) -> impl Iterator<Item = LanePair> {
    (0..builder.arms.len()).filter(|&from| builder.has_u_turn(from)).filter_map(move |from| {
        let other = builder.arms_from_kerb(from).next_back().filter(|&to| is_way_back(builder, from, to));
        let (to, from_lane) = (other.unwrap_or(from), builder.arms[from].lanes_in - 1);
        let pairs =
            (0..builder.arms[to].lanes_out).rev().map(|to_lane| LanePair { from, from_lane, to, to_lane });
        pairs.filter(|&pair| !restrictions.bans(pair)).find(|&pair| fits(pair))
    })
}

/// On a ring, each inner lane leaves by the lane of the same number, where an exit has one.
pub(super) fn ring_exits(
    builder: &JunctionBuilder,
    angles: &TurnAngles,
    general: &[KeptPair],
) -> impl Iterator<Item = LanePair> {
    let leaves_ring = |pair: &LanePair| {
        builder.arms[pair.from].link.is_ring
            && !builder.arms[pair.to].link.is_ring
            && !angles.bends_back(*pair)
    };
    let outer = general
        .iter()
        .map(|kept| kept.pair)
        .filter(leaves_ring)
        .filter(|pair| (pair.from_lane, pair.to_lane) == (0, 0));
    outer.flat_map(|pair| {
        let lanes = builder.arms[pair.from].lanes_in.min(builder.arms[pair.to].lanes_out);
        (1..lanes).map(move |lane| LanePair { from_lane: lane, to_lane: lane, ..pair })
    })
}
