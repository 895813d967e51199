//! The calls of the global `town`.

use std::collections::BTreeSet;

use mlua::Value;
use schemars::{JsonSchema, Schema, SchemaGenerator};

use super::ground::GroundView;
use super::land::LandView;
use super::member::{Argument, Class, Context, KeysOf, Member, members};
use super::network::NetworkView;
use super::random::{Noise, Random};
use crate::base::{Kind, Name, Result};
use crate::recipe::{
    self, BakeOptions, District, Export, GradeOptions, Junction, Lake, Lots, Port, River, Road, Scatter,
    Selector, Surface, Terrain, World,
};
use crate::script::host::{Handle, ParamRange, Stamp};
use crate::script::vm::current_line;

/// The one global.
pub struct Town;

impl Class for Town {
    const NAME: &str = "town";
    const ABOUT: &str = "Declares a town and asks about it. When the recipe returns, the town is built.";
    const MEMBERS: &[Member<Self>] = members! { |_, context|
        world(keys: KeysOf<World>) -> "town.Handle" { settle(context, Kind::World, keys) }
        terrain(keys: KeysOf<Terrain>) -> "town.Handle" { settle(context, Kind::Terrain, keys) }
        river(keys: KeysOf<River>) -> "town.Handle" { declare(context, Kind::River, keys) }
        lake(keys: KeysOf<Lake>) -> "town.Handle" { declare(context, Kind::Lake, keys) }
        class(keys: KeysOf<recipe::Class>) -> "town.Handle" { declare(context, Kind::Class, keys) }
        road(keys: KeysOf<Road>) -> "town.Handle" { declare(context, Kind::Road, keys) }
        junction(keys: KeysOf<Junction>) -> "town.Handle" { declare(context, Kind::Junction, keys) }
        /// Removes the movements that a selector picks. One that picks none is an error.
        ban(selector: KeysOf<Selector>) -> "town.Handle" { declare(context, Kind::Ban, selector) }
        /// Keeps the movements that a selector picks, whatever would have removed them.
        force(selector: KeysOf<Selector>) -> "town.Handle" { declare(context, Kind::Force, selector) }
        stamp(keys: KeysOf<Stamp>) -> "town.Handle" { declare(context, Kind::Stamp, keys) }
        port(keys: KeysOf<Port>) -> "town.Handle" { declare(context, Kind::Port, keys) }
        district(keys: KeysOf<District>) -> "town.Handle" { declare(context, Kind::District, keys) }
        lots(keys: KeysOf<Lots>) -> "town.Handle" { declare(context, Kind::Lots, keys) }
        scatter(keys: KeysOf<Scatter>) -> "town.Handle" { declare(context, Kind::Scatter, keys) }
        surface(keys: KeysOf<Surface>) -> "town.Handle" { declare(context, Kind::Surface, keys) }
        /// Chooses the files to write, in place of the default ones.
        export(names: BTreeSet<Export>) -> "" { context.host.export(names).map(|()| Value::Nil) }
        /// Returns the ground and water as declared so far, before any road is graded into them.
        land() -> "town.Land" { context.object(LandView(context.host.land(context.vm)?)) }
        bake(options: KeysOf<BakeOptions>) -> "town.Network" {
            settle(context, Kind::Bake, options)?;
            context.object(NetworkView(context.host.snapshot(context.vm)?))
        }
        grade(options: KeysOf<GradeOptions>) -> "town.Ground" {
            settle(context, Kind::Grade, options)?;
            context.object(GroundView(context.host.snapshot(context.vm)?))
        }
        /// Returns a number, boolean or text that `--set name=value` or the viewer can replace.
        param(name: Name, default: serde_json::Value, range: Range) -> "any" {
            context.row(&context.host.param(&name, default, range.keys())?)
        }
        /// Starts the random stream of that name. Its numbers depend only on the name and the world's seed.
        random(name: Option<Name>) -> "town.Random" {
            context.object(Random::new(context.host.full_name(&name.unwrap_or_default())))
        }
        noise(keys: Option<Noise>) -> "fun(x: number, y: number): number" {
            keys.unwrap_or_default().function(context)
        }
    };
}

/// A parameter's range: `{ min = 1, max = 9 }`, `{ 1, 9 }`, or nothing.
#[derive(JsonSchema)]
#[schemars(untagged, inline, description = "`{ min = 1, max = 9 }`, or `{ 1, 9 }`.")]
enum Range {
    Keys(ParamRange),
    Ends(f64, f64),
    Open,
}

impl Range {
    fn keys(self) -> ParamRange {
        match self {
            Self::Keys(keys) => keys,
            Self::Ends(min, max) => ParamRange { min: Some(min), max: Some(max) },
            Self::Open => ParamRange::default(),
        }
    }
}

impl Argument for Range {
    fn take(value: Value, name: &str, context: &Context<'_>) -> Result<Self> {
        match &value {
            Value::Nil => Ok(Self::Open),
            Value::Table(list) if list.raw_len() > 0 => {
                Argument::take(value, name, context).map(|(min, max)| Self::Ends(min, max))
            }
            _ => Argument::take(value, name, context).map(Self::Keys),
        }
    }

    fn schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<Self>()
    }
}

fn declare<T>(context: &Context<'_>, kind: Kind, keys: KeysOf<T>) -> Result<Value> {
    Handle::to(context.host.declare(context.vm, kind, keys.0, current_line(context.vm.lua))?, context)
}

/// Changes something that a recipe has only one of.
fn settle<T>(context: &Context<'_>, kind: Kind, keys: KeysOf<T>) -> Result<Value> {
    context.host.set(context.vm, &kind.only(), keys.0, current_line(context.vm.lua))?;
    Handle::to(kind.only(), context)
}
