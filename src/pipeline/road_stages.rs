//! Plans drawn roads, routes and districts, bakes them, and lays a rejected district out again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec2;

use super::memo::{ByIdentity, Memo, MemosByName};
use super::{Job, Town};
use crate::bake::{self, BakeSpec, Network};
use crate::base::{Code, Issue, Kind, Name, Result, text};
use crate::grade::Profile;
use crate::land::Land;
use crate::plan::district::{self, DistrictCentre, DistrictSpec, DistrictStreets, DistrictSurroundings};
use crate::plan::graph::{JunctionDecl, RoadGraph};
use crate::plan::route::{self, LaidRoads, Route, RouteSpec, TerrainCostGrid};
use crate::plan::{self, DrawnRoads, LayingOrder, NamedRoads, Way};
use crate::recipe::Recipe;

/// How many times a town's districts are laid out before it is rejected.
const LAYOUT_ATTEMPTS: usize = 8;

/// For each rejected layout of a district, where its errors were.
type RejectedLayouts = Vec<Vec<DVec2>>;

/// The last bake and its inputs.
type BakeMemo = Memo<(Vec<Way>, BTreeMap<Name, JunctionDecl>, DVec2, BakeSpec), Network>;

/// The remembered results of the stages from the land to the network.
#[derive(Default)]
pub(super) struct RoadStages {
    survey: Memo<ByIdentity<Land>, TerrainCostGrid>,
    routes: MemosByName<(RouteSpec, ByIdentity<Land>), Route>,
    /// One memo for each attempt, so that a town that needed several is still reused whole.
    attempts: [LayoutAttempt; LAYOUT_ATTEMPTS],
    /// The network without its districts, which tells their faults from the recipe's own.
    without_districts: BakeMemo,
}

/// The remembered districts and network of one try at laying the districts out.
#[derive(Default)]
struct LayoutAttempt {
    districts:
        MemosByName<(DistrictSpec, ByIdentity<Land>, DistrictSurroundings, RejectedLayouts), DistrictStreets>,
    network: BakeMemo,
}

/// The ways and junctions planned so far.
#[derive(Clone)]
struct PlannedRoads {
    ways: Vec<Way>,
    declared_junctions: BTreeMap<Name, JunctionDecl>,
    centres: BTreeMap<Name, DistrictCentre>,
    issues: Vec<Issue>,
}

impl RoadStages {
    pub(super) fn build(
        &self,
        recipe: &Arc<Recipe>,
        land: &Arc<Land>,
        job: &Job,
        profile: impl Fn(&Arc<Network>) -> Result<Arc<Profile>>,
    ) -> Result<Town> {
        let site = |(name, junction): (&Name, _)| {
            (
                name.clone(),
                JunctionDecl {
                    junction: Clone::clone(junction),
                    origin: recipe.origin(Kind::Junction.named(name)),
                },
            )
        };
        let ways = job.time("fixed roads", || plan::drawn_ways(recipe))?;
        let mut planned = PlannedRoads {
            ways,
            declared_junctions: recipe.junctions.iter().map(site).collect(),
            centres: BTreeMap::new(),
            issues: vec![],
        };
        self.find_routes(recipe, land, job, &mut planned)?;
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
            centres: planned.centres,
        })
    }

    fn find_routes(
        &self,
        recipe: &Recipe,
        land: &Arc<Land>,
        job: &Job,
        planned: &mut PlannedRoads,
    ) -> Result<()> {
        self.routes.retain(|name| recipe.roads.contains_key(name));
        let order = LayingOrder::of(recipe)?.from_first_route;
        if order.is_empty() {
            return Ok(());
        }
        let survey =
            self.survey.run(job, "survey", ByIdentity::new(land), |_| Ok(TerrainCostGrid::of(land)))?;
        let mut laid = LaidRoads::new(&planned.ways, recipe.junctions.values(), plan::reservations(recipe));
        let mut named = NamedRoads::of(recipe, &planned.ways);
        let has_drawn = order.iter().any(|name| !recipe.roads[*name].route);
        let drawn = has_drawn.then(|| DrawnRoads::of(recipe)).transpose()?;
        for name in order {
            let road = &recipe.roads[name];
            // A route that was not found is the fault to report, and not the roads that wait for it.
            if !named.can_place(road) && planned.issues.iter().any(Issue::is_error) {
                continue;
            }
            if let Some(drawn) = drawn.as_ref().filter(|_| !road.route) {
                let way = drawn.way_among(name, &named)?;
                named.add(&way);
                laid.add_drawn(way.clone());
                planned.ways.push(way);
                continue;
            }
            let spec = RouteSpec::of(name, recipe, &named)?;
            let (memo, stage) = (self.routes.of(&spec.name), format!("route {}", spec.name));
            let route = memo.run_unless(
                job,
                &stage,
                (spec, ByIdentity::new(land)),
                |route| route.holds_among(&laid),
                |(spec, _)| Ok(route::find(spec, land, &survey, &laid, &job.cancel)),
            )?;
            laid.add_route(&route);
            route.ways().for_each(|way| named.add(way));
            planned.ways.extend(route.ways().cloned());
            planned.issues.extend(route.issue.clone());
        }
        Ok(())
    }

    fn lay_out_districts(
        &self,
        recipe: &Recipe,
        land: &Arc<Land>,
        job: &Job,
        before_districts: PlannedRoads,
    ) -> Result<(PlannedRoads, Arc<Network>)> {
        let specs = recipe.districts.iter().map(|(name, district)| DistrictSpec::of(name, district, recipe));
        let mut districts: Vec<(DistrictSpec, RejectedLayouts)> =
            specs.map(|spec| Ok((spec?, RejectedLayouts::new()))).collect::<Result<_>>()?;
        let bake = |memo: &BakeMemo, planned: &mut PlannedRoads| {
            let (ways, declared_junctions) =
                (std::mem::take(&mut planned.ways), std::mem::take(&mut planned.declared_junctions));
            let inputs = (ways, declared_junctions, recipe.world.extent(), BakeSpec::of(recipe));
            memo.run(job, "bake", inputs, |(ways, declared_junctions, world, spec)| {
                Ok(bake::bake(RoadGraph::new(ways, declared_junctions, *world)?, spec))
            })
        };
        let mut attempts = self.attempts.iter().peekable();
        loop {
            let attempt = attempts.next().expect("the last attempt returns");
            let mut planned = before_districts.clone();
            attempt.lay_out(&districts, land, job, &mut planned)?;
            let network = bake(&attempt.network, &mut planned)?;
            let may_retry = attempts.peek().is_some()
                && !districts.is_empty()
                && network.issues.iter().any(Issue::is_error);
            if !may_retry
                || !blame_districts(
                    &network,
                    &*bake(&self.without_districts, &mut before_districts.clone())?,
                    &mut districts,
                )
            {
                planned
                    .issues
                    .extend(districts.iter().filter_map(|(spec, faults)| relaid_warning(spec, faults)));
                return Ok((planned, network));
            }
        }
    }
}

