use std::collections::BTreeSet;

use glam::DVec3;

use crate::fixtures::*;
use crate::support::Project;
use crate::xml::Node;

fn read(project: &Project, kind: &str) -> Node {
    Node::parse(&project.read(&format!("out/sumo/town.{kind}")))
}

fn shape(node: &Node) -> Vec<DVec3> {
    let point =
        |text: &str| DVec3::from_slice(&text.split(',').map(|n| n.parse().unwrap()).collect::<Vec<f64>>());
    node.get("shape").split(' ').map(point).collect()
}

/// The letter in each phase of the movement between two roads.
fn states(plan: &Node, from: &str, to: &str) -> String {
    let mut links = plan.all("connection").into_iter();
    let link =
        links.find(|link| link.get("from").starts_with(from) && link.get("to").starts_with(to)).unwrap();
    plan.all("phase")
        .iter()
        .map(|phase| &phase.get("state")[link.number("linkIndex") as usize..][..1])
        .collect()
}

#[test]
fn every_edge_says_where_it_leads_and_each_connection_meets_its_lanes() {
    for drive in ["right", "left"] {
        let (project, town) = exported(&every_kind(drive), "sumo");
        let [nodes, edges, links] = ["nod.xml", "edg.xml", "con.xml"].map(|kind| read(&project, kind));
        let (nodes, edges, links) = (nodes.by_id("node"), edges.by_id("edge"), links.all("connection"));
        assert_eq!(read(&project, "netccfg").first("lefthand").get("value"), (drive == "left").to_string());
        for (id, edge) in &edges {
            assert!(nodes.contains_key(edge.get("from")) && nodes.contains_key(edge.get("to")));
            assert_ne!(edge.get("from"), edge.get("to"));
            assert!(links.iter().any(|link| link.get("from") == *id), "netconvert would guess for {id}");
        }
        let shaped: Vec<_> = links.iter().filter(|link| link.attributes.contains_key("shape")).collect();
        assert_eq!(
            shaped.len(),
            town.network.junctions.iter().map(|junction| junction.movements.len()).sum::<usize>()
        );
        for link in shaped {
            let lane = |end: &str| {
                shape(edges[link.get(end)].all("lane")[link.number(&format!("{end}Lane")) as usize])
            };
            let (before, line, after) = (lane("from"), shape(link), lane("to"));
            let gaps = [before[before.len() - 1].distance(line[0]), line[line.len() - 1].distance(after[0])];
            assert!(gaps.iter().all(|&gap| gap < 0.01), "{:?}", link.attributes);
        }
    }
}

#[test]
fn right_of_way_becomes_prohibitions_and_node_types() {
    let (project, _) = exported(&tee("signs = { south = 'stop' }", MAIN, STREET), "sumo");
    assert_eq!(read(&project, "nod.xml").by_id("node")["x"].get("type"), "priority_stop");
    let roads = |link: &str| link.split("->").map(|edge| &edge[..1]).collect::<String>();
    let connections = read(&project, "con.xml");
    let found: BTreeSet<_> = (connections.all("prohibition").iter())
        .map(|rule| format!("{} before {}", roads(rule.get("prohibitor")), roads(rule.get("prohibited"))))
        .collect();
    let wanted =
        ["es before sw", "ew before sw", "we before es", "we before se", "we before sw", "ws before es"];
    assert_eq!(found.iter().collect::<Vec<_>>(), wanted);
}

#[test]
fn equals_meet_at_the_node_type_that_breaks_deadlocks() {
    for (keys, kind) in [("control = 'priority'", "right_before_left"), ("control = 'stop'", "allway_stop")] {
        let (project, _) = exported(&crossroads(keys, MAIN, MAIN), "sumo");
        assert_eq!(read(&project, "nod.xml").by_id("node")["x"].get("type"), kind);
    }
}

