//! The arguments that several commands share.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::ValueHint;

use super::progress::ProgressDisplay;
use super::{output_folder, parse, terminal};
use crate::base::{Cancel, Result, limits};
use crate::export::Request;
use crate::pipeline::{Depth, Job, Pipeline, Town};
use crate::recipe::{Export, Recipe};
use crate::script::{self, Overrides};

/// A recipe, and how to run it.
#[derive(clap::Args, Clone)]
pub(super) struct RecipeArgs {
    /// The Lua recipe
    #[arg(value_name = "RECIPE", value_hint = ValueHint::FilePath)]
    pub path: PathBuf,
    /// Use this seed in place of the recipe's
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Set a `town.param`; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse::key_and_value)]
    set: Vec<(String, String)>,
    /// Give up on a build after this long
    #[arg(long, value_name = "SECONDS", default_value_t = limits::SECONDS, value_parser = parse::seconds)]
    time_limit: f64,
    /// Show the time of each stage, and whether it was reused
    #[arg(long)]
    pub timings: bool,
}

impl RecipeArgs {
    pub(super) fn overrides(&self) -> Overrides {
        Overrides { seed: self.seed, params: self.set.iter().cloned().collect() }
    }

    pub(super) fn time_limit(&self) -> Duration {
        Duration::from_secs_f64(self.time_limit)
    }

    /// A job whose time starts now.
    pub(super) fn job(&self) -> Job {
        Job::new(Cancel::after(self.time_limit()))
    }

    /// Runs `work` under a progress bar, and then shows the timings if they were asked for.
    pub(super) fn with_progress<T>(&self, work: impl FnOnce(&Job) -> T) -> T {
        let progress = ProgressDisplay::of_stages();
        let job = progress.attach(self.job());
        let result = work(&job);
        drop(progress);
        if self.timings {
            terminal::print_timings(&job.timings());
        }
        result
    }

    /// Runs the recipe.
    pub(super) fn evaluate(&self, pipeline: &Arc<Pipeline>, job: &Job) -> Result<Recipe> {
        job.time("script", || script::evaluate(&self.path, &self.overrides(), pipeline, job)).recipe
    }

    /// Runs the recipe and builds its town with an empty cache, to the depth that `depth` picks.
    pub(super) fn build_town(&self, job: &Job, depth: impl FnOnce(&Recipe) -> Depth) -> Result<Town> {
        let pipeline = Arc::new(Pipeline::default());
        let recipe = self.evaluate(&pipeline, job)?;
        let depth = depth(&recipe);
        pipeline.build(Arc::new(recipe), depth, job)
    }
}

/// What to write, and where.
#[derive(clap::Args)]
pub(super) struct OutputArgs {
    /// The folder to write to [default: output/<recipe name>, or output/<its folder>-<recipe name> if another
    /// recipe has that]
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    output: Option<PathBuf>,
    /// Write these in place of the recipe's list: height, masks, network, objects, preview, natural, raw, exr,
    /// geotiff, gltf, opendrive, sumo, geojson
    #[arg(long, value_name = "A,B", value_parser = parse::exports)]
    pub export: Option<BTreeSet<Export>>,
    /// Reject the town for warnings too
    #[arg(long)]
    pub strict: bool,
    /// Replace the output of another recipe, if the folder holds that
    #[arg(long)]
    pub replace: bool,
}

impl OutputArgs {
    pub(super) fn folder(&self, recipe: &Path) -> PathBuf {
        match &self.output {
            Some(folder) => folder.clone(),
            None if self.replace => output_folder::usual(recipe),
            None => output_folder::choose(recipe),
        }
    }

    /// Says why `folder` is not the usual one, unless the user named it.
    pub(super) fn explain_folder(&self, recipe: &Path, folder: &Path) {
        if self.output.is_none() {
            output_folder::explain_choice(recipe, folder);
        }
    }

    pub(super) fn request(&self, recipe: &Recipe) -> Request {
        Request { replace: self.replace, ..Request::new(recipe, self.export.clone(), self.strict) }
    }
}
