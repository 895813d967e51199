//! The bays of a parking strip.

use std::ops::Range;

use smallvec::SmallVec;

use super::{LINE_WIDTH, PaintedRect};
use crate::bake::BakedRoad;
use crate::plan::SectionSpan;
use crate::recipe::{LaneKind, PathEnd};

/// Metres along one bay.
const BAY_LENGTH: f64 = 6.0;
/// Metres from each end of a strip that stay free, so that drivers can see round a corner.
const CLEAR_LENGTH: f64 = 8.0;

/// The place for one parked car.
#[derive(Clone, Debug, PartialEq)]
pub struct ParkingBay {
    /// Metres along the road's line.
    pub along: Range<f64>,
    /// Metres from the road's line to its middle, positive to the left.
    pub offset: f64,
    /// Metres across.
    pub width: f64,
}

impl ParkingBay {
    /// The bays of each parking strip, in order along it. There are none where the strip tapers or shifts.
    pub(crate) fn all(road: &BakedRoad) -> Vec<Self> {
        let (strips, mut bays) = (road.lanes_at(PathEnd::Start).lanes(), Vec::new());
        for strip in (0..strips.len()).filter(|&strip| strips[strip].kind == LaneKind::Parking) {
            let place = |span: &SectionSpan| {
                let [start, end] = span.ends.map(|lanes| lanes.lanes()[strip]);
                Some(start).filter(|_| start == end && start.width > 0.0)
            };
            let spans: SmallVec<[SectionSpan; 4]> = road.spans().collect();
            for run in spans.chunk_by(|a, b| place(a) == place(b)) {
                let Some(strip) = place(&run[0]) else { continue };
                let (start, end) = (run[0].along.start, run[run.len() - 1].along.end);
                let count = ((end - start - 2.0 * CLEAR_LENGTH) / BAY_LENGTH).floor();
                let at = |bay: usize| start.midpoint(end) + (bay as f64 - count / 2.0) * BAY_LENGTH;
                let bay =
                    |bay| Self { along: at(bay)..at(bay + 1), offset: strip.offset, width: strip.width };
                bays.extend((0..count as usize).map(bay));
            }
        }
        bays
    }
}

/// The lines across the ends of some bays, which are in order.
pub(super) fn bay_lines(bays: &[ParkingBay]) -> Vec<PaintedRect> {
    let ends = bays.iter().flat_map(|bay| {
        [bay.along.start, bay.along.end].map(|at| {
            PaintedRect::centred(at - LINE_WIDTH / 2.0..at + LINE_WIDTH / 2.0, bay.offset, bay.width)
        })
    });
    let mut lines: Vec<_> = ends.collect();
    lines.dedup();
    lines
}
