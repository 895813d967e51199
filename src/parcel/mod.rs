//! From the network to the [`Parcels`]: blocks, lots and building footprints.
//!
//! Frozen lots and placed buildings stay where they are. Each face of the network is then divided on its own, round
//! them. New lots are convex, and each is cut to fit those before it, so none can overlap another or the paving.

mod building;
mod convex;
mod cutter;
mod divider;
mod face;
mod frontage;
mod frozen;
mod kerbs;
mod layers;
mod obstacles;
mod overrides;
mod parcels;
mod paving;
mod placed;
mod public_places;
mod roof;
mod style;
#[cfg(test)]
mod tests;
mod zone;

use std::collections::BTreeMap;

use glam::DVec2;
pub use parcels::{Block, Building, Lot, LotIndex, Mass, OpenArea, Parcels};
pub use paving::paving_on_reservations;
use rayon::prelude::*;
pub use roof::{LongAxis, RoofFace, RoofShape};
pub use zone::ParcelSpec;

use crate::bake::Network;
use crate::base::geometry::{Bounds, polygon};
use crate::base::{Code, DeclarationId, Issue, Kind};
use crate::land::Land;
use crate::plan::ReservedGround;
use crate::recipe::PathEnd;
pub use crate::recipe::RoofKind;
use building::DevelopedLot;
use divider::ZonedFrontage;
use face::NetworkFace;
use frozen::FittedLots;
use layers::ParcelSite;
use zone::Zone;

/// Divides the land along the roads.
pub fn divide(spec: &ParcelSpec, land: &Land, network: &Network) -> Parcels {
    let (placed, mut issues) = placed::check(&spec.buildings, land, network);
    let faces =
        if spec.zones.is_empty() && spec.frozen.is_empty() { Vec::new() } else { face::faces(network) };
    let frozen = frozen::fit(spec, land, network, &faces);
    let mut by_face = new_lots(spec, land, network, &faces, &frozen);
    frozen.lots.into_iter().for_each(|(face, lot)| by_face[face].push(lot));
    // An order that does not depend on which lots are frozen.
    by_face.par_iter_mut().for_each(|lots| lots.sort_unstable_by(|a, b| a.lot.id.cmp(&b.lot.id)));

    let divided = faces.into_iter().zip(&by_face).filter(|(_, lots)| !lots.is_empty());
    let blocks = divided.filter_map(|(face, _)| block(face, network)).collect();
    let mut developed: Vec<DevelopedLot> = by_face.into_iter().flatten().collect();
    issues.extend(frozen.issues);
    issues.extend(empty_zones(spec, &developed));
    issues.extend(overrides::apply(spec, land, network, &mut developed));
    let mut parcels = Parcels { blocks, areas: spec.areas.clone(), issues, ..Parcels::default() };
    for DevelopedLot { lot, building } in developed {
        parcels
            .buildings
            .extend(building.map(|building| Building { lot: Some(parcels.lots.len().into()), ..building }));
        parcels.lots.push(lot);
    }
    parcels.buildings.extend(frozen.buildings.into_iter().chain(placed));
    parcels
}

/// Points at most `spacing` apart along every frontage that can have lots, each with its zone.
pub fn frontage_points(spec: &ParcelSpec, network: &Network, spacing: f64) -> Vec<(DeclarationId, DVec2)> {
    let mut points = Vec::new();
    for face in face::faces(network) {
        let frontages: Vec<_> = face.rings.iter().flat_map(frontage::of).collect();
        for side in ZonedFrontage::all(&frontages, &spec.zones_near(face.bounds()), network) {
            let place = |along| (side.zone.origin.clone(), side.frontage.point(along));
            points.extend(side.stations(spacing).map(place));
        }
    }
    points
}

/// The lots of each face that are not frozen.
fn new_lots(
    spec: &ParcelSpec,
    land: &Land,
    network: &Network,
    faces: &[NetworkFace],
    frozen: &FittedLots,
) -> Vec<Vec<DevelopedLot>> {
    let bounds: Vec<Bounds> = faces.par_iter().map(NetworkFace::bounds).collect();
    let squares = spec.zones.iter().flat_map(|zone| &zone.squares);
    let squares: Vec<(usize, DVec2)> =
        squares.filter_map(|&at| Some((face_at(faces, &bounds, at)?, at))).collect();
    let reserved = ReservedGround::new(spec.reservations.clone());
    let frozen_frontage = |zone: &Zone| {
        let frozen = spec.frozen.get(&zone.origin);
        frozen
            .map(|frozen| frozen.frontage.still_frozen(|at| reserved.is_blocked(land, at)))
            .unwrap_or_default()
    };
    let kept = frozen
        .lots
        .iter()
        .map(|(_, it)| &it.lot.outline)
        .chain(frozen.buildings.iter().map(|it| &it.outline));
    let reservations = spec.reservations.iter().map(|reserved| (&reserved.outline[..], reserved.origin.kind));
    let site = ParcelSite {
        land,
        network,
        fixed: kept.map(|outline| (&outline[..], Kind::Lots)).chain(reservations).collect(),
        freed: frozen.freed.iter().map(|&outline| (outline, ())).collect(),
        frozen: spec.zones.iter().map(frozen_frontage).collect(),
    };
    let divide = |(index, (face, &bounds)): (usize, (&NetworkFace, &Bounds))| {
        let square = squares.iter().find(|square| square.0 == index).map(|square| square.1);
        site.divide(face, &spec.zones_near(bounds), square)
    };
    faces.par_iter().zip(&bounds).enumerate().map(divide).collect()
}

/// Whether a wet sample lies in an outline, or within `margin` of it.
fn is_wet(land: &Land, outline: &[DVec2], margin: f64) -> bool {
    let mut samples = land.wet_samples(Bounds::of(outline.iter().copied()).grown(margin));
    samples.any(|point| polygon::contains(outline, point) || polygon::edge_distance(outline, point) < margin)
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
    Some(Block { id, outline: ring.points.into_iter().map(parcels::to_millimetres).collect() })
}

/// The warnings for zones that got no lots, or no buildings on them.
fn empty_zones(spec: &ParcelSpec, lots: &[DevelopedLot]) -> Vec<Issue> {
    let mut counts: BTreeMap<&DeclarationId, [usize; 2]> = BTreeMap::new();
    for DevelopedLot { lot, building } in lots {
        let [lots, buildings] = counts.entry(&lot.origin).or_default();
        (*lots, *buildings) = (*lots + 1, *buildings + usize::from(building.is_some()));
    }
    spec.zones
        .iter()
        .filter_map(|zone| warning(zone, counts.get(&zone.origin).copied().unwrap_or_default()))
        .collect()
}

fn warning(zone: &Zone, [lots, buildings]: [usize; 2]) -> Option<Issue> {
    let (name, keys) = (&zone.origin.name, &zone.keys);
    // A district with default keys and no lots has no streets either, and already has a warning for that.
    let (message, hint) = if lots == 0 && (zone.origin.kind == Kind::Lots || *keys != Default::default()) {
        (
            format!("`{name}` has no lots: no road in its area has free, dry and gentle ground beside it"),
            "lay a road through the area, move it, lower `frontage`, or thaw what is frozen there",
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
