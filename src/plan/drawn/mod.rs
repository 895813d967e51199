//! Turns the paths of hand-drawn roads into smooth ways.

mod closed_paths;
mod corners;
mod meeting_points;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rayon::prelude::*;

use self::meeting_points::MeetingPoints;
use super::graph::CAPTURE_DISTANCE;
use super::{CrossSection, LayingOrder, NamedRoads, Pin, Way, Waypoint};
use crate::base::geometry::{Curve, Segment};
use crate::base::{Failure, Kind, Name, Result};
use crate::recipe::{Recipe, Road, RoadClass};

/// Metres within which two places of a path are the same.
const SAME_PLACE: f64 = 0.01;
/// The least metres between two corners of a path. Closer ones would pass for a path that comes back to itself.
const MIN_CORNER_SPACING: f64 = CAPTURE_DISTANCE / 2.0;
/// The shortest road, in metres.
const MIN_LENGTH: f64 = 0.5;

/// The roads without `route` that depend on no route, by name.
pub fn drawn_ways(recipe: &Recipe) -> Result<Vec<Way>> {
    let drawn = DrawnRoads::of(recipe)?;
    let independent = (drawn.roads.par_iter().zip(&drawn.paths).enumerate())
        .filter(|(_, ((_, road), _))| !road.route && road.named_roads().next().is_none());
    let ways: Vec<Result<Way>> = independent.map(|(number, (_, path))| drawn.way(number, path)).collect();
    let mut ways: Vec<Way> = ways.into_iter().collect::<Result<_>>()?;
    let mut named = NamedRoads::of(recipe, &ways);
    for name in LayingOrder::of(recipe)?.before_routes {
        let way = drawn.way_among(name, &named)?;
        named.add(&way);
        ways.push(way);
    }
    ways.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(ways)
}

/// The paths of all roads, from which any drawn one can be made.
pub struct DrawnRoads<'a> {
    recipe: &'a Recipe,
    roads: Vec<(&'a Name, &'a Road)>,
    paths: Vec<Vec<Waypoint>>,
    meeting_points: MeetingPoints<'a>,
}

impl<'a> DrawnRoads<'a> {
    /// Looks up every path.
    pub fn of(recipe: &'a Recipe) -> Result<Self> {
        let roads: Vec<(&Name, &Road)> = recipe.roads.iter().collect();
        let paths: Vec<_> = roads.par_iter().map(|(name, road)| path_of(name, road, recipe)).collect();
        let paths: Vec<Vec<Waypoint>> = paths.into_iter().collect::<Result<_>>()?;
        Ok(Self { meeting_points: MeetingPoints::of(recipe, &paths), recipe, roads, paths })
    }

    /// The way of a road, once those that its path names are laid.
    pub fn way_among(&self, name: &Name, named: &NamedRoads) -> Result<Way> {
        let number = self.roads.partition_point(|(other, _)| *other < name);
        match &distinct(named.waypoints(name, self.roads[number].1, self.recipe)?)[..] {
            [] | [_] => Err(too_short(name)),
            waypoints => self.way(number, waypoints),
        }
    }

    fn way(&self, number: usize, waypoints: &[Waypoint]) -> Result<Way> {
        let (Self { recipe, meeting_points, .. }, (name, road)) = (self, self.roads[number]);
        let class = recipe.class_of(name, road)?;
        let origin = recipe.origin(Kind::Road.named(name));
        let line = meeting_points.rounded_line(number, &origin, waypoints, &class);
        let line = line.filter(|line| line.length() >= MIN_LENGTH).ok_or_else(|| too_short(name))?;
        let end = |waypoint: &Waypoint| meeting_points.end_treatment(&origin, waypoint.at, road.ends);
        Ok(Way {
            section: cross_section(name, road, &class, line.length(), recipe)?,
            pins: pins(&line, waypoints),
            ends: [&waypoints[0], &waypoints[waypoints.len() - 1]].map(end),
            ..Way::new(name.clone(), Arc::new(class), line, origin)
        })
    }
}

