//! Control, queries, the test drive, and the files for simulators.

#[path = "../support/mod.rs"]
pub mod support;

mod drive;
mod explain;
mod fixtures;
mod opendrive;
mod properties;
mod query;
mod right_of_way;
mod signals;
mod sumo;
mod xml;
