//! Freezing and thawing: what goes into a recipe's [`Lock`], and writing its file.

mod capture;
mod file;
mod region;
mod selection;

use std::sync::Arc;

pub use self::file::save;
pub use self::selection::{Disc, Selection};
use crate::base::{Failure, Result};
use crate::pipeline::{Depth, Job, Pipeline, Town};
use crate::recipe::{Lock, Recipe};
pub use crate::script::read_lock as load;

/// The town that [`freeze`] records. `town.lot` is left out, so that taking such a call out of the recipe undoes it.
pub fn town_to_freeze(recipe: Recipe, pipeline: &Pipeline, job: &Job) -> Result<Town> {
    pipeline.build(Arc::new(Recipe { lot_overrides: Default::default(), ..recipe }), Depth::Parcels, job)
}

/// The town's lock, with the selected part of the town in place of what it held of that part.
pub fn freeze(town: &Town, selection: &Selection) -> Result<Lock> {
    if !town.is_ok() {
        return Err(Failure::new("a town with errors cannot be frozen").hint("mend the errors first"));
    }
    let owners = selection.declared_in(&town.recipe)?;
    let mut lock = town.recipe.lock.clone();
    let mut has_found = false;
    for (owner, whole) in capture::of(town, owners)? {
        let frozen = match selection.within {
            None => whole,
            Some(disc) => {
                let inside = region::part(&owner, &whole, disc, true);
                if inside.is_empty() {
                    continue;
                }
                let outside = lock.of(&owner).map(|old| region::part(&owner, old, disc, false));
                region::union(&owner, outside.filter(|outside| !outside.is_empty()), inside)
            }
        };
        has_found |= !frozen.is_empty();
        lock.put(owner, frozen);
    }
    if has_found {
        return Ok(lock);
    }
    Err(Failure::new("there is nothing to freeze").hint(match selection.within {
        Some(_) => "move `--at` onto a district, a routed road or some lots, or raise `--radius`",
        None => "only districts, routed roads and lots are generated; the rest stays as the recipe says",
    }))
}

/// The lock without the selected part. It needs no recipe, so it works when that is broken.
pub fn thaw(lock: &Lock, selection: &Selection) -> Result<Lock> {
    let mut thawed = lock.clone();
    for owner in selection.frozen_in(lock)? {
        let rest = selection.within.map(|disc| region::part(&owner, &lock.0[&owner], disc, false));
        thawed.put(owner, rest.unwrap_or_default());
    }
    Ok(thawed)
}
