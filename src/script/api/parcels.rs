//! What `town.parcels` returns.

use std::cell::OnceCell;
use std::rc::Rc;

use glam::DVec2;
use mlua::Value;

use super::member::{CallContext, LuaClass, Member, members};
use crate::base::Result;
use crate::base::geometry::{Bounds, BoxIndex, polygon};
use crate::parcel::Parcels;
use crate::pipeline::{Depth, Town};
use crate::recipe::Point;
use crate::scene::rows::{AreaRow, BuildingRow, LotRow};
use crate::script::host::Snapshot;

/// A snapshot's lots, buildings and areas, as Lua sees them.
pub struct LuaParcels {
    snapshot: Rc<Snapshot>,
    lots: OutlineFinder,
    buildings: OutlineFinder,
}

impl LuaClass for LuaParcels {
    const NAME: &str = "Parcels";
    const ABOUT: &str = "The lots, buildings and areas of what had been declared when `town.parcels` was called. \
        Their rows are those of `objects.json`.";
    const MEMBERS: &[Member<Self>] = members! { |this, context|
        /// Every lot.
        lots() -> "town.LotRow[]" {
            let town = this.town(context, Depth::Parcels)?;
            context.rows(parcels(&town).lots.iter().map(|lot| LotRow::of(lot, &town.network)))
        }
        /// Every building.
        buildings() -> "town.BuildingRow[]" {
            let town = this.town(context, Depth::Ground)?;
            context.rows((0..parcels(&town).buildings.len()).map(|number| building_row(&town, number)))
        }
        /// Every reserved area.
        areas() -> "town.AreaRow[]" {
            context.rows(parcels(&*this.town(context, Depth::Parcels)?).areas.iter().map(AreaRow::of))
        }
        /// The lot under a point, or nil.
        lot(at: Point) -> "town.LotRow?" {
            let town = this.town(context, Depth::Parcels)?;
            let lots = &parcels(&town).lots;
            let found = this.lots.find(lots, |lot| &lot.outline, at.xy);
            found.map_or(Ok(Value::Nil), |number| context.row(&LotRow::of(&lots[number], &town.network)))
        }
        /// The building at a point, or nil.
        building(at: Point) -> "town.BuildingRow?" {
            let town = this.town(context, Depth::Ground)?;
            let found = this.buildings.find(&parcels(&town).buildings, |building| &building.outline, at.xy);
            found.map_or(Ok(Value::Nil), |number| context.row(&building_row(&town, number)))
        }
    };
}

impl LuaParcels {
    pub fn new(snapshot: Rc<Snapshot>) -> Self {
        Self { snapshot, lots: OutlineFinder::default(), buildings: OutlineFinder::default() }
    }

    fn town(&self, context: &CallContext<'_>, depth: Depth) -> Result<Rc<Town>> {
        context.host.town(context.vm, &self.snapshot, depth)
    }
}

fn parcels(town: &Town) -> &Parcels {
    town.parcels.as_ref().expect("the town is built as far as its parcels")
}

fn building_row(town: &Town, number: usize) -> BuildingRow<'_> {
    let ground = town.ground.as_ref().expect("the town is built as far as its ground");
    BuildingRow::of(&parcels(town).buildings[number], ground.pads[number], parcels(town))
}

/// Finds things by a point in their outlines. It indexes them at the first question.
#[derive(Default)]
struct OutlineFinder(OnceCell<BoxIndex>);

impl OutlineFinder {
    fn find<T>(&self, things: &[T], outline: fn(&T) -> &[DVec2], at: DVec2) -> Option<usize> {
        let boxes = || BoxIndex::new(things.iter().map(|thing| Bounds::of(outline(thing).iter().copied())));
        let near = self.0.get_or_init(boxes).touching(Bounds::of([at]));
        near.filter(|&number| polygon::contains(outline(&things[number]), at)).min()
    }
}
