//! Road markings, in two dimensions. Whether a road's surface takes paint is for the caller to check.

mod arrows;
mod lines;
mod parking;
mod ring;
mod stop_lines;

use std::ops::Range;

pub use arrows::LaneArrow;
pub use lines::{LINE_WIDTH, LaneBorder, LaneLine, LineStyle, lane_borders};
pub use parking::ParkingBay;
pub use stop_lines::{StopLine, StopLineKind};

use super::RoadIndex;
use super::network::Network;

/// Metres across each bar of a give-way line or a crosswalk, and across the gap between two.
pub(super) const BAR_WIDTH: f64 = 0.5;

/// Every marking of one road. The fields and their items are in painting order.
#[derive(Clone, Debug, PartialEq)]
pub struct RoadMarkings {
    /// The lines between lanes, then the edge lines, each from right to left.
    pub lines: Vec<LaneLine>,
    /// Stop and give-way lines, in the order of the road's lanes.
    pub stop_lines: Vec<StopLine>,
    /// Turn arrows, in the order of the road's lanes.
    pub arrows: Vec<LaneArrow>,
    /// The lines between parking bays.
    pub bays: Vec<PaintedRect>,
}

/// A painted rectangle, in the coordinates of its road, so that it bends with the road.
#[derive(Clone, Debug, PartialEq)]
pub struct PaintedRect {
    /// Metres along the road's line.
    pub along: Range<f64>,
    /// Metres to the left of that line.
    pub left: Range<f64>,
    /// In a taper, `left` holds at that taper's start, and moves by this many metres to its end.
    pub shift: f64,
}

impl PaintedRect {
    fn centred(along: Range<f64>, offset: f64, width: f64) -> Self {
        Self { along, left: offset - width / 2.0..offset + width / 2.0, shift: 0.0 }
    }
}

impl Network {
    /// The markings of a road. They are cheap to work out, so they are not stored.
    pub fn markings(&self, index: RoadIndex) -> RoadMarkings {
        let road = &self.roads[index];
        RoadMarkings {
            lines: lines::of(road),
            bays: parking::bay_lines(&ParkingBay::all(road)),
            stop_lines: road.lanes().filter_map(|lane| StopLine::of(self, lane)).collect(),
            arrows: road.lanes().flat_map(|lane| LaneArrow::of(self, lane)).collect(),
        }
    }
}

impl RoadMarkings {
    /// The paint of its lane lines, of its stop and give-way lines, and of its bays.
    pub fn rects(&self) -> impl Iterator<Item = PaintedRect> {
        self.lines
            .iter()
            .flat_map(LaneLine::rects)
            .chain(self.stop_lines.iter().flat_map(StopLine::rects))
            .chain(self.bays.iter().cloned())
    }
}

/// The middles of evenly spaced bars across a width, measured from its middle.
pub(super) fn bar_offsets(width: f64) -> impl Iterator<Item = f64> {
    let count = (width / (2.0 * BAR_WIDTH)).round().max(1.0);
    (0..count as usize).map(move |bar| ((bar as f64 + 0.5) / count - 0.5) * width)
}
