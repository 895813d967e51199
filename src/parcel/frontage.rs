//! The sides of a face, from one street corner to the next, along which lots are strung.

use std::ops::Range;

use glam::DVec2;

use super::face::{Edge, Ring};
use crate::bake::RoadIndex;
use crate::base::geometry::Pose;

/// Metres between looks along a frontage.
const STRIDE: f64 = 4.0;
/// Metres to each side over which the direction of a frontage is taken, to smooth away kerbs.
const SMOOTHING: f64 = 4.0;

/// A line along the paving, with open ground on its left.
pub(super) struct Frontage {
    points: Vec<DVec2>,
    /// Metres from the start to each point.
    alongs: Vec<f64>,
    /// The road beside the edge that starts at each point.
    roads: Vec<RoadIndex>,
    /// Whether its start, and its end, is at a street corner.
    pub corners: [bool; 2],
}

/// The frontages of a ring.
pub(super) fn of(ring: &Ring) -> Vec<Frontage> {
    let count = ring.points.len();
    let first = ring.edges.iter().position(|edge| !matches!(edge, Edge::Front(_))).unwrap_or(0);
    let order: Vec<usize> = (first..first + count).map(|index| index % count).collect();
    let runs =
        order.split(|&index| !matches!(ring.edges[index], Edge::Front(_))).filter(|run| !run.is_empty());
    let frontage = |run: &[usize]| {
        let (before, after) = ((run[0] + count - 1) % count, (run[run.len() - 1] + 1) % count);
        let points: Vec<DVec2> = run.iter().chain([&after]).map(|&index| ring.points[index]).collect();
        let lengths = points.windows(2).scan(0.0, |along, pair| {
            *along += pair[0].distance(pair[1]);
            Some(*along)
        });
        let road = |&index: &usize| if let Edge::Front(road) = ring.edges[index] { Some(road) } else { None };
        Frontage {
            alongs: [0.0].into_iter().chain(lengths).collect(),
            roads: run.iter().filter_map(road).collect(),
            corners: [before, after].map(|index| ring.edges[index] == Edge::Corner),
            points,
        }
    };
    runs.map(frontage).collect()
}

impl Frontage {
    pub fn length(&self) -> f64 {
        self.alongs[self.alongs.len() - 1]
    }

    fn edge_at(&self, along: f64) -> usize {
        self.alongs.partition_point(|&start| start <= along).clamp(1, self.roads.len()) - 1
    }

    pub fn road(&self, along: f64) -> RoadIndex {
        self.roads[self.edge_at(along)]
    }

    pub fn point(&self, along: f64) -> DVec2 {
        let edge = self.edge_at(along);
        let share = (along - self.alongs[edge]) / (self.alongs[edge + 1] - self.alongs[edge]);
        self.points[edge].lerp(self.points[edge + 1], share.clamp(0.0, 1.0))
    }

    pub fn pose(&self, along: f64) -> Pose {
        let chord = self.point(along + SMOOTHING) - self.point(along - SMOOTHING);
        Pose { at: self.point(along), direction: chord.normalize_or(DVec2::X) }
    }

    /// The point `depth` metres back from the edge.
    pub fn behind(&self, along: f64, depth: f64) -> DVec2 {
        let edge = self.edge_at(along);
        let direction =
            (self.points[edge + 1] - self.points[edge]) / (self.alongs[edge + 1] - self.alongs[edge]);
        self.points[edge] + direction * (along - self.alongs[edge]) + direction.perp() * depth
    }

    /// Splits a range where the label of a place changes, and keeps the labelled parts.
    /// Each change is found to within a stride that has been halved this many times.
    pub fn split<T: Copy + PartialEq>(
        range: Range<f64>,
        halvings: u32,
        label: impl Fn(f64) -> Option<T>,
    ) -> Vec<(Range<f64>, T)> {
        let steps = ((range.end - range.start) / STRIDE).ceil().max(1.0);
        let (mut parts, mut start, mut current, mut last) =
            (Vec::new(), range.start, label(range.start), range.start);
        for step in 1..=steps as usize {
            let along = range.start + (range.end - range.start) * step as f64 / steps;
            let next = label(along);
            if next != current {
                let mut after = along;
                for _ in 0..halvings {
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
