//! Picking out movements, for bans, forces, phases and queries.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{LaneNumber, Mode, Point};
use crate::base::{Failure, Name, StampPath};

/// Picks movements. Each key left out matches everything.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Selector {
    /// A junction: its handle, its id, or a point in it.
    pub at: Option<JunctionRef>,
    /// The road, or arm, that the movement leaves.
    pub from: Option<ArmName>,
    /// The road, or arm, that the movement enters.
    pub to: Option<ArmName>,
    /// The lane that it leaves; 1 is the kerb lane.
    pub from_lane: Option<LaneNumber>,
    /// The lane that it enters.
    pub to_lane: Option<LaneNumber>,
    /// `"cycle"` picks the movements that leave or enter a cycle lane. Default `"drive"`, which picks the others.
    pub mode: Mode,
    /// The stamp to whose roads it is confined. The empty path confines it to nothing.
    #[serde(skip)]
    pub within: StampPath,
}

/// A junction, by id or by a point in it.
#[derive(Clone, Debug, PartialEq, JsonSchema)]
#[schemars(untagged)]
pub enum JunctionRef {
    /// Its id, or that of its roundabout.
    Id(Name),
    /// A point in it.
    Point(Point),
}

/// An end of a road's path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum PathEnd {
    Start,
    End,
}

/// A road, or one arm of it: `"high:start"` leads toward the start of the road's path, `"high:end"` the other way.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct ArmName {
    /// The road's name.
    pub road: Name,
    /// The end of the road's path that the arm leads toward; either, if none.
    pub toward: Option<PathEnd>,
}

impl ArmName {
    /// Whether this names `arm`, or its whole road.
    pub fn covers(&self, arm: &Self) -> bool {
        self.road == arm.road && (self.toward.is_none() || self.toward == arm.toward)
    }
}

impl TryFrom<String> for ArmName {
    type Error = Failure;

    fn try_from(text: String) -> Result<Self, Failure> {
        let (road, toward) = match text.split_once(':') {
            None => (&*text, None),
            Some((road, "start")) => (road, Some(PathEnd::Start)),
            Some((road, "end")) => (road, Some(PathEnd::End)),
            Some((road, _)) => {
                return Err(Failure::new(format!("`{text}` is no arm"))
                    .hint(format!("write `{road}:start` or `{road}:end`")));
            }
        };
        Ok(Self { road: road.into(), toward })
    }
}

impl fmt::Display for ArmName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.road)?;
        f.write_str(match self.toward {
            None => "",
            Some(PathEnd::Start) => ":start",
            Some(PathEnd::End) => ":end",
        })
    }
}
