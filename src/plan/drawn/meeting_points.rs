//! Rounds the corners of a path without cutting past the points at which other roads meet it.

use glam::DVec2;

use super::SAME_PLACE;
use super::closed_paths::{DrawnLegs, is_closed};
use super::corners::{merge_tight_corners, port_exit_corners, round_closing_corner, turn};
use crate::base::geometry::{Bounds, BoxIndex, Corner, Curve, Pose, polygon, round_corners};
use crate::base::{Kind, Name, Origin, StampPath};
use crate::plan::graph::CAPTURE_DISTANCE;
use crate::plan::{DesignRules, EndTreatment, Waypoint};
use crate::recipe::{Ends, Recipe, RoadClass};

/// The points at which roads will meet: declared junctions, and the places of every path.
pub(super) struct MeetingPoints<'a> {
    recipe: &'a Recipe,
    points: Vec<MeetingPoint>,
    index: BoxIndex,
    ports: Vec<&'a Name>,
    port_index: BoxIndex,
    legs: DrawnLegs,
}

struct MeetingPoint {
    at: DVec2,
    /// The road and the place in its path; none for a junction.
    place: Option<(usize, usize)>,
    /// Whether it is a junction or the end of a path, which meets a road that merely passes it.
    joins_passing_roads: bool,
}

impl<'a> MeetingPoints<'a> {
    pub(super) fn of(recipe: &'a Recipe, paths: &[Vec<Waypoint>]) -> Self {
        let junctions = recipe.junctions.values().map(|junction| MeetingPoint {
            at: junction.at.xy,
            place: None,
            joins_passing_roads: true,
        });
        let places = paths.iter().enumerate().flat_map(|(road, waypoints)| {
            // A place on a road is found from that road's line, so it cannot shape it.
            let known = waypoints.iter().enumerate().filter(|(_, waypoint)| waypoint.road.is_none());
            known.map(move |(place, waypoint)| MeetingPoint {
                at: waypoint.at,
                place: Some((road, place)),
                joins_passing_roads: place == 0 || place + 1 == waypoints.len(),
            })
        });
        let has_corners = paths.iter().any(|waypoints| waypoints.len() > 2);
        let points: Vec<MeetingPoint> =
            if has_corners { junctions.chain(places).collect() } else { Vec::new() };
        Self {
            recipe,
            index: BoxIndex::new(points.iter().map(|point| Bounds::round(point.at, 0.0))),
            points,
            legs: DrawnLegs::of(recipe, paths),
            ports: recipe.ports.keys().collect(),
            port_index: BoxIndex::new(recipe.ports.values().map(|port| Bounds::round(port.at.xy, 0.0))),
        }
    }

    /// The points within reach of a box, other than the given place of a road and its neighbours.
    fn near(
        &self,
        bounds: Bounds,
        road: usize,
        place: usize,
        waypoints: &[Waypoint],
    ) -> impl Iterator<Item = &MeetingPoint> {
        /// A path that comes back to a point after this many places meets itself there.
        const MIN_LOOP_PLACES: usize = 3;
        let lap = is_closed(waypoints).then(|| waypoints.len() - 1);
        let places_to = move |at: usize| {
            let apart = at.abs_diff(place);
            lap.map_or(apart, |lap| apart.min(lap - apart))
        };
        let foreign = move |point: &&MeetingPoint| {
            point.place.is_none_or(|(other, at)| other != road || places_to(at) >= MIN_LOOP_PLACES)
        };
        self.index.touching(bounds.grown(CAPTURE_DISTANCE)).map(|at| &self.points[at]).filter(foreign)
    }

