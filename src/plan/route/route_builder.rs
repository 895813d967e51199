//! A route as it grows span by span, and the roads that it has looked at.

use std::cell::Cell;
use std::sync::Arc;

use glam::DVec2;

use super::attempts::SearchEffort;
use super::endpoint::{WaypointRole, service_distance};
use super::laid_roads::{LaidRoads, ReservedDisc};
use super::laid_way::LaidWay;
use super::reserved_ground::ReservedGround;
use super::span::RouteSpan;
use super::{Route, RouteSpec, SAME_PLACE, TerrainCostGrid, faults};
use crate::base::geometry::{Bounds, Curve};
use crate::base::{Cancel, Issue};
use crate::land::Land;
use crate::plan::{EndTreatment, Pin, Way, Waypoint};
use crate::recipe::Ends;

/// The ways, declared junctions and reservations that touch a box.
#[derive(Default)]
pub(super) struct NearbyRoads<'a> {
    pub ways: Vec<&'a LaidWay>,
    pub junctions: Vec<ReservedDisc>,
    pub reserved: ReservedGround,
}

/// The new road so far, among the roads laid before it.
pub(super) struct RouteBuilder<'a> {
    pub spec: &'a RouteSpec,
    laid: &'a LaidRoads,
    /// The frozen parts of the route that stay.
    kept: LaidRoads,
    /// The route's own ways, but for the last, which may still grow.
    finished: LaidRoads,
    last: Option<LaidWay>,
    /// Holds every box that was asked about. Nothing outside it can have shaped the route.
    read: Cell<Bounds>,
}

impl<'a> RouteBuilder<'a> {
    pub fn new(spec: &'a RouteSpec, laid: &'a LaidRoads) -> Self {
        let (kept, finished) = Default::default();
        Self { spec, laid, kept, finished, last: None, read: Cell::new(Bounds::EMPTY) }
    }

    /// A builder for one more part of the route, among the parts that it has.
    pub fn branch<'w>(&self, kept: impl Iterator<Item = &'w Way>) -> Self {
        let mut branch = Self::new(self.spec, self.laid);
        kept.for_each(|way| branch.kept.add_drawn(way.clone()));
        branch
    }

    /// The new ways of such a builder. What it read counts as read by this one.
    pub fn merge(&self, branch: RouteBuilder) -> Vec<Way> {
        self.read.set(self.read.get().union(branch.read.get()));
        branch.finish(None).ways().cloned().collect()
    }

    /// Finds each span between the places, as far as there is a way.
    pub fn lay(
        &mut self,
        waypoints: &[Waypoint],
        land: &Land,
        terrain: &TerrainCostGrid,
        effort: SearchEffort,
        cancel: &Cancel,
    ) -> Result<(), Issue> {
        let mut waypoints: Vec<&Waypoint> = waypoints.iter().collect();
        waypoints.dedup_by(|a, b| a.at.distance(b.at) < SAME_PLACE);
        let unusable =
            waypoints.iter().find_map(|place| faults::unusable_place(self, place.at, land, terrain));
        unusable.map_or(Ok(()), Err)?;
        let (spec, sea, mut first) = (self.spec, land.sea, 0);
        for last in 1..waypoints.len() {
            let (from, to) = (waypoints[first], waypoints[last]);
            // The route then goes on from where its road stops, and not from a place that is only near there.
            if self.end_serves(from.at, to) {
                continue;
            }
            let general = |next: &&Waypoint| {
                ((from.at - to.at).normalize_or_zero() + (to.at - next.at).normalize()).normalize_or_zero()
            };
            let roles = [
                if first == 0 { WaypointRole::End } else { WaypointRole::Departure },
                waypoints.get(last + 1).map(general).map_or(WaypointRole::End, WaypointRole::Arrival),
            ];
            let span = RouteSpan { spec, terrain, sea, waypoints: [from, to], roles, route: self, cancel };
            let legs = span.find(effort);
            let legs = legs.map_err(|obstacle| faults::not_found(spec, [from.at, to.at], &obstacle, land))?;
            legs.into_iter().for_each(|leg| self.add(leg, [from, to]));
            first = last;
        }
        Ok(())
    }

    /// What lies in a box, the route's own ways included.
    pub fn roads_within(&self, bounds: Bounds) -> NearbyRoads<'_> {
        self.read.set(self.read.get().union(bounds));
        let earlier =
            [self.laid, &self.kept, &self.finished].into_iter().flat_map(|it| it.ways_within(bounds));
        let last = self.last.iter().filter(|way| way.bounds.overlaps(bounds));
        NearbyRoads {
            ways: earlier.map(|way| &**way).chain(last).collect(),
            junctions: self.laid.junctions_within(bounds).collect(),
            reserved: self.reserved_within(bounds),
        }
    }

    /// The ground in a box that the route has to keep off.
    pub fn reserved_within(&self, bounds: Bounds) -> ReservedGround {
        self.read.set(self.read.get().union(bounds));
        self.laid.reserved.closed_to(self.spec, bounds)
    }

    /// Adds a leg to the last way if it goes straight on from it, and otherwise as a way of its own.
    fn add(&mut self, line: Curve, waypoints: [&Waypoint; 2]) {
        let ends = [line.start().at, line.end().at];
        let (start, mut way) = match self.last.take_if(|last| last.leads_into(&line)) {
            Some(mut last) => {
                let start = last.length;
                last.extend(&line);
                (start, last)
            }
            None => (0.0, self.new_way(line)),
        };
        for ((waypoint, at), along) in waypoints.into_iter().zip(ends).zip([start, way.length]) {
            let is_reached = waypoint.at.distance(at) < 2.0 * self.spec.class.template.width();
            if let Some(z) = waypoint.z.filter(|_| is_reached) {
                way.pin(Pin { along, z }, SAME_PLACE);
            }
        }
        if let Some(before) = self.last.replace(way) {
            self.finished.add(Arc::new(before));
        }
    }

    /// Whether the new road stops at `stop`, near enough to serve a waypoint that needs no arm of its own.
    fn end_serves(&self, stop: DVec2, waypoint: &Waypoint) -> bool {
        let Some(end) = self.last.as_ref().map(|last| last.way.line.end().at) else { return false };
        let half_width = self.spec.class.template.max_extent();
        let is_junction = |disc: &ReservedDisc| disc.centre.distance(waypoint.at) < SAME_PLACE;
        end.distance(stop) < SAME_PLACE
            && end.distance(waypoint.at) <= service_distance(half_width, half_width)
            && waypoint.z.is_none()
            && waypoint.port.is_none()
            && !self.roads_within(Bounds::round(waypoint.at, SAME_PLACE)).junctions.iter().any(is_junction)
    }

    fn new_way(&self, line: Curve) -> LaidWay {
        let RouteSpec { name, class, origin, ends, .. } = self.spec;
        let end = if *ends == Ends::Open { EndTreatment::Open } else { EndTreatment::Loop };
        let way = Way::new(name.clone(), class.clone(), line, origin.clone());
        LaidWay::new(Way { ends: [end.clone(), end], ..way })
    }

    pub fn finish(self, issue: Option<Issue>) -> Route {
        let mut ways = self.finished.into_ways();
        ways.extend(self.last.map(Arc::new));
        Route { ways, issue, surroundings: self.laid.surroundings(self.read.get()) }
    }
}
