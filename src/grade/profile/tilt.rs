//! The tilt of a plane through weighted points.

use glam::{DMat2, DVec2, DVec3, Vec3Swizzles};

/// Keeps a plane level in any direction that its points leave open.
const LEVEL_WEIGHT: f64 = 0.01;
/// Newton steps toward the steepest tilt allowed.
const LIMIT_STEPS: usize = 8;

/// The tilt, no steeper than `limit`, of the plane that best fits the points, each with its weight.
///
/// A tilt that has to give way does so first in the direction that matters least to the points.
pub(super) fn fit(points: &[(DVec3, f64)], limit: f64) -> DVec2 {
    if limit == 0.0 {
        return DVec2::ZERO;
    }
    let total: f64 = points.iter().map(|(_, weight)| weight).sum();
    let mean = points.iter().map(|&(point, weight)| point * weight).sum::<DVec3>() / total;
    let (mut spread, mut rise) = (DMat2::IDENTITY * LEVEL_WEIGHT, DVec2::ZERO);
    for &(point, weight) in points {
        let (offset, lift) = ((point - mean).xy(), point.z - mean.z);
        spread += DMat2::from_cols(offset * offset.x, offset * offset.y) * weight;
        rise += offset * lift * weight;
    }
    for _ in 0..LIMIT_STEPS {
        let inverse = spread.inverse();
        let tilt = inverse * rise;
        if tilt.length() <= limit {
            break;
        }
        let stiffening = tilt.length_squared() / tilt.dot(inverse * tilt) * (tilt.length() / limit - 1.0);
        spread += DMat2::IDENTITY * stiffening;
    }
    (spread.inverse() * rise).clamp_length_max(limit)
}
