//! Plans drawn roads, routes and districts, bakes them, and mends a district that the bake rejects.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;

use super::district_stage::{DistrictStage, PlannedDistrict};
use super::memo::Memo;
use super::planned_roads::PlannedRoads;
use super::route_stage::RouteStage;
use super::{Job, Town};
use crate::bake::{self, BakeSpec, Network};
use crate::base::{Code, Issue, Name, Result};
use crate::grade::Profile;
use crate::land::Land;
use crate::parcel::paving_on_reservations;
use crate::plan::graph::{JunctionDecl, RoadGraph};
use crate::plan::street_overrides::{self, OverriddenWays};
use crate::plan::{self, Way, frozen_changes};
use crate::recipe::Recipe;

/// How many times a town's districts are laid out before it is rejected.
const LAYOUT_ATTEMPTS: usize = 8;

/// The last bake and its inputs.
type BakeMemo = Memo<(Vec<Way>, BTreeMap<Name, JunctionDecl>, DVec2, BakeSpec), Network>;

/// The remembered results of the stages from the land to the network.
#[derive(Default)]
pub(super) struct RoadStages {
    routes: RouteStage,
    /// One memo for each attempt, so that a town that needed several is still reused whole.
    attempts: [LayoutAttempt; LAYOUT_ATTEMPTS],
    /// The network without its districts, which tells their faults from the recipe's own.
    without_districts: BakeMemo,
}

/// The remembered districts and networks of one try at laying the districts out.
#[derive(Default)]
struct LayoutAttempt {
    districts: DistrictStage,
    network: BakeMemo,
    /// The network without bans, forces and overrides, whose faults are the author's to mend.
    as_generated: BakeMemo,
}

impl RoadStages {
    pub(super) fn build(
        &self,
        recipe: &Arc<Recipe>,
        land: &Arc<Land>,
        job: &Job,
        profile: impl Fn(&Arc<Network>) -> Result<Arc<Profile>>,
    ) -> Result<Town> {
        let mut planned = PlannedRoads::new(recipe, job.time("fixed roads", || plan::drawn_ways(recipe))?);
        planned.issues.extend(frozen_changes::warnings(recipe));
        self.routes.run(recipe, land, job, &mut planned)?;
        let (planned, network) = self.lay_out_districts(recipe, land, job, planned)?;
        Ok(Town {
            recipe: recipe.clone(),
            land: land.clone(),
            profile: profile(&network)?,
            network,
            surface_materials: BTreeMap::new(),
            parcels: None,
            ground: None,
            masks: None,
            props: None,
            plan_issues: planned.issues,
            generated: Arc::new(planned.generated),
        })
    }

    fn lay_out_districts(
        &self,
        recipe: &Recipe,
        land: &Arc<Land>,
        job: &Job,
        before_districts: PlannedRoads,
    ) -> Result<(PlannedRoads, Arc<Network>)> {
        let reservations = plan::reservations(recipe);
        let mut districts = PlannedDistrict::all(recipe, &reservations)?;
        let rules = BakeSpec::of(recipe);
        let plain_rules = BakeSpec { bans: BTreeMap::new(), forces: BTreeMap::new(), ..rules.clone() };
        let is_plain = rules == plain_rules && recipe.street_overrides.is_empty();
        let bake = |memo: &BakeMemo, ways: Vec<Way>, planned: &PlannedRoads, rules: &BakeSpec| {
            let inputs = (ways, planned.declared_junctions.clone(), recipe.world.extent(), rules.clone());
            memo.run(job, "bake", inputs, |(ways, declared_junctions, world, spec)| {
                Ok(bake::bake(RoadGraph::new(ways, declared_junctions, *world)?, spec))
            })
        };
        let mut attempts = self.attempts.iter().peekable();
        loop {
            let attempt = attempts.next().expect("the last attempt returns");
            let mut planned = before_districts.clone();
            attempt.districts.run(&districts, land, job, &mut planned)?;
            let ways =
                if is_plain { std::mem::take(&mut planned.ways) } else { overridden(recipe, &mut planned)? };
            let network = bake(&attempt.network, ways, &planned, &rules)?;
            let has_errors = |network: &Network| network.issues.iter().any(is_fault_of_layout);
            let is_suspect = |network: &Network| {
                has_errors(network) || !paving_on_reservations(&reservations, network).is_empty()
            };
            if attempts.peek().is_some() && !districts.is_empty() && is_suspect(&network) {
                let plain = if is_plain {
                    network.clone()
                } else {
                    bake(&attempt.as_generated, planned.ways.clone(), &planned, &plain_rules)?
                };
                let mut errors: Vec<&Issue> =
                    plain.issues.iter().filter(|issue| is_fault_of_layout(issue)).collect();
                if !errors.is_empty() {
                    let old = bake(
                        &self.without_districts,
                        before_districts.ways.clone(),
                        &before_districts,
                        &plain_rules,
                    )?;
                    errors.retain(|issue| {
                        !old.issues.iter().any(|old| (old.code, &old.origin) == (issue.code, &issue.origin))
                    });
                }
                let trespasses = paving_on_reservations(&reservations, &plain);
                let blamed =
                    districts.iter_mut().map(|district| district.blame(&plain, &errors, &trespasses));
                if blamed.filter(|&is_blamed| is_blamed).count() > 0 {
                    continue;
                }
            }
            planned.issues.extend(districts.iter().filter_map(PlannedDistrict::relaid_warning));
            return Ok((planned, network));
        }
    }
}

/// The ways as `town.street` leaves them.
fn overridden(recipe: &Recipe, planned: &mut PlannedRoads) -> Result<Vec<Way>> {
    if recipe.street_overrides.is_empty() {
        return Ok(planned.ways.clone());
    }
    let OverriddenWays { ways, removed, issues } =
        street_overrides::apply(recipe, &planned.ways, &planned.declared_junctions)?;
    planned.generated.removed_streets = removed;
    planned.issues.extend(issues);
    Ok(ways)
}

/// Whether an issue is an error that other streets could cure. One in the signs or phases of a junction is the author's.
fn is_fault_of_layout(issue: &Issue) -> bool {
    issue.is_error()
        && !matches!(issue.code, Code::SelectorUnmatched | Code::SignalNeverGreen | Code::SignalConflict)
}
