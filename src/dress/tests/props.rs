//! Trees, roadside props and signs.

use glam::Vec3Swizzles;

use crate::base::geometry::polygon;
use crate::dress::Prop;
use crate::grade::tests::checks::{ground, height, masks};
use crate::pipeline::{Depth, Town};
use crate::support::{Project, assert_near, assert_says, at, dressed, failure};

fn of_kind(town: &Town, kind: &str) -> Vec<Prop> {
    let groups = town.props.as_ref().unwrap().iter().filter(|group| &*group.kind == kind);
    groups.flat_map(|group| group.points.clone()).collect()
}

fn least_distance(props: &[Prop]) -> f64 {
    let pairs = props.iter().enumerate().flat_map(|(index, a)| props[..index].iter().map(move |b| (a, b)));
    pairs.map(|(a, b)| a.at.xy().distance(b.at.xy())).fold(f64::INFINITY, f64::min)
}

fn woods(road: f64) -> Town {
    dressed(&format!(
        "town.world {{ size = 800, cell = 2 }} town.terrain {{ hills = 40, rivers = 1 }}
         town.road {{ path = {{ {{ 0, {road} }}, {{ 800, 100 }} }} }} town.scatter {{ spacing = 9, max_slope = 0.2 }}"
    ))
}

#[test]
fn trees_keep_their_spacing_and_keep_off_roads_water_and_steep_ground() {
    let town = woods(100.0);
    let trees = of_kind(&town, "tree");
    assert!(trees.len() > 1000);
    assert!((9.0..9.1).contains(&least_distance(&trees)));
    for at in trees.iter().map(|tree| tree.at) {
        assert_eq!(masks(&town).clear.nearest(at.xy()), 0);
        assert_eq!(at.z, height(&town, at.x, at.y));
        assert!(ground(&town).heights.gradient(at.xy(), 2.0).length() <= 0.2);
    }
}

#[test]
fn trees_come_in_woods_and_clearings() {
    let town = dressed("town.world { size = 1000, cell = 4 } town.scatter { spacing = 8 }");
    let mut squares = [0; 400];
    for tree in of_kind(&town, "tree") {
        squares[(tree.at.x / 50.0) as usize * 20 + (tree.at.y / 50.0) as usize] += 1;
    }
    assert!(squares.iter().filter(|&&trees| trees > 18).count() > 100);
    assert!(squares.iter().filter(|&&trees| trees < 4).count() > 40);
}

#[test]
fn a_small_area_is_never_all_clearing() {
    for seed in 1..10 {
        let town = dressed(&format!(
            "town.world {{ size = 200, cell = 4, seed = {seed} }}
             town.scatter {{ area = {{ at = {{ 100, 100 }}, radius = 40 }} }}"
        ));
        let trees = of_kind(&town, "tree");
        assert!(trees.len() > 35 && trees.iter().all(|tree| tree.at.xy().distance(at(100, 100)) <= 40.0));
    }
}

#[test]
fn moving_a_road_moves_no_distant_tree() {
    let distant =
        |town: Town| of_kind(&town, "tree").into_iter().filter(|tree| tree.at.y > 220.0).collect::<Vec<_>>();
    assert_eq!(distant(woods(100.0)), distant(woods(160.0)));
}

#[test]
fn a_town_has_trees_in_its_parks_and_gardens_and_none_in_its_squares() {
    let town = dressed(
        "town.world { size = 600 } town.road { path = { { 0, 300 }, { 600, 300 } } }
         town.lots { uses = { house = 2, park = 1, square = 1 } } town.scatter { spacing = 6 }",
    );
    let trees = of_kind(&town, "tree");
    let on = |usage: &str| {
        let lots = town.parcels.as_ref().unwrap().lots.iter().filter(|lot| &*lot.usage == usage);
        lots.map(|lot| trees.iter().filter(|tree| polygon::contains(&lot.outline, tree.at.xy())).count())
            .sum::<usize>()
    };
    assert!(on("park") > 0 && on("house") > 0);
    assert_eq!(on("square"), 0);
}

#[test]
fn props_follow_a_road_at_their_offset_and_face_it() {
    let town = dressed(
        "town.world { size = 200 } town.road { name = 'high', path = { { 0, 100 }, { 200, 100 } } }
         town.scatter { kind = 'lamp', along = 'high', offset = -7, spacing = 25 }",
    );
    let lamps = of_kind(&town, "lamp");
    assert_eq!(lamps.len(), 8);
    assert!(lamps.iter().all(|lamp| (lamp.at.y - 93.0).abs() < 1e-6 && (lamp.heading - 90.0).abs() < 1e-6));
    assert!((25.0..25.01).contains(&least_distance(&lamps)));
}

