//! Terrain, elevation files, water and routing.

#[path = "../support/mod.rs"]
pub mod support;

mod files;
mod fuzz;
mod geotiff;
mod resampling;
mod routes;
mod sharing;
mod terrain;
mod water;

use std::sync::Arc;

use glam::DVec2;
use support::Project;
use townwright::base::Result;
use townwright::land::{self, Land, LandSpec};
use townwright::pipeline::{Depth, Town};
use townwright::recipe::{FileData, Terrain, TerrainSource};

/// The land of a recipe that must not fail.
fn land_of(recipe: &str) -> Arc<Land> {
    support::baked(recipe).land
}

/// The graded town of a recipe that must have no issues at all.
fn sound(recipe: &str) -> Town {
    let town = Project::new(recipe).build(Depth::Ground).unwrap_or_else(|failure| panic!("{failure}"));
    let messages: Vec<_> = town.issues().map(|issue| &issue.message).collect();
    assert!(messages.is_empty(), "{messages:#?}");
    town
}

/// The land from a file, with the keys of `town.world` and `town.terrain` as JSON.
fn from_file(name: &str, bytes: impl Into<Vec<u8>>, world: &str, terrain: &str) -> Result<Land> {
    let source = TerrainSource::File(FileData { name: name.into(), bytes: Arc::new(bytes.into()) });
    land::shape(&LandSpec {
        world: serde_json::from_str(world).unwrap(),
        terrain: Terrain { source, ..serde_json::from_str(terrain).unwrap() },
        rivers: Default::default(),
        lakes: Default::default(),
    })
}

fn at(x: impl Into<f64>, y: impl Into<f64>) -> DVec2 {
    DVec2::new(x.into(), y.into())
}

fn extremes(land: &Land) -> (f32, f32) {
    land.heights.values.iter().fold((f32::MAX, f32::MIN), |(low, high), &z| (low.min(z), high.max(z)))
}

#[track_caller]
fn assert_near(found: f64, wanted: f64, tolerance: f64) {
    assert!((found - wanted).abs() <= tolerance, "{found} is not within {tolerance} of {wanted}");
}

#[track_caller]
fn assert_says(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "wanted {parts:?} in: {message}");
}

/// Metres of road between junctions.
fn length(town: &Town) -> f64 {
    town.network.roads.iter().map(|road| road.line.length()).sum()
}
