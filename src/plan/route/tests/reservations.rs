//! Routes among placed buildings and reserved areas.

use super::{assert_near, assert_says, at, length};
use crate::base::Code;
use crate::base::geometry::polygon;
use crate::pipeline::Town;
use crate::plan::reservations;
use crate::support::{Dice, baked, issues};

const WORLD: &str = "town.world { size = 600, cell = 4 }";

/// The square metres of paving on reserved ground, junctions and turning loops included.
pub(super) fn paved_over(town: &Town) -> f64 {
    let roads = town.network.roads.iter().map(|road| road.line.strip(road.section.max_extent()));
    let paving: Vec<_> = roads.chain(town.network.junctions.iter().map(|it| it.outline.clone())).collect();
    let reserved = reservations(&town.recipe);
    reserved.iter().flat_map(|it| paving.iter().map(|paved| polygon::shared_area(paved, &it.outline))).sum()
}

#[test]
fn paving_keeps_off_buildings_and_areas_wherever_they_stand() {
    for seed in 0..30 {
        let mut dice = Dice::new(seed);
        let class = dice.pick(&["track", "street", "main", "avenue"]);
        let [x, y, size, turn] = [(250, 350), (280, 320), (3, 60), (0, 90)]
            .map(|(low, high)| dice.between(low.into(), high.into()));
        let gap = dice.between(0.0, 15.0);
        let town = baked(&format!(
            "{WORLD} town.building {{ at = {{ {x}, {y} }}, size = {{ {size}, 8 }}, rotate = {turn} }}
            town.building {{ at = {{ 510 + {gap}, 300 }}, size = {{ 20, 30 }} }}
            town.area {{ use = 'park', area = {{ at = {{ 140, {y} }}, radius = {size} }} }}
            town.road {{ class = '{class}', route = true, path = {{ {{ 0, 300 }}, {{ 500, 300 }} }} }}"
        ));
        assert!(town.is_ok(), "seed {seed}: {:#?}", town.issues().collect::<Vec<_>>());
        assert!(paved_over(&town) < 1e-6, "seed {seed}: {}", paved_over(&town));
        assert_near(length(&town), 500.0, 60.0);
        assert!(town.network.junctions.iter().any(|end| end.at.distance(at(500, 300)) < 25.0), "seed {seed}");
    }
}

#[test]
fn a_route_enters_the_area_that_has_one_of_its_places() {
    let town = baked(&format!(
        "{WORLD} town.area {{ use = 'park', area = {{ at = {{ 300, 300 }}, radius = 100 }} }}
        town.road {{ route = true, ends = 'open', path = {{ {{ 100, 300 }}, {{ 300, 300 }}, {{ 500, 300 }} }} }}"
    ));
    assert_near(length(&town), 400.0, 1e-6);
}

#[test]
fn a_failure_names_what_is_in_the_way() {
    let hall = |name: &str, y: u32| {
        format!("town.building {{ name = '{name}', at = {{ 500, {y} }}, size = {{ 200, 20 }} }}")
    };
    for (reserved, says) in [
        (hall("hall", 300), "inside building `hall`"),
        (hall("hall", 313) + &hall("barn", 286), "beside building `hall`"),
        (
            "town.area { name = 'green', use = 'park', area = { min = { 280, 0 }, max = { 320, 600 } } }"
                .into(),
            "area `green` is in the way",
        ),
    ] {
        let town = baked(&format!(
            "{WORLD} {reserved} town.road {{ route = true, path = {{ {{ 100, 300 }}, {{ 500, 300 }} }} }}"
        ));
        assert_says(&issues(&town, Code::RouteNotFound)[0].message, &[says]);
    }
}
