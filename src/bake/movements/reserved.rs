//! The movements of bus and cycle lanes, which lane discipline leaves out.

use smallvec::SmallVec;

use super::restrictions::TurnRestrictions;
use super::select::KeptPair;
use super::turn_angles::{MAX_STRAIGHT_ANGLE, TurnAngles, in_steps};
use crate::bake::builder::{JunctionBuilder, LanePair};
use crate::recipe::{LaneKind, Mode};

/// The candidates to keep beside those of the general lanes, where `fits` allows.
pub(super) fn pairs(
    builder: &JunctionBuilder,
    angles: &TurnAngles,
    restrictions: &TurnRestrictions,
    general: &[KeptPair],
    mut fits: impl FnMut(LanePair) -> bool,
) -> SmallVec<[LanePair; 16]> {
    let mut kept = SmallVec::new();
    if !builder.arms.iter().any(|arm| arm.has_reserved_lanes()) {
        return kept;
    }
    let is_open =
        |pair: &LanePair| pair.from != pair.to && !angles.bends_back(*pair) && !restrictions.bans(*pair);
    let (cycle, motor): (Vec<_>, Vec<_>) =
        builder.candidates().filter(is_open).partition(|&pair| builder.mode(pair) == Mode::Cycle);
    kept.extend(cycle.into_iter().filter(|&pair| fits(pair)));

    let bend = |pair: &LanePair| angles.between(pair.from, pair.to) * builder.design.drive.kerb_sign();
    let is_from_bus_lane = |pair: &LanePair| pair.from_lane >= builder.arms[pair.from].lanes_in;
    let from_bus_lanes: Vec<LanePair> = motor.iter().copied().filter(is_from_bus_lane).collect();
    for own in from_bus_lanes.chunk_by(|a, b| (a.from, a.from_lane) == (b.from, b.from_lane)) {
        // Each exit is entered by the lane with the same number, or else by the nearest that can be steered into.
        let best = |exit: &[LanePair]| {
            let mut choices = exit.to_vec();
            choices.sort_by_key(|&pair| {
                builder.lanes_of(pair).map(|lane| lane.number).into_iter().reduce(u8::abs_diff)
            });
            choices.into_iter().find(|&pair| fits(pair))
        };
        let exits: Vec<LanePair> = own.chunk_by(|a, b| a.to == b.to).filter_map(best).collect();
        // A bus that turns across traffic moves over to the inner lane first, unless its own leads nowhere else.
        let keeps_side = |pair: &&LanePair| bend(pair) >= -MAX_STRAIGHT_ANGLE;
        let has_plain_exit = exits.iter().any(|pair| keeps_side(&pair));
        kept.extend(exits.iter().filter(|pair| keeps_side(pair) || !has_plain_exit).copied());
    }

    // A bus lane that none leads into is fed by the straightest movement into the lane beside it.
    for (to, arm) in builder.arms.iter().enumerate() {
        for to_lane in (arm.lanes_out..).take_while(|&lane| {
            arm.all_outgoing().get(usize::from(lane)).is_some_and(|it| it.kind == LaneKind::Bus)
        }) {
            if !kept.iter().any(|pair: &LanePair| (pair.to, pair.to_lane) == (to, to_lane)) {
                let beside =
                    general.iter().map(|kept| kept.pair).filter(|pair| (pair.to, pair.to_lane) == (to, 0));
                let mut feeds: Vec<LanePair> = beside.map(|pair| LanePair { to_lane, ..pair }).collect();
                feeds.sort_by_key(|pair| (in_steps(bend(pair)).abs(), pair.from_lane));
                kept.extend(feeds.into_iter().find(|&pair| motor.contains(&pair) && fits(pair)));
            }
        }
    }
    kept
}
