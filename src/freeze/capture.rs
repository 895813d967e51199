//! Turns what a town has generated into the entries of a lock.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::base::geometry::{Bounds, PointSet, Pose};
use crate::base::{DeclarationId, Failure, Kind, Result};
use crate::parcel::{self, Parcels};
use crate::pipeline::Town;
use crate::plan::district::{DistrictSpec, DistrictStreets};
use crate::plan::route::Route;
use crate::plan::{self, ReservedGround};
use crate::recipe::lock::{Cell, Frozen, FrozenBuilding, FrozenCentre, FrozenKeys, FrozenLot, FrozenStreet};

/// Metres between the points of a frontage whose cells are frozen.
const FRONTAGE_SPACING: f64 = 4.0;

/// All that each of the owners has in a town.
pub(super) fn of(town: &Town, owners: BTreeSet<DeclarationId>) -> Result<BTreeMap<DeclarationId, Frozen>> {
    let recipe = &*town.recipe;
    let parcels =
        town.parcels.as_ref().ok_or_else(|| Failure::new("the town is not built as far as its lots"))?;
    let reserved = ReservedGround::new(plan::reservations(recipe));
    let is_blocked = |cell: Cell| reserved.is_blocked(&town.land, cell.centre());
    let mut entries = BTreeMap::new();
    for owner in owners {
        let mut frozen = Frozen { keys: FrozenKeys::of(&owner, recipe), ..Frozen::default() };
        match owner.kind {
            Kind::Road => frozen.streets = route_parts(&town.generated.routes[&owner.name]),
            // A district that got no streets keeps its warning, and gets them once the cause is mended.
            Kind::District if !town.generated.districts[&owner.name].ways.is_empty() => {
                let spec = DistrictSpec::of(&owner.name, &recipe.districts[&owner.name], recipe)?;
                frozen.ground.0 =
                    spec.cells().map(|cell| (cell, is_blocked(cell))).collect::<FxHashMap<_, _>>();
                add_streets(&mut frozen, &town.generated.districts[&owner.name]);
            }
            _ => {}
        }
        entries.insert(owner, frozen);
    }
    let points = parcel::frontage_points(&town.parcel_spec()?, &town.network, FRONTAGE_SPACING);
    let fronts = parcels.lots.iter().map(|lot| (lot.origin.clone(), lot.front));
    for (owner, at) in points.into_iter().chain(fronts) {
        for cell in Cell::within(Bounds::round(at, FRONTAGE_SPACING / 2.0)) {
            if let Some(frozen) = entries.get_mut(&owner) {
                frozen.frontage.0.entry(cell).or_insert_with(|| is_blocked(cell));
            }
        }
    }
    add_plots(&mut entries, parcels, town);
    Ok(entries)
}

/// The parts of a route, numbered as one road.
fn route_parts(route: &Route) -> Vec<FrozenStreet> {
    let parts = route.ways().scan(0.0, |next, way| {
        let station = std::mem::replace(next, *next + way.line.length());
        Some(FrozenStreet { station, ..way.to_frozen([false; 2]) })
    });
    parts.collect()
}

fn add_streets(frozen: &mut Frozen, streets: &DistrictStreets) {
    let dead_ends = PointSet::new(streets.dead_ends.clone());
    let pose = Pose { at: streets.centre.centre, direction: streets.centre.axis };
    frozen.centre = Some(FrozenCentre { pose, is_joined: streets.is_joined });
    frozen.streets = streets
        .ways
        .iter()
        .map(|way| way.to_frozen(way.tips().map(|tip| dead_ends.contains(tip.at))))
        .collect();
    frozen.roundabouts =
        streets.declared_junctions.iter().map(|(name, it)| (name.clone(), it.junction.at.xy)).collect();
}

fn add_plots(entries: &mut BTreeMap<DeclarationId, Frozen>, parcels: &Parcels, town: &Town) {
    for lot in &parcels.lots {
        if let Some(frozen) = entries.get_mut(&lot.origin) {
            let (road, usage) = (town.network.roads[lot.road].id.as_str().into(), lot.usage.clone());
            frozen.lots.insert(
                lot.id.as_str().into(),
                FrozenLot { road, usage, front: lot.front, outline: lot.outline.clone() },
            );
        }
    }
    for building in &parcels.buildings {
        if let Some(frozen) = entries.get_mut(&building.origin) {
            let mass = building.main_mass();
            let stored = FrozenBuilding {
                lot: building.lot.map(|lot| parcels.lots[lot].id.as_str().into()),
                usage: building.usage.clone(),
                outline: building.outline.clone(),
                height: mass.height,
                storeys: mass.storeys,
                roof: mass.roof,
            };
            frozen.buildings.insert(building.id.as_str().into(), stored);
        }
    }
}
