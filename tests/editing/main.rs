//! Edits keep what the designer has approved: locality, freezing and overrides.

#[path = "../support/mod.rs"]
pub mod support;

mod displacing;
mod freezing;
mod locality;
mod lock_file;
mod overrides;

use std::collections::BTreeSet;

use glam::DVec2;
use townwright::base::Code;
use townwright::base::geometry::polygon;
use townwright::pipeline::{Depth, Town};
use townwright::town::{BakedRoad, Building, Parcels};

use support::Project;

const LAYOUTS: [&str; 5] = ["grid", "radial", "organic", "suburb", "village"];

/// A district `d` of radius 330 m round the middle of an 800 m world, on a main road, and then more.
fn recipe(layout: &str, more: &str) -> String {
    format!(
        "town.world {{ size = 800, cell = 4, seed = 3 }} town.terrain {{ hills = 8 }}
        local high = town.road {{ name = 'high', class = 'main', path = {{ {{ 0, 390 }}, {{ 800, 420 }} }} }}
        local d = town.district {{ name = 'd', layout = '{layout}', area = {{ at = {{ 400, 400 }}, radius = 330 }} }}
        {more}"
    )
}

impl Project {
    /// Runs `freeze` or `thaw`, which has to succeed.
    #[track_caller]
    fn lock(&self, command: &str, args: &[&str]) {
        let output = self.run(&[&[command, "town.lua"], args].concat());
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    /// What a command that has to fail says.
    #[track_caller]
    fn refusal(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8_lossy(&output.stderr).into_owned()
    }

    /// The town once this recipe is saved, which has to have no errors.
    #[track_caller]
    fn saved(&self, recipe: &str) -> Town {
        self.write("town.lua", recipe);
        let town = self.build(Depth::Parcels).unwrap_or_else(|failure| panic!("{failure}"));
        assert!(town.is_ok(), "{:#?} from {recipe}", town.issues().collect::<Vec<_>>());
        town
    }
}

/// A project with that recipe frozen whole, and its town.
fn frozen(recipe: &str) -> (Project, Town) {
    let project = Project::new("");
    let town = project.saved(recipe);
    project.lock("freeze", &[]);
    (project, town)
}

#[track_caller]
fn accepted(recipe: &str) -> Town {
    Project::new("").saved(recipe)
}

fn parcels(town: &Town) -> &Parcels {
    town.parcels.as_ref().unwrap()
}

/// The buildings of `before` that `after` does not have with the same outline, to 5 cm, and height.
fn lost<'a>(before: &'a Town, after: &Town) -> Vec<&'a Building> {
    let is_same = |old: &Building, new: &Building| {
        old.outline.iter().zip(&new.outline).all(|(old, new)| old.distance(*new) < 0.05)
            && old.max_height() == new.max_height()
    };
    let is_kept = |old: &Building| parcels(after).buildings.iter().any(|new| is_same(old, new));
    parcels(before).buildings.iter().filter(|old| !is_kept(old)).collect()
}

/// Each stretch, with its id and its line to the centimetre.
fn stretches(town: &Town) -> BTreeSet<String> {
    let key =
        |road: &BakedRoad| format!("{} {:.2?} {:.2?}", road.id, road.line.start().at, road.line.end().at);
    town.network.roads.iter().map(key).collect()
}

/// Metres from a point to the nearest paving of a generated street.
fn street_distance(town: &Town, at: DVec2) -> f64 {
    let streets = town.network.roads.iter().filter(|road| road.origin.district().is_some());
    streets
        .map(|road| road.line.project(at).distance - road.section.max_extent())
        .fold(f64::INFINITY, f64::min)
}

fn distance(outline: &[DVec2], at: DVec2) -> f64 {
    if polygon::contains(outline, at) { 0.0 } else { polygon::edge_distance(outline, at) }
}

/// The messages and hints of the issues with that code.
fn said(town: &Town, code: Code) -> String {
    support::issues(town, code).iter().map(|issue| format!("{}: {}\n", issue.message, issue.hint)).collect()
}
