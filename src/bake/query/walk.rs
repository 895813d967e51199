//! The shortest walk between two roads, by Dijkstra's algorithm over the walkways.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::NetworkIndex;
use crate::bake::{Network, Walkway};

/// The walkways at each node, by its number.
pub(super) type WalkwaysByNode = Vec<SmallVec<[Walkway; 3]>>;

impl NetworkIndex {
    /// The shortest walk from beside one road to beside another. It starts and ends with a walkway along each.
    pub fn walk(&self, network: &Network, from: &str, to: &str) -> Option<Vec<Walkway>> {
        let by_node = self.walkways.get_or_init(|| {
            let mut by_node: WalkwaysByNode = vec![SmallVec::new(); 4 * network.roads.len()];
            for walkway in network.walkways() {
                network.walkway_nodes(walkway).iter().for_each(|node| by_node[node.number()].push(walkway));
            }
            by_node
        });
        let (goals, ends) =
            (self.roads(network, to), |walkway| network.walkway_nodes(walkway).map(|node| node.number()));
        let is_goal = |walkway: &&Walkway| matches!(walkway, Walkway::Along(road, _) if goals.contains(road));
        // For each node: the metres to it, the walkway that leads there, and the node before.
        let mut best: FxHashMap<usize, (f64, Walkway, Option<usize>)> = FxHashMap::default();
        let mut queue = BinaryHeap::new();
        for walkway in self.roads(network, from).iter().flat_map(|&road| network.walkways_along(road)) {
            best.extend(ends(walkway).map(|node| (node, (0.0, walkway, None))));
            queue.extend(ends(walkway).map(|node| Reverse((0, node))));
        }
        // Metres are never negative, so their bits sort as they do.
        while let Some(Reverse((bits, node))) = queue.pop() {
            let metres = best[&node].0;
            if metres.to_bits() != bits {
                continue;
            }
            if let Some(&last) = by_node[node].iter().find(is_goal) {
                let back =
                    std::iter::successors(Some(best[&node]), |(.., before)| Some(best[before.as_ref()?]));
                let mut steps: Vec<Walkway> =
                    [last].into_iter().chain(back.map(|(_, walkway, _)| walkway)).collect();
                steps.dedup();
                steps.reverse();
                return Some(steps);
            }
            for &walkway in &by_node[node] {
                let [first, second] = ends(walkway);
                let (next, metres) =
                    (if first == node { second } else { first }, metres + network.walkway_length(walkway));
                if best.get(&next).is_none_or(|known| metres < known.0) {
                    best.insert(next, (metres, walkway, Some(node)));
                    queue.push(Reverse((metres.to_bits(), next)));
                }
            }
        }
        None
    }
}
