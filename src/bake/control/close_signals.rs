//! One plan for signals that stand too close together for a queue to wait between them.
//!
//! Each entry to the group has green through all of it at once, and the junctions further on keep theirs until the
//! last vehicle has left. So nothing stops between them.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;
use smallvec::smallvec;

use super::context::{ControlContext, has_cross_traffic};
use super::timing::{self, MovementMask, SignalStage};
use super::{conflicts, right_of_way, walk};
use crate::bake::{ArmIndex, BakedJunction, RoadIndex};

/// The fewest metres of road that hold a queue: three cars, or a truck.
const MIN_QUEUE: f64 = 20.0;
/// Seconds of green in one cycle, which the entries share by their lanes, and the fewest that each has.
const CYCLE_GREEN: f64 = 64.0;
const MIN_GREEN: f64 = 10.0;
/// Seconds that the junctions further on stay green, after an entry's own yellow and all-red.
const RUN_OUT: f64 = 3.0;
/// The most junctions in one plan, whose cycle grows with their number.
const MAX_GROUP: usize = 8;

/// Gives each group of close signals one plan, in place of their own. `is_free` says which plans were generated.
pub(in crate::bake) fn coordinate(
    junctions: &mut [BakedJunction],
    is_free: impl Fn(usize) -> bool,
    context: ControlContext,
) {
    let is_member = |index: usize| {
        !junctions[index].phases.is_empty() && is_free(index) && has_cross_traffic(&junctions[index])
    };
    let short = context.roads.iter().enumerate().filter(|(_, road)| {
        road.line.length() < MIN_QUEUE
            && !road.is_path()
            && road.from != road.to
            && is_member(road.from.get())
            && is_member(road.to.get())
    });
    let short: Vec<_> = short.collect();
    let mut sets = UnionFind::new(if short.is_empty() { 0 } else { junctions.len() });
    for (_, road) in &short {
        sets.union(road.from.get(), road.to.get());
    }
    let mut groups: BTreeMap<usize, SignalGroup> = BTreeMap::new();
    for (index, road) in short {
        let group = groups.entry(sets.find_mut(road.from.get())).or_default();
        group.members.extend([road.from.get(), road.to.get()]);
        group.inner_roads.push(index.into());
    }
    for mut group in groups.into_values() {
        group.members.sort_unstable();
        group.members.dedup();
        if group.members.len() <= MAX_GROUP {
            group.apply(junctions, context);
        }
    }
}

/// Signalled junctions, and the short roads that join them.
#[derive(Default)]
struct SignalGroup {
    members: Vec<usize>,
    inner_roads: Vec<RoadIndex>,
}

/// Some entries to a group, and everything that their traffic can do in it.
struct EntryFlow {
    /// The movements that go at each member.
    green: Vec<MovementMask>,
    /// The most lanes of any of those entries.
    lanes: u8,
}

impl SignalGroup {
    fn apply(&self, junctions: &mut [BakedJunction], context: ControlContext) {
        let flows = self.flows(junctions, context);
        let all_lanes: f64 = flows.iter().map(|flow| f64::from(flow.lanes)).sum();
        let plan = |(place, &member): (usize, &usize)| {
            let junction = &junctions[member];
            let mut stages = Vec::new();
            for flow in &flows {
                let onward = junction.movements.iter().zip(&flow.green[place]);
                let onward = onward.map(|(movement, &green)| {
                    green && self.inner_roads.contains(&junction.arms[movement.from_arm].road)
                });
                let seconds = (CYCLE_GREEN * f64::from(flow.lanes) / all_lanes).round().max(MIN_GREEN);
                stages.extend([
                    SignalStage::new(seconds, flow.green[place].clone()),
                    SignalStage::new(RUN_OUT, onward.collect()),
                ]);
            }
            walk::add_walks(junction, &mut stages, false, context);
            stages
        };
        let mut plans: Vec<Vec<SignalStage>> = self.members.iter().enumerate().map(plan).collect();

        // Every member takes as long over each stage, and over the change after it, as the slowest.
        let count = plans.iter().map(Vec::len).max().unwrap_or(0);
        let (mut seconds, mut changes) = (vec![0.0_f64; count], vec![[0.0_f64; 2]; count]);
        for (stages, &member) in plans.iter_mut().zip(&self.members) {
            stages.resize_with(count, || {
                SignalStage::new(0.0, smallvec![false; junctions[member].movements.len()])
            });
            for (index, [yellow, red]) in
                timing::changes(&junctions[member], stages, context).into_iter().enumerate()
            {
                seconds[index] = seconds[index].max(stages[index].seconds);
                changes[index] = [changes[index][0].max(yellow), changes[index][1].max(red)];
            }
        }
        let offset = self.members.iter().map(|&member| junctions[member].offset).fold(0.0, f64::max);
        for (mut stages, &member) in plans.into_iter().zip(&self.members) {
            stages.iter_mut().zip(&seconds).for_each(|(stage, &seconds)| stage.seconds = seconds);
            let junction = &mut junctions[member];
            let sideswipes = conflicts::assign(&mut junction.movements);
            right_of_way::assign(junction, &sideswipes, &stages, context);
            (junction.phases, junction.offset) = (timing::phases(junction, &stages, &changes), offset);
        }
    }

