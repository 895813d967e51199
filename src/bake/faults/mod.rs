//! The named faults of the plan and the bake, each with a remedy.

mod declared_junctions;
mod ground;
mod movements;
mod remedy;
mod selectors;
mod tapers;
mod tenths;

pub(super) use declared_junctions::{roundabouts, without_arms};
pub(super) use ground::{overlaps, roads};
pub(super) use movements::junction;
pub(super) use selectors::unmatched;
pub(super) use tapers::tapers;
