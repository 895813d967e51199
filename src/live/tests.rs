//! A session's reuse never shows in its output, and never piles up.

use std::sync::Arc;

use crate::export::{Request, publish};
use crate::live::{Session, SessionBuild, SessionSetup};
use crate::pipeline::{Job, Pipeline};
use crate::script::{self, Overrides};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{Project, contents};

/// Each line of the recipe, with the values that an edit may give its `?`.
const LINES: &[(&str, &[&str])] = &[
    ("town.world { size = 420, cell = 2, ? }", &["seed = 1", "seed = 2", "drive = 'left'", "tile = 129"]),
    ("town.terrain { ? }", &["hills = 6", "hills = 12", "hills = 6, rivers = 1"]),
    ("?", &["", "-- A comment.\n", "error('a slip')", "town.ban { from = 'nowhere' }"]),
    ("town.road { name = 'high', class = 'main', path = { { 0, ? }, { 420, 140 } } }", &["120", "150"]),
    (
        "town.road { name = 'way', class = 'track', route = true, path = { { 380, 0 }, { ?, 420 } } }",
        &["370", "330"],
    ),
    (
        "town.district { name = 'old', area = { at = { 150, 150 }, radius = 120 }, ? }",
        &["", "seed = 5", "lots = false", "lots = { storeys = 4 }"],
    ),
    ("town.bake { min_radius = ? }", &["5", "6"]),
    ("town.grade { ? }", &["", "bank = 2", "smooth = 4", "mesh_step = 1"]),
    ("town.scatter { name = 'woods', spacing = ? }", &["12", "20"]),
    ("town.surface { name = 'gravel', tint = '?' }", &["#ffffff", "#ffc0c0"]),
    (
        "?",
        &[
            "",
            "town.export { 'network' }",
            "town.export { 'height', 'natural', 'gltf', 'sumo', 'opendrive', 'geojson' }",
        ],
    ),
];

fn recipe(choices: &[usize]) -> String {
    let line = |((line, values), choice): (&(&str, &[&str]), &usize)| {
        line.replace('?', values[choice % values.len()]) + "\n"
    };
    LINES.iter().zip(choices).map(line).collect()
}

fn session(project: &Project, folder: &str) -> Session {
    Session::new(SessionSetup {
        recipe: project.path("town.lua"),
        folder: project.path(folder),
        ..SessionSetup::default()
    })
}

/// The test's own save may cancel a first try.
fn build(session: &mut Session) -> Option<SessionBuild> {
    std::iter::repeat_with(|| session.build(&Job::default())).flatten().next()?.ok()
}

/// Builds and publishes with nothing remembered, as `townwright build` does.
fn is_accepted_cold(project: &Project, folder: &str) -> bool {
    let (pipeline, job) = (Arc::new(Pipeline::default()), Job::default());
    let evaluation = script::evaluate(&project.path("town.lua"), &Overrides::default(), &pipeline, &job);
    let Ok(recipe) = evaluation.recipe else { return false };
    let request = Request::new(&recipe, None, false);
    let Ok(town) = pipeline.build(Arc::new(recipe), request.depth(), &job) else { return false };
    publish(&town, &request, &project.path(folder), &job).unwrap();
    request.accepts(&town)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: RngSeed::Fixed(1), max_shrink_iters: 20, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_series_of_edits_gives_the_bytes_of_a_cold_build(edits in prop::collection::vec((0..LINES.len(), 0..12usize), 8)) {
        let mut choices = vec![0; LINES.len()];
        let project = Project::new(&recipe(&choices));
        let mut warm = session(&project, "warm");
        prop_assert!(build(&mut warm).unwrap().accepted);
        for (number, (line, choice)) in edits.into_iter().enumerate() {
            // A slip lasts for one edit.
            choices[2] %= 2;
            choices[line] = choice;
            project.write("town.lua", recipe(&choices));
            let (built, cold) = (build(&mut warm), format!("cold{number}"));
            prop_assert_eq!(is_accepted_cold(&project, &cold), built.as_ref().is_some_and(|built| built.accepted));
            if let Some(built) = built {
                let part = if built.accepted { "" } else { "rejected" };
                let [warm, cold] = ["warm", &cold].map(|folder| contents(&project.path(folder).join(part)));
                prop_assert!(warm.keys().eq(cold.keys()));
                prop_assert_eq!(warm.keys().find(|file| warm[*file] != cold[*file]), None);
            }
        }
    }
}

#[test]
fn earlier_towns_are_let_go() {
    let project = Project::new(&recipe(&[0; LINES.len()]));
    let mut session = session(&project, "out");
    let town = build(&mut session).unwrap().town;
    let (land, network) = (Arc::downgrade(&town.land), Arc::downgrade(&town.network));
    let (ground, masks) =
        (Arc::downgrade(town.ground.as_ref().unwrap()), Arc::downgrade(town.masks.as_ref().unwrap()));
    drop(town);
    project.write("town.lua", recipe(&[1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]));
    assert!(build(&mut session).unwrap().accepted);
    assert_eq!(
        [land.strong_count(), network.strong_count(), ground.strong_count(), masks.strong_count()],
        [0; 4]
    );
}

#[test]
fn sliding_a_junction_along_its_road_changes_no_movement() {
    let recipe = |x: u8| {
        format!(
            "town.world {{ size = 200 }} local x = town.junction {{ name = 'x', at = {{ {x}, 100 }} }}
            town.road {{ name = 'high', path = {{ {{ 0, 100 }}, {{ 200, 100 }} }} }}
            town.road {{ name = 'side', path = {{ x, {{ {x}, 200 }} }} }}"
        )
    };
    let project = Project::new(&recipe(90));
    let mut session = session(&project, "out");
    assert_eq!(build(&mut session).unwrap().changes, None);
    project.write("town.lua", recipe(110));
    assert_eq!(build(&mut session).unwrap().changes.unwrap().to_string(), "3 streets changed");
}
