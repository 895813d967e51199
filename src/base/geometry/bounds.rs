//! Axis-aligned boxes.

use glam::DVec2;

/// An axis-aligned box, edges included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The south-west corner.
    pub min: DVec2,
    /// The north-east corner.
    pub max: DVec2,
}

impl Bounds {
    /// Holds nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    /// The smallest box that holds the points.
    #[inline]
    pub fn of(points: impl IntoIterator<Item = DVec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// The square that reaches `radius` from a point.
    #[inline]
    pub fn round(centre: DVec2, radius: f64) -> Self {
        Self { min: centre - radius, max: centre + radius }
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Larger by `margin` on every side.
    #[inline]
    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Whether the point is inside.
    #[inline]
    pub fn contains(self, point: DVec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    /// Whether the two share a point.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// The middle.
    #[inline]
    pub fn centre(self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    /// The same box, for an R-tree.
    #[inline]
    pub fn envelope(self) -> rstar::AABB<[f64; 2]> {
        rstar::AABB::from_corners(self.min.into(), self.max.into())
    }
}
