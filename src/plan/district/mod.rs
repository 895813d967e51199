//! Grows a district's streets.

use std::collections::BTreeMap;

use glam::DVec2;

use super::Way;
use super::graph::Site;
use crate::base::geometry::Bounds;
use crate::base::{Issue, Name, Result};
use crate::land::Land;
use crate::recipe::{District, Recipe};

/// The part of a recipe that decides one district.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct DistrictSpec {
    pub name: Name,
    pub district: District,
}

impl DistrictSpec {
    /// Picks it out of a recipe.
    pub fn of(name: &Name, district: &District, recipe: &Recipe) -> Result<Self> {
        let _ = recipe;
        Ok(Self { name: name.clone(), district: district.clone() })
    }

    /// Ways outside this box cannot affect the district.
    pub fn reach(&self) -> Bounds {
        self.district.area.bounds().grown(100.0)
    }
}

/// What a district adds to the town.
#[derive(Debug, Default)]
pub struct Streets {
    /// Its streets.
    pub ways: Vec<Way>,
    /// Its roundabouts and other junctions with rules of their own.
    pub sites: BTreeMap<Name, Site>,
    /// A point in each block that is to stay open as a square.
    pub squares: Vec<DVec2>,
    /// What the user should know.
    pub issues: Vec<Issue>,
}

/// Lays the district out among the `nearby` ways. `faults` has, for each layout that was rejected, where.
pub fn lay_out(spec: &DistrictSpec, land: &Land, nearby: &[Way], faults: &[Vec<DVec2>]) -> Streets {
    let _ = (spec, land, nearby, faults);
    todo!()
}
