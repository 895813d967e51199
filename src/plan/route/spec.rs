//! What a recipe asks of its routes.

use std::sync::Arc;

use crate::base::geometry::Pose;
use crate::base::{Kind, Name, Origin, Result};
use crate::plan::{DesignRules, NamedRoads, Waypoint};
use crate::recipe::{Ends, Recipe, RoadClass};

/// A road with `route = true`.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct RouteSpec {
    pub name: Name,
    pub origin: Origin,
    pub class: Arc<RoadClass>,
    pub waypoints: Vec<Waypoint>,
    pub ends: Ends,
    pub design: DesignRules,
    pub freeboard: f64,
}

impl RouteSpec {
    /// The route of that name, once the roads that its path names are laid.
    pub fn of(name: &Name, recipe: &Recipe, named: &NamedRoads) -> Result<Self> {
        let road = &recipe.roads[name];
        Ok(Self {
            name: name.clone(),
            origin: recipe.origin(Kind::Road.named(name)),
            class: Arc::new(recipe.class_of(name, road)?),
            waypoints: named.waypoints(name, road, recipe)?,
            ends: road.ends,
            design: DesignRules::of(recipe),
            freeboard: recipe.grade.freeboard.get(),
        })
    }

    /// A waypoint that the road leaves in just one direction, as it does a port.
    pub(super) fn passing(&self, pose: Pose) -> Waypoint {
        Waypoint { port: Some((self.name.clone(), pose.direction)), ..Waypoint::at(pose.at) }
    }
}
