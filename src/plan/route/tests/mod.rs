mod crowding;
mod edits;
mod frozen;
mod locality;
mod planned;
mod reservations;
mod routes;
mod sharing;
mod stamps;

use crate::pipeline::{Depth, Town};
use crate::support::{Project, assert_near, assert_says, at};

/// The graded town of a recipe that must have no issues at all.
fn sound(recipe: &str) -> Town {
    let town = Project::new(recipe).build(Depth::Ground).unwrap_or_else(|failure| panic!("{failure}"));
    let messages: Vec<_> = town.issues().map(|issue| &issue.message).collect();
    assert!(messages.is_empty(), "{messages:#?}");
    town
}

/// Metres of road between junctions.
fn length(town: &Town) -> f64 {
    town.network.roads.iter().map(|road| road.line.length()).sum()
}

/// A point as a recipe writes it.
fn point(at: glam::DVec2) -> String {
    format!("{{ {}, {} }}", at.x, at.y)
}
