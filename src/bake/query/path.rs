//! The shortest drive between two roads, by A* over the lanes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::{DirectedRoad, NetworkIndex};
use crate::bake::{Direction, JunctionIndex, LaneIndex, Movement, MovementIndex, Network};
use crate::base::geometry::Bounds;
use crate::recipe::{ArmName, LaneKind, Mode, PathEnd};

/// One step of a path. Two lanes in a row are a change of lane.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum PathStep {
    Lane(LaneIndex),
    Movement(JunctionIndex, MovementIndex),
}

/// Metres of detour worth one change of lane.
const LANE_CHANGE_COST: f64 = 5.0;

/// The best way found into a lane.
#[derive(Clone, Copy)]
struct LaneArrival {
    metres: f64,
    /// The lane and the movement before it; `None` at the start of the drive.
    came_by: Option<(LaneIndex, JunctionIndex, MovementIndex)>,
}

impl NetworkIndex {
    /// The shortest drive or ride from one road to another, within the world. As in a selector, `high:start` is left by
    /// driving away from the start of `high`, and entered by driving toward it.
    pub fn path(&self, network: &Network, from: &ArmName, to: &ArmName, mode: Mode) -> Option<Vec<PathStep>> {
        let is_usable = |lane: &LaneIndex| may_use(network, *lane, mode);
        let goals = self.lanes(network, to, PathEnd::End).filter(is_usable);
        let goal =
            Bounds::of(goals.map(|lane| network.road_of(lane).line.bounds()).flat_map(|b| [b.min, b.max]));
        if goal == Bounds::EMPTY {
            return None;
        }
        let is_goal = |lane| network.road_of(lane).name == to.road && runs(network, lane, to, PathEnd::End);
        let mut best: FxHashMap<LaneIndex, LaneArrival> = FxHashMap::default();
        // Metres are never negative, so their bits sort as they do.
        let mut queue = BinaryHeap::new();
        for lane in self.lanes(network, from, PathEnd::Start).filter(is_usable) {
            best.insert(lane, LaneArrival { metres: 0.0, came_by: None });
            queue.push(Reverse((0, 0, lane)));
        }
        while let Some(Reverse((_, bits, lane))) = queue.pop() {
            let LaneArrival { metres, came_by } = best[&lane];
            if metres.to_bits() != bits {
                continue;
            }
            if is_goal(lane) {
                return Some(retrace(network, &best, lane));
            }
            // The drive starts at the far end of its first lane.
            let driven = metres + came_by.map_or(0.0, |_| network.road_of(lane).line.length());
            for (junction, index, movement) in exits(network, lane)
                .filter(|(.., movement)| [movement.from, movement.to].iter().all(is_usable))
            {
                let changes = network.lanes[lane].index.abs_diff(network.lanes[movement.from].index);
                let metres = driven + f64::from(changes) * LANE_CHANGE_COST + movement.line.length();
                if best.get(&movement.to).is_none_or(|known| metres < known.metres) {
                    best.insert(movement.to, LaneArrival { metres, came_by: Some((lane, junction, index)) });
                    let at = network.junctions[junction].arms[movement.to_arm].mouth.at;
                    let estimate = metres + at.distance(at.clamp(goal.min, goal.max));
                    queue.push(Reverse((estimate.to_bits(), metres.to_bits(), movement.to)));
                }
            }
        }
        None
    }

    fn lanes(&self, network: &Network, name: &ArmName, forward: PathEnd) -> impl Iterator<Item = LaneIndex> {
        let lanes = self.roads(network, &name.road).iter().flat_map(|&road| network.roads[road].lanes());
        lanes.filter(move |&lane| runs(network, lane, name, forward))
    }
}

/// Whether a car may use a lane, or a bicycle. Bicycles keep off the fastest roads, and to a cycle lane that runs the
/// whole way beside them.
fn may_use(network: &Network, index: LaneIndex, mode: Mode) -> bool {
    let (lane, road) = (&network.lanes[index], network.road_of(index));
    let is_own_cycle_lane = |other: LaneIndex| {
        let other = &network.lanes[other];
        (other.kind, other.direction) == (LaneKind::Cycle, lane.direction) && !other.opens && !other.closes
    };
    match mode {
        Mode::Drive => lane.kind == LaneKind::Drive,
        Mode::Cycle => {
            lane.kind == LaneKind::Cycle || (road.is_open_to_people() && !road.lanes().any(is_own_cycle_lane))
        }
    }
}

/// Whether a lane runs the way that `name` asks, where the side `forward` stands for the forward lanes.
fn runs(network: &Network, lane: LaneIndex, name: &ArmName, forward: PathEnd) -> bool {
    name.toward.is_none_or(|side| (side == forward) == (network.lanes[lane].direction == Direction::Forward))
}

/// The movements that leave the lane, or another beside it.
fn exits(
    network: &Network,
    lane: LaneIndex,
) -> impl Iterator<Item = (JunctionIndex, MovementIndex, &Movement)> {
    let directed = DirectedRoad::of(network, lane);
    let (_, junction) = directed.ends(network);
    (network.junctions[junction].movements.iter().enumerate())
        .filter(move |(_, movement)| DirectedRoad::of(network, movement.from) == directed)
        .map(move |(index, movement)| (junction, index.into(), movement))
}

fn retrace(network: &Network, best: &FxHashMap<LaneIndex, LaneArrival>, goal: LaneIndex) -> Vec<PathStep> {
    let (mut steps, mut lane) = (vec![PathStep::Lane(goal)], goal);
    while let Some((before, junction, index)) = best[&lane].came_by {
        steps.push(PathStep::Movement(junction, index));
        // Lanes that run together are numbered in a row, so these are the lanes crossed on the way.
        let left = network.junctions[junction].movements[index].from;
        let crossed =
            (0..=left.0.abs_diff(before.0)).map(|n| if left < before { left.0 + n } else { left.0 - n });
        let is_beside = |lane: &LaneIndex| {
            let is_between = [*lane, left, before].iter().all(|&lane| network.lanes[lane].kind.is_motor())
                && !network.lanes[*lane].closes;
            is_between || [left, before].contains(lane)
        };
        steps.extend(crossed.map(LaneIndex).filter(is_beside).map(PathStep::Lane));
        lane = before;
    }
    steps.reverse();
    steps
}
