//! Who goes first: conflicts, right of way, signs and signal plans.

mod close_signals;
mod conflicts;
mod context;
mod faults;
mod generated;
mod light;
mod major_road;
mod piece;
mod right_of_way;
mod signs;
mod swept_bodies;
mod swept_path;
mod timing;
mod wait_graph;
mod walk;
mod written;

pub(super) use close_signals::coordinate;
pub(super) use conflicts::cross;
pub(super) use context::ControlContext;
pub(super) use faults::unmatched;
pub use light::Light;
pub(super) use swept_path::VehicleBody;

use super::{BakedJunction, crosswalks};
use crate::base::Issue;
use crate::recipe::{self, Control, Delay};

/// Sets the junction's control, its arms' ranks, its phases, and each movement's rank, rule, conflicts and right of
/// way. At a junction of a roundabout, the ring's roads are those named like its `group`, and the caller asks
/// [`unmatched`] once for the whole ring.
pub(super) fn assign(
    junction: &mut BakedJunction,
    declared: Option<&recipe::Junction>,
    context: ControlContext,
) -> Vec<Issue> {
    let undeclared = recipe::Junction::default();
    let declared = declared.unwrap_or(&undeclared);
    let sideswipes = conflicts::assign(&mut junction.movements);
    signs::assign(junction, declared, &sideswipes, context);
    junction.crosswalks = crosswalks::of_junction(junction, declared.crosswalks.as_ref(), context.roads);
    junction.offset = declared.offset.map_or(0.0, Delay::get);

    let mut issues = if junction.group.is_none() { unmatched(&[junction], declared) } else { Vec::new() };
    let mut stages = if junction.control != Control::Signals || junction.movements.is_empty() {
        Vec::new()
    } else if declared.phases.is_empty() {
        generated::stages(junction, context)
    } else {
        written::stages(junction, &declared.phases, &sideswipes, context, &mut issues)
    };
    if !stages.is_empty() {
        walk::add_walks(junction, &mut stages, !declared.phases.is_empty(), context);
    }
    right_of_way::assign(junction, &sideswipes, &stages, context);
    junction.phases = timing::phases(junction, &stages, &timing::changes(junction, &stages, context));
    issues
}
