//! Lua's maths library on `libm`, whose results do not depend on the CPU or the C library.

use mlua::{Lua, Table};

pub fn install(lua: &Lua) -> mlua::Result<()> {
    let math: Table = lua.globals().get("math")?;
    let unary = |name: &str, function: fn(f64) -> f64| {
        math.set(name, lua.create_function(move |_, x: f64| Ok(function(x)))?)
    };
    unary("sin", libm::sin)?;
    unary("cos", libm::cos)?;
    unary("tan", libm::tan)?;
    unary("asin", libm::asin)?;
    unary("acos", libm::acos)?;
    unary("exp", libm::exp)?;
    // Lua 5.4 keeps these from 5.3, depending on how it is compiled.
    unary("sinh", libm::sinh)?;
    unary("cosh", libm::cosh)?;
    unary("tanh", libm::tanh)?;
    unary("log10", libm::log10)?;
    math.set("pow", lua.create_function(|_, (x, y): (f64, f64)| Ok(libm::pow(x, y)))?)?;
    let atan = lua.create_function(|_, (y, x): (f64, Option<f64>)| Ok(libm::atan2(y, x.unwrap_or(1.0))))?;
    math.set("atan2", &atan)?;
    math.set("atan", atan)?;
    math.set("log", lua.create_function(|_, (x, base): (f64, Option<f64>)| Ok(logarithm(x, base)))?)
}

fn logarithm(x: f64, base: Option<f64>) -> f64 {
    match base {
        None => libm::log(x),
        Some(2.0) => libm::log2(x),
        Some(10.0) => libm::log10(x),
        Some(base) => libm::log(x) / libm::log(base),
    }
}
