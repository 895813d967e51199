//! Fits frozen lots and buildings to the town as it is now.
//!
//! A building stays unless something stands on it. A lot is trimmed where it can be, and otherwise goes, which leaves
//! its building without one.

use std::collections::BTreeMap;

use glam::DVec2;
use rayon::prelude::*;

use super::building::DevelopedLot;
use super::face::{KerbEdge, NetworkFace};
use super::kerbs::{KerbIndex, KerbLine};
use super::obstacles::{Obstacles, trim};
use super::parcels::{Building, Lot, Mass};
use super::paving::PavedOutlines;
use super::zone::ParcelSpec;
use crate::bake::{Network, RoadIndex};
use crate::base::geometry::{Bounds, polygon};
use crate::base::{DeclarationId, Issue, Kind, Name};
use crate::land::Land;
use crate::plan::displaced::{Displacement, DisplacementCause, warnings};
use crate::recipe::lock::{FrozenBuilding, FrozenLot};

/// Metres by which a kerb may lie off the front of a lot, or inside it, through rounding.
const KERB_TOLERANCE: f64 = 0.02;
/// The furthest that a lot's front may be from the paving, in metres, when its road has moved away.
const MAX_ROAD_DISTANCE: f64 = 20.0;
/// Terrain cells that a frozen building has to keep from a wet sample.
const WATER_CLEARANCE: f64 = 0.7;

/// What is left of the frozen lots and buildings.
#[derive(Default)]
pub(super) struct FittedLots<'a> {
    /// Each with its face.
    pub lots: Vec<(usize, DevelopedLot)>,
    /// The buildings that have no lot.
    pub buildings: Vec<Building>,
    /// The outlines of the lots that went, whose ground is divided again.
    pub freed: Vec<&'a [DVec2]>,
    pub issues: Vec<Issue>,
}

/// A frozen lot with its building, or a frozen building that has no lot.
struct FrozenPlot<'a> {
    owner: &'a DeclarationId,
    lot: Option<(&'a Name, &'a FrozenLot)>,
    building: Option<(&'a Name, &'a FrozenBuilding)>,
}

/// A lot as it is now: its outline, and the kerb and road that it fronts.
struct FittedLot {
    outline: Vec<DVec2>,
    face: usize,
    road: RoadIndex,
}

impl FrozenPlot<'_> {
    fn outline(&self) -> &[DVec2] {
        self.lot
            .map(|(_, lot)| &lot.outline)
            .or(self.building.map(|(_, it)| &it.outline))
            .map_or(&[], Vec::as_slice)
    }

    fn bounds(&self) -> Bounds {
        Bounds::of(self.outline().iter().copied())
    }
}

pub(super) fn fit<'a>(
    spec: &'a ParcelSpec,
    land: &Land,
    network: &Network,
    faces: &[NetworkFace],
) -> FittedLots<'a> {
    let plots = plots(spec);
    if plots.is_empty() {
        return FittedLots::default();
    }
    let reach =
        plots.iter().map(FrozenPlot::bounds).fold(Bounds::EMPTY, Bounds::union).grown(MAX_ROAD_DISTANCE);
    let kerbs = KerbIndex::new(faces, reach);
    let reserved =
        spec.reservations.iter().map(|reserved| (&reserved.outline[..], &reserved.origin)).collect();
    let mut site = FrozenSite { spec, land, network, kerbs, reserved, paving: Obstacles::from_iter([]) };
    // Most lots are just as they were, and need no look at the paving's outlines.
    let untouched: Vec<Option<FittedLot>> = plots.par_iter().map(|plot| site.untouched(plot)).collect();
    let touched = plots.iter().zip(&untouched).filter(|(_, lot)| lot.is_none());
    let paved = PavedOutlines::near(network, touched.map(|(plot, _)| plot.bounds()));
    site.paving = paved.obstacles();

    let (mut fitted, mut displaced) =
        (FittedLots::default(), BTreeMap::<&DeclarationId, Vec<Displacement>>::new());
    for (plot, untouched) in plots.iter().zip(untouched) {
        let (lot, building) = untouched.map_or_else(|| site.fit(plot), |lot| (Ok(lot), None));
        let mut report = |what: &'static str, id: &Name, cause: DisplacementCause| {
            let gone = Displacement { what, id: id.to_string(), at: plot.bounds().centre(), cause };
            displaced.entry(plot.owner).or_default().push(gone);
        };
        let building = match (plot.building, building) {
            (Some((id, _)), Some(cause)) => {
                report("building", id, cause);
                None
            }
            (kept, _) => kept.map(|(id, frozen)| thawed_building(plot.owner, id, frozen)),
        };
        match (plot.lot, lot) {
            (Some((id, frozen)), Ok(FittedLot { outline, face, road })) => {
                let (id, origin, usage) = (id.to_string(), plot.owner.clone(), frozen.usage.clone());
                let lot = Lot { id, origin, road, usage, front: frozen.front, outline };
                fitted.lots.push((face, DevelopedLot { lot, building }));
            }
            (lot, cause) => {
                if let (Some((id, frozen)), Err(cause)) = (lot, cause) {
                    report("lot", id, cause);
                    fitted.freed.push(&frozen.outline);
                }
                fitted.buildings.extend(building);
            }
        }
    }
    fitted.issues = displaced.into_iter().flat_map(|(owner, gone)| warnings(owner, gone)).collect();
    fitted
}

