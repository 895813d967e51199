//! Short routes among many others.

use glam::DVec2;

use super::planned::PlannedRoutes;
use super::{at, point};
use crate::base::Cancel;
use crate::base::geometry::Bounds;
use crate::plan::route::{TerrainCostGrid, find};
use crate::support::Dice;

/// What a search reads bounds its work, and the edits after which it has to be made again.
#[test]
fn short_routes_that_others_shut_in_read_only_what_is_near_them() {
    const REACH: f64 = 500.0;
    let mut dice = Dice::new(1);
    let road = |_| {
        let from = at(dice.between(3000.0, 5000.0), dice.between(3000.0, 5000.0));
        let to = from + DVec2::from_angle(dice.between(0.0, 6.0)) * 100.0;
        format!("town.road {{ route = true, path = {{ {}, {} }} }}\n", point(from), point(to))
    };
    let roads: String = (0..150).map(road).collect();
    let mut terrain = None;
    let routes = PlannedRoutes::with(
        &format!("town.world {{ size = 8000, cell = 16 }} {roads}"),
        |spec, land, laid| {
            let terrain = terrain.get_or_insert_with(|| TerrainCostGrid::of(land));
            let route = find(spec, land, terrain, laid, &Cancel::default());
            let near = Bounds::of(spec.waypoints.iter().map(|place| place.at)).grown(REACH);
            assert_eq!(near.union(route.surroundings.bounds), near, "{}", spec.name);
            route
        },
    );
    assert!(routes.issues.is_empty(), "{:?}", routes.issues);
}
