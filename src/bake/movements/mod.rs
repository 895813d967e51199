//! Selects a junction's movements from its candidates, with a reason for each one removed.

mod connectors;
mod crossing;
mod discipline;
mod factory;
mod lane_order;
mod merge;
mod opposing;
mod reserved;
mod restrictions;
mod select;
mod turn_angles;
mod turn_back;

pub(super) use factory::movement;
pub(super) use restrictions::TurnRestrictions;
use smallvec::SmallVec;
pub(super) use turn_angles::bend;
pub(super) use turn_back::is_way_back;

use self::connectors::ConnectorCache;
use self::factory::MovementFactory;
use self::select::{KeptPair, LaneAssignment};
use self::turn_angles::TurnAngles;
use super::builder::{JunctionBuilder, LENGTH_TOLERANCE, LanePair};
use super::junction::NORMAL_ATTEMPT;
use super::median::ClosedMedian;
use super::{MissingMovement, Movement, RemovalReason, RemovedMovement};
use crate::recipe::Mode;

/// A junction's candidates, sorted into those kept and those removed.
#[derive(Default)]
pub(super) struct MovementSet {
    pub movements: Vec<Movement>,
    pub removed: Vec<RemovedMovement>,
    pub missing: Vec<MissingMovement>,
}

/// The movements that a junction would keep if none were too tight: those that its size has to allow for.
pub(super) fn wanted(builder: &JunctionBuilder, restrictions: &TurnRestrictions) -> SmallVec<[LanePair; 16]> {
    let angles = TurnAngles::of(builder);
    let kept = choose(builder, restrictions, &angles, |_| f64::INFINITY);
    let pairs = kept.iter().map(|kept| kept.pair);
    pairs.chain(restrictions.forced.iter().copied().filter(|&pair| !angles.bends_back(pair))).collect()
}

/// The candidates to keep other than U-turns and forced ones, given the tightest radius of any.
fn choose(
    builder: &JunctionBuilder,
    restrictions: &TurnRestrictions,
    angles: &TurnAngles,
    mut radius: impl FnMut(LanePair) -> f64,
) -> SmallVec<[KeptPair; 16]> {
    let mut kept = LaneAssignment { builder, restrictions, angles, radius: &mut radius }.run();
    let mut fits = |pair| radius(pair) >= builder.min_radius(pair) - LENGTH_TOLERANCE;
    let mut added = reserved::pairs(builder, angles, restrictions, &kept, &mut fits);
    if builder.is_on_ring {
        let exits: SmallVec<[LanePair; 4]> = turn_back::ring_exits(builder, angles, &kept)
            .filter(|&pair| !restrictions.bans(pair) && fits(pair))
            .collect();
        // Each lane of such an exit is then fed by its own lane of the ring alone.
        let is_replaced = |pair: LanePair| {
            exits.iter().any(|exit| (exit.from, exit.to, exit.to_lane) == (pair.from, pair.to, pair.to_lane))
        };
        kept.retain(|kept| !is_replaced(kept.pair));
        added.extend(exits);
    }
    kept.extend(added.into_iter().map(|pair| KeptPair { pair, attempt: NORMAL_ATTEMPT }));
    kept
}

/// Whether an approach has some exit, and beside it a turn across traffic or a U-turn that a pocket could serve.
pub(super) fn has_turn_across(builder: &JunctionBuilder, from: usize) -> bool {
    let exits = select::exits(builder, &TurnAngles::of(builder), from, false);
    let turns = matches!(exits[..], [_, .., last] if last.bend < -turn_angles::MAX_STRAIGHT_ANGLE);
    let turns_back = || !exits.is_empty() && turn_back::is_steerable_from_pocket(builder, from);
    ClosedMedian::of(builder).is_none() && (turns || turns_back())
}

