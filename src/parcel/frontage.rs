//! The sides of a face, from one street corner to the next, which lots front.

use std::ops::Range;

use glam::DVec2;

use super::face::{KerbEdge, KerbRing};
use crate::bake::RoadIndex;
use crate::base::geometry::Pose;

/// Metres between samples along a frontage.
const SAMPLE_SPACING: f64 = 4.0;
/// Metres to each side over which the direction of a frontage is taken, to smooth away kerbs.
const SMOOTHING: f64 = 4.0;

/// A line along the paving, with open ground on its left.
pub(super) struct Frontage {
    points: Vec<DVec2>,
    /// Metres from the start to each point.
    stations: Vec<f64>,
    /// The road beside the edge that starts at each point.
    roads: Vec<RoadIndex>,
    /// Whether its start, and its end, is at a street corner.
    pub corners: [bool; 2],
}

/// The frontages of a ring.
pub(super) fn of(ring: &KerbRing) -> Vec<Frontage> {
    let count = ring.points.len();
    let first = ring.edges.iter().position(|edge| !matches!(edge, KerbEdge::Front(_))).unwrap_or(0);
    let order: Vec<usize> = (first..first + count).map(|index| index % count).collect();
    let runs =
        order.split(|&index| !matches!(ring.edges[index], KerbEdge::Front(_))).filter(|run| !run.is_empty());
    let frontage = |run: &[usize]| {
        let (before, after) = ((run[0] + count - 1) % count, (run[run.len() - 1] + 1) % count);
        let points: Vec<DVec2> = run.iter().chain([&after]).map(|&index| ring.points[index]).collect();
        let lengths = points.windows(2).scan(0.0, |along, pair| {
            *along += pair[0].distance(pair[1]);
            Some(*along)
        });
        let road =
            |&index: &usize| if let KerbEdge::Front(road) = ring.edges[index] { Some(road) } else { None };
        Frontage {
            stations: [0.0].into_iter().chain(lengths).collect(),
            roads: run.iter().filter_map(road).collect(),
            corners: [before, after].map(|index| ring.edges[index] == KerbEdge::Corner),
            points,
        }
    };
    runs.map(frontage).collect()
}

impl Frontage {
    pub fn length(&self) -> f64 {
        self.stations[self.stations.len() - 1]
    }

    /// The index of the edge that is `along` metres from the start.
    fn edge_at(&self, along: f64) -> usize {
        self.stations.partition_point(|&start| start <= along).clamp(1, self.roads.len()) - 1
    }

    pub fn road(&self, along: f64) -> RoadIndex {
        self.roads[self.edge_at(along)]
    }

    pub fn point(&self, along: f64) -> DVec2 {
        let edge = self.edge_at(along);
        let share = (along - self.stations[edge]) / (self.stations[edge + 1] - self.stations[edge]);
        self.points[edge].lerp(self.points[edge + 1], share.clamp(0.0, 1.0))
    }

    /// The point `along` metres from the start, with a smoothed direction.
    pub fn pose(&self, along: f64) -> Pose {
        let chord = self.point(along + SMOOTHING) - self.point(along - SMOOTHING);
        Pose { at: self.point(along), direction: chord.normalize_or(DVec2::X) }
    }

    /// The point `depth` metres back from the edge.
    pub fn behind(&self, along: f64, depth: f64) -> DVec2 {
        let edge = self.edge_at(along);
        let direction =
            (self.points[edge + 1] - self.points[edge]) / (self.stations[edge + 1] - self.stations[edge]);
        self.points[edge] + direction * (along - self.stations[edge]) + direction.perp() * depth
    }

    /// The metres along it at which it crosses a lattice of lines `spacing` apart, leaving out those within `gap` of
    /// the one before. They stay where they are whatever happens to the rest of the street.
    pub fn lattice_crossings(&self, spacing: f64, gap: f64) -> Vec<f64> {
        let mut crossings = Vec::new();
        for (ends, stations) in self.points.windows(2).zip(self.stations.windows(2)) {
            let axis = (ends[1] - ends[0]).abs().max_position();
            let [from, to] = [ends[0][axis] / spacing, ends[1][axis] / spacing];
            let lines = from.min(to).floor() as i64 + 1..=from.max(to).floor() as i64;
            crossings.extend(
                lines.map(|line| {
                    stations[0] + (stations[1] - stations[0]) * (line as f64 - from) / (to - from)
                }),
            );
        }
        crossings.sort_by(f64::total_cmp);
        let mut before = f64::NEG_INFINITY;
        crossings.retain(|&along| along - std::mem::replace(&mut before, along) >= gap);
        crossings
    }

    /// Splits a range where the label of a place changes, and keeps the labelled parts.
    /// Each change is found between two samples, and refined by this many bisections.
    pub fn split<T: Copy + PartialEq>(
        range: Range<f64>,
        bisections: u32,
        label: impl Fn(f64) -> Option<T>,
    ) -> Vec<(Range<f64>, T)> {
        let steps = ((range.end - range.start) / SAMPLE_SPACING).ceil().max(1.0);
        let (mut parts, mut start, mut current, mut last) =
            (Vec::new(), range.start, label(range.start), range.start);
        for step in 1..=steps as usize {
            let along = range.start + (range.end - range.start) * step as f64 / steps;
            let next = label(along);
            if next != current {
                let mut after = along;
                for _ in 0..bisections {
                    let middle = last.midpoint(after);
                    *if label(middle) == current { &mut last } else { &mut after } = middle;
                }
                parts.extend(current.map(|label| (start..last, label)));
                (start, current) = (after, next);
            }
            last = along;
        }
        parts.extend(current.map(|label| (start..range.end, label)));
        parts
    }
}