/// A road's lanes, with its changes.
fn cross_section(
    name: &Name,
    road: &Road,
    class: &RoadClass,
    length: f64,
    recipe: &Recipe,
) -> Result<CrossSection> {
    let changes = recipe.changes_of(name, road)?;
    match changes.last().map(|change| change.along.start).filter(|&start| start >= length) {
        None => Ok(CrossSection::changed(class, changes, length)),
        Some(start) => {
            Err(Failure::new(format!("a change of road `{name}` starts at {start} m, past its end"))
                .hint(format!("the road is {} m long", length.floor()))
                .of(Kind::Road.named(name)))
        }
    }
}

fn too_short(name: &Name) -> Failure {
    Failure::new(format!("the path of road `{name}` goes nowhere"))
        .hint(format!("give it two places at least {MIN_LENGTH} m apart"))
        .of(Kind::Road.named(name))
}

/// The distinct places of a road. Those on other roads are all kept, as they have no position yet.
fn path_of(name: &Name, road: &Road, recipe: &Recipe) -> Result<Vec<Waypoint>> {
    let waypoints = Waypoint::of_path(name, road, recipe)?;
    let runs = waypoints.chunk_by(|a, b| a.road.is_none() && b.road.is_none());
    let path: Vec<Waypoint> = runs.flat_map(|run| distinct(run.to_vec())).collect();
    if path.len() < 2 { Err(too_short(name)) } else { Ok(path) }
}

fn distinct(mut waypoints: Vec<Waypoint>) -> Vec<Waypoint> {
    waypoints.dedup_by(|later, kept| {
        let same = later.at.distance(kept.at) < SAME_PLACE;
        if same {
            (kept.z, kept.port) = (kept.z.or(later.z), kept.port.take().or(later.port.take()));
            kept.road = kept.road.take().or(later.road.take());
        }
        same
    });
    if waypoints.len() < 2 { waypoints } else { without_redundant(waypoints) }
}

/// Leaves out the points of a finely drawn path that add nothing to it. A lone pin, a port or a road always stays.
fn without_redundant(mut waypoints: Vec<Waypoint>) -> Vec<Waypoint> {
    let is_redundant = |waypoint: &Waypoint, beside: &Waypoint| {
        waypoint.at.distance(beside.at) < MIN_CORNER_SPACING
            && waypoint.port.is_none()
            && waypoint.road.is_none()
            && (waypoint.z.is_none() || beside.z.is_some())
    };
    let end = waypoints.split_off(waypoints.len() - 1);
    waypoints.dedup_by(|later, kept| is_redundant(later, kept));
    if matches!(&waypoints[..], [_, .., last] if is_redundant(last, &end[0])) {
        waypoints.pop();
    }
    waypoints.extend(end);
    waypoints
}

/// Each pinned place, at the nearest point of the line that is not before the pin of the place before it.
fn pins(line: &Curve, waypoints: &[Waypoint]) -> Vec<Pin> {
    if waypoints.iter().all(|waypoint| waypoint.z.is_none()) {
        return Vec::new();
    }
    /// How many pieces of the line can lie between two places: the exit from a port has the most.
    const LOOK_AHEAD: usize = 12;
    let pieces: Vec<(f64, &Segment)> = line.pieces().collect();
    let mut reached = 0;
    let mut pins = Vec::new();
    for (number, waypoint) in waypoints.iter().enumerate() {
        let miss =
            |at: usize| pieces[at].1.pose_at(pieces[at].1.nearest(waypoint.at)).at.distance(waypoint.at);
        let ahead = reached..pieces.len().min(reached + LOOK_AHEAD);
        let along = if number == 0 {
            0.0
        } else if number == waypoints.len() - 1 {
            line.length()
        } else {
            reached = ahead.min_by(|&a, &b| miss(a).total_cmp(&miss(b))).unwrap_or(reached);
            pieces[reached].0 + pieces[reached].1.nearest(waypoint.at)
        };
        pins.extend(waypoint.z.map(|z| Pin { along, z }));
    }
    pins.sort_by(|a, b| a.along.total_cmp(&b.along));
    pins
}
