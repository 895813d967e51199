//! `town.road` and `town.port`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::class::{ClassValues, with_class_keys};
use super::section::SectionKeys;
use super::{
    Crossing, Degrees, DesignVehicle, Distance, Grade, LaneCount, LaneWidth, Margin, Place, Point, Rank,
    RoadChange, Section, Speed,
};
use crate::base::Name;

with_class_keys! {
    /// Lays a road. Roads that cross, share a point or end on one another meet in a junction.
    #[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
    #[serde(deny_unknown_fields)]
    pub struct Road {
        /// Its name.
        pub name: Option<Name>,
        /// Two or more places: points, junctions, ports, districts or roads. A road stands for its point nearest to the neighbouring place.
        pub path: Vec<Place>,
        /// The name of a class. Default `"street"`.
        pub class: Option<Name>,
        /// Finds the way over the land between the places. A road without it is never moved.
        #[serde(default)]
        pub route: bool,
        /// What an end that meets nothing becomes. Default `"loop"`.
        #[serde(default)]
        pub ends: Ends,
        /// Other lanes or another speed, along parts of it.
        #[serde(default)]
        pub changes: Vec<RoadChange>,
    }
}

impl Road {
    /// The roads among the places of its path.
    pub fn named_roads(&self) -> impl Iterator<Item = &Name> {
        self.path.iter().filter_map(|place| if let Place::Road(name) = place { Some(name) } else { None })
    }
}

/// What an end that meets nothing becomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ends {
    /// A turning loop.
    #[default]
    Loop,
    /// A gate, where traffic enters and leaves the world.
    Open,
}

/// Marks where a road may join a preset.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Port {
    /// Its name.
    pub name: Option<Name>,
    /// Where it is.
    pub at: Point,
    /// The way out of the preset, in degrees anticlockwise from east.
    pub heading: Degrees,
}
