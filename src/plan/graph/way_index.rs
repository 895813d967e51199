//! Finds where ways cross, touch and pass a point.

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::DVec2;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::SNAP_DISTANCE;
use crate::base::geometry::{Bounds, BoxIndex, Pose, Segment, Side};
use crate::base::{Failure, Result, limits};
use crate::plan::{Joins, Way};

/// Metres of way in one entry of the index, so that a long diagonal has no vast box.
const PIECE_LENGTH: f64 = 150.0;
/// The sine of the least angle at which an end on a sidewalk is heading into that road.
const MIN_ENTRY_SINE: f64 = 0.5;

/// The most pieces looked at round one point. With more, the roads overlap so badly that they are rejected anyway.
const MAX_PIECES_NEAR_POINT: usize = 256;

/// A point of a way.
#[derive(Clone, Copy, Debug)]
pub(super) struct WayStation {
    pub way: usize,
    pub along: f64,
}

/// Two points of ways that belong to one node.
pub(super) struct Intersection {
    pub stations: [WayStation; 2],
    pub at: DVec2,
}

/// Where a way comes closest to a point.
#[derive(Clone, Copy)]
pub(super) struct ClosestApproach {
    pub station: WayStation,
    pub pose: Pose,
    pub distance: f64,
}

/// A spatial index of the ways, in pieces short enough to have tight boxes.
pub(super) struct WayIndex<'a> {
    ways: &'a [&'a Way],
    pub lengths: Vec<f64>,
    pieces: Vec<(WayStation, Segment)>,
    index: BoxIndex,
}

