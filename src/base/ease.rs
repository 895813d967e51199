//! Gradual changes from one value to another.

/// Rises from 0 to 1 as `share` does, starting and ending level.
#[inline]
pub fn smoothstep(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
