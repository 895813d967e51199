//! Points, and the things that stand for one.

use glam::DVec2;
use schemars::JsonSchema;

use super::{Coordinate, Height};
use crate::base::{Failure, Name, Result};

/// `{ x, y }`, or `{ x, y, z }` to pin the height.
#[derive(Clone, Copy, Debug, Default, PartialEq, JsonSchema)]
#[schemars(with = "Vec<f64>")]
pub struct Point {
    /// Metres east and north.
    pub xy: DVec2,
    /// The pinned height.
    pub z: Option<f64>,
}

impl Point {
    /// A point that follows the ground.
    pub fn new(x: f64, y: f64) -> Result<Self> {
        Ok(Self { xy: DVec2::new(Coordinate::try_from(x)?.get(), Coordinate::try_from(y)?.get()), z: None })
    }
}

impl TryFrom<Vec<f64>> for Point {
    type Error = Failure;

    fn try_from(numbers: Vec<f64>) -> Result<Self> {
        match numbers[..] {
            [x, y] => Self::new(x, y),
            [x, y, z] => Ok(Self { z: Some(Height::try_from(z)?.get()), ..Self::new(x, y)? }),
            _ => Err(Failure::new("a point has two or three numbers").hint("write { x, y } or { x, y, z }")),
        }
    }
}

/// A point, or the handle or name of a junction, a port, a district or a road.
#[derive(Clone, Debug, PartialEq, JsonSchema)]
#[schemars(untagged)]
pub enum Place {
    /// A point.
    Point(Point),
    /// A declared junction.
    Junction(Name),
    /// A port of a stamp, as `stamp/port`.
    Port(Name),
    /// The middle of a district.
    District(Name),
    /// The point of a road nearest to the neighbouring place of the path.
    Road(Name),
}
