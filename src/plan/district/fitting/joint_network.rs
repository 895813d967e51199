//! Where a district's streets meet one another and the roads round them.

use glam::DVec2;

use super::{FittedStreets, FittingSite};
use crate::base::Result;
use crate::base::geometry::Pose;
use crate::plan::EndTreatment;
use crate::plan::graph::{Link, LinkEnd, LinkEnds, RoadGraph};
use crate::recipe::PathEnd;

/// The cosine of the sharpest angle that a street keeps with another arm: 45 degrees. Generated ones are blunter.
const SHARPEST_COS: f64 = std::f64::consts::FRAC_1_SQRT_2;
/// The fewest arms of a generated roundabout.
pub(super) const MIN_ROUNDABOUT_ARMS: usize = 3;

/// The graph of the district's streets, which come first, and of its surroundings.
pub(super) struct JointNetwork {
    graph: RoadGraph,
    arms: Vec<LinkEnds>,
    /// Whether each node can be a junction of the district's streets.
    is_sound: Vec<bool>,
}

impl JointNetwork {
    pub fn new(site: &FittingSite, streets: &FittedStreets) -> Result<Self> {
        let mut junctions = site.surroundings.junctions.clone();
        junctions.extend(streets.roundabouts.clone());
        let ways = streets.ways.iter().chain(&site.surroundings.ways);
        let graph = RoadGraph::new(ways, &junctions, site.context.land.lattice().size())?;
        let arms = graph.ends();
        let is_own = |link: &Link| link.origin == site.context.spec.origin;
        let is_sound = arms.iter().map(|arms| is_sound(&graph, arms, is_own)).collect();
        Ok(Self { graph, arms, is_sound })
    }

    /// The nodes on a way from its start to its end, each with its metres along.
    pub fn nodes_along(&self, way: usize) -> impl Iterator<Item = (f64, usize)> {
        self.graph.nodes_along(way)
    }

    /// The nodes at the start and the end of a way.
    pub fn tips(&self, way: usize) -> [usize; 2] {
        [self.nodes_along(way).next(), self.nodes_along(way).last()]
            .map(|tip| tip.expect("a way has two ends").1)
    }

    pub fn degree(&self, node: usize) -> usize {
        self.arms[node].len()
    }

    pub fn position(&self, node: usize) -> DVec2 {
        self.graph.nodes[node].at
    }

    pub fn is_sound(&self, node: usize) -> bool {
        self.is_sound[node]
    }

    /// The links that meet at a node.
    pub fn links_at(&self, node: usize) -> impl Iterator<Item = &Link> {
        self.arms[node].iter().map(|end| &self.graph.links[end.link])
    }

    /// Whether one of the district's roundabouts has lost the arms that it was there for.
    pub fn has_bare_roundabout(&self, streets: &FittedStreets) -> bool {
        let mut declared = self.graph.declared_junctions.iter().zip(&self.arms);
        declared.any(|((name, _), arms)| {
            arms.len() < MIN_ROUNDABOUT_ARMS && streets.roundabouts.contains_key(name)
        })
    }
}

fn is_sound(graph: &RoadGraph, arms: &[LinkEnd], is_own: impl Fn(&Link) -> bool) -> bool {
    let leaving = |end: &LinkEnd| -> Pose {
        let line = &graph.links[end.link].line;
        if end.side == PathEnd::Start { line.start() } else { line.end().reversed() }
    };
    // A preset's roads are complete, and take streets only at their ports.
    let is_open = |end: &LinkEnd| {
        let link = &graph.links[end.link];
        !link.origin.is_drawn_by_preset() || matches!(link.ends[end.side as usize], EndTreatment::Port(_))
    };
    let is_blunt = |own: &LinkEnd| {
        arms.iter()
            .all(|other| other == own || leaving(own).direction.dot(leaving(other).direction) <= SHARPEST_COS)
    };
    arms.iter().all(is_open) && arms.iter().filter(|end| is_own(&graph.links[end.link])).all(is_blunt)
}