fn plots(spec: &ParcelSpec) -> Vec<FrozenPlot<'_>> {
    let mut plots = Vec::new();
    for (owner, frozen) in &spec.frozen {
        let first = plots.len();
        let ids: Vec<&Name> = frozen.lots.keys().collect();
        plots.extend(frozen.lots.iter().map(|lot| FrozenPlot { owner, lot: Some(lot), building: None }));
        for building in &frozen.buildings {
            let lot = building
                .1
                .lot
                .as_ref()
                .and_then(|lot| ids.binary_search(&lot).ok())
                .map(|number| first + number);
            match lot.filter(|&lot| plots[lot].building.is_none()) {
                Some(lot) => plots[lot].building = Some(building),
                None => plots.push(FrozenPlot { owner, lot: None, building: Some(building) }),
            }
        }
    }
    plots
}

fn thawed_building(owner: &DeclarationId, id: &Name, frozen: &FrozenBuilding) -> Building {
    let &FrozenBuilding { ref usage, ref outline, height, storeys, roof, .. } = frozen;
    Building::single(
        id.to_string(),
        owner.clone(),
        usage.clone(),
        Mass { footprint: outline.clone(), height, storeys, roof },
    )
}

/// All that can displace a frozen lot or building.
struct FrozenSite<'a> {
    spec: &'a ParcelSpec,
    land: &'a Land,
    network: &'a Network,
    kerbs: KerbIndex,
    reserved: Obstacles<'a, &'a DeclarationId>,
    paving: Obstacles<'a, &'a DeclarationId>,
}

