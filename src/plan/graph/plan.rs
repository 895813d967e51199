//! The road graph: nodes, and the links between them.

use std::sync::Arc;

use glam::DVec2;
use smallvec::SmallVec;

use crate::base::geometry::Curve;
use crate::base::{Name, Origin};
use crate::plan::{Pin, WayEnd};
use crate::recipe::{Junction, RoadClass, Side};

/// Metres within which a declared junction takes a passing road, and two paths share a point.
pub(super) const CATCH: f64 = 1.0;

/// A junction that a recipe or a district asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    /// Its rules.
    pub junction: Junction,
    /// The junction or district that made it.
    pub origin: Origin,
}

/// The road graph.
#[derive(Debug, Default)]
pub struct Plan {
    /// Metres east and north across the world.
    pub world: DVec2,
    /// The declared junctions, by name.
    pub sites: Vec<(Name, Site)>,
    /// Where ways meet or end.
    pub nodes: Vec<Node>,
    /// Each way's parts, together and in order along it.
    pub links: Vec<Link>,
}

/// A point where ways meet or end.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// Where it is.
    pub at: DVec2,
    /// Its place in [`Plan::sites`], if it was declared.
    pub site: Option<usize>,
    /// On a roundabout whose given radius is too small for its entries: the least that is not.
    pub ample_radius: Option<f64>,
}

impl Node {
    /// A node that is on no roundabout.
    pub fn new(at: DVec2, site: Option<usize>) -> Self {
        Self { at, site, ample_radius: None }
    }
}

/// The part of a way between two nodes.
#[derive(Clone, Debug)]
pub struct Link {
    /// The name of its way.
    pub name: Name,
    /// Its settled class.
    pub class: Arc<RoadClass>,
    /// Its middle.
    pub line: Curve,
    /// The metre of its way at which it starts. Several ways of one name count as one.
    pub station: f64,
    /// The nodes at its start and its end.
    pub nodes: [usize; 2],
    /// What its start and its end become if they meet nothing.
    pub ends: [WayEnd; 2],
    /// Pinned heights by metres along `line`.
    pub pins: Vec<Pin>,
    /// Whether it is part of a roundabout's ring.
    pub is_ring: bool,
    /// The declaration that made it.
    pub origin: Origin,
}

/// One end of a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct End {
    /// Its place in [`Plan::links`].
    pub link: usize,
    /// Which end.
    pub side: Side,
}

/// The link ends at one node.
pub type Ends = SmallVec<[End; 4]>;

impl End {
    /// The node that it is at.
    pub fn node(self, plan: &Plan) -> usize {
        plan.links[self.link].nodes[self.side as usize]
    }

    /// The other end of its link.
    pub fn opposite(self) -> Self {
        Self { side: if self.side == Side::Start { Side::End } else { Side::Start }, ..self }
    }
}

impl Plan {
    /// The link ends at each node.
    pub fn ends(&self) -> Vec<Ends> {
        let mut ends = vec![Ends::new(); self.nodes.len()];
        for link in 0..self.links.len() {
            for end in [Side::Start, Side::End].map(|side| End { link, side }) {
                ends[end.node(self)].push(end);
            }
        }
        ends
    }
}
