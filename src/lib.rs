//! A town generator in which every movement can be driven, every road lies on the land, and whatever was removed is
//! reported with its reason.
//!
//! # The steps
//!
//! 1. **Declare.** [`script::evaluate`] runs a Lua file and gives a [`Recipe`](recipe::Recipe), which is plain
//!    validated data. A program can also fill one in itself.
//! 2. **Shape the land.** Noise or an elevation file, with rivers, lakes and the sea, becomes the
//!    [`Land`](town::Land).
//! 3. **Plan.** Drawn roads are rounded, routed ones are found by A*, and districts grow their streets. Each road has a
//!    [`CrossSection`](town::CrossSection). A road graph cuts them all where they meet.
//! 4. **Bake.** Each node of the graph becomes a [`BakedJunction`](town::BakedJunction). It starts with every
//!    lane-to-lane [`Movement`](town::Movement), removes those that are banned or cannot be steered, and gets its
//!    surface and its right of way. The result is the [`Network`](town::Network), in two dimensions.
//! 5. **Divide.** The land between the roads becomes [`Parcels`](town::Parcels): blocks, lots and buildings.
//! 6. **Grade.** The [`Profile`](town::Profile) gives the roads their heights, and the [`Ground`](town::Ground) is
//!    cut and filled to carry them.
//! 7. **Dress.** [`Masks`](town::Masks) say what covers the ground, and [`Props`](town::Props) stand on it.
//! 8. **Publish.** [`export::publish`] turns the town into rows, meshes and a map, and writes the files.
//!
//! A [`Pipeline`](pipeline::Pipeline) runs steps 2 to 7, reuses each whose inputs have not changed, and returns a
//! [`Town`](pipeline::Town). A [`Failure`](base::Failure) leaves no town, whereas an [`Issue`](base::Issue) is a fault
//! in a town that exists. [`freeze`] records what a town has generated, so that later builds keep it.
//!
//! # Example
//!
//! ```no_run
#![doc = include_str!("../examples/without_lua.rs")]
//! ```

#![warn(missing_docs)]

// Each module uses only those declared before it. The blank lines keep rustfmt from sorting them.

pub mod base;

pub mod recipe;

mod geo;

mod land;

mod plan;

mod bake;

mod parcel;

mod grade;

mod dress;

pub mod pipeline;

pub mod town;

mod scene;

pub mod export;

pub mod script;

pub mod freeze;

mod live;

mod cli;

pub use cli::run as run_command_line;

// The unit tests share their helpers with the test binaries, which know this crate by its name.
#[cfg(test)]
extern crate self as townwright;
#[cfg(test)]
#[path = "../tests/support/project.rs"]
#[allow(missing_docs)]
pub mod support;
