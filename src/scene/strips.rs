//! How the strips of a road look, on the map and in the meshes alike.

use glam::DVec2;

use crate::bake::{BakedJunction, LaneIndex, Network, Turn};
use crate::plan::SectionSpan;
use crate::recipe::LaneKind;

/// The fewest metres across a median that is planted.
const MIN_PLANTED_MEDIAN: f64 = 2.5;

/// What covers a strip.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StripFinish {
    /// The road's own surface.
    Road,
    Sidewalk,
    Grass,
    CycleLane,
    BusLane,
}

impl StripFinish {
    /// The finish of one strip of a span.
    pub fn of(span: &SectionSpan, strip: usize) -> Self {
        let [start, end] = span.ends.map(|lanes| lanes.lanes()[strip]);
        match start.kind {
            LaneKind::Drive | LaneKind::Parking | LaneKind::Shoulder => Self::Road,
            LaneKind::Bus => Self::BusLane,
            LaneKind::Cycle => Self::CycleLane,
            LaneKind::Sidewalk => Self::Sidewalk,
            LaneKind::Verge => Self::Grass,
            LaneKind::Median => Self::of_median(start.width.max(end.width)),
        }
    }

    /// The finish of a junction's island.
    pub fn of_island(island: &[[DVec2; 2]]) -> Self {
        Self::of_median(
            island.iter().map(|[right, left]| right.distance(*left)).fold(f64::INFINITY, f64::min),
        )
    }

    fn of_median(width: f64) -> Self {
        if width >= MIN_PLANTED_MEDIAN { Self::Grass } else { Self::Sidewalk }
    }
}

/// The right and left edges of each cycle lane that is coloured on through a junction: those that go straight on or
/// round a corner into another.
pub(super) fn cycle_crossings<'a>(
    network: &'a Network,
    junction: &'a BakedJunction,
) -> impl Iterator<Item = Vec<[DVec2; 2]>> {
    let is_cycle_lane = |lane: LaneIndex| network.lanes[lane].kind == LaneKind::Cycle;
    let coloured = junction.movements.iter().filter(move |movement| {
        let keeps_side =
            movement.turn == Turn::Straight || movement.line.sweep() * network.drive.kerb_sign() > 0.0;
        is_cycle_lane(movement.from) && is_cycle_lane(movement.to) && (keeps_side || junction.arms.len() < 3)
    });
    coloured.map(|movement| {
        let road = network.road_of(movement.from);
        let half =
            network.lane_spec(movement.from, road.station_of(junction.arms[movement.from_arm].side)).width
                / 2.0;
        movement.line.vertices().map(|(_, pose)| [pose.aside(-half).at, pose.aside(half).at]).collect()
    })
}
