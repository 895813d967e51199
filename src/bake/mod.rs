//! From the road graph to the [`Network`]: sizes, lanes, movements, control and validation, all in 2D.

pub mod control;
mod junction;
mod network;
pub mod query;

use std::collections::BTreeMap;

pub use junction::*;
pub use network::*;

use crate::base::Name;
use crate::plan::graph::Plan;
use crate::recipe::{BakeOptions, Drive, Recipe, Selector};

/// The part of a recipe that decides the bake, beside the plan.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct BakeSpec {
    pub drive: Drive,
    pub options: BakeOptions,
    pub bans: BTreeMap<Name, Selector>,
    pub forces: BTreeMap<Name, Selector>,
}

impl BakeSpec {
    /// Picks it out of a recipe.
    pub fn of(recipe: &Recipe) -> Self {
        let Recipe { world, bake, bans, forces, .. } = recipe;
        Self { drive: world.drive, options: bake.clone(), bans: bans.clone(), forces: forces.clone() }
    }
}

/// Bakes the plan.
pub fn bake(plan: Plan, spec: &BakeSpec) -> Network {
    let _ = (plan, spec);
    todo!()
}
