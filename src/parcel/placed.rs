//! The buildings and areas that a recipe places itself.

use super::building::MAX_PITCHED_DETACHED;
use super::obstacles::Obstacles;
use super::parcels::{Building, Mass, OpenArea};
use super::paving::PavedOutlines;
use super::style::{LandUse, USES};
use crate::bake::Network;
use crate::base::geometry::{Bounds, polygon};
use crate::base::text::word;
use crate::base::{Code, Issue, Kind, Name, Result};
use crate::land::Land;
use crate::recipe::{PlacedBuilding, Recipe, RoofKind, Storeys};

/// The floors of a placed building that says nothing of its height.
const DEFAULT_STOREYS: u8 = 2;

pub(super) fn buildings(recipe: &Recipe) -> Result<Vec<Building>> {
    recipe.buildings.iter().map(|(name, keys)| building(name, keys)).collect()
}

pub(super) fn areas(recipe: &Recipe) -> Vec<OpenArea> {
    let areas = recipe.areas.iter().map(|(name, reserved)| OpenArea {
        id: name.clone(),
        usage: word(&reserved.usage).into(),
        surface: reserved.surface.clone(),
        outline: reserved.area.outline(),
    });
    areas.collect()
}

fn building(name: &Name, keys: &PlacedBuilding) -> Result<Building> {
    let (footprint, usage) =
        (keys.footprint()?, keys.usage.clone().unwrap_or_else(|| USES.fallback.as_str().into()));
    let storey_height = LandUse::named(&usage).storey_height;
    let that_fit = keys.height.map(|height| ((height.get() / storey_height) as u8).max(1));
    let storeys = keys.storeys.map(Storeys::get).or(that_fit).unwrap_or(DEFAULT_STOREYS);
    let is_pitched = storeys <= MAX_PITCHED_DETACHED && polygon::rectangle(&footprint).is_some();
    let mass = Mass {
        footprint,
        height: keys.height.map_or(f64::from(storeys) * storey_height, |height| height.get()),
        storeys,
        roof: keys.roof.unwrap_or(if is_pitched { RoofKind::Gable } else { RoofKind::Flat }),
    };
    Ok(Building {
        model: keys.model.clone(),
        ..Building::single(name.to_string(), Kind::Building.named(name), usage, mass)
    })
}

/// The buildings that lie in the world, and an error for each that cannot stand where it is.
pub(super) fn check(buildings: &[Building], land: &Land, network: &Network) -> (Vec<Building>, Vec<Issue>) {
    let bounds = |building: &Building| Bounds::of(building.outline.iter().copied());
    let paved = PavedOutlines::near(network, buildings.iter().map(bounds));
    let (paving, world) = (paved.obstacles(), Bounds { min: glam::DVec2::ZERO, max: land.lattice().size() });
    let others: Obstacles<&Building> =
        buildings.iter().map(|building| (&building.outline[..], building)).collect();
    let (mut inside, mut issues) = (Vec::new(), Vec::new());
    for building in buildings {
        let Building { id, outline, origin, .. } = building;
        let mut report = |code: Code, what: String, hint: &str| {
            let (message, at) = (format!("building `{id}` {what}"), bounds(building).centre());
            issues.push(Issue {
                code,
                subject: id.clone(),
                at,
                origin: origin.clone(),
                message,
                hint: hint.into(),
            });
        };
        if !outline.iter().all(|&corner| world.contains(corner)) {
            report(
                Code::OutsideWorld,
                "reaches outside the world".into(),
                "move it inside, or enlarge the world",
            );
            continue;
        }
        if let Some(road) = paving.overlapping(outline).map(|(_, origin)| *origin).min() {
            let what = format!("stands on the paving of {} `{}`", road.kind.word(), road.name);
            report(
                Code::BuildingObstructed,
                what,
                "move the building clear of the sidewalk, or move the road",
            );
        } else if super::is_wet(land, outline, 0.0) {
            report(Code::BuildingObstructed, "stands in water".into(), "move it onto dry land");
        } else if let Some(other) =
            others.overlapping(outline).map(|(_, other)| &other.id).filter(|other| *other < id).min()
        {
            report(Code::BuildingObstructed, format!("overlaps building `{other}`"), "move one of them");
        }
        inside.push(building.clone());
    }
    (inside, issues)
}
