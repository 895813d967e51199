//! From the network to the [`Parcels`]: blocks, lots and building footprints.

use glam::DVec2;
use schemars::JsonSchema;
use serde::Serialize;

use crate::bake::{Network, RoadIndex};
use crate::base::{Issue, Name, index_type};
use crate::land::Land;
use crate::recipe::Recipe;

index_type!(
    /// A lot of the [`Parcels`].
    LotIndex, Lot
);

/// The land between the roads. Outlines are simple polygons, anticlockwise.
#[derive(Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Parcels {
    pub blocks: Vec<Block>,
    pub lots: Vec<Lot>,
    pub buildings: Vec<Building>,
    pub issues: Vec<Issue>,
}

/// A face of the road graph, less the paved width.
#[derive(Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Block {
    pub id: String,
    pub outline: Vec<DVec2>,
}

/// A plot with street frontage.
#[derive(Debug, PartialEq)]
pub struct Lot {
    /// Its id.
    pub id: String,
    /// The road that it fronts.
    pub road: RoadIndex,
    /// Its use, such as `house`, `shop`, `park` or `square`.
    pub usage: Name,
    /// Its edge.
    pub outline: Vec<DVec2>,
}

/// A building, which grading gives a level pad.
#[derive(Debug, PartialEq)]
pub struct Building {
    /// Its id.
    pub id: String,
    /// Its lot.
    pub lot: LotIndex,
    /// Its four corners. The first edge faces the street.
    pub outline: [DVec2; 4],
    /// Metres from the pad to the eaves.
    pub height: f64,
    /// Its floors.
    pub storeys: u8,
    /// Its roof, whose ridge runs along the longer side.
    pub roof: Roof,
}

/// The form of a roof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Roof {
    Gable,
    Hip,
    Flat,
}

/// The part of a recipe that decides the parcels.
#[derive(Clone, Debug, PartialEq)]
pub struct ParcelSpec {}

impl ParcelSpec {
    /// Picks it out of a recipe. `squares` has a point in each block that is to stay open.
    pub fn of(recipe: &Recipe, squares: &[DVec2]) -> Self {
        let _ = (recipe, squares);
        Self {}
    }
}

/// Divides the land along the roads.
pub fn divide(spec: &ParcelSpec, land: &Land, network: &Network) -> crate::base::Result<Parcels> {
    let _ = (spec, land, network);
    Ok(Parcels::default())
}
