//! The roads of a town while they are being planned.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::{Issue, Kind, Name};
use crate::plan::Way;
use crate::plan::district::DistrictStreets;
use crate::plan::graph::JunctionDecl;
use crate::plan::route::Route;
use crate::recipe::{Junction, Recipe};

/// The ways and junctions planned so far.
#[derive(Clone)]
pub(super) struct PlannedRoads {
    pub ways: Vec<Way>,
    pub declared_junctions: BTreeMap<Name, JunctionDecl>,
    pub generated: GeneratedRoads,
    pub issues: Vec<Issue>,
}

/// The routes and streets of a town, as they were before any `town.street`.
#[derive(Clone, Default)]
pub(crate) struct GeneratedRoads {
    pub routes: BTreeMap<Name, Arc<Route>>,
    pub districts: BTreeMap<Name, Arc<DistrictStreets>>,
    /// The stretches that `town.street` then took out.
    pub removed_streets: Vec<Way>,
}

impl PlannedRoads {
    /// Starts with the drawn ways and the recipe's junctions.
    pub fn new(recipe: &Recipe, ways: Vec<Way>) -> Self {
        let declare = |(name, junction): (&Name, &Junction)| {
            let origin = recipe.origin(Kind::Junction.named(name));
            (name.clone(), JunctionDecl { junction: junction.clone(), origin })
        };
        let declared_junctions = recipe.junctions.iter().map(declare).collect();
        Self { ways, declared_junctions, generated: GeneratedRoads::default(), issues: Vec::new() }
    }
}
