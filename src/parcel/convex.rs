//! Convex polygons, which stay convex and simple however they are cut.

use std::ops::Range;

use glam::DVec2;
use smallvec::SmallVec;

use crate::base::geometry::{Bounds, Pose, polygon};

/// Metres by which two shapes may overlap and still count as only touching.
const TOLERANCE: f64 = 1e-4;
/// The minimum metres between two corners, so that rounding cannot make edges cross.
const CORNER_SPACING: f64 = 0.05;

/// A convex polygon, anticlockwise. It may be empty.
#[derive(Clone, Debug)]
pub(super) struct ConvexPolygon(SmallVec<[DVec2; 10]>);

impl ConvexPolygon {
    pub fn new(corners: impl IntoIterator<Item = DVec2>) -> Self {
        Self(corners.into_iter().collect())
    }

    pub fn corners(&self) -> &[DVec2] {
        &self.0
    }

    pub fn area(&self) -> f64 {
        polygon::signed_area(&self.0)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.0.iter().copied())
    }

    /// Each edge, as a line with the inside on its left.
    pub fn sides(&self) -> impl Iterator<Item = Pose> {
        polygon::edges(&self.0).map(|(at, to)| Pose { at, direction: (to - at).normalize_or_zero() })
    }

    /// The part to the left of a line, by Sutherland–Hodgman clipping.
    pub fn left_of(&self, line: Pose) -> Self {
        let mut kept = SmallVec::new();
        polygon::clip(&self.0, |point| line.lateral_offset(point), |corner| kept.push(corner));
        let is_close = |a: DVec2, b: DVec2| a.distance_squared(b) < CORNER_SPACING * CORNER_SPACING;
        kept.dedup_by(|a, b| is_close(*a, *b));
        if kept.len() > 1 && is_close(kept[0], kept[kept.len() - 1]) {
            kept.pop();
        }
        Self(kept)
    }

    /// Whether none of it is to the left of a line.
    pub fn is_right_of(&self, line: Pose) -> bool {
        self.0.iter().all(|&corner| line.lateral_offset(corner) <= TOLERANCE)
    }

    /// Whether a point is inside, or within `margin` of each side.
    pub fn contains(&self, point: DVec2, margin: f64) -> bool {
        polygon::edges(&self.0).all(|(from, to)| {
            let left = (to - from).perp_dot(point - from);
            left >= 0.0 || left * left <= margin * margin * from.distance_squared(to)
        })
    }

    /// The share of the way from one point to another at which a line first gets inside, by Cyrus–Beck clipping.
    pub fn entry(&self, from: DVec2, to: DVec2) -> Option<f64> {
        let (mut first, mut last) = (0.0, 1.0);
        for (a, b) in polygon::edges(&self.0) {
            let slack = TOLERANCE * (b - a).abs().element_sum();
            let (at_from, at_to) = ((b - a).perp_dot(from - a) - slack, (b - a).perp_dot(to - a) - slack);
            match (at_from > 0.0, at_to > 0.0) {
                (false, false) => return None,
                (false, true) => first = f64::max(first, at_from / (at_from - at_to)),
                (true, false) => last = f64::min(last, at_from / (at_from - at_to)),
                (true, true) => {}
            }
        }
        (first < last).then_some(first)
    }

    /// The metres along a line between which it is inside.
    pub fn chord(&self, line: Pose) -> Option<Range<f64>> {
        let crossings = polygon::edges(&self.0).filter_map(|(from, to)| {
            let (at_from, at_to) = (line.lateral_offset(from), line.lateral_offset(to));
            ((at_from > 0.0) != (at_to > 0.0))
                .then(|| line.direction.dot(from.lerp(to, at_from / (at_from - at_to)) - line.at))
        });
        crossings.map(|along| along..along).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
    }
}
