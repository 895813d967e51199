//! The lines of the roads that paths name, and the points on them that those places stand for.

use std::collections::BTreeMap;

use glam::DVec2;
use rstar::{AABB, PointDistance, RTree, RTreeObject};

use super::{Way, Waypoint};
use crate::base::geometry::{Curve, Segment};
use crate::base::{Failure, Kind, Name, Result};
use crate::recipe::{Recipe, Road};

/// Metres between the points of one road from which the distance to another is measured. Roads nearer than this meet.
const STEP: f64 = 2.0;
/// Metres within which two such distances are equal, as they are between parallel roads.
const SAME_DISTANCE: f64 = 1e-3;

/// The lines of the roads that some path names, as far as they are laid.
pub struct NamedRoads(BTreeMap<Name, NamedLine>);

/// The line of one road, which has several parts if it is a route that shares others.
#[derive(Default)]
struct NamedLine {
    parts: Vec<Curve>,
    pieces: RTree<LinePiece>,
}

struct LinePiece(Segment);

impl NamedRoads {
    /// Starts with the ways that are laid already.
    pub fn of<'a>(recipe: &Recipe, laid: impl IntoIterator<Item = &'a Way>) -> Self {
        let names = recipe.roads.values().flat_map(Road::named_roads);
        let mut roads = Self(names.map(|name| (name.clone(), NamedLine::default())).collect());
        laid.into_iter().for_each(|way| roads.add(way));
        roads
    }

    /// Records a way, if any path names it.
    pub fn add(&mut self, way: &Way) {
        if let Some(line) = self.0.get_mut(&way.name) {
            way.line.segments().iter().for_each(|&segment| line.pieces.insert(LinePiece(segment)));
            line.parts.push(way.line.clone());
        }
    }

    /// Whether every road that this one names has a line.
    pub fn can_place(&self, road: &Road) -> bool {
        road.named_roads().all(|name| self.line(name).is_ok())
    }

    /// The places of a road. A named road stands for its point nearest to the place before it, or to the one after it
    /// where the path has had no other kind of place yet.
    pub fn waypoints(&self, name: &Name, road: &Road, recipe: &Recipe) -> Result<Vec<Waypoint>> {
        let mut waypoints = Waypoint::of_path(name, road, recipe)?;
        self.place(&mut waypoints).map_err(|failure| failure.of(Kind::Road.named(name)))?;
        Ok(waypoints)
    }

    fn place(&self, waypoints: &mut [Waypoint]) -> Result<()> {
        let known = waypoints.iter().position(|waypoint| waypoint.road.is_none());
        if let (None, [Waypoint { road: Some(first), at, .. }, Waypoint { road: Some(second), .. }, ..]) =
            (known, &mut *waypoints)
        {
            *at = self.line(first)?.nearest_to_line(self.line(second)?).ok_or_else(|| {
                Failure::new(format!(
                    "roads `{first}` and `{second}` meet, so no road fits where they are nearest"
                ))
                .hint("put a point between them in the `path`, to say where it runs")
            })?;
        }
        let known = known.unwrap_or(0);
        let backward = (0..known).rev().map(|place| (place, place + 1));
        for (place, neighbour) in backward.chain((known + 1..waypoints.len()).map(|place| (place, place - 1)))
        {
            if let Some(road) = &waypoints[place].road {
                waypoints[place].at = self.line(road)?.nearest(waypoints[neighbour].at);
            }
        }
        Ok(())
    }

    fn line(&self, name: &Name) -> Result<&NamedLine> {
        self.0.get(name).filter(|line| !line.parts.is_empty()).ok_or_else(|| {
            Failure::new(format!("the `path` names road `{name}`, a route that only shares other roads"))
                .hint("name the road that it shares")
        })
    }
}

impl NamedLine {
    fn nearest(&self, to: DVec2) -> DVec2 {
        self.pieces.nearest_neighbor(to.into()).expect("a line has pieces").nearest(to)
    }

    /// Its point nearest to another line: the middle one, where they run parallel. `None` if they meet.
    fn nearest_to_line(&self, other: &Self) -> Option<DVec2> {
        let points = self.parts.iter().flat_map(|part| part.vertices_within(STEP));
        let gaps: Vec<(DVec2, f64)> =
            points.map(|(_, pose)| (pose.at, other.nearest(pose.at).distance(pose.at))).collect();
        let least = gaps.iter().map(|(_, gap)| *gap).fold(f64::INFINITY, f64::min);
        let nearest = gaps.split(|(_, gap)| *gap > least + SAME_DISTANCE).find(|run| !run.is_empty())?;
        let middle = nearest[(nearest.len() - 1) / 2].0.midpoint(nearest[nearest.len() / 2].0);
        (least > STEP).then(|| self.nearest(other.nearest(middle)))
    }
}

impl LinePiece {
    fn nearest(&self, to: DVec2) -> DVec2 {
        self.0.pose_at(self.0.nearest(to)).at
    }
}

impl RTreeObject for LinePiece {
    type Envelope = AABB<[f64; 2]>;

    fn envelope(&self) -> Self::Envelope {
        self.0.bounds().envelope()
    }
}

impl PointDistance for LinePiece {
    fn distance_2(&self, point: &[f64; 2]) -> f64 {
        self.nearest((*point).into()).distance_squared((*point).into())
    }
}
