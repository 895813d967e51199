//! Ground that the recipe keeps for itself.

use crate::base::geometry::polygon::IndexedPolygon;
use crate::base::{DeclarationId, Kind};
use crate::recipe::Recipe;

/// The ground of a placed building or a reserved area, which nothing generated enters.
#[derive(Clone, Debug, PartialEq)]
pub struct Reservation {
    /// The `town.building` or `town.area`.
    pub origin: DeclarationId,
    /// Its edge, anticlockwise.
    pub outline: IndexedPolygon,
}

/// The reservations of a recipe that has passed its check: its buildings, and then its areas.
pub fn reservations(recipe: &Recipe) -> Vec<Reservation> {
    let buildings = recipe.buildings.iter().filter_map(|(name, building)| {
        let outline = building.footprint().ok()?.into_iter().collect();
        Some(Reservation { origin: Kind::Building.named(name), outline })
    });
    let areas = recipe.areas.iter().map(|(name, reserved)| Reservation {
        origin: Kind::Area.named(name),
        outline: reserved.area.outline(),
    });
    buildings.chain(areas).collect()
}
