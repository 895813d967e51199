//! The signal plan of a junction that has no hand-written one.
//!
//! Facing arms go together, with turns across traffic permitted. Those turns then get a stage of their own where
//! their lanes allow it. A lane goes as a whole, since one waiting car would block the rest of it.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::context::{ControlContext, MAX_FACING_COSINE, MAX_URBAN_SPEED, alignment, has_cross_traffic};
use super::right_of_way::may_share_phase;
use super::timing::{MovementMask, SignalStage};
use crate::bake::{ArmIndex, BakedJunction, LaneIndex, Movement, Turn};
use crate::recipe::Mode;

/// Seconds of green in one cycle, shared among the groups of arms by their lanes.
const CYCLE_GREEN: f64 = 60.0;
/// The minimum seconds of green for a group of arms.
const MIN_GREEN: f64 = 12.0;
/// Seconds for protected turns.
const PROTECTED_GREEN: f64 = 10.0;
/// Seconds of red for everyone where no two arms' traffic meets, as at a pedestrian crossing.
const WALKING_TIME: f64 = 10.0;
/// The most oncoming lanes that a permitted turn may cross.
const MAX_LANES_CROSSED: usize = 2;

/// One arm, or two that face each other.
type ArmGroup = SmallVec<[ArmIndex; 2]>;

pub(super) fn stages(junction: &BakedJunction, context: ControlContext) -> Vec<SignalStage> {
    let planner = StagePlanner { junction, context };
    if !has_cross_traffic(junction) {
        let stage = |seconds, green| SignalStage::new(seconds, planner.select(|_| green));
        return vec![stage(CYCLE_GREEN, true), stage(WALKING_TIME, false)];
    }
    let groups = planner.groups();
    let lanes = |group: &ArmGroup| {
        f64::from(group.iter().map(|&arm| context.lanes_in(&junction.arms[arm])).max().unwrap_or(0))
    };
    let all_lanes: f64 = groups.iter().map(lanes).sum();
    let mut stages = Vec::new();
    for group in &groups {
        let seconds = (CYCLE_GREEN * lanes(group) / all_lanes).round().max(MIN_GREEN);
        planner.add_stages(group, seconds, &mut stages);
    }
    stages
}

/// Works out the stages of one junction.
struct StagePlanner<'a> {
    junction: &'a BakedJunction,
    context: ControlContext<'a>,
}

