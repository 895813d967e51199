use std::path::PathBuf;

use townwright::pipeline::Depth;

use crate::files;
use crate::support::{build_file, repository};

/// Files in subfolders are the recipes' own modules and presets.
fn recipes(folder: &str) -> Vec<PathBuf> {
    let folder = repository(folder);
    let recipes: Vec<_> =
        files(&folder, "lua").into_iter().filter(|path| path.parent() == Some(&folder)).collect();
    assert!(!recipes.is_empty());
    recipes
}

fn assert_all_build(folder: &str) {
    for recipe in recipes(folder) {
        let town = build_file(&recipe, Depth::Dressing).unwrap_or_else(|failure| panic!("{failure}"));
        let errors: Vec<_> = town.issues().filter(|issue| issue.is_error()).collect();
        assert!(errors.is_empty(), "{}: {errors:?}", recipe.display());
    }
}

#[test]
fn every_example_builds() {
    assert_all_build("examples");
}

#[test]
fn every_script_builds() {
    assert_all_build("scripts");
}

#[test]
fn hello_is_a_real_town_in_under_ten_lines() {
    let recipe = repository("scripts/hello.lua");
    assert!(crate::read(&recipe).lines().count() < 10);
    let town = build_file(&recipe, Depth::Parcels).unwrap();
    assert!(town.parcels.unwrap().buildings.len() > 100);
}
