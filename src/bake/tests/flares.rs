//! Turn pockets, and what else a junction does with a median.

use crate::bake::{Network, RemovalReason, Turn};
use crate::base::Code;
use crate::recipe::Mode;
use crate::support::assert_near;

use super::checks::{bake, bake_driving, codes, crossroads, issue, junction, number_after};

/// The metres that each pocket has at full width.
fn pocket_lengths(network: &Network) -> Vec<f64> {
    let spans = network.roads.iter().flat_map(|road| road.spans()).filter(|span| !span.is_taper());
    let with_pocket =
        spans.filter(|span| span.ends[0].lanes().iter().any(|it| it.is_pocket && it.width > 0.0));
    with_pocket.map(|span| span.along.end - span.along.start).collect()
}

#[test]
fn a_pocket_has_the_turn_across_traffic_and_nothing_else() {
    for (side, across) in [("right", Turn::Left), ("left", Turn::Right)] {
        for class in ["main", "avenue", "boulevard"] {
            let network = bake_driving(side, &crossroads(class, "control = 'signals', pockets = true"));
            assert!(network.issues.is_empty(), "{:?}", network.issues);
            assert_eq!(
                pocket_lengths(&network).iter().map(|metres| metres.round()).collect::<Vec<_>>(),
                [40.0; 4]
            );
            for movement in junction(&network, "x").movements.iter().filter(|it| it.mode == Mode::Drive) {
                assert_eq!(network.lanes[movement.from].opens, movement.turn == across, "{class}");
            }
        }
    }
}

#[test]
fn a_pocket_comes_out_of_the_median_where_there_is_one() {
    let widening = |class: &str| {
        let [plain, flared] = ["", "pockets = true"].map(|keys| bake(&crossroads(class, keys)));
        flared.roads[0].section.max_width() - plain.roads[0].section.max_width()
    };
    assert_near(widening("boulevard"), 0.0, 1e-9);
    assert_near(widening("avenue"), 3.0, 1e-9);
}

#[test]
fn a_pocket_too_long_for_its_road_is_told_the_length_that_fits() {
    let with = |metres: f64| bake(&crossroads("main", &format!("pockets = {{ ['ew:start'] = {metres} }}")));
    let fits = number_after("a pocket of ", &issue(&with(300.0), Code::PocketNoRoom).hint).unwrap();
    assert!(with(fits).issues.is_empty() && codes(&with(fits + 1.0)).contains(&Code::PocketNoRoom));
    assert_near(pocket_lengths(&with(fits))[0], fits, 1e-6);
}

const TEE: &str = "town.road { name = 'main', class = 'boulevard', path = { { 0, 200 }, { 400, 200 } } }
                   town.road { name = 'side', path = { { 200, 0 }, { 200, 200 } } }";

fn tee(keys: &str) -> String {
    format!("town.junction {{ name = 'x', at = {{ 200, 200 }}, {keys} }} {TEE}")
}

#[test]
fn an_arm_with_no_turn_across_traffic_gets_no_pocket() {
    assert_eq!(pocket_lengths(&bake(&tee("pockets = { main = 30 }"))).len(), 1);
    let network = bake(&tee("pockets = { ['main:start'] = 30 }"));
    assert!(issue(&network, Code::PocketNoRoom).message.contains("`main:start`"));
}

#[test]
fn nothing_crosses_a_closed_median() {
    for (side, kerb_turn) in [("right", Turn::Right), ("left", Turn::Left)] {
        let network = bake_driving(side, &tee("median = 'closed'"));
        let x = junction(&network, "x");
        assert!(x.movements.iter().all(|it| [Turn::Straight, kerb_turn].contains(&it.turn)));
        assert_eq!(x.missing.iter().map(|it| it.reason).collect::<Vec<_>>(), [RemovalReason::Median; 2]);
        assert!(x.islands.len() == 1 && network.issues.is_empty(), "{:?}", network.issues);
    }
    assert_eq!(codes(&bake(&crossroads("main", "median = 'closed'"))), [Code::SelectorUnmatched].into());
}

#[test]
fn a_u_turn_is_added_where_it_can_be_steered_and_missed_only_where_it_is_named() {
    let u_turns = |network: &Network| {
        let turns = junction(network, "x").movements.iter().filter(|it| it.turn == Turn::UTurn);
        turns.map(|it| network.road_of(it.from).name.to_string()).collect::<Vec<_>>()
    };
    let every = bake(&tee("u_turns = true"));
    assert!(u_turns(&every) == ["main"; 2] && every.issues.is_empty(), "{:?}", every.issues);
    let named = bake(&tee("u_turns = { 'side', 'main:end' }"));
    assert_eq!((u_turns(&named).len(), codes(&named)), (1, [Code::MissingMovement].into()));
    assert!(u_turns(&bake(&tee(""))).is_empty());
}

#[test]
fn a_u_turn_gets_a_pocket_only_if_it_can_be_steered_from_one() {
    for (min_radius, pockets) in [(5.0, 0), (3.9, 2)] {
        let network = bake(&format!(
            "town.junction {{ name = 'x', at = {{ 200, 200 }}, u_turns = true, pockets = true, min_radius = {min_radius} }}
            town.road {{ class = 'boulevard', path = {{ {{ 0, 200 }}, {{ 400, 200 }} }} }}"
        ));
        let u_turns = junction(&network, "x").movements.iter().filter(|it| it.turn == Turn::UTurn).count();
        assert_eq!((pocket_lengths(&network).len(), u_turns, codes(&network).len()), (pockets, 2, 0));
    }
}

#[test]
fn the_halves_of_a_dual_carriageway_raise_no_warning() {
    let network = bake(
        "town.class { name = 'half', like = 'avenue', lanes = { 2, 0 }, sidewalk = 0 }
        town.road { class = 'half', path = { { 0, 194 }, { 400, 194 } } }
        town.road { class = 'half', path = { { 400, 206 }, { 0, 206 } } }
        town.road { class = 'main', path = { { 200, 0 }, { 200, 400 } } }",
    );
    assert!(network.junctions.iter().any(|junction| junction.arms.len() == 6));
    assert!(network.issues.is_empty(), "{:?}", network.issues);
}
