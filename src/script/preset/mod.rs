//! Finds and loads presets: the user's own first, then those built in.

mod toml;

use std::collections::BTreeSet;
use std::mem::discriminant;

use mlua::Function;
use serde::de::Error;

use super::data::{Data, Keys, Misread, Step};
use super::files::Folder;
use super::vm::Vm;
use crate::base::text::did_you_mean;
use crate::base::{Failure, Result, Source};

/// The subfolder beside a recipe that holds its own presets.
const FOLDER: &str = "presets";

macro_rules! embedded {
    ($($file:literal),*) => { &[$(($file, include_str!(concat!("../../../presets/", $file)))),*] };
}

/// File names and contents.
const BUILT_IN: &[(&str, &str)] = embedded!(
    "crossroads.toml",
    "cul_de_sac.lua",
    "hairpin.lua",
    "roundabout.lua",
    "signal_crossroads.lua",
    "slip_lane.lua",
    "staggered.lua",
    "t_junction.toml",
    "town_square.lua",
    "y_fork.toml"
);

/// A piece of town in its own coordinates, ready to be stamped.
pub struct Preset {
    pub body: Body,
    /// Its parameters and their defaults.
    pub params: Keys,
    /// The comment that its file starts with.
    pub about: String,
    pub is_built_in: bool,
}

/// What makes a preset's declarations.
pub enum Body {
    Lua(Function),
    Toml(Vec<toml::Table>),
}

impl Preset {
    /// The names of all presets that a recipe in this folder can stamp.
    pub fn names(folder: &Folder) -> BTreeSet<String> {
        let own = folder.list(FOLDER.as_ref());
        let files = own.iter().map(String::as_str).chain(BUILT_IN.iter().map(|(file, _)| *file));
        files.filter_map(split_extension).map(|(name, _)| name.into()).collect()
    }

    pub fn load(vm: Vm<'_>, folder: &Folder, name: &str) -> Result<Self> {
        let (file, source, is_built_in) = find(folder, name)?;
        let text = String::from_utf8_lossy(&source);
        let (body, params) = match split_extension(&file) {
            Some((_, Language::Toml)) => (Body::Toml(toml::parse(&file, &source, is_built_in)?), Keys::new()),
            _ if is_built_in => read_lua(vm, &vm.built_in(&file, &text)?)?,
            _ => read_lua(vm, &vm.compile(&file, &source)?).map_err(|failure| {
                // What the file returns is at fault, and `return` comes last.
                let line = text.lines().enumerate().filter(|(_, line)| line.starts_with("return")).last();
                failure.at(Source {
                    file: file.as_str().into(),
                    line: line.map_or(1, |(index, _)| index as u32 + 1),
                })
            })?,
        };
        Ok(Self { body, params, about: first_comment(&text), is_built_in })
    }

    /// The defaults with the given values in their place. Each must be of its default's type.
    pub fn settle(&self, name: &str, given: Data) -> Result<Keys> {
        let in_params = |error: Misread| error.under(Step::Key("params".into()));
        let mut params = self.params.clone();
        for (key, value) in given.into_keys().map_err(in_params)? {
            let Some(default) = params.get_mut(&key) else {
                return Err(Failure::new(format!("preset `{name}` has no parameter `{key}`"))
                    .hint(did_you_mean(&key, self.params.keys().map(|key| &**key))));
            };
            *default = like(default, value).map_err(|error| in_params(error.under(Step::Key(key))))?;
        }
        Ok(params)
    }
}

/// The value, if it is of the default's type. A default of false stands for "none" and takes anything.
fn like(default: &Data, value: Data) -> std::result::Result<Data, Misread> {
    match (default, &value) {
        (Data::Flag(false), _)
        | (Data::Whole(_) | Data::Number(_), Data::Whole(_) | Data::Number(_))
        | (Data::List(_) | Data::Keys(_), Data::List(_) | Data::Keys(_))
        | (Data::Text(_), Data::Handle(_)) => Ok(value),
        _ if discriminant(default) == discriminant(&value) => Ok(value),
        (Data::Flag(_), _) => Err(value.is_not("true or false")),
        (Data::Whole(_) | Data::Number(_), _) => Err(value.is_not("a number")),
        (Data::Text(_), _) => Err(value.is_not("text in quotes")),
        (Data::Function(_), _) => Err(value.is_not("a function")),
        _ => Err(value.is_not("a table")),
    }
}

#[derive(Clone, Copy)]
enum Language {
    Toml,
    Lua,
}

fn split_extension(file: &str) -> Option<(&str, Language)> {
    let (name, extension) = file.rsplit_once('.')?;
    match &*extension.to_ascii_lowercase() {
        "toml" => Some((name, Language::Toml)),
        "lua" => Some((name, Language::Lua)),
        _ => None,
    }
}

/// A preset's file name and contents, and whether it is built in. The name is matched against the files that
/// exist, so it never becomes a path.
fn find(folder: &Folder, name: &str) -> Result<(String, Vec<u8>, bool)> {
    let is_named = |file: &str| split_extension(file).is_some_and(|(stem, _)| stem == name);
    if !name.contains(['/', '\\', ':']) {
        ["toml", "lua"]
            .into_iter()
            .for_each(|extension| folder.note(format!("{FOLDER}/{name}.{extension}").as_ref()));
    }
    let own = folder.list(FOLDER.as_ref()).into_iter().filter(|file| is_named(file));
    match &own.map(|file| format!("{FOLDER}/{file}")).collect::<Vec<_>>()[..] {
        [] => {}
        [file] => {
            let source = folder.source(file)?.ok_or_else(|| folder.missing(file.as_ref()))?;
            return Ok((file.clone(), source, false));
        }
        [first, second, ..] => {
            return Err(
                Failure::new(format!("both `{first}` and `{second}` are preset `{name}`")).hint("rename one")
            );
        }
    }
    match BUILT_IN.iter().find(|(file, _)| is_named(file)) {
        Some((file, text)) => Ok((file.to_string(), text.as_bytes().into(), true)),
        None => Err(Failure::new(format!("there is no preset `{name}`"))
            .hint(did_you_mean(name, Preset::names(folder).iter().map(String::as_str)))),
    }
}

/// Runs a Lua preset's file, and reads the table that it returns.
fn read_lua(vm: Vm<'_>, chunk: &Function) -> Result<(Body, Keys)> {
    let returned = vm.call(chunk, ())?;
    let shape = || {
        Failure::new("a preset has to return a table with a `build` function")
            .hint("write return { params = { ... }, build = function(p) ... end }")
    };
    let data = Data::from_lua(&returned, &|_| Err(Failure::new("a default has to be plain data")))?;
    let mut keys = data.into_keys().map_err(|_| shape())?;
    let (build, params) = (keys.remove("build"), keys.remove("params").unwrap_or(Data::Nil));
    if let Some(stray) = keys.keys().next() {
        return Err(Misread::unknown_field(stray, &["params", "build"]).into());
    }
    let Some(Data::Function(build)) = build else { return Err(shape()) };
    Ok((Body::Lua(build), params.into_keys().map_err(|error| error.under(Step::Key("params".into())))?))
}

fn first_comment(text: &str) -> String {
    let comments =
        text.lines().map_while(|line| line.strip_prefix("-- ").or_else(|| line.strip_prefix("# ")));
    comments.map(str::trim).collect::<Vec<_>>().join(" ")
}
