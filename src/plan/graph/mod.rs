//! Lays the hand-drawn roads, and joins all ways into one graph where they meet.

use std::collections::BTreeMap;

use glam::DVec2;

use super::Way;
use crate::base::{Issue, Name, Origin, Result};
use crate::recipe::{Junction, Place, Recipe};

/// A place of a path, with its name looked up.
#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    /// Where it is.
    pub at: DVec2,
    /// Its pinned height.
    pub z: Option<f64>,
    /// At a port: its name, and the unit vector out of its stamp.
    pub port: Option<(Name, DVec2)>,
}

impl Stop {
    /// Looks a place up.
    pub fn of(place: &Place, recipe: &Recipe) -> Result<Self> {
        let _ = (place, recipe);
        todo!()
    }
}

/// A junction that a recipe or a district asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    /// Its rules.
    pub junction: Junction,
    /// The junction or district that made it.
    pub origin: Origin,
}

/// The road graph.
#[derive(Debug, Default)]
pub struct Plan {
    /// Faults found while joining.
    pub issues: Vec<Issue>,
}

/// The roads without `route`, by name.
pub fn lay_fixed(recipe: &Recipe) -> Result<Vec<Way>> {
    let _ = recipe;
    todo!()
}

/// Joins the ways where they meet.
pub fn connect(ways: &[Way], sites: &BTreeMap<Name, Site>, world: DVec2) -> Plan {
    let _ = (ways, sites, world);
    todo!()
}
