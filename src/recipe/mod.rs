//! What a recipe declares, as plain validated data.
//!
//! Each `town` call is one struct here. Its doc comments become the editor stubs and the reference page.

mod area;
mod change;
mod check;
mod class;
mod engine;
mod export;
mod files;
mod flare;
mod junction;
mod lane_kind;
mod lane_section;
pub(crate) mod lock;
mod number;
mod options;
mod overrides;
mod place;
mod placed;
mod road;
mod section;
mod selector;
mod settlement;
mod shorthand;
mod sidecar;
mod stamp;
mod strip_alignment;
mod surface;
mod terrain;
mod world;

use std::collections::{BTreeMap, BTreeSet};

pub use area::Area;
pub use change::{ChangedPart, RoadChange};
pub use check::Check;
pub(crate) use class::KMH_PER_METRE_A_SECOND;
pub use class::{Class, Crossing, DesignVehicle, RoadClass};
pub use engine::Engine;
pub use export::Export;
pub use files::RecipeFiles;
pub use junction::{ArmChoice, Control, Junction, MedianGap, MidBlockCrosswalk, Phase, Pockets, Sign};
pub use lane_kind::{LaneKind, Mode};
pub use lane_section::{Direction, LaneSection, LaneSpec};
pub use lock::Lock;
pub use number::*;
pub use options::{BakeOptions, GradeOptions, Vehicle};
pub(crate) use overrides::OVERRIDE_REACH;
pub use overrides::{LotOverride, StreetOverride};
pub use place::{Place, Point};
pub use placed::{AreaUse, PlacedBuilding, ReservedArea, RoofKind};
pub use road::{Ends, Port, Road};
pub use section::{Section, Strip};
pub use selector::{ArmName, JunctionRef, PathEnd, Selector};
pub use settlement::{District, Layout, Lots, Scatter};
pub(crate) use sidecar::Sidecar;
pub use stamp::Placement;
pub use surface::{Colour, Pack, Surface};
pub use terrain::{
    ByteOrder, Compass, FileData, HeightFunction, HeightUnit, Lake, River, Terrain, TerrainSource,
};
pub use world::{Drive, World};

use crate::base::{DeclarationId, Name, Origin, Sources, StampPath};

/// Everything that a recipe has declared, with stamps expanded. Things are kept by name, so the order of
/// their declaration cannot matter.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Recipe {
    /// The recipe's file name, for the manifest.
    pub file_name: String,
    /// Where it came from.
    pub files: RecipeFiles,
    pub world: World,
    pub terrain: Terrain,
    pub rivers: BTreeMap<Name, River>,
    pub lakes: BTreeMap<Name, Lake>,
    /// Classes beside the built-in ones, or in their place.
    pub classes: BTreeMap<Name, Class>,
    pub roads: BTreeMap<Name, Road>,
    pub junctions: BTreeMap<Name, Junction>,
    pub ports: BTreeMap<Name, Port>,
    pub bans: BTreeMap<Name, Selector>,
    pub forces: BTreeMap<Name, Selector>,
    pub districts: BTreeMap<Name, District>,
    pub lots: BTreeMap<Name, Lots>,
    pub street_overrides: BTreeMap<Name, StreetOverride>,
    pub lot_overrides: BTreeMap<Name, LotOverride>,
    pub buildings: BTreeMap<Name, PlacedBuilding>,
    pub areas: BTreeMap<Name, ReservedArea>,
    pub scatters: BTreeMap<Name, Scatter>,
    /// Surfaces beside the built-in ones, or in their place.
    pub surfaces: BTreeMap<Name, Surface>,
    pub bake: BakeOptions,
    pub grade: GradeOptions,
    /// The list given to `town.export`, if any.
    pub exports: Option<BTreeSet<Export>>,
    /// What is frozen.
    pub lock: Lock,
    /// The line of each declaration.
    pub sources: Sources,
    /// The stamps that each declaration lies inside, if it came from a preset.
    pub stamped: BTreeMap<DeclarationId, StampPath>,
}

impl Recipe {
    /// The origin of whatever a declaration makes.
    pub fn origin(&self, declaration: DeclarationId) -> Origin {
        Origin { stamp: self.stamped.get(&declaration).cloned().unwrap_or_default(), declaration }
    }
}
