use crate::bake::query::{NetworkIndex, PathStep};
use crate::base::Code;
use crate::pipeline::Town;
use crate::recipe::{ArmName, JunctionRef, Point, Selector};

use super::fixtures::*;
use crate::support::{baked, issues};

const LADDER: &str = "
    town.world { size = 400, cell = 8 }
    town.road { name = 'low', class = 'avenue', path = { { 0, 100 }, { 400, 100 } } }
    town.road { name = 'top', path = { { 0, 300 }, { 400, 300 } } }
    town.road { name = 'short', path = { { 100, 100 }, { 100, 300 } } }
    town.road { name = 'long', path = { { 250, 100 }, { 350, 200 }, { 250, 300 } } }
";

fn arm(name: &str) -> ArmName {
    name.to_string().try_into().unwrap()
}

/// The roads that a path takes, once it is known to be unbroken.
fn roads(town: &Town, from: &str, to: &str) -> Option<Vec<String>> {
    let network = &*town.network;
    let steps = NetworkIndex::default().path(network, &arm(from), &arm(to), crate::recipe::Mode::Drive)?;
    for pair in steps.windows(2) {
        match *pair {
            [PathStep::Lane(lane), PathStep::Movement(at, next)] => {
                assert_eq!(network.junctions[at].movements[next].from, lane)
            }
            [PathStep::Movement(at, last), PathStep::Lane(lane)] => {
                assert_eq!(network.junctions[at].movements[last].to, lane)
            }
            [PathStep::Lane(a), PathStep::Lane(b)] => {
                let (a, b) = (&network.lanes[a], &network.lanes[b]);
                assert_eq!((a.road, a.direction, a.index.abs_diff(b.index)), (b.road, b.direction, 1));
            }
            _ => panic!("two movements in a row"),
        }
    }
    let name = |step: &PathStep| {
        if let PathStep::Lane(lane) = step { Some(network.road_of(*lane).name.to_string()) } else { None }
    };
    let mut names: Vec<_> = steps.iter().filter_map(name).collect();
    names.dedup();
    Some(names)
}

#[test]
fn a_path_is_the_shortest_that_is_allowed() {
    assert_eq!(roads(&accepted(LADDER), "low", "top").unwrap(), ["low", "short", "top"]);
    let banned = accepted(&format!("{LADDER} town.ban {{ from = 'low', to = 'short' }}"));
    assert_eq!(roads(&banned, "low", "top").unwrap(), ["low", "long", "top"]);
}

#[test]
fn a_path_changes_lanes_where_it_has_to() {
    let town = accepted(
        "town.world { size = 400, cell = 8 }
         town.road { name = 'wide', class = 'avenue', lanes = { 3, 3 }, path = { { 0, 200 }, { 400, 200 } } }
         town.road { name = 'in', path = { { 100, 0 }, { 100, 200 } } }
         town.road { name = 'out', path = { { 300, 200 }, { 300, 400 } } }",
    );
    assert_eq!(roads(&town, "in", "out").unwrap(), ["in", "wide", "out"]);
    assert_eq!(
        NetworkIndex::default()
            .path(&town.network, &arm("in"), &arm("out"), crate::recipe::Mode::Drive)
            .unwrap()
            .len(),
        7
    );
}

#[test]
fn a_path_keeps_to_the_arms_named_and_never_leaves_the_world() {
    let town = accepted(&format!("{} town.ban {{ from = 'west', to = 'south' }}", tee("", STREET, STREET)));
    assert!(roads(&town, "west:start", "east:start").is_some());
    assert_eq!(roads(&town, "west:end", "east"), None);
    assert_eq!(roads(&town, "west", "south"), None);
    assert_eq!(roads(&town, "west", "nowhere"), None);
    assert!(issues(&town, Code::NetworkSplit).is_empty());
}

#[test]
fn junctions_are_found_by_id_point_and_road() {
    let (plain, ring) =
        (accepted(&tee("", STREET, STREET)), accepted(&tee("control = 'roundabout'", MAIN, MAIN)));
    let found = |town: &Town, at| NetworkIndex::default().junctions(&town.network, &at).len();
    let point = |x, y| JunctionRef::Point(Point::new(x, y).unwrap());
    assert_eq!(
        [point(203.0, 198.0), point(0.0, 200.0), point(100.0, 200.0)].map(|at| found(&plain, at)),
        [1, 1, 0]
    );
    assert_eq!(
        [JunctionRef::Id("x".into()), JunctionRef::Id("y".into())].map(|at| found(&plain, at)),
        [1, 0]
    );
    assert_eq!([JunctionRef::Id("x".into()), point(200.0, 200.0)].map(|at| found(&ring, at)), [3, 3]);
    let selector = Selector { from: Some(arm("short")), to: Some(arm("low")), ..Selector::default() };
    assert_eq!(NetworkIndex::default().junctions_of(&accepted(LADDER).network, &selector).len(), 2);
}

#[test]
fn a_split_points_at_the_smaller_part_and_its_hint_mends_it() {
    let apart = format!("{LADDER} town.road {{ name = 'island', path = {{ {{ 60, 30 }}, {{ 200, 30 }} }} }}");
    let town = baked(&apart);
    let [issue] = issues(&town, Code::NetworkSplit)[..] else { panic!() };
    assert_eq!((&*issue.subject, issue.at.y), ("island", 30.0));
    assert!(issue.hint.starts_with("join it"));
    let joined = accepted(&format!("{apart} town.road {{ path = {{ {{ 170, 30 }}, {{ 170, 100 }} }} }}"));
    assert!(issues(&joined, Code::NetworkSplit).is_empty());
}

#[test]
fn a_one_way_trap_is_a_split() {
    let town = baked(&format!(
        "{LADDER} town.road {{ name = 'trap', lanes = {{ 1, 0 }}, path = {{ {{ 170, 100 }}, {{ 170, 200 }} }} }}"
    ));
    let [issue] = issues(&town, Code::NetworkSplit)[..] else { panic!() };
    assert!(issue.message.contains("`trap` has lanes with no way back"), "{}", issue.message);
}
