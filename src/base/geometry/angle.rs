//! Angles of directions, in radians anticlockwise, from -π to π.

use glam::DVec2;

/// The angle from east to a direction.
#[inline]
pub fn angle_of(direction: DVec2) -> f64 {
    libm::atan2(direction.y, direction.x)
}

/// The angle from one direction to another.
#[inline]
pub fn angle_between(from: DVec2, to: DVec2) -> f64 {
    libm::atan2(from.perp_dot(to), from.dot(to))
}
