//! The profile, the graded ground, the masks and the props.

#[path = "../support/mod.rs"]
pub mod support;

mod checks;
mod ground;
mod masks;
mod profile;
mod props;
mod random;
mod water;
