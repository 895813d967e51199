//! Chooses a junction's control, and gives each arm its rank and its sign.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::conflicts::Sideswipes;
use super::context::{ControlContext, MAX_FACING_COSINE, MAX_URBAN_SPEED, alignment, has_cross_traffic};
use super::major_road::{ArmList, MAX_UNSIGNED_SPEED, major_arms};
use crate::bake::{Arm, BakedJunction, MovementControl};
use crate::recipe::{self, ArmName, Control, Sign};

/// The lowest rank whose traffic is heavy enough to need signals at a multi-lane road.
const MIN_BUSY_RANK: u8 = 3;
/// The highest km/h of a road that is given signals unasked.
const MAX_SIGNALLED_SPEED: f64 = 90.0;

/// Sets the control, each arm's rank, and each movement's rank and rule.
pub(super) fn assign(
    junction: &mut BakedJunction,
    declared: &recipe::Junction,
    sideswipes: &Sideswipes,
    context: ControlContext,
) {
    for arm in &mut junction.arms {
        arm.rank = declared_for(&declared.ranks, arm).map_or(context.class(arm).rank, |rank| rank.get());
    }
    let is_unsigned = |arm: &usize| declared_for(&declared.signs, &junction.arms[*arm]).is_none();
    let major = major_arms(junction, (0..junction.arms.len()).filter(is_unsigned).collect(), context);
    junction.control = match declared.control {
        _ if junction.group.is_some() => Control::Roundabout,
        // A roundabout that could not be laid out is left with the control that suits its arms.
        Control::Auto | Control::Roundabout => {
            automatic_control(junction, declared, &major, sideswipes, context)
        }
        control => control,
    };
    let rule = |(index, arm): (usize, &Arm)| match (junction.control, declared_for(&declared.signs, arm)) {
        (Control::Signals, _) => MovementControl::Signal,
        (_, Some(Sign::GiveWay)) => MovementControl::GiveWay,
        (_, Some(Sign::Stop)) | (Control::Stop, _) => MovementControl::Stop,
        (Control::Priority, _) if !major.contains(&index) => MovementControl::GiveWay,
        (Control::Roundabout, _) if junction.group.as_ref() != Some(&context.roads[arm.road].name) => {
            MovementControl::GiveWay
        }
        _ => MovementControl::Free,
    };
    let rules: SmallVec<[MovementControl; 8]> = junction.arms.iter().enumerate().map(rule).collect();
    for movement in &mut junction.movements {
        movement.rank = junction.arms[movement.from_arm].rank;
        movement.control = rules[movement.from_arm.get()];
    }
}

/// The value given for the arm or, failing that, for its road, which sorts before it.
fn declared_for<T: Copy>(values: &BTreeMap<ArmName, T>, arm: &Arm) -> Option<T> {
    values.iter().rev().find(|(name, _)| name.covers(&arm.name)).map(|(_, value)| *value)
}

/// What `"auto"` stands for.
fn automatic_control(
    junction: &BakedJunction,
    declared: &recipe::Junction,
    major: &ArmList,
    sideswipes: &Sideswipes,
    context: ControlContext,
) -> Control {
    let arms = &junction.arms;
    if !declared.phases.is_empty() || declared.offset.is_some() {
        Control::Signals
    } else if !declared.signs.is_empty() {
        Control::Priority
    } else if arms.len() < 3 || !has_cross_traffic(junction) {
        Control::None
    } else if needs_signals(junction, sideswipes, context) {
        Control::Signals
    } else if major.len() < arms.len() {
        Control::Priority
    } else if arms.iter().all(|arm| context.speed(arm) <= MAX_UNSIGNED_SPEED) {
        Control::None
    } else {
        Control::Stop
    }
}

/// Whether traffic of a multi-lane road crosses that of a busy one, other than its own oncoming traffic, at speeds that
/// suit signals. Traffic that leaves by the same arm only merges.
fn needs_signals(junction: &BakedJunction, sideswipes: &Sideswipes, context: ControlContext) -> bool {
    let BakedJunction { arms, movements, .. } = junction;
    let is_busy = |arm: &Arm| arm.rank >= MIN_BUSY_RANK;
    let is_wide = |arm: &Arm| context.lanes_in(arm) > 1 && is_busy(arm);
    let is_fast = |arm: &Arm| context.speed(arm) > MAX_URBAN_SPEED;
    if arms.iter().any(|arm| context.lanes_in(arm) > 0 && context.speed(arm) > MAX_SIGNALLED_SPEED) {
        return false;
    }
    let mut from_wide =
        movements.iter().enumerate().filter(|(_, movement)| is_wide(&arms[movement.from_arm]));
    from_wide.any(|(index, movement)| {
        movement.conflicts.iter().filter(|&&other| !sideswipes.contains(index.into(), other)).any(|&other| {
            let (own, crossing) = (&arms[movement.from_arm], &arms[movements[other].from_arm]);
            movements[other].to_arm != movement.to_arm
                && (if is_fast(own) { is_wide(crossing) } else { is_busy(crossing) })
                && crossing.name.road != own.name.road
                && alignment(own, crossing) > MAX_FACING_COSINE
        })
    })
}
