//! Chooses the major junctions that become roundabouts.

use std::collections::BTreeMap;

use glam::DVec2;

use super::DistrictSpec;
use super::context::DistrictContext;
use super::draft::{DraftNodeIndex, STEP};
use super::layouts::StreetRole;
use super::street_graph::StreetGraph;
use crate::base::Name;
use crate::plan::design_rules::ROAD_PER_JUNCTION_SIZE;
use crate::plan::graph::JunctionDecl;
use crate::recipe::{Control, Junction, Point};

/// The minimum distance between two roundabouts, relative to the sum of their radii.
const MIN_SPACING: f64 = 1.5;
/// Radii within which other roundabouts are looked for.
const SEARCH_RADII: f64 = 4.0;

/// The roundabouts: about the district's share of the major junctions that have room, and at least one. Each is
/// drawn by its own place, and a junction of two through roads is likelier.
pub(super) fn choose(context: &DistrictContext, graph: &StreetGraph) -> BTreeMap<Name, JunctionDecl> {
    let share = context.spec.district.roundabouts.map_or(0.0, |share| share.get());
    if share == 0.0 {
        return BTreeMap::new();
    }
    let (nodes, seed) = (&graph.draft.nodes, context.spec.seed.of("roundabouts"));
    let draw = |node: DraftNodeIndex| {
        let collector = context.spec.class(StreetRole::Collector).rank;
        let is_busy = nodes[node].arms.iter().filter(|arm| arm.rank >= collector).count() > 2;
        let draw = seed.around(nodes[node].at, STEP).unit();
        if is_busy { draw * draw } else { draw }
    };
    let mut major: Vec<(DraftNodeIndex, f64)> = (0..nodes.len())
        .map(DraftNodeIndex::from)
        .filter_map(|node| Some((node, radius_at(context, graph, node)?)))
        .collect();
    major.sort_by(|a, b| draw(a.0).total_cmp(&draw(b.0)));
    major.truncate(major.partition_point(|&(node, _)| draw(node) < share).max(1));

    let (mut chosen, mut radii) = (BTreeMap::new(), vec![0.0; nodes.len()]);
    for (node, radius) in major {
        let at = nodes[node].at;
        let mut others =
            graph.draft.nodes_near(at, SEARCH_RADII * radius).filter(|(other, _)| radii[other.get()] > 0.0);
        let is_alone = others.all(|(other, neighbour)| {
            neighbour.at.distance(at) > MIN_SPACING * (radius + radii[other.get()])
        });
        if is_alone {
            radii[node.get()] = radius;
            let name = context.name_at("roundabout", at);
            chosen.insert(name.clone(), declare(context.spec, &name, at));
        }
    }
    chosen
}

/// One of a district's roundabouts.
pub(super) fn declare(spec: &DistrictSpec, name: &Name, at: DVec2) -> JunctionDecl {
    let (at, control) = (Point { xy: at, z: None }, Control::Roundabout);
    let junction = Junction { name: Some(name.clone()), at, control, ..Junction::default() };
    JunctionDecl { junction, origin: spec.origin.clone() }
}

/// The radius that a roundabout would have, if the node is a major junction of the district with room for one.
fn radius_at(context: &DistrictContext, graph: &StreetGraph, index: DraftNodeIndex) -> Option<f64> {
    let (draft, node, own) = (graph.draft, &graph.draft.nodes[index], &graph.at_node[index.get()]);
    let is_major = node.arms.iter().any(|arm| arm.rank >= context.spec.class(StreetRole::Collector).rank);
    if !is_major || graph.degree(index) < 3 || own.is_empty() || graph.existing_arms[index.get()] > 2 {
        return None;
    }
    let radius =
        draft.design.roundabout_radius(node.arms.iter().map(|arm| arm.half_width).fold(0.0, f64::max));
    let spacing = ROAD_PER_JUNCTION_SIZE * radius;
    let is_junction = |other: DraftNodeIndex| other != index && graph.degree(other) > 0;
    let is_level = context.gradient(node.at).length() <= context.spec.class(StreetRole::Collector).max_grade;
    let has_room = own.iter().all(|&link| graph.links[link].line.length() >= spacing)
        && draft
            .nodes_near(node.at, spacing)
            .all(|(other, neighbour)| !is_junction(other) || neighbour.at.distance(node.at) >= spacing)
        && context.is_in_world(node.at, radius)
        && context.buildable_heights(node.at, radius).is_some();
    (is_level && has_room).then_some(radius)
}