    /// The path of the road with that number, with its corners rounded and its ends led out of any ports.
    pub(super) fn rounded_line(
        &self,
        road: usize,
        origin: &Origin,
        waypoints: &[Waypoint],
        class: &RoadClass,
    ) -> Option<Curve> {
        let min_radius = class.template.min_centre_radius(DesignRules::of(self.recipe).min_radius);
        let radius = class.radius.max(min_radius);
        let mut corners: Vec<Corner> =
            waypoints.iter().map(|waypoint| Corner { at: waypoint.at, radius }).collect();
        for (place, corner) in corners.iter_mut().enumerate().take(waypoints.len() - 1).skip(1) {
            let allowed = self.radius_at(road, place, waypoints, radius);
            corner.radius = if allowed < min_radius { 0.0 } else { allowed };
        }
        merge_tight_corners(&mut corners, min_radius);
        if is_closed(waypoints) && self.is_alone_at_start(road, waypoints) {
            round_closing_corner(&mut corners, self.radius_at(road, 0, waypoints, radius), min_radius);
        }
        // The far end is dealt with first, and each pass turns the path round.
        for waypoint in [&waypoints[waypoints.len() - 1], &waypoints[0]] {
            corners.reverse();
            if let Some((_, direction)) =
                waypoint.port.as_ref().filter(|(port, _)| !self.is_inside(origin, port))
            {
                let lead = port_exit_corners(
                    Pose { at: waypoint.at, direction: *direction },
                    corners[1].at,
                    radius,
                    min_radius,
                );
                corners.splice(1..1, lead);
            }
        }
        round_corners(corners)
    }

    /// Whether no port lies at the start of a closed path, and no road passes over it.
    fn is_alone_at_start(&self, road: usize, waypoints: &[Waypoint]) -> bool {
        let at = waypoints[0].at;
        self.port_index.touching(Bounds::round(at, CAPTURE_DISTANCE)).next().is_none()
            && !self.legs.pass_over_start(road, waypoints)
    }

    /// The widest arc, up to `wanted`, that keeps a corner from cutting past what meets the path near it.
    fn radius_at(&self, road: usize, place: usize, waypoints: &[Waypoint], wanted: f64) -> f64 {
        /// The most metres from a corner that are searched.
        const MAX_SEARCH: f64 = 200.0;
        if waypoints[place].road.is_some() {
            return 0.0;
        }
        // The first place is a corner only where the path closes.
        let [before, at, after] = [place.checked_sub(1).unwrap_or(waypoints.len() - 2), place, place + 1]
            .map(|place| waypoints[place].at);
        let tangent_per_radius = libm::tan(turn(before, at, after).abs() / 2.0);
        let reach =
            (wanted * tangent_per_radius).min(at.distance(before)).min(at.distance(after)).min(MAX_SEARCH);
        let allowed = |point: &MeetingPoint| {
            let distance = point.at.distance(at);
            let is_on = |end: DVec2| {
                polygon::nearest_on_edge(at, end, point.at).distance(point.at) <= CAPTURE_DISTANCE
            };
            // Where an arc has come this far, it has left its leg by half the capture distance.
            let is_cut_off = reach - distance > (CAPTURE_DISTANCE * reach / tangent_per_radius).sqrt();
            if distance <= CAPTURE_DISTANCE {
                0.0
            } else if point.joins_passing_roads && is_cut_off && (is_on(before) || is_on(after)) {
                distance / tangent_per_radius
            } else {
                wanted
            }
        };
        self.near(Bounds::round(at, reach), road, place, waypoints).map(allowed).fold(wanted, f64::min)
    }

    /// What an end of a road becomes. A preset's road that ends at one of its ports waits there to be connected.
    pub(super) fn end_treatment(&self, road: &Origin, at: DVec2, ends: Ends) -> EndTreatment {
        let ports = self.port_index.touching(Bounds::round(at, SAME_PLACE)).map(|port| self.ports[port]);
        let outermost = ports
            .filter(|port| self.is_inside(road, port))
            .min_by_key(|port| (self.stamp_of(port).depth(), *port));
        match (outermost, ends) {
            (Some(port), _) => EndTreatment::Port(port.clone()),
            (None, Ends::Open) => EndTreatment::Open,
            (None, Ends::Loop) => EndTreatment::Loop,
        }
    }

    /// Whether a road belongs to the stamp that a port leads out of.
    fn is_inside(&self, road: &Origin, port: &Name) -> bool {
        let stamp = self.stamp_of(port);
        stamp.depth() > 0 && road.stamp.is_within(&stamp)
    }

    fn stamp_of(&self, port: &Name) -> StampPath {
        self.recipe.origin(Kind::Port.named(port)).stamp
    }
}
