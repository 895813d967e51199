//! Where a district's streets meet one another and the roads round them.

use glam::DVec2;

use super::{FittedStreets, FittingSite};
use crate::base::Result;
use crate::plan::graph::{Link, LinkEnd, LinkEnds, RoadGraph};
use crate::plan::{EndTreatment, Way};
use crate::recipe::PathEnd;

/// The cosine of the sharpest angle that a street keeps with another arm: 45 degrees. Generated ones are blunter.
pub(super) const SHARPEST_COS: f64 = std::f64::consts::FRAC_1_SQRT_2;
/// The fewest arms of a generated roundabout.
pub(super) const MIN_ROUNDABOUT_ARMS: usize = 3;

/// The graph of the district's streets, which come first, and of its surroundings.
pub(super) struct JointNetwork {
    graph: RoadGraph,
    arms: Vec<LinkEnds>,
}

impl JointNetwork {
    pub fn new(site: &FittingSite, streets: &FittedStreets) -> Result<Self> {
        let mut junctions = site.surroundings.junctions.clone();
        junctions.extend(streets.roundabouts.clone());
        let ways = streets.ways.iter().chain(&site.surroundings.ways);
        let graph = RoadGraph::new(ways, &junctions, site.context.land.lattice().size())?;
        Ok(Self { arms: graph.ends(), graph })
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

    /// Whether streets may meet at a node. A preset's roads are complete, and take them only at their ports.
    pub fn is_open(&self, node: usize) -> bool {
        self.arms[node].iter().all(|end| {
            let link = &self.graph.links[end.link];
            !link.origin.is_drawn_by_preset() || matches!(link.ends[end.side as usize], EndTreatment::Port(_))
        })
    }

    /// Whether two ways both have arms at a node, and no sharp angle between them.
    pub fn meet_bluntly(&self, node: usize, [first, second]: [&Way; 2]) -> bool {
        let arms = |way: &Way| -> Vec<(LinkEnd, DVec2)> {
            let own = self.arms[node].iter().filter(|end| self.graph.links[end.link].name == way.name);
            own.map(|&end| (end, self.leaving(end))).collect()
        };
        let (first, second) = (arms(first), arms(second));
        let mut pairs = first
            .iter()
            .flat_map(|a| second.iter().map(move |b| (a, b)))
            .filter(|(a, b)| a.0 != b.0)
            .peekable();
        pairs.peek().is_some() && pairs.all(|(a, b)| a.1.dot(b.1) <= SHARPEST_COS)
    }

    fn leaving(&self, end: LinkEnd) -> DVec2 {
        let line = &self.graph.links[end.link].line;
        if end.side == PathEnd::Start { line.start().direction } else { -line.end().direction }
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
