//! The Lua VM, the `town` API, presets and editor stubs.

mod api;
mod data;
mod encoding;
mod files;
mod host;
mod manual;
mod preset;
mod progress;
#[cfg(test)]
mod tests;
mod vm;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Serialize;

use self::files::RecipeFolder;
use self::host::Host;
pub(crate) use self::host::PresetSummary;
pub(crate) use self::manual::stubs;
use self::progress::ScriptProgress;
use self::vm::Vm;
use crate::base::{Failure, Result, lock};
use crate::pipeline::{Job, Pipeline};
use crate::recipe::{Lock, Recipe, RecipeFiles};

/// How often the cancel flag is checked, and how long a cancelled script gets to stop before it is abandoned.
const CANCEL_POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Values from the command line or the viewer that replace the recipe's own.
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
    /// The value used: the override, or else the default.
    pub value: serde_json::Value,
    /// The smallest number allowed.
    pub min: Option<f64>,
    /// The largest number allowed.
    pub max: Option<f64>,
}

/// The result of running a recipe. The parameters are known even if it failed.
pub struct Evaluation {
    /// What it declared.
    pub recipe: Result<Recipe>,
    /// Its parameters, in order of first use.
    pub params: Vec<Param>,
}

/// Runs a recipe in a fresh VM. It returns promptly once the job is cancelled, whatever the script is doing.
/// The job is told of every file that the recipe reads or looks for, itself included.
pub fn evaluate(path: &Path, overrides: &Overrides, pipeline: &Arc<Pipeline>, job: &Job) -> Evaluation {
    let progress = ScriptProgress::default();
    let run = {
        let (path, overrides, pipeline) = (path.to_owned(), overrides.clone(), pipeline.clone());
        let progress = progress.clone();
        move |job: &Job| {
            let lua = vm::start(&job.cancel, &progress)?;
            let host = Host::new(folder_of(&path), overrides, pipeline, job.clone(), progress);
            api::install(&lua, host)?.run(Vm { lua: &lua }, file_of(&path))
        }
    };
    let absolute = |file: &Path| std::path::absolute(file).unwrap_or_else(|_| file.into());
    let inputs = Arc::new(Mutex::new(BTreeSet::new()));
    let recording_job = job.clone().watched({
        let (job, inputs) = (job.clone(), inputs.clone());
        move |file| {
            job.will_read(file);
            lock(&inputs).insert(absolute(file));
        }
    });
    let recipe = recording_job.abandonable(CANCEL_POLL_INTERVAL, run).map(|recipe| {
        let files = RecipeFiles { recipe: Some(absolute(path)), inputs: std::mem::take(&mut lock(&inputs)) };
        Recipe { files, ..recipe }
    });
    let state = progress.state();
    Evaluation {
        recipe: recipe
            .map_err(|failure| Failure { source: failure.source.clone().or(state.line.clone()), ..failure }),
        params: state.params.clone(),
    }
}

/// What is frozen of the recipe at that path. Nothing is, if it has no lock file.
pub fn read_lock(recipe: &Path) -> Result<Lock> {
    RecipeFolder::new(folder_of(recipe), Job::default()).read_lock(file_of(recipe))
}

/// Every preset that a recipe in this folder can stamp, by name. A broken one gives its failure.
pub(crate) fn presets(folder: &Path) -> Result<BTreeMap<String, Result<PresetSummary>>> {
    let (job, progress) = (Job::default(), ScriptProgress::default());
    let lua = vm::start(&job.cancel, &progress)?;
    let host = api::install(&lua, Host::new(folder, Overrides::default(), Arc::default(), job, progress))?;
    Ok(host.summarise_presets(Vm { lua: &lua }))
}

/// The text of a source file that an issue or failure names.
pub(crate) fn source_text(recipe: &Path, file: &str) -> Option<String> {
    let bytes = RecipeFolder::new(folder_of(recipe), Job::default()).read_recipe(file.as_ref()).ok()?;
    // Lua also ends a line at a carriage return alone.
    (!encoding::is_wide(&bytes))
        .then(|| String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
}

fn folder_of(recipe: &Path) -> &Path {
    recipe.parent().unwrap_or(Path::new(""))
}

fn file_of(recipe: &Path) -> &Path {
    recipe.file_name().map_or(recipe, Path::new)
}