    /// The flow of each entry, the highest rank first. Those that never meet go together.
    fn flows(&self, junctions: &[BakedJunction], context: ControlContext) -> Vec<EntryFlow> {
        let arms = self.members.iter().enumerate().flat_map(|(place, &member)| {
            junctions[member]
                .arms
                .iter()
                .enumerate()
                .map(move |(index, arm)| (place, ArmIndex::from(index), arm))
        });
        let mut entries: Vec<_> = arms.filter(|(.., arm)| !self.inner_roads.contains(&arm.road)).collect();
        entries.sort_by_key(|(.., arm)| (std::cmp::Reverse(arm.rank), &arm.name));
        let mut flows: Vec<EntryFlow> = Vec::new();
        for (place, index, arm) in entries {
            let (green, lanes) = (self.reached_from(junctions, place, index), context.lanes_in(arm).max(1));
            let is_clear = |flow: &&mut EntryFlow| {
                self.members.iter().zip(green.iter().zip(&flow.green)).all(|(&member, (own, other))| {
                    let mut going = junctions[member].movements.iter().zip(own).filter(|(_, green)| **green);
                    going
                        .all(|(movement, _)| movement.conflicts.iter().all(|conflict| !other[conflict.get()]))
                })
            };
            match flows.iter_mut().find(is_clear) {
                _ if !green[place].contains(&true) => {}
                Some(flow) => {
                    flow.green
                        .iter_mut()
                        .flatten()
                        .zip(green.iter().flatten())
                        .for_each(|(all, own)| *all |= own);
                    flow.lanes = flow.lanes.max(lanes);
                }
                None => flows.push(EntryFlow { green, lanes }),
            }
        }
        flows
    }

    /// The movements that traffic from one arm can make before it leaves the group.
    fn reached_from(&self, junctions: &[BakedJunction], place: usize, arm: ArmIndex) -> Vec<MovementMask> {
        let mut green: Vec<MovementMask> =
            self.members.iter().map(|&member| smallvec![false; junctions[member].movements.len()]).collect();
        let mut pending = vec![(place, arm)];
        while let Some((place, arm)) = pending.pop() {
            let junction = &junctions[self.members[place]];
            for (index, movement) in
                junction.movements.iter().enumerate().filter(|(_, movement)| movement.from_arm == arm)
            {
                let exit = &junction.arms[movement.to_arm];
                if !std::mem::replace(&mut green[place][index], true) && self.inner_roads.contains(&exit.road)
                {
                    pending.extend(
                        self.members.iter().enumerate().filter(|(other, _)| *other != place).find_map(
                            |(other, &member)| {
                                Some((
                                    other,
                                    ArmIndex::from(
                                        junctions[member]
                                            .arms
                                            .iter()
                                            .position(|arm| arm.road == exit.road)?,
                                    ),
                                ))
                            },
                        ),
                    );
                }
            }
        }
        green
    }
}