impl LayoutAttempt {
    fn lay_out(
        &self,
        districts: &[(DistrictSpec, RejectedLayouts)],
        land: &Arc<Land>,
        job: &Job,
        planned: &mut PlannedRoads,
    ) -> Result<()> {
        self.districts.retain(|name| districts.iter().any(|(spec, _)| spec.name == *name));
        let mut unconnected = BTreeSet::new();
        for (spec, faults) in districts {
            let inputs =
                (spec.clone(), ByIdentity::new(land), planned.around(spec, &unconnected), faults.clone());
            let streets = self.districts.of(&spec.name).run(
                job,
                &format!("district {}", spec.name),
                inputs,
                |(_, _, around, _)| district::lay_out(spec, land, around, faults, &job.cancel),
            )?;
            planned.ways.extend_from_slice(&streets.ways);
            planned.declared_junctions.extend(streets.declared_junctions.clone());
            planned.centres.insert(spec.name.clone(), streets.centre.clone());
            planned.issues.extend_from_slice(&streets.issues);
            if !streets.is_joined {
                unconnected.insert(spec.name.clone());
            }
        }
        Ok(())
    }
}

impl PlannedRoads {
    /// The part of it that can affect a district.
    fn around(&self, spec: &DistrictSpec, unconnected: &BTreeSet<Name>) -> DistrictSurroundings {
        let reach = spec.reach();
        let ways: Vec<Way> =
            self.ways.iter().filter(|way| way.line.bounds().overlaps(reach)).cloned().collect();
        let junctions =
            self.declared_junctions.iter().filter(|(_, site)| reach.contains(site.junction.at.xy));
        let is_near = |name: &&Name| ways.iter().any(|way| way.origin.district() == Some(*name));
        DistrictSurroundings {
            junctions: junctions.map(|(name, site)| (name.clone(), site.clone())).collect(),
            unconnected: unconnected.iter().filter(is_near).cloned().collect(),
            ways,
        }
    }
}

/// Tells each district where it caused an error: one that the network without districts does not have.
/// False if none did.
fn blame_districts(
    network: &Network,
    without_districts: &Network,
    districts: &mut [(DistrictSpec, RejectedLayouts)],
) -> bool {
    let is_old = |issue: &Issue| {
        without_districts.issues.iter().any(|old| (old.code, &old.origin) == (issue.code, &issue.origin))
    };
    let errors: Vec<&Issue> =
        network.issues.iter().filter(|issue| issue.is_error() && !is_old(issue)).collect();
    let mut blamed = false;
    for (spec, faults) in districts {
        let own = Kind::District.named(&spec.name);
        let roads = || network.roads.iter().filter(|road| road.origin.declaration == own);
        let is_near = |at: DVec2| roads().any(|road| road.line.project(at).distance < district::FAULT_REACH);
        let caused = errors.iter().filter(|issue| issue.origin == own || is_near(issue.at));
        let places: Vec<DVec2> = caused.map(|issue| issue.at).collect();
        if !places.is_empty() {
            faults.push(places);
            blamed = true;
        }
    }
    blamed
}

fn relaid_warning(spec: &DistrictSpec, faults: &RejectedLayouts) -> Option<Issue> {
    Some(Issue {
        code: Code::DistrictRelaid,
        subject: spec.name.to_string(),
        at: *faults.first()?.first()?,
        origin: Kind::District.named(&spec.name),
        message: format!(
            "district `{}` was laid out again near the faults of {}",
            spec.name,
            text::count(faults.len(), "rejected layout")
        ),
        hint: "nothing needs doing; another `seed` for the district gives a fresh layout".into(),
    })
}
