//! The calls of the global `town`.

use std::collections::BTreeSet;

use mlua::Value;
use schemars::{JsonSchema, Schema, SchemaGenerator};

use super::ground::LuaGround;
use super::land::LuaLand;
use super::member::{CallContext, FromArgument, KeysOf, LuaClass, Member, members};
use super::network::LuaNetwork;
use super::parcels::LuaParcels;
use super::random::{LuaRandom, NoiseOptions};
use crate::base::{Kind, Name, Result};
use crate::recipe::{
    self, BakeOptions, District, Export, GradeOptions, Junction, Lake, LotOverride, Lots, MidBlockCrosswalk,
    PlacedBuilding, Port, ReservedArea, River, Road, Scatter, Selector, StreetOverride, Surface, Terrain,
    World,
};
use crate::script::data::PlainData;
use crate::script::host::{Handle, ParamRange, StampKeys};
use crate::script::vm::current_line;

/// The global `town` table.
pub struct TownApi;

impl LuaClass for TownApi {
    const NAME: &str = "town";
    const ABOUT: &str = "Declares a town and asks about it. When the recipe returns, the town is built.";
    const MEMBERS: &[Member<Self>] = members! { |_, context|
        world(keys: KeysOf<World>) -> "town.Handle" { configure(context, Kind::World, keys) }
        terrain(keys: KeysOf<Terrain>) -> "town.Handle" { configure(context, Kind::Terrain, keys) }
        river(keys: KeysOf<River>) -> "town.Handle" { declare(context, Kind::River, keys) }
        lake(keys: KeysOf<Lake>) -> "town.Handle" { declare(context, Kind::Lake, keys) }
        class(keys: KeysOf<recipe::Class>) -> "town.Handle" { declare(context, Kind::Class, keys) }
        road(keys: KeysOf<Road>) -> "town.Handle" { declare(context, Kind::Road, keys) }
        junction(keys: KeysOf<Junction>) -> "town.Handle" { declare(context, Kind::Junction, keys) }
        crosswalk(keys: KeysOf<MidBlockCrosswalk>) -> "town.Handle" {
            let mut keys = keys;
            PlainData::Keys(keys.0.clone()).read::<MidBlockCrosswalk>()?;
            keys.0.insert("crosswalks".into(), PlainData::Boolean(true));
            declare(context, Kind::Junction, keys)
        }
        /// Removes the movements that a selector picks. One that picks none is an error.
        ban(selector: KeysOf<Selector>) -> "town.Handle" { declare(context, Kind::Ban, selector) }
        /// Keeps the movements that a selector picks, whatever would have removed them.
        force(selector: KeysOf<Selector>) -> "town.Handle" { declare(context, Kind::Force, selector) }
        stamp(keys: KeysOf<StampKeys>) -> "town.Handle" { declare(context, Kind::Stamp, keys) }
        port(keys: KeysOf<Port>) -> "town.Handle" { declare(context, Kind::Port, keys) }
        district(keys: KeysOf<District>) -> "town.Handle" { declare(context, Kind::District, keys) }
        lots(keys: KeysOf<Lots>) -> "town.Handle" { declare(context, Kind::Lots, keys) }
        street(keys: KeysOf<StreetOverride>) -> "town.Handle" { declare(context, Kind::Street, keys) }
        lot(keys: KeysOf<LotOverride>) -> "town.Handle" { declare(context, Kind::Lot, keys) }
        building(keys: KeysOf<PlacedBuilding>) -> "town.Handle" { declare(context, Kind::Building, keys) }
        area(keys: KeysOf<ReservedArea>) -> "town.Handle" { declare(context, Kind::Area, keys) }
        scatter(keys: KeysOf<Scatter>) -> "town.Handle" { declare(context, Kind::Scatter, keys) }
        surface(keys: KeysOf<Surface>) -> "town.Handle" { declare(context, Kind::Surface, keys) }
        /// Chooses the files to write, in place of the default ones.
        export(names: BTreeSet<Export>) -> "" { context.host.export(names).map(|()| Value::Nil) }
        /// Returns the ground and water as declared so far, before any road is graded into them.
        land() -> "town.Land" { context.object(LuaLand(context.host.land(context.vm)?)) }
        bake(options: KeysOf<BakeOptions>) -> "town.Network" {
            configure(context, Kind::Bake, options)?;
            context.object(LuaNetwork(context.host.snapshot(context.vm)?))
        }
        grade(options: KeysOf<GradeOptions>) -> "town.Ground" {
            configure(context, Kind::Grade, options)?;
            context.object(LuaGround(context.host.snapshot(context.vm)?))
        }
        /// Returns the lots, buildings and areas as declared so far.
        parcels() -> "town.Parcels" { context.object(LuaParcels::new(context.host.snapshot(context.vm)?)) }
        /// Returns a number, boolean or text that `--set name=value` or the viewer can replace.
        param(name: Name, default: serde_json::Value, range: ParamRangeArgument) -> "any" {
            context.row(&context.host.param(&name, default, range.keys())?)
        }
        /// Starts the random stream of that name. Its numbers depend only on the name and the world's seed.
        random(name: Option<Name>) -> "town.Random" {
            context.object(LuaRandom::new(context.host.qualified_name(&name.unwrap_or_default())))
        }
        noise(keys: Option<NoiseOptions>) -> "fun(x: number, y: number): number" {
            keys.unwrap_or_default().function(context)
        }
    };
}

/// A parameter's range: `{ min = 1, max = 9 }`, `{ 1, 9 }`, or nothing.
#[derive(JsonSchema)]
#[schemars(untagged, inline, description = "`{ min = 1, max = 9 }`, or `{ 1, 9 }`.")]
enum ParamRangeArgument {
    Keys(ParamRange),
    Ends(f64, f64),
    Unbounded,
}

impl ParamRangeArgument {
    fn keys(self) -> ParamRange {
        match self {
            Self::Keys(keys) => keys,
            Self::Ends(min, max) => ParamRange { min: Some(min), max: Some(max) },
            Self::Unbounded => ParamRange::default(),
        }
    }
}

impl FromArgument for ParamRangeArgument {
    fn from_argument(value: Value, name: &str, context: &CallContext<'_>) -> Result<Self> {
        match &value {
            Value::Nil => Ok(Self::Unbounded),
            Value::Table(list) if list.raw_len() > 0 => {
                FromArgument::from_argument(value, name, context).map(|(min, max)| Self::Ends(min, max))
            }
            _ => FromArgument::from_argument(value, name, context).map(Self::Keys),
        }
    }

    fn schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<Self>()
    }
}

fn declare<T>(context: &CallContext<'_>, kind: Kind, keys: KeysOf<T>) -> Result<Value> {
    Handle::create(context.host.declare(context.vm, kind, keys.0, current_line(context.vm.lua))?, context)
}

/// Sets keys of a declaration that a recipe has only one of, such as the world.
fn configure<T>(context: &CallContext<'_>, kind: Kind, keys: KeysOf<T>) -> Result<Value> {
    context.host.set(context.vm, &kind.only(), keys.0, current_line(context.vm.lua))?;
    Handle::create(kind.only(), context)
}
