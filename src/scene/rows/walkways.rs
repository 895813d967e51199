//! The network for people on foot.

use glam::DVec3;
use schemars::JsonSchema;
use serde::Serialize;

use super::network::MovementLabel;
use super::{Milli, Rows, Xyz, xyz};
use crate::bake::{WalkLabel, Walkway, WalkwayKind, walking_strip};

/// A way for people between two nodes, which they may walk in both directions.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Walkway")]
pub struct WalkwayRow<'a> {
    /// Its id.
    pub id: WalkLabel<'a>,
    /// What it is.
    pub kind: WalkwayKind,
    /// The id of the node at the start of `line`.
    pub from: WalkLabel<'a>,
    /// The id of the node at the end of `line`.
    pub to: WalkLabel<'a>,
    /// Metres across.
    pub width: Milli,
    /// Whether it is a painted crosswalk, on which people have priority.
    pub marked: bool,
    /// The id of the junction that a corner or a crosswalk lies in.
    pub junction: Option<&'a str>,
    /// The ids of the movements that pass over a crosswalk.
    pub conflicts: Vec<MovementLabel<'a>>,
    /// Its middle, at the height of the road.
    pub line: Vec<Xyz>,
}

impl<'a> Rows<'a> {
    /// A walkway.
    pub fn walkway(self, walkway: Walkway) -> WalkwayRow<'a> {
        let network = self.network;
        let [from, to] = network.walkway_nodes(walkway).map(|node| network.walk_node_id(node));
        let (junction, crosswalk) = match walkway {
            Walkway::Along(..) => (None, None),
            Walkway::Corner(junction, _) => (Some(&network.junctions[junction]), None),
            Walkway::Crosswalk(junction, number) => {
                (Some(&network.junctions[junction]), Some(&network.junctions[junction].crosswalks[number]))
            }
        };
        WalkwayRow {
            id: network.walkway_id(walkway),
            kind: network.walkway_kind(walkway),
            from,
            to,
            width: Milli(network.walkway_width(walkway)),
            marked: crosswalk.is_some_and(|crosswalk| crosswalk.marked),
            junction: junction.map(|junction| &*junction.id),
            conflicts: junction
                .zip(crosswalk)
                .map_or(Vec::new(), |(junction, it)| self.labels(junction, &it.conflicts)),
            line: self.walkway_line(walkway).into_iter().map(xyz).collect(),
        }
    }

    fn walkway_line(self, walkway: Walkway) -> Vec<DVec3> {
        let Self { network, profile } = self;
        match walkway {
            Walkway::Along(road, side) => {
                let whole = 0.0..network.roads[road].line.length();
                profile.strip_line(network, road, whole, |lanes| walking_strip(lanes, side).0)
            }
            Walkway::Corner(junction, _) | Walkway::Crosswalk(junction, _) => {
                let line = network.walkway_line(walkway).into_iter();
                line.map(|at| at.extend(profile.junction_height(junction, at))).collect()
            }
        }
    }
}
