//! Junctions that become rings.

use std::collections::BTreeSet;

use glam::DVec2;

use crate::bake::{BakedRoad, Crosswalk, Network, Turn};
use crate::base::{Code, Issue};
use crate::recipe::{Control, Mode, PathEnd};
use crate::support::Dice;

use super::checks::{
    bake, bake_driving, between, codes, crossroads, is_accepted, issue, lanes, number_after, star,
};

const RING: &str = "control = 'roundabout'";

fn ring(network: &Network) -> Vec<&BakedRoad> {
    network.roads.iter().filter(|road| &*road.name == "x").collect()
}

#[test]
fn the_ring_runs_with_the_driving_side_at_its_given_radius() {
    for (side, curvature) in [("right", 0.04), ("left", -0.04)] {
        let network = bake_driving(side, &crossroads("avenue", "control = 'roundabout', radius = 25"));
        assert!(network.issues.is_empty() && ring(&network).len() == 4);
        for road in ring(&network) {
            assert_eq!(
                (road.line.segments()[0].curvature, road.lanes_in_and_out(PathEnd::End)),
                (curvature, (2, 0))
            );
            let junction = &network.junctions[road.to];
            assert_eq!((junction.group.as_deref(), junction.control), (Some("x"), Control::Roundabout));
            assert_eq!(
                between(junction, "x", "x").filter(|movement| movement.turn == Turn::Straight).count(),
                2
            );
        }
    }
}

#[test]
fn a_computed_ring_grows_with_its_arms() {
    let radius = |arms: u32| {
        let arms: Vec<_> = (0..arms).map(|arm| (f64::from(360 * arm / arms), "")).collect();
        let network = bake(&star(RING, &arms));
        assert!(network.issues.is_empty() && ring(&network).len() == arms.len(), "{:?}", network.issues);
        ring(&network)[0].line.tightest_radius()
    };
    assert!(radius(3) <= radius(4) && radius(4) < radius(6) && radius(4) < 17.0);
}

#[test]
fn a_ring_with_one_arm_is_a_turning_circle() {
    let network = bake(&star(RING, &[(30.0, "")]));
    assert_eq!((codes(&network), ring(&network).len()), ([Code::JunctionOneRoad].into(), 1));
}

#[test]
fn a_road_that_misses_the_centre_joins_the_ring() {
    let network = bake(
        &(star("control = 'roundabout', radius = 20", &[(0.0, ""), (180.0, ""), (270.0, "")])
            + "town.road { path = { { 206, 200 }, { 206, 400 } } }"),
    );
    assert!(is_accepted(&network) && ring(&network).len() == 4, "{:?}", network.issues);
}

#[test]
fn a_selector_that_names_the_roundabout_covers_all_its_junctions() {
    for at in ["'x'", "{ 200, 200 }"] {
        let network = bake(&format!("{} town.ban {{ at = {at}, to = 'ns' }}", crossroads("street", RING)));
        assert!(network.junctions.iter().all(|junction| between(junction, "x", "ns").next().is_none()));
        assert!(is_accepted(&network));
    }
}

#[test]
fn the_entries_stop_at_a_given_size() {
    let network = bake(&crossroads("street", "control = 'roundabout', size = 25"));
    let entries = network
        .junctions
        .iter()
        .filter(|junction| junction.group.is_some())
        .flat_map(|junction| &junction.arms);
    let entries: Vec<_> = entries.filter(|arm| &*arm.name.road != "x").collect();
    assert!(
        entries.len() == 4
            && entries.iter().all(|arm| (arm.mouth.at.distance(DVec2::splat(200.0)) - 25.0).abs() < 0.01)
    );
    assert!(ring(&network)[0].line.tightest_radius() > 15.0);
}

#[test]
fn a_ban_across_a_roundabout_is_told_to_name_the_ring() {
    let network = bake(&(crossroads("street", RING) + "town.ban { from = 'ew', to = 'ns' }"));
    assert!(issue(&network, Code::SelectorUnmatched).hint.contains("the ring, `x`"));
}

#[test]
fn a_ring_that_would_cover_all_its_roads_is_reported() {
    let network = bake(&crossroads("street", "control = 'roundabout', radius = 1000"));
    assert!(issue(&network, Code::RoadSwallowed).message.contains("plain junction"));
}

#[test]
fn each_entry_has_a_splitter_island_a_refuge_and_room_for_a_car_before_the_ring() {
    for (side, class) in [("right", "avenue"), ("left", "avenue"), ("right", "street"), ("left", "boulevard")]
    {
        let network = bake_driving(side, &crossroads(class, RING));
        assert!(network.issues.is_empty(), "{:?}", network.issues);
        for road in ring(&network) {
            let junction = &network.junctions[road.to];
            let ([island], [crosswalk]) = (&junction.islands[..], &junction.crosswalks[..]) else {
                panic!("{class}")
            };
            assert!(road.line.length() >= 6.0 && crosswalk.marked);
            assert!(crosswalk.refuge.is_some_and(|[right, left]| left - right > 1.99));
            let ring_edge = road.line.tightest_radius() + road.lanes_at(PathEnd::End).max_kerb();
            assert!(
                crosswalk.inward.at.distance(DVec2::splat(200.0)) - Crosswalk::WIDTH / 2.0 > ring_edge + 4.99
            );
            let widths: Vec<f64> = island.iter().map(|[right, left]| right.distance(*left)).collect();
            assert!(widths[0] > 1.9 && widths[widths.len() - 1] > widths[0], "{widths:?}");
            for (movement, corner) in
                junction.movements.iter().flat_map(|it| island.as_flattened().iter().map(move |at| (it, at)))
            {
                assert!(movement.mode == Mode::Cycle || movement.line.project(*corner).distance > 1.49);
            }
        }
    }
}

