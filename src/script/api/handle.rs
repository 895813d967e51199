//! What Lua can do with the handle that a declaration returns.

use std::collections::BTreeMap;

use mlua::Value;

use super::member::{CallContext, KeysOf, LuaClass, Member, members, run_callback};
use crate::base::{DeclarationId, Failure, Kind, Name, Result};
use crate::recipe::{Point, Port};
use crate::script::host::{Handle, Host, port_id};
use crate::script::vm::current_line;

impl Handle {
    /// A handle to a declaration of the running recipe or preset.
    pub fn create(id: DeclarationId, context: &CallContext<'_>) -> Result<Value> {
        let scope = context.host.scope().id;
        context.object(Self { id, scope, is_stamp_port: false })
    }

    fn no_such_field(&self, field: &str) -> Failure {
        Failure::new(format!("{} has no `{field}`", self.label()))
    }

    fn port(&self, host: &Host) -> Result<Port> {
        let (name, scope) = (&self.id(host)?.name, host.scope());
        scope.recipe.ports.get(name).cloned().map_or_else(|| scope.stamps.port(name), Ok)
    }

    fn point(&self, host: &Host) -> Result<Point> {
        let id = self.id(host)?;
        if id.kind == Kind::Port {
            return Ok(self.port(host)?.at);
        }
        host.expect_declared(id)?;
        let scope = host.scope();
        match id.kind {
            Kind::Junction => Ok(scope.recipe.junctions[&id.name].at),
            Kind::Stamp => Ok(scope.stamps.placement(&id.name)?.at),
            Kind::District => Ok(Point { xy: scope.recipe.districts[&id.name].middle(), z: None }),
            _ => Err(self.no_such_field("at")),
        }
    }

    /// A table of port handles, in which a misspelt name is an error and not nil.
    fn ports(&self, context: &CallContext<'_>) -> Result<Value> {
        let DeclarationId { kind: Kind::Stamp, name: stamp } = self.id(context.host)?.clone() else {
            return Err(self.no_such_field("ports"));
        };
        let (lua, contents) = (context.vm.lua, context.host.scope().stamps.get(&stamp)?.contents.clone());
        let ports = lua.create_table()?;
        for port in contents.ports() {
            let handle = Self { id: port_id(&stamp, port), scope: self.scope, is_stamp_port: true };
            ports.raw_set(&**port, context.object(handle)?)?;
        }
        let on_missing_key = lua.create_function(move |lua, (_, port): (Value, Value)| {
            // `ipairs` asks for position 1, and expects nil.
            let Some(port) = port.as_string() else { return Ok(()) };
            run_callback(lua, |_| contents.port(&stamp, &port.to_string_lossy()).map(drop))
        })?;
        ports.set_metatable(Some(lua.create_table_from([("__index", on_missing_key)])?))?;
        Ok(Value::Table(ports))
    }
}

impl LuaClass for Handle {
    const NAME: &str = "Handle";
    const ABOUT: &str = "What a declaration returns. It goes wherever the thing's name or place does, and \
        whatever names it follows when it moves.";
    const MEMBERS: &[Member<Self>] = members! { |this, context|
        /// Its name. One declared without a name is numbered, as `road#1`.
        name -> "string" { context.pack(&*this.id.name) }
        /// Where a junction, stamp or port is, or the middle of a district.
        at -> "town.Point" {
            let Point { xy, z } = this.point(context.host)?;
            context.pack([xy.x, xy.y].into_iter().chain(z).collect::<Vec<_>>())
        }
        /// The way out of a port, in degrees anticlockwise from east.
        heading -> "number" {
            if this.id.kind != Kind::Port {
                return Err(this.no_such_field("heading"));
            }
            context.pack(this.port(context.host)?.heading.get())
        }
        /// The ports of a stamp, by name.
        ports -> "table<string, town.Handle>" { this.ports(context) }
        /// Changes the keys given, keeps the rest, and returns the handle.
        set(keys: KeysOf<BTreeMap<Name, serde_json::Value>>) -> "town.Handle" {
            context.host.set(context.vm, this.editable_id(context.host)?, keys.0, current_line(context.vm.lua))?;
            context.object(this.clone())
        }
        /// Takes the declaration back. The world and the terrain return to their defaults.
        remove() -> "" {
            context.host.remove(context.vm, this.editable_id(context.host)?).map(|()| Value::Nil)
        }
    };

    fn label(&self) -> String {
        self.describe()
    }
}
