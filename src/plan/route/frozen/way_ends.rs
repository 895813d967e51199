//! What each end of a frozen way stops at, and whether it still can.

use glam::DVec2;

use super::super::endpoint::{room_at_end, service_distance};
use super::super::reserved_ground::{RESERVED_MARGIN, describe};
use super::super::road_samples::SAMPLE_SPACING;
use super::super::route_builder::NearbyRoads;
use super::super::{SAME_PLACE, faults};
use super::obstruction::{Obstruction, end_points};
use super::{FrozenRoute, REACH};
use crate::base::geometry::Bounds;
use crate::plan::design_rules::WORLD_EDGE_TOLERANCE;
use crate::plan::{EndTreatment, Way, Waypoint};

/// One end of one of the route's ways.
#[derive(Clone, Copy)]
pub(super) struct FrozenEnd {
    pub way: usize,
    /// 0 at its start, and 1 at its end.
    pub side: usize,
}

impl FrozenRoute<'_> {
    /// The ends of a way that have lost their road, lie in a lake, or have no room for their turning loop.
    pub(super) fn end_obstructions(&self, way: usize, nearby: &NearbyRoads) -> Vec<Obstruction> {
        let of_side = |side: usize| {
            let cause = self.end_fault(FrozenEnd { way, side }, nearby)?;
            Some(Obstruction::of(&[end_points(&self.ways[way])[side]], cause))
        };
        (0..2).filter_map(of_side).collect()
    }

    fn end_fault(&self, end: FrozenEnd, nearby: &NearbyRoads) -> Option<String> {
        if self.is_joined(end) {
            return None;
        }
        let (at, outer) = (self.position(end), self.outer_place(end));
        let Some(place) = self.place_at(end) else {
            // Where the route's own last place has moved away, its frozen end stays.
            let was_joined = outer.is_none_or(|place| self.nearest_road(place.at).is_some());
            let is_left = outer.is_some_and(|place| place.road.is_some())
                || (was_joined && self.nearest_road(at).is_some());
            return is_left.then(|| "the road that it ended on has moved".into());
        };
        let is_at_place = at.distance(place.at) < SAME_PLACE;
        if is_at_place && self.land.water_level(at).is_some() && self.is_unusable(place) {
            return Some("open water is in its way".into());
        }
        if is_at_place && let Some(road) = self.road_beside(place, nearby) {
            return Some(format!("road `{}` passes its end without meeting it", road.name));
        }
        let inland = Bounds::of([DVec2::ZERO, self.land.lattice().size()]).grown(-WORLD_EDGE_TOLERANCE);
        let has_loop = self.ways[end.way].ends[end.side] == EndTreatment::Loop
            && outer.is_some_and(|outer| outer.at == place.at && outer.port.is_none())
            && inland.contains(at)
            && nearby.junctions.iter().all(|disc| disc.centre.distance(at) >= SAME_PLACE);
        let (reservation, _) =
            nearby.reserved.nearest(at, room_at_end(self.spec) - RESERVED_MARGIN).filter(|_| has_loop)?;
        Some(format!("{} is in the way of its turning loop", describe(reservation)))
    }

    /// A road that serves a place, so that a search would surely have ended on it: it is
    /// two-way, and no junction or end of a road is near.
    fn road_beside<'a>(&self, place: &Waypoint, nearby: &NearbyRoads<'a>) -> Option<&'a Way> {
        let is_near = |at: DVec2| at.distance(place.at) < REACH;
        let ends = nearby.ways.iter().flat_map(|laid| end_points(&laid.way)).map(|(_, end)| end.at);
        let is_plain = place.z.is_none()
            && place.port.is_none()
            && !ends.chain(nearby.junctions.iter().map(|disc| disc.centre)).any(is_near);
        let gaps = (nearby.ways.iter().map(|laid| &laid.way))
            .map(|way| (way, way.line.project(place.at).distance - way.section.max_extent()));
        let (road, gap) = gaps.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let reach = service_distance(0.0, self.spec.class.template.max_extent()) - SAMPLE_SPACING / 2.0;
        let can_share = !road.section.is_one_way() && !road.origin.is_drawn_by_preset();
        (is_plain && can_share && gap < reach).then_some(road)
    }

    /// Where a new road that replaces this end has to go.
    pub(super) fn goal(&self, end: FrozenEnd) -> Waypoint {
        let (at, outer) = (self.position(end), self.outer_place(end));
        let on_road = || {
            let (foot, _) = self.nearest_road(at)?;
            Some(Waypoint::at(foot)).filter(|foot| !self.is_unusable(foot))
        };
        let named_road = outer.filter(|place| place.road.is_some());
        (self.place_at(end).or(named_road).cloned().or_else(on_road)).unwrap_or_else(|| {
            outer.or_else(|| self.nearest_place(at)).map_or(Waypoint::at(at), Clone::clone)
        })
    }

    fn is_unusable(&self, place: &Waypoint) -> bool {
        faults::unusable_place(self.reader, place.at, self.land, &(self.terrain)()).is_some()
    }

    fn position(&self, end: FrozenEnd) -> DVec2 {
        end_points(&self.ways[end.way])[end.side].1.at
    }

    /// Whether it lies on an earlier road, or on another part of the route.
    fn is_joined(&self, end: FrozenEnd) -> bool {
        let (at, own) = (self.position(end), &self.ways[end.way]);
        let (half_width, length) = (own.section.max_extent(), own.line.length());
        let beyond = 2.0 * half_width;
        let rest =
            if end.side == 0 { own.line.slice(beyond, length) } else { own.line.slice(0.0, length - beyond) };
        let others =
            self.ways.iter().enumerate().filter(|(way, _)| *way != end.way).map(|(_, way)| &way.line);
        self.nearest_road(at).is_some_and(|(_, gap)| gap <= 0.0)
            || others
                .chain((length > beyond).then_some(&rest))
                .any(|line| line.project(at).distance <= half_width)
    }

    /// The route's first place or its last, if this is the end nearest to it along the route.
    fn outer_place(&self, end: FrozenEnd) -> Option<&Waypoint> {
        let places = &self.spec.waypoints;
        match end.side {
            0 => places.first().filter(|_| end.way == 0),
            _ => places.last().filter(|_| end.way + 1 == self.ways.len()),
        }
    }

    /// The place, other than a road, that it stops at. A place may have been moved clear of an edge or a building.
    fn place_at(&self, end: FrozenEnd) -> Option<&Waypoint> {
        let at = self.position(end);
        let (room, size) = (room_at_end(self.spec), self.land.lattice().size());
        let reserved = self.reader.reserved_within(Bounds::round(at, 2.0 * room));
        let is_cramped = at.min(size - at).min_element() < room || reserved.nearest(at, 2.0 * room).is_some();
        let is_near =
            |place: &&Waypoint| place.at.distance(at) < if is_cramped { 2.0 * room } else { SAME_PLACE };
        self.nearest_place(at).filter(is_near).filter(|place| place.road.is_none())
    }

    fn nearest_place(&self, to: DVec2) -> Option<&Waypoint> {
        self.spec.waypoints.iter().min_by(|a, b| a.at.distance(to).total_cmp(&b.at.distance(to)))
    }
}
