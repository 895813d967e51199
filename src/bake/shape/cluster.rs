//! Merges nodes too close to leave a road between them into one junction, by agglomerative clustering.

use std::sync::Mutex;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::repair::OverlapRepairs;
use super::size;
use crate::bake::BakeSpec;
use crate::bake::builder::{ArmBuilder, JunctionBuilder, LENGTH_TOLERANCE};
use crate::base::limits;
use crate::plan::graph::{Link, LinkEnd, LinkEnds, RoadGraph};
use crate::recipe::PathEnd;

/// The longest link that a junction absorbs, in metres, unless it is a carriageway that still overlaps its twin.
const MAX_INNER_LINK: f64 = 70.0;
/// The most metres between two nodes of one junction.
const MAX_SPAN: f64 = 150.0;
/// How many times longer than the distance between its ends a link is, if it leaves their junction and returns.
const MIN_DETOUR_RATIO: f64 = 1.2;
/// The most nodes in one junction.
const MAX_NODES: usize = 64;

/// The nodes of a cluster, and its arms, each with the bits of its least trim.
type ClusterKey = (Vec<usize>, Vec<(LinkEnd, u64)>);

/// The clusters that earlier drafts of one plan have sized. Each draft makes nearly the same merges, and a large
/// cluster is sized at every one of them.
#[derive(Default)]
pub(in crate::bake) struct SizedClusters<'a>(Mutex<FxHashMap<ClusterKey, JunctionBuilder<'a>>>);

impl<'a> SizedClusters<'a> {
    fn get_or(&self, key: ClusterKey, size: impl FnOnce() -> JunctionBuilder<'a>) -> JunctionBuilder<'a> {
        let all = || self.0.lock().expect("nothing panics while it holds the lock");
        let known = all().get(&key).cloned();
        known.unwrap_or_else(|| {
            let builder = size();
            all().insert(key, builder.clone());
            builder
        })
    }
}

/// The sized junctions, in the order of their first nodes. A declared junction that no road reaches has no arms.
pub(in crate::bake) fn merge_nodes<'a>(
    plan: &'a RoadGraph,
    spec: &'a BakeSpec,
    repairs: &OverlapRepairs,
    known: &SizedClusters<'a>,
) -> Vec<JunctionBuilder<'a>> {
    let mut clusters = JunctionClusters {
        plan,
        spec,
        repairs,
        known,
        builders: Vec::new(),
        cluster_of: (0..plan.nodes.len()).collect(),
    };
    let single = |(node, ends): (usize, &LinkEnds)| Some(clusters.sized(&[node], ends, Vec::new()));
    clusters.builders = plan.ends().par_iter().enumerate().map(single).collect();
    clusters.merge_short_links((0..plan.nodes.len()).collect());
    for nodes in &repairs.joins {
        let [near, far] = nodes.map(|node| clusters.junction_at(node));
        if !std::ptr::eq(near, far) && clusters.may_merge(near, far) {
            let place = clusters.replace_parts(clusters.merged(near, far, None));
            clusters.merge_short_links(vec![place]);
        }
    }
    clusters.builders.into_iter().flatten().collect()
}

/// The junctions, part of the way through merging.
struct JunctionClusters<'a, 'r> {
    plan: &'a RoadGraph,
    spec: &'a BakeSpec,
    repairs: &'r OverlapRepairs,
    known: &'r SizedClusters<'a>,
    /// Each junction, in the place of its first node.
    builders: Vec<Option<JunctionBuilder<'a>>>,
    /// For each node, the place of its junction.
    cluster_of: Vec<usize>,
}

