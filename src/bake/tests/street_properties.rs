//! What holds at a junction of any streets, with any of its keys.

use crate::bake::drive::drive;
use crate::bake::{JunctionKind, Network};
use crate::base::Cancel;
use crate::recipe::{LaneKind, Vehicle};
use crate::support::Dice;

use super::checks::{bake_driving, is_accepted, star};
use super::control_properties::assert_safe_plan;
use super::walking::walking_parts;

const STREETS: [&str; 10] = [
    "class = 'street'",
    "class = 'main'",
    "class = 'avenue'",
    "class = 'boulevard'",
    "class = 'boulevard', lanes = { 1, 1 }",
    "class = 'main', section = { forward = { 'drive', 'bus', 'sidewalk' } }",
    "class = 'main', section = { forward = { 'drive', 'cycle', 'sidewalk' }, backward = { 'drive', 'parking', 'sidewalk' } }",
    "class = 'avenue', changes = { { from = 150, lanes = { 1, 2 }, speed = 30 } }",
    "class = 'cycleway'",
    "class = 'footpath'",
];
const KEYS: [&str; 7] = [
    "",
    "control = 'signals'",
    "control = 'signals', pockets = true",
    "control = 'signals', pockets = true, u_turns = true",
    "crosswalks = true, u_turns = true",
    "control = 'stop', pockets = true",
    "control = 'roundabout'",
];

/// The movements by their lanes, which a mirror leaves as they are.
fn summary(network: &Network) -> Vec<String> {
    let junctions = network.junctions.iter().filter(|junction| junction.group.is_none());
    let mut ids: Vec<_> =
        junctions.flat_map(|it| &it.movements).map(|it| network.movement_id(it).to_string()).collect();
    ids.sort();
    ids
}

#[test]
fn any_streets_can_be_driven_ridden_and_walked_alike_on_both_sides() {
    let mut dice = Dice::new(15);
    for _ in 0..120 {
        let (count, keys) = (dice.pick(&[3, 4]), dice.pick(&KEYS));
        // The first two arms are motor roads.
        let arm = |arm| {
            (
                f64::from(360 * arm / count) + dice.between(-15.0, 15.0),
                dice.pick(&STREETS[..if arm < 2 { 8 } else { 10 }]),
            )
        };
        let arms: Vec<_> = (0..count).map(arm).collect();
        let mirrored: Vec<_> = arms.iter().map(|&(degrees, street)| (-degrees, street)).collect();
        let (recipe, mirror) = (star(keys, &arms), bake_driving("left", &star(keys, &mirrored)));
        let network = bake_driving("right", &recipe);
        assert!(is_accepted(&network), "{:?} in\n{recipe}", network.issues);
        assert_eq!(summary(&network), summary(&mirror), "{recipe}");
        assert_eq!(walking_parts(&network), 1, "{recipe}");
        let trials = drive(&network, Vehicle::default(), &Cancel::default()).unwrap();
        assert_eq!(trials.iter().find(|trial| trial.failed()), None, "{recipe}");
        network.junctions.iter().filter(|junction| !junction.phases.is_empty()).for_each(assert_safe_plan);
        for (index, lane) in network.lanes.iter().enumerate().filter(|(_, lane)| lane.kind == LaneKind::Cycle)
        {
            let end = &network.junctions[network.roads[lane.road].junction_at(lane.exit())];
            let has_exit = end.movements.iter().any(|movement| movement.from.get() == index);
            assert!(has_exit || end.kind == JunctionKind::Gate, "{} in\n{recipe}", lane.id);
        }
    }
}