impl FrozenSite<'_> {
    /// The lot, if it still fronts the paving and nothing is near it.
    fn untouched(&self, plot: &FrozenPlot) -> Option<FittedLot> {
        let (_, lot) = plot.lot?;
        let (face, road) = self.fronted(lot, KERB_TOLERANCE)?;
        let enters = |kerb: &KerbLine| {
            let into_paving = (kerb.from - kerb.to).normalize().perp() * KERB_TOLERANCE;
            let edge = (kerb.from + into_paving, kerb.to + into_paving);
            polygon::contains(&lot.outline, edge.0)
                || polygon::edges(&lot.outline).any(|own| polygon::edges_meet(edge, own).is_some())
        };
        let is_clear = !self.kerbs.near(plot.bounds()).any(enters)
            && self.reserved.near(plot.bounds()).next().is_none()
            && self.natural_cause(&lot.outline, 0.0).is_none()
            && plot
                .building
                .is_none_or(|(_, building)| self.natural_cause(&building.outline, WATER_CLEARANCE).is_none());
        is_clear.then(|| FittedLot { outline: lot.outline.clone(), face, road })
    }

    /// The lot or why it goes, and why the building goes if it does.
    fn fit(&self, plot: &FrozenPlot) -> (Result<FittedLot, DisplacementCause>, Option<DisplacementCause>) {
        let walls = plot.building.map(|(_, building)| &building.outline[..]);
        let fallen = walls.and_then(|walls| {
            let built_over = self.obstacles(walls, true).into_iter().map(|(_, cause)| cause).min();
            self.natural_cause(walls, WATER_CLEARANCE).or(built_over)
        });
        let Some((_, lot)) = plot.lot else { return (Err(DisplacementCause::NoStreet), fallen) };
        let is_on_removed_street = self.fronted(lot, KERB_TOLERANCE).is_none()
            && (self.spec.removed_streets.iter()).any(|way| {
                way.line.project(lot.front).distance <= way.section.max_extent() + MAX_ROAD_DISTANCE / 2.0
            });
        if is_on_removed_street {
            return (
                Err(DisplacementCause::RemovedStreet),
                fallen.or(Some(DisplacementCause::RemovedStreet)),
            );
        }
        let fitted = || {
            if let Some(cause) = fallen.clone().or_else(|| self.natural_cause(&lot.outline, 0.0)) {
                return Err(cause);
            }
            let (outlines, causes): (Vec<_>, Vec<_>) =
                self.obstacles(&lot.outline, walls.is_some()).into_iter().unzip();
            let outline = match causes.into_iter().min() {
                Some(cause) => trim(&lot.outline, walls, &outlines).ok_or(cause)?,
                None => lot.outline.clone(),
            };
            let (face, road) = self
                .fronted(lot, KERB_TOLERANCE)
                .or_else(|| self.fronted(lot, MAX_ROAD_DISTANCE))
                .ok_or(DisplacementCause::NoStreet)?;
            let stretch = &self.network.roads[road];
            let is_near = |&corner: &DVec2| {
                // The paving ends square, which matters beyond the end of a wide road.
                let foot = stretch.line.project(corner).pose;
                let aside = (foot.lateral_offset(corner).abs() - stretch.section.max_extent()).max(0.0);
                DVec2::new(foot.direction.dot(corner - foot.at), aside).length() <= MAX_ROAD_DISTANCE
            };
            let is_served = outline == lot.outline && self.fronted(lot, KERB_TOLERANCE).is_some()
                || outline.iter().any(is_near);
            if is_served { Ok(FittedLot { outline, face, road }) } else { Err(DisplacementCause::NoStreet) }
        };
        (fitted(), fallen)
    }

    /// The paving and reserved ground that overlap an outline. A placed building may stand on open ground.
    fn obstacles(&self, outline: &[DVec2], is_built_on: bool) -> Vec<(&[DVec2], DisplacementCause)> {
        let paving = self.paving.overlapping(outline).copied();
        let reserved = self
            .reserved
            .overlapping(outline)
            .copied()
            .filter(|(_, origin)| is_built_on || origin.kind != Kind::Building);
        paving
            .chain(reserved)
            .map(|(outline, origin)| (outline, DisplacementCause::Declared(origin.clone())))
            .collect()
    }

    /// Whether an outline leaves the world, or comes within that many terrain cells of water.
    fn natural_cause(&self, outline: &[DVec2], cells: f64) -> Option<DisplacementCause> {
        let lattice = self.land.lattice();
        let world = Bounds { min: DVec2::ZERO, max: lattice.size() }.grown(KERB_TOLERANCE);
        if !outline.iter().all(|&corner| world.contains(corner)) {
            return Some(DisplacementCause::WorldEdge);
        }
        super::is_wet(self.land, outline, cells * lattice.cell).then_some(DisplacementCause::Water)
    }

    /// The face and the road of the nearest frontage within `reach` of a lot's front. Where two roads meet there, the
    /// one that the lot had wins.
    fn fronted(&self, lot: &FrozenLot, reach: f64) -> Option<(usize, RoadIndex)> {
        let near = self.kerbs.near(Bounds::round(lot.front, reach)).filter_map(|kerb| {
            let (KerbEdge::Front(road), distance) = (kerb.kind, kerb.distance(lot.front)) else {
                return None;
            };
            let is_own = self.network.roads[road].id == *lot.road;
            (distance <= reach).then_some((
                distance - if is_own { KERB_TOLERANCE } else { 0.0 },
                kerb.face as usize,
                road,
            ))
        });
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, face, road)| (face, road))
    }
}
