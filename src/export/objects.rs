//! `objects.json`.

use std::io;

use schemars::JsonSchema;

use super::context::Output;
use super::json::{FORMAT_VERSION, JsonObjectWriter};
use crate::scene::rows::{AreaRow, BlockRow, BuildingRow, LotRow, PropsRow};
use crate::scene::view::DressedView;

/// What stands between the roads of a town. Metres, with x east, y north and z up.
#[derive(JsonSchema)]
#[schemars(rename = "objects.json")]
#[expect(dead_code, reason = "the file is streamed, so this only describes it")]
pub(super) struct ObjectsFile<'a> {
    /// The version of this layout.
    format: u32,
    blocks: Vec<BlockRow<'a>>,
    lots: Vec<LotRow<'a>>,
    buildings: Vec<BuildingRow<'a>>,
    areas: Vec<AreaRow<'a>>,
    props: Vec<PropsRow<'a>>,
}

pub(super) fn write(view: DressedView, out: &mut dyn Output) -> io::Result<()> {
    let (parcels, pads, props) = (view.parcels, &view.ground.pads, view.props);
    let mut file = JsonObjectWriter::open(out, "format", FORMAT_VERSION)?;
    file.rows("blocks", parcels.blocks.len(), |index| BlockRow::of(&parcels.blocks[index]))?;
    file.rows("lots", parcels.lots.len(), |index| LotRow::of(&parcels.lots[index], view.roads.network))?;
    file.rows("buildings", pads.len(), |index| {
        BuildingRow::of(&parcels.buildings[index], pads[index], parcels)
    })?;
    file.rows("areas", parcels.areas.len(), |index| AreaRow::of(&parcels.areas[index]))?;
    file.rows("props", props.len(), |index| PropsRow::of(&props[index]))?;
    file.close()
}
