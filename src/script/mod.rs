//! The Lua VM, the `town` API, presets and editor stubs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use crate::base::Result;
use crate::pipeline::{Job, Pipeline};
use crate::recipe::Recipe;

/// What the command line or the viewer decides in a recipe's place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    /// Replaces the world's seed.
    pub seed: Option<u64>,
    /// Values for `town.param`, as typed.
    pub params: BTreeMap<String, String>,
}

/// A value that the recipe asked for with `town.param`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Param {
    /// Its name.
    pub name: String,
    /// The recipe's own value: a number, a boolean or text.
    pub default: serde_json::Value,
    /// The value in force.
    pub value: serde_json::Value,
    /// The least number allowed.
    pub min: Option<f64>,
    /// The largest number allowed.
    pub max: Option<f64>,
}

/// What running a recipe gave, whether or not it failed.
pub struct Evaluation {
    /// What it declared.
    pub recipe: Result<Recipe>,
    /// Every file that it read or looked for, itself included.
    pub files: Vec<PathBuf>,
    /// Its parameters, in order of first use.
    pub params: Vec<Param>,
}

/// Runs a recipe in a fresh VM. It returns promptly once the job is cancelled, whatever the script is doing.
pub fn evaluate(path: &Path, overrides: &Overrides, pipeline: &Arc<Pipeline>, job: &Job) -> Evaluation {
    let _ = (path, overrides, pipeline, job);
    todo!()
}

/// The text of a source file that an issue or failure names, whether beside the recipe or built in.
pub fn source_text(recipe: &Path, file: &str) -> Option<String> {
    std::fs::read_to_string(recipe.parent()?.join(file)).ok()
}
