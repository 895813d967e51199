//! Hand-written signal phases, and their faults.

use std::collections::BTreeSet;

use super::conflicts::Sideswipes;
use super::context::ControlContext;
use super::faults::{fault, suggest_arm};
use super::right_of_way::may_share_phase;
use super::timing::{MovementMask, SignalStage};
use crate::bake::query::{contains_point, selects};
use crate::bake::{BakedJunction, Movement};
use crate::base::{Code, Issue};
use crate::recipe::{JunctionRef, Mode, Phase, Selector};

/// The seconds suggested for a phase that has to be added.
const SUGGESTED_SECONDS: u32 = 20;

pub(super) fn stages(
    junction: &BakedJunction,
    phases: &[Phase],
    sideswipes: &Sideswipes,
    context: ControlContext,
    issues: &mut Vec<Issue>,
) -> Vec<SignalStage> {
    let plan = PhaseCheck { junction, context };
    let mut stages = Vec::new();
    for (number, phase) in (1..).zip(phases) {
        let goes_in_phase =
            |movement| phase.green.iter().any(|selector| plan.is_selected(selector, movement));
        let green: MovementMask = junction.movements.iter().map(goes_in_phase).collect();
        issues.extend(phase.green.iter().filter_map(|selector| plan.unmatched(number, selector)));
        stages.push(SignalStage::new(phase.seconds.get(), green));
    }
    plan.let_bicycles_follow(&mut stages);
    issues.extend(plan.conflict(&stages, sideswipes));
    issues.extend(plan.never_green(&stages));
    stages
}

/// Checks the phases that a recipe gives one junction.
struct PhaseCheck<'a> {
    junction: &'a BakedJunction,
    context: ControlContext<'a>,
}

impl PhaseCheck<'_> {
    fn is_selected(&self, selector: &Selector, movement: &Movement) -> bool {
        let (arms, lanes) = (&self.junction.arms, self.context.lanes);
        let from = (&arms[movement.from_arm], lanes[movement.from].index);
        !self.is_elsewhere(selector)
            && selects(
                selector,
                movement.mode,
                from,
                (&arms[movement.to_arm], lanes[movement.to].entry_index),
            )
    }

    /// A cycle movement that no phase names goes with the motor traffic between the same two arms or, if there is
    /// none, with any from its arm.
    fn let_bicycles_follow(&self, stages: &mut [SignalStage]) {
        let movements = &self.junction.movements;
        for (index, own) in movements.iter().enumerate().filter(|(_, own)| own.mode == Mode::Cycle) {
            let beside = |same_exit: bool| {
                (0..movements.len()).filter(move |&other| {
                    let other = &movements[other];
                    other.mode == Mode::Drive
                        && other.from_arm == own.from_arm
                        && (!same_exit || other.to_arm == own.to_arm)
                })
            };
            if stages.iter().all(|stage| !stage.green[index]) {
                for stage in stages.iter_mut() {
                    stage.green[index] =
                        beside(beside(true).next().is_some()).any(|other| stage.green[other]);
                }
            }
        }
    }

    fn is_elsewhere(&self, selector: &Selector) -> bool {
        selector.at.as_ref().is_some_and(|at| match at {
            JunctionRef::Id(id) => *id != self.junction.id,
            JunctionRef::Point(point) => !contains_point(self.junction, point.xy),
        })
    }

    fn unmatched(&self, phase: usize, selector: &Selector) -> Option<Issue> {
        let BakedJunction { id, arms, movements, .. } = self.junction;
        if movements.iter().any(|movement| self.is_selected(selector, movement)) {
            return None;
        }
        let mut names = [&selector.from, &selector.to].into_iter().flatten();
        let (why, hint) = match names.find(|name| !arms.iter().any(|arm| name.covers(&arm.name))) {
            Some(name) => (format!("names `{name}`, which is no arm there"), suggest_arm(name, arms.iter())),
            None if self.is_elsewhere(selector) => ("names another junction".into(), "leave `at` out".into()),
            None => (
                "has a selector that matches no movement".into(),
                "remove the selector; `townwright explain` lists the movements kept".into(),
            ),
        };
        let message = format!("phase {phase} of junction `{id}` {why}");
        Some(fault(self.junction, Code::SelectorUnmatched, message, hint))
    }

    /// The first pair that a phase sends into each other. Two that only pass too close may go together, with one
    /// yielding.
    fn conflict(&self, stages: &[SignalStage], sideswipes: &Sideswipes) -> Option<Issue> {
        let BakedJunction { id, arms, movements, .. } = self.junction;
        let (phase, first, second) = (1..).zip(stages).find_map(|(phase, stage)| {
            movements.iter().enumerate().filter(|(index, _)| stage.green[*index]).find_map(|(index, own)| {
                let mut conflicting = own
                    .conflicts
                    .iter()
                    .filter(|&&conflict| {
                        stage.green[conflict.get()] && !sideswipes.contains(index.into(), conflict)
                    })
                    .map(|&conflict| &movements[conflict]);
                let conflict = conflicting
                    .find(|conflict| !may_share_phase(self.junction, own, conflict, self.context))?;
                Some((phase, own, conflict))
            })
        })?;
        let (first_words, second_words) = (self.describe(first), self.describe(second));
        let message = format!("phase {phase} of junction `{id}` sends {first_words} into {second_words}");
        let (one, other) = (&arms[first.from_arm].name, &arms[second.from_arm].name);
        let hint = format!("put `{one}` and `{other}` in separate phases");
        Some(fault(self.junction, Code::SignalConflict, message, hint))
    }

    fn never_green(&self, stages: &[SignalStage]) -> Option<Issue> {
        let BakedJunction { id, arms, movements, .. } = self.junction;
        let red: Vec<&Movement> = (movements.iter().enumerate())
            .filter(|(index, _)| !stages.iter().any(|stage| stage.green[*index]))
            .map(|(_, movement)| movement)
            .collect();
        let others = match red.len().checked_sub(1)? {
            0 => String::new(),
            more => format!(", nor {more} more"),
        };
        let message = format!("no phase of junction `{id}` lets {} go{others}", self.describe(red[0]));
        // An arm's movements can always go together, so a phase for each arm cannot bring a conflict.
        let waiting: BTreeSet<_> = red
            .iter()
            .map(|movement| &arms[movement.from_arm])
            .map(|arm| (arm.name.to_string(), self.context.lanes_in(arm) == 0))
            .collect();
        let phases: Vec<_> = (waiting.iter())
            .map(|(arm, is_cycleway)| (arm, if *is_cycleway { ", mode = \"cycle\"" } else { "" }))
            .map(|(arm, mode)| {
                format!("{{ seconds = {SUGGESTED_SECONDS}, green = {{ {{ from = {arm:?}{mode} }} }} }}")
            })
            .collect();
        let hint = format!("add to `phases`: {}", phases.join(", "));
        Some(fault(self.junction, Code::SignalNeverGreen, message, hint))
    }

    fn describe(&self, movement: &Movement) -> String {
        let arms = &self.junction.arms;
        format!("traffic from `{}` to `{}`", arms[movement.from_arm].name, arms[movement.to_arm].name)
    }
}
