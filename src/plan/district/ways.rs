//! Chains the links of a district into ways.

use glam::DVec2;

use super::draft::DraftNodeIndex;
use super::street_graph::{StreetGraph, StreetLink};
use crate::base::Origin;
use crate::base::geometry::Curve;
use crate::plan::Way;
use crate::plan::way_parts::{SAME_STATION, sort};

/// The cosine of a turn that is only rounding error.
const STRAIGHT_COS: f64 = 1.0 - 1e-9;

/// The streets, in the order of their names and stations.
pub(super) fn assemble(graph: &StreetGraph, origin: &Origin) -> Vec<Way> {
    let mut is_used = vec![false; graph.links.len()];
    let mut ways = Vec::new();
    for (first, link) in graph.kept() {
        if std::mem::replace(&mut is_used[first], true) {
            continue;
        }
        let mut nodes = link.ends.to_vec();
        let [behind, ahead] = link.ends.map(|node| follow(graph, first, node, &mut is_used, &mut nodes));
        let station =
            link.station - behind.iter().map(|&(index, _)| graph.links[index].line.length()).sum::<f64>();
        let behind = behind.into_iter().rev().map(|(index, is_forward)| (index, !is_forward));
        let segments = behind.chain([(first, true)]).chain(ahead).flat_map(|(index, is_forward)| {
            let line = &graph.links[index].line;
            if is_forward { line.segments().to_vec() } else { line.reversed().segments().to_vec() }
        });
        let name = &graph.draft.roads[link.road].name;
        ways.extend(Curve::joined(segments).map(|line| Way {
            station: Some(station),
            ..Way::new(name.clone(), link.class.clone(), line, origin.clone())
        }));
    }
    sort(&mut ways);
    ways
}

/// The links that go straight on from `node`, and whether each runs away from it. The way never comes back to one of
/// its `nodes`. At a junction it goes on only as the same street, so that no other street's ids depend on it.
fn follow(
    graph: &StreetGraph,
    mut last: usize,
    mut node: DraftNodeIndex,
    is_used: &mut [bool],
    nodes: &mut Vec<DraftNodeIndex>,
) -> Vec<(usize, bool)> {
    let mut chain = Vec::new();
    loop {
        let from = &graph.links[last];
        let is_same_street = |next: &StreetLink| {
            graph.draft.roads[next.road].name == graph.draft.roads[from.road].name
                && (station_at(next, node) - station_at(from, node)).abs() < SAME_STATION
        };
        let onward = graph.at_node[node.get()].iter().find(|&&index| {
            let next = &graph.links[index];
            !is_used[index]
                && next.class == from.class
                && (graph.degree(node) == 2 || is_same_street(next))
                && -leaving(from, node).dot(leaving(next, node)) >= STRAIGHT_COS
                && !nodes.contains(&next.ends[usize::from(next.ends[0] == node)])
        });
        let Some(&next) = onward else { return chain };
        let is_forward = graph.links[next].ends[0] == node;
        (last, node, is_used[next]) = (next, graph.links[next].ends[usize::from(is_forward)], true);
        nodes.push(node);
        chain.push((next, is_forward));
    }
}

/// The direction in which a link leaves one of its nodes.
fn leaving(link: &StreetLink, node: DraftNodeIndex) -> DVec2 {
    if link.ends[0] == node { link.line.start().direction } else { -link.line.end().direction }
}

fn station_at(link: &StreetLink, node: DraftNodeIndex) -> f64 {
    link.station + if link.ends[0] == node { 0.0 } else { link.line.length() }
}
