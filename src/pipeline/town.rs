//! The results of a build.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::planned_roads::GeneratedRoads;
use crate::bake::Network;
use crate::base::{Grid, Issue, Name, Result, Source};
use crate::dress::{Masks, Props, SurfaceMaterial};
use crate::grade::{Ground, Profile};
use crate::land::Land;
use crate::parcel::{ParcelSpec, Parcels};
use crate::recipe::Recipe;

/// How far a build goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// Land, plan, bake and profile, and all else that decides whether the town is rejected.
    Network,
    /// Also parcels, the last stage that can warn.
    Parcels,
    /// Also the graded ground.
    Ground,
    /// Also masks and props.
    Dressing,
}

/// A built town. Stages beyond the build's [`Depth`] are `None`. Cheap to clone.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct Town {
    pub recipe: Arc<Recipe>,
    pub land: Arc<Land>,
    pub network: Arc<Network>,
    pub profile: Arc<Profile>,
    /// The paint of each road surface in use.
    pub surface_materials: BTreeMap<Name, SurfaceMaterial>,
    pub parcels: Option<Arc<Parcels>>,
    pub ground: Option<Arc<Ground>>,
    pub masks: Option<Arc<Masks>>,
    pub props: Option<Arc<Vec<Props>>>,
    /// The issues of routes and layouts.
    pub(super) plan_issues: Vec<Issue>,
    pub(crate) generated: Arc<GeneratedRoads>,
}

impl Town {
    /// The issues of every stage that ran, in their order.
    pub fn issues(&self) -> impl Iterator<Item = &Issue> {
        let always = [&self.land.issues, &self.plan_issues, &self.network.issues, &self.profile.issues];
        always.into_iter().chain(self.parcels.as_ref().map(|parcels| &parcels.issues)).flatten()
    }

    /// The graded ground, or the natural one if the build did not go that far.
    pub fn heights(&self) -> &Grid<f32> {
        self.ground.as_ref().map_or(&self.land.heights, |ground| &ground.heights)
    }

    /// Whether it has no errors.
    pub fn is_ok(&self) -> bool {
        !self.issues().any(Issue::is_error)
    }

    /// What decides its parcels, beside the land and the network.
    pub(crate) fn parcel_spec(&self) -> Result<ParcelSpec> {
        let centres =
            self.generated.districts.iter().map(|(name, streets)| (name.clone(), streets.centre.clone()));
        ParcelSpec::of(&self.recipe, &centres.collect(), &self.generated.removed_streets)
    }

    /// The line that an issue comes from.
    pub fn source(&self, issue: &Issue) -> Option<&Source> {
        self.recipe.sources.get(&issue.origin)
    }
}
