//! From the network to the [`Profile`] of its roads, and from that to the graded [`Ground`].

use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::bake::{JunctionIndex, LaneIndex, Network, RoadIndex};
use crate::base::geometry::Curve;
use crate::base::{Grid, Issue};
use crate::land::Land;
use crate::parcel::Parcels;
use crate::recipe::{Crossing, GradeOptions};

/// The height of every road and junction.
#[derive(Debug, Default)]
pub struct Profile {
    /// The steepest rise along any road.
    pub max_grade: f64,
    /// `grade_infeasible` and `deep_earthwork`.
    pub issues: Vec<Issue>,
}

/// A bridge or ford, ramps included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Span {
    /// How it crosses.
    pub kind: Crossing,
    /// Metres along the road's line at which it starts.
    pub start: f64,
    /// Metres along the road's line at which it ends.
    pub end: f64,
}

#[allow(unused_variables)]
impl Profile {
    /// The height of a road's surface `along` its line and `left` of it. It is level across, except near a junction.
    pub fn road_height(&self, road: RoadIndex, along: f64, left: f64) -> f64 {
        20.0
    }

    /// The height of a junction's plane.
    pub fn junction_height(&self, junction: JunctionIndex, point: DVec2) -> f64 {
        20.0
    }

    /// A road's bridges and fords, in order.
    pub fn spans(&self, road: RoadIndex) -> &[Span] {
        &[]
    }

    /// The parts of a road's line that are carried on a bridge deck, where the ground is left alone.
    pub fn decks(&self, road: RoadIndex) -> &[std::ops::Range<f64>] {
        &[]
    }

    /// The distances along a road at which any line parallel to it needs a vertex, ends included.
    pub fn breaks(&self, network: &Network, road: RoadIndex) -> Vec<f64> {
        network.roads[road].line.vertices().map(|(along, _)| along).collect()
    }

    /// A line on a road's surface, `left` of its middle, within the tolerance of the output formats.
    pub fn road_line(&self, network: &Network, road: RoadIndex, left: f64) -> Vec<DVec3> {
        network.roads[road].line.offset(left).points().map(|point| point.extend(20.0)).collect()
    }

    /// The middle of a lane, in the direction of travel.
    pub fn lane_line(&self, network: &Network, lane: LaneIndex) -> Vec<DVec3> {
        network.lane_line(lane).points().map(|point| point.extend(20.0)).collect()
    }

    /// A connector, on its junction's plane.
    pub fn connector_line(&self, junction: JunctionIndex, line: &Curve) -> impl Iterator<Item = DVec3> {
        line.points().map(move |point| point.extend(self.junction_height(junction, point)))
    }
}

/// The ground with beds, pads, banks and walls.
#[derive(Debug)]
pub struct Ground {
    /// The graded heights.
    pub heights: Grid<f32>,
    /// What grading made of each sample.
    pub marks: Grid<Mark>,
    /// The height of each building's pad.
    pub pads: Vec<f64>,
    /// How much earth moved.
    pub earthworks: Earthworks,
}

/// What grading made of a sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mark {
    /// Natural ground or a bank.
    #[default]
    Open,
    /// A road's bed with its margin, or a building's pad.
    Bed,
    /// The top or foot of a retaining wall.
    Wall,
}

/// How much earth moved, in metres and cubic metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Earthworks {
    pub cut_volume: f64,
    pub fill_volume: f64,
    pub max_cut: f64,
    pub max_fill: f64,
    pub wall_length: f64,
}

/// Gives every road and junction its height. It copes with a network that has errors.
pub fn profile(options: &GradeOptions, land: &Land, network: &Network) -> Profile {
    let _ = (options, land, network);
    Profile::default()
}

/// Levels the beds and pads, and banks the ground beside them.
pub fn ground(
    options: &GradeOptions,
    land: &Land,
    network: &Network,
    profile: &Profile,
    parcels: &Parcels,
) -> Ground {
    let _ = (options, network, profile);
    let (heights, marks) = (land.heights.clone(), Grid::filled(land.lattice(), Mark::Open));
    Ground { heights, marks, pads: vec![20.0; parcels.buildings.len()], earthworks: Earthworks::default() }
}
