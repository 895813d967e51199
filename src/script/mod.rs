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
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde::Serialize;

use self::files::Folder;
use self::host::Host;
pub use self::host::PresetSummary;
pub use self::manual::{reference, stubs};
use self::trail::Trail;
use self::vm::Vm;
use crate::base::{Cancel, Failure, Result};
use crate::pipeline::{Job, Pipeline};
use crate::recipe::Recipe;

/// Room for Lua's deepest nesting of calls through the host, and for the stages that a script asks for.
const STACK_BYTES: usize = 32 << 20;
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
        let (job, trail) = (job.clone(), trail.clone());
        move || {
            let lua = vm::start(&job.cancel, &trail)?;
            let host = Host::new(folder_of(&path), overrides, pipeline, job, trail);
            api::install(&lua, host)?
                .run(Vm { lua: &lua }, Path::new(path.file_name().unwrap_or(path.as_os_str())))
        }
    };
    let recipe = abandonable(&job.cancel, run);
    let steps = trail.steps();
    Evaluation {
        recipe: recipe
            .map_err(|failure| Failure { source: failure.source.clone().or(steps.line.clone()), ..failure }),
        params: steps.params.clone(),
    }
}

/// Runs `work` on a thread of its own, which is left to end by itself if it does not heed a cancel in time.
fn abandonable(cancel: &Cancel, work: impl FnOnce() -> Result<Recipe> + Send + 'static) -> Result<Recipe> {
    let (sender, receiver) = mpsc::channel();
    let thread = thread::Builder::new().name("script".into()).stack_size(STACK_BYTES);
    let thread = thread
        .spawn(move || drop(sender.send(work())))
        .map_err(|error| Failure::new(format!("cannot start the script: {error}")))?;
    loop {
        let wanted = cancel.check();
        match receiver.recv_timeout(PATIENCE) {
            Ok(recipe) => return recipe,
            Err(RecvTimeoutError::Timeout) => wanted?,
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(thread.join().expect_err("a script that ends sends its result"))
            }
        }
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
