//! From the graded ground to what is painted and placed on it: [`Masks`] and [`Props`].

mod masks;
mod material;
mod pack_blend;
mod scatter;
mod signs;
mod street_trees;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};

pub use masks::{Masks, masks};
pub use material::{SurfaceMaterial, known_materials, used_materials};
pub use scatter::{check_areas, check_roadsides};
pub use signs::{Signpost, signs};

use crate::bake::Network;
use crate::base::Name;
use crate::base::geometry::angle_of;
use crate::base::random::Seed;
use crate::grade::{Ground, Profile};
use crate::land::Land;
use crate::parcel::Parcels;
use crate::recipe::{GradeOptions, Recipe, Scatter};

/// The results of the earlier stages.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct DressInputs<'a> {
    pub land: &'a Land,
    pub network: &'a Network,
    pub profile: &'a Profile,
    pub parcels: &'a Parcels,
    pub ground: &'a Ground,
}

/// The part of a recipe that decides the dressing.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct DressSpec {
    pub seed: Seed,
    pub grade: GradeOptions,
    pub scatters: BTreeMap<Name, Scatter>,
}

impl DressSpec {
    /// Copies it from a recipe.
    pub fn of(recipe: &Recipe) -> Self {
        Self {
            seed: recipe.world.seed_of("dress"),
            grade: recipe.grade.clone(),
            scatters: recipe.scatters.clone(),
        }
    }
}

/// A group of props of one kind: one scatter, the street trees, or all the signs of one rule.
#[derive(Debug, PartialEq)]
pub struct Props {
    /// The scatter's name, or that of the built-in group.
    pub name: Name,
    /// What they are, such as `tree`, `stop_sign`, `give_way_sign` or `signal`.
    pub kind: Name,
    /// Where each stands.
    pub points: Vec<Prop>,
}

/// One placed object, such as a tree or a sign.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prop {
    /// The position of its base.
    pub at: DVec3,
    /// The direction that it faces, in degrees anticlockwise from east.
    pub heading: f64,
    /// Its size, around 1.
    pub scale: f64,
}

/// Places trees, roadside props, signs and signal heads. The scatters must have passed [`check_areas`] and
/// [`check_roadsides`].
pub fn props(spec: &DressSpec, scene: DressInputs, masks: &Masks) -> Vec<Props> {
    let scattered = spec
        .scatters
        .iter()
        .map(|(name, scatter)| scatter::place(name, scatter, spec.seed.of("scatter"), scene, masks));
    scattered
        .chain(street_trees::props(spec.seed.of("street trees"), scene, masks))
        .chain(signs::props(scene))
        .collect()
}

/// Degrees anticlockwise from east, from 0 up to 360.
fn heading(direction: DVec2) -> f64 {
    (angle_of(direction).to_degrees() + 360.0) % 360.0
}
