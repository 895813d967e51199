//! What dividing the land makes: blocks, lots and buildings.

use glam::DVec2;
use smallvec::SmallVec;

use super::style::LandUse;
use crate::bake::RoadIndex;
use crate::base::geometry::polygon::IndexedPolygon;
use crate::base::{DeclarationId, Issue, Name, index_type};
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
    /// The buildings: those on lots in the order of their lots, and then the others.
    pub buildings: Vec<Building>,
    /// The ground that `town.area` reserves.
    pub areas: Vec<OpenArea>,
    /// What could not be built, and what was displaced.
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
    /// The district or `town.lots` that made it.
    pub origin: DeclarationId,
    /// The road that it fronts.
    pub road: RoadIndex,
    /// The point of the paving's edge at the middle of its front.
    pub front: DVec2,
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

/// Ground that is kept free of streets, lots and buildings.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenArea {
    /// Its name.
    pub id: Name,
    /// What it is for, such as `park` or `clear`.
    pub usage: Name,
    /// The surface that paves it.
    pub surface: Option<Name>,
    /// Its edge.
    pub outline: IndexedPolygon,
}

impl OpenArea {
    /// The colour of its use on a map.
    pub fn colour(&self) -> Option<Colour> {
        LandUse::named(&self.usage).colour
    }

    /// The share of a scatter's trees that stand on it.
    pub fn tree_density(&self) -> f64 {
        LandUse::named(&self.usage).tree_density.filter(|_| self.surface.is_none()).unwrap_or(0.0)
    }
}

/// One or more masses on a level pad, which grading makes.
#[derive(Clone, Debug, PartialEq)]
pub struct Building {
    /// Its id.
    pub id: String,
    /// The district, `town.lots` or `town.building` that made it.
    pub origin: DeclarationId,
    /// Its lot. A placed building has none, nor has a frozen one whose lot was displaced.
    pub lot: Option<LotIndex>,
    /// Its use, such as `house` or `shop`.
    pub usage: Name,
    /// The name of the model that an engine should show for it.
    pub model: Option<Name>,
    /// The polygon round all its masses. The first edge faces the street.
    pub outline: Vec<DVec2>,
    /// Its parts, the main one first. There is at least one.
    pub masses: SmallVec<[Mass; 1]>,
}

impl Building {
    /// A building of one mass, on no lot.
    pub(super) fn single(id: String, origin: DeclarationId, usage: Name, mass: Mass) -> Self {
        Self {
            id,
            origin,
            lot: None,
            usage,
            model: None,
            outline: mass.footprint.clone(),
            masses: [mass].into(),
        }
    }

    /// The building of a lot. It gets the lot's index when all the lots are in order.
    pub(super) fn on(lot: &Lot, mass: Mass) -> Self {
        Self::single(format!("{}/building", lot.id), lot.origin.clone(), lot.usage.clone(), mass)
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
#[derive(Clone, Debug, PartialEq)]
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

/// A point to the nearest millimetre, at which files hold it. A frozen lot is then exactly the lot that was generated.
pub(super) fn to_millimetres(point: DVec2) -> DVec2 {
    (point * 1000.0).round() / 1000.0
}
