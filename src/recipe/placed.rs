//! `town.building` and `town.area`: things that stand exactly where the recipe puts them.

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Area, BuildingSide, Degrees, Length, Pair, Point, Storeys};
use crate::base::{Failure, Name, Result};

/// Stands a building exactly there. Generated streets, lots, routes and trees make room for it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PlacedBuilding {
    /// Its name, which is its id.
    pub name: Option<Name>,
    /// Its middle.
    pub at: Option<Point>,
    /// `{ w, d }` in metres, with `w` along the direction `rotate`, or one number for a square.
    pub size: Option<Pair<BuildingSide>>,
    /// Degrees anticlockwise from east. Default 0.
    pub rotate: Option<Degrees>,
    /// Its corners in order, in place of `at` and `size`.
    pub outline: Option<Vec<Point>>,
    /// Its use, such as `house`, `shop` or `church`. Any name will do. Default `"house"`.
    #[serde(rename = "use")]
    pub usage: Option<Name>,
    /// Its floors. Default: as many as fit its `height`, or 2.
    pub storeys: Option<Storeys>,
    /// Metres from its ground floor to its eaves. Default: by its storeys and use.
    pub height: Option<Length>,
    /// Its roof. Only a rectangle can have a pitched one. Default: `"gable"` on a low rectangle, or else `"flat"`.
    pub roof: Option<RoofKind>,
    /// The name of the model that an engine should show for it. It is written to `objects.json`.
    pub model: Option<Name>,
}

impl PlacedBuilding {
    /// Its corners, anticlockwise.
    pub fn footprint(&self) -> Result<Vec<DVec2>> {
        match self {
            Self { at: Some(at), size: Some(size), outline: None, rotate, .. } => {
                let (width, depth) = size.get();
                let half = DVec2::new(width.get(), depth.get()) / 2.0;
                let turn = DVec2::from_angle(rotate.map_or(0.0, Degrees::get).to_radians());
                let corners = [-half, half.with_y(-half.y), half, half.with_x(-half.x)];
                Ok(corners.map(|corner| at.xy + turn.rotate(corner)).into())
            }
            Self { outline: Some(corners), at: None, size: None, rotate: None, .. } => {
                let area = Area::polygon(corners.iter().map(|corner| corner.xy).collect());
                Ok(area.map_err(|failure| failure.during("`outline`"))?.outline().to_vec())
            }
            _ => Err(Failure::new("the building has no footprint, or two")
                .hint("give `at` and `size`, with `rotate` if you like, or else `outline` alone")),
        }
    }
}

/// The form of a roof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
#[schemars(rename = "Roof")]
pub enum RoofKind {
    Gable,
    Hip,
    Flat,
}

/// Reserves ground. No generated street, route, lot or building enters it.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReservedArea {
    /// Its name, which is its id.
    pub name: Option<Name>,
    /// What it covers.
    pub area: Area,
    /// What it is for. Default `"clear"`.
    #[serde(default, rename = "use")]
    pub usage: AreaUse,
    /// The name of the surface that paves it. No tree stands on paving.
    pub surface: Option<Name>,
}

/// What reserved ground is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AreaUse {
    /// Grass, where a scatter's trees stand thinly.
    Park,
    /// An open place. Near a district's middle, it becomes the district's centre.
    Square,
    /// Farmland, without trees.
    Field,
    /// Ground where a scatter's trees stand closely, with no clearings.
    Wood,
    /// Working ground, without trees.
    Yard,
    /// Bare ground for the level's own content.
    #[default]
    Clear,
}
