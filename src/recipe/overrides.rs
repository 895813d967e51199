//! `town.street` and `town.lot`: changes to what was generated at a place.

use schemars::JsonSchema;
use serde::Deserialize;

use super::class::{ClassValues, with_class_keys};
use super::section::SectionKeys;
use super::{
    Crossing, DesignVehicle, Distance, Grade, LaneCount, LaneWidth, Margin, Point, Rank, RoofKind, Section,
    Speed, Storeys,
};
use crate::base::Name;

/// Metres from its point within which an override looks for something to change.
pub const OVERRIDE_REACH: f64 = 15.0;

with_class_keys! {
    /// Removes, names or restyles the generated stretch of street at a point.
    #[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
    #[serde(deny_unknown_fields)]
    pub struct StreetOverride {
        /// A point within 15 m of the stretch's middle line.
        pub at: Point,
        /// Takes the stretch out.
        #[serde(default)]
        pub remove: bool,
        /// The stretch's new name. Several stretches may share one.
        pub name: Option<Name>,
        /// The name of a class. Default: the one that it has.
        pub class: Option<Name>,
    }
}

/// Changes the lot under a point, and the building on it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LotOverride {
    /// Its name.
    pub name: Option<Name>,
    /// A point on the lot, or within 15 m of it.
    pub at: Point,
    /// Its use, such as `house`, `shop`, `office` or `park`. Any name will do.
    #[serde(rename = "use")]
    pub usage: Option<Name>,
    /// The floors of its building.
    pub storeys: Option<Storeys>,
    /// The roof of its building.
    pub roof: Option<RoofKind>,
    /// The name of the model that an engine should show for its building. It is written to `objects.json`.
    pub model: Option<Name>,
    /// False leaves the lot empty, and true builds on it whatever its use.
    pub building: Option<bool>,
}
