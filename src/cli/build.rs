//! `townwright build` and `townwright check`.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Instant;

use super::args::{OutputArgs, RecipeArgs};
use super::verdict::{Answer, Verdict};
use super::{batch, diagnostics, parse, terminal};
use crate::base::Result;
use crate::export::{self, Request};
use crate::pipeline::{Depth, Job};

#[derive(clap::Args)]
pub(super) struct BuildArgs {
    #[command(flatten)]
    pub recipe: RecipeArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// Build each seed from A to B, inclusive, into a subfolder of its own
    #[arg(long, value_name = "A..B", value_parser = parse::seeds, conflicts_with_all = ["seed", "timings"])]
    seeds: Option<RangeInclusive<u64>>,
}

#[derive(clap::Args)]
pub(super) struct CheckArgs {
    #[command(flatten)]
    pub recipe: RecipeArgs,
    /// Check each seed from A to B, inclusive
    #[arg(long, value_name = "A..B", value_parser = parse::seeds, conflicts_with_all = ["seed", "timings"])]
    seeds: Option<RangeInclusive<u64>>,
    /// Reject the town for warnings too
    #[arg(long)]
    strict: bool,
    /// Print the report as JSON; with --seeds, one line for each seed
    #[arg(long)]
    json: bool,
}

pub(super) fn build(args: &BuildArgs) -> Result<bool> {
    let folder = args.output.folder(&args.recipe.path);
    if let Some(seeds) = args.seeds.clone() {
        return Ok(batch::run(&args.recipe, seeds, "built", false, |recipe, seed| {
            build_into(recipe, &args.output, &folder.join(seed.to_string()), &recipe.job())
        }));
    }
    let start = Instant::now();
    let Verdict { town, accepted } =
        args.recipe.with_progress(|job| build_into(&args.recipe, &args.output, &folder, job))?;
    diagnostics::issues(&args.recipe.path, &town, town.issues());
    let summary = diagnostics::summary(&town);
    if accepted {
        terminal::say(format_args!(
            "built {} in {:.2} s: {summary}",
            folder.display(),
            start.elapsed().as_secs_f64()
        ));
    } else {
        terminal::say(format_args!(
            "rejected: {summary}; see {}",
            folder.join("rejected").join("report.md").display()
        ));
    }
    Ok(accepted)
}

pub(super) fn check(args: &CheckArgs) -> Result<bool> {
    let request = Request { exports: BTreeSet::new(), strict: args.strict };
    let judge = |recipe: &RecipeArgs, job: &Job| {
        let town = recipe.town(job, |_| Depth::Parcels)?;
        Ok(Verdict { accepted: request.accepts(&town), town })
    };
    if let Some(seeds) = args.seeds.clone() {
        return Ok(batch::run(&args.recipe, seeds, "passed", args.json, |recipe, _| {
            judge(recipe, &recipe.job())
        }));
    }
    let verdict = args.recipe.with_progress(|job| judge(&args.recipe, job));
    if args.json {
        terminal::answer(Answer::new(None, &verdict).to_json());
    }
    let Verdict { town, accepted } = verdict?;
    diagnostics::issues(&args.recipe.path, &town, town.issues());
    terminal::say(format_args!(
        "{}: {}",
        if accepted { "passed" } else { "rejected" },
        diagnostics::summary(&town)
    ));
    Ok(accepted)
}

fn build_into(recipe: &RecipeArgs, output: &OutputArgs, folder: &Path, job: &Job) -> Result<Verdict> {
    let town = recipe.town(job, |recipe| output.request(recipe).depth())?;
    let request = output.request(&town.recipe);
    export::publish(&town, &request, folder, job)?;
    Ok(Verdict { accepted: request.accepts(&town), town })
}
