//! Finds a road's way over the land.

use std::sync::Arc;

use super::Way;
use super::graph::Stop;
use crate::base::{Cancel, Issue, Name};
use crate::land::Land;
use crate::recipe::{BakeOptions, Ends, GradeOptions, RoadClass};

/// A road with `route = true`.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct RouteSpec {
    pub name: Name,
    pub class: Arc<RoadClass>,
    pub stops: Vec<Stop>,
    pub ends: Ends,
    pub bake: BakeOptions,
    pub grade: GradeOptions,
}

/// What a route adds to the town.
#[derive(Debug, Default)]
pub struct Route {
    /// The new road: in several parts where it shares roads that were there before.
    pub ways: Vec<Way>,
    /// `route_not_found`, if so.
    pub issues: Vec<Issue>,
}

/// What routes need to know of the land, worked out once for all of them.
#[derive(Debug)]
pub struct Survey {}

impl Survey {
    /// Surveys the land.
    pub fn of(land: &Land) -> Self {
        let _ = land;
        Self {}
    }
}

/// Finds the way, given the roads laid before it. A cancelled search returns nothing of use.
pub fn find(spec: &RouteSpec, land: &Land, survey: &Survey, laid: &[Way], cancel: &Cancel) -> Route {
    let _ = (spec, land, survey, laid, cancel);
    todo!()
}
