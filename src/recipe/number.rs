//! Numbers that cannot be out of range, and the one-or-two-number shorthands.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{Failure, limits};

macro_rules! bounded {
    ($(#[doc = $doc:literal] $name:ident($inner:ty): $low:expr, $high:expr;)*) => {$(
        #[doc = $doc]
        #[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize, JsonSchema)]
        #[serde(try_from = "f64")]
        #[schemars(inline, extend("minimum" = $low, "maximum" = $high))]
        pub struct $name(pub(crate) $inner);

        impl $name {
            /// The number.
            #[inline]
            pub fn get(self) -> $inner {
                self.0
            }
        }

        impl TryFrom<f64> for $name {
            type Error = Failure;

            fn try_from(value: f64) -> Result<Self, Failure> {
                if !($low as f64..=$high as f64).contains(&value) {
                    // Only the debug form writes a huge number with an exponent.
                    let shown = format!("{value:?}");
                    Err(Failure::new(format!("{} is out of range", shown.trim_end_matches(".0"))).hint(format!("use {} to {}", $low, $high)))
                } else if value as $inner as f64 != value {
                    Err(Failure::new(format!("{value} is not a whole number")))
                } else {
                    Ok(Self(value as $inner))
                }
            }
        }
    )*};
}

bounded! {
    /// Metres east or north of the origin.
    Coordinate(f64): -limits::COORDINATE, limits::COORDINATE;
    /// Metres above the datum.
    Height(f64): -20_000.0, 20_000.0;
    /// Metres, more than none.
    Length(f64): 0.01, limits::COORDINATE;
    /// Metres, or none.
    Distance(f64): 0.0, limits::COORDINATE;
    /// Metres along a wall.
    BuildingSide(f64): 1.0, 2000.0;
    /// Metres across one lane.
    LaneWidth(f64): 1.0, 10.0;
    /// Metres across one strip of a road.
    StripWidth(f64): 0.0, 100.0;
    /// Metres of a turn pocket, from its taper to the stop line.
    PocketLength(f64): 5.0, 500.0;
    /// Metres beside a road or a building.
    Margin(f64): 0.0, 100.0;
    /// Metres of a turning radius or a junction's size.
    Radius(f64): 0.5, 1000.0;
    /// Degrees anticlockwise from east.
    Degrees(f64): -1e6, 1e6;
    /// Degrees of a change of heading.
    Bend(f64): 0.0, 180.0;
    /// Degrees that the front wheels turn.
    Steer(f64): 5.0, 80.0;
    /// A share.
    Fraction(f64): 0.0, 1.0;
    /// The rise of a road for each metre along it.
    Grade(f64): 0.001, 1.0;
    /// The rise of the ground for each metre.
    Slope(f64): 0.0, 1000.0;
    /// The run of a bank for each metre of rise.
    Bank(f64): 0.1, 20.0;
    /// Kilometres an hour.
    Speed(f64): 1.0, 300.0;
    /// Seconds.
    Seconds(f64): 1.0, 3600.0;
    /// Seconds, or none.
    Delay(f64): 0.0, 3600.0;
    /// A share of a total, in any unit.
    Weight(f64): 0.0, 1e6;
    /// Who goes first: the higher.
    Rank(u8): 0, 100;
    /// Lanes in one direction.
    LaneCount(u8): 0, limits::LANES;
    /// A lane, from 1 at the kerb.
    LaneNumber(u8): 1, limits::LANES;
    /// Layers of noise.
    Octaves(u8): 1, 12;
    /// How many.
    Count(u32): 0, 1000;
    /// Floors of a building.
    Storeys(u8): 1, 200;
    /// Samples between those that an engine draws.
    MeshStep(u8): 1, 16;
    /// Samples along a tile.
    TileSamples(u32): 33, 16_385;
}

/// One value that stands for two, or the two.
#[derive(Clone, Copy, Debug, PartialEq, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Pair<T> {
    /// The same for both.
    Both(T),
    /// Width and height, or least and most.
    Each(T, T),
}

impl<T: Copy> Pair<T> {
    /// The two values.
    pub fn get(self) -> (T, T) {
        match self {
            Self::Both(value) => (value, value),
            Self::Each(first, second) => (first, second),
        }
    }
}
