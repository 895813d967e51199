//! Roads whose lanes differ in width, and whose two sides are not alike.

use std::sync::Arc;

use glam::dvec2;

use super::checks::{check, of_kind};
use crate::bake::{BakeSpec, JunctionKind, Network, bake};
use crate::base::geometry::polygon::edge_distance;
use crate::base::geometry::{Segment, Side};
use crate::plan::graph::{GraphNode, Link, RoadGraph};
use crate::plan::{CrossSection, EndTreatment};
use crate::recipe::LaneKind::{Drive, Sidewalk};
use crate::recipe::{LaneSection, RoadClass};
use crate::support::baked;

/// A T of dead ends. Each road has two unequal lanes and a sidewalk one way, and a bare lane the other.
fn tee(side: &str) -> Network {
    let town = baked(&format!(
        "town.world {{ size = 400, cell = 8, drive = '{side}' }}
         town.road {{ path = {{ {{ 0, 200 }}, {{ 400, 200 }} }} }}"
    ));
    let (spec, road) = (BakeSpec::of(&town.recipe), &town.network.roads[0]);
    let forward = [(Drive, 3.0), (Drive, 4.0), (Sidewalk, 2.5)];
    let template = Arc::new(LaneSection::new(spec.design.drive, &forward, &[(Drive, 3.5)]));
    let class = Arc::new(RoadClass { template, ..RoadClass::clone(&road.class) });
    let points = [dvec2(200.0, 200.0), dvec2(50.0, 200.0), dvec2(350.0, 200.0), dvec2(200.0, 50.0)];
    let link = |(name, nodes): (&str, [usize; 2])| Link {
        name: name.into(),
        class: class.clone(),
        section: CrossSection::of(&class),
        line: Segment::line(points[nodes[0]], points[nodes[1]]).into(),
        flares: [None, None],
        station: 0.0,
        nodes,
        ends: [EndTreatment::Loop, EndTreatment::Loop],
        pins: Vec::new(),
        is_ring: false,
        origin: road.origin.clone(),
    };
    let plan = RoadGraph {
        world: dvec2(400.0, 400.0),
        nodes: points.map(|at| GraphNode::new(at, None)).into(),
        links: [("west", [1, 0]), ("east", [0, 2]), ("south", [0, 3])].map(link).into(),
        ..RoadGraph::default()
    };
    bake(plan, &spec)
}

#[test]
fn connectors_and_turning_loops_meet_their_own_lanes() {
    for network in ["right", "left"].map(tee) {
        assert_eq!(network.issues, []);
        assert_eq!(check(&network), Ok(()));
        let loops = of_kind(&network, JunctionKind::Turnaround);
        assert_eq!(loops.iter().map(|end| end.movements.len()).collect::<Vec<_>>(), [2; 3]);
    }
}

#[test]
fn outlines_and_kerbs_meet_each_side_of_a_road() {
    for network in ["right", "left"].map(tee) {
        for road in &network.roads {
            for (junction, end) in [(road.from, road.line.start()), (road.to, road.line.end())] {
                let (junction, lanes) = (&network.junctions[junction], road.section.at(0.0));
                let carriageway = &network.surface(junction).carriageway;
                for side in Side::BOTH {
                    let [edge, kerb] =
                        [lanes.edge(side), lanes.kerb(side)].map(|out| end.aside(side.sign() * out).at);
                    assert!(
                        junction.outline.iter().any(|corner| corner.distance(edge) < 1e-3),
                        "{}",
                        road.id
                    );
                    assert!(edge_distance(carriageway, kerb) < 1e-3, "{}", road.id);
                }
            }
        }
    }
}
