//! The network for people on foot.

use petgraph::unionfind::UnionFind;

use crate::bake::query::NetworkIndex;
use crate::bake::{Network, Walkway, WalkwayKind};
use crate::base::Code;
use crate::base::geometry::Side;
use crate::pipeline::Depth;
use crate::support::built;

use super::checks::{bake, codes, crossroads, junction};

fn marked_arms(network: &Network) -> Vec<String> {
    let marked = network.junctions.iter().flat_map(|junction| {
        junction.crosswalks.iter().filter(|it| it.marked).map(|it| junction.arms[it.arm].name.to_string())
    });
    let mut arms: Vec<_> = marked.collect();
    arms.sort();
    arms
}

/// How many separate networks the walkways make. Those that share a node have to meet there.
pub fn walking_parts(network: &Network) -> usize {
    let (mut parts, mut places) =
        (UnionFind::new(4 * network.roads.len()), vec![None; 4 * network.roads.len()]);
    for walkway in network.walkways() {
        let (line, [from, to]) =
            (network.walkway_line(walkway), network.walkway_nodes(walkway).map(|it| it.number()));
        parts.union(from, to);
        for (node, at) in [(from, line[0]), (to, line[line.len() - 1])] {
            assert!(places[node].get_or_insert(at).distance(at) < 0.01, "{}", network.walkway_id(walkway));
        }
    }
    let used = (0..places.len()).filter(|&node| places[node].is_some());
    used.map(|node| parts.find_mut(node)).collect::<std::collections::BTreeSet<_>>().len()
}

#[test]
fn crosswalks_are_marked_at_signals_and_roundabouts_with_sidewalks_or_where_they_are_asked_for() {
    for (class, keys, wanted) in [
        ("main", "control = 'signals'", 4),
        ("main", "control = 'roundabout'", 4),
        ("main", "control = 'stop'", 0),
        ("rural", "control = 'signals'", 0),
        ("main", "control = 'signals', crosswalks = false", 0),
        ("rural", "crosswalks = true", 4),
    ] {
        let network = bake(&crossroads(class, keys));
        assert_eq!((marked_arms(&network).len(), walking_parts(&network)), (wanted, 1), "{class}, {keys}");
    }
    let listed = bake(&crossroads("main", "crosswalks = { 'ew', 'ns:end' }"));
    assert_eq!(marked_arms(&listed), ["ew:end", "ew:start", "ns:end"]);
    assert_eq!(codes(&bake(&crossroads("main", "crosswalks = { 'we' }"))), [Code::SelectorUnmatched].into());
}

#[test]
fn a_crosswalk_lies_in_front_of_the_stop_line_and_lists_what_passes_over_it() {
    let network = bake(&crossroads("main", "control = 'signals'"));
    let x = junction(&network, "x");
    for crosswalk in &x.crosswalks {
        let mouth = x.arms[crosswalk.arm].mouth;
        assert!(
            crosswalk.bars().flatten().flatten().all(|corner| mouth.direction.dot(corner - mouth.at) < -0.5)
        );
        assert_eq!((crosswalk.bars().count(), crosswalk.conflicts.len()), (7, 6));
    }
}

#[test]
fn a_crosswalk_between_junctions_joins_the_two_sidewalks_and_traffic_gives_way_to_it() {
    let road = "town.road { name = 'a', path = { { 0, 200 }, { 400, 200 } } }";
    assert_eq!(walking_parts(&bake(road)), 2);
    let network = bake(&format!("{road} town.crosswalk {{ at = {{ 150, 200 }} }}"));
    assert_eq!((marked_arms(&network).len(), walking_parts(&network)), (1, 1));
    assert_eq!([0, 1].map(|road: usize| network.markings(road.into()).stop_lines.len()), [1, 1]);
}

#[test]
fn a_footpath_is_walked_and_never_driven() {
    let network = bake(
        "town.road { name = 'a', path = { { 0, 100 }, { 400, 100 } } }
        town.road { name = 'b', path = { { 0, 300 }, { 400, 300 } } }
        town.road { name = 'cut', class = 'footpath', path = { { 180, 100 }, { 220, 300 } } }",
    );
    let walk = NetworkIndex::default().walk(&network, "a", "b").unwrap();
    let kinds: Vec<_> = walk.into_iter().map(|walkway| network.walkway_kind(walkway)).collect();
    use WalkwayKind::{Corner, Path, Sidewalk};
    assert_eq!(kinds, [Sidewalk, Corner, Path, Corner, Sidewalk]);
    assert_eq!((walking_parts(&network), network.roads_with_lanes().count()), (1, 4));
}

#[test]
fn nobody_walks_along_a_motorway() {
    assert_eq!(bake("town.road { class = 'motorway', path = { { 0, 200 }, { 400, 200 } } }").walkways(), []);
}

#[test]
fn in_a_generated_town_every_door_can_be_walked_to() {
    for (seed, layout) in ["grid", "radial", "organic", "suburb", "village"].into_iter().enumerate() {
        let recipe = format!(
            "town.world {{ size = 900, cell = 4, seed = {seed} }} town.terrain {{ hills = 15 }}
            town.road {{ class = 'main', path = {{ {{ 0, 420 }}, {{ 450, 450 }}, {{ 900, 520 }} }} }}
            town.district {{ layout = '{layout}', roundabouts = 0.3, area = {{ at = {{ 450, 450 }}, radius = 380 }} }}"
        );
        let town = built(&recipe, Depth::Parcels);
        let (network, lots) = (&town.network, &town.parcels.as_ref().unwrap().lots);
        assert!(lots.len() > 30 && walking_parts(network) == 1, "{layout}");
        for lot in lots {
            let foot = network.roads[lot.road].line.project(lot.outline[0]);
            let side = Side::of(foot.pose.lateral_offset(lot.outline[0]).signum());
            assert!(
                network.walkways_along(lot.road).any(|it| it == Walkway::Along(lot.road, side)),
                "{layout}"
            );
        }
    }
}
