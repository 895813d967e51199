//! Who goes first: conflicts, right of way, signs and signal plans.

mod conflicts;
mod generated;
mod light;
mod right_of_way;
mod signs;
mod timing;
mod written;

use std::collections::BTreeSet;

pub use conflicts::cross;
pub use light::Light;

use super::query::lanes_in_and_out;
use super::{Arm, Junction, Lane, Movement, Road, Turn};
use crate::base::text::did_you_mean;
use crate::base::{Code, Issue};
use crate::recipe::{self, Control, Drive, RoadClass};

/// The cosine of the widest angle, about 53 degrees off a straight line, at which two arms face each other.
const FACING: f64 = -0.6;

/// What control needs to know beyond the junction itself.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Surroundings<'a> {
    pub drive: Drive,
    pub roads: &'a Vec<Road>,
    pub lanes: &'a Vec<Lane>,
}

impl Surroundings<'_> {
    fn class(&self, arm: &Arm) -> &RoadClass {
        &self.roads[arm.road].class
    }

    /// How many of an arm's lanes lead into the junction.
    fn lanes_in(&self, arm: &Arm) -> u8 {
        lanes_in_and_out(arm, self.class(arm)).0
    }

    /// Whether a movement turns away from its own kerb, across the path of oncoming traffic.
    fn turns_across(&self, movement: &Movement) -> bool {
        movement.turn != Turn::Straight && movement.line.sweep() * self.drive.kerb_sign() < 0.0
    }
}

/// The cosine of the angle between two arms: -1 where one continues the other.
fn alignment(first: &Arm, second: &Arm) -> f64 {
    first.mouth.direction.dot(second.mouth.direction)
}

/// Whether any movement conflicts with one from another arm.
fn arms_meet(junction: &Junction) -> bool {
    let movements = &junction.movements;
    movements.iter().any(|own| own.conflicts.iter().any(|&other| movements[other].from_arm != own.from_arm))
}

/// Settles the junction's control, its arms' ranks, its phases, and each movement's rank, rule, conflicts and
/// right of way. At a junction of a roundabout, the ring's roads are those named like its `group`, and the
/// caller asks [`unmatched`] once for the whole ring.
pub fn settle(
    junction: &mut Junction,
    declared: Option<&recipe::Junction>,
    around: Surroundings,
) -> Vec<Issue> {
    let undeclared = recipe::Junction::default();
    let declared = declared.unwrap_or(&undeclared);
    conflicts::list(&mut junction.movements);
    signs::post(junction, declared, around);
    right_of_way::assign(junction, around);

    let mut issues = if junction.group.is_none() { unmatched(&[junction], declared) } else { Vec::new() };
    if junction.control == Control::Signals && !junction.movements.is_empty() {
        let stages = if declared.phases.is_empty() {
            generated::stages(junction, around)
        } else {
            written::stages(junction, &declared.phases, around, &mut issues)
        };
        junction.phases = timing::phases(junction, &stages, around);
    }
    issues
}

/// `selector_unmatched` for each sign and rank that names no arm of a junction, or of a roundabout's junctions,
/// and for phases where there are no signals.
pub fn unmatched(members: &[&Junction], declared: &recipe::Junction) -> Vec<Issue> {
    let Some(first) = members.first() else { return Vec::new() };
    let arms = || members.iter().flat_map(|member| &member.arms);
    let signs = declared.signs.keys().map(|name| ("signs", name));
    let mut issues: Vec<Issue> = signs
        .chain(declared.ranks.keys().map(|name| ("ranks", name)))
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
fn suggest_arm<'a>(typed: &recipe::ArmName, arms: impl Iterator<Item = &'a Arm>) -> String {
    let spell =
        |arm: &Arm| if typed.toward.is_some() { arm.name.to_string() } else { arm.name.road.to_string() };
    let known: BTreeSet<String> = arms.map(spell).collect();
    did_you_mean(&typed.to_string(), known.iter().map(String::as_str))
}

fn fault(junction: &Junction, code: Code, message: String, hint: String) -> Issue {
    let (subject, origin) = (junction.label().into(), junction.origin.clone());
    Issue { code, subject, at: junction.at, origin, message, hint }
}
