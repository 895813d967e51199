//! A baked road and its lanes.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;

use super::indexes::{JunctionIndex, LaneIndex, RoadIndex};
use super::tapers::tapered_line;
use crate::base::geometry::{Curve, Side};
use crate::base::{Name, Origin};
use crate::plan::{CrossSection, Pin, SectionSpan};
use crate::recipe::{Direction, LaneKind, LaneSection, PathEnd, RoadClass};

/// One stretch between two junctions, trimmed back to their outlines.
#[derive(Debug, PartialEq)]
pub struct BakedRoad {
    /// `name/n`, where n is the metre of its way at which it starts, so other stretches cannot renumber it.
    pub id: String,
    /// The name of its way.
    pub name: Name,
    /// Its class, with the road's own keys applied.
    pub class: Arc<RoadClass>,
    /// Its lanes and sidewalks, by metres along `line`.
    pub section: CrossSection,
    /// The junction at the start of `line`.
    pub from: JunctionIndex,
    /// The junction at the end of `line`.
    pub to: JunctionIndex,
    /// Its middle, which is smooth.
    pub line: Curve,
    /// Pinned heights by metres along `line`. Those inside a junction lie before 0 or past the end.
    pub pins: Vec<Pin>,
    /// Its part of [`Network::lanes`](super::Network::lanes).
    pub lanes: Range<u32>,
    /// Whether it is part of a roundabout's ring.
    pub is_ring: bool,
    /// The declaration that made it.
    pub origin: Origin,
}

impl BakedRoad {
    /// Its lanes.
    pub fn lanes(&self) -> impl DoubleEndedIterator<Item = LaneIndex> + Clone + use<> {
        self.lanes.clone().map(LaneIndex)
    }

    /// The junction at one end.
    #[inline]
    pub fn junction_at(&self, end: PathEnd) -> JunctionIndex {
        if end == PathEnd::Start { self.from } else { self.to }
    }

    /// The metres along `line` of one end.
    #[inline]
    pub fn station_of(&self, end: PathEnd) -> f64 {
        if end == PathEnd::Start { 0.0 } else { self.line.length() }
    }

    /// The lanes and sidewalks at one end.
    #[inline]
    pub fn lanes_at(&self, end: PathEnd) -> &LaneSection {
        &self.section.at_end(end).lanes
    }

    /// The speed limit at one end, in km/h.
    #[inline]
    pub fn speed_at(&self, end: PathEnd) -> f64 {
        self.section.at_end(end).speed
    }

    /// Each uniform part and each taper, in order.
    pub fn spans(&self) -> impl DoubleEndedIterator<Item = SectionSpan<'_>> + Clone {
        self.section.spans(self.line.length())
    }

    /// The metres along `line` that one of its lanes covers.
    pub fn extent_of(&self, lane: &Lane) -> Range<f64> {
        let start = |span: u16| self.section.starts().get(usize::from(span)).map(|start| start.s);
        let [from, to] =
            [lane.spans.start, lane.spans.end].map(|span| start(span).unwrap_or_else(|| self.line.length()));
        from..to
    }

    /// The metres across one of its lanes in each part of it, tapers aside.
    pub fn widths_of(&self, lane: &Lane) -> impl Iterator<Item = f64> {
        let starts = &self.section.starts()[lane.spans.start.into()..lane.spans.end.into()];
        starts
            .iter()
            .map(|start| start.lanes.lanes()[usize::from(lane.strip)].width)
            .filter(|&width| width > 0.0)
    }

    /// The line over part of it whose lateral offset is some measure of its strips.
    pub fn parallel(&self, along: Range<f64>, left: impl Fn(&LaneSection) -> f64) -> Curve {
        if self.section.is_uniform() && along == (0.0..self.line.length()) {
            return self.line.offset(left(self.lanes_at(PathEnd::Start)));
        }
        let mut segments = Vec::new();
        for span in self.spans().filter(|span| span.along.start < along.end && along.start < span.along.end) {
            let (from, to) = (span.along.start.max(along.start), span.along.end.min(along.end));
            if left(span.ends[0]) == left(span.ends[1]) {
                segments.extend_from_slice(self.line.slice(from, to).offset(left(span.ends[0])).segments());
            } else {
                segments.extend(tapered_line(&self.line, &span, from..to, &left));
            }
        }
        Curve::new(segments).unwrap_or_else(|| {
            self.line.slice(along.start, along.start).offset(left(&self.section.at(along.start)))
        })
    }

    /// The corners, anticlockwise, of the ground over part of it that reaches some way to each side.
    pub fn outline(&self, along: Range<f64>, reach: impl Fn(&LaneSection, Side) -> f64) -> Vec<DVec2> {
        let [left, right] =
            Side::BOTH.map(|side| self.parallel(along.clone(), |lanes| side.sign() * reach(lanes, side)));
        right.points().chain(left.reversed().points()).collect()
    }

    /// How many general lanes lead into the junction at one end, and how many lead out of it.
    #[inline]
    pub fn lanes_in_and_out(&self, end: PathEnd) -> (u8, u8) {
        let (lanes, inbound) = (self.lanes_at(end), inbound_direction(end));
        [inbound, inbound.opposite()].map(|direction| lanes.general_lanes(direction).len() as u8).into()
    }
}

/// Turns a side as seen facing out of the junction at one end of a road into the side as seen along the road's line.
#[inline]
pub(super) fn side_along_road(end: PathEnd, outward_side: Side) -> Side {
    if end == PathEnd::Start { outward_side } else { outward_side.opposite() }
}

/// The direction of the lanes that lead into the junction at one end of a road.
#[inline]
pub(super) fn inbound_direction(end: PathEnd) -> Direction {
    if end == PathEnd::End { Direction::Forward } else { Direction::Backward }
}

/// One lane of one road.
#[derive(Debug, PartialEq)]
pub struct Lane {
    /// `road id/f1`, `road id/b1` and so on; `road id/fc` and `road id/bc` for cycle lanes.
    pub id: String,
    /// Its road.
    pub road: RoadIndex,
    /// Which way it runs.
    pub direction: Direction,
    /// `Drive`, `Bus` or `Cycle`.
    pub kind: LaneKind,
    /// Its number where it ends, from 1 at the kerb. A cycle lane has 1.
    pub index: u8,
    /// Its number where it starts, which differs if a lane opens or closes between it and the kerb.
    pub entry_index: u8,
    /// Its place, from the left, among the strips of its road's sections.
    pub strip: u8,
    /// The parts of its road's cross-section that it runs through, tapers included.
    pub spans: Range<u16>,
    /// Whether it starts beside another lane, and not at a junction.
    pub opens: bool,
    /// Whether it ends by merging.
    pub closes: bool,
}

impl Lane {
    /// Its name for people where it has that number: `lane 2`, `bus lane 1` or `cycle lane`.
    pub fn label(&self, number: u8) -> String {
        match self.kind {
            LaneKind::Cycle => "cycle lane".into(),
            LaneKind::Bus => format!("bus lane {number}"),
            _ => format!("lane {number}"),
        }
    }

    /// The end of its road at which its traffic leaves.
    #[inline]
    pub fn exit(&self) -> PathEnd {
        if self.direction == Direction::Forward { PathEnd::End } else { PathEnd::Start }
    }
}
