//! Which routes are found again after an edit.

use std::sync::Arc;

use crate::pipeline::{Depth, Job, Pipeline};
use crate::script::{self, Overrides};
use crate::support::{Project, baked};

const ROUTES: &str = "town.world { size = 4000, cell = 20 }
    town.road { name = 'east', route = true, path = { { 3500, 400 }, { 3500, 700 } } }
    town.road { name = 'west', route = true, path = { { 500, 400 }, { 500, 700 } } }";

#[test]
fn an_edit_reroutes_only_the_routes_near_it_and_equals_a_cold_build() {
    let pipeline = Arc::new(Pipeline::default());
    for (edit, rerouted) in [
        ("", &["route east", "route west"][..]),
        ("town.road { path = { { 2000, 3000 }, { 2000, 3500 } } }", &[]),
        ("town.road { path = { { 470, 550 }, { 530, 550 } } }", &["route west"]),
        ("town.road { path = { { 470, 560 }, { 530, 560 } } }", &["route west"]),
        ("town.junction { at = { 3500, 550 } }", &["route east", "route west"]),
        ("", &["route east"]),
        ("town.building { at = { 500, 550 }, size = { 9, 9 } }", &["route west"]),
        ("town.building { at = { 500, 550 }, size = { 9, 9 }, storeys = 3 }", &[]),
        ("town.area { use = 'park', area = { at = { 2000, 550 }, radius = 50 } }", &["route west"]),
    ] {
        let (source, job) = (format!("{ROUTES} {edit}"), Job::default());
        let project = Project::new(&source);
        let recipe =
            script::evaluate(&project.path("town.lua"), &Overrides::default(), &pipeline, &job).recipe;
        let warm = pipeline.build(Arc::new(recipe.unwrap()), Depth::Ground, &job).unwrap();
        let ran =
            job.timings().into_iter().filter(|timing| timing.spent.is_some()).map(|timing| timing.stage);
        assert_eq!(ran.filter(|stage| stage.starts_with("route ")).collect::<Vec<_>>(), rerouted, "{edit}");
        assert!(warm.network == baked(&source).network, "{edit}");
    }
}
