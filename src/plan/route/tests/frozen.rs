//! Routes whose ways are given.

use std::sync::Arc;

use glam::DVec2;

use super::planned::PlannedRoutes;
use super::{assert_says, at};
use crate::base::{Cancel, Code};
use crate::plan::route::{TerrainCostGrid, find, keep};
use crate::plan::{Way, reservations};
use crate::support::Dice;

const WORLD: &str = "town.world { size = 1000, cell = 4 }";
const ROUTE: &str = "town.road { name = 'r', route = true, path = { { 100, 500, 21 }, { 900, 500, 19 } } }";

fn kept(frozen: &[Way], recipe: &str) -> PlannedRoutes {
    PlannedRoutes::with(recipe, |spec, land, laid| {
        keep(spec, frozen, land, || Arc::new(TerrainCostGrid::of(land)), laid, &Cancel::default())
    })
}

/// The points of `old` that `new` does not pass through.
fn moved(old: &[Way], new: &[Way]) -> Vec<DVec2> {
    let points = old.iter().flat_map(|way| way.line.vertices_within(2.0)).map(|(_, pose)| pose.at);
    points.filter(|&at| new.iter().all(|way| way.line.project(at).distance > 1e-6)).collect()
}

/// The obstacle `d` need not be joined.
#[track_caller]
fn assert_sound(routes: &PlannedRoutes, case: &str) {
    let faults = routes.baked().issues;
    assert!(
        faults.iter().all(|it| !it.is_error() && (it.code != Code::NetworkSplit || it.subject == "d")),
        "{case}: {faults:#?}"
    );
    assert!(routes.routed.iter().all(|way| way.line.kinks().next().is_none()), "{case}");
}

#[test]
fn a_route_just_found_is_kept_as_it_is() {
    for seed in 1..=4 {
        let recipe = format!(
            "town.world {{ size = 900, cell = 4, seed = {seed} }}
            local dice = town.random('all')
            town.terrain {{ hills = dice:pick {{ 0, 20, 45 }}, rivers = 2, lakes = true }}
            local function anywhere() return {{ dice:float(60, 840), dice:float(60, 840) }} end
            local function class() return dice:pick {{ 'track', 'rural', 'street', 'main', 'avenue' }} end
            town.lake {{ area = {{ at = anywhere(), radius = dice:float(10, 60) }} }}
            local land = town.land()
            local function site() return land:site {{ near = anywhere(), within = 200, max_slope = 0.2 }} or anywhere() end
            local high = town.road {{ class = class(), path = {{ {{ 0, dice:float(900) }}, anywhere(), anywhere() }} }}
            local middle = site()
            town.stamp {{ preset = dice:pick {{ 'roundabout', 'town_square', 'crossroads' }}, at = middle }}
            town.area {{ use = 'park', area = {{ at = anywhere(), radius = 50 }} }}
            local junction, door = town.junction {{ at = site() }}, site()
            town.building {{ at = {{ door[1] + 14, door[2] }}, size = {{ 20, 12 }} }}
            local beside = {{ middle[1] + dice:float(-70, 70), middle[2] + dice:float(-70, 70) }}
            for _, place in ipairs {{ high, junction, door, beside, {{ 900, dice:float(900) }} }} do
              town.road {{ class = class(), route = true, path = {{ place, site(), dice:pick {{ site(), junction }} }} }}
            end"
        );
        PlannedRoutes::with(&recipe, |spec, land, laid| {
            let (terrain, cancel) = (Arc::new(TerrainCostGrid::of(land)), Cancel::default());
            let found = find(spec, land, &terrain, laid, &cancel);
            let ways: Vec<Way> = found.ways().cloned().collect();
            let kept = keep(spec, &ways, land, || terrain, laid, &cancel);
            assert!(kept.ways().eq(&ways) && kept.issue.is_none(), "seed {seed}: {:?}", kept.issue);
            found
        });
    }
}

#[test]
fn hills_rivers_and_sound_junctions_move_nothing_and_need_no_survey() {
    let frozen = PlannedRoutes::found(&format!("{WORLD} town.terrain {{ hills = 30 }} {ROUTE}")).routed;
    for edit in [
        "town.terrain { hills = 300 }",
        "town.river { path = { { 500, 0 }, { 500, 1000 } }, width = 60 }",
        "town.road { class = 'avenue', path = { { 400, 0 }, { 450, 1000 } } }",
        "town.building { at = { 500, 100 }, size = { 20, 20 } }",
    ] {
        let routes = PlannedRoutes::with(&format!("{WORLD} {edit} {ROUTE}"), |spec, land, laid| {
            keep(spec, &frozen, land, || panic!("{edit} needs no survey"), laid, &Cancel::default())
        });
        assert!(routes.routed == frozen && routes.issues.is_empty(), "{edit}");
    }
}

