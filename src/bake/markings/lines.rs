//! The lines along a road: between its lanes, and at its edges.

use std::ops::Range;

use smallvec::SmallVec;

use super::BAR_WIDTH;
use super::PaintedRect;
use crate::bake::BakedRoad;
use crate::base::geometry::Side;
use crate::plan::SectionSpan;
use crate::recipe::{Direction, LaneSpec};

/// Metres across a lane line.
pub const LINE_WIDTH: f64 = 0.15;
/// Metres from the edge of a road without a sidewalk to the middle of its edge line.
const EDGE_LINE_INSET: f64 = 0.2;
/// Narrower lanes share one unmarked carriageway.
const MIN_MARKED_LANE_WIDTH: f64 = 2.75;

/// The paint on the border of a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineStyle {
    /// No paint.
    None,
    /// A broken line, which traffic may cross.
    Dashed,
    /// An edge line, or one between strips of different kinds.
    Solid,
    /// Two solid lines, between the directions of a road with more than two lanes.
    Double,
}

/// Where one strip of a road meets the next, or the edge of the paving.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LaneBorder {
    /// Metres from the road's line to the middle of its paint, positive to the left, at the start and at the end of
    /// its span. An edge line is set in a little.
    pub offsets: [f64; 2],
    /// Its paint.
    pub style: LineStyle,
    /// Whether a kerb runs along it. A kerb has no paint.
    pub is_kerb: bool,
}

/// The borders of a span, from left to right: the `i`th of [`SectionSpan::strips`] lies between borders `i` and `i + 1`.
pub fn lane_borders(span: &SectionSpan) -> SmallVec<[LaneBorder; 8]> {
    let strips: SmallVec<[[&LaneSpec; 2]; 8]> =
        span.strips().map(|strip| span.ends.map(|lanes| &lanes.lanes()[strip])).collect();
    let is_marked = span.ends.iter().all(|lanes| lanes.narrowest_lane() >= MIN_MARKED_LANE_WIDTH);
    let is_multilane = span
        .ends
        .iter()
        .any(|lanes| Direction::BOTH.into_iter().any(|way| lanes.driving_lanes(way).len() > 1));
    let between = |[left, _]: [&LaneSpec; 2], [right, _]: [&LaneSpec; 2]| match (left.kind, right.kind) {
        (one, other) if one.is_raised() || other.is_raised() => LineStyle::None,
        (one, other) if one != other && left.direction == right.direction => LineStyle::Solid,
        (one, other) if one.is_motor() != other.is_motor() => LineStyle::Solid,
        _ if !is_marked => LineStyle::None,
        _ if is_multilane && left.direction != right.direction => LineStyle::Double,
        _ => LineStyle::Dashed,
    };
    let edge = |strip: [&LaneSpec; 2], side: Side| {
        let has_line = strip[0].kind.is_motor() && is_marked;
        let inset = if has_line { EDGE_LINE_INSET } else { 0.0 };
        let offsets = strip.map(|strip| strip.border(side) - side.sign() * inset);
        LaneBorder {
            offsets,
            style: if has_line { LineStyle::Solid } else { LineStyle::None },
            is_kerb: false,
        }
    };
    let inner = strips.windows(2).map(|pair| LaneBorder {
        offsets: pair[1].map(|strip| strip.border(Side::Left)),
        style: between(pair[0], pair[1]),
        is_kerb: pair[0][0].kind.is_raised() != pair[1][0].kind.is_raised(),
    });
    let left = strips.first().map(|&strip| edge(strip, Side::Left));
    left.into_iter().chain(inner).chain(strips.last().map(|&strip| edge(strip, Side::Right))).collect()
}

/// The dashes of a broken line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct DashPattern {
    /// Metres along each.
    length: f64,
    /// The fewest metres from the start of one to that of the next.
    period: f64,
}

