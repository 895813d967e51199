//! Learns from the overlaps of one draft how to size and gather the junctions of the next.

use std::collections::BTreeSet;

use glam::DVec2;
use rustc_hash::FxHashMap;

use crate::bake::hub::{Hub, Spoke};
use crate::bake::paving::{Overlap, Paved};
use crate::bake::{JunctionIndex, Network, RoadIndex};
use crate::plan::graph::End;

/// Metres from a mouth within which an overlap is that junction's business.
const REACH: f64 = 25.0;
/// Metres by which an arm draws back beyond the middle of an overlap.
const BEYOND: f64 = 3.0;

/// Overlaps beyond which a town is past repair, if it also has one for every other junction.
const HOPELESS: usize = 200;

/// What earlier drafts have taught.
#[derive(Default)]
pub(in crate::bake) struct Repairs {
    least_trims: FxHashMap<End, f64>,
    /// Pairs of nodes that belong in one junction.
    pub joins: BTreeSet<[usize; 2]>,
}

impl Repairs {
    pub fn least_trim(&self, end: End) -> f64 {
        self.least_trims.get(&end).copied().unwrap_or(0.0)
    }

    /// False if there is nothing new to try.
    pub fn learn(&mut self, network: &Network, hubs: &[Hub], overlaps: &[Overlap]) -> bool {
        // No repair saves a heap of roads, and each try at one is slow.
        if hubs.iter().any(Hub::is_overcrowded) || overlaps.len() > HOPELESS.max(hubs.len() / 2) {
            return false;
        }
        let near = |road: RoadIndex, at: DVec2| nearest_end(network, hubs, road, at);
        let mut has_learnt = false;
        for &Overlap { between, at } in overlaps {
            has_learnt |= match between {
                [Paved::Junction(first), Paved::Junction(second)] => {
                    self.join([first, second].map(|hub| &hubs[hub.get()]))
                }
                [Paved::Road(road), Paved::Junction(junction)]
                | [Paved::Junction(junction), Paved::Road(road)] => match near(road, at) {
                    Some((own, spoke, along)) if own == junction => self.draw_back(spoke, along),
                    Some((other, ..)) => self.join([junction, other].map(|hub| &hubs[hub.get()])),
                    None => false,
                },
                [Paved::Road(first), Paved::Road(second)] => match (near(first, at), near(second, at)) {
                    (Some(first), Some(second)) if first.0 == second.0 => {
                        self.draw_back(first.1, first.2) | self.draw_back(second.1, second.2)
                    }
                    _ => false,
                },
            };
        }
        has_learnt
    }

    fn draw_back(&mut self, spoke: &Spoke, along: f64) -> bool {
        let trim = along.max(spoke.trim) + BEYOND;
        let least = self.least_trims.entry(spoke.end).or_default();
        std::mem::replace(least, least.max(trim)) < trim
    }

    fn join(&mut self, hubs: [&Hub; 2]) -> bool {
        hubs.iter().all(|hub| hub.given_size().is_none()) && self.joins.insert(hubs.map(|hub| hub.nodes[0]))
    }
}

/// The junction of computed size at the end of a road nearest to a point, if it is within reach, with its arm and
/// the metres along that arm to the point.
fn nearest_end<'a>(
    network: &Network,
    hubs: &'a [Hub<'a>],
    road: RoadIndex,
    at: DVec2,
) -> Option<(JunctionIndex, &'a Spoke<'a>, f64)> {
    let ends = [network.roads[road].from, network.roads[road].to].into_iter();
    let ends = ends.filter(|end| hubs[end.get()].spokes.len() > 1 && hubs[end.get()].given_size().is_none());
    let arms = ends.flat_map(|end| {
        hubs[end.get()].spokes.iter().filter(|spoke| spoke.road == road.get()).map(move |spoke| (end, spoke))
    });
    let measured = arms.map(|(end, spoke)| (end, spoke, spoke.line.project(at).along));
    measured.filter(|(_, spoke, along)| along - spoke.trim < REACH).min_by(|a, b| a.2.total_cmp(&b.2))
}
