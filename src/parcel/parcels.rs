//! What dividing the land makes: blocks, lots and buildings.

use glam::DVec2;
use smallvec::SmallVec;

use super::style::LandUse;
use crate::bake::RoadIndex;
use crate::base::{Issue, Name, index_type};
use crate::recipe::{Colour, RoofKind};

index_type!(
    /// A lot of the [`Parcels`].
    LotIndex, Lot
);

/// The land between the roads. Outlines are simple polygons, anticlockwise.
#[derive(Debug, Default, PartialEq)]
pub struct Parcels {
    /// The blocks that have lots.
    pub blocks: Vec<Block>,
    /// The lots, face by face.
    pub lots: Vec<Lot>,
    /// The buildings, in the order of their lots.
    pub buildings: Vec<Building>,
    /// Warnings about areas that could not be built on.
    pub issues: Vec<Issue>,
}

/// A face of the road graph, less the paved width.
#[derive(Debug, PartialEq)]
pub struct Block {
    /// Its id: a road beside it, and the side.
    pub id: String,
    /// Its edge.
    pub outline: Vec<DVec2>,
}

/// A plot with street frontage.
#[derive(Debug, PartialEq)]
pub struct Lot {
    /// Its id.
    pub id: String,
    /// The road that it fronts.
    pub road: RoadIndex,
    /// Its use, such as `house`, `shop`, `park` or `square`.
    pub usage: Name,
    /// Its edge.
    pub outline: Vec<DVec2>,
}

impl Lot {
    /// The colour of its use on a map. A use that a recipe made up has none.
    pub fn colour(&self) -> Option<Colour> {
        LandUse::named(&self.usage).colour
    }

    /// The share of a scatter's trees that stand on it, if its use has one.
    pub fn tree_density(&self) -> Option<f64> {
        LandUse::named(&self.usage).tree_density
    }
}

/// One or more masses on a level pad, which grading makes.
#[derive(Debug, PartialEq)]
pub struct Building {
    /// Its id.
    pub id: String,
    /// Its lot.
    pub lot: LotIndex,
    /// The polygon round all its masses. The first edge faces the street.
    pub outline: Vec<DVec2>,
    /// Its parts, the main one first. There is at least one.
    pub masses: SmallVec<[Mass; 1]>,
}

impl Building {
    /// A building of one mass.
    pub(super) fn single(id: String, lot: LotIndex, mass: Mass) -> Self {
        Self { id, lot, outline: mass.footprint.clone(), masses: [mass].into() }
    }

    /// The mass whose height, storeys and roof stand for the whole building.
    pub fn main_mass(&self) -> &Mass {
        &self.masses[0]
    }

    /// Metres from the ground floor to the highest eaves.
    pub fn max_height(&self) -> f64 {
        self.masses.iter().map(|mass| mass.height).fold(0.0, f64::max)
    }
}

/// A part of a building: a footprint, extruded to one height and roofed.
#[derive(Debug, PartialEq)]
pub struct Mass {
    /// Any simple polygon, anticlockwise.
    pub footprint: Vec<DVec2>,
    /// Metres from the ground floor to the eaves.
    pub height: f64,
    /// Its floors.
    pub storeys: u8,
    /// The form of its roof. [`Mass::roof_shape`] gives the geometry.
    pub roof: RoofKind,
}
