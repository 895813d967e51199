//! What surfaces are made of.

use crate::base::Name;
use crate::pipeline::Town;
use crate::scene::map::palette::{self, Rgb};
use crate::scene::strips::StripFinish;

/// What some triangles are made of. Colours are sRGB.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Material {
    /// The land, whose texture covers the whole world from its north-west corner.
    Ground,
    /// A road surface, by name. Its texture repeats once for each `tile` of its paint.
    Road(Name),
    /// Rivers, lakes and the sea.
    Water,
    /// A wall whose texture repeats once for each window.
    Facade([u8; 3]),
    /// A roof, which is seen from both sides.
    Roof([u8; 3]),
    /// An untextured material: its name and colour.
    Plain(&'static str, [u8; 3]),
}

impl Material {
    pub(super) const SIDEWALK: Self = Self::Plain("sidewalk", [0xbd, 0xb9, 0xb0]);
    const GRASS: Self = Self::Plain("grass", [0x6f, 0x94, 0x52]);
    const CYCLE_LANE: Self = Self::Plain("cycle_lane", [0x96, 0x52, 0x49]);
    const BUS_LANE: Self = Self::Plain("bus_lane", [0x4c, 0x5a, 0x75]);
    pub(super) const CONCRETE: Self = Self::Plain("concrete", [0xb3, 0xae, 0xa3]);
    /// The white paint of a road.
    pub const MARKING: Self = Self::Plain("marking", [0xf4, 0xf3, 0xee]);

    /// The material of a strip, on a road with that surface.
    pub(super) fn of_strip(finish: StripFinish, surface: &Self) -> Self {
        match finish {
            StripFinish::Road => surface.clone(),
            StripFinish::Sidewalk => Self::SIDEWALK,
            StripFinish::Grass => Self::GRASS,
            StripFinish::CycleLane => Self::CYCLE_LANE,
            StripFinish::BusLane => Self::BUS_LANE,
        }
    }

    /// Its average colour.
    pub fn colour(&self, town: &Town) -> [u8; 3] {
        match self {
            Self::Ground => to_bytes(palette::height_tint(0.0)),
            Self::Road(name) => to_bytes(
                town.surface_materials.get(name).map_or(palette::KERB, |paint| palette::packs(paint)[0]),
            ),
            Self::Water => to_bytes(palette::DEEP_WATER),
            Self::Facade(colour) | Self::Roof(colour) | Self::Plain(_, colour) => *colour,
        }
    }
}

pub(super) fn to_bytes(colour: Rgb) -> [u8; 3] {
    colour.to_array().map(|channel| channel as u8)
}
