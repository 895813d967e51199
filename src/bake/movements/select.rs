//! Gives every incoming lane an exit, in up to three attempts with ever looser rules.

use smallvec::SmallVec;

use super::discipline::{ExitArm, share_lanes};
use super::lane_order::{keeps_order, uncrossed};
use super::restrictions::TurnRestrictions;
use super::turn_angles::{TurnAngles, in_steps};
use crate::bake::builder::{JunctionBuilder, LENGTH_TOLERANCE, LanePair};
use crate::bake::junction::{BEND_BACK_ATTEMPT, FULL_LOCK_ATTEMPT, NORMAL_ATTEMPT};
use crate::base::limits;
use crate::recipe::DesignVehicle;

/// A candidate that is kept, and the attempt that kept it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct KeptPair {
    pub pair: LanePair,
    pub attempt: u8,
}

type LanePairs = SmallVec<[LanePair; 8]>;

/// Chooses the movements of one junction, given the tightest radius of any candidate.
pub(super) struct LaneAssignment<'a, Radius> {
    pub builder: &'a JunctionBuilder<'a>,
    pub restrictions: &'a TurnRestrictions,
    pub angles: &'a TurnAngles,
    pub radius: Radius,
}

impl<Radius: FnMut(LanePair) -> f64> LaneAssignment<'_, Radius> {
    pub(super) fn run(mut self) -> SmallVec<[KeptPair; 16]> {
        let mut kept: SmallVec<[KeptPair; 16]> = SmallVec::new();
        for (from, arm) in self.builder.arms.iter().enumerate() {
            let first = kept.len();
            let mut served = [false; limits::LANES as usize];
            for attempt in NORMAL_ATTEMPT..=FULL_LOCK_ATTEMPT {
                if served[..arm.lanes_in.into()].iter().all(|&served| served) {
                    break;
                }
                let mut pairs = self.attempt(from, attempt);
                pairs.retain(|pair| !served[usize::from(pair.from_lane)]);
                let forced = self.restrictions.forced.iter().filter(|pair| pair.from == from);
                pairs.iter().chain(forced).for_each(|pair| served[usize::from(pair.from_lane)] = true);
                kept.extend(pairs.into_iter().map(|pair| KeptPair { pair, attempt }));
            }
            if self.restrictions.banned.iter().any(|pair| pair.from == from)
                && let Some(pairs) = self.uncross(from, &kept[first..])
            {
                kept.truncate(first);
                kept.extend(pairs);
            }
        }
        self.feed_unused_lanes(&mut kept);
        kept
    }

    /// Other movements for an approach, if two of those that its bans leave cross. The straighter is kept, unless
    /// that would strand a lane.
    fn uncross(&mut self, from: usize, kept: &[KeptPair]) -> Option<Vec<KeptPair>> {
        let (builder, angles, restrictions) = (self.builder, self.angles, self.restrictions);
        let exits = exits(builder, angles, from, true);
        if kept.iter().all(|one| keeps_order(one.pair, kept.iter().map(|other| other.pair), &exits)) {
            return None;
        }
        let mut preferred = kept.to_vec();
        preferred.sort_by_key(|kept| (kept.attempt, self.straightness(kept.pair)));
        let needs_exit = |pair: &LanePair| {
            !restrictions
                .forced
                .iter()
                .any(|forced| (forced.from, forced.from_lane) == (from, pair.from_lane))
        };
        let with_attempt = |pair: LanePair| {
            let first = if angles.bends_back(pair) { BEND_BACK_ATTEMPT } else { NORMAL_ATTEMPT };
            let attempt = (first..=FULL_LOCK_ATTEMPT).find(|&attempt| self.is_allowed(pair, attempt))?;
            Some(KeptPair { pair, attempt })
        };
        let candidates = exits.iter().flat_map(|exit| lane_pairs(builder, from, exit.arm));
        let allowed: Vec<KeptPair> = candidates.filter(needs_exit).filter_map(with_attempt).collect();
        Some(uncrossed(&preferred, &allowed, &exits))
    }

    /// Sorts the straighter of two movements first, and then the kerb-side turn.
    fn straightness(&self, pair: LanePair) -> (i64, i64) {
        let bend = in_steps(self.angles.between(pair.from, pair.to) * self.builder.design.drive.kerb_sign());
        (bend.abs(), -bend)
    }

    /// The movements of one approach under the rules of one attempt.
    fn attempt(&mut self, from: usize, attempt: u8) -> LanePairs {
        let all = exits(self.builder, self.angles, from, attempt >= BEND_BACK_ATTEMPT);
        let mut open: SmallVec<[ExitArm; 6]> = all.clone();
        open.retain(|exit| {
            self.restrictions.banned.is_empty()
                || lane_pairs(self.builder, from, exit.arm).any(|pair| !self.restrictions.bans(pair))
        });
        let mut pairs = loop {
            let shared = share_lanes(self.builder, self.angles, from, &open);
            let mut pairs: LanePairs =
                shared.iter().filter_map(|&pair| self.avoid_bans(pair, &shared, &open)).collect();
            pairs.retain(|pair| self.is_allowed(*pair, attempt));
            // The lanes of an exit that kept no movement are shared again among the others.
            let before = open.len();
            open.retain(|exit| pairs.iter().any(|pair| pair.to == exit.arm));
            if open.len() == before {
                break pairs;
            }
        };
        for lane in 0..self.builder.arms[from].lanes_in {
            if !pairs.iter().any(|pair| pair.from_lane == lane) && !self.is_for_u_turn(from, lane) {
                let mut choices: Vec<LanePair> =
                    all.iter().flat_map(|exit| lane_pairs(self.builder, from, exit.arm)).collect();
                choices.retain(|pair| pair.from_lane == lane);
                let is_taken = |pair: &LanePair| {
                    pairs.iter().any(|kept| (kept.to, kept.to_lane) == (pair.to, pair.to_lane))
                };
                choices.sort_by_key(|pair| {
                    (
                        !keeps_order(*pair, pairs.iter().copied(), &all),
                        is_taken(pair),
                        pair.to_lane.abs_diff(lane),
                    )
                });
                pairs.extend(choices.into_iter().find(|&pair| self.is_allowed(pair, attempt)));
            }
        }
        pairs
    }

    /// Whether a lane is a pocket that a U-turn leaves from.
    fn is_for_u_turn(&self, from: usize, lane: u8) -> bool {
        self.builder.arms[from].incoming()[usize::from(lane)].is_pocket && self.builder.has_u_turn(from)
    }

    fn is_allowed(&mut self, pair: LanePair, attempt: u8) -> bool {
        let min_radius = if attempt == FULL_LOCK_ATTEMPT && self.builder.vehicle(pair) == DesignVehicle::Car {
            self.builder.design.lock_radius
        } else {
            self.builder.min_radius(pair)
        };
        !self.restrictions.bans(pair) && (self.radius)(pair) >= min_radius - LENGTH_TOLERANCE
    }

    /// The pair itself or, if a ban on its lanes would close its exit, the nearest that crosses no other lane.
    fn avoid_bans(&self, pair: LanePair, shared: &[LanePair], exits: &[ExitArm]) -> Option<LanePair> {
        if !self.restrictions.bans(pair) {
            return Some(pair);
        }
        let others: LanePairs =
            shared.iter().copied().filter(|&other| !self.restrictions.bans(other)).collect();
        if others.iter().any(|other| other.to == pair.to) {
            return None;
        }
        let free = lane_pairs(self.builder, pair.from, pair.to).filter(|&other| {
            !self.restrictions.bans(other) && keeps_order(other, others.iter().copied(), exits)
        });
        free.min_by_key(|other| {
            (other.from_lane.abs_diff(pair.from_lane), other.to_lane.abs_diff(pair.to_lane))
        })
    }

    /// Feeds each outgoing lane that nothing leads into from the movement that ends nearest to it.
    fn feed_unused_lanes(&mut self, kept: &mut SmallVec<[KeptPair; 16]>) {
        let chosen = kept.len();
        for (to, arm) in self.builder.arms.iter().enumerate() {
            for to_lane in 0..arm.lanes_out {
                let into = kept[..chosen].iter().filter(|kept| kept.pair.to == to);
                let forced = self.restrictions.forced.iter().filter(|pair| pair.to == to);
                if into.clone().map(|kept| &kept.pair).chain(forced).any(|pair| pair.to_lane == to_lane) {
                    continue;
                }
                let mut feeds: LanePairs =
                    into.filter(|kept| kept.attempt == NORMAL_ATTEMPT).map(|kept| kept.pair).collect();
                feeds.sort_by_key(|&pair| (pair.to_lane.abs_diff(to_lane), self.straightness(pair)));
                // The feed shares its lane and its exit with a movement, so it can only cross others to that exit.
                let crosses_none = |&pair: &LanePair| {
                    let beside = kept.iter().map(|kept| kept.pair);
                    keeps_order(pair, beside.filter(|other| (other.from, other.to) == (pair.from, to)), &[])
                };
                let pair = feeds
                    .into_iter()
                    .map(|pair| LanePair { to_lane, ..pair })
                    .filter(crosses_none)
                    .find(|&pair| self.is_allowed(pair, NORMAL_ATTEMPT));
                kept.extend(pair.map(|pair| KeptPair { pair, attempt: NORMAL_ATTEMPT }));
            }
        }
    }
}

/// The exits of an approach, from its kerb to its centre.
pub(super) fn exits(
    builder: &JunctionBuilder,
    angles: &TurnAngles,
    from: usize,
    may_bend_back: bool,
) -> SmallVec<[ExitArm; 6]> {
    let kerb = builder.design.drive.kerb_sign();
    let exit = |arm: usize| ExitArm {
        arm,
        lanes: builder.arms[arm].lanes_out,
        bend: angles.between(from, arm) * kerb,
    };
    let is_open = |exit: &ExitArm| exit.lanes > 0 && (may_bend_back || !angles.exceeds_max_bend(exit.bend));
    builder.arms_from_kerb(from).map(exit).filter(is_open).collect()
}

/// Every candidate between two arms.
pub(super) fn lane_pairs(
    builder: &JunctionBuilder,
    from: usize,
    to: usize,
) -> impl Iterator<Item = LanePair> + use<> {
    let (lanes_in, lanes_out) = (builder.arms[from].lanes_in, builder.arms[to].lanes_out);
    (0..lanes_in).flat_map(move |from_lane| {
        (0..lanes_out).map(move |to_lane| LanePair { from, from_lane, to, to_lane })
    })
}
