//! The grade limits between junctions, as difference constraints.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use glam::DVec2;
use smallvec::SmallVec;

use crate::bake::Network;

/// Differences of height below this are rounding error.
const SETTLED: f64 = 1e-9;
/// Rounds in which each junction moves toward its wish as far as its neighbours allow.
const POLISH_ROUNDS: usize = 6;
/// How often a junction may be lowered before its tilt is blamed.
const PATIENCE: u32 = 8;
/// What is kept of a blamed tilt.
const FLATTENING: f64 = 0.8;
/// A tilt below this is level.
const LEVEL: f64 = 1e-3;

/// What one junction's height may be, and would be.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub floor: f64,
    pub ceiling: f64,
    pub wish: f64,
}

/// A road, seen from one of its junctions.
struct Link {
    to: usize,
    /// The most that the road may rise or fall.
    slack: f64,
    /// From this junction's point to the road's end here.
    near: DVec2,
    /// From the other junction's point to the road's end there.
    far: DVec2,
}

/// The junctions, and how far apart in height their roads let them be.
pub(super) struct Graph {
    links: Vec<SmallVec<[Link; 4]>>,
    /// The rise of each junction's plane for each metre east and north.
    pub tilts: Vec<DVec2>,
    /// Heights that hold every grade. Searches are ordered against them, which makes each one Dijkstra's
    /// although tilts make some steps negative.
    feasible: Vec<f64>,
}

impl Graph {
    /// Level junctions, within which each road may go on climbing at `play` for that junction.
    pub fn level(network: &Network, play: impl Fn(usize) -> f64) -> Self {
        let count = network.junctions.len();
        let mut links: Vec<SmallVec<_>> = (0..count).map(|_| SmallVec::new()).collect();
        // A road that returns to its junction always holds its grade, since the plane does.
        for road in network.roads.iter().filter(|road| road.from != road.to) {
            let (from, to) = (road.from.get(), road.to.get());
            let near = road.line.start().at - network.junctions[from].at;
            let far = road.line.end().at - network.junctions[to].at;
            let slack = road.class.max_grade * road.line.length()
                + play(from) * near.length()
                + play(to) * far.length();
            links[from].push(Link { to, slack, near, far });
            links[to].push(Link { to: from, slack, near: far, far: near });
        }
        Self { links, tilts: vec![DVec2::ZERO; count], feasible: vec![0.0; count] }
    }

    /// Junctions with those tilts, flattened where a ring of short roads could not close round them.
    /// `heights` should nearly hold the grades.
    pub fn tilted(network: &Network, tilts: Vec<DVec2>, heights: Vec<f64>) -> Self {
        let mut graph = Self { tilts, feasible: heights.clone(), ..Self::level(network, |_| 0.0) };
        graph.feasible = graph.envelope(heights, 1.0);
        graph
    }

    /// Narrows each node's limits to those that its neighbours leave it. A ceiling gives way to a floor.
    pub fn narrow(&mut self, nodes: &mut [Node]) {
        let floors = self.envelope(nodes.iter().map(|node| node.floor).collect(), -1.0);
        let ceilings = self.envelope(nodes.iter().map(|node| node.ceiling).collect(), 1.0);
        for ((node, floor), ceiling) in nodes.iter_mut().zip(floors).zip(ceilings) {
            (node.floor, node.ceiling) = (floor, ceiling.max(floor));
        }
    }

    /// Heights near the wishes of narrowed nodes that hold every grade.
    pub fn settle(&mut self, nodes: &[Node]) -> Vec<f64> {
        let wishes: Vec<_> = nodes.iter().map(|node| node.wish.min(node.ceiling).max(node.floor)).collect();
        let (all_fill, all_cut) = (self.envelope(wishes.clone(), -1.0), self.envelope(wishes.clone(), 1.0));
        let mut heights: Vec<_> =
            all_fill.into_iter().zip(all_cut).map(|(high, low)| high.midpoint(low)).collect();
        for _ in 0..POLISH_ROUNDS {
            for (node, &wish) in wishes.iter().enumerate() {
                if heights[node] != wish {
                    heights[node] = self.links[node].iter().fold(wish, |height, link| {
                        let even = heights[link.to] - self.lift(node, link);
                        height.clamp(even - link.slack, even + link.slack)
                    });
                }
            }
        }
        heights
    }

    /// How far the other junction lies above this one if the road between them is level.
    #[inline]
    fn lift(&self, node: usize, link: &Link) -> f64 {
        self.tilts[node].dot(link.near) - self.tilts[link.to].dot(link.far)
    }

    /// Lowers the heights by the least that holds every grade; with a `sign` of -1, raises them.
    fn envelope(&mut self, mut heights: Vec<f64>, sign: f64) -> Vec<f64> {
        let limit = |graph: &Self, heights: &[f64], node: usize, link: &Link| {
            let limit = heights[node] + graph.lift(node, link) + sign * link.slack;
            (sign * (heights[link.to] - limit) > SETTLED).then_some(limit)
        };
        let entry = |graph: &Self, heights: &[f64], node: usize| Entry {
            priority: sign * (graph.feasible[node] - heights[node]),
            height: heights[node],
            node,
        };
        let binds =
            |node: &usize| self.links[*node].iter().any(|link| limit(self, &heights, *node, link).is_some());
        let mut queue: BinaryHeap<_> =
            (0..heights.len()).filter(binds).map(|node| entry(self, &heights, node)).collect();
        let mut visits = vec![0_u32; heights.len()];
        while let Some(Entry { node, height, .. }) = queue.pop() {
            if height != heights[node] {
                continue;
            }
            visits[node] += 1;
            // Only a ring that cannot close keeps coming back, and level junctions always close.
            if visits[node].is_multiple_of(PATIENCE) && self.tilts[node] != DVec2::ZERO {
                let tilt = self.tilts[node];
                self.tilts[node] = if tilt.length() > LEVEL { tilt * FLATTENING } else { DVec2::ZERO };
                queue.extend(self.links[node].iter().map(|link| entry(self, &heights, link.to)));
            }
            for link in &self.links[node] {
                if let Some(limit) = limit(self, &heights, node, link) {
                    heights[link.to] = limit;
                    queue.push(entry(self, &heights, link.to));
                }
            }
        }
        heights
    }
}

/// A junction whose neighbours may have to follow it.
#[derive(PartialEq)]
struct Entry {
    priority: f64,
    height: f64,
    node: usize,
}

impl Eq for Entry {}

impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        self.priority.total_cmp(&other.priority).then(self.node.cmp(&other.node))
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
