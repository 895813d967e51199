//! The Lua host: declarations, handles, snapshots, the sandbox, presets and the manual.

#[path = "../support/mod.rs"]
pub mod support;

mod asking;
mod built_in;
mod calls;
mod files;
mod handles;
mod limits;
mod manual;
mod params;
mod patterns;
mod presets;
mod sandbox;

use std::sync::Arc;

use support::Project;
use townwright::base::Result;
use townwright::pipeline::Job;
use townwright::recipe::Recipe;
use townwright::script::{self, Overrides};

fn evaluate_with(project: &Project, overrides: &Overrides, job: &Job) -> Result<Recipe> {
    script::evaluate(&project.path("town.lua"), overrides, &Arc::default(), job).recipe
}

fn evaluate(project: &Project) -> Result<Recipe> {
    evaluate_with(project, &Overrides::default(), &Job::default())
}

/// What a recipe declares. Its own assertions have to hold too.
#[track_caller]
fn declared(recipe: &str) -> Recipe {
    evaluate(&Project::new(recipe)).unwrap_or_else(|failure| panic!("{failure}"))
}

#[track_caller]
fn assert_says(result: Result<Recipe>, place: &str, words: &str) {
    let said = result.err().unwrap_or_else(|| panic!("it should fail with: {words}")).to_string();
    assert!(
        said.starts_with(&format!("{place}: ")) && said.contains(words),
        "wanted {place} and {words:?} in: {said}"
    );
}

/// Each line of Lua has to fail at its own line, with those words.
#[track_caller]
fn assert_refused(setup: &str, cases: &[(&str, &str)]) {
    let place = format!("town.lua:{}", setup.split('\n').count() + 1);
    for (line, words) in cases {
        assert_says(evaluate(&Project::new(&format!("{setup}\n{line}\n"))), &place, words);
    }
}
