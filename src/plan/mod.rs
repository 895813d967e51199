//! From declared roads, routes and districts to the road graph.

pub mod district;
pub mod graph;
pub mod route;
mod way;

pub use way::{Pin, Way, WayEnd};
