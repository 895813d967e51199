use std::collections::BTreeSet;

use glam::{DVec2, DVec3};

use crate::fixtures::*;
use crate::support::Project;
use crate::xml::Node;

fn read(project: &Project) -> Node {
    Node::parse(&project.read("out/town.xodr"))
}

/// The record in force at `s`, and the metres since it began.
fn in_force<'a>(parent: &'a Node, name: &str, key: &str, s: f64) -> Option<(&'a Node, f64)> {
    parent
        .all(name)
        .into_iter()
        .map(|record| (record, s - record.number(key)))
        .rfind(|(_, since)| *since >= 0.0)
}

fn polynomial(parent: &Node, name: &str, key: &str, s: f64) -> f64 {
    in_force(parent, name, key, s).map_or(0.0, |(record, since)| {
        ["d", "c", "b", "a"].iter().fold(0.0, |sum, term| sum * since + record.number(term))
    })
}

/// The height of the surface above the reference line, `t` to its left: linear from one `shape` to the next.
fn shape_height(road: &Node, s: f64, t: f64) -> f64 {
    let shapes = road.all("shape");
    let height = |shape: &Node| {
        assert!(shape.number("t") <= t);
        shape.number("a") + shape.number("b") * (t - shape.number("t"))
    };
    let Some((before, since)) = in_force(road, "shape", "s", s) else { return 0.0 };
    shapes.iter().find(|shape| shape.number("s") > s).map_or(height(before), |after| {
        height(before) + (height(after) - height(before)) * since / (after.number("s") - before.number("s"))
    })
}

/// The middle of a lane, worked out from the records as the specification says.
fn lane_middle(road: &Node, lane: i32, s: f64) -> DVec3 {
    let (geometry, along) = in_force(road, "geometry", "s", s).unwrap();
    let (start, heading) = (DVec2::new(geometry.number("x"), geometry.number("y")), geometry.number("hdg"));
    let curvature = geometry.all("arc").first().map_or(0.0, |arc| arc.number("curvature"));
    let (before, after) = (DVec2::from_angle(heading), DVec2::from_angle(heading + curvature * along));
    let at = start + if curvature == 0.0 { before * along } else { (before - after).perp() / curvature };
    let (section, since) = in_force(road, "laneSection", "s", s.max(0.0)).unwrap();
    let width = |id: i32| {
        polynomial(section.by_id("lane")[&*(id * lane.signum()).to_string()], "width", "sOffset", since)
    };
    let across = (1..lane.abs()).map(width).sum::<f64>() + width(lane.abs()) / 2.0;
    let left = polynomial(road, "laneOffset", "s", s) + across * f64::from(lane.signum());
    (at + after.perp() * left).extend(elevation(road, s) + shape_height(road, s, left))
}

/// The height of the reference line, which is all that CARLA reads.
fn elevation(road: &Node, s: f64) -> f64 {
    polynomial(road, "elevation", "s", s)
}

#[test]
fn each_connecting_road_is_its_movement_and_meets_the_lanes_that_it_links() {
    for (drive, rule, own_lane) in [("right", "RHT", -1), ("left", "LHT", 1)] {
        let (project, town) = exported(&every_kind(drive), "opendrive");
        let file = read(&project);
        let roads = file.by_id("road");
        assert!(roads.values().all(|road| road.get("rule") == rule && road.get("id").parse::<u32>().is_ok()));
        let (mut written, mut tilted) = (file.all("junction").into_iter(), 0);
        for (index, junction) in
            town.network.junctions.iter().enumerate().filter(|(_, at)| !at.movements.is_empty())
        {
            let connections = written.next().unwrap().all("connection");
            assert!(connections.len() >= junction.movements.len());
            for (number, connection) in connections.iter().enumerate() {
                let (road, movement) =
                    (roads[connection.get("connectingRoad")], junction.movements.get(number));
                let length = road.number("length");
                assert_eq!(
                    road.by_id("lane")[&*own_lane.to_string()].get("type") == "sidewalk",
                    movement.is_none()
                );
                for s in (0..=8).map(|step| length * f64::from(step) / 8.0) {
                    let at = movement
                        .map_or(lane_middle(road, own_lane, s).truncate(), |it| it.line.pose_at(s).at);
                    let wanted = at.extend(town.profile.junction_height(index.into(), at));
                    assert!(lane_middle(road, own_lane, s).distance(wanted) < 0.01);
                }
                for (end, s) in [("predecessor", 0.0), ("successor", length)] {
                    let [link, lane] = road.all(end)[..] else { panic!() };
                    let other = roads[link.get("elementId")];
                    let contact =
                        if link.get("contactPoint") == "end" { other.number("length") } else { 0.0 };
                    let gap = lane_middle(other, lane.number("id") as i32, contact)
                        - lane_middle(road, own_lane, s);
                    assert!(gap.length() < 0.005, "{} misses by {gap}", junction.id);
                    let step = elevation(other, contact) - elevation(road, s);
                    assert!(step.abs() < 0.005, "{} has a step of {step}", junction.id);
                }
                tilted += road.all("shape").len();
            }
        }
        assert!(tilted > 0);
    }
}

