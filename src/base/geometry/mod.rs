//! Plane geometry in metres: x east, y north, and anticlockwise positive.

mod angle;
mod biarc;
mod bounds;
mod corner;
mod crossing;
mod curve;
mod index;
mod join;
mod point_set;
pub mod polygon;
mod segment;
mod side;
#[cfg(test)]
mod tests;

pub(crate) use angle::{angle_between, angle_of};
pub(crate) use biarc::biarc;
pub use bounds::Bounds;
pub(crate) use corner::{Corner, corner_radii, round_corners};
pub use curve::{Curve, Projection};
pub(crate) use index::BoxIndex;
pub(crate) use join::PoseGap;
pub(crate) use point_set::PointSet;
pub use segment::{Pose, Segment};
pub use side::Side;

/// Metres along a chain of points.
pub(crate) fn polyline_length(points: impl IntoIterator<Item = glam::DVec2>) -> f64 {
    let mut last = None;
    points.into_iter().filter_map(|point| Some(last.replace(point)?.distance(point))).sum()
}

/// Lengths below this are rounding error.
pub(crate) const NEGLIGIBLE: f64 = 1e-6;
