//! What Lua sees: the global `town`, and the handles, snapshots and streams that its calls return.

mod ground;
mod handle;
mod land;
mod member;
mod network;
mod parcels;
mod random;
mod row;
mod town;

use std::rc::Rc;

use mlua::{Lua, Table, Value};

pub use self::member::Signature;
use self::member::{FromArgument, LuaClass, RawArguments, run_callback, unknown_member};
use self::town::TownApi;
use super::host::Host;
use crate::base::{Failure, Name, Result};

/// The name, description and members of `town` or of another class, for the manual.
pub struct ClassSignature {
    pub name: &'static str,
    pub about: &'static str,
    pub members: Vec<Signature>,
}

/// `town` first, and then the objects that its calls return.
pub fn class_signatures() -> Vec<ClassSignature> {
    fn of<T: LuaClass>() -> ClassSignature {
        ClassSignature {
            name: T::NAME,
            about: T::ABOUT,
            members: T::MEMBERS.iter().map(|member| member.signature).collect(),
        }
    }
    vec![
        of::<TownApi>(),
        of::<super::host::Handle>(),
        of::<land::LuaLand>(),
        of::<network::LuaNetwork>(),
        of::<ground::LuaGround>(),
        of::<parcels::LuaParcels>(),
        of::<random::LuaRandom>(),
    ]
}

/// Gives a VM its `town`, `require` and `math.random`.
pub fn install(lua: &Lua, host: Host) -> Result<Rc<Host>> {
    let host = Rc::new(host);
    lua.set_app_data(host.clone());
    lua.globals().set(TownApi::NAME, town_table(lua)?)?;
    let require = lua.create_function(|lua, name: Value| {
        run_callback(lua, |context| {
            context.host.require(context.vm, &Name::from_argument(name, "require", context)?)
        })
    });
    lua.globals().set("require", require?)?;
    row::install(lua)?;
    random::replace_math_random(lua)?;
    Ok(host)
}

fn town_table(lua: &Lua) -> mlua::Result<Table> {
    let town = lua.create_table()?;
    let identity = town.to_pointer();
    for member in TownApi::MEMBERS {
        let name = member.signature.name;
        let call = lua.create_function(move |lua, arguments: RawArguments| {
            run_callback(lua, |context| {
                if arguments.0.to_pointer() == identity {
                    return Err(Failure::new(format!("`town:{name}` has a colon"))
                        .hint(format!("write `town.{name}`")));
                }
                member.call(&TownApi, "town.", context, arguments)
            })
        });
        town.set(name, call?)?;
    }
    let on_missing_key = lua.create_function(|lua, (_, name): (Value, Value)| {
        run_callback::<()>(lua, |_| Err(unknown_member::<TownApi>("`town`", &name)))
    });
    town.set_metatable(Some(lua.create_table_from([("__index", on_missing_key?)])?))?;
    Ok(town)
}
