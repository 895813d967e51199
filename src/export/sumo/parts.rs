//! How a road is cut into edges, and the lanes of each.

use std::ops::Range;

use smallvec::SmallVec;

use crate::bake::{BakedRoad, Direction, LaneIndex, Network, RoadIndex};
use crate::base::geometry::Side;
use crate::plan::SectionSpan;
use crate::recipe::{LaneKind, PathEnd};

/// The metres along a road at which its edges end, its own ends included. An edge has the same lanes and speed
/// throughout, and SUMO drops one that returns to its own node.
pub(super) fn cuts(road: &BakedRoad) -> SmallVec<[f64; 4]> {
    let lanes = |span: &SectionSpan| -> SmallVec<[usize; 8]> {
        span.strips().filter(|&strip| span.ends[0].lanes()[strip].kind.is_lane()).collect()
    };
    let changes = road.spans().zip(road.spans().skip(1));
    let changes =
        changes.filter(|(before, after)| before.speed != after.speed || lanes(before) != lanes(after));
    let mut cuts: SmallVec<[f64; 4]> =
        [0.0].into_iter().chain(changes.map(|(_, after)| after.along.start)).collect();
    if cuts.len() == 1 && road.from == road.to {
        cuts.push(road.line.length() / 2.0);
    }
    cuts.push(road.line.length());
    cuts
}

/// The metres along a road that the node at one of its inner cuts takes. `netconvert` needs room for its connections.
pub(super) fn node_extent(road: &BakedRoad, cut: usize) -> Range<f64> {
    const HALF_LENGTH: f64 = 0.25;
    let cuts = cuts(road);
    let reach = |other: f64| HALF_LENGTH.min((cuts[cut] - other).abs() / 3.0);
    cuts[cut] - reach(cuts[cut - 1])..cuts[cut] + reach(cuts[cut + 1])
}

/// One lane of an edge.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum EdgeLane {
    /// The walkway on one side of the road.
    Walk(Side),
    Traffic(LaneIndex),
}

/// One direction of one part of a road.
#[derive(Clone)]
pub(super) struct SumoEdge<'a> {
    pub road: &'a BakedRoad,
    pub direction: Direction,
    /// How many edges of its road and direction come before it.
    pub number: usize,
    /// The places, in [`cuts`], of its start and its end.
    pub cuts: [usize; 2],
    /// Metres along the road's line.
    pub along: Range<f64>,
    /// From the outside inwards, as SUMO counts.
    pub lanes: SmallVec<[EdgeLane; 6]>,
}

impl<'a> SumoEdge<'a> {
    /// The edges of a road that run one way, in that order. One side of a one-way road may have only a walkway.
    pub fn all(
        network: &'a Network,
        road: RoadIndex,
        direction: Direction,
    ) -> impl DoubleEndedIterator<Item = Self> {
        let (road, side) = (&network.roads[road], network.drive.side_of(direction));
        let stations = cuts(road);
        let last = stations.len() - 1;
        let is_walked = road.is_walked(side) && (direction == Direction::Forward || !road.is_path());
        let edge = move |number: usize| {
            let cuts = if direction == Direction::Forward {
                [number, number + 1]
            } else {
                [last - number, last - number - 1]
            };
            let along = stations[cuts[0].min(cuts[1])]..stations[cuts[0].max(cuts[1])];
            let is_there = |lane: &LaneIndex| {
                let lane = &network.lanes[*lane];
                lane.direction == direction && road.extent_of(lane).contains(&along.start.midpoint(along.end))
            };
            let (cycle, motor): (SmallVec<[_; 2]>, _) =
                road.lanes().filter(is_there).partition(|&lane| network.lanes[lane].kind == LaneKind::Cycle);
            let traffic = cycle.into_iter().chain(motor).map(EdgeLane::Traffic);
            let lanes = is_walked.then_some(EdgeLane::Walk(side)).into_iter().chain(traffic).collect();
            Self { road, direction, number, cuts, along, lanes }
        };
        (0..last).map(edge).filter(|edge| !edge.lanes.is_empty())
    }

    /// The edge of one direction at one end of a road, if it has one.
    pub fn at(network: &'a Network, road: RoadIndex, direction: Direction, end: PathEnd) -> Option<Self> {
        let mut edges = Self::all(network, road, direction);
        if (end == PathEnd::Start) == (direction == Direction::Forward) {
            edges.next()
        } else {
            edges.next_back()
        }
    }

    /// The edge on which a lane leaves its junction.
    pub fn starting(network: &'a Network, lane: LaneIndex) -> Self {
        let lane = &network.lanes[lane];
        Self::all(network, lane.road, lane.direction).next().expect("a lane is on an edge")
    }

    /// The edge on which a lane enters its junction.
    pub fn ending(network: &'a Network, lane: LaneIndex) -> Self {
        let lane = &network.lanes[lane];
        Self::all(network, lane.road, lane.direction).next_back().expect("a lane is on an edge")
    }

    /// The metres along the road's line that it covers outside its two nodes.
    pub fn between_nodes(&self) -> Range<f64> {
        let (first, last) = (self.cuts[0].min(self.cuts[1]), self.cuts[0].max(self.cuts[1]));
        let start = if first == 0 { self.along.start } else { node_extent(self.road, first).end };
        let is_last = self.along.end == self.road.line.length();
        start..if is_last { self.along.end } else { node_extent(self.road, last).start }
    }

    /// SUMO's index of one of the network's lanes on this edge.
    pub fn index_of(&self, lane: LaneIndex) -> Option<usize> {
        self.lanes.iter().position(|&own| own == EdgeLane::Traffic(lane))
    }

    /// Its lanes for vehicles, each with its index.
    pub fn traffic(&self) -> impl Iterator<Item = (usize, LaneIndex)> + Clone {
        self.lanes.iter().enumerate().filter_map(|(index, lane)| match *lane {
            EdgeLane::Traffic(lane) => Some((index, lane)),
            EdgeLane::Walk(_) => None,
        })
    }
}
