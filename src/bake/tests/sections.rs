//! Typed strips, and the changes along a road.

use crate::bake::control::cross;
use crate::bake::{BakedRoad, Direction, JunctionKind, Movement, Network, Turn};
use crate::base::Code;
use crate::recipe::{LaneKind, Mode, PathEnd};
use crate::support::{assert_near, assert_says, failure};

use super::checks::{bake, bake_driving, between, codes, crossroads, issue, junction, number_after, of_kind};

/// A road from west to east, with some keys.
fn road(keys: &str) -> String {
    format!("town.road {{ name = 'a', path = {{ {{ 0, 200 }}, {{ 400, 200 }} }}, {keys} }}\n")
}

fn strips(road: &BakedRoad) -> String {
    let strips = road.lanes_at(PathEnd::Start).lanes().iter();
    strips.map(|strip| format!("{} {}", strip.kind.name(), strip.width)).collect::<Vec<_>>().join(", ")
}

fn lane_ids(network: &Network) -> Vec<&str> {
    network.lanes.iter().map(|lane| &*lane.id).collect()
}

#[test]
fn a_section_is_listed_outwards_and_mirrors_with_the_driving_side() {
    let keys = "section = { median = 2, forward = { 'drive', { 'bus', 3.3 }, 'cycle', 'sidewalk' },
                            backward = { 'drive', 'parking', { 'verge', 1 } } }";
    let (right, left) = (bake(&road(keys)), bake_driving("left", &road(keys)));
    let wanted =
        ["verge 1", "parking 2.2", "drive 3", "median 2", "drive 3", "bus 3.3", "cycle 1.8", "sidewalk 1.5"];
    assert_eq!(strips(&right.roads[0]), wanted.join(", "));
    assert!(strips(&left.roads[0]).rsplit(", ").eq(wanted));
    for network in [right, left] {
        assert_eq!(lane_ids(&network), ["a/0/f1", "a/0/f2", "a/0/b1", "a/0/fc"]);
        assert_eq!(network.lanes[0].kind, LaneKind::Bus);
    }
}

#[test]
fn the_shorthand_keys_edit_a_section() {
    let network = bake(&road("class = 'boulevard', lanes = { 1, 0 }, lane_width = 4, sidewalk = 0"));
    assert_eq!(
        strips(&network.roads[0]),
        "cycle 1.8, verge 2, parking 2.2, drive 4, parking 2.2, verge 2, cycle 1.8"
    );
}

#[test]
fn an_impossible_section_or_change_is_refused_with_its_line_and_remedy() {
    for (keys, words) in [
        ("section = { forward = { 'sidewalk', 'drive' } }", "put `drive` before `sidewalk`"),
        ("section = { forward = { 'drive', { 'parking', 1 } } }", "use 1.8 to 10"),
        ("section = { forward = { 'drive', 'cycle', 'cycle' } }", "two `cycle` strips"),
        ("section = { forward = { 'median', 'drive' } }", "give its width as `median`"),
        ("section = { median = 0.2, forward = { 'drive' } }", "at least 0.5 m"),
        ("section = { median = 2, forward = { 'drive' }, backward = {} }", "on each side"),
        ("section = { forward = { 'verge' } }", "a `drive` strip"),
        ("section = { forward = { 'drive' } }, lanes = { 1, 1 }", "leave `lanes` out"),
        (
            "changes = { { from = 50, to = 200, speed = 20 }, { from = 150, speed = 10 } }",
            "end change 1 by 150 m",
        ),
        ("changes = { { from = 200, to = 50, speed = 20 } }", "more than 200"),
        ("changes = { { from = 50 } }", "changes nothing"),
        ("changes = { { from = 450, speed = 20 } }", "400 m long"),
        ("changes = { { from = 50, lanes = { 1, 0 } } }", "end the road at a junction"),
        ("route = true, changes = { { speed = 20 } }", "a road of its own"),
    ] {
        assert_says(
            &failure(&format!("town.world {{ size = 400, cell = 8 }}\n{}", road(keys))),
            &["town.lua:2", words],
        );
    }
}

#[test]
fn lanes_close_and_open_on_tapers_outside_a_change_and_the_others_keep_their_line() {
    for (side, speed, taper) in [("right", 50, 56.45), ("left", 30, 20.32), ("right", 70, 153.13)] {
        let keys = format!(
            "class = 'avenue', speed = {speed}, changes = {{ {{ from = 180, to = 220, lanes = {{ 1, 1 }} }} }}"
        );
        let network = bake_driving(side, &road(&keys));
        assert!(network.issues.is_empty() && of_kind(&network, JunctionKind::Junction).is_empty());
        let starts: Vec<f64> = network.roads[0].spans().map(|span| span.along.start).collect();
        for (found, wanted) in starts.iter().zip([0.0, 180.0 - taper, 180.0, 220.0, 220.0 + taper]) {
            assert_near(*found, wanted, 0.01);
        }
        for direction in Direction::BOTH {
            let own = network.roads[0].lanes().filter(|&lane| network.lanes[lane].direction == direction);
            let (through, others): (Vec<_>, Vec<_>) =
                own.partition(|&lane| !network.lanes[lane].opens && !network.lanes[lane].closes);
            assert_eq!((through.len(), others.len()), (1, 2));
            assert!(
                network.lane_line(through[0]).points().all(|at| ((at.y - 200.0).abs() - 1.75).abs() < 1e-9)
            );
        }
    }
}

