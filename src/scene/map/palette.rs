//! The colours of the map.
#![allow(missing_docs)]

use glam::Vec3A;
use xxhash_rust::xxh3::xxh3_64;

use crate::dress::SurfaceMaterial;
use crate::parcel::{Building, RoofKind};
use crate::recipe::Colour;

/// Red, green and blue in sRGB, from 0 to 255.
pub type Rgb = Vec3A;

const fn rgb(hex: u32) -> Rgb {
    let [_, red, green, blue] = hex.to_be_bytes();
    Rgb::new(red as f32, green as f32, blue as f32)
}

/// Beyond the edge of the world.
pub const PAPER: Rgb = rgb(0xe9e7e1);
pub const SHADOW: Rgb = rgb(0x1c2733);
pub const WHITE: Rgb = rgb(0xfbfaf5);
pub const ROCK: Rgb = rgb(0xa79f93);
pub const CUTTING: Rgb = rgb(0xbba883);
pub const EMBANKMENT: Rgb = rgb(0xa3c078);
pub const WALL: Rgb = rgb(0x57524d);
pub const SAND: Rgb = rgb(0xe6dcb4);
pub const SHALLOWS: Rgb = rgb(0x9fd3dc);
pub const DEEP_WATER: Rgb = rgb(0x4a8fbd);
pub const SHORELINE: Rgb = rgb(0x4c89a6);
/// The worn ground beside an unpaved road.
pub const VERGE: Rgb = rgb(0x6f5c3c);
pub const SIDEWALK: Rgb = rgb(0xdedad0);
pub const GRASS: Rgb = rgb(0x8fb56f);
pub const CYCLE_LANE: Rgb = rgb(0xa9635a);
pub const BUS_LANE: Rgb = rgb(0x5f6f8c);
pub const KERB: Rgb = rgb(0x8f8c85);
pub const PARAPET: Rgb = rgb(0xf0ebdf);
pub const HEDGE: Rgb = rgb(0x66814f);
pub const CUT_DEPTH: Rgb = rgb(0xd7301f);
pub const FILL_DEPTH: Rgb = rgb(0x2166d1);
pub const MASK: Rgb = rgb(0xe6219b);
pub const ERROR: Rgb = rgb(0xe5322d);
pub const WARNING: Rgb = rgb(0xf5a011);
pub const KEPT: Rgb = rgb(0x5fe3a1);
pub const YIELDING: Rgb = rgb(0xffd75e);
pub const REMOVED: Rgb = rgb(0xff6b6b);
pub const LANE: Rgb = rgb(0x8fd0ff);
pub const FOLIAGE: [Rgb; 4] = [rgb(0x5b8a4b), rgb(0x4d7c49), rgb(0x6c9650), rgb(0x457052)];

/// The hypsometric colour ramp, from the valley floor to the summits.
const HEIGHT_RAMP: [Rgb; 6] =
    [rgb(0xa9c68b), rgb(0xbdd096), rgb(0xd3d6a2), rgb(0xd9cda0), rgb(0xcbbb9c), rgb(0xe4dfd5)];
const TILED_ROOFS: [Rgb; 6] =
    [rgb(0xc4694a), rgb(0xb85f45), rgb(0xd07f58), rgb(0xa85a48), rgb(0xc87552), rgb(0x7f7d84)];
const FLAT_ROOFS: [Rgb; 4] = [rgb(0xcfccc6), rgb(0xb9b8b6), rgb(0xdcd5c8), rgb(0xa5a9ae)];
/// For lot uses that have no colour of their own.
const OTHER_USES: [Rgb; 4] = [rgb(0xd9c9de), rgb(0xc5d5df), rgb(0xe6d9ae), rgb(0xe3c8c2)];

/// The ground's colour at a fraction of the way from the lowest land to the highest.
pub fn height_tint(fraction: f32) -> Rgb {
    let at = fraction * (HEIGHT_RAMP.len() - 1) as f32;
    let stop = (at as usize).min(HEIGHT_RAMP.len() - 2);
    HEIGHT_RAMP[stop].lerp(HEIGHT_RAMP[stop + 1], at - stop as f32)
}

/// The colour of a use of land, or else one chosen by a hash of that use.
pub fn land_use(known: Option<Colour>, usage: &str) -> Rgb {
    known.map_or_else(|| pick(&OTHER_USES, usage), colour)
}

/// The colour of a building's roof, chosen by a hash of its id.
pub fn roof(building: &Building) -> Rgb {
    pick(if building.main_mass().roof == RoofKind::Flat { &FLAT_ROOFS } else { &TILED_ROOFS }, &building.id)
}

/// The colour of a prop other than a tree.
pub fn prop(kind: &str) -> Rgb {
    match kind {
        "stop_sign" => ERROR,
        "give_way_sign" => WHITE,
        "signal" => WARNING,
        _ => WALL,
    }
}

/// The average colour of each of a surface's texture packs, tinted.
pub fn packs(paint: &SurfaceMaterial) -> [Rgb; 4] {
    paint.colours().map(|pack| colour(pack) * colour(paint.tint) / 255.0)
}

fn colour(Colour(channels): Colour) -> Rgb {
    Rgb::from_array(channels.map(f32::from))
}

/// Picks a colour by a hash of the name.
fn pick(colours: &[Rgb], name: &str) -> Rgb {
    colours[(xxh3_64(name.as_bytes()) % colours.len() as u64) as usize]
}

/// A colour under hillshade, where 1 is the light on level ground. Red responds most, so shade looks cool.
#[inline]
pub(super) fn lit(colour: Rgb, light: f32) -> Rgb {
    colour + colour * Rgb::new(0.60, 0.54, 0.42) * (light - 1.0)
}
