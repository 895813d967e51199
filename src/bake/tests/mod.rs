//! Tests of the bake, on networks built from small recipes.

mod checks;
mod control_properties;
mod drive;
mod ends;
mod faults;
mod fixtures;
mod flares;
mod fuzz;
mod graph;
mod merges;
mod movements;
mod properties;
mod query;
#[path = "../../../tests/traffic/recipes.rs"]
mod recipes;
mod right_of_way;
mod roundabouts;
mod sections;
mod signals;
mod sizes;
mod street_properties;
mod tangles;
mod uneven_sections;
mod walking;