/// Keeps or removes every candidate.
pub(super) fn select_movements(builder: &JunctionBuilder, restrictions: &TurnRestrictions) -> MovementSet {
    let (angles, mut connectors) = (TurnAngles::of(builder), ConnectorCache::new(builder));
    let mut kept = choose(builder, restrictions, &angles, |pair| connectors.radius(pair));
    let fits = |pair| connectors.radius(pair) >= builder.min_radius(pair) - LENGTH_TOLERANCE;
    kept.extend(
        turn_back::u_turns(builder, restrictions, fits)
            .map(|pair| KeptPair { pair, attempt: NORMAL_ATTEMPT }),
    );
    kept.extend(restrictions.forced.iter().map(|&pair| KeptPair { pair, attempt: NORMAL_ATTEMPT }));
    kept.sort_unstable();
    kept.dedup_by_key(|kept| kept.pair);
    let mut factory = MovementFactory { builder, restrictions, angles: &angles, connectors };
    let mut movements: Vec<(LanePair, Movement)> = Vec::with_capacity(kept.len());
    movements.extend(kept.iter().filter_map(|&kept| Some((kept.pair, factory.movement(kept)?))));
    opposing::part(builder, &mut movements);
    let forbids_crossings = builder.keys().is_some_and(|keys| keys.crossings == Some(false));
    let crossed =
        if forbids_crossings { crossing::remove_crossings(&mut factory, &mut movements) } else { Vec::new() };
    let mut kept = movements.iter().map(|(pair, _)| *pair).peekable();
    let lost = builder.candidates().filter(|pair| kept.next_if_eq(pair).is_none());
    let (mut removed, mut lost_by_motor) = (Vec::new(), MissingReasons::new(builder.arms.len()));
    for pair in lost {
        let candidate = factory.removed(pair, crossed.contains(&pair));
        // Only a U-turn that is asked for by name is missed.
        let is_named = || builder.keys().is_some_and(|keys| !keys.u_turns.names().is_empty());
        if builder.mode(pair) == Mode::Drive && (pair.from != pair.to || is_named()) {
            lost_by_motor.add(&candidate);
        }
        removed.push(candidate);
    }
    let movements: Vec<Movement> = movements.into_iter().map(|(_, movement)| movement).collect();
    MovementSet { missing: lost_by_motor.without(&movements), movements, removed }
}

/// For each pair of arms, the most informative of the reasons why its motor candidates were removed.
struct MissingReasons {
    arm_count: usize,
    reasons: SmallVec<[Option<RemovalReason>; 36]>,
}

impl MissingReasons {
    fn new(arm_count: usize) -> Self {
        Self { arm_count, reasons: smallvec::smallvec![None; arm_count * arm_count] }
    }

    fn add(&mut self, candidate: &RemovedMovement) {
        const MOST_INFORMATIVE_FIRST: [RemovalReason; 6] = [
            RemovalReason::Median,
            RemovalReason::Crossing,
            RemovalReason::TooTight,
            RemovalReason::BendsBack,
            RemovalReason::Banned,
            RemovalReason::LaneDiscipline,
        ];
        let reason = &mut self.reasons[candidate.from_arm.get() * self.arm_count + candidate.to_arm.get()];
        *reason = MOST_INFORMATIVE_FIRST
            .into_iter()
            .find(|&first| first == candidate.reason || Some(first) == *reason);
    }

    /// The pairs that no motor movement joins.
    fn without(self, movements: &[Movement]) -> Vec<MissingMovement> {
        let Self { arm_count, mut reasons } = self;
        for kept in movements.iter().filter(|kept| kept.mode == Mode::Drive) {
            reasons[kept.from_arm.get() * arm_count + kept.to_arm.get()] = None;
        }
        let row = |(at, reason): (usize, &Option<RemovalReason>)| {
            Some(MissingMovement {
                from: (at / arm_count).into(),
                to: (at % arm_count).into(),
                reason: (*reason)?,
                size_needed: None,
            })
        };
        reasons.iter().enumerate().filter_map(row).collect()
    }
}
