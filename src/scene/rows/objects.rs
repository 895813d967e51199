//! Blocks, lots, buildings, areas and props.

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::{Milli, Xy, xy};
use crate::bake::Network;
use crate::dress::{Prop, Props};
use crate::grade::Pad;
use crate::parcel::{Block, Building, Lot, OpenArea, Parcels, RoofKind};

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

/// A building on its level pad, or on a plinth above it.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Building")]
pub struct BuildingRow<'a> {
    /// Its id.
    pub id: &'a str,
    /// The id of its lot. A placed building has none, nor has a frozen one whose lot was displaced.
    pub lot: Option<&'a str>,
    /// Its use, such as `house` or `shop`.
    #[serde(rename = "use")]
    pub usage: &'a str,
    /// The name of the model that the recipe gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<&'a str>,
    /// Its corners, anticlockwise. The first edge faces the street.
    pub outline: Vec<Xy>,
    /// The height of its ground floor.
    pub z: Milli,
    /// The height of the foot of its walls, which is below the ground all round. From there to `z` is its plinth.
    pub base: Milli,
    /// Metres from the ground floor to the eaves.
    pub height: Milli,
    /// Its floors.
    pub storeys: u8,
    /// Its roof, whose ridge runs along the longer side.
    pub roof: RoofKind,
}

impl<'a> BuildingRow<'a> {
    /// The row of a building on that pad.
    pub fn of(building: &'a Building, pad: Pad, parcels: &'a Parcels) -> Self {
        let main = building.main_mass();
        Self {
            id: &building.id,
            lot: building.lot.map(|lot| &*parcels.lots[lot].id),
            usage: &building.usage,
            model: building.model.as_deref(),
            outline: building.outline.iter().copied().map(xy).collect(),
            z: Milli(pad.z),
            base: Milli(pad.base),
            height: Milli(main.height),
            storeys: main.storeys,
            roof: main.roof,
        }
    }
}

/// Ground that `town.area` reserves.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Area")]
pub struct AreaRow<'a> {
    /// Its name.
    pub id: &'a str,
    /// What it is for: `park`, `square`, `field`, `wood`, `yard` or `clear`.
    #[serde(rename = "use")]
    pub usage: &'a str,
    /// The name of the surface that paves it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub surface: Option<&'a str>,
    /// Its edge, anticlockwise.
    pub outline: Vec<Xy>,
}

impl<'a> AreaRow<'a> {
    /// The row of an area.
    pub fn of(area: &'a OpenArea) -> Self {
        let outline = area.outline.iter().copied().map(xy).collect();
        Self { id: &area.id, usage: &area.usage, surface: area.surface.as_deref(), outline }
    }
}

/// Things of one kind that were placed together.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Props")]
pub struct PropsRow<'a> {
    /// The scatter's name, or that of the built-in group.
    pub name: &'a str,
    /// What they are, such as `tree`, `stop_sign`, `give_way_sign` or `signal`.
    pub kind: &'a str,
    /// Each as `[x, y, z, heading, scale]`. The heading is in degrees anticlockwise from east.
    #[serde(serialize_with = "points")]
    #[schemars(with = "Vec<[Milli; 5]>")]
    pub points: &'a [Prop],
}

impl<'a> PropsRow<'a> {
    /// The row of a group.
    pub fn of(group: &'a Props) -> Self {
        Self { name: &group.name, kind: &group.kind, points: &group.points }
    }
}

fn points<S: Serializer>(props: &[Prop], serializer: S) -> Result<S::Ok, S::Error> {
    let row = |prop: &Prop| [prop.at.x, prop.at.y, prop.at.z, prop.heading, prop.scale].map(Milli);
    serializer.collect_seq(props.iter().map(row))
}
