//! The district's own streets as a graph of links between junctions, and the passes that prune it.

use std::sync::Arc;

use glam::DVec2;
use petgraph::unionfind::UnionFind;
use smallvec::SmallVec;

use super::context::DistrictContext;
use super::draft::{DraftNetwork, DraftNodeIndex, DraftRoad, DraftRoadIndex, STEP};
use super::layouts::StreetRole;
use crate::base::geometry::Curve;
use crate::plan::design_rules::ROAD_PER_JUNCTION_SIZE;
use crate::recipe::RoadClass;

/// The share of a planned layout's links that are left out, at the default irregularity.
const MISSING_LINKS: f64 = 0.2;
/// Metres by which a dead end is shortened at a time, until its turning loop fits.
const TRIM_STEP: f64 = 6.0;
/// An estimate of the road that a turning loop takes, in loop radii.
const LOOP_JUNCTION_SIZE: f64 = 1.5;
/// The minimum radius of a street just before its turning loop, in loop radii.
const MIN_LOOP_APPROACH_RADIUS: f64 = 3.0;
/// Metres between a turning loop and other roads or their loops.
const LOOP_CLEARANCE: f64 = 3.0;

/// A street between two neighbouring nodes.
pub(super) struct StreetLink {
    pub line: Curve,
    pub class: Arc<RoadClass>,
    pub ends: [DraftNodeIndex; 2],
    /// The metre of its street at which it starts.
    pub station: f64,
    /// The road that it was cut from.
    pub road: DraftRoadIndex,
    /// False once it has been pruned.
    pub is_kept: bool,
}

/// The district's own streets.
pub(super) struct StreetGraph<'a> {
    context: &'a DistrictContext<'a>,
    pub draft: &'a DraftNetwork,
    pub links: Vec<StreetLink>,
    /// The kept links at each node.
    pub at_node: Vec<SmallVec<[usize; 4]>>,
    /// How many arms each node has that are not the district's.
    pub existing_arms: Vec<usize>,
}

impl<'a> StreetGraph<'a> {
    pub fn new(context: &'a DistrictContext<'a>, draft: &'a DraftNetwork) -> Self {
        let own = draft.roads.iter().enumerate().filter(|(_, road)| !road.is_existing);
        let links: Vec<StreetLink> =
            own.flat_map(|(index, road)| split_at_nodes(draft, index.into(), road)).collect();
        let mut at_node = vec![SmallVec::new(); draft.nodes.len()];
        for (index, link) in links.iter().enumerate() {
            link.ends.iter().for_each(|node| at_node[node.get()].push(index));
        }
        let existing_arms =
            draft.nodes.iter().zip(&at_node).map(|(node, own)| node.arms.len() - own.len()).collect();
        Self { context, draft, links, at_node, existing_arms }
    }

    pub fn degree(&self, node: DraftNodeIndex) -> usize {
        self.at_node[node.get()].len() + self.existing_arms[node.get()]
    }

    pub fn kept(&self) -> impl Iterator<Item = (usize, &StreetLink)> {
        self.links.iter().enumerate().filter(|(_, link)| link.is_kept)
    }

    fn remove(&mut self, index: usize) {
        self.links[index].is_kept = false;
        self.links[index].ends.iter().for_each(|node| self.at_node[node.get()].retain(|own| *own != index));
    }

    /// Removes a few random links of a planned layout, between crossroads, without disconnecting anything.
    pub fn remove_random_links(&mut self) {
        let (seed, share) = (self.context.spec.seed.of("thin"), MISSING_LINKS * self.context.irregularity);
        let street = self.context.spec.class(StreetRole::Street);
        let is_optional = |link: &StreetLink| {
            link.class == *street && seed.around(chord_midpoint(&link.line), STEP).unit() < share
        };
        let optional: Vec<usize> =
            self.kept().filter(|(_, link)| is_optional(link)).map(|(index, _)| index).collect();
        let mut components = self.components(|link| !is_optional(link));
        for index in optional {
            let [from, to] = self.links[index].ends;
            let is_needed = components.union(from.0, to.0);
            if !is_needed && self.degree(from) == 4 && self.degree(to) == 4 {
                self.remove(index);
            }
        }
    }

    /// Keeps the components that join existing roads and returns true, or else also keeps the largest and returns
    /// false. If a road touches the area, only a town-sized component is kept without joining it. One with more than
    /// a stub of frozen street is always kept.
    pub fn keep_connected(&mut self, has_road: bool, frozen_length: impl Fn(&StreetLink) -> f64) -> bool {
        /// Metres of frozen street that are more than a stub.
        const MIN_FROZEN_LENGTH: f64 = 120.0;
        /// The minimum length of the joined components, as a share of the largest.
        const MIN_JOINED_SHARE: f64 = 0.1;
        /// Metres of streets that make a town.
        const MIN_TOWN_LENGTH: f64 = 2000.0;
        let components = self.components(|_| true).into_labeling();
        let (mut lengths, mut is_attached) = (vec![0.0; components.len()], vec![false; components.len()]);
        let mut frozen = vec![0.0; components.len()];
        for (_, link) in self.kept() {
            let component = components[link.ends[0].get()] as usize;
            lengths[component] += link.line.length();
            frozen[component] += frozen_length(link);
        }
        (0..components.len())
            .filter(|&node| self.existing_arms[node] > 0)
            .for_each(|node| is_attached[components[node] as usize] = true);
        let Some(largest) = (0..components.len()).max_by(|&a, &b| lengths[a].total_cmp(&lengths[b])) else {
            return false;
        };
        let attached: f64 = lengths
            .iter()
            .zip(&is_attached)
            .filter(|(_, is_attached)| **is_attached)
            .map(|(length, _)| length)
            .sum();
        let is_joined =
            attached >= MIN_JOINED_SHARE * lengths[largest] || has_road && lengths[largest] < MIN_TOWN_LENGTH;
        for index in 0..self.links.len() {
            let component = components[self.links[index].ends[0].get()] as usize;
            if !is_attached[component]
                && (is_joined || component != largest)
                && frozen[component] < MIN_FROZEN_LENGTH
            {
                self.remove(index);
            }
        }
        is_joined
    }

