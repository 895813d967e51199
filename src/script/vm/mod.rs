//! A Lua VM that is sandboxed, gives the same results everywhere, and can be stopped.

mod fault;
mod matcher;
mod maths;
mod patterns;

use std::io::Write;

use mlua::chunk::ChunkMode;
use mlua::{Function, HookTriggers, IntoLuaMulti, Lua, LuaOptions, LuaString, StdLib, Table, Value, VmState};

pub use fault::current_line;

use super::trail::Trail;
use crate::base::{Cancel, Failure, Result, limits};

/// Instructions between two looks at the cancel flag: some tens of microseconds.
const POLL_EVERY: u32 = 5_000;

/// Lua's own `xpcall`, and the handler that finds an error's line before the stack unwinds.
struct Guard {
    xpcall: Function,
    handler: Function,
}

/// A fresh Lua state.
pub fn start(cancel: &Cancel, trail: &Trail) -> Result<Lua> {
    let libraries = StdLib::TABLE | StdLib::STRING | StdLib::MATH | StdLib::UTF8 | StdLib::COROUTINE;
    let lua = Lua::new_with(libraries, LuaOptions::new())?;
    lua.set_memory_limit(limits::SCRIPT_MEMORY)?;
    let handler =
        lua.create_function(|lua, error| Ok(Value::Error(Box::new(fault::thrown(lua, error).into()))))?;
    lua.set_app_data(Guard { xpcall: lua.globals().get("xpcall")?, handler });
    lua.set_app_data(trail.clone());
    lua.set_app_data(cancel.clone());
    maths::install(&lua)?;
    let vm = Vm { lua: &lua };
    let helpers = vm.sandbox_helpers()?;
    vm.built_in("order", include_str!("order.lua"))?.call::<()>(())?;
    let disarm: Function = vm.built_in("sandbox", include_str!("sandbox.lua"))?.call(helpers)?;
    patterns::install(&lua)?;
    lua.set_global_hook(HookTriggers::new().every_nth_instruction(POLL_EVERY), move |lua, _| {
        poll(lua).map(|()| VmState::Continue).inspect_err(|_| drop(disarm.call::<()>(())))
    })?;
    Ok(lua)
}

/// Compiles and calls Lua in a state that [`start`] made.
#[derive(Clone, Copy)]
pub struct Vm<'a> {
    pub lua: &'a Lua,
}

impl Vm<'_> {
    /// Compiles one of the user's files.
    pub fn compile(&self, file: &str, source: &[u8]) -> Result<Function> {
        // The line break stays, so that a `#!` line shifts no line number.
        let shebang = if source.starts_with(b"#") {
            source.iter().take_while(|&&byte| byte != b'\n').count()
        } else {
            0
        };
        let chunk = self.lua.load(&source[shebang..]).set_name(format!("{}{file}", fault::USER_CHUNK));
        chunk.set_mode(ChunkMode::Text).into_function().map_err(|error| fault::syntax(file, error))
    }

    /// Compiles Lua from inside the binary. Its errors are laid at the user's line that led to them.
    pub fn built_in(&self, name: &str, source: &str) -> Result<Function> {
        Ok(self.lua.load(source).set_name(format!("={name}")).into_function()?)
    }

    /// Calls a function and returns its first result. A failure names the line where it arose.
    pub fn call(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<Value> {
        let guard = self.lua.app_data_ref::<Guard>().expect("every state has a guard");
        match guard.xpcall.call((function, &guard.handler, arguments))? {
            (true, result) => Ok(result),
            (false, error) => Err(fault::thrown(self.lua, error)),
        }
    }

    /// What `sandbox.lua` cannot do in Lua.
    fn sandbox_helpers(&self) -> mlua::Result<Table> {
        let lua = self.lua;
        let helpers = lua.create_table()?;
        helpers.set("raw_next", lua.globals().get::<Function>("next")?)?;
        helpers.set("memory_limit", limits::SCRIPT_MEMORY)?;
        helpers.set(
            "refuse_memory",
            lua.create_function(|_, ()| Err::<(), _>(fault::out_of_memory().into()))?,
        )?;
        helpers.set("poll", lua.create_function(|lua, ()| poll(lua))?)?;
        helpers.set("is_cancelled", lua.create_function(|lua, ()| Ok(check_cancel(lua).is_err()))?)?;
        let plain_error = lua.create_function(|lua, error| match error {
            Value::Error(error) => lua.pack(Failure::from(*error).to_string()),
            other => Ok(other),
        });
        helpers.set("plain_error", plain_error?)?;
        let write = lua.create_function(|_, line: LuaString| {
            // A closed terminal is no reason to fail a build.
            let _ = std::io::stderr().write_all(&line.as_bytes());
            Ok(())
        });
        helpers.set("write", write?)?;
        Ok(helpers)
    }
}

/// Notes where the script is, for a failure that cannot say, and fails if it should stop.
pub fn poll(lua: &Lua) -> mlua::Result<()> {
    if let (Some(trail), Some(line)) = (lua.app_data_ref::<Trail>(), current_line(lua)) {
        trail.steps().line = Some(line);
    }
    Ok(check_cancel(lua)?)
}

fn check_cancel(lua: &Lua) -> Result<()> {
    lua.app_data_ref::<Cancel>().map_or(Ok(()), |cancel| cancel.check())
}