impl DashPattern {
    const ROAD: Self = Self { length: 3.0, period: 8.0 };
    pub const RING: Self = Self { length: 1.5, period: 3.0 };
    pub const GIVE_WAY: Self = Self { length: BAR_WIDTH, period: 2.0 * BAR_WIDTH };

    /// As many as fit in some metres of line, evenly spread.
    pub fn over(self, along: Range<f64>) -> impl Iterator<Item = Range<f64>> {
        let length = along.end - along.start;
        let count = (length / self.period) as usize;
        (0..count).map(move |index| {
            let middle = along.start + (index as f64 + 0.5) * length / count as f64;
            middle - self.length / 2.0..middle + self.length / 2.0
        })
    }
}

/// A painted line along a road.
#[derive(Clone, Debug, PartialEq)]
pub struct LaneLine {
    /// Metres along the road's line.
    pub along: Range<f64>,
    /// Metres from the road's line to its middle, positive to the left.
    pub offset: f64,
    /// Metres that it moves to the left over a taper.
    pub shift: f64,
    /// Its paint.
    pub style: LineStyle,
    dashes: DashPattern,
}

impl LaneLine {
    /// Its dashes, or its one or two unbroken lines.
    pub fn rects(&self) -> Vec<PaintedRect> {
        let rect = |along, offset| PaintedRect {
            shift: self.shift,
            ..PaintedRect::centred(along, offset, LINE_WIDTH)
        };
        let solid = |shift: f64| rect(self.along.clone(), self.offset + shift);
        match self.style {
            LineStyle::None => Vec::new(),
            LineStyle::Solid => vec![solid(0.0)],
            LineStyle::Double => vec![solid(-LINE_WIDTH), solid(LINE_WIDTH)],
            LineStyle::Dashed => {
                self.dashes.over(self.along.clone()).map(|dash| rect(dash, self.offset)).collect()
            }
        }
    }
}

/// The lines between a road's lanes, then its edge lines.
pub(super) fn of(road: &BakedRoad) -> Vec<LaneLine> {
    let mut lines = Vec::new();
    for span in road.spans() {
        let painted = lane_borders(&span).into_iter().rev().filter(|border| border.style != LineStyle::None);
        lines.extend(painted.map(|LaneBorder { offsets: [offset, end], style, .. }| LaneLine {
            along: span.along.clone(),
            offset,
            shift: end - offset,
            style,
            dashes: if road.is_ring { DashPattern::RING } else { DashPattern::ROAD },
        }));
    }
    lines.sort_by_key(|line| line.style == LineStyle::Solid);
    lines
}

#[cfg(test)]
mod tests {
    use super::LineStyle::{Dashed, Double, None, Solid};
    use super::*;
    use crate::recipe::LaneKind::{Drive as Lane, Sidewalk};
    use crate::recipe::{Drive, LaneSection};

    fn borders(lanes: &LaneSection) -> impl Iterator<Item = LaneBorder> + use<> {
        lane_borders(&SectionSpan { along: 0.0..1.0, ends: [lanes; 2], speed: 50.0 }).into_iter()
    }

    #[test]
    fn borders_follow_lanes_of_unequal_width() {
        let section =
            LaneSection::new(Drive::Right, &[(Lane, 3.0), (Lane, 4.0), (Sidewalk, 2.0)], &[(Lane, 3.0)]);
        let borders: Vec<_> = borders(&section).map(|it| (it.offsets[0], it.style, it.is_kerb)).collect();
        let expected = [
            (4.8, Solid, false),
            (2.0, Double, false),
            (-1.0, Dashed, false),
            (-5.0, None, true),
            (-7.0, None, false),
        ];
        assert_eq!(borders, expected);
    }

    #[test]
    fn narrow_lanes_are_unmarked() {
        let styles = |width| -> Vec<_> {
            borders(&LaneSection::uniform(Drive::Left, [1, 1], width, 0.0)).map(|it| it.style).collect()
        };
        assert_eq!([styles(2.5), styles(3.0)], [[None; 3], [Solid, Dashed, Solid]]);
    }
}
