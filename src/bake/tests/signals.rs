use crate::bake::BakedJunction;
use crate::bake::control::Light;
use crate::base::Code;
use crate::pipeline::Town;

use super::control_properties::assert_safe_plan;
use super::fixtures::*;
use crate::support::{baked, issues};

const SIGNALS: &str = "control = 'signals'";
const UNMARKED: &str = ", crosswalks = false";

/// The first letter of each light that a movement sees in a cycle.
fn lights(town: &Town, from: &str, to: &str) -> String {
    let movement = index(town, from, to);
    x(town).phases.iter().map(|phase| &phase.light(movement).name()[..1]).collect()
}

fn phases(greens: &[&str]) -> String {
    let phases: Vec<_> =
        greens.iter().map(|green| format!("{{ seconds = 25, green = {{ {green} }} }}")).collect();
    format!("phases = {{ {} }}", phases.join(", "))
}

#[test]
fn facing_arms_go_together_with_their_turns_permitted() {
    let town = accepted(&crossroads(SIGNALS, MAIN, STREET));
    assert_eq!(lights(&town, "west", "east"), "gyrrrr");
    assert_eq!(lights(&town, "east", "south"), "pyrrrr");
    assert_eq!(lights(&town, "south", "north"), "rrrgyr");
}

#[test]
fn a_turn_with_a_lane_to_wait_in_keeps_going_into_a_protected_phase() {
    let town = accepted(&tee(SIGNALS, AVENUE, AVENUE));
    assert_eq!(lights(&town, "east", "south"), "pppgyrrrr");
    assert_eq!(lights(&town, "west", "east"), "gyrrrrrrr");
    // People walk beside the stem's own stage, and its turns yield to them.
    assert_eq!(lights(&town, "south", "east"), "rrrgggpyr");
}

#[test]
fn no_turn_is_permitted_across_fast_traffic() {
    let town = accepted(&crossroads(SIGNALS, "'rural'", STREET));
    assert!(!lights(&town, "east", "south").contains('p'));
    assert!(lights(&town, "south", "west").contains('p'));
    assert_safe_plan(x(&town));
}

#[test]
fn opposing_turns_are_protected_together_only_if_they_clear() {
    let wide = "'avenue', lanes = { 3, 3 }, speed = 80";
    let turn_lanes = "town.ban { from = 'west', from_lane = 3, to = 'east' }
                      town.ban { from = 'east', from_lane = 3, to = 'west' }";
    for (size, together) in [("", false), ("size = 30", true)] {
        let town = accepted(&(crossroads(&format!("{SIGNALS}, {size}"), wide, MAIN) + turn_lanes));
        let [one, other] = [lights(&town, "west", "north"), lights(&town, "east", "south")];
        assert!(!one.contains('p') && !other.contains('p'), "{one} {other}");
        assert_eq!(one == other, together, "{one} {other}");
        assert_safe_plan(x(&town));
    }
}

#[test]
fn written_movements_that_only_pass_too_close_share_a_phase_with_one_permitted() {
    let (each_road, lefts, rights) = (
        ["{ from = 'west' }, { from = 'east' }", "{ from = 'south' }, { from = 'north' }"],
        "{ from = 'west', to = 'north' }, { from = 'east', to = 'south' }",
        "{ from = 'west', to = 'south' }, { from = 'south', to = 'east' },
         { from = 'east', to = 'north' }, { from = 'north', to = 'west' }",
    );
    for (class, first) in [(MAIN, lefts), ("'lane'", rights)] {
        let town =
            accepted(&crossroads(&(phases(&[first, each_road[0], each_road[1]]) + UNMARKED), class, class));
        let phase = &x(&town).phases[0];
        assert!(!phase.green.is_empty() && !phase.permitted.is_empty(), "{phase:?}");
        assert_safe_plan(x(&town));
    }
}

#[test]
fn yellow_follows_from_speed_and_all_red_from_distance() {
    let times = |keys: &str, class: &str| {
        let town = accepted(&crossroads(keys, class, class));
        (x(&town).phases[1].seconds, x(&town).phases[2].seconds)
    };
    assert_eq!([STREET, MAIN, "'rural'"].map(|class| times(SIGNALS, class).0), [3.0, 4.0, 5.0]);
    // 60 m of junction and 5 m of car take 7.8 s at 30 km/h.
    assert_eq!(times("control = 'signals', size = 30", STREET).1, 8.0);
}

#[test]
fn signals_on_a_plain_road_stop_it_as_a_crossing_would() {
    let town = accepted(&recipe(SIGNALS, &[("west", MAIN), ("east", MAIN)]));
    assert_eq!(lights(&town, "west", "east"), "gyrr");
    assert_eq!(x(&town).phases[3].walk, [0]);
}

#[test]
fn a_written_turn_across_traffic_is_permitted_whatever_the_ranks() {
    let plan = phases(&[
        "{ from = 'west' }, { from = 'east' }",
        "{ from = 'south' }, { from = 'west', to = 'south' }",
    ]);
    let town = accepted(&tee(&format!("ranks = {{ east = 9 }}, {plan}{UNMARKED}"), MAIN, MAIN));
    assert_eq!(x(&town).phases[0].seconds, 25.0);
    assert_eq!(lights(&town, "east", "south"), "pyrrrr");
    assert!(yields(&town, ("east", "south"), ("west", "east")));
    assert!(x(&town).phases.iter().all(|phase| phase.light(index(&town, "west", "south")) == Light::Green));
    assert_safe_plan(x(&town));
}

