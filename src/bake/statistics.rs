//! The figures by which street networks are compared with one another, and with real towns.

use std::collections::BTreeMap;

use glam::DVec2;
use schemars::JsonSchema;
use serde::Serialize;
use smallvec::SmallVec;

use super::{BakedRoad, JunctionKind, Network};
use crate::base::geometry::angle_of;

/// Bearings are counted in this many equal bins.
const BEARING_BINS: usize = 36;

/// What a street network measures. A roundabout is one node, and gates and two-arm nodes are none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct StreetStatistics {
    /// Junctions and dead ends.
    pub nodes: usize,
    /// How well the bearings of the streets agree: 0 when they run every way, and 1 in a perfect grid.
    pub order: f64,
    /// The length of the streets over the straight distance between their nodes.
    pub circuity: f64,
    /// The median metres of street from one node to the next.
    pub median_segment: f64,
    /// The share of nodes that are dead ends.
    pub dead_ends: f64,
    /// The share of nodes with three arms.
    pub three_way: f64,
    /// The share of nodes with four arms or more.
    pub four_way: f64,
}

/// A node of the street graph: a junction, or all those of one roundabout.
#[derive(Default)]
struct StreetNode {
    /// The sum of its junctions' points.
    sum: DVec2,
    /// How many junctions it has.
    members: f64,
    is_gate: bool,
    streets: SmallVec<[usize; 4]>,
}

/// An edge of the street graph, from the point of one node to that of another.
struct StreetEdge {
    ends: [usize; 2],
    length: f64,
    is_chosen: bool,
}

impl StreetStatistics {
    /// Measures the chosen roads and the nodes at their ends. `None` if no such road joins two nodes. `order` is
    /// Boeing's orientation order, from the Shannon entropy of the bearings.
    pub fn of(network: &Network, is_chosen: impl Fn(&BakedRoad) -> bool) -> Option<Self> {
        let (nodes, streets) = graph(network, is_chosen);
        let (mut lengths, mut straight, mut bins) = (Vec::new(), 0.0, [0.0; BEARING_BINS]);
        for StreetEdge { ends: [from, to], length, is_chosen } in segments(&nodes, &streets) {
            if is_chosen && from != to && !nodes[from].is_gate && !nodes[to].is_gate {
                let chord = nodes[to].at() - nodes[from].at();
                let bin = (angle_of(chord) / std::f64::consts::TAU + 1.0) * BEARING_BINS as f64;
                [0, BEARING_BINS / 2]
                    .into_iter()
                    .for_each(|back| bins[(bin.round() as usize + back) % BEARING_BINS] += 1.0);
                straight += chord.length();
                lengths.push(length);
            }
        }
        lengths.sort_by(f64::total_cmp);
        let median_segment = lengths.get(lengths.len() / 2)?.midpoint(lengths[(lengths.len() - 1) / 2]);
        let shares =
            bins.into_iter().filter(|&count| count > 0.0).map(|count| count / (2 * lengths.len()) as f64);
        let entropy: f64 = shares.map(|share| -share * libm::log(share)).sum();

        let is_counted = |node: &&StreetNode| {
            !node.is_gate
                && !node.is_pass_through()
                && node.streets.iter().any(|&street| streets[street].is_chosen)
        };
        let arms: Vec<usize> = nodes.iter().filter(is_counted).map(|node| node.streets.len()).collect();
        let share =
            |test: fn(&&usize) -> bool| arms.iter().filter(test).count() as f64 / arms.len().max(1) as f64;
        Some(Self {
            nodes: arms.len(),
            order: 1.0 - ((entropy - libm::log(4.0)) / libm::log(BEARING_BINS as f64 / 4.0)).powi(2),
            circuity: lengths.iter().sum::<f64>() / straight.max(f64::MIN_POSITIVE),
            median_segment,
            dead_ends: share(|arms| **arms == 1),
            three_way: share(|arms| **arms == 3),
            four_way: share(|arms| **arms >= 4),
        })
    }
}

impl StreetNode {
    fn at(&self) -> DVec2 {
        self.sum / self.members
    }

    /// Whether just two different streets meet here, so that one continues the other.
    fn is_pass_through(&self) -> bool {
        matches!(self.streets[..], [first, second] if first != second)
    }
}

fn graph(network: &Network, is_chosen: impl Fn(&BakedRoad) -> bool) -> (Vec<StreetNode>, Vec<StreetEdge>) {
    let (mut nodes, mut groups) = (Vec::<StreetNode>::new(), BTreeMap::new());
    let mut node_of = Vec::with_capacity(network.junctions.len());
    for junction in &network.junctions {
        let index =
            junction.group.as_ref().map_or(nodes.len(), |group| *groups.entry(group).or_insert(nodes.len()));
        nodes.resize_with(nodes.len().max(index + 1), StreetNode::default);
        nodes[index].sum += junction.at;
        nodes[index].members += 1.0;
        nodes[index].is_gate = junction.kind == JunctionKind::Gate;
        node_of.push(index);
    }
    let mut streets = Vec::with_capacity(network.roads.len());
    for road in network.roads.iter().filter(|road| !road.is_path()) {
        let ends @ [from, to] = [road.from, road.to].map(|junction| node_of[junction.get()]);
        if from != to || nodes[from].members == 1.0 {
            let inside =
                nodes[from].at().distance(road.line.start().at) + nodes[to].at().distance(road.line.end().at);
            ends.into_iter().for_each(|node| nodes[node].streets.push(streets.len()));
            streets.push(StreetEdge {
                ends,
                length: road.line.length() + inside,
                is_chosen: is_chosen(road),
            });
        }
    }
    (nodes, streets)
}

/// The streets, joined through every node at which one only continues another.
fn segments(nodes: &[StreetNode], streets: &[StreetEdge]) -> Vec<StreetEdge> {
    let mut is_used = vec![false; streets.len()];
    let mut segments = Vec::new();
    for (first, street) in streets.iter().enumerate() {
        if std::mem::replace(&mut is_used[first], true) {
            continue;
        }
        let mut segment = StreetEdge { ..*street };
        for end in &mut segment.ends {
            while let Some(&next) =
                nodes[*end].streets.iter().find(|&&next| nodes[*end].is_pass_through() && !is_used[next])
            {
                is_used[next] = true;
                segment.length += streets[next].length;
                segment.is_chosen |= streets[next].is_chosen;
                *end = streets[next].ends[usize::from(streets[next].ends[0] == *end)];
            }
        }
        segments.push(segment);
    }
    segments
}
