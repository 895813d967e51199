//! Copies into the draft what was there before the district: roads, stamps, junctions and neighbouring districts.

use std::collections::BTreeMap;

use glam::DVec2;

use super::context::{DistrictContext, TOUCH_DISTANCE};
use super::draft::{self, DraftNetwork, DraftNodeIndex, DraftRoadIndex, STEP};
use super::{DistrictSurroundings, branch_points, ground};
use crate::base::geometry::Segment;
use crate::base::{Name, Result};
use crate::plan::design_rules::PlannedArm;
use crate::plan::graph::{CAPTURE_DISTANCE, JunctionDecl, RoadGraph};
use crate::plan::{EndTreatment, Way};
use crate::recipe::{Control, Junction};

/// Metres from the area within which a dead end is continued into the district.
const CONTINUE_DISTANCE: f64 = STEP;

/// The parts of the existing roads that the district has to connect to.
#[derive(Default)]
pub(super) struct ExistingEnds {
    /// Dead ends that its streets may continue.
    pub dead_ends: Vec<DraftNodeIndex>,
    /// Ports that are waiting for a street.
    pub ports: Vec<DraftNodeIndex>,
    /// The roads of neighbouring districts that found no road to join, in order.
    pub unconnected: Vec<DraftRoadIndex>,
}

impl DistrictSurroundings {
    /// What touches the area, and the rest.
    pub(super) fn split(&self, context: &DistrictContext) -> (Self, Self) {
        let is_near = |point: DVec2| context.area.depth(point) > -TOUCH_DISTANCE;
        let touches = |way: &Way| way.line.vertices_within(STEP / 2.0).any(|(_, pose)| is_near(pose.at));
        let is_on =
            |ways: &[Way], at: DVec2| ways.iter().any(|way| way.line.project(at).distance < CAPTURE_DISTANCE);
        let (near, far): (Vec<Way>, _) = self.ways.iter().cloned().partition(touches);
        let (inner, outer) =
            self.junctions.clone().into_iter().partition(|(_, JunctionDecl { junction, .. })| {
                is_near(junction.at.xy) || is_on(&near, junction.at.xy)
            });
        let part = |ways, junctions| Self { ways, junctions, unconnected: self.unconnected.clone() };
        (part(near, inner), part(far, outer))
    }
}

/// The existing ways and junctions that are in the draft so far.
#[derive(Default)]
pub(super) struct ExistingNetwork<'a> {
    ways: Vec<(&'a Way, DraftRoadIndex)>,
    junctions: BTreeMap<Name, JunctionDecl>,
}

impl<'a> ExistingNetwork<'a> {
    /// Adds more surroundings to the draft, joined to those that were added before.
    pub fn add(
        &mut self,
        draft: &mut DraftNetwork,
        context: &DistrictContext,
        surroundings: &'a DistrictSurroundings,
    ) -> Result<ExistingEnds> {
        self.add_with(draft, context, surroundings, &[])
    }

    /// The same, together with streets that the district has already.
    pub fn add_with(
        &mut self,
        draft: &mut DraftNetwork,
        context: &DistrictContext,
        surroundings: &'a DistrictSurroundings,
        streets: &'a [Way],
    ) -> Result<ExistingEnds> {
        let mut ends = ExistingEnds::default();
        if surroundings.ways.is_empty() && surroundings.junctions.is_empty() && streets.is_empty() {
            return Ok(ends);
        }
        for street in streets {
            let road = add_way(draft, context, street);
            draft.roads[road].is_existing = false;
            self.ways.push((street, road));
        }
        let first_way = self.ways.len();
        self.ways.extend(surroundings.ways.iter().map(|way| (way, add_way(draft, context, way))));
        self.junctions.extend(surroundings.junctions.clone());
        let graph = RoadGraph::new(
            self.ways.iter().map(|&(way, _)| way),
            &self.junctions,
            context.land.lattice().size(),
        )?;
        let nodes = self.copy_nodes(draft, &graph);

        let added = || self.ways.iter().enumerate().skip(first_way);
        for (_, &(way, road)) in added() {
            if way.origin.district().is_some_and(|district| surroundings.unconnected.contains(district)) {
                ends.unconnected.push(road);
            }
            // A preset's roads are complete, so they take no new junctions.
            if way.origin.is_drawn_by_preset() {
                draft.roads[road]
                    .stations
                    .clone()
                    .iter()
                    .for_each(|&(_, node)| draft.nodes[node].is_open = false);
                draft.roads[road].pieces.clone().for_each(|piece| draft.pieces[piece].road = None);
            }
        }
        for (index, &(way, _)) in added() {
            let tips = [graph.nodes_along(index).next(), graph.nodes_along(index).last()];
            for ((along, node), end) in tips.into_iter().flatten().zip(&way.ends) {
                let Some(node) = nodes[node].filter(|&node| draft.nodes[node].arms.len() == 1) else {
                    continue;
                };
                let at = draft.nodes[node].at;
                let is_port = matches!(end, EndTreatment::Port(_));
                let is_open = !way.section.is_one_way()
                    && (is_port || *end == EndTreatment::Loop && !way.origin.is_drawn_by_preset());
                draft.nodes[node].is_open = is_open;
                if *end == EndTreatment::Loop {
                    draft.reserve(at, draft.design.turning_loop_radius(&way.section.at(along)));
                }
                if is_open && context.area.depth(at) > -CONTINUE_DISTANCE {
                    if is_port { &mut ends.ports } else { &mut ends.dead_ends }.push(node);
                }
            }
        }
        for (node, &copy) in graph.nodes.iter().zip(&nodes) {
            if let Some(added) =
                node.site.and_then(|site| surroundings.junctions.get(&graph.declared_junctions[site].0))
            {
                reserve_junction(draft, &added.junction, copy);
            }
        }
        Ok(ends)
    }

