//! Gives each marked crosswalk at signals its time to walk.

use smallvec::smallvec;

use super::context::ControlContext;
use super::timing::SignalStage;
use crate::bake::{BakedJunction, Crosswalk, Turn};

/// Seconds in which people may set out, beside those that the last of them needs to get across.
const START_TIME: f64 = 5.0;

/// The whole seconds that a stage needs for people to use a crosswalk.
fn seconds_needed(crosswalk: &Crosswalk) -> f64 {
    (START_TIME + crosswalk.seconds_to_cross()).ceil()
}

/// Whether people may walk in a stage: all that passes over their crosswalk is turning into its arm, and can yield.
fn may_walk(junction: &BakedJunction, crosswalk: &Crosswalk, stage: &SignalStage) -> bool {
    crosswalk.conflicts.iter().filter(|index| stage.green[index.get()]).all(|&index| {
        let movement = &junction.movements[index];
        movement.from_arm != crosswalk.arm && movement.turn != Turn::Straight
    })
}

/// Lets people walk in a stage that suits each crosswalk, or else in one added for them alone. The best has no turn
/// across traffic over the crosswalk, and is the longest. The stages of a hand-written plan keep their length.
pub(super) fn add_walks(
    junction: &BakedJunction,
    stages: &mut Vec<SignalStage>,
    is_written: bool,
    context: ControlContext,
) {
    let (written, mut added) = (if is_written { stages.len() } else { 0 }, None);
    for (number, crosswalk) in
        junction.crosswalks.iter().enumerate().filter(|(_, crosswalk)| crosswalk.marked)
    {
        let needed = seconds_needed(crosswalk);
        let suits = |&index: &usize| {
            Some(index) != added
                && may_walk(junction, crosswalk, &stages[index])
                && (index >= written || stages[index].seconds >= needed)
        };
        let is_calm = |stage: &SignalStage| {
            let mut going = crosswalk.conflicts.iter().filter(|index| stage.green[index.get()]);
            going.all(|&index| !context.turns_across(&junction.movements[index]))
        };
        let best = (0..stages.len()).rev().filter(suits).max_by(|&a, &b| {
            let (a, b) = (&stages[a], &stages[b]);
            is_calm(a).cmp(&is_calm(b)).then(a.seconds.total_cmp(&b.seconds))
        });
        let index = best.unwrap_or_else(|| {
            *added.get_or_insert_with(|| {
                stages.push(SignalStage::new(0.0, smallvec![false; junction.movements.len()]));
                stages.len() - 1
            })
        });
        stages[index].seconds = stages[index].seconds.max(needed);
        stages[index].walk.push(number);
    }
}
