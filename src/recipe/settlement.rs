//! `town.district`, `town.lots` and `town.scatter`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Area, AreaUse, Coordinate, Degrees, Fraction, Length, Margin, Pair, Point, Recipe, Slope, Storeys, Weight,
};
use crate::base::Name;
use crate::base::random::Seed;

/// Grows streets, lots and buildings over an area, from the roads that enter it.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct District {
    /// Its name.
    pub name: Option<Name>,
    /// The pattern of its streets. Default `"organic"`.
    #[serde(default)]
    pub layout: Layout,
    /// What it covers.
    pub area: Area,
    /// The point that its streets are laid out from, and where its buildings are densest. Default: the middle of its area, on the best road there.
    pub centre: Option<Point>,
    /// Rerolls this district alone. With it, the district's name does not affect its streets.
    pub seed: Option<u64>,
    /// The class of its ordinary streets.
    pub class: Option<Name>,
    /// Metres between streets, or `{ w, h }`.
    pub block: Option<Pair<Length>>,
    /// The direction of its streets, in degrees.
    pub angle: Option<Degrees>,
    /// From 0, a perfect pattern, to 1.
    pub irregularity: Option<Fraction>,
    /// The share of major junctions that become roundabouts. Default 0.
    pub roundabouts: Option<Fraction>,
    /// Keys of `town.lots`, or false for none.
    #[serde(default = "default_lots", deserialize_with = "super::shorthand::keys_or_flag")]
    #[schemars(with = "super::shorthand::KeysOrFlag<Lots>")]
    pub lots: Option<Lots>,
}

impl District {
    /// The point that its handle stands for: its `centre`, or else the middle of its area.
    pub fn middle(&self) -> glam::DVec2 {
        self.centre.map_or_else(|| self.area.middle(), |centre| centre.xy)
    }

    /// A district with every other key at its default.
    pub fn new(layout: Layout, area: Area) -> Self {
        let (name, centre, seed, class, block, angle, irregularity, roundabouts) = Default::default();
        Self {
            name,
            layout,
            area,
            centre,
            seed,
            class,
            block,
            angle,
            irregularity,
            roundabouts,
            lots: default_lots(),
        }
    }

    /// Its seed within a stage: from its own `seed`, so that it can be renamed, or else from its name.
    pub(crate) fn seed_from(&self, stage: Seed, name: &Name) -> Seed {
        self.seed.map_or_else(|| stage.of(name), |own| stage.nth(own))
    }
}

impl Recipe {
    /// The ground of each declared square: a `town.area`, or a `town.lots` that has no other use.
    pub(crate) fn squares(&self) -> impl Iterator<Item = &Area> {
        let reserved = self.areas.values().filter(|reserved| reserved.usage == AreaUse::Square);
        let is_square = |lots: &&Lots| lots.chosen_uses().eq(["square"]);
        let lots = self.lots.values().filter(is_square).filter_map(|lots| lots.area.as_ref());
        reserved.map(|reserved| &reserved.area).chain(lots)
    }
}

fn default_lots() -> Option<Lots> {
    Some(Lots::default())
}

/// A pattern of streets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    /// Planned blocks, with avenues and the odd missing link.
    Grid,
    /// Rings and spokes round a square.
    Radial,
    /// An old town of curving streets and small blocks.
    #[default]
    Organic,
    /// Curving collectors, loops and cul-de-sacs.
    Suburb,
    /// Lanes along the contours.
    Village,
}

/// Divides the land along the roads of an area into lots, and builds on them.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Lots {
    /// Its name.
    pub name: Option<Name>,
    /// Where. Default: the district's area, or the world.
    pub area: Option<Area>,
    /// Metres along the street, or `{ min, max }`.
    pub frontage: Option<Pair<Length>>,
    /// Metres back from the street, or `{ min, max }`.
    pub depth: Option<Pair<Length>>,
    /// Metres between the street and the building.
    pub setback: Option<Margin>,
    /// A weight for each use, such as `{ house = 8, shop = 1, park = 1 }`.
    pub uses: Option<BTreeMap<Name, Weight>>,
    /// Floors of each building, or `{ min, max }`.
    pub storeys: Option<Pair<Storeys>>,
    /// False leaves the lots empty. Default true.
    pub buildings: Option<bool>,
}

impl Lots {
    /// The uses that `uses` gives a weight above 0.
    pub(crate) fn chosen_uses(&self) -> impl Iterator<Item = &str> {
        self.uses.iter().flatten().filter(|(_, weight)| weight.get() > 0.0).map(|(usage, _)| &**usage)
    }
}

/// Scatters trees over an area, or sets props along a road.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scatter {
    /// Its name.
    pub name: Option<Name>,
    /// What is placed. Default `"tree"`.
    pub kind: Option<Name>,
    /// Where. Default: the world.
    pub area: Option<Area>,
    /// The name of a road to follow.
    pub along: Option<Name>,
    /// Metres to the side of that road.
    pub offset: Option<Coordinate>,
    /// The least distance between two.
    pub spacing: Option<Length>,
    /// The steepest ground that takes one.
    pub max_slope: Option<Slope>,
}
