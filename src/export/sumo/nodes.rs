//! `town.nod.xml`.

use std::io;

use glam::{DVec2, DVec3};

use super::ids::{EncodedId, NodeId};
use super::node_type::NodeType;
use super::parts::{cuts, node_extent};
use crate::bake::{JunctionIndex, JunctionKind, RoadIndex};
use crate::export::context::Output;
use crate::export::xml::{Element, Joined, Text, Value, Xml, XmlDocument};
use crate::recipe::LaneSection;
use crate::scene::rows::Milli;
use crate::scene::view::NetworkView;

/// A node for each junction, with its outline and its kind of control, and one wherever a road is cut.
pub fn nodes(view: NetworkView, out: &mut dyn Output) -> io::Result<()> {
    let mut document = XmlDocument::begin(out, "nodes")?;
    document.add_each(view.network.junctions.len(), |xml, index| junction_node(xml, view, index))?;
    document.add_each(view.network.roads.len(), |xml, index: RoadIndex| {
        let road = &view.network.roads[index];
        let cuts = cuts(road);
        for (cut, &along) in cuts.iter().enumerate().take(cuts.len() - 1).skip(1) {
            let at = road.line.pose_at(along).at.extend(view.profile.road_height(index, along, 0.0));
            let element = node(xml, NodeId::at_cut(view.network, road, cut), at);
            let outline = road.outline(node_extent(road, cut), LaneSection::edge);
            let shape = Joined(outline.into_iter().map(|corner| corner.extend(at.z)), " ");
            element.with("type", NodeType::Priority.name()).with("shape", shape).close();
        }
    })?;
    document.end()
}

fn node(xml: &mut Xml, id: impl Value, at: DVec3) -> Element<'_> {
    xml.element("node").with("id", id).with("x", Milli(at.x)).with("y", Milli(at.y)).with("z", Milli(at.z))
}

fn junction_node(xml: &mut Xml, view: NetworkView, index: JunctionIndex) {
    let junction = &view.network.junctions[index];
    let node_type = NodeType::of(view.network, junction);
    let with_height = |point: DVec2| point.extend(view.profile.junction_height(index, point));
    let outline = Joined(junction.outline.iter().copied().map(with_height), " ");
    node(xml, EncodedId(&junction.id), with_height(junction.at))
        .with("name", Text(&junction.id))
        .with("type", node_type.name())
        .with_optional("tl", node_type.has_plan().then_some(EncodedId(&junction.id)))
        .with_optional("fringe", (junction.kind == JunctionKind::Gate).then_some("outer"))
        .with_optional("shape", (!junction.outline.is_empty()).then_some(outline))
        .close();
}