#[test]
fn a_signal_plan_keeps_its_times_and_lights() {
    let (project, town) =
        exported(&crossroads("control = 'signals', crosswalks = false", MAIN, STREET), "sumo");
    let plan = read(&project, "tll.xml");
    let seconds: Vec<_> = plan.all("phase").iter().map(|phase| phase.number("duration")).collect();
    assert_eq!(seconds, x(&town).phases.iter().map(|phase| phase.seconds).collect::<Vec<_>>());
    assert_eq!([states(&plan, "west", "east"), states(&plan, "south", "west")], ["Gyrrrr", "rrrgyr"]);
}

#[test]
fn only_the_arms_with_a_stop_sign_stop() {
    let turns =
        [("west", "east"), ("west", "north"), ("south", "north"), ("north", "south"), ("north", "east")];
    for (signs, major, wanted) in [
        ("south = 'stop'", MAIN, "Oosoo"),
        ("west = 'stop', east = 'stop'", MAIN, "ssOOo"),
        ("south = 'stop', north = 'stop'", STREET, "Oosss"),
    ] {
        let (project, _) = exported(&crossroads(&format!("signs = {{ {signs} }}"), major, STREET), "sumo");
        assert_eq!(read(&project, "nod.xml").by_id("node")["x"].get("tl"), "x");
        let plan = read(&project, "tll.xml");
        assert_eq!(turns.map(|(from, to)| states(&plan, from, to)).concat(), wanted, "{signs}");
    }
}

#[test]
fn a_roundabout_lists_its_ring() {
    let (project, _) = exported(&tee("control = 'roundabout'", MAIN, MAIN), "sumo");
    let edges = read(&project, "edg.xml");
    let ring = edges.first("roundabout").get("edges").split(' ');
    assert_eq!(ring.map(|id| edges.by_id("edge")[id].get("name")).collect::<Vec<_>>(), ["x"; 3]);
}

#[test]
fn awkward_names_survive_beside_plain_ids() {
    let (project, _) = exported(&awkwardly_named(), "sumo");
    for (file, element) in [("edg.xml", "edge"), ("nod.xml", "node")] {
        let file = read(&project, file);
        assert!(file.all(element).iter().any(|node| node.get("name") == AWKWARD.1));
        let is_plain = |letter: char| letter.is_ascii_graphic() && !"|\\'\";,<>&:*!?".contains(letter);
        assert!(file.by_id(element).keys().all(|id| id.chars().all(is_plain)));
    }
}

#[test]
fn people_have_green_only_while_they_can_still_get_across() {
    let (project, _) = exported(&crossroads("control = 'signals', offset = 7", MAIN, MAIN), "sumo");
    let plan = read(&project, "tll.xml");
    assert_eq!(plan.first("tlLogic").number("offset"), 7.0);
    let phases = plan.all("phase");
    let people: Vec<_> =
        phases[..3].iter().map(|phase| (phase.number("duration"), &phase.get("state")[12..])).collect();
    assert_eq!(people, [(25.0, "rGrG"), (5.0, "rrrr"), (4.0, "rrrr")]);
    let connections = read(&project, "con.xml");
    let links: Vec<_> =
        connections.all("crossing").iter().map(|crossing| crossing.get("linkIndex")).collect();
    assert_eq!(links, ["12", "13", "14", "15"]);
}

#[test]
fn each_lane_allows_its_own_traffic_and_a_pocket_starts_an_edge() {
    let street = "'main', section = { forward = { 'drive', 'bus', 'cycle', 'sidewalk' } }";
    let (project, _) = exported(&crossroads("pockets = true", street, street), "sumo");
    let edges = read(&project, "edg.xml");
    let permissions = |id: &str| -> Vec<String> {
        let own = |lane: &&Node| {
            lane.attributes.get("allow").cloned().unwrap_or_else(|| format!("no {}", lane.get("disallow")))
        };
        edges.by_id("edge")[id].all("lane").iter().map(own).collect()
    };
    let lanes = ["pedestrian", "bicycle", "bus", "no pedestrian bicycle", "no pedestrian bicycle"];
    assert_eq!(permissions("west/0/f"), lanes[..4]);
    assert_eq!(permissions("west/0/f#2"), lanes);
}
