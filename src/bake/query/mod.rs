//! Questions about a baked network: selectors, paths and reachability.

mod finder;
mod path;
mod reach;
mod walk;

use std::collections::BTreeMap;

pub use finder::NetworkIndex;
pub(super) use finder::contains_point;
pub use path::PathStep;
pub(super) use reach::split_issues;

use super::{Arm, BakedRoad, Direction, JunctionIndex, LaneIndex, Network, RoadIndex};
use crate::recipe::{ArmName, LaneNumber, Mode, Selector};

/// Whether a selector's arms and lanes match a candidate, given as an arm and a lane number at each end.
pub fn selects(selector: &Selector, mode: Mode, from: (&Arm, u8), to: (&Arm, u8)) -> bool {
    let fits = |name: &Option<ArmName>, lane: Option<LaneNumber>, (arm, index): (&Arm, u8)| {
        arm.stamp.is_within(&selector.within)
            && name.as_ref().is_none_or(|name| name.covers(&arm.name))
            && lane.is_none_or(|lane| lane.get() == index)
    };
    selector.mode == mode
        && fits(&selector.from, selector.from_lane, from)
        && fits(&selector.to, selector.to_lane, to)
}

/// The lanes of one road that run one way. Cars change freely between them, so they are one node of a search. The
/// number is twice the road's index, plus 1 for backward.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct DirectedRoad(u32);

impl DirectedRoad {
    fn of(network: &Network, lane: LaneIndex) -> Self {
        let lane = &network.lanes[lane];
        Self(2 * lane.road.0 + u32::from(lane.direction == Direction::Backward))
    }

    fn road(self, network: &Network) -> &BakedRoad {
        &network.roads[self.0 as usize / 2]
    }

    /// The junction that it leaves, and the one that it enters.
    fn ends(self, network: &Network) -> (JunctionIndex, JunctionIndex) {
        let road = self.road(network);
        if self.0.is_multiple_of(2) { (road.from, road.to) } else { (road.to, road.from) }
    }
}

/// The roads of each roundabout's ring, by the roundabout's name.
pub fn roundabouts(network: &Network) -> BTreeMap<&str, Vec<RoadIndex>> {
    let mut rings: BTreeMap<&str, Vec<RoadIndex>> = BTreeMap::new();
    for (index, road) in network.roads.iter().enumerate() {
        if network.junctions[road.to].group.as_ref() == Some(&road.name) {
            rings.entry(&road.name).or_default().push(index.into());
        }
    }
    rings
}
