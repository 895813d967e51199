//! Paths that close on their own start.

use crate::base::geometry::Curve;
use crate::plan::drawn::drawn_ways;
use crate::support::{assert_near, at, baked};

const SQUARE: &str = "{ 100, 100 }, { 500, 100 }, { 500, 500 }, { 100, 500 }, { 100, 100 }";

fn ring(path: &str, others: &str) -> Curve {
    let town = baked(&format!(
        "town.world {{ size = 600, cell = 4 }} town.road {{ name = 'ring', class = 'avenue', path = {{ {path} }} }} {others}"
    ));
    assert!(town.is_ok(), "{path} {others}: {:#?}", town.issues().collect::<Vec<_>>());
    drawn_ways(&town.recipe).unwrap().into_iter().find(|way| &*way.name == "ring").unwrap().line
}

#[test]
fn the_closing_corner_is_rounded_like_the_others() {
    for (path, radius) in [
        (SQUARE, 80.0),
        ("{ 500, 500 }, { 500, 100 }, { 100, 100 }, { 100, 500 }, { 500.4, 500 }", 80.0),
        ("{ 100, 100 }, { 500, 130 }, { 280, 500 }, { 100, 100 }", 80.0),
        ("{ 100, 100 }, { 200, 100 }, { 200, 200 }, { 100, 200 }, { 100, 100 }", 50.0),
    ] {
        let line = ring(path, "");
        assert_near(line.start().at.distance(line.end().at), 0.0, 1e-6);
        assert_near(line.start().direction.distance(line.end().direction), 0.0, 1e-6);
        assert_near(line.tightest_radius(), radius, 1e-6);
    }
}

#[test]
fn the_closing_corner_stays_where_a_junction_or_a_road_is() {
    for other in [
        "town.junction { at = { 100, 100 } }",
        "town.road { path = { { 0, 0 }, { 100, 100 } } }",
        "town.road { route = true, path = { { 0, 100 }, { 100, 100 } } }",
        "town.road { path = { { 0, 200 }, { 200, 0 } } }",
    ] {
        assert_eq!(ring(SQUARE, other).start().at, at(100, 100), "{other}");
    }
}
