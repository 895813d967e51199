//! From the graded ground to what is painted and placed on it: [`Masks`] and [`Props`].

mod paint;

use std::collections::BTreeMap;

use glam::DVec3;

pub use paint::{Paint, paints};

use crate::bake::Network;
use crate::base::random::Seed;
use crate::base::{Grid, Name, Result};
use crate::grade::{Ground, Profile};
use crate::land::Land;
use crate::parcel::Parcels;
use crate::recipe::{GradeOptions, Recipe, Scatter};

/// The results of the earlier stages.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Scene<'a> {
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
    /// Picks it out of a recipe.
    pub fn of(recipe: &Recipe) -> Self {
        Self {
            seed: recipe.world.seed_of("dress"),
            grade: recipe.grade.clone(),
            scatters: recipe.scatters.clone(),
        }
    }
}

/// Where each material goes, from 0 to 255.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Masks {
    pub road: Grid<u8>,
    pub surface: Grid<[u8; 4]>,
    pub cut: Grid<u8>,
    pub fill: Grid<u8>,
    pub wall: Grid<u8>,
    pub rock: Grid<u8>,
    pub water: Grid<u8>,
    pub lot: Grid<u8>,
    pub building: Grid<u8>,
    pub clear: Grid<u8>,
}

/// Things of one kind that were placed together.
#[derive(Debug, PartialEq)]
pub struct Props {
    /// The scatter's name, or that of the built-in group.
    pub name: Name,
    /// What they are, such as `tree`, `stop_sign`, `give_way_sign` or `signal`.
    pub kind: Name,
    /// Where each stands.
    pub points: Vec<Prop>,
}

/// One placed thing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prop {
    /// Its foot.
    pub at: DVec3,
    /// The way that it faces, in degrees.
    pub heading: f64,
    /// Its size, around 1.
    pub scale: f64,
}

/// Paints the masks.
pub fn masks(spec: &DressSpec, scene: Scene) -> Masks {
    let _ = spec;
    let lattice = scene.land.lattice();
    let empty = || Grid::filled(lattice, 0);
    let (road, cut, fill, wall, rock) = (empty(), empty(), empty(), empty(), empty());
    let (water, lot, building, clear) = (empty(), empty(), empty(), empty());
    Masks { road, surface: Grid::filled(lattice, [0; 4]), cut, fill, wall, rock, water, lot, building, clear }
}

/// Places trees, roadside props, signs and signal heads.
pub fn props(spec: &DressSpec, scene: Scene, masks: &Masks) -> Result<Vec<Props>> {
    let _ = (spec, scene, masks);
    Ok(Vec::new())
}
