//! The network for people on foot. It follows from the roads and junctions, so it is not stored.

use std::fmt;

use glam::DVec2;
use schemars::JsonSchema;
use serde::Serialize;

use super::road::side_along_road;
use super::surface::{inset, outline_between};
use super::{Arm, ArmIndex, BakedJunction, BakedRoad, JunctionIndex, Network, RoadIndex};
use crate::base::geometry::{Side, polyline_length};
use crate::recipe::{Direction, LaneSection, PathEnd};

/// The highest km/h of a road that people use where it has no strip for them.
const MAX_WALKED_SPEED: f64 = 90.0;
/// Metres across the strip that people walk on beside such a road.
const ROADSIDE_WIDTH: f64 = 1.0;

/// What a walkway is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum WalkwayKind {
    /// One sidewalk of a road.
    Sidewalk,
    /// The edge of a road that has no sidewalk.
    Roadside,
    /// A footpath.
    Path,
    /// The way round a junction, from one arm to the next.
    Corner,
    /// The way across an arm, marked or not.
    Crosswalk,
}

/// A way for people, which they may walk in both directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Walkway {
    /// One side of a road, as seen along its line. A footpath has only its left.
    Along(RoadIndex, Side),
    /// From an arm to the next one anticlockwise.
    Corner(JunctionIndex, ArmIndex),
    /// One of a junction's crosswalks.
    Crosswalk(JunctionIndex, usize),
}

/// Where walkways meet: one side of one end of a road.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WalkNode {
    /// The road.
    pub road: RoadIndex,
    /// Its end.
    pub end: PathEnd,
    /// Its side, as seen along its line.
    pub side: Side,
}

impl WalkNode {
    /// A number of its own, under four times that of the roads.
    pub fn number(self) -> usize {
        4 * self.road.get() + 2 * self.end as usize + self.side as usize
    }
}

/// The lateral offset of the line that people walk on one side of a road, and the metres that they have across it.
pub fn walking_strip(lanes: &LaneSection, side: Side) -> (f64, f64) {
    match lanes.sidewalk(side) {
        _ if lanes.is_path() && Side::BOTH.iter().all(|&side| lanes.sidewalk(side).is_some()) => {
            let [left, right] =
                Side::BOTH.map(|side| lanes.sidewalk(side).map_or(0.0, |half| half.border(side)));
            (left.midpoint(right), left - right)
        }
        Some(sidewalk) => (sidewalk.offset, sidewalk.width),
        None if lanes.is_path() => {
            lanes.sidewalk(side.opposite()).map_or((0.0, 0.0), |it| (it.offset, it.width))
        }
        None => (side.sign() * (lanes.edge(side) + ROADSIDE_WIDTH / 2.0), ROADSIDE_WIDTH),
    }
}

impl BakedRoad {
    /// Whether it is a footpath, which has no lanes.
    #[inline]
    pub fn is_path(&self) -> bool {
        self.lanes.is_empty()
    }

    /// Whether it is slow enough for people to cycle on it, or to walk along its edge.
    pub fn is_open_to_people(&self) -> bool {
        self.class.speed <= MAX_WALKED_SPEED
    }

    /// Whether people walk along one side of it: on a sidewalk, or on the edge of a road that has none and is not
    /// too fast. Nobody walks round the island of a roundabout.
    pub fn is_walked(&self, side: Side) -> bool {
        let sections = || self.section.sections().map(|(_, lanes)| lanes);
        if self.is_ring && side != self.lanes_at(PathEnd::Start).drive().side_of(Direction::Forward) {
            return false;
        }
        self.is_path()
            || sections().any(|lanes| lanes.sidewalk(side).is_some())
            || (self.is_open_to_people() && !sections().any(LaneSection::has_sidewalk))
    }
}

/// Whether people walk round a junction from an arm to the next one anticlockwise.
pub(super) fn has_corner(roads: &[BakedRoad], junction: &BakedJunction, arm: usize) -> bool {
    let is_walked = |arm: &Arm, side: Side| roads[arm.road.get()].is_walked(side_along_road(arm.side, side));
    let (own, next) = (&junction.arms[arm], &junction.arms[(arm + 1) % junction.arms.len()]);
    !junction.outline.is_empty() && (is_walked(own, Side::Left) || is_walked(next, Side::Right))
}

impl Network {
    /// Every walkway: those along each road, and then those of each junction.
    pub fn walkways(&self) -> Vec<Walkway> {
        let along = (0..self.roads.len()).flat_map(|road| self.walkways_along(road.into()));
        let of_junctions = self.junctions.iter().enumerate().flat_map(|(index, junction)| {
            let is_corner = move |&arm: &usize| {
                has_corner(&self.roads, junction, arm)
                    && !matches!(&junction.arms[..], [only] if self.roads[only.road].is_path())
            };
            let corners = (0..junction.arms.len())
                .filter(is_corner)
                .map(move |arm| Walkway::Corner(index.into(), arm.into()));
            corners.chain(
                (0..junction.crosswalks.len()).map(move |number| Walkway::Crosswalk(index.into(), number)),
            )
        });
        along.chain(of_junctions).collect()
    }

    /// The walkways along one road.
    pub fn walkways_along(&self, index: RoadIndex) -> impl Iterator<Item = Walkway> {
        let road = &self.roads[index];
        let is_own = move |&side: &Side| road.is_walked(side) && (side == Side::Left || !road.is_path());
        Side::BOTH.into_iter().filter(is_own).map(move |side| Walkway::Along(index, side))
    }

