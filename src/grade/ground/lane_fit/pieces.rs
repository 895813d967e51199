//! The paving in short pieces, which can be found by place.

use std::ops::Range;

use glam::DVec3;

use crate::bake::{JunctionIndex, LaneIndex, Network, RoadIndex};
use crate::base::SpatialHash;
use crate::base::geometry::{Bounds, Curve};
use crate::grade::Profile;

/// The most metres of road in a piece, unless the cell is coarse.
const PIECE_LENGTH: f64 = 48.0;
/// The same in cells, where that is more.
const PIECE_CELLS: f64 = 8.0;
/// The cap on how many times longer the outside of a bend is taken to be than the road's line.
const MAX_OUTER_LENGTH_RATIO: f64 = 4.0;

/// A junction, or a short piece of road.
pub(super) enum PavingPiece {
    Junction(JunctionIndex),
    Road(RoadPiece),
}

/// Part of a road.
pub(super) struct RoadPiece {
    pub road: RoadIndex,
    /// Metres along the road at which it starts.
    pub start: f64,
    pub line: Curve,
}

impl RoadPiece {
    /// Metres along the road, with `margin` more at each end.
    pub fn along(&self, margin: f64) -> Range<f64> {
        self.start - margin..self.start + self.line.length() + margin
    }
}

/// How many times longer than a line its parallel is, some metres outside its tightest bend.
pub(super) fn outer_stretch(line: &Curve, offset: f64) -> f64 {
    (1.0 + offset / line.tightest_radius()).min(MAX_OUTER_LENGTH_RATIO)
}

/// All the paving of a network. The junctions come first, in their order.
pub(super) struct PavingPieces<'a> {
    pub network: &'a Network,
    pub profile: &'a Profile,
    pub pieces: Vec<PavingPiece>,
    /// A box round each piece.
    pub bounds: Vec<Bounds>,
    by_place: SpatialHash<u32>,
}

impl<'a> PavingPieces<'a> {
    pub fn of(network: &'a Network, profile: &'a Profile, cell: f64) -> Self {
        let length = PIECE_LENGTH.max(PIECE_CELLS * cell);
        let (mut pieces, mut bounds) = (Vec::new(), Vec::new());
        for (index, junction) in network.junctions.iter().enumerate() {
            pieces.push(PavingPiece::Junction(index.into()));
            bounds.push(Bounds::of(junction.outline.iter().copied().chain([junction.at])));
        }
        for (index, road) in network.roads.iter().enumerate() {
            let extent = road.section.max_extent();
            let (total, count) = (road.line.length(), (road.line.length() / length).ceil().max(1.0));
            let cuts: Vec<_> = (0..=count as usize).map(|cut| total * cut as f64 / count).collect();
            for (&start, line) in cuts.iter().zip(road.line.split(&cuts)) {
                bounds.push(line.bounds().grown(extent));
                pieces.push(PavingPiece::Road(RoadPiece { road: index.into(), start, line }));
            }
        }
        let mut by_place = SpatialHash::new(length);
        bounds.iter().zip(0..).for_each(|(&bounds, piece)| by_place.insert(bounds, piece));
        Self { network, profile, pieces, bounds, by_place }
    }

    /// The pieces whose boxes touch one, in order.
    pub fn touching(&self, bounds: Bounds) -> Vec<usize> {
        let near = self.by_place.near(bounds).map(|piece| piece as usize);
        let mut pieces: Vec<_> = near.filter(|&piece| self.bounds[piece].overlaps(bounds)).collect();
        pieces.sort_unstable();
        pieces.dedup();
        pieces
    }

    /// Points at most `spacing` apart on the middle of a piece's lanes or connectors, off bridges and fords.
    pub fn lane_points(&self, piece: usize, spacing: f64) -> Vec<DVec3> {
        let Self { network, profile, .. } = self;
        match self.pieces[piece] {
            PavingPiece::Junction(index) => {
                let movements = network.junctions[index].movements.iter();
                let stations = movements.flat_map(|movement| movement.line.vertices_within(spacing));
                stations.map(|(_, pose)| pose.at.extend(profile.junction_height(index, pose.at))).collect()
            }
            PavingPiece::Road(RoadPiece { road, start, ref line }) => {
                let is_on_land = |along: f64| {
                    !profile.decks(road).iter().chain(profile.fords(road)).any(|part| part.contains(&along))
                };
                let section = &network.roads[road].section;
                let lane = |lane: LaneIndex| {
                    let (strip, extent) = (
                        usize::from(network.lanes[lane].strip),
                        network.roads[road].extent_of(&network.lanes[lane]),
                    );
                    let furthest = section
                        .sections()
                        .map(|(_, lanes)| lanes.lanes()[strip].offset.abs())
                        .fold(0.0, f64::max);
                    let is_open = move |along: f64| {
                        section.is_uniform() || (extent.start..=extent.end).contains(&along)
                    };
                    line.vertices_within(spacing / outer_stretch(line, furthest))
                        .filter(move |(along, _)| is_on_land(start + along) && is_open(start + along))
                        .map(move |(along, pose)| {
                            let left = section.strip(strip, start + along).offset;
                            pose.aside(left).at.extend(profile.road_height(road, start + along, left))
                        })
                };
                network.roads[road].lanes().flat_map(lane).collect()
            }
        }
    }
}