#[test]
fn the_inner_lane_leaves_by_a_two_lane_exit_and_yields_to_the_outer_one() {
    for side in ["right", "left"] {
        let network = bake_driving(side, &crossroads("avenue", RING));
        for junction in ring(&network).into_iter().map(|road| &network.junctions[road.to]) {
            let exit = junction.arms.iter().find(|arm| &*arm.name.road != "x").unwrap().name.to_string();
            assert_eq!(lanes(&network, junction, "x", &exit), [(1, 1), (2, 2)]);
            let inner = between(junction, "x", &exit).last().unwrap();
            assert!(inner.yields_to.iter().any(|&first| junction.movements[first].turn == Turn::Straight));
        }
    }
}

#[test]
fn splitter_islands_are_left_out_where_they_have_no_room() {
    let medians = |recipe: &str| {
        let network = bake(recipe);
        assert!(is_accepted(&network), "{:?}", network.issues);
        network
            .roads
            .iter()
            .filter(|road| road.section.sections().any(|(_, lanes)| lanes.median().is_some()))
            .count()
    };
    assert_eq!(medians(&crossroads("street", RING)), 4);
    assert_eq!(medians(&crossroads("lane", RING)), 0);
    assert_eq!(medians(&crossroads("street", "control = 'roundabout', splitters = false")), 0);
    assert_eq!(medians(&crossroads("street", "control = 'roundabout', radius = 11")), 0);
    let near =
        "town.junction { at = { 256, 200 }, size = 18 } town.road { path = { { 256, 0 }, { 256, 400 } } }";
    assert_eq!(medians(&(crossroads("street", RING) + near)), 3);
}

/// Some roads out of a roundabout, at uneven angles.
fn any_arms(dice: &mut Dice) -> Vec<(f64, &'static str)> {
    let count = dice.pick(&[2, 3, 4, 4, 5]);
    let classes = ["class = 'avenue'", "class = 'main'", "class = 'street'", "class = 'track'"];
    let arm = |arm| (f64::from(360 * arm / count) + dice.between(-25.0, 25.0), dice.pick(&classes));
    (0..count).map(arm).collect()
}

#[test]
fn a_size_too_small_for_any_ring_gives_one_that_is_obeyed() {
    let mut dice = Dice::new(7);
    for _ in 0..24 {
        let (arms, ring) = (any_arms(&mut dice), dice.pick(&["", "", "radius = 30"]));
        let sized = |size: f64| bake(&star(&format!("{RING}, size = {size}, {ring}"), &arms));
        let small = sized(dice.pick(&[0.5, 4.0, 8.0]));
        let size = number_after("`size` of ", &issue(&small, Code::RoundaboutTooSmall).hint).unwrap();
        let network = sized(size);
        assert_eq!(codes(&network), codes(&bake(&star(&format!("{RING}, {ring}"), &arms))), "{arms:?}");
        let junctions = network.junctions.iter().filter(|junction| junction.group.is_some());
        for arm in junctions.flat_map(|junction| &junction.arms).filter(|arm| &*arm.name.road != "x") {
            assert!((arm.mouth.at.distance(DVec2::splat(200.0)) - size).abs() < 0.01, "{arms:?}");
        }
    }
}

#[test]
fn every_fault_of_a_ring_that_is_too_small_gives_a_radius_that_has_none() {
    let (mut dice, mut followed) = (Dice::new(8), 0);
    for _ in 0..60 {
        let (arms, radius) = (any_arms(&mut dice), dice.pick(&[0.5, 2.0, 3.0, 4.0, 5.0, 6.5, 8.0, 10.0]));
        let recipe = |keys: &str| star(&format!("{RING}, {keys}"), &arms);
        let cramped = bake(&recipe(&format!("radius = {radius}")));
        assert!(radius >= 5.0 || !is_accepted(&cramped), "radius {radius} passes with {arms:?}");
        let remedy = |issue: &Issue| {
            assert!(issue.hint.contains("`radius`"), "{issue:?} at radius {radius} with {arms:?}");
            number_after("`radius` of ", &issue.hint)
                .map_or(String::new(), |radius| format!("radius = {radius}"))
        };
        let faults = cramped.issues.iter().filter(|issue| issue.code != Code::NetworkSplit);
        for keys in faults.map(remedy).collect::<BTreeSet<_>>() {
            let cured = bake(&recipe(&keys));
            assert!(cured.issues.is_empty(), "`{keys}` left {:?} with {arms:?}", cured.issues);
            followed += 1;
        }
    }
    assert!(followed > 40);
}
