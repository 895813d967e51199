//! `town.lot`: changes one lot and its building, after all are made, so that no other can be affected.

use super::building::{DevelopedLot, VacantLot, roof_for};
use super::convex::ConvexPolygon;
use super::obstacles::Obstacles;
use super::parcels::{Building, Lot};
use super::style::LandUse;
use super::zone::{ParcelSpec, Zone};
use crate::bake::Network;
use crate::base::geometry::{Bounds, BoxIndex, Pose, polygon};
use crate::base::{Code, Issue, Kind, Name};
use crate::land::Land;
use crate::recipe::{LotOverride, OVERRIDE_REACH};

/// Applies each override, and reports those that find no lot or no room to build.
pub(super) fn apply(
    spec: &ParcelSpec,
    land: &Land,
    network: &Network,
    lots: &mut [DevelopedLot],
) -> Vec<Issue> {
    if spec.overrides.is_empty() {
        return Vec::new();
    }
    let index =
        BoxIndex::new(lots.iter().map(|DevelopedLot { lot, .. }| Bounds::of(lot.outline.iter().copied())));
    let placed: Obstacles<()> = spec.buildings.iter().map(|building| (&building.outline[..], ())).collect();
    let mut issues = Vec::new();
    for (name, keys) in &spec.overrides {
        let at = keys.at.xy;
        let distance = |number: usize| {
            let outline = &lots[number].lot.outline;
            if polygon::contains(outline, at) { 0.0 } else { polygon::edge_distance(outline, at) }
        };
        let near = index.touching(Bounds::round(at, OVERRIDE_REACH)).map(|number| (distance(number), number));
        let nearest = near
            .filter(|near| near.0 <= OVERRIDE_REACH)
            .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let (code, message, hint) = match nearest.map(|(_, number)| &mut lots[number]) {
            None => (
                Code::SelectorUnmatched,
                format!("this `town.lot` matches nothing: there is no lot within {OVERRIDE_REACH} m"),
                "move `at` onto a lot, or use `town.building` to build where there is none",
            ),
            Some(developed) => {
                let zone = spec.zones.iter().find(|zone| zone.origin == developed.lot.origin);
                let build = |lot: &Lot| {
                    new_building(lot, zone?, land, network)
                        .filter(|building| placed.overlapping(&building.outline).next().is_none())
                };
                if change(developed, keys, build) {
                    continue;
                }
                let message = format!(
                    "no building fits on lot `{}`: it is too small, too steep or built on",
                    developed.lot.id
                );
                (Code::AreaUnbuildable, message, "place one with `town.building`")
            }
        };
        issues.push(Issue {
            code,
            subject: name.to_string(),
            at,
            origin: Kind::Lot.named(name),
            message,
            hint: hint.into(),
        });
    }
    issues
}

/// False if the lot is to have a building and gets none.
fn change(
    DevelopedLot { lot, building }: &mut DevelopedLot,
    keys: &LotOverride,
    build: impl Fn(&Lot) -> Option<Building>,
) -> bool {
    lot.usage = keys.usage.as_ref().map_or_else(|| lot.usage.clone(), Name::clone);
    let usage = LandUse::named(&lot.usage);
    let describes_building = keys.storeys.is_some() || keys.roof.is_some() || keys.model.is_some();
    if !keys.building.unwrap_or(describes_building || !usage.is_open) {
        *building = None;
        return true;
    }
    *building = building.take().or_else(|| build(lot));
    let Some(building) = building else { return false };
    (building.usage, building.model) = (lot.usage.clone(), keys.model.clone().or(building.model.take()));
    let mass = &mut building.masses[0];
    if let Some(storeys) = keys.storeys.map(|storeys| storeys.get()) {
        (mass.storeys, mass.height) = (storeys, f64::from(storeys) * usage.storey_height);
        mass.roof = roof_for(mass.roof, storeys, true);
    }
    mass.roof = keys.roof.unwrap_or(mass.roof);
    true
}

/// What the lot's zone would build on it.
fn new_building(lot: &Lot, zone: &Zone, land: &Land, network: &Network) -> Option<Building> {
    let distance = |&(from, to): &_| polygon::nearest_on_edge(from, to, lot.front).distance(lot.front);
    let (from, to) = polygon::edges(&lot.outline).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    let (front, rank) =
        (Pose { at: lot.front, direction: (to - from).normalize() }, network.roads[lot.road].class.rank);
    // A lot that is not convex can give a footprint that sticks out of it, which is then refused.
    let outline = ConvexPolygon::new(lot.outline.iter().copied());
    let vacant = VacantLot { zone, form: zone.form(lot.front, rank), outline, front, road: lot.road, rank };
    let mass = vacant.build(LandUse::named(&lot.usage), land)?;
    let is_inside = mass.footprint.iter().all(|&corner| polygon::contains(&lot.outline, corner))
        && !lot.outline.iter().any(|&corner| polygon::contains(&mass.footprint, corner));
    is_inside.then(|| Building::on(lot, mass))
}
