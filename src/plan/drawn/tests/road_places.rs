//! Paths that name other roads.

use glam::DVec2;

use crate::base::Code;
use crate::pipeline::Town;
use crate::support::{Project, assert_says, at, baked, failure, issues};

const HIGH: &str = "town.world { size = 600, cell = 4 }
    local high = town.road { name = 'high', path = { { 0, 300 }, { 600, 300 } } }\n";

fn sound(recipe: &str) -> Town {
    let town = baked(recipe);
    assert!(town.is_ok(), "{recipe}: {:#?}", town.issues().collect::<Vec<_>>());
    town
}

/// The junctions of three or more arms must be just these, each with its number of arms.
#[track_caller]
fn assert_junctions(town: &Town, wanted: &[(DVec2, usize)]) {
    let junctions = town.network.junctions.iter().map(|junction| (junction.at, junction.arms.len()));
    let found: Vec<_> = junctions.filter(|(_, arms)| *arms > 2).collect();
    let is_found =
        |(at, arms): &(DVec2, usize)| found.iter().any(|it| it.0.distance(*at) < 0.01 && it.1 == *arms);
    assert!(found.len() == wanted.len() && wanted.iter().all(is_found), "{found:?}");
}

#[test]
fn a_road_stands_for_its_nearest_point_anywhere_in_a_path() {
    let low = "town.road { name = 'low', path = { { 100, 100 }, { 400, 100 } } }";
    for (path, junctions) in [
        ("{ 150, 600 }, high", &[(at(150, 300), 3)][..]),
        ("'high', { 150, 600 }", &[(at(150, 300), 3)]),
        ("{ 150, 600 }, { 150, 300 }, high", &[(at(150, 300), 3)]),
        ("{ 500, 600 }, high, { 600, 150 }", &[(at(500, 300), 4)]),
        ("{ 300, 600 }, high, { 550, 450 }", &[(at(300, 300), 4)]),
        ("high, { 100, 500 }, { 400, 500 }, high", &[(at(100, 300), 3), (at(400, 300), 3)]),
        ("high, 'low'", &[(at(250, 300), 3), (at(250, 100), 3)]),
        ("'low', high, { 200, 600 }", &[(at(200, 300), 4), (at(200, 100), 3)]),
        (
            "high, { 200, 400 }, { 300, 550 }, { 100, 550 }, { 200, 400 }",
            &[(at(200, 300), 3), (at(200, 400), 3)],
        ),
    ] {
        assert_junctions(&sound(&format!("{HIGH} {low} town.road {{ path = {{ {path} }} }}")), junctions);
    }
}

#[test]
fn the_point_lies_on_the_rounded_line_and_leaves_the_bend_alone() {
    let town = sound(
        "town.world { size = 600, cell = 4 }
        town.road { name = 'bend', radius = 100, path = { { 0, 300 }, { 300, 300 }, { 300, 0 } } }
        town.road { path = { { 450, 450 }, 'bend' } }",
    );
    assert_junctions(&town, &[(at(200, 200) + DVec2::splat(100.0 / 2f64.sqrt()), 3)]);
}

#[test]
fn drawn_and_routed_roads_follow_each_other_in_any_order_of_name_and_rank() {
    for routes in 0..8 {
        let [c, b, a] = [1, 2, 4].map(|bit| routes & bit != 0);
        let town = sound(&format!(
            "town.world {{ size = 600, cell = 4 }}
            town.road {{ name = 'a', class = 'main', route = {a}, path = {{ {{ 450, 200 }}, 'b' }} }}
            town.road {{ name = 'b', route = {b}, path = {{ 'c', {{ 250, 100 }} }} }}
            town.road {{ name = 'c', class = 'track', route = {c}, path = {{ {{ 100, 400 }}, {{ 500, 400 }} }} }}"
        ));
        assert_junctions(&town, &[(at(250, 400), 3), (at(250, 200), 3)]);
    }
}

#[test]
fn a_bare_name_is_a_junction_before_it_is_a_road() {
    let both = format!("{HIGH} town.junction {{ name = 'high', at = {{ 300, 300 }} }}");
    for (place, x) in [("'high'", 300), ("high", 200)] {
        let town = baked(&format!("{both} town.road {{ path = {{ {{ 200, 0 }}, {place} }} }}"));
        assert_junctions(&town, &[(at(x, 300), 3)]);
    }
}

#[test]
fn a_preset_names_its_own_roads_and_the_recipe_names_them_by_the_stamp() {
    let project = Project::new(&format!(
        "{HIGH} town.stamp {{ preset = 'tee', name = 't', at = {{ 300, 150 }}, rotate = 180 }}
        town.road {{ path = {{ {{ 380, 0 }}, 't/high' }} }}"
    ));
    project.write(
        "presets/tee.lua",
        "return { build = function()
          town.road { name = 'high', path = { { -150, 0 }, { 150, 0 } } }
          town.road { path = { { 50, 100 }, 'high' } }
        end }",
    );
    let town = project.build(crate::pipeline::Depth::Network).unwrap();
    assert_junctions(&town, &[(at(250, 150), 3), (at(380, 150), 3)]);
}

#[test]
fn paths_that_cannot_be_placed_say_why_and_where() {
    let road = |name: &str, keys: &str| format!("town.road {{ name = '{name}', {keys} }}\n");
    for (roads, says) in [
        (road("a", "path = { { 9, 9 }, 'a' }"), &["town.lua:3", "names that road itself"][..]),
        (
            road("a", "path = { { 9, 9 }, 'b' }")
                + &road("b", "route = true, path = { { 9, 9 }, 'c' }")
                + &road("c", "path = { { 9, 9 }, 'b' }"),
            &["town.lua:4", "`b` names `c`, which names `b`", "a point or a junction"],
        ),
        (road("a", "path = { { 9, 9 }, 'hihg' }"), &["town.lua:3", "`hihg`", "`high`"]),
        (road("a", "path = { { 9, 9 }, high }") + "high:remove()", &["town.lua:3", "`high`"]),
        (road("a", "path = { { 9, 300 }, high }"), &["town.lua:3", "goes nowhere"]),
        (
            road("a", "path = { { 90, 0 }, { 99, 600 } }") + &road("b", "path = { 'a', high }"),
            &["town.lua:4", "`a` and `high` meet", "put a point between"],
        ),
        (
            road("a", "route = true, path = { { 50, 300 }, { 500, 300 } }")
                + &road("b", "path = { { 99, 0 }, 'a' }"),
            &["town.lua:4", "only shares other roads"],
        ),
    ] {
        assert_says(&failure(&format!("{HIGH}{roads}")), says);
    }
}

#[test]
fn a_route_that_is_not_found_is_the_only_fault_of_those_that_follow_it() {
    let town = baked(
        "town.world { size = 600, cell = 4 } town.lake { area = { at = { 300, 300 }, radius = 80 } }
        town.road { name = 'a', route = true, path = { { 0, 300 }, { 300, 300 } } }
        town.road { name = 'b', path = { { 100, 0 }, 'a' } }",
    );
    assert_eq!(issues(&town, Code::RouteNotFound).len(), 1);
}
