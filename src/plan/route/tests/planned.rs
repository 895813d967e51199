//! The routes of a recipe, found or kept without the pipeline.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::bake::{self, BakeSpec, Network};
use crate::base::{Cancel, Issue};
use crate::land::Land;
use crate::pipeline::{Job, Pipeline};
use crate::plan::graph::{JunctionDecl, RoadGraph};
use crate::plan::route::{LaidRoads, Route, RouteSpec, TerrainCostGrid, find};
use crate::plan::{LayingOrder, NamedRoads, Way, drawn_ways, reservations};
use crate::recipe::Recipe;
use crate::script::{self, Overrides};
use crate::support::Project;

pub(super) struct PlannedRoutes {
    pub recipe: Recipe,
    pub drawn: Vec<Way>,
    pub routed: Vec<Way>,
    pub issues: Vec<Issue>,
}

impl PlannedRoutes {
    /// Lays each route with `lay`.
    pub fn with(source: &str, mut lay: impl FnMut(&RouteSpec, &Land, &LaidRoads) -> Route) -> Self {
        let (project, pipeline, job) = (Project::new(source), Arc::new(Pipeline::default()), Job::default());
        let recipe =
            script::evaluate(&project.path("town.lua"), &Overrides::default(), &pipeline, &job).recipe;
        let recipe = recipe.unwrap_or_else(|failure| panic!("{failure}"));
        let (land, drawn) = (pipeline.land(&recipe, &job).unwrap(), drawn_ways(&recipe).unwrap());
        let mut laid = LaidRoads::new(&drawn, recipe.junctions.values(), reservations(&recipe));
        let (named, mut routed, mut issues) = (NamedRoads::of(&recipe, &drawn), Vec::new(), Vec::new());
        for name in LayingOrder::of(&recipe).unwrap().from_first_route {
            let route = lay(&RouteSpec::of(name, &recipe, &named).unwrap(), &land, &laid);
            laid.add_route(&route);
            routed.extend(route.ways().cloned());
            issues.extend(route.issue);
        }
        Self { recipe, drawn, routed, issues }
    }

    pub fn found(source: &str) -> Self {
        Self::with(source, |spec, land, laid| {
            find(spec, land, &TerrainCostGrid::of(land), laid, &Cancel::default())
        })
    }

    pub fn baked(&self) -> Network {
        let junctions: BTreeMap<_, _> = (self.recipe.junctions.iter())
            .map(|(name, junction)| {
                let origin = self.recipe.origin(crate::base::Kind::Junction.named(name));
                (name.clone(), JunctionDecl { junction: junction.clone(), origin })
            })
            .collect();
        let graph =
            RoadGraph::new(self.drawn.iter().chain(&self.routed), &junctions, self.recipe.world.extent());
        bake::bake(graph.unwrap(), &BakeSpec::of(&self.recipe))
    }
}