#[test]
fn crossing_greens_are_an_error_whose_hint_mends_it() {
    let town =
        baked(&tee(&phases(&["{ from = 'east' }", "{ from = 'west' }, { from = 'south' }"]), MAIN, MAIN));
    let [issue] = issues(&town, Code::SignalConflict)[..] else { panic!() };
    assert!(issue.message.starts_with("phase 2 of junction `x`"), "{}", issue.message);
    assert!(
        ["`west:start`", "`south:start`", "separate phases"].iter().all(|words| issue.hint.contains(words))
    );
    accepted(&tee(
        &phases(&["{ from = 'east' }", "{ from = 'west:start' }", "{ from = 'south:start' }"]),
        MAIN,
        MAIN,
    ));
}

#[test]
fn a_movement_left_red_is_an_error_whose_hint_can_be_pasted() {
    let plan = phases(&["{ from = 'west', to = 'east' }"]);
    let town = baked(&crossroads(&plan, AVENUE, MAIN));
    let [issue] = issues(&town, Code::SignalNeverGreen)[..] else { panic!() };
    let added = issue.hint.strip_prefix("add to `phases`: ").unwrap();
    let mended =
        accepted(&crossroads(&format!("{}, {added} }}", plan.strip_suffix('}').unwrap()), AVENUE, MAIN));
    assert_safe_plan(x(&mended));
}

#[test]
fn a_phase_that_matches_nothing_is_an_error_whose_hint_mends_it() {
    let plan = |extra: &str| {
        phases(&["{ from = 'west' }, { from = 'east' }", &format!("{{ from = 'south' }}, {extra}")])
    };
    for (stale, hint, mended) in [
        ("{ from = 'suoth' }", "did you mean `south`?", "{ from = 'south' }"),
        ("{ from = 'south', from_lane = 2 }", "remove the selector", ""),
        ("{ from = 'south', at = 'y' }", "leave `at` out", "{ from = 'south' }"),
        ("{ from = 'south', at = { 10, 10 } }", "leave `at` out", "{ from = 'south', at = { 201, 203 } }"),
    ] {
        let town = baked(&tee(&plan(stale), MAIN, MAIN));
        let [issue] = issues(&town, Code::SelectorUnmatched)[..] else { panic!("{stale}") };
        assert!(issue.hint.starts_with(hint), "{}", issue.hint);
        accepted(&tee(&plan(mended), MAIN, MAIN));
    }
}

#[test]
fn a_written_plan_keeps_its_times_and_gains_a_stage_for_people_who_fit_in_none() {
    let plan = phases(&[
        "{ from = 'west' }, { from = 'east' }",
        "{ from = 'south' }, { from = 'west', to = 'south' }",
    ]);
    let town = accepted(&tee(&plan, MAIN, MAIN));
    let walks: Vec<_> = x(&town).phases.iter().filter(|phase| !phase.walk.is_empty()).collect();
    assert_eq!(walks.iter().map(|phase| phase.seconds).collect::<Vec<_>>(), [25.0, 25.0, 11.0]);
    assert!(walks[2].green.is_empty() && walks[2].permitted.is_empty());
    assert_safe_plan(x(&town));
}

/// A divided road whose halves lie some metres apart, each with signals where a street crosses.
fn divided_road(apart: f64, keys: &str) -> Town {
    accepted(&format!(
        "town.world {{ size = 400, cell = 8 }}
        town.junction {{ name = 'x', at = {{ 200, 200 }}, control = 'signals', {keys} }}
        town.junction {{ name = 'y', at = {{ 200, 200 + {apart} }}, control = 'signals' }}
        town.road {{ name = 'out', class = 'main', lanes = {{ 1, 0 }}, path = {{ {{ 0, 200 }}, {{ 400, 200 }} }} }}
        town.road {{ name = 'back', class = 'main', lanes = {{ 1, 0 }}, path = {{ {{ 400, 200 + {apart} }}, {{ 0, 200 + {apart} }} }} }}
        town.road {{ name = 'cross', class = 'main', path = {{ {{ 200, 0 }}, {{ 200, 400 }} }} }}"
    ))
}

/// The light of a movement in each second of a cycle.
fn timeline(junction: &BakedJunction, movement: usize) -> Vec<Light> {
    let lights =
        junction.phases.iter().map(|phase| vec![phase.light(movement.into()); phase.seconds as usize]);
    lights.flatten().collect()
}

#[test]
fn close_signals_never_send_traffic_to_a_red_light_between_them() {
    let town = divided_road(16.0, "offset = 12");
    let signalled: Vec<_> =
        town.network.junctions.iter().filter(|junction| !junction.phases.is_empty()).collect();
    let mut pairs = 0;
    for (first, second) in [(signalled[0], signalled[1]), (signalled[1], signalled[0])] {
        assert_eq!(first.offset, 12.0);
        assert_safe_plan(first);
        for (entry, into) in first.movements.iter().enumerate() {
            for (exit, _) in second.movements.iter().enumerate().filter(|(_, onward)| onward.from == into.to)
            {
                let (entry, exit) = (timeline(first, entry), timeline(second, exit));
                assert_eq!(entry.len(), exit.len());
                let goes = |light: &Light| matches!(light, Light::Green | Light::Permitted);
                assert!(entry.iter().zip(&exit).all(|(entry, exit)| *entry == Light::Red || goes(exit)));
                pairs += 1;
            }
        }
    }
    assert_eq!(pairs, 8);
}

#[test]
fn signals_with_room_for_a_queue_keep_their_own_plans_and_offsets() {
    let town = divided_road(80.0, "offset = 12");
    let signalled = town.network.junctions.iter().filter(|junction| !junction.phases.is_empty());
    assert_eq!(signalled.map(|junction| junction.offset).sum::<f64>(), 12.0);
}