#[test]
fn a_taper_without_room_is_moved_or_refused_and_the_hint_works() {
    let narrowed = |from: f64| {
        bake(&road(&format!("class = 'avenue', changes = {{ {{ from = {from}, lanes = {{ 1, 1 }} }} }}")))
    };
    assert!(
        narrowed(number_after("changes at ", &issue(&narrowed(30.0), Code::TaperMoved).hint).unwrap())
            .issues
            .is_empty()
    );

    let short = |length: f64| {
        bake(&format!(
            "town.road {{ class = 'avenue', ends = 'open', path = {{ {{ 50, 200 }}, {{ 50 + {length}, 200 }} }},
                          changes = {{ {{ from = 30, to = 40, lanes = {{ 1, 1 }} }} }} }}"
        ))
    };
    let more = number_after("make the road ", &issue(&short(70.0), Code::TaperNoRoom).hint).unwrap();
    assert_eq!(codes(&short(70.0 + more)), [Code::TaperMoved].into());
}

#[test]
fn a_change_near_a_junction_happens_across_it() {
    let network = bake(
        &(road("class = 'avenue', changes = { { from = 210, lanes = { 1, 1 } } }")
            + "town.road { path = { { 200, 0 }, { 200, 200 } } }"),
    );
    assert!(network.issues.is_empty() && network.roads.iter().all(|road| road.section.is_uniform()));
}

#[test]
fn bicycles_have_movements_of_their_own_and_turning_cars_yield_to_them() {
    for (side, kerb_turn) in [("right", Turn::Right), ("left", Turn::Left)] {
        let network = bake_driving(side, &crossroads("boulevard", "control = 'signals'"));
        let x = junction(&network, "x");
        let rides: Vec<_> = x.movements.iter().filter(|it| it.mode == Mode::Cycle).collect();
        assert_eq!(rides.len(), 12);
        assert!(
            rides
                .iter()
                .flat_map(|it| [it.from, it.to])
                .all(|lane| network.lanes[lane].kind == LaneKind::Cycle)
        );
        for turn in x.movements.iter().filter(|it| (it.mode, it.turn) == (Mode::Drive, kerb_turn)) {
            let mut first = turn.yields_to.iter().map(|&first| &x.movements[first]);
            assert!(first.any(|it| (it.mode, it.turn, it.from_arm) == (Mode::Cycle, Turn::Straight, turn.from_arm)));
        }
    }
}

#[test]
fn opposing_turns_over_a_wide_road_pass_in_front_of_each_other() {
    for (side, across, minor) in [("right", Turn::Left, "boulevard"), ("left", Turn::Right, "street")] {
        let crossing =
            format!("town.road {{ class = '{minor}', path = {{ {{ 200, 0 }}, {{ 200, 400 }} }} }}");
        let network = bake_driving(side, &(road("class = 'boulevard'") + &crossing));
        let turns = || junction(&network, "a@200").movements.iter().filter(|it| it.turn == across);
        assert_eq!(turns().count(), 8);
        for own in turns() {
            let is_opposite = |other: &&Movement| other.from_arm.get() == (own.from_arm.get() + 2) % 4;
            assert!(!cross(own, turns().filter(is_opposite).find(|other| other.mode == own.mode).unwrap()));
        }
    }
}

#[test]
fn a_selector_means_motor_movements_unless_it_says_cycle() {
    for (mode, left) in [("drive", Mode::Cycle), ("cycle", Mode::Drive)] {
        let ban = format!("town.ban {{ from = 'ew:start', to = 'ns:start', mode = '{mode}' }}");
        let network = bake(&(crossroads("boulevard", "") + &ban));
        let kept: Vec<_> =
            between(junction(&network, "x"), "ew:start", "ns:start").map(|it| it.mode).collect();
        assert_eq!(kept, [left]);
    }
}

#[test]
fn a_road_that_goes_on_only_as_a_cycleway_or_a_path_ends_in_a_loop() {
    for class in ["cycleway", "footpath"] {
        let network = bake(&format!(
            "town.road {{ name = 'a', path = {{ {{ 0, 200 }}, {{ 200, 200 }} }} }}
            town.road {{ name = 'b', class = '{class}', path = {{ {{ 200, 200 }}, {{ 400, 200 }} }} }}"
        ));
        let motor = junction(&network, "a@200").movements.iter().filter(|it| it.mode == Mode::Drive);
        assert_eq!(motor.map(|it| it.turn).collect::<Vec<_>>(), [Turn::UTurn]);
        assert!(network.issues.is_empty(), "{:?}", network.issues);
    }
}

#[test]
fn parking_bays_run_on_beside_a_pocket_and_stop_short_of_the_junction() {
    let network = bake(&crossroads("boulevard", "pockets = true"));
    let bays = crate::bake::ParkingBay::all(&network.roads[0]);
    let one_side: Vec<_> = bays.iter().filter(|bay| bay.offset > 0.0).collect();
    assert!(2 * one_side.len() == bays.len() && one_side.len() > 20);
    assert!(one_side.windows(2).all(|pair| pair[0].along.end == pair[1].along.start));
    assert!(
        bays.iter()
            .all(|bay| bay.along.start >= 8.0 && bay.along.end <= network.roads[0].line.length() - 8.0)
    );
}