impl StagePlanner<'_> {
    /// Pairs off the arms that face each other, the straightest first, and puts the highest ranks first.
    fn groups(&self) -> SmallVec<[ArmGroup; 4]> {
        let BakedJunction { arms, movements, .. } = self.junction;
        let entries = (0..arms.len()).map(ArmIndex::from);
        let mut free: SmallVec<[ArmIndex; 8]> =
            entries.filter(|&arm| movements.iter().any(|movement| movement.from_arm == arm)).collect();
        let mut pairs: SmallVec<[(f64, ArmIndex, ArmIndex); 4]> = SmallVec::new();
        for (place, &first) in free.iter().enumerate() {
            let partners = free[..place].iter().map(|&arm| (alignment(&arms[first], &arms[arm]), arm, first));
            pairs.extend(partners.filter(|&(bend, a, b)| bend < MAX_FACING_COSINE && self.can_share(a, b)));
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut groups: SmallVec<[ArmGroup; 4]> = SmallVec::new();
        for (_, first, second) in pairs {
            if free.contains(&first) && free.contains(&second) {
                free.retain(|arm| *arm != first && *arm != second);
                groups.push([first, second].into());
            }
        }
        groups.extend(free.into_iter().map(|arm| ArmGroup::from_elem(arm, 1)));
        groups.sort_by_key(|group| group.iter().map(|&arm| (Reverse(arms[arm].rank), &arms[arm].name)).min());
        groups
    }

    fn can_share(&self, first: ArmIndex, second: ArmIndex) -> bool {
        self.junction.movements.iter().filter(|movement| movement.from_arm == first).all(|movement| {
            (self.conflicting(movement).filter(|conflict| conflict.from_arm == second))
                .all(|conflict| may_share_phase(self.junction, movement, conflict, self.context))
        })
    }

    /// Adds the stages in which a group's movements go.
    fn add_stages(&self, group: &ArmGroup, seconds: f64, stages: &mut Vec<SignalStage>) {
        let in_group = |movement: &Movement| group.contains(&movement.from_arm);
        let all = self.select(in_group);
        // Bicycles go with their arm, and are too few to call for a stage of their own.
        let motor = self.select(|own| in_group(own) && own.mode == Mode::Drive);
        let waiting = self.select(|own| {
            in_group(own)
                && own.mode == Mode::Drive
                && self.context.turns_across(own)
                && self.meets_oncoming(own, &motor)
        });
        let turning = self.whole_lanes(&waiting);
        let mut add = |seconds, green| stages.push(SignalStage::new(seconds, self.with_free_turns(green)));
        if !waiting.contains(&true) || group.iter().all(|&arm| self.is_safe_to_cross(arm)) {
            add(seconds, all);
            if self.can_protect(&turning) {
                add(PROTECTED_GREEN, self.with_free_lanes(turning, in_group));
            }
        } else if turning == waiting && !self.chosen(&turning).any(|own| self.meets_oncoming(own, &turning)) {
            add(seconds, all.iter().zip(&waiting).map(|(green, waits)| *green && !waits).collect());
            add(MIN_GREEN, self.with_free_lanes(turning, in_group));
        } else {
            // Turns that share a lane cannot be held back alone, and opposing turns that conflict cannot be protected
            // together, so each arm goes by itself.
            for &arm in group {
                add((seconds / 2.0).round().max(MIN_GREEN), self.select(|own| own.from_arm == arm));
            }
        }
    }

    /// Whether a movement conflicts with one of those going from another arm.
    fn meets_oncoming(&self, own: &Movement, going: &MovementMask) -> bool {
        own.conflicts.iter().any(|&conflict| {
            going[conflict.get()] && self.junction.movements[conflict].from_arm != own.from_arm
        })
    }

    /// Whether the turning lanes gain by a stage of their own: they are not whole approaches, and nothing else in
    /// them is in the way of the turns.
    fn can_protect(&self, turning: &MovementMask) -> bool {
        self.chosen(turning).any(|own| self.context.lanes_in(&self.junction.arms[own.from_arm]) > 1)
            && self
                .chosen(turning)
                .all(|own| self.context.turns_across(own) || !self.meets_oncoming(own, turning))
    }

    /// Whether a driver can judge a gap in the traffic from this arm.
    fn is_safe_to_cross(&self, arm: ArmIndex) -> bool {
        self.lanes_ahead(arm) <= MAX_LANES_CROSSED
            && self.context.speed(&self.junction.arms[arm]) <= MAX_URBAN_SPEED
    }

    /// How many lanes of an arm go straight on.
    fn lanes_ahead(&self, arm: ArmIndex) -> usize {
        let ahead = |movement: &&Movement| {
            (movement.from_arm, movement.turn, movement.mode) == (arm, Turn::Straight, Mode::Drive)
        };
        let mut lanes: SmallVec<[LaneIndex; 8]> =
            self.junction.movements.iter().filter(ahead).map(|movement| movement.from).collect();
        lanes.sort_unstable();
        lanes.dedup();
        lanes.len()
    }

    /// Adds the lanes that only turn toward the kerb, where they are in nobody's way.
    fn with_free_turns(&self, green: MovementMask) -> MovementMask {
        self.with_free_lanes(green, |movement| {
            movement.turn != Turn::Straight && !self.context.turns_across(movement)
        })
    }

    /// Adds each lane whose movements are all `wanted` and in nobody's way.
    fn with_free_lanes(&self, mut green: MovementMask, wanted: impl Fn(&Movement) -> bool) -> MovementMask {
        let movements = &self.junction.movements;
        for (index, movement) in movements.iter().enumerate() {
            let is_free =
                |own: &Movement| wanted(own) && own.conflicts.iter().all(|conflict| !green[conflict.get()]);
            let lane = movements.iter().enumerate().filter(|(_, own)| own.from == movement.from);
            if !green[index] && is_free(movement) && lane.clone().all(|(_, own)| is_free(own)) {
                lane.for_each(|(index, _)| green[index] = true);
            }
        }
        green
    }

    /// The movements that share a lane with any of those chosen.
    fn whole_lanes(&self, chosen: &MovementMask) -> MovementMask {
        let lanes: SmallVec<[LaneIndex; 8]> = self.chosen(chosen).map(|movement| movement.from).collect();
        self.select(|movement| lanes.contains(&movement.from))
    }

    fn select(&self, wanted: impl Fn(&Movement) -> bool) -> MovementMask {
        self.junction.movements.iter().map(wanted).collect()
    }

    fn chosen<'a>(&'a self, flags: &'a MovementMask) -> impl Iterator<Item = &'a Movement> {
        self.junction.movements.iter().zip(flags).filter_map(|(movement, chosen)| chosen.then_some(movement))
    }

    /// The movements that conflict with one.
    fn conflicting<'a>(&'a self, movement: &'a Movement) -> impl Iterator<Item = &'a Movement> {
        movement.conflicts.iter().map(|&other| &self.junction.movements[other])
    }
}
