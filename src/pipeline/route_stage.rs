//! Lays the routed roads, and the drawn roads that wait for them.

use std::sync::Arc;

use super::Job;
use super::memo::{ByIdentity, Memo, MemosByName};
use super::planned_roads::PlannedRoads;
use crate::base::{Issue, Kind, Result};
use crate::land::Land;
use crate::plan::route::{self, LaidRoads, Route, RouteSpec, TerrainCostGrid};
use crate::plan::{self, DrawnRoads, LayingOrder, NamedRoads};
use crate::recipe::Recipe;
use crate::recipe::lock::Frozen;

/// The remembered survey and routes.
#[derive(Default)]
pub(super) struct RouteStage {
    survey: Memo<ByIdentity<Land>, TerrainCostGrid>,
    routes: MemosByName<RouteInputs, Route>,
}

type RouteInputs = (RouteSpec, Option<Arc<Frozen>>, ByIdentity<Land>);

impl RouteStage {
    pub fn run(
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
        let frozen = |name| recipe.lock.of(&Kind::Road.named(name)).cloned();
        // A frozen route needs the survey only to find its way round something new.
        let needs_survey = order.iter().any(|name| recipe.roads[*name].route && frozen(name).is_none());
        let run_survey =
            || self.survey.run(job, "survey", ByIdentity::new(land), |_| Ok(TerrainCostGrid::of(land)));
        let survey = needs_survey.then(run_survey).transpose()?;
        let survey = || {
            survey
                .clone()
                .or_else(|| run_survey().ok())
                .unwrap_or_else(|| Arc::new(TerrainCostGrid::of(land)))
        };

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
            let lay = |(spec, frozen, _): &RouteInputs| {
                Ok(match frozen {
                    Some(frozen) => {
                        route::keep(spec, &spec.frozen_ways(frozen), land, survey, &laid, &job.cancel)
                    }
                    None => route::find(spec, land, &survey(), &laid, &job.cancel),
                })
            };
            let inputs = (RouteSpec::of(name, recipe, &named)?, frozen(name), ByIdentity::new(land));
            let holds = |route: &Route| route.holds_among(&laid);
            let route =
                self.routes.of(name).run_checked(job, &format!("route {name}"), inputs, holds, lay)?;
            laid.add_route(&route);
            route.ways().for_each(|way| named.add(way));
            planned.ways.extend(route.ways().cloned());
            planned.issues.extend(route.issue.clone());
            planned.generated.routes.insert(name.clone(), route);
        }
        Ok(())
    }
}
