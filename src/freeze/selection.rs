//! What `freeze` or `thaw` is asked to work on.

use std::collections::BTreeSet;

use glam::DVec2;

use crate::base::text::did_you_mean;
use crate::base::{DeclarationId, Failure, Kind, Name, Result};
use crate::recipe::{Lock, Recipe};

/// Some districts, routed roads and `town.lots`, or a part of them. The default is all of everything.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Their names. That of a stamp stands for all that is in it. None stands for everything.
    pub names: Vec<Name>,
    /// Only what lies here.
    pub within: Option<Disc>,
}

/// A round piece of ground.
#[derive(Clone, Copy, Debug)]
pub struct Disc {
    /// Its middle.
    pub at: DVec2,
    /// Metres to its edge.
    pub radius: f64,
}

impl Selection {
    /// The declarations of a recipe that it names.
    pub(super) fn declared_in(&self, recipe: &Recipe) -> Result<BTreeSet<DeclarationId>> {
        let districts = recipe.districts.keys().map(|name| Kind::District.named(name));
        let roads = recipe.roads.keys().map(|name| Kind::Road.named(name));
        let lots = recipe.lots.keys().map(|name| Kind::Lots.named(name));
        let owners = districts.chain(roads).chain(lots).filter(|owner| recipe.can_freeze(owner)).collect();
        self.among(owners, |name| match recipe.roads.contains_key(name) {
            true => format!("road `{name}` is drawn, so it stays as the recipe says without being frozen"),
            false => format!("there is no district, routed road or lots `{name}`"),
        })
    }

    /// The entries of a lock that it names.
    pub(super) fn frozen_in(&self, lock: &Lock) -> Result<BTreeSet<DeclarationId>> {
        self.among(lock.0.keys().cloned().collect(), |name| format!("nothing called `{name}` is frozen"))
    }

    fn among(
        &self,
        mut owners: BTreeSet<DeclarationId>,
        unknown: impl Fn(&Name) -> String,
    ) -> Result<BTreeSet<DeclarationId>> {
        let covers = |name: &Name, owner: &DeclarationId| {
            owner.name.strip_prefix(&**name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        if let Some(name) = self.names.iter().find(|name| !owners.iter().any(|owner| covers(name, owner))) {
            return Err(
                Failure::new(unknown(name)).hint(did_you_mean(name, owners.iter().map(|owner| &*owner.name)))
            );
        }
        owners.retain(|owner| self.names.is_empty() || self.names.iter().any(|name| covers(name, owner)));
        Ok(owners)
    }
}
