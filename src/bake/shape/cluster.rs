//! Gathers nodes too close to leave a road between them into one junction.

use rayon::prelude::*;

use super::size;
use crate::bake::BakeSpec;
use crate::bake::hub::{Hub, SLACK, Spoke};
use crate::base::limits;
use crate::plan::graph::{End, Ends, Plan};

/// The shortest road left between two junctions, in metres.
const SHORTEST_ROAD: f64 = 1.0;
/// The longest link that a junction swallows, in metres.
const LONGEST_INNER: f64 = 70.0;
/// The most metres between two nodes of one junction.
const WIDEST: f64 = 110.0;
/// The most nodes in one junction.
const MOST_NODES: usize = 64;

/// The sized junctions, in the order of their first nodes. A declared junction that no road reaches has no arms.
pub(in crate::bake) fn gather<'a>(plan: &'a Plan, spec: &BakeSpec) -> Vec<Hub<'a>> {
    let single = |(node, ends): (usize, &Ends)| {
        let mut hub = Hub::new(plan, spec, &[node], ends, Vec::new());
        size::fit(&mut hub);
        Some(hub)
    };
    let hubs = plan.ends().par_iter().enumerate().map(single).collect();
    let mut clusters = Clusters { plan, hubs, hub_of: (0..plan.nodes.len()).collect() };
    let mut unsettled: Vec<usize> = (0..plan.nodes.len()).collect();
    while !unsettled.is_empty() {
        unsettled = clusters.merge_round(&unsettled, spec);
    }
    clusters.hubs.into_iter().flatten().collect()
}

struct Clusters<'a> {
    plan: &'a Plan,
    /// Each junction, in the place of its first node.
    hubs: Vec<Option<Hub<'a>>>,
    hub_of: Vec<usize>,
}

impl<'a> Clusters<'a> {
    fn hub(&self, end: End) -> &Hub<'a> {
        self.hubs[self.place(end)].as_ref().expect("every node is in a junction")
    }

    fn place(&self, end: End) -> usize {
        self.hub_of[end.node(self.plan)]
    }

    /// Lets each junction swallow its shortest link, and returns those that have to look again. Going by length
    /// makes the result the same in any order of declaration.
    fn merge_round(&mut self, unsettled: &[usize], spec: &BakeSpec) -> Vec<usize> {
        let hubs = unsettled.iter().filter_map(|&place| self.hubs[place].as_ref());
        let mut short: Vec<&Spoke> =
            hubs.flat_map(|hub| &hub.spokes).filter(|spoke| self.swallows(spoke)).collect();
        short.sort_by(|a, b| a.length.total_cmp(&b.length).then(a.end.cmp(&b.end)));
        let mut busy = rustc_hash::FxHashSet::default();
        let (mut merges, mut waiting) = (Vec::new(), Vec::new());
        for spoke in short {
            let places = [spoke.end, spoke.end.opposite()].map(|end| self.place(end));
            waiting.extend(places);
            if !places.iter().any(|place| busy.contains(place)) {
                busy.extend(places);
                merges.push(spoke.end);
            }
        }
        let merged: Vec<Hub> = merges.par_iter().map(|&end| self.merged(end, spec)).collect();
        for hub in merged {
            let first = hub.nodes[0];
            for &node in &hub.nodes {
                (self.hubs[node], self.hub_of[node]) = (None, first);
            }
            self.hubs[first] = Some(hub);
        }
        waiting.sort_unstable();
        waiting.dedup();
        waiting
    }

    /// Whether an arm wants more of its link than it may take, and the junction at its far end can be taken too.
    fn swallows(&self, spoke: &Spoke) -> bool {
        let room = spoke.guard().min((spoke.length - SHORTEST_ROAD) / 2.0) + SLACK;
        if spoke.need <= room || spoke.length > LONGEST_INNER {
            return false;
        }
        let (near, far) = (self.hub(spoke.end), self.hub(spoke.end.opposite()));
        let is_loop = std::ptr::eq(near, far);
        // A road that leads nowhere, or round a roundabout, is worth keeping for as long as it clears the others.
        let is_precious = far.spokes.len() == 1 || spoke.link.is_ring;
        let is_last_of_ring = spoke.link.is_ring && is_loop;
        let position = |node: &usize| self.plan.nodes[*node].at;
        let is_near =
            |node: &usize| far.nodes.iter().all(|other| position(node).distance(position(other)) <= WIDEST);
        near.spokes.len() > 1
            && (!is_precious || spoke.clear - size::NOSE > spoke.guard())
            && !is_last_of_ring
            && [near, far].iter().all(|hub| hub.given_size().is_none())
            && (near.site.is_none() || far.site.is_none() || is_loop || spoke.link.is_ring)
            && near.spokes.len() + far.spokes.len() - 2 <= limits::ARMS
            && near.nodes.len() + far.nodes.len() <= MOST_NODES
            && near.nodes.iter().all(is_near)
    }

    fn merged(&self, end: End, spec: &BakeSpec) -> Hub<'a> {
        let (near, far) = (self.hub(end), self.hub(end.opposite()));
        let parts = || [near].into_iter().chain((!std::ptr::eq(near, far)).then_some(far));
        let mut nodes: Vec<usize> = parts().flat_map(|hub| hub.nodes.iter().copied()).collect();
        let mut ends: Vec<End> = parts().flat_map(|hub| &hub.spokes).map(|spoke| spoke.end).collect();
        nodes.sort_unstable();
        ends.sort_unstable();
        ends.retain(|other| other.link != end.link);
        let inner = parts().flat_map(|hub| hub.inner.iter().copied()).chain([&self.plan.links[end.link]]);
        let mut hub = Hub::new(self.plan, spec, &nodes, &ends, inner.collect());
        size::fit(&mut hub);
        hub
    }
}
