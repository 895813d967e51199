//! Rounding the lengths that messages quote.

/// Rounds a length up to the tenth of a metre, so that a hint is never short of what it promises.
pub(super) fn tenths_up(metres: f64) -> f64 {
    (metres * 10.0 - 1e-4).ceil() / 10.0
}

/// Rounds a length down to the tenth of a metre, so that a shortfall never reads as enough.
pub(super) fn tenths_down(metres: f64) -> f64 {
    (metres * 10.0 + 1e-4).floor() / 10.0
}