    /// What a walkway is.
    pub fn walkway_kind(&self, walkway: Walkway) -> WalkwayKind {
        match walkway {
            Walkway::Along(road, _) if self.roads[road].is_path() => WalkwayKind::Path,
            Walkway::Along(road, _)
                if self.roads[road].section.sections().any(|(_, lanes)| lanes.has_sidewalk()) =>
            {
                WalkwayKind::Sidewalk
            }
            Walkway::Along(..) => WalkwayKind::Roadside,
            Walkway::Corner(..) => WalkwayKind::Corner,
            Walkway::Crosswalk(..) => WalkwayKind::Crosswalk,
        }
    }

    /// The nodes at a walkway's start and end.
    pub fn walkway_nodes(&self, walkway: Walkway) -> [WalkNode; 2] {
        let beside = |arm: &Arm, outward: Side| {
            let side =
                if self.roads[arm.road].is_path() { Side::Left } else { side_along_road(arm.side, outward) };
            WalkNode { road: arm.road, end: arm.side, side }
        };
        match walkway {
            Walkway::Along(road, side) => {
                [PathEnd::Start, PathEnd::End].map(|end| WalkNode { road, end, side })
            }
            Walkway::Corner(junction, arm) => {
                let arms = &self.junctions[junction].arms;
                [beside(&arms[arm], Side::Left), beside(&arms[(arm.get() + 1) % arms.len()], Side::Right)]
            }
            Walkway::Crosswalk(junction, number) => {
                let junction = &self.junctions[junction];
                [Side::Right, Side::Left]
                    .map(|side| beside(&junction.arms[junction.crosswalks[number].arm], side))
            }
        }
    }

    /// Metres across a walkway, at the narrower of its ends.
    pub fn walkway_width(&self, walkway: Walkway) -> f64 {
        if let Walkway::Crosswalk(..) = walkway {
            return super::Crosswalk::WIDTH;
        }
        let [start, end] = self.walkway_nodes(walkway).map(|node| self.strip_at(node).1);
        start.min(end)
    }

    /// The middle of a walkway in plan, from its first node to its second.
    pub fn walkway_line(&self, walkway: Walkway) -> Vec<DVec2> {
        match walkway {
            Walkway::Along(road, side) => {
                let road = &self.roads[road];
                road.parallel(0.0..road.line.length(), |lanes| walking_strip(lanes, side).0)
                    .points()
                    .collect()
            }
            Walkway::Corner(junction, arm) => {
                let junction = &self.junctions[junction];
                let arms = [&junction.arms[arm], &junction.arms[(arm.get() + 1) % junction.arms.len()]];
                let [first, second] = self.walkway_nodes(walkway).map(|node| self.strip_at(node).0);
                let end = |arm: &Arm, offset: f64, outward: Side| {
                    let side = side_along_road(arm.side, outward);
                    let from_line = side.sign() * offset;
                    (
                        arm.mouth.aside(outward.sign() * from_line).at,
                        self.roads[arm.road].lanes_at(arm.side).edge(side) - from_line,
                    )
                };
                let [(start, start_inset), (end, end_inset)] =
                    [end(arms[0], first, Side::Left), end(arms[1], second, Side::Right)];
                let outer = outline_between(self, &junction.outline, arms);
                let mut line = inset(&outer, [start, end], [start_inset, end_inset]);
                line.dedup();
                line
            }
            Walkway::Crosswalk(junction, number) => self.junctions[junction].crosswalks[number].line().into(),
        }
    }

    /// Metres along a walkway, in plan.
    pub fn walkway_length(&self, walkway: Walkway) -> f64 {
        polyline_length(self.walkway_line(walkway))
    }

    /// The id of a walkway: `road/left`, `road/end/corner` or `road/end/crosswalk`. A footpath has that of its road.
    pub fn walkway_id(&self, walkway: Walkway) -> WalkLabel<'_> {
        let [WalkNode { road, end, side }, _] = self.walkway_nodes(walkway);
        let (road, end) = (&self.roads[road], end_name(end));
        WalkLabel(match walkway {
            Walkway::Along(..) if road.is_path() => [&road.id, "", ""],
            Walkway::Along(..) => [&road.id, side_name(side), ""],
            Walkway::Corner(..) => [&road.id, end, "/corner"],
            Walkway::Crosswalk(..) => [&road.id, end, "/crosswalk"],
        })
    }

    /// The id of a node: `road/start/left` and so on.
    pub fn walk_node_id(&self, WalkNode { road, end, side }: WalkNode) -> WalkLabel<'_> {
        let road = &self.roads[road];
        WalkLabel([&road.id, end_name(end), if road.is_path() { "" } else { side_name(side) }])
    }

    fn strip_at(&self, node: WalkNode) -> (f64, f64) {
        walking_strip(self.roads[node.road].lanes_at(node.end), node.side)
    }
}

fn end_name(end: PathEnd) -> &'static str {
    if end == PathEnd::Start { "/start" } else { "/end" }
}

fn side_name(side: Side) -> &'static str {
    if side == Side::Left { "/left" } else { "/right" }
}

/// The id of a walkway or of a node, shown without allocating.
#[derive(Clone, Copy, JsonSchema)]
#[schemars(inline, with = "String", description = "")]
pub struct WalkLabel<'a>([&'a str; 3]);

impl fmt::Display for WalkLabel<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.into_iter().try_for_each(|part| f.write_str(part))
    }
}

impl Serialize for WalkLabel<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
