//! The kind of control that SUMO is given for a junction.

use smallvec::SmallVec;

use crate::bake::{BakedJunction, Movement, MovementControl, Network};

/// How cars yield at a node. Who yields to whom is in the prohibitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NodeType {
    DeadEnd,
    Signals,
    /// Cars go in the order that they came.
    AllWayStop,
    /// Cars stop on all but the two most important roads.
    PriorityStop,
    /// Any other mix of stop signs. Only a signal plan can give each movement a rule of its own, so this is one that
    /// never changes, with its lights off.
    SignPlan,
    /// The only type at which SUMO lets one car go when each waits for the next.
    RightBeforeLeft,
    Priority,
}

impl NodeType {
    pub fn of(network: &Network, junction: &BakedJunction) -> Self {
        if junction.movements.is_empty() && junction.arms.len() < 2 {
            Self::DeadEnd
        } else if !junction.phases.is_empty() {
            Self::Signals
        } else if junction.movements.iter().all(stops) && !junction.movements.is_empty() {
            Self::AllWayStop
        } else if junction.movements.iter().any(stops) {
            if only_side_roads_stop(network, junction) { Self::PriorityStop } else { Self::SignPlan }
        } else if can_deadlock(junction) {
            Self::RightBeforeLeft
        } else {
            Self::Priority
        }
    }

    /// The value of a node's `type`.
    pub fn name(self) -> &'static str {
        match self {
            Self::DeadEnd => "dead_end",
            Self::Signals | Self::SignPlan => "traffic_light",
            Self::AllWayStop => "allway_stop",
            Self::PriorityStop => "priority_stop",
            Self::RightBeforeLeft => "right_before_left",
            Self::Priority => "priority",
        }
    }

    /// Whether the node has a `tlLogic`.
    pub fn has_plan(self) -> bool {
        matches!(self, Self::Signals | Self::SignPlan)
    }
}

fn stops(movement: &Movement) -> bool {
    movement.control == MovementControl::Stop
}

/// Whether `netconvert` would put the stops where they are. It takes the two edges of highest priority for the main
/// road, and stops a movement from any other edge if that has someone to yield to.
fn only_side_roads_stop(network: &Network, junction: &BakedJunction) -> bool {
    let priority = |movement: &Movement| network.road_of(movement.from).class.rank;
    let mut main: SmallVec<[_; 32]> = (junction.movements.iter().filter(|movement| !stops(movement)))
        .map(|movement| (movement.from_arm, priority(movement)))
        .collect();
    main.sort_unstable();
    main.dedup();
    let [(_, first), (_, second)] = main[..] else { return false };
    junction.movements.iter().filter(|movement| stops(movement)).all(|movement| {
        priority(movement) < first.min(second)
            && movement.yields_to.iter().any(|&other| junction.movements[other].from_arm != movement.from_arm)
    })
}

/// Whether three or more arms have the same priority, so that each can have to wait for another.
fn can_deadlock(junction: &BakedJunction) -> bool {
    let mut entries: Vec<_> = junction
        .movements
        .iter()
        .map(|movement| ((movement.control == MovementControl::Free, movement.rank), movement.from_arm))
        .collect();
    entries.sort_unstable();
    entries.dedup();
    entries.chunk_by(|(a, _), (b, _)| a == b).any(|equals| equals.len() > 2)
}
