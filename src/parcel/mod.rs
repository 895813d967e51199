//! From the network to the [`Parcels`]: blocks, lots and building footprints.
//!
//! Each face of the network is divided on its own. Its lots are convex, and each is cut to fit those before it, so none
//! can overlap another or the paving.

mod building;
mod convex;
mod cutter;
mod divider;
mod face;
mod frontage;
mod parcels;
mod public_places;
mod roof;
mod style;
#[cfg(test)]
mod tests;
mod zone;

use glam::DVec2;
pub use parcels::{Block, Building, Lot, LotIndex, Mass, Parcels};
use rayon::prelude::*;
pub use roof::{LongAxis, RoofFace, RoofShape};
pub use zone::ParcelSpec;

use crate::bake::Network;
use crate::base::geometry::{Bounds, polygon};
use crate::base::{Code, Issue, Kind};
use crate::land::Land;
use crate::recipe::PathEnd;
pub use crate::recipe::RoofKind;
use building::DevelopedLot;
use cutter::LotCutter;
use divider::{FaceDivider, ZonedFrontage};
use face::NetworkFace;
use zone::Zone;

/// How much was made in one zone.
#[derive(Clone, Copy, Default)]
struct ZoneCounts {
    lots: usize,
    buildings: usize,
}

/// Divides the land along the roads.
pub fn divide(spec: &ParcelSpec, land: &Land, network: &Network) -> Parcels {
    let mut parcels = Parcels::default();
    if spec.zones.is_empty() {
        return parcels;
    }
    let faces = face::faces(network);
    let bounds: Vec<Bounds> = faces
        .par_iter()
        .map(|face| Bounds::of(face.rings.iter().flat_map(|ring| &ring.points).copied()))
        .collect();
    let squares = spec.zones.iter().flat_map(|zone| &zone.squares);
    let squares: Vec<(usize, DVec2)> =
        squares.filter_map(|&at| Some((face_at(&faces, &bounds, at)?, at))).collect();
    let divided: Vec<Vec<DevelopedLot>> = (faces.par_iter().zip(&bounds).enumerate())
        .map(|(index, (face, bounds))| {
            let zones: Vec<&Zone> = spec
                .zones
                .iter()
                .filter(|zone| zone.bounds.overlaps(bounds.grown(cutter::ANCHOR_DEPTH)))
                .collect();
            let square = squares.iter().find(|square| square.0 == index).map(|square| square.1);
            divide_face(face, &zones, square, land, network)
        })
        .collect();

    let mut counts = vec![ZoneCounts::default(); spec.zones.len()];
    for (face, lots) in faces.into_iter().zip(divided).filter(|(_, lots)| !lots.is_empty()) {
        parcels.blocks.extend(block(face, network));
        for DevelopedLot { id, zone, road, usage, outline, building } in lots {
            counts[zone].lots += 1;
            counts[zone].buildings += usize::from(building.is_some());
            let lot = parcels.lots.len().into();
            parcels
                .buildings
                .extend(building.map(|mass| Building::single(format!("{id}/building"), lot, mass)));
            parcels.lots.push(Lot { id, road, usage, outline });
        }
    }
    parcels.issues =
        spec.zones.iter().zip(counts).filter_map(|(zone, counts)| warning(zone, counts)).collect();
    parcels
}

fn divide_face(
    face: &NetworkFace,
    zones: &[&Zone],
    square: Option<DVec2>,
    land: &Land,
    network: &Network,
) -> Vec<DevelopedLot> {
    if zones.is_empty() {
        return Vec::new();
    }
    let frontages: Vec<_> = face.rings.iter().flat_map(frontage::of).collect();
    let sides = ZonedFrontage::all(&frontages, zones, network);
    let reach = sides.iter().map(|side| side.zone.bounds).fold(Bounds::EMPTY, Bounds::union);
    let mut divider =
        FaceDivider { network, land, cutter: LotCutter::new(face, land, reach), lots: Vec::new() };
    if let Some(lot) = divider.whole_block(face, &sides, square.is_some()) {
        return vec![lot];
    }
    square.into_iter().for_each(|near| divider.add_square(&sides, near));
    sides.iter().for_each(|side| divider.fill(side));
    divider.lots
}

/// The block that holds a point, or else the face that is nearest to it.
fn face_at(faces: &[NetworkFace], bounds: &[Bounds], point: DVec2) -> Option<usize> {
    /// Metres from a face's bounding box within which it is considered.
    const REACH: f64 = 30.0;
    let distance = |face: &NetworkFace| {
        let is_inside = face.is_block && polygon::contains(&face.rings[0].points, point);
        let edges = face.rings.iter().map(|ring| polygon::edge_distance(&ring.points, point));
        if is_inside { 0.0 } else { edges.fold(f64::INFINITY, f64::min) }
    };
    let near = (0..faces.len()).filter(|&face| bounds[face].grown(REACH).contains(point));
    near.map(|face| (distance(&faces[face]), face)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, face)| face)
}

/// A face as a block, named after a road beside it. `None` for the unbounded face.
fn block(face: NetworkFace, network: &Network) -> Option<Block> {
    let ring = face.rings.into_iter().next().filter(|_| face.is_block)?;
    let (road, side) = ring.first_road?;
    let id = format!("{}/{}", network.roads[road].id, if side == PathEnd::Start { "left" } else { "right" });
    Some(Block { id, outline: ring.points })
}

/// The warning for a zone that got no lots, or no buildings on them.
fn warning(zone: &Zone, ZoneCounts { lots, buildings }: ZoneCounts) -> Option<Issue> {
    let (name, keys) = (&zone.origin.name, &zone.keys);
    // A district with default keys and no lots has no streets either, and already has a warning for that.
    let (message, hint) = if lots == 0 && (zone.origin.kind == Kind::Lots || *keys != Default::default()) {
        (
            format!("`{name}` has no lots: no road in its area has free, dry and gentle ground beside it"),
            "lay a road through the area, move it, or lower `frontage`",
        )
    } else if lots > 0 && buildings == 0 && building::is_wanted(keys) {
        (
            format!("no building fits on the lots of `{name}`"),
            "lower `setback`, raise `frontage` or `depth`, or move the area to gentler ground",
        )
    } else {
        return None;
    };
    let (subject, at, origin) = (name.to_string(), zone.centre, zone.origin.clone());
    Some(Issue { code: Code::AreaUnbuildable, subject, at, origin, message, hint: hint.into() })
}
