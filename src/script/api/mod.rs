//! What Lua sees: the global `town`, and the handles, snapshots and streams that its calls return.

mod ground;
mod handle;
mod land;
mod member;
mod network;
mod random;
mod row;
mod town;

use std::rc::Rc;

use mlua::{Lua, Table, Value};

pub use self::member::Signature;
use self::member::{Argument, Arguments, Class, enter, unknown_member};
use self::town::Town;
use super::host::Host;
use crate::base::{Failure, Name, Result};

/// What the manual says of `town`, or of a kind of object.
pub struct Outline {
    pub name: &'static str,
    pub about: &'static str,
    pub members: Vec<Signature>,
}

/// `town` first, and then the objects that its calls return.
pub fn outlines() -> Vec<Outline> {
    fn of<T: Class>() -> Outline {
        Outline {
            name: T::NAME,
            about: T::ABOUT,
            members: T::MEMBERS.iter().map(|member| member.signature).collect(),
        }
    }
    vec![
        of::<Town>(),
        of::<super::host::Handle>(),
        of::<land::LandView>(),
        of::<network::NetworkView>(),
        of::<ground::GroundView>(),
        of::<random::Random>(),
    ]
}

/// Gives a VM its `town`, `require` and `math.random`.
pub fn install(lua: &Lua, host: Host) -> Result<Rc<Host>> {
    let host = Rc::new(host);
    lua.set_app_data(host.clone());
    lua.globals().set(Town::NAME, town_table(lua)?)?;
    let require = lua.create_function(|lua, name: Value| {
        enter(lua, |context| context.host.require(context.vm, &Name::take(name, "require", context)?))
    });
    lua.globals().set("require", require?)?;
    row::install(lua)?;
    random::replace_math_random(lua)?;
    Ok(host)
}

fn town_table(lua: &Lua) -> mlua::Result<Table> {
    let town = lua.create_table()?;
    let identity = town.to_pointer();
    for member in Town::MEMBERS {
        let name = member.signature.name;
        let call = lua.create_function(move |lua, arguments: Arguments| {
            enter(lua, |context| {
                if arguments.0.to_pointer() == identity {
                    return Err(Failure::new(format!("`town:{name}` has a colon"))
                        .hint(format!("write `town.{name}`")));
                }
                member.call(&Town, "town.", context, arguments)
            })
        });
        town.set(name, call?)?;
    }
    let refuse = lua.create_function(|lua, (_, name): (Value, Value)| {
        enter::<()>(lua, |_| Err(unknown_member::<Town>("`town`", &name)))
    });
    town.set_metatable(Some(lua.create_table_from([("__index", refuse?)])?))?;
    Ok(town)
}
