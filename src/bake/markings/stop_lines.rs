//! Stop and give-way lines, across the ends of lanes.

use std::ops::Range;

use super::{BAR_WIDTH, PaintedRect, bar_offsets};
use crate::bake::{Crosswalk, LaneIndex, MovementControl, MovementIndex, Network};
use crate::recipe::PathEnd;

/// Metres of lane that the line covers.
const DEPTH: f64 = 0.45;

/// What a [`StopLine`] tells a driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopLineKind {
    /// A solid line, at a stop sign or a signal.
    Stop,
    /// A broken line.
    GiveWay,
}

/// The line across the end of a lane that has no free movement, or that leads onto a marked crosswalk.
#[derive(Clone, Debug, PartialEq)]
pub struct StopLine {
    /// Its lane.
    pub lane: LaneIndex,
    /// What it tells a driver.
    pub kind: StopLineKind,
    /// Metres along the road's line.
    pub along: Range<f64>,
    /// Metres from the road's line to its middle, positive to the left.
    pub offset: f64,
    /// Metres across the lane.
    pub width: f64,
}

impl StopLine {
    pub(crate) fn of(network: &Network, lane: LaneIndex) -> Option<Self> {
        let (road, end) = (network.road_of(lane), network.lanes[lane].exit());
        let junction = &network.junctions[road.junction_at(end)];
        let movements = &junction.movements;
        let is_before_crosswalk = |crosswalk: &Crosswalk| {
            let passes_over = |&index: &MovementIndex| {
                movements[index].from == lane
                    && (movements[index].from_arm == crosswalk.arm || junction.crosswalks.len() == 1)
            };
            crosswalk.marked && !road.is_ring && crosswalk.conflicts.iter().any(passes_over)
        };
        let keys = movements.iter().filter(|movement| movement.from == lane).map(|movement| movement.control);
        let kind = match keys.min_by_key(|&rule| rule as u8)? {
            MovementControl::Free if !junction.crosswalks.iter().any(is_before_crosswalk) => return None,
            MovementControl::Free | MovementControl::GiveWay => StopLineKind::GiveWay,
            MovementControl::Stop | MovementControl::Signal => StopLineKind::Stop,
        };
        let length = road.line.length();
        let depth = DEPTH.min(length);
        let along = if end == PathEnd::End { length - depth..length } else { 0.0..depth };
        let spec = network.lane_spec(lane, road.station_of(end));
        Some(Self { lane, kind, along, offset: spec.offset, width: spec.width })
    }

    /// Its one solid bar, or the bars of a give-way line from right to left.
    pub fn rects(&self) -> Vec<PaintedRect> {
        let rect = |offset, width| PaintedRect::centred(self.along.clone(), offset, width);
        match self.kind {
            StopLineKind::Stop => vec![rect(self.offset, self.width)],
            StopLineKind::GiveWay => {
                bar_offsets(self.width).map(|bar| rect(self.offset + bar, BAR_WIDTH)).collect()
            }
        }
    }
}