    /// The tip of each dead end.
    pub fn dead_ends(&self) -> Vec<DVec2> {
        let tips =
            self.kept().flat_map(|(_, link)| link.ends.into_iter().zip([link.line.start(), link.line.end()]));
        tips.filter(|&(node, _)| self.degree(node) == 1).map(|(_, tip)| tip.at).collect()
    }

    /// Shortens each dead end until its turning loop fits, and removes those left too short. A tip that `has_room`
    /// already is left as it is.
    pub fn trim_dead_ends(&mut self, has_room: impl Fn(DVec2) -> bool) {
        let mut waiting: Vec<DraftNodeIndex> =
            (0..self.draft.nodes.len()).map(DraftNodeIndex::from).collect();
        while let Some(node) = waiting.pop() {
            let (1, Some(&index)) = (self.degree(node), self.at_node[node.get()].first()) else { continue };
            if has_room(self.draft.nodes[node].at) {
                continue;
            }
            match self.trimmed(&self.links[index], node) {
                Some(line) => {
                    let link = &mut self.links[index];
                    link.station +=
                        if link.ends[0] == node { link.line.length() - line.length() } else { 0.0 };
                    link.line = line;
                }
                None => {
                    self.remove(index);
                    waiting.extend(self.links[index].ends);
                }
            }
        }
    }

    /// The line of a dead end, shortened at `tip` until a turning loop fits.
    fn trimmed(&self, link: &StreetLink, tip: DraftNodeIndex) -> Option<Curve> {
        let (context, draft) = (self.context, self.draft);
        let is_reversed = link.ends[0] == tip;
        let root = link.ends[usize::from(is_reversed)];

        let line = if is_reversed { link.line.reversed() } else { link.line.clone() };
        let radius = draft.design.turning_loop_radius(&link.class.template);
        let min_length = ROAD_PER_JUNCTION_SIZE * (LOOP_JUNCTION_SIZE * radius).max(draft.nodes[root].size);
        let fits = |length: &f64| {
            let at = line.pose_at(*length).at;
            let is_straight = line.slice(length - 2.0 * radius, *length).tightest_radius()
                > MIN_LOOP_APPROACH_RADIUS * radius;
            let mut others =
                draft.pieces_near(at, 2.0 * radius).filter(|(_, piece)| piece.road != Some(link.road));
            is_straight
                && context.is_in_world(at, radius)
                && context.buildable_heights(at, radius).is_some()
                && others.all(|(_, piece)| {
                    // Another street may have a loop of its own there.
                    let extent = if piece.segment.length > 0.0 {
                        piece.half_width.max(radius)
                    } else {
                        piece.half_width
                    };
                    piece.offset_from(at).length() >= radius + extent + LOOP_CLEARANCE
                })
        };
        let lengths = (0..).map(|steps| line.length() - TRIM_STEP * f64::from(steps));
        let line = line.slice(0.0, lengths.take_while(|&length| length >= min_length).find(fits)?);
        Some(if is_reversed { line.reversed() } else { line })
    }

    /// The connected components of the nodes, over the existing roads and the kept links that pass the test.
    fn components(&self, test: impl Fn(&StreetLink) -> bool) -> UnionFind<u32> {
        let mut components = UnionFind::new(self.draft.nodes.len());
        let existing =
            self.draft.roads.iter().filter(|road| road.is_existing).flat_map(|road| road.stations.windows(2));
        let own = self.kept().filter(|(_, link)| test(link)).map(|(_, link)| link.ends);
        for [from, to] in existing.map(|pair| [pair[0].1, pair[1].1]).chain(own) {
            components.union(from.0, to.0);
        }
        components
    }
}

fn chord_midpoint(line: &Curve) -> DVec2 {
    line.start().at.midpoint(line.end().at)
}

/// Cuts a road into links at its nodes.
fn split_at_nodes(draft: &DraftNetwork, index: DraftRoadIndex, road: &DraftRoad) -> Vec<StreetLink> {
    let mut stations = road.stations.clone();
    stations.sort_by(|a, b| a.0.total_cmp(&b.0));
    let Some(line) = Curve::joined(draft.pieces[road.pieces.clone()].iter().map(|piece| piece.segment))
    else {
        return Vec::new();
    };
    let link = |pair: &[(f64, DraftNodeIndex)]| StreetLink {
        line: line.slice(pair[0].0, pair[1].0),
        class: road.class.clone(),
        ends: [pair[0].1, pair[1].1],
        station: road.station + pair[0].0,
        road: index,
        is_kept: true,
    };
    stations.windows(2).map(link).collect()
}
