//! What the bake makes: roads, lanes and junctions, all in two dimensions.

use std::fmt;

use glam::DVec2;

use super::indexes::{LaneIndex, RoadIndex};
use super::junction::{BakedJunction, Movement};
use super::road::{BakedRoad, Lane};
use crate::base::Issue;
use crate::base::geometry::Curve;
use crate::recipe::{Direction, Drive, LaneSection, LaneSpec, Mode};

/// Every road, lane and junction of a town.
#[derive(Debug, PartialEq)]
pub struct Network {
    /// The side that traffic keeps to.
    pub drive: Drive,
    /// The radius that the vehicle turns at full lock.
    pub lock_radius: f64,
    /// Each way's stretches, together and in order along it.
    pub roads: Vec<BakedRoad>,
    /// Each road's lanes, together: forward motor lanes from the kerb, backward ones likewise, then cycle lanes.
    pub lanes: Vec<Lane>,
    /// Junctions, turnarounds and gates.
    pub junctions: Vec<BakedJunction>,
    /// Faults of the plan and the bake.
    pub issues: Vec<Issue>,
}

impl Network {
    /// A lane's width and offset, `s` metres along its road's line.
    #[inline]
    pub fn lane_spec(&self, lane: LaneIndex, s: f64) -> LaneSpec {
        self.road_of(lane).section.strip(self.lanes[lane].strip.into(), s)
    }

    /// The middle of a lane, in the direction of travel.
    pub fn lane_line(&self, lane: LaneIndex) -> Curve {
        let lane = &self.lanes[lane];
        let road = &self.roads[lane.road];
        let line = road.parallel(road.extent_of(lane), |lanes| lanes.lanes()[usize::from(lane.strip)].offset);
        if lane.direction == Direction::Forward { line } else { line.reversed() }
    }

    /// Every road but the footpaths.
    pub fn roads_with_lanes(&self) -> impl Iterator<Item = RoadIndex> {
        (0..self.roads.len()).map(RoadIndex::from).filter(|&road| !self.roads[road].is_path())
    }

    /// The numbers by which a selector names the two lanes of a candidate, and its mode.
    pub fn selector_keys(&self, from: LaneIndex, to: LaneIndex) -> ([u8; 2], Mode) {
        let (from, to) = (&self.lanes[from], &self.lanes[to]);
        ([from.index, to.entry_index], Mode::between(from.kind, to.kind))
    }

    /// The road that a lane is part of.
    #[inline]
    pub fn road_of(&self, lane: LaneIndex) -> &BakedRoad {
        &self.roads[self.lanes[lane].road]
    }

    /// The junction whose point is nearest to `point`. It looks at every one.
    pub fn nearest_junction(&self, point: DVec2) -> Option<&BakedJunction> {
        self.junctions.iter().min_by(|a, b| a.at.distance(point).total_cmp(&b.at.distance(point)))
    }

    /// The id of a movement: `from lane>to lane`.
    pub fn movement_id(&self, movement: &Movement) -> impl fmt::Display + '_ {
        MovementId(&self.lanes[movement.from].id, &self.lanes[movement.to].id)
    }

    /// The corners of a road's paved strip, anticlockwise.
    pub fn paving(&self, road: RoadIndex) -> Vec<DVec2> {
        let road = &self.roads[road];
        road.outline(0.0..road.line.length(), LaneSection::edge)
    }
}

/// The ids of two lanes, shown as that of a movement without allocating.
struct MovementId<'a>(&'a str, &'a str);

impl fmt::Display for MovementId<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        [self.0, ">", self.1].into_iter().try_for_each(|part| f.write_str(part))
    }
}