#[test]
fn only_the_part_that_is_obstructed_moves() {
    for seed in 0..8 {
        let land =
            format!("town.world {{ size = 1000, cell = 4, seed = {seed} }} town.terrain {{ hills = 12 }}");
        let route = ROUTE.replace(", 21", "").replace(", 19", "");
        let frozen = PlannedRoutes::found(&format!("{land} {route}")).routed;
        let pose = frozen[0].line.pose_at(Dice::new(seed).between(250.0, 550.0));
        let point = |ahead: f64, left: f64| {
            let at = pose.ahead(ahead).aside(left).at;
            format!("{{ {}, {} }}", at.x, at.y)
        };
        let (here, side) = (point(0.0, 0.0), point(0.0, 300.0));
        for (edit, says, reach) in [
            (
                format!("town.building {{ name = 'b', at = {here}, size = {{ 20, 20 }} }}"),
                "building `b`",
                75.0,
            ),
            (
                format!("town.area {{ name = 'a', use = 'park', area = {{ at = {here}, radius = 30 }} }}"),
                "area `a`",
                120.0,
            ),
            (format!("town.lake {{ area = {{ at = {here}, radius = 35 }} }}"), "open water", 125.0),
            (
                format!(
                    "town.road {{ name = 'd', path = {{ {side}, {}, {} }} }}",
                    point(-60.0, 9.0),
                    point(60.0, -9.0)
                ),
                "road `d`",
                200.0,
            ),
        ] {
            let (routes, case) = (kept(&frozen, &format!("{land} {route} {edit}")), format!("{seed} {edit}"));
            let [issue] = &routes.issues[..] else { panic!("{case}: {:?}", routes.issues) };
            assert_eq!(issue.code, Code::FrozenDisplaced, "{case}");
            assert_says(&issue.message, &[" m of frozen road `r` moved", says]);
            let moved = moved(&frozen, &routes.routed);
            assert!(
                !moved.is_empty() && moved.iter().all(|at| at.distance(pose.at) < reach),
                "{case}: {issue:?}"
            );
            for reserved in reservations(&routes.recipe) {
                let mut points = routes.routed.iter().flat_map(|way| way.line.vertices_within(1.0));
                assert!(points.all(|(_, pose)| reserved.outline.edge_distance(pose.at) > 5.0), "{case}");
            }
            assert_sound(&routes, &case);
            assert!(kept(&routes.routed, &format!("{land} {route} {edit}")).issues.is_empty(), "{case}");
        }
    }
}

#[test]
fn pins_and_middle_places_outlast_several_detours() {
    let route = ROUTE.replace("}, { 900", "}, { 540, 500, 22 }, { 900");
    let frozen = PlannedRoutes::found(&format!("{WORLD} {route}")).routed;
    let hut = |x: u32| format!("town.building {{ at = {{ {x}, 500 }}, size = {{ 6, 6 }} }}");
    let routes = kept(&frozen, &format!("{WORLD} {route} {} {}", hut(250), hut(500)));
    let [way] = &routes.routed[..] else { panic!("{} ways", routes.routed.len()) };
    let pins: Vec<_> = way.pins.iter().map(|pin| (way.line.pose_at(pin.along).at.round(), pin.z)).collect();
    assert_eq!(pins, [(at(100, 500), 21.0), (at(540, 500), 22.0), (at(900, 500), 19.0)]);
    assert_says(&routes.issues[0].message, &["at 250, 500", "at 500, 500"]);
    assert_sound(&routes, "");
}

#[test]
fn an_end_follows_the_road_that_it_joined() {
    for (place, y) in
        [("'high'", 815), ("'high'", 785), ("'high'", 900), ("{ 900, 800 }", 815), ("{ 900, 800 }", 785)]
    {
        let recipe = |y: u32| {
            format!(
                "{WORLD} town.road {{ name = 'high', path = {{ {{ 0, {y} }}, {{ 1000, {y} }} }} }}
                town.road {{ route = true, path = {{ {{ 300, 300 }}, {place} }} }}"
            )
        };
        let frozen = PlannedRoutes::found(&recipe(800)).routed;
        let routes = kept(&frozen, &recipe(y));
        assert!(moved(&frozen, &routes.routed).iter().all(|at| at.y > 715.0), "{place} {y}");
        assert!((routes.routed.last().unwrap().line.end().at.y - f64::from(y)).abs() < 0.1, "{place} {y}");
        assert_sound(&routes, place);
    }
}

#[test]
fn a_place_that_is_lost_is_an_error_until_it_is_moved() {
    let frozen = PlannedRoutes::found(&format!("{WORLD} {ROUTE}")).routed;
    for (world, code) in [
        ("town.world { size = 800, cell = 4 }".into(), Code::OutsideWorld),
        (
            format!("{WORLD} town.lake {{ area = {{ at = {{ 900, 500 }}, radius = 12 }} }}"),
            Code::RouteNotFound,
        ),
    ] {
        assert_eq!(kept(&frozen, &format!("{world} {ROUTE}")).issues[0].code, code);
    }
    let routes =
        kept(&frozen, &format!("town.world {{ size = 800, cell = 4 }} {}", ROUTE.replace("900", "800")));
    assert_says(&routes.issues[0].message, &["leave the world"]);
    assert!(routes.routed[0].line.end().at.distance(at(800, 500)) < 1e-6);
}
