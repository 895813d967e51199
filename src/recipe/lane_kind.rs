//! What the strips of a road are for, and who travels on them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a strip of a road is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "StripKind")]
pub enum LaneKind {
    /// All traffic.
    Drive,
    /// Buses.
    Bus,
    /// Bicycles.
    Cycle,
    /// Parked cars.
    Parking,
    /// Paving for stopping on.
    Shoulder,
    /// Grass, behind a kerb.
    Verge,
    /// People on foot, behind a kerb.
    Sidewalk,
    /// The island between the two directions, which a section gives as `median`.
    Median,
}

impl LaneKind {
    /// Its name in recipes and files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Drive => "drive",
            Self::Bus => "bus",
            Self::Cycle => "cycle",
            Self::Parking => "parking",
            Self::Shoulder => "shoulder",
            Self::Verge => "verge",
            Self::Sidewalk => "sidewalk",
            Self::Median => "median",
        }
    }

    /// Whether it stands behind a kerb. The other strips lie at the height of the road.
    #[inline]
    pub fn is_raised(self) -> bool {
        matches!(self, Self::Verge | Self::Sidewalk | Self::Median)
    }

    /// Whether motor traffic runs on it.
    #[inline]
    pub fn is_motor(self) -> bool {
        matches!(self, Self::Drive | Self::Bus)
    }

    /// Whether it is a lane of the network, with movements at its ends.
    #[inline]
    pub fn is_lane(self) -> bool {
        self.is_motor() || self == Self::Cycle
    }

    pub(super) fn min_width(self) -> f64 {
        match self {
            Self::Parking => 1.8,
            Self::Drive | Self::Bus | Self::Cycle => 1.0,
            Self::Shoulder | Self::Verge | Self::Sidewalk | Self::Median => 0.5,
        }
    }

    pub(super) fn max_width(self) -> f64 {
        if self.is_raised() { 100.0 } else { 10.0 }
    }
}

/// Whose movements are meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Those between two motor lanes.
    #[default]
    Drive,
    /// Those that leave or enter a cycle lane.
    Cycle,
}

impl Mode {
    /// The mode of a movement between lanes of two kinds.
    #[inline]
    pub fn between(from: LaneKind, to: LaneKind) -> Self {
        if from.is_motor() && to.is_motor() { Self::Drive } else { Self::Cycle }
    }
}
