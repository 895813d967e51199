//! Blocks, lots, buildings and props.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Milli, Xy, xy};
use crate::bake::Network;
use crate::dress::Prop;
use crate::parcel::{Block, Building, Lot, Parcels, Roof};

/// The land that roads enclose, less their paved width.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Block")]
pub struct BlockRow<'a> {
    /// Its id.
    pub id: &'a str,
    /// Its edge, anticlockwise.
    pub outline: Vec<Xy>,
}

impl<'a> BlockRow<'a> {
    /// The row of a block.
    pub fn of(block: &'a Block) -> Self {
        Self { id: &block.id, outline: block.outline.iter().copied().map(xy).collect() }
    }
}

/// A plot with street frontage.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Lot")]
pub struct LotRow<'a> {
    /// Its id.
    pub id: &'a str,
    /// The id of the road that it fronts.
    pub road: &'a str,
    /// Its use, such as `house`, `shop`, `park` or `square`.
    #[serde(rename = "use")]
    pub usage: &'a str,
    /// Its edge, anticlockwise.
    pub outline: Vec<Xy>,
}

impl<'a> LotRow<'a> {
    /// The row of a lot.
    pub fn of(lot: &'a Lot, network: &'a Network) -> Self {
        let outline = lot.outline.iter().copied().map(xy).collect();
        Self { id: &lot.id, road: &network.roads[lot.road].id, usage: &lot.usage, outline }
    }
}

/// A building on its level pad.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Building")]
pub struct BuildingRow<'a> {
    /// Its id.
    pub id: &'a str,
    /// The id of its lot.
    pub lot: &'a str,
    /// Its corners, anticlockwise. The first edge faces the street.
    pub outline: [Xy; 4],
    /// The height of its pad.
    pub z: Milli,
    /// Metres from the pad to the eaves.
    pub height: Milli,
    /// Its floors.
    pub storeys: u8,
    /// Its roof, whose ridge runs along the longer side.
    pub roof: Roof,
}

impl<'a> BuildingRow<'a> {
    /// The row of a building whose pad is at that height.
    pub fn of(building: &'a Building, pad: f64, parcels: &'a Parcels) -> Self {
        Self {
            id: &building.id,
            lot: &parcels.lots[building.lot].id,
            outline: building.outline.map(xy),
            z: Milli(pad),
            height: Milli(building.height),
            storeys: building.storeys,
            roof: building.roof,
        }
    }
}

/// `[x, y, z, heading, scale]`. The heading is in degrees anticlockwise from east.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Prop")]
pub struct PropRow([Milli; 5]);

impl PropRow {
    /// The row of a placed thing.
    pub fn of(prop: &Prop) -> Self {
        Self([prop.at.x, prop.at.y, prop.at.z, prop.heading, prop.scale].map(Milli))
    }
}
