//! `frozen_ignores_change`: the edits of a recipe that what is frozen cannot follow.

use glam::DVec2;

use crate::base::text::shell_word;
use crate::base::{Code, DeclarationId, Issue, Kind};
use crate::recipe::lock::{Frozen, FrozenKeys};
use crate::recipe::{Area, Recipe};

/// Metres by which a frozen lot or cell may lie outside its area, as it may have done when it was frozen.
const AREA_TOLERANCE: f64 = 30.0;

/// One warning for each entry of the lock whose declaration has gone or changed.
pub fn warnings(recipe: &Recipe) -> impl Iterator<Item = Issue> {
    recipe.lock.0.iter().filter_map(|(owner, frozen)| {
        let (kind, name) = (owner.kind.word(), &owner.name);
        let dashes = if name.starts_with('-') { "-- " } else { "" };
        let thaw = format!("`townwright thaw {} {dashes}{}`", shell_word(&recipe.file_name), shell_word(name));
        let (message, hint) = if recipe.can_freeze(owner) {
            let changed = changed_keys(owner, frozen, recipe);
            if changed.is_empty() {
                return None;
            }
            (
                format!("{kind} `{name}` is frozen, and does not follow the change of {}", changed.join(", ")),
                format!("run {thaw} to generate it afresh, or freeze it again to keep it as it is"),
            )
        } else {
            let kind = if owner.kind == Kind::Road { "routed road".into() } else { kind };
            (
                format!("the lock file holds {kind} `{name}`, which the recipe does not declare, so it is not built"),
                format!("declare it under that name to get it back, or run {thaw} to forget it"),
            )
        };
        let (subject, at, origin) = (name.to_string(), place(frozen), owner.clone());
        Some(Issue { code: Code::FrozenIgnoresChange, subject, at, origin, message, hint })
    })
}

/// An area counts only if it has shrunk, since new land is built on.
fn changed_keys(owner: &DeclarationId, frozen: &Frozen, recipe: &Recipe) -> Vec<String> {
    let keys = FrozenKeys::of(owner, recipe);
    let mut changed = keys.changed(&frozen.keys);
    let is_outside = |area: &Area, at: DVec2| !area.contains(at) && area.depth(at) < -AREA_TOLERANCE;
    let has_shrunk = match owner.kind {
        Kind::District => {
            frozen.ground.0.keys().any(|cell| is_outside(&recipe.districts[&owner.name].area, cell.centre()))
        }
        Kind::Lots => (recipe.lots[&owner.name].area.iter())
            .any(|area| frozen.lots.values().any(|lot| is_outside(area, lot.front))),
        _ => false,
    };
    changed.extend(has_shrunk.then_some("area"));
    changed.into_iter().map(|key| format!("`{key}`")).collect()
}

fn place(frozen: &Frozen) -> DVec2 {
    let street = || frozen.streets.first().map(|street| street.line.start().at);
    let lot = || frozen.lots.values().next().map(|lot| lot.front);
    frozen.centre.map(|centre| centre.pose.at).or_else(street).or_else(lot).unwrap_or_default()
}
