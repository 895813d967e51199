//! Lane discipline: shares the lanes of one approach among its exits.

use smallvec::SmallVec;

use super::merge::{is_slip_road, merge_lanes};
use super::turn_angles::{MAX_STRAIGHT_ANGLE, TurnAngles};
use crate::bake::builder::{JunctionBuilder, LanePair};

/// Two bends or steps that differ by less than this count as equal, so that rounding decides nothing.
const TIE_TOLERANCE: f64 = 1e-6;

/// An arm that an approach can leave by.
#[derive(Clone, Copy)]
pub(super) struct ExitArm {
    pub arm: usize,
    /// How many lanes lead out by it.
    pub lanes: u8,
    /// Radians turned toward the driver's own kerb.
    pub bend: f64,
}

/// How an exit lies to the driver of an approach.
#[derive(Clone, Copy, PartialEq)]
enum ExitRole {
    KerbTurn,
    Through,
    TurnAcross,
}

/// The lane pairs of an approach, whose exits run from kerb to centre.
pub(super) fn share_lanes(
    builder: &JunctionBuilder,
    angles: &TurnAngles,
    from: usize,
    exits: &[ExitArm],
) -> SmallVec<[LanePair; 8]> {
    let lanes = builder.arms[from].lanes_in;
    let roles = roles(builder, from, exits);
    // A pocket is kept for the turn across traffic or, without one, for a U-turn.
    let pockets = u8::from(builder.arms[from].incoming().last().is_some_and(|lane| lane.is_pocket));
    let lanes = lanes - if roles.contains(&ExitRole::TurnAcross) { 0 } else { pockets };
    let counts = counts(lanes, builder.arms[from].lanes_in - pockets, exits, &roles);
    let shared = shared_lanes(
        counts.iter().map(|&count| usize::from(count)).sum::<usize>().saturating_sub(lanes.into()),
        &roles,
    );
    let mut pairs = SmallVec::new();
    let mut first = 0;
    for (at, exit) in exits.iter().enumerate() {
        let merging = (roles[at] == ExitRole::Through).then(|| merge_lanes(builder, angles, from, exit.arm));
        let (outer, inner) = merging.flatten().unwrap_or(0..=exit.lanes - 1).into_inner();
        let spare = i16::from(inner - outer + 1) - i16::from(counts[at]);
        let target = |shift: i16, place: u8| {
            outer + (i16::from(place) + shift).clamp(0, i16::from(inner - outer)) as u8
        };
        let shift = match roles[at] {
            ExitRole::KerbTurn => 0,
            ExitRole::TurnAcross => spare,
            ExitRole::Through => {
                // Through lanes take the targets that lie most nearly ahead of them.
                let step = |shift: i16| -> f64 {
                    let aside = |place: u8| {
                        builder.arms[from].incoming_offset(first + place)
                            - builder.arms[exit.arm].outgoing_offset(target(shift, place))
                    };
                    (0..counts[at]).map(|place| aside(place).abs()).sum()
                };
                (spare.min(0)..=spare.max(0))
                    .reduce(|best, next| if step(next) < step(best) - TIE_TOLERANCE { next } else { best })
                    .unwrap_or(0)
            }
        };
        let pair = |place: u8| LanePair {
            from,
            from_lane: first + place,
            to: exit.arm,
            to_lane: target(shift, place),
        };
        pairs.extend((0..counts[at]).map(pair));
        first += counts[at] - u8::from(shared.contains(&at));
    }
    pairs
}

/// Only the straightest exit is the through route; of two alike, the one nearer the kerb. A slip road is not, even
/// where it leaves straight on and the main road bends away.
fn roles(builder: &JunctionBuilder, from: usize, exits: &[ExitArm]) -> SmallVec<[ExitRole; 6]> {
    let straighter = |best: usize, next: usize| {
        if exits[next].bend.abs() < exits[best].bend.abs() - TIE_TOLERANCE { next } else { best }
    };
    let ahead = || (0..exits.len()).filter(|&at| exits[at].bend.abs() <= MAX_STRAIGHT_ANGLE);
    let is_main = |&at: &usize| !is_slip_road(&builder.arms[exits[at].arm], &builder.arms[from]);
    let through = ahead().filter(is_main).reduce(straighter).or_else(|| ahead().reduce(straighter));
    let divide = through.unwrap_or_else(|| exits.iter().take_while(|exit| exit.bend > 0.0).count());
    let role = |at: usize| match through {
        Some(through) if at == through => ExitRole::Through,
        _ if at < divide => ExitRole::KerbTurn,
        _ => ExitRole::TurnAcross,
    };
    (0..exits.len()).map(role).collect()
}

/// How many lanes each exit takes.
fn counts(lanes: u8, through_lanes: u8, exits: &[ExitArm], roles: &[ExitRole]) -> SmallVec<[u8; 6]> {
    let first = |(exit, role): (&ExitArm, &ExitRole)| {
        if *role == ExitRole::Through { exit.lanes.min(through_lanes) } else { 1 }
    };
    let mut counts: SmallVec<[u8; 6]> = exits.iter().zip(roles).map(first).collect();
    let taken: usize = counts.iter().map(|&count| usize::from(count)).sum();
    for _ in taken..lanes.into() {
        // A lane left over goes to an exit that has room for it, and merges only when none has.
        let claim = |&at: &usize| {
            let is_full = counts[at] >= exits[at].lanes;
            (is_full, is_full && roles[at] != ExitRole::Through, counts[at], std::cmp::Reverse(at))
        };
        let Some(at) = (0..exits.len()).min_by_key(claim) else { break };
        counts[at] += 1;
    }
    counts
}

/// The exits that share their last lane with the next exit. A turn across traffic is the last to share, since
/// whoever waits for a gap there holds up the lane.
fn shared_lanes(surplus: usize, roles: &[ExitRole]) -> SmallVec<[usize; 6]> {
    let mut borders: SmallVec<[usize; 6]> = (0..roles.len().saturating_sub(1)).collect();
    borders.sort_by_key(|&at| (roles[at] != roles[at + 1], roles[at + 1] == ExitRole::TurnAcross));
    borders.truncate(surplus);
    borders
}
