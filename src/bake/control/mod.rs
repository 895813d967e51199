//! Who goes first: conflicts, right of way, signs and signal plans.

use super::{Junction, Lane, Road};
use crate::base::Issue;
use crate::recipe::{self, Drive};

/// What control needs to know beyond the junction itself.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Surroundings<'a> {
    pub drive: Drive,
    pub roads: &'a Vec<Road>,
    pub lanes: &'a Vec<Lane>,
}

/// Whether two connectors from different lanes cross.
pub fn cross(first: &super::Movement, second: &super::Movement) -> bool {
    let _ = (first, second);
    false
}

/// Settles the junction's control, its arms' ranks, its phases, and each movement's rank, rule, conflicts and
/// right of way. At a junction of a roundabout, the ring's roads are those named like its `group`.
pub fn settle(
    junction: &mut Junction,
    declared: Option<&recipe::Junction>,
    around: Surroundings,
) -> Vec<Issue> {
    let _ = (junction, declared, around);
    Vec::new()
}
