//! `town.con.xml`.

use std::io;

use smallvec::SmallVec;

use super::ids::{EncodedId, with_movement};
use super::node_type::NodeType;
use super::parts::SumoEdge;
use crate::bake::{
    BakedJunction, Crosswalk, Direction, JunctionIndex, LaneIndex, Movement, Network, RoadIndex,
};
use crate::export::context::Output;
use crate::export::xml::{Joined, Xml, XmlDocument};
use crate::recipe::{Drive, LaneKind, Mode};
use crate::scene::rows::Milli;
use crate::scene::view::NetworkView;

/// A connection for each movement, a prohibition for each right of way, and a crossing for each crosswalk.
pub fn connections(view: NetworkView, out: &mut dyn Output) -> io::Result<()> {
    let network = view.network;
    let mut document = XmlDocument::begin(out, "connections")?;
    document.add_each(network.junctions.len(), |xml, index: JunctionIndex| {
        let junction = &network.junctions[index];
        for movement in &junction.movements {
            let shape = Joined(view.profile.connector_line(index, &movement.line), " ");
            // `netconvert` would let everyone wait inside the junction. Without signals others hit them there, and
            // with them they stand in the way of bicycles.
            let meets_bicycles = movement.mode == Mode::Cycle
                || movement.conflicts.iter().any(|&other| junction.movements[other].mode == Mode::Cycle);
            let stop_position = (junction.phases.is_empty() || meets_bicycles).then_some("0");
            let connection = with_movement(xml.element("connection"), network, movement);
            connection.with_optional("contPos", stop_position).with("shape", shape).close();
        }
        if NodeType::of(network, junction) != NodeType::AllWayStop {
            prohibitions(xml, network, junction);
        }
        crossings(xml, view, index);
    })?;
    document.add_each(network.roads.len(), |xml, road| connections_outside_junctions(xml, network, road))?;
    document.end()
}

/// SUMO takes right of way between pairs of edges, and itself decides it between the lanes of one edge.
fn prohibitions(xml: &mut Xml, network: &Network, junction: &BakedJunction) {
    let arms = |movement: &Movement| (movement.from_arm, movement.to_arm);
    let mut pairs: SmallVec<[(&Movement, &Movement); 64]> = SmallVec::new();
    for movement in &junction.movements {
        let priors = movement.yields_to.iter().map(|&other| &junction.movements[other]);
        pairs.extend(
            priors.filter(|other| other.from_arm != movement.from_arm).map(|other| (movement, other)),
        );
    }
    pairs.sort_unstable_by_key(|(minor, major)| (arms(minor), arms(major)));
    pairs.dedup_by_key(|(minor, major)| (arms(minor), arms(major)));
    let edges = |movement: &Movement| {
        (SumoEdge::ending(network, movement.from), SumoEdge::starting(network, movement.to))
    };
    for (minor, major) in pairs.into_iter().map(|(minor, major)| (edges(minor), edges(major))) {
        let prohibition = xml.element("prohibition").with("prohibitor", (&major.0, "->", &major.1));
        prohibition.with("prohibited", (&minor.0, "->", &minor.1)).close();
    }
}

/// A crossing for each crosswalk. In a signal plan their links come after those of the movements.
fn crossings(xml: &mut Xml, view: NetworkView, index: JunctionIndex) {
    let (network, junction) = (view.network, &view.network.junctions[index]);
    let has_plan = !junction.crosswalks.is_empty() && NodeType::of(network, junction).has_plan();
    for (link, crosswalk) in (junction.movements.len()..).zip(&junction.crosswalks) {
        let arm = &junction.arms[crosswalk.arm];
        let edges = Direction::BOTH
            .into_iter()
            .filter_map(|direction| SumoEdge::at(network, arm.road, direction, arm.side));
        let crossed: SmallVec<[_; 2]> = edges.filter(|edge| edge.traffic().next().is_some()).collect();
        // SUMO's crossings run clockwise round a node where traffic keeps right.
        let mut ends = [crosswalk.kerbs[0], -crosswalk.kerbs[1]].map(|left| crosswalk.inward.aside(left).at);
        if network.drive == Drive::Right {
            ends.reverse();
        }
        xml.element("crossing")
            .with("node", EncodedId(&junction.id))
            .with("edges", Joined(&crossed, " "))
            .with("priority", if crosswalk.marked || has_plan { "true" } else { "false" })
            .with("width", Milli(Crosswalk::WIDTH))
            .with_optional("linkIndex", has_plan.then_some(link))
            .with("shape", Joined(ends.map(|at| at.extend(view.profile.junction_height(index, at))), " "))
            .close();
    }
}

/// Joins the edges of a road, and marks one that nothing leaves as a dead end. `netconvert` would guess both.
fn connections_outside_junctions(xml: &mut Xml, network: &Network, index: RoadIndex) {
    for direction in Direction::BOTH {
        let edges: SmallVec<[SumoEdge; 2]> = SumoEdge::all(network, index, direction).collect();
        for (number, edge) in edges.iter().enumerate() {
            let links = edges.get(number + 1).map_or(Vec::new(), |next| lane_links(network, edge, next));
            for &(from, to) in &links {
                let connection = xml.element("connection").with("from", edge).with("to", &edges[number + 1]);
                connection.with("fromLane", from).with("toLane", to).close();
            }
            let has_movement = |(_, lane): (usize, LaneIndex)| {
                let end = &network.junctions[edge.road.junction_at(network.lanes[lane].exit())];
                number + 1 == edges.len() && end.movements.iter().any(|movement| movement.from == lane)
            };
            if links.is_empty() && !edge.traffic().any(has_movement) {
                xml.element("connection").with("from", edge).close();
            }
        }
    }
}

/// The pairs of lane indexes that join two edges of a road. A lane that opens is fed by the nearest that goes on.
/// Drivers leave one that closes by changing lanes, but cyclists may not enter the lane beside theirs until it ends.
fn lane_links(network: &Network, before: &SumoEdge, after: &SumoEdge) -> Vec<(usize, usize)> {
    let through: Vec<_> =
        before.traffic().filter_map(|(from, lane)| Some((from, after.index_of(lane)?))).collect();
    let opening =
        after.traffic().filter(|&(_, lane)| before.index_of(lane).is_none()).filter_map(|(to, lane)| {
            let is_like = |from: usize| {
                before.traffic().any(|(index, other)| index == from && network.lanes[other].kind.is_motor())
                    || !network.lanes[lane].kind.is_motor()
            };
            let feeds = through.iter().filter(|(from, _)| is_like(*from));
            Some((feeds.min_by_key(|(_, beside)| beside.abs_diff(to))?.0, to))
        });
    let closing = before
        .traffic()
        .filter(|&(_, lane)| network.lanes[lane].kind == LaneKind::Cycle && after.index_of(lane).is_none());
    let closing = closing.filter_map(|(from, _)| Some((from, after.traffic().next()?.0)));
    through.iter().copied().chain(opening).chain(closing).collect()
}