    /// Attaches each way at its nodes in the graph, where it is not attached yet. Gives the draft's node for each
    /// node of the graph that has a way.
    fn copy_nodes(&self, draft: &mut DraftNetwork, graph: &RoadGraph) -> Vec<Option<DraftNodeIndex>> {
        let mut nodes = vec![None; graph.nodes.len()];
        let (mut through, mut ending) = (Vec::new(), Vec::new());
        for (index, &(way, road)) in self.ways.iter().enumerate() {
            for (along, node) in graph.nodes_along(index) {
                let mut stations = draft.roads[road].stations.iter();
                match stations.find(|(station, _)| (station - along).abs() < CAPTURE_DISTANCE) {
                    Some(&(_, copy)) => nodes[node] = Some(copy),
                    None if along > 0.0 && along < way.line.length() => {
                        through.push((way, road, along, node))
                    }
                    None => ending.push((way, road, along, node)),
                }
            }
        }
        // A node takes its position and height from the last road that passes through it, if any does.
        for (way, road, along, node) in through.into_iter().rev().chain(ending) {
            let place = draft.point_at(road, along);
            let (pose, height) = (draft.pose(place), draft.height_at(place));
            let node = *nodes[node].get_or_insert_with(|| draft.add_node(pose.at, height, road));
            let half_width = way.section.at(along).max_extent();
            let arms = [pose.direction, -pose.direction]
                .map(|direction| PlannedArm { half_width, ..PlannedArm::new(direction, &way.class) });
            let (has_ahead, has_behind) = (along < way.line.length(), along > 0.0);
            draft.attach(node, road, along, &arms[usize::from(!has_ahead)..=usize::from(has_behind)]);
        }
        nodes
    }
}

fn add_way(draft: &mut DraftNetwork, context: &DistrictContext, way: &Way) -> DraftRoadIndex {
    let steps: Vec<Segment> =
        way.line.segments().iter().flat_map(draft::steps).map(|(_, segment)| segment).collect();
    draft.bridges.extend(steps.iter().filter_map(|step| ground::wet_point(context.land, step)));
    let heights = ground::estimate_heights(context, way, &steps);
    let branch_points = branch_points::across_lattice(context, &steps);
    let road = draft.add_road(
        (way.name.clone(), way.station.unwrap_or(0.0)),
        &way.class,
        &way.section,
        steps.into_iter().zip(heights.windows(2).map(|pair| [pair[0], pair[1]])),
    );
    let added = &mut draft.roads[road];
    (added.is_existing, added.is_through, added.branch_points) = (true, true, branch_points);
    road
}

/// Keeps streets away from a junction that has rules of its own. It has a node if any road meets it.
fn reserve_junction(draft: &mut DraftNetwork, junction: &Junction, node: Option<DraftNodeIndex>) {
    let at = junction.at.xy;
    let arms = node.iter().flat_map(|&node| &draft.nodes[node].arms);
    let half_width = arms.map(|arm| arm.half_width).fold(0.0, f64::max);
    let size = match (junction.control, junction.radius, junction.size) {
        (Control::Roundabout, Some(radius), _) => {
            draft.design.roundabout_radius(half_width).max(radius.get() + 2.0 * half_width)
        }
        (Control::Roundabout, None, _) => draft.design.roundabout_radius(half_width),
        (_, _, Some(size)) => size.get(),
        _ => node.map_or(0.0, |node| draft.nodes[node].size),
    };
    draft.reserve(at, size);
    if let Some(node) = node {
        draft.nodes[node].is_open = false;
        draft.enlarge(node, size);
    }
}