impl<'a> WayIndex<'a> {
    pub(super) fn of(ways: &'a [&'a Way]) -> Self {
        let mut pieces = Vec::new();
        for (way, Way { line, .. }) in ways.iter().copied().enumerate() {
            for (start, segment) in line.pieces() {
                pieces.extend(
                    segment
                        .parts(PIECE_LENGTH)
                        .map(|(from, part)| (WayStation { way, along: start + from }, part)),
                );
            }
        }
        let paved = |(station, segment): &(WayStation, Segment)| {
            segment.bounds().grown(ways[station.way].section.max_extent())
        };
        let index = BoxIndex::new(pieces.iter().map(paved));
        Self { ways, lengths: ways.iter().map(|way| way.line.length()).collect(), pieces, index }
    }

    /// Every crossing, every end or sharp corner that lies on a road, and every explicit join.
    pub(super) fn intersections(&self) -> Result<Vec<Intersection>> {
        // The search stops as soon as it is over the limit, before the memory is taken.
        let found = AtomicUsize::new(0);
        let is_within_limit = |_: &Intersection| found.fetch_add(1, Ordering::Relaxed) < limits::CROSSINGS;
        let crossings = (0..self.pieces.len())
            .into_par_iter()
            .flat_map_iter(|piece| self.crossings(piece).take_while(is_within_limit));
        let geometric =
            (0..self.ways.len()).into_par_iter().filter(|&way| self.ways[way].joins == Joins::Geometric);
        let touches = geometric.flat_map_iter(|way| {
            let line = &self.ways[way].line;
            let ends = [(0.0, line.start()), (self.lengths[way], line.end())];
            let corners = line.kinks().map(|(along, at)| (along, Pose { at, direction: DVec2::ZERO }));
            ends.into_iter()
                .chain(corners)
                .flat_map(move |(along, pose)| self.touches(WayStation { way, along }, pose))
        });
        let mut intersections: Vec<_> = crossings.chain(touches).collect();
        intersections.extend(self.explicit_joins());
        if found.into_inner() <= limits::CROSSINGS {
            return Ok(intersections);
        }
        let longest = (0..self.ways.len()).max_by(|&a, &b| self.lengths[a].total_cmp(&self.lengths[b]));
        let failure =
            Failure::new(format!("the roads cross in more places than the limit of {}", limits::CROSSINGS));
        Err(Failure {
            origin: longest.map(|way| self.ways[way].origin.declaration.clone()),
            ..failure.hint("lay fewer roads")
        })
    }

    /// Each time that a way comes within `reach` of a point. That is given the way, the metres along it and the
    /// side that the point is on, and is at most `margin` beyond the paving.
    pub(super) fn approaches(
        &self,
        point: DVec2,
        margin: f64,
        reach: impl Fn(&Way, f64, Side) -> f64,
    ) -> SmallVec<[ClosestApproach; 8]> {
        let mut near: SmallVec<[usize; 8]> =
            self.index.touching(Bounds::round(point, margin)).take(MAX_PIECES_NEAR_POINT).collect();
        near.sort_unstable();
        let mut approaches: SmallVec<[ClosestApproach; 8]> = SmallVec::new();
        let mut last = None;
        for piece in near {
            let (start, segment) = &self.pieces[piece];
            let along = segment.nearest(point);
            let pose = segment.pose_at(along);
            let station = WayStation { along: start.along + along, ..*start };
            let reach = reach(self.ways[start.way], station.along, Side::of(pose.lateral_offset(point)));
            let approach = ClosestApproach { station, pose, distance: pose.at.distance(point) };
            if approach.distance > reach {
                continue;
            }
            // The way has not left the point's surroundings if the joint between two pieces is within them.
            let goes_on = last.replace(piece).is_some_and(|last| last + 1 == piece)
                && segment.start.at.distance(point) <= reach;
            match approaches.last_mut().filter(|before| goes_on && before.station.way == station.way) {
                Some(before) if approach.distance < before.distance => *before = approach,
                Some(_) => {}
                None => approaches.push(approach),
            }
        }
        approaches
    }

    /// Whether a station is at an end of its way.
    pub(super) fn is_end(&self, station: WayStation) -> bool {
        station.along < SNAP_DISTANCE || station.along > self.lengths[station.way] - SNAP_DISTANCE
    }

    /// Ties each explicit join to the first that has the same node.
    fn explicit_joins(&self) -> Vec<Intersection> {
        let (mut firsts, mut intersections) = (FxHashMap::default(), Vec::new());
        for (way, Way { joins, line, .. }) in self.ways.iter().enumerate() {
            let Joins::Explicit(joins) = joins else { continue };
            for join in joins {
                let station = WayStation { way, along: join.along };
                if let Some(&first) = firsts.get(&join.node) {
                    intersections
                        .push(Intersection { stations: [first, station], at: line.pose_at(join.along).at });
                } else {
                    firsts.insert(join.node, station);
                }
            }
        }
        intersections
    }

    fn crossings(&self, piece: usize) -> impl Iterator<Item = Intersection> {
        let (start, segment) = self.pieces[piece];
        let later = self.index.touching(segment.bounds()).filter(move |&other| {
            other > piece && meet_where_they_cross(self.ways[start.way], self.ways[self.pieces[other].0.way])
        });
        let intersections = later.flat_map(move |other| {
            let (other_start, other) = self.pieces[other];
            segment.crossings(&other).map(move |(here, there)| Intersection {
                stations: [
                    WayStation { along: start.along + here, ..start },
                    WayStation { along: other_start.along + there, ..other_start },
                ],
                at: segment.pose_at(here).at,
            })
        });
        intersections.filter(|Intersection { stations: [a, b], .. }| {
            (a.way != b.way || (a.along - b.along).abs() > SNAP_DISTANCE)
                && !self.is_end(*a)
                && !self.is_end(*b)
        })
    }

    /// What an end or a corner meets. It always meets itself, so that it becomes a node.
    fn touches(&self, station: WayStation, pose: Pose) -> impl Iterator<Item = Intersection> {
        let mut approaches = self.approaches(pose.at, 0.0, |way, along, side| way.section.edge(side, along));
        approaches.retain(|approach| {
            approach.station.way != station.way
                || (approach.station.along - station.along).abs() > SNAP_DISTANCE
        });
        let is_joined = approaches.iter().any(|approach| approach.distance < SNAP_DISTANCE);
        approaches.retain(|approach| {
            let heads_in = pose.direction.perp_dot(approach.pose.direction).abs() > MIN_ENTRY_SINE;
            let is_on = heads_in
                || approach.distance
                    <= self.ways[approach.station.way].section.at(approach.station.along).max_kerb();
            // An end that already coincides with another way must not also join the end of a third nearby.
            approach.distance < SNAP_DISTANCE || (is_on && !(is_joined && self.is_end(approach.station)))
        });
        let itself = (!self.is_end(station)).then_some(station);
        let met = approaches.into_iter().map(|approach| approach.station).chain(itself);
        met.map(move |other| Intersection { stations: [station, other], at: pose.at })
    }
}

fn meet_where_they_cross(first: &Way, second: &Way) -> bool {
    first.layer == second.layer && first.joins == Joins::Geometric && second.joins == Joins::Geometric
}
