//! `townwright freeze` and `townwright thaw`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ValueHint;
use glam::DVec2;

use super::args::RecipeArgs;
use super::{diagnostics, parse, terminal};
use crate::base::text::count;
use crate::base::{Failure, Kind, Result};
use crate::freeze::{self, Disc, Selection};
use crate::pipeline::Pipeline;
use crate::recipe::Lock;
use crate::recipe::lock::Frozen;

/// The arguments of `townwright freeze`.
#[derive(clap::Args)]
pub(super) struct FreezeArgs {
    #[command(flatten)]
    pub recipe: RecipeArgs,
    #[command(flatten)]
    selection: SelectionArgs,
}

/// The arguments of `townwright thaw`.
#[derive(clap::Args)]
pub(super) struct ThawArgs {
    /// The Lua recipe
    #[arg(value_name = "RECIPE", value_hint = ValueHint::FilePath)]
    pub path: PathBuf,
    #[command(flatten)]
    selection: SelectionArgs,
}

/// What to freeze or thaw.
#[derive(clap::Args)]
struct SelectionArgs {
    /// Districts, routed roads, lots or stamps [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Only what lies round this point
    #[arg(long, value_name = "X,Y", value_parser = parse::point, allow_hyphen_values = true, requires = "radius")]
    at: Option<DVec2>,
    /// Metres from that point
    #[arg(long, value_name = "METRES", value_parser = parse::radius, requires = "at")]
    radius: Option<f64>,
}

impl SelectionArgs {
    fn selection(&self) -> Selection {
        let names = self.names.iter().map(|name| name.as_str().into()).collect();
        Selection { names, within: self.at.zip(self.radius).map(|(at, radius)| Disc { at, radius }) }
    }
}

pub(super) fn freeze(args: &FreezeArgs) -> Result<bool> {
    let path = &args.recipe.path;
    let town = args.recipe.with_progress(|job| {
        let pipeline = Arc::new(Pipeline::default());
        freeze::town_to_freeze(args.recipe.evaluate(&pipeline, job)?, &pipeline, job)
    })?;
    diagnostics::print_issues(path, &town, town.issues().filter(|issue| issue.is_error()));
    let lock = freeze::freeze(&town, &args.selection.selection())?;
    freeze::save(path, &town.recipe.lock, &lock)?;
    report("frozen", path, &lock);
    Ok(true)
}

pub(super) fn thaw(args: &ThawArgs) -> Result<bool> {
    let before = freeze::load(&args.path)?;
    if before.is_empty() && !args.path.is_file() {
        return Err(
            Failure::new(format!("there is no file `{}`", args.path.display())).hint("name the recipe")
        );
    }
    let lock = freeze::thaw(&before, &args.selection.selection())?;
    freeze::save(&args.path, &before, &lock)?;
    report(if lock == before { "nothing to thaw" } else { "thawed" }, &args.path, &lock);
    Ok(true)
}

fn report(what: &str, recipe: &Path, lock: &Lock) {
    if lock.is_empty() {
        return terminal::print_message(format_args!("{what}: nothing is frozen now"));
    }
    let total = |number: &dyn Fn(Kind, &Frozen) -> usize| {
        lock.0.iter().map(|(owner, frozen)| number(owner.kind, frozen)).sum()
    };
    let figures = [
        (total(&|kind, _| usize::from(kind == Kind::Road)), "route"),
        (total(&|kind, frozen| if kind == Kind::Road { 0 } else { frozen.streets.len() }), "street"),
        (total(&|_, frozen| frozen.lots.len()), "lot"),
        (total(&|_, frozen| frozen.buildings.len()), "building"),
    ];
    let figures: Vec<String> = figures
        .into_iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, noun)| count(number, noun))
        .collect();
    let held = if figures.is_empty() { "only open ground".into() } else { figures.join(", ") };
    terminal::print_message(format_args!("{what}: {} holds {held}", Lock::path_of(recipe).display()));
}