/// The `road` elements of one of the network's roads.
fn parts<'a>(file: &'a Node, id: &str) -> Vec<&'a Node> {
    let is_part = |road: &&Node| road.all("userData").iter().any(|data| data.get("value") == id);
    file.all("road").into_iter().filter(is_part).collect()
}

#[test]
fn lanes_lie_where_the_network_has_them_all_along_a_road() {
    let (project, town) = exported(&every_kind("right"), "opendrive");
    let file = read(&project);
    for (index, road) in town.network.roads.iter().enumerate() {
        let mut start = 0.0;
        for written in parts(&file, &road.id) {
            for s in (0..=32).map(|step| written.number("length") * f64::from(step) / 32.0) {
                let lane = town.network.lane_spec(road.lanes().next().unwrap(), start + s);
                let section = in_force(written, "laneSection", "s", s).unwrap().0;
                let mut driving =
                    section.first("right").all("lane").into_iter().filter(|it| it.get("type") == "driving");
                let outermost = driving.next_back().unwrap().number("id") as i32;
                let height = town.profile.road_height(index.into(), start + s, lane.offset);
                let wanted = road.line.pose_at(start + s).aside(lane.offset).at.extend(height);
                assert!(lane_middle(written, outermost, s).distance(wanted) < 0.03, "{} at {s}", road.id);
            }
            start += written.number("length");
        }
        assert!((start - road.line.length()).abs() < 1e-5, "{}", road.id);
    }
}

#[test]
fn a_road_that_returns_to_its_junction_is_two_linked_roads() {
    let (project, town) = exported(&every_kind("left"), "opendrive");
    let file = read(&project);
    let road = town.network.roads.iter().find(|road| road.from == road.to).unwrap();
    let [first, second] = parts(&file, &road.id)[..] else { panic!() };
    for (own, element, other, contact) in
        [(first, "successor", second, "start"), (second, "predecessor", first, "end")]
    {
        let link = own.first(element);
        assert_eq!((link.get("elementId"), link.get("contactPoint")), (other.get("id"), contact));
        let mut lanes = own.by_id("lane").into_iter().filter(|(id, _)| *id != "0");
        assert!(lanes.all(|(id, lane)| lane.first(element).get("id") == id));
    }
}

#[test]
fn a_sign_stands_beside_its_lane_with_the_heading_of_the_traffic() {
    for (drive, keeps_left) in [("right", false), ("left", true)] {
        let file = read(&exported(&every_kind(drive), "opendrive").0);
        let mut orientations = BTreeSet::new();
        for road in file.all("road") {
            for sign in road.all("signal") {
                let (lane, s) = (sign.first("validity").number("fromLane") as i32, sign.number("s"));
                let ahead = if (lane > 0) == keeps_left { 0.1 } else { -0.1 };
                let middle = lane_middle(road, lane, s).truncate();
                let travel = (lane_middle(road, lane, s + ahead).truncate() - middle).normalize();
                let place = sign.first("positionInertial");
                assert!(DVec2::from_angle(place.number("hdg")).distance(travel) < 0.02);
                let to_post = DVec2::new(place.number("x"), place.number("y")) - middle;
                assert!(to_post.dot(travel).abs() < 0.1 && (travel.perp_dot(to_post) > 0.0) == keeps_left);
                orientations.insert(sign.get("orientation"));
            }
        }
        assert_eq!(orientations, ["+", "-"].into());
    }
}

#[test]
fn a_cross_section_has_sidewalks_and_marks() {
    let (project, _) = exported(&recipe("", &[("west", AVENUE), ("east", AVENUE)]), "opendrive");
    let file = read(&project);
    let describe = |lane: &&Node| {
        format!("{} {} {}", lane.get("id"), lane.get("type"), lane.first("roadMark").get("type"))
    };
    let lanes: Vec<_> = file.first("road").all("lane").iter().map(describe).collect();
    let wanted = "3 sidewalk none, 2 driving curb, 1 driving broken, 0 none solid solid, \
                  -1 driving broken, -2 driving curb, -3 sidewalk none";
    assert_eq!(lanes.join(", "), wanted);
}