impl<'a> JunctionClusters<'a, '_> {
    fn junction_at(&self, node: usize) -> &JunctionBuilder<'a> {
        self.builders[self.cluster_of[node]].as_ref().expect("every node is in a junction")
    }

    /// The junctions at this end of a link and at the other.
    fn joined_by(&self, end: LinkEnd) -> [&JunctionBuilder<'a>; 2] {
        [end, end.opposite()].map(|end| self.junction_at(end.node(self.plan)))
    }

    fn sized(&self, nodes: &[usize], ends: &[LinkEnd], inner: Vec<&'a Link>) -> JunctionBuilder<'a> {
        let mut builder = JunctionBuilder::new(self.plan, self.spec, nodes, ends, inner);
        builder.arms.iter_mut().for_each(|arm| arm.clearance_trim = self.repairs.min_trim(arm.end));
        size::fit(&mut builder);
        builder
    }

    /// Puts a merged junction in the place of its parts, and returns that place.
    fn replace_parts(&mut self, builder: JunctionBuilder<'a>) -> usize {
        let first = builder.nodes[0];
        for &node in &builder.nodes {
            (self.builders[node], self.cluster_of[node]) = (None, first);
        }
        self.builders[first] = Some(builder);
        first
    }

    /// Lets each junction absorb its shortest link until none is too short. Going by length makes the result the same
    /// in any order of declaration.
    fn merge_short_links(&mut self, mut pending: Vec<usize>) {
        while !pending.is_empty() {
            let builders = pending.iter().filter_map(|&place| self.builders[place].as_ref());
            let mut short: Vec<&ArmBuilder> =
                builders.flat_map(|builder| &builder.arms).filter(|arm| self.should_absorb(arm)).collect();
            short.sort_by(|a, b| a.length.total_cmp(&b.length).then(a.end.cmp(&b.end)));
            let (mut busy, mut merges) = (FxHashSet::default(), Vec::new());
            pending.clear();
            for arm in short {
                let [near, far] = self.joined_by(arm.end);
                let places = [near.nodes[0], far.nodes[0]];
                pending.extend(places);
                if !places.iter().any(|place| busy.contains(place)) {
                    busy.extend(places);
                    merges.push((near, far, arm.end.link));
                }
            }
            let merged: Vec<JunctionBuilder> =
                merges.par_iter().map(|&(near, far, link)| self.merged(near, far, Some(link))).collect();
            for builder in merged {
                self.replace_parts(builder);
            }
            pending.sort_unstable();
            pending.dedup();
        }
    }

    /// Whether an arm's link is too short for its trim, and the junction at its far end can be merged with this one.
    fn should_absorb(&self, arm: &ArmBuilder) -> bool {
        if arm.required_trim <= arm.max_usable_trim() + LENGTH_TOLERANCE {
            return false;
        }
        let [near, far] = self.joined_by(arm.end);
        let is_twin = far.arms.len() > 1 && self.repairs.twin_carriageways.contains(&arm.end.link);
        if arm.length > if is_twin { MAX_SPAN } else { MAX_INNER_LINK } {
            return false;
        }
        // A dead end, or an arc of a ring of given radius, is kept for as long as it clears the other arms.
        let is_given_ring = arm.link.is_ring && near.keys().is_some_and(|keys| keys.radius.is_some());
        let is_protected = far.arms.len() == 1 || is_given_ring;
        if near.arms.len() == 1 || (is_protected && arm.clearance_trim - size::NOSE_WIDTH <= arm.max_trim()) {
            false
        } else if std::ptr::eq(near, far) {
            !arm.link.is_ring && near.given_size().is_none()
        } else {
            self.may_merge(near, far)
        }
    }

    fn may_merge(&self, near: &JunctionBuilder, far: &JunctionBuilder) -> bool {
        let position = |node: &usize| self.plan.nodes[*node].at;
        let is_near =
            |node: &usize| far.nodes.iter().all(|other| position(node).distance(position(other)) <= MAX_SPAN);
        [near, far].iter().all(|builder| builder.given_size().is_none())
            && (near.site.is_none() || far.site.is_none() || near.site == far.site)
            && near.arms.len() + far.arms.len() <= limits::ARMS
            && near.nodes.len() + far.nodes.len() <= MAX_NODES
            && near.nodes.iter().all(is_near)
    }

    /// Two junctions as one, with the link that was too short and any other that runs straight between them.
    fn merged(
        &self,
        near: &JunctionBuilder<'a>,
        far: &JunctionBuilder<'a>,
        short: Option<usize>,
    ) -> JunctionBuilder<'a> {
        let parts = || [near].into_iter().chain((!std::ptr::eq(near, far)).then_some(far));
        let mut nodes: Vec<usize> = parts().flat_map(|builder| builder.nodes.iter().copied()).collect();
        nodes.sort_unstable();
        let is_inner = |arm: &&ArmBuilder| {
            let is_direct =
                || arm.length < MIN_DETOUR_RATIO * arm.line.start().at.distance(arm.line.end().at);
            let is_within = arm.link.nodes.iter().all(|node| nodes.contains(node));
            Some(arm.end.link) == short || (is_within && !arm.link.is_ring && is_direct())
        };
        let (absorbed, arms): (Vec<&ArmBuilder>, Vec<&ArmBuilder>) =
            parts().flat_map(|builder| &builder.arms).partition(is_inner);
        let mut ends: Vec<LinkEnd> = arms.iter().map(|arm| arm.end).collect();
        ends.sort_unstable();
        let absorbed = absorbed.iter().filter(|arm| arm.end.side == PathEnd::Start).map(|arm| arm.link);
        let inner: Vec<_> =
            parts().flat_map(|builder| builder.inner.iter().copied()).chain(absorbed).collect();
        let stub = short.filter(|_| far.arms.len() == 1).map(|link| &self.plan.links[link]);
        let stubs = parts().flat_map(|builder| builder.stubs.iter().copied()).chain(stub).collect();
        let arms = ends.iter().map(|&end| (end, self.repairs.min_trim(end).to_bits())).collect();
        // With the same nodes and arms, the links inside it are the same too, though perhaps in another order.
        let sized = self.known.get_or((nodes.clone(), arms), || self.sized(&nodes, &ends, inner.clone()));
        JunctionBuilder { inner, stubs, ..sized }
    }
}
