//! Uses the overlaps of one draft to enlarge or merge the junctions of the next.

use std::collections::BTreeSet;

use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bake::builder::{ArmBuilder, JunctionBuilder};
use crate::bake::paving::{PavedItem, PavingIndex, PavingOverlap};
use crate::bake::{BakedRoad, JunctionIndex, Network, RoadIndex};
use crate::plan::graph::LinkEnd;

/// Metres from a mouth within which an overlap is repaired by changing that junction.
const MAX_REPAIR_DISTANCE: f64 = 25.0;
/// Metres by which a trim is extended past the middle of an overlap.
const TRIM_MARGIN: f64 = 3.0;

/// The number of overlaps beyond which no repair is tried, if there is also one for every two junctions.
const MAX_REPAIRABLE_OVERLAPS: usize = 200;
/// The number of overlaps between roads, none with a repair, from which a network is a tangle.
const TANGLE_OVERLAPS: usize = 10;
/// The most arms of a junction that is given its exact outline even in a tangle.
const MAX_EXACT_ARMS: usize = 8;

/// The changes that the overlaps of earlier drafts call for.
#[derive(Default)]
pub(in crate::bake) struct OverlapRepairs {
    min_trims: FxHashMap<LinkEnd, f64>,
    /// Links that are the two carriageways of one street, and still overlap each other.
    pub twin_carriageways: FxHashSet<usize>,
    /// Pairs of nodes that belong in one junction.
    pub joins: BTreeSet<[usize; 2]>,
}

impl OverlapRepairs {
    pub fn min_trim(&self, end: LinkEnd) -> f64 {
        self.min_trims.get(&end).copied().unwrap_or(0.0)
    }

    /// Adds a repair for each overlap. False if there is nothing new to try.
    pub fn add_for(
        &mut self,
        network: &Network,
        builders: &[JunctionBuilder],
        overlaps: &[PavingOverlap],
    ) -> bool {
        // Many stacked roads cannot be repaired, and drafting them again is slow.
        if builders.iter().any(JunctionBuilder::is_overcrowded)
            || overlaps.len() > MAX_REPAIRABLE_OVERLAPS.max(builders.len() / 2)
        {
            return false;
        }
        let near = |road: RoadIndex, at: DVec2| nearest_end(network, builders, road, at);
        let mut has_changed = false;
        for &PavingOverlap { between, at } in overlaps {
            has_changed |= match between {
                [PavedItem::Junction(first), PavedItem::Junction(second)] => {
                    self.join([first, second].map(|builder| &builders[builder.get()]))
                }
                [PavedItem::Road(road), PavedItem::Junction(junction)]
                | [PavedItem::Junction(junction), PavedItem::Road(road)] => match near(road, at) {
                    Some((own, arm, along)) if own == junction => self.extend_trim(arm, along),
                    Some((other, ..)) => self.join([junction, other].map(|builder| &builders[builder.get()])),
                    None => false,
                },
                [PavedItem::Road(first), PavedItem::Road(second)] => {
                    arms_to_trim(network, builders, [first, second], at).is_some_and(|[one, other]| {
                        if are_one_street(&network.roads[first], &network.roads[second], at) {
                            self.twin_carriageways.extend([one.0.end.link, other.0.end.link]);
                        }
                        self.extend_trim(one.0, one.1) | self.extend_trim(other.0, other.1)
                    })
                }
            };
        }
        has_changed
    }

    /// Asks for a trim past an overlap `along` metres out. False if one as large was asked for already.
    fn extend_trim(&mut self, arm: &ArmBuilder, along: f64) -> bool {
        let trim = along.max(arm.trim) + TRIM_MARGIN;
        let min_trim = self.min_trims.entry(arm.end).or_default();
        std::mem::replace(min_trim, min_trim.max(trim)) < trim
    }

    /// Asks for two junctions to be merged. False if that is not allowed, or was asked for already.
    fn join(&mut self, builders: [&JunctionBuilder; 2]) -> bool {
        builders.iter().all(|builder| builder.given_size().is_none())
            && self.joins.insert(builders.map(|builder| builder.nodes[0]))
    }
}

/// Marks the large junctions of a tangle to be sketched, given its roads. Their exact outlines would be most of the
/// time that it takes to reject it.
pub(in crate::bake) fn sketch_if_tangled(network: &Network, builders: &mut [JunctionBuilder]) {
    let is_large = |builder: &JunctionBuilder| builder.arms.len() > MAX_EXACT_ARMS;
    let has_no_repair = |overlap: &PavingOverlap| match overlap.between {
        [PavedItem::Road(first), PavedItem::Road(second)] => {
            arms_to_trim(network, builders, [first, second], overlap.at).is_none()
        }
        _ => false,
    };
    let lasting = || PavingIndex::of(network).overlaps(network).into_iter().filter(has_no_repair).count();
    if builders.iter().any(is_large) && lasting() >= TANGLE_OVERLAPS {
        builders.iter_mut().for_each(|builder| builder.is_sketched = is_large(builder));
    }
}

/// The arms whose trims could part two roads that overlap at a point, each with its metres along to that point.
fn arms_to_trim<'a>(
    network: &Network,
    builders: &'a [JunctionBuilder<'a>],
    [first, second]: [RoadIndex; 2],
    at: DVec2,
) -> Option<[(&'a ArmBuilder<'a>, f64); 2]> {
    let (one, other) =
        (nearest_end(network, builders, first, at)?, nearest_end(network, builders, second, at)?);
    (one.0 == other.0 || are_one_street(&network.roads[first], &network.roads[second], at))
        .then_some([(one.1, one.2), (other.1, other.2)])
}

/// Whether two roads that overlap at a point are one-way, share a junction, and lie side by side rather than one
/// on top of the other.
fn are_one_street(first: &BakedRoad, second: &BakedRoad, at: DVec2) -> bool {
    let feet = [first, second].map(|road| (road, road.line.project(at)));
    let apart = feet[0].1.pose.at.distance(feet[1].1.pose.at);
    feet.iter()
        .all(|(road, foot)| road.section.is_one_way() && apart > road.section.at(foot.along).max_kerb())
        && [first.from, first.to].iter().any(|end| [second.from, second.to].contains(end))
}

/// The junction of computed size at the end of a road nearest to a point, if it is within reach, with its arm and
/// the metres along that arm to the point.
fn nearest_end<'a>(
    network: &Network,
    builders: &'a [JunctionBuilder<'a>],
    road: RoadIndex,
    at: DVec2,
) -> Option<(JunctionIndex, &'a ArmBuilder<'a>, f64)> {
    let ends = [network.roads[road].from, network.roads[road].to].into_iter();
    let ends =
        ends.filter(|end| builders[end.get()].arms.len() > 1 && builders[end.get()].given_size().is_none());
    let arms = ends.flat_map(|end| {
        builders[end.get()].arms.iter().filter(|arm| arm.road == road.get()).map(move |arm| (end, arm))
    });
    let measured = arms.map(|(end, arm)| (end, arm, arm.line.project(at).along));
    measured
        .filter(|(_, arm, along)| along - arm.trim < MAX_REPAIR_DISTANCE)
        .min_by(|a, b| a.2.total_cmp(&b.2))
}
