//! `town.edg.xml`.

use std::io;

use glam::DVec3;

use super::ids::NodeId;
use super::parts::{EdgeLane, SumoEdge};
use crate::bake::{Direction, Network, RoadIndex, query, walking_strip};
use crate::export::context::Output;
use crate::export::xml::{Joined, Text, Xml, XmlDocument};
use crate::recipe::{KMH_PER_METRE_A_SECOND, LaneKind, LaneSection};
use crate::scene::rows::Milli;
use crate::scene::view::NetworkView;

/// The fewest metres across a lane on which two of SUMO's people can pass each other.
const MIN_WALK_WIDTH: f64 = 1.3;

/// The edges of each direction of each road, and the rings of the roundabouts.
pub fn edges(view: NetworkView, out: &mut dyn Output) -> io::Result<()> {
    let network = view.network;
    let mut document = XmlDocument::begin(out, "edges")?;
    document.add_each(network.roads.len(), |xml, road: RoadIndex| {
        let edges = Direction::BOTH.into_iter().flat_map(|direction| SumoEdge::all(network, road, direction));
        edges.for_each(|it| edge(xml, view, road, &it));
    })?;
    document.add(|xml| {
        for ring in query::roundabouts(network).into_values() {
            let edges: Vec<_> =
                ring.iter().flat_map(|&road| SumoEdge::all(network, road, Direction::Forward)).collect();
            xml.element("roundabout").with("edges", Joined(&edges, " ")).close();
        }
    })?;
    document.end()
}

fn edge(xml: &mut Xml, view: NetworkView, index: RoadIndex, edge: &SumoEdge) {
    let (network, road) = (view.network, edge.road);
    // A lane's lateral offset and width.
    let strip = |lanes: &LaneSection, lane: EdgeLane| match lane {
        EdgeLane::Walk(side) => {
            let (offset, width) = walking_strip(lanes, side);
            (offset, width.max(MIN_WALK_WIDTH))
        }
        EdgeLane::Traffic(lane) => {
            let strip = lanes.lanes()[usize::from(network.lanes[lane].strip)];
            (strip.offset, strip.width)
        }
    };
    let shape = |left: &dyn Fn(&LaneSection) -> f64| {
        let mut points: Vec<DVec3> = view.profile.strip_line(network, index, edge.between_nodes(), left);
        if edge.direction == Direction::Backward {
            points.reverse();
        }
        Joined(points, " ")
    };
    let spans =
        || road.spans().filter(|span| span.along.start < edge.along.end && edge.along.start < span.along.end);
    let (outer, inner) = (edge.lanes[0], edge.lanes[edge.lanes.len() - 1]);
    let [from, to] = edge.cuts.map(|cut| NodeId::at_cut(network, road, cut));
    let element = xml
        .element("edge")
        .with("id", edge)
        .with("from", from)
        .with("to", to)
        .with("name", Text(&road.name))
        .with("priority", road.class.rank)
        .with("numLanes", edge.lanes.len())
        .with("speed", Milli(road.section.span_at(edge.along.start).speed / KMH_PER_METRE_A_SECOND))
        .with("spreadType", "center")
        .with("shape", shape(&|lanes| strip(lanes, outer).0.midpoint(strip(lanes, inner).0)));
    // SUMO would otherwise spread the lanes level from the edge's shape, ignoring the crossfall and any verge.
    element.children(|xml| {
        for (number, &lane) in edge.lanes.iter().enumerate() {
            let width =
                spans().flat_map(|span| span.ends).map(|lanes| strip(lanes, lane).1).fold(0.0, f64::max);
            let (key, classes) = permissions(network, edge, lane);
            xml.element("lane")
                .with("index", number)
                .with(key, classes)
                .with("width", Milli(width))
                .with("shape", shape(&|lanes| strip(lanes, lane).0))
                .close();
        }
    });
}

/// The attribute that says which classes of vehicle use a lane. Bicycles keep to a cycle lane where there is one.
fn permissions(network: &Network, edge: &SumoEdge, lane: EdgeLane) -> (&'static str, &'static str) {
    let EdgeLane::Traffic(lane) = lane else { return ("allow", "pedestrian") };
    let has_cycle_lane = edge.traffic().any(|(_, lane)| network.lanes[lane].kind == LaneKind::Cycle);
    match (network.lanes[lane].kind, edge.road.is_open_to_people() && !has_cycle_lane) {
        (LaneKind::Cycle, _) => ("allow", "bicycle"),
        (LaneKind::Bus, true) => ("allow", "bus bicycle"),
        (LaneKind::Bus, false) => ("allow", "bus"),
        (_, true) => ("disallow", "pedestrian"),
        (_, false) => ("disallow", "pedestrian bicycle"),
    }
}
