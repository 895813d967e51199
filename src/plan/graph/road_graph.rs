//! The road graph: nodes, and the links between them.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec2;
use smallvec::SmallVec;

use super::connect::WayCuts;
use crate::base::geometry::Curve;
use crate::base::{DeclarationId, Name, Origin};
use crate::plan::{CrossSection, EndTreatment, Pin};
use crate::recipe::{Junction, LaneSection, PathEnd, RoadClass};

/// A junction that a recipe or a district asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct JunctionDecl {
    /// Its keys.
    pub junction: Junction,
    /// The junction or district that made it.
    pub origin: Origin,
}

/// The ways of a town, cut into links at the nodes where they meet.
#[derive(Debug, Default)]
pub struct RoadGraph {
    /// Metres east and north across the world.
    pub world: DVec2,
    /// The declared junctions, by name.
    pub declared_junctions: Vec<(Name, JunctionDecl)>,
    /// Where ways meet or end.
    pub nodes: Vec<GraphNode>,
    /// Each way's parts, together and in order along it.
    pub links: Vec<Link>,
    /// Where the ways that it was made from were cut.
    pub cuts: WayCuts,
}

/// A point where ways meet or end.
#[derive(Clone, Copy, Debug)]
pub struct GraphNode {
    /// Where it is.
    pub at: DVec2,
    /// Its place in [`RoadGraph::declared_junctions`], if it was declared.
    pub site: Option<usize>,
}

impl GraphNode {
    /// A node at a point.
    pub fn new(at: DVec2, site: Option<usize>) -> Self {
        Self { at, site }
    }
}

/// The part of a way between two nodes.
#[derive(Clone, Debug)]
pub struct Link {
    /// The name of its way.
    pub name: Name,
    /// Its class, with the road's own keys applied.
    pub class: Arc<RoadClass>,
    /// Its lanes, by metres along `line`.
    pub section: CrossSection,
    /// The turn pockets and splitter islands at its start and its end, which the bake adds.
    pub flares: [Option<Flare>; 2],
    /// Its centre line.
    pub line: Curve,
    /// The metre of its way at which it starts. Several ways of one name count as one.
    pub station: f64,
    /// The nodes at its start and its end.
    pub nodes: [usize; 2],
    /// What its start and its end become if they meet nothing.
    pub ends: [EndTreatment; 2],
    /// Pinned heights by metres along `line`.
    pub pins: Vec<Pin>,
    /// Whether it is part of a roundabout's ring.
    pub is_ring: bool,
    /// The declaration that made it.
    pub origin: Origin,
}

/// Other lanes at one end of a link, which its junction asks for: with a turn pocket, or round a splitter island.
#[derive(Clone, Debug)]
pub struct Flare {
    /// Every strip across the road there.
    pub lanes: Arc<LaneSection>,
    /// The metres that it needs at full width, and those that it takes where there is room.
    pub length: RangeInclusive<f64>,
    /// The junction that asks for it, if it is a pocket.
    pub pocket_of: Option<DeclarationId>,
}

/// One end of a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LinkEnd {
    /// Its place in [`RoadGraph::links`].
    pub link: usize,
    /// Which end.
    pub side: PathEnd,
}

/// The link ends at one node.
pub type LinkEnds = SmallVec<[LinkEnd; 4]>;

impl LinkEnd {
    /// The node that it is at.
    pub fn node(self, graph: &RoadGraph) -> usize {
        graph.links[self.link].nodes[self.side as usize]
    }

    /// The other end of its link.
    pub fn opposite(self) -> Self {
        Self { side: if self.side == PathEnd::Start { PathEnd::End } else { PathEnd::Start }, ..self }
    }
}

impl RoadGraph {
    /// The nodes on a way from its start to its end, each with its metres along. `way` is a position in the list
    /// that the graph was made from.
    pub fn nodes_along(&self, way: usize) -> impl Iterator<Item = (f64, usize)> {
        self.cuts.nodes_along(way)
    }

    /// The link ends at each node.
    pub fn ends(&self) -> Vec<LinkEnds> {
        let mut ends = vec![LinkEnds::new(); self.nodes.len()];
        for link in 0..self.links.len() {
            for end in [PathEnd::Start, PathEnd::End].map(|side| LinkEnd { link, side }) {
                ends[end.node(self)].push(end);
            }
        }
        ends
    }
}