#[test]
fn signs_and_priorities_are_those_of_the_junction() {
    let (project, town) = exported(&crossroads("signs = { south = 'stop' }", MAIN, STREET), "opendrive");
    let file = read(&project);
    let mut signs = BTreeSet::new();
    for road in file.all("road") {
        signs.extend(
            road.all("signal")
                .iter()
                .map(|sign| (road.get("name"), sign.get("type"), sign.get("orientation"))),
        );
    }
    assert_eq!(signs, [("north", "205", "+"), ("south", "206", "+")].into());
    let connector = |from, to| file.all("connection")[index(&town, from, to).get()].get("connectingRoad");
    let priorities: Vec<_> =
        file.all("priority").iter().map(|rule| (rule.get("high"), rule.get("low"))).collect();
    assert!(priorities.contains(&(connector("west", "east"), connector("south", "north"))));
    assert_eq!(
        priorities.len(),
        x(&town).movements.iter().map(|movement| movement.yields_to.len()).sum::<usize>()
    );
}

#[test]
fn each_signal_has_one_controller_and_each_movement_its_signal() {
    let (project, town) = exported(&tee("control = 'signals'", AVENUE, AVENUE), "opendrive");
    let file = read(&project);
    let signals: BTreeSet<_> = file.by_id("signal").into_keys().collect();
    let controlled: Vec<_> = file.all("control").iter().map(|control| control.get("signalId")).collect();
    assert_eq!((controlled.len(), controlled.into_iter().collect()), (signals.len(), signals.clone()));
    let references: Vec<_> =
        file.all("signalReference").iter().map(|reference| reference.get("id")).collect();
    assert_eq!((references.len(), references.into_iter().collect()), (x(&town).movements.len(), signals));
    assert_eq!(2 * file.first("junction").all("controller").len(), file.all("controller").len());
}

#[test]
fn awkward_names_survive() {
    let file = read(&exported(&awkwardly_named(), "opendrive").0);
    assert_eq!([file.first("road").get("name"), file.first("junction").get("name")], [AWKWARD.1; 2]);
}

#[test]
fn a_town_on_an_srtm_tile_is_placed_on_it() {
    let project =
        Project::new(&(tee("", MAIN, MAIN) + "town.terrain { file = 'N50E009.hgt', at = { 0, 0 } }"));
    project.write("N50E009.hgt", 100i16.to_be_bytes().repeat(1201 * 1201));
    assert!(project.run(&["build", "town.lua", "-o", "out", "--export", "opendrive"]).status.success());
    let file = read(&project);
    let place = &file.first("geoReference").text;
    assert!(place.starts_with("+proj=tmerc +lat_0=50.000000000 +lon_0=9.000000000 +k=1 "), "{place}");
}

#[test]
fn a_boulevard_has_typed_lanes_sections_objects_and_speed_signs() {
    let slowed = "'boulevard', changes = { { from = 30, to = 60, speed = 30 } }";
    let (project, _) =
        exported(&crossroads("control = 'signals', pockets = true", slowed, MAIN), "opendrive");
    let file = read(&project);
    let road = file
        .all("road")
        .into_iter()
        .find(|road| road.attributes.get("name").is_some_and(|it| it == "west"))
        .unwrap();
    let sections = road.all("laneSection");
    let types = |section: &Node| -> Vec<String> {
        section.first("right").all("lane").iter().map(|lane| lane.get("type").into()).collect()
    };
    assert_eq!(
        types(sections[0]),
        ["median", "driving", "driving", "parking", "border", "biking", "sidewalk"]
    );
    assert_eq!(types(sections[sections.len() - 1]).iter().filter(|kind| *kind == "driving").count(), 3);
    let corners = file.all("road").into_iter().filter(|road| road.get("junction") != "-1");
    assert_eq!(corners.filter(|road| types(road) == ["sidewalk"]).count(), 4);
    let count = |kind: &str| road.all("object").iter().filter(|object| object.get("type") == kind).count();
    assert_eq!([count("crosswalk"), count("roadMark")], [1, 4]);
    assert!(count("parkingSpace") > 40);
    let signs = road.all("signal").into_iter().filter(|signal| signal.get("type") == "274");
    let signs: Vec<_> =
        signs.map(|it| (it.number("s"), it.get("value"), it.first("validity").get("fromLane"))).collect();
    assert_eq!(signs, [(30.0, "30", "-3"), (30.0, "50", "2"), (60.0, "50", "-3"), (60.0, "30", "2")]);
}
