//! The Lua VM, the `town` API, presets and editor stubs.

mod api;
mod data;
mod files;
mod host;
mod manual;
mod preset;
mod trail;
mod vm;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use self::files::Folder;
use self::host::Host;
pub use self::host::PresetSummary;
pub use self::manual::{reference, stubs};
use self::trail::Trail;
use self::vm::Vm;
use crate::base::{Failure, Result};
use crate::pipeline::{Job, Pipeline};
use crate::recipe::Recipe;

/// How often the cancel flag is looked at, and how long a cancelled script has to stop by itself.
const PATIENCE: Duration = Duration::from_millis(10);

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
    /// Its parameters, in order of first use.
    pub params: Vec<Param>,
}

/// Runs a recipe in a fresh VM. It returns promptly once the job is cancelled, whatever the script is doing.
/// The job is told of every file that the recipe reads or looks for, itself included.
pub fn evaluate(path: &Path, overrides: &Overrides, pipeline: &Arc<Pipeline>, job: &Job) -> Evaluation {
    let trail = Trail::default();
    let run = {
        let (path, overrides, pipeline) = (path.to_owned(), overrides.clone(), pipeline.clone());
        let trail = trail.clone();
        move |job: &Job| {
            let lua = vm::start(&job.cancel, &trail)?;
            let host = Host::new(folder_of(&path), overrides, pipeline, job.clone(), trail);
            api::install(&lua, host)?
                .run(Vm { lua: &lua }, Path::new(path.file_name().unwrap_or(path.as_os_str())))
        }
    };
    let recipe = job.abandonable(PATIENCE, run);
    let steps = trail.steps();
    Evaluation {
        recipe: recipe
            .map_err(|failure| Failure { source: failure.source.clone().or(steps.line.clone()), ..failure }),
        params: steps.params.clone(),
    }
}

/// Every preset that a recipe in this folder can stamp, by name. A broken one gives its failure.
pub fn presets(folder: &Path) -> Result<BTreeMap<String, Result<PresetSummary>>> {
    let (job, trail) = (Job::default(), Trail::default());
    let lua = vm::start(&job.cancel, &trail)?;
    let host = api::install(&lua, Host::new(folder, Overrides::default(), Arc::default(), job, trail))?;
    Ok(host.summarise_presets(Vm { lua: &lua }))
}

/// The text of a source file that an issue or failure names.
pub fn source_text(recipe: &Path, file: &str) -> Option<String> {
    let bytes = Folder::new(folder_of(recipe), Job::default()).recipe(file.as_ref()).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn folder_of(recipe: &Path) -> &Path {
    recipe.parent().unwrap_or(Path::new(""))
}
