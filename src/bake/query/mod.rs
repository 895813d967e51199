//! Questions about a baked network: selectors, paths and reachability.

use super::{Arm, Junction, JunctionIndex, LaneIndex, MovementIndex, Network};
use crate::base::Issue;
use crate::recipe::{ArmName, JunctionRef, Selector};

/// Whether a selector's arms and lanes match a candidate, given as an arm and a lane number at each end.
pub fn selects(selector: &Selector, from: (&Arm, u8), to: (&Arm, u8)) -> bool {
    let fits = |name: &Option<ArmName>, lane: Option<crate::recipe::LaneNumber>, (arm, index): (&Arm, u8)| {
        name.as_ref().is_none_or(|name| name.covers(&arm.name)) && lane.is_none_or(|lane| lane.get() == index)
    };
    fits(&selector.from, selector.from_lane, from) && fits(&selector.to, selector.to_lane, to)
}

/// One step of a path.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Step {
    Lane(LaneIndex),
    Movement(JunctionIndex, MovementIndex),
}

/// Indexes a network, so that each question costs about as much as its answer.
pub struct Finder {}

impl Finder {
    /// Indexes the network, which every other call must be given again.
    pub fn new(network: &Network) -> Self {
        let _ = network;
        Self {}
    }

    /// The junction meant, or all those of a roundabout.
    pub fn junctions(&self, network: &Network, at: &JunctionRef) -> Vec<JunctionIndex> {
        let _ = (network, at);
        todo!()
    }

    /// The junctions at which a selector can match, in order.
    pub fn junctions_of<'a>(&self, network: &'a Network, selector: &Selector) -> Vec<&'a Junction> {
        let _ = (network, selector);
        todo!()
    }

    /// The shortest drive from one road to another, within the world.
    pub fn path(&self, network: &Network, from: &ArmName, to: &ArmName) -> Option<Vec<Step>> {
        let _ = (network, from, to);
        todo!()
    }
}

/// `network_split`, if some lane cannot reach some other.
pub fn splits(network: &Network) -> Vec<Issue> {
    let _ = network;
    Vec::new()
}
