//! The islands that part a roundabout's entries from its exits.
//!
//! Each is a median on the last metres of its road. Past the crosswalk, for which it makes a refuge, it goes on inside
//! the junction, and widens between the curves of the entry and the exit.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec2;

use super::builder::{ArmBuilder, JunctionBuilder, LENGTH_TOLERANCE};
use super::crosswalks::{CROSSWALK_REACH, UNMARKED_DEPTH};
use super::tapers::{TaperLayout, arms_of};
use super::{ArmIndex, Crosswalk, JunctionKind, LaneIndex, Movement, Network};
use crate::base::geometry::Pose;
use crate::plan::graph::{Flare, Link, LinkEnd};
use crate::recipe::PathEnd;

/// Metres across an island where people wait on it.
const WIDTH: f64 = 2.0;
/// The fewest metres of road that it has at that width, and the most.
const LENGTH: RangeInclusive<f64> = 2.0..=12.0;
/// The km/h up to which a road without sidewalks is too quiet to need one.
const MAX_QUIET_SPEED: f64 = 30.0;
/// Metres between the stations of its outline.
const STEP: f64 = 0.5;
/// Metres that it keeps from a crosswalk, and from the lanes of the ring.
const MARGIN: f64 = 0.3;

/// The lanes round a splitter island at one end of a link, if its road calls for one and has no median.
pub(super) fn flare(link: &Link, end: PathEnd) -> Option<Flare> {
    let at_end = link.section.at_end(end);
    let is_busy = at_end.lanes.has_sidewalk() || at_end.speed > MAX_QUIET_SPEED;
    (is_busy && !at_end.lanes.is_one_way() && at_end.lanes.median().is_none()).then(|| Flare {
        lanes: Arc::new(at_end.lanes.with_median(WIDTH)),
        length: LENGTH,
        pocket_of: None,
    })
}

/// The link ends whose roads turn out too short for their islands.
pub(super) fn without_room(network: &Network, builders: &[JunctionBuilder]) -> Vec<LinkEnd> {
    let has_island = |arm: &&ArmBuilder| {
        arm.link.flares[arm.end.side as usize].as_ref().is_some_and(|flare| flare.pocket_of.is_none())
    };
    let is_cramped = |arm: &&ArmBuilder| {
        let trims = arms_of(network, builders, arm.road).map(|end| {
            // A turning loop has yet to take its share.
            let kind = network.junctions[network.roads[arm.road].junction_at(end.end.side)].kind;
            if kind == JunctionKind::Turnaround { end.max_trim() } else { end.trim }
        });
        TaperLayout::of(arm.link, trims)
            .is_some_and(|layout| layout.needed > arm.length - trims[0] - trims[1] + LENGTH_TOLERANCE)
    };
    let arms = builders.iter().filter(|builder| builder.is_on_ring).flat_map(|builder| &builder.arms);
    arms.filter(has_island).filter(is_cramped).map(|arm| arm.end).collect()
}

/// The part of each island that lies inside a junction, as its right and left edge at each station.
pub(super) fn islands(builder: &JunctionBuilder, movements: &[Movement]) -> Vec<Vec<[DVec2; 2]>> {
    /// The most steps from an island's middle to its edge, each as long as the room that is left.
    const MAX_STEPS: usize = 24;
    let half_width = |(arm, lane): (ArmIndex, LaneIndex)| {
        let arm = &builder.arms[arm.get()];
        arm.lane_width(lane) / 2.0 + if arm.link.is_ring { MARGIN } else { 0.0 }
    };
    let room = |at: DVec2| {
        let beside = |it: &Movement| {
            it.line.project(at).distance
                - half_width((it.from_arm, it.from)).min(half_width((it.to_arm, it.to)))
        };
        movements.iter().map(beside).fold(f64::INFINITY, f64::min)
    };
    let island = |arm: &ArmBuilder| {
        let middle = arm.divider_at_mouth().reversed();
        let may_be_marked =
            arm.section.has_sidewalk() || builder.keys().is_some_and(|keys| keys.crosswalks.is_some());
        let refuge = if may_be_marked { CROSSWALK_REACH } else { UNMARKED_DEPTH + Crosswalk::WIDTH / 2.0 };
        let depths = (0..).map(|step| refuge + MARGIN + STEP * f64::from(step));
        let stations = depths.take_while(|&depth| depth < arm.trim).map(|depth| middle.ahead(depth));
        let edge = |station: Pose, side: f64| {
            let reach =
                (0..MAX_STEPS).fold(0.0, |reach, _| reach + room(station.aside(side * reach).at).max(0.0));
            station.aside(side * reach.min(arm.section.max_kerb())).at
        };
        let clear = stations.take_while(|station| room(station.at) > 0.0);
        clear.map(|station| [edge(station, -1.0), edge(station, 1.0)]).collect::<Vec<_>>()
    };
    let has_both_ways = |index: usize| {
        movements.iter().any(|it| it.from_arm.get() == index)
            && movements.iter().any(|it| it.to_arm.get() == index)
    };
    let split = (0..builder.arms.len()).filter(|&index| builder.has_splitter(index) && has_both_ways(index));
    split.map(|index| island(&builder.arms[index])).filter(|edges| edges.len() > 1).collect()
}
