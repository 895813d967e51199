//! The faults in a junction's declared control.

use std::collections::BTreeSet;

use crate::bake::{Arm, BakedJunction};
use crate::base::text::did_you_mean;
use crate::base::{Code, Issue};
use crate::recipe::{self, Control};

/// `selector_unmatched` for each entry of a key that names no arm of a junction, or of a roundabout's junctions,
/// and for phases where there are no signals.
pub fn unmatched(members: &[&BakedJunction], declared: &recipe::Junction) -> Vec<Issue> {
    let Some(first) = members.first() else { return Vec::new() };
    let arms = || members.iter().flat_map(|member| &member.arms);
    let mut issues: Vec<Issue> = (declared.named_arms())
        .filter(|(_, name)| !arms().any(|arm| name.covers(&arm.name)))
        .map(|(key, name)| {
            let message = format!("`{key}` names `{name}`, which is no arm of junction `{}`", first.label());
            fault(first, Code::SelectorUnmatched, message, suggest_arm(name, arms()))
        })
        .collect();
    if !declared.phases.is_empty() && first.control != Control::Signals {
        let message = format!("junction `{}` has `phases` and no signals", first.label());
        let hint = "set `control = \"signals\"`, or remove `phases`".into();
        issues.push(fault(first, Code::SelectorUnmatched, message, hint));
    }
    issues
}

/// A remedy for a name that matches none of the arms.
pub(super) fn suggest_arm<'a>(typed: &recipe::ArmName, arms: impl Iterator<Item = &'a Arm>) -> String {
    let spell =
        |arm: &Arm| if typed.toward.is_some() { arm.name.to_string() } else { arm.name.road.to_string() };
    let known: BTreeSet<String> = arms.map(spell).collect();
    did_you_mean(&typed.to_string(), known.iter().map(String::as_str))
}

pub(super) fn fault(junction: &BakedJunction, code: Code, message: String, hint: String) -> Issue {
    let (subject, origin) = (junction.label().into(), junction.origin.clone());
    Issue { code, subject, at: junction.at, origin, message, hint }
}
