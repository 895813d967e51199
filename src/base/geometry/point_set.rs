//! Points that are looked up by place.

use glam::DVec2;

use super::{Bounds, BoxIndex};

/// Metres within which two points are the same.
const SAME_POINT: f64 = 0.01;

/// Some points, indexed.
pub struct PointSet {
    points: Vec<DVec2>,
    index: BoxIndex,
}

impl PointSet {
    /// Indexes them.
    pub fn new(points: Vec<DVec2>) -> Self {
        Self { index: BoxIndex::new(points.iter().map(|&point| Bounds::of([point]))), points }
    }

    /// All of them, as they were given.
    pub fn points(&self) -> &[DVec2] {
        &self.points
    }

    /// Whether one of them is this point, but for rounding.
    pub fn contains(&self, point: DVec2) -> bool {
        self.has_within(point, SAME_POINT)
    }

    /// Whether one of them is within `reach` of a point.
    pub fn has_within(&self, point: DVec2, reach: f64) -> bool {
        self.index
            .touching(Bounds::round(point, reach))
            .any(|number| self.points[number].distance(point) <= reach)
    }
}