#[test]
fn an_avenue_of_trees_keeps_its_spacing_round_bends_and_keeps_off_side_roads() {
    let town = dressed(
        "town.world { size = 200 } town.road { path = { { 60, 0 }, { 60, 200 } } }
         town.road { name = 'high', path = { { 0, 60 }, { 160, 60 }, { 160, 110 }, { 0, 110 } } }
         town.scatter { along = 'high', spacing = 6 }",
    );
    let trees = of_kind(&town, "tree");
    assert!(trees.len() > 80 && least_distance(&trees) >= 6.0);
    assert!(trees.iter().all(|tree| masks(&town).road.nearest(tree.at.xy()) == 0));
}

#[test]
fn a_scatter_along_an_unknown_road_fails_whatever_is_exported() {
    let recipe =
        "town.road { name = 'high', path = { { 0, 9 }, { 99, 9 } } }\ntown.scatter { along = 'hihg' }";
    let message = Project::new(recipe).build(Depth::Network).err().unwrap().to_string();
    assert!(message.starts_with("town.lua:2"), "{message}");
    assert_says(&message, &["did you mean `high`?"]);
}

#[test]
fn too_many_props_are_refused_with_the_spacing_that_would_do() {
    let message = failure("town.world { size = 1000, cell = 10 } town.scatter { spacing = 0.01 }");
    assert_says(&message, &["raise `spacing` to 0.23"]);
}

#[test]
fn a_sign_stands_on_the_kerb_and_faces_the_traffic_that_must_stop() {
    for (drive, side) in [("right", 1.0), ("left", -1.0)] {
        let town = dressed(&format!(
            "town.world {{ size = 200, drive = '{drive}' }}
             town.junction {{ at = {{ 100, 100 }}, signs = {{ side = 'stop' }} }}
             town.road {{ class = 'main', path = {{ {{ 0, 100 }}, {{ 200, 100 }} }} }}
             town.road {{ name = 'side', path = {{ {{ 100, 100 }}, {{ 100, 0 }} }} }}"
        ));
        let [sign] = of_kind(&town, "stop_sign")[..] else { panic!("one sign was due") };
        assert!((3.0..4.5).contains(&((sign.at.x - 100.0) * side)) && (80.0..95.0).contains(&sign.at.y));
        assert_near(sign.heading, 270.0, 1e-6);
    }
}

#[test]
fn each_arm_of_a_signalled_junction_has_a_head() {
    let town = dressed(
        "town.world { size = 200 } town.junction { at = { 100, 100 }, control = 'signals' }
         town.road { path = { { 0, 100 }, { 200, 100 } } } town.road { path = { { 100, 0 }, { 100, 200 } } }",
    );
    assert_eq!(of_kind(&town, "signal").len(), 4);
}

#[test]
fn street_trees_stand_on_verges_and_wide_medians_and_keep_off_junctions_and_bridges() {
    let recipe = |keys: &str| {
        format!(
            "town.world {{ size = 400, cell = 2 }} town.terrain {{ hills = 0 }}
            town.river {{ path = {{ {{ 60, 0 }}, {{ 60, 400 }} }}, width = 30 }}
            town.junction {{ at = {{ 250, 200 }}, pockets = {{ grand = 60 }} }}
            town.road {{ name = 'grand', class = 'boulevard', path = {{ {{ 0, 200 }}, {{ 400, 200 }} }}, {keys} }}
            town.road {{ path = {{ {{ 250, 0 }}, {{ 250, 400 }} }} }}"
        )
    };
    let trees = |keys: &str| -> Vec<glam::DVec2> {
        let props = crate::support::dressed(&recipe(keys)).props.unwrap();
        let own = props.iter().filter(|group| &*group.name == "street_trees");
        own.flat_map(|group| &group.points).map(|tree| tree.at.truncate()).collect()
    };
    let (median, verges): (Vec<_>, Vec<_>) = trees("").into_iter().partition(|at| (at.y - 200.0).abs() < 1.0);
    assert!(verges.len() > 40 && verges.iter().all(|at| ((at.y - 200.0).abs() - 12.05).abs() < 1e-6));
    assert!(verges.iter().all(|at| (at.x - 250.0).abs() > 12.0 && (at.x - 60.0).abs() > 15.0));
    assert!(median.len() > 10 && median.iter().all(|at| (at.x - 250.0).abs() > 65.0));
    assert!(trees("trees = false").is_empty());
}
