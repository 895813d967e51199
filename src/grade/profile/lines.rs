//! Polylines on the surface of roads and junctions, with a vertex only where they bend.

use std::ops::Range;

use glam::DVec3;

use super::alignment::KNOT_TOLERANCE;
use super::{Profile, RoadProfile};
use crate::bake::{BakedRoad, JunctionIndex, LaneIndex, Network, RoadIndex};
use crate::base::geometry::{Curve, Pose, Side};
use crate::recipe::{Direction, LaneSection};

/// Vertices closer than this many metres would have no clear heading once rounded, so they are merged.
const MIN_VERTEX_GAP: f64 = 0.12;

impl Profile {
    /// The distances along a road at which any line parallel to it needs a vertex, ends included.
    pub fn breaks(&self, network: &Network, road: RoadIndex) -> Vec<f64> {
        self.break_poses(network, road).into_iter().map(|(along, _)| along).collect()
    }

    /// [`Self::breaks`], each with the road's pose there.
    pub fn break_poses(&self, network: &Network, road: RoadIndex) -> Vec<(f64, Pose)> {
        let (profile, road) = (&self.roads[road.get()], &network.roads[road]);
        let mut grade_breaks = profile.grade_breaks(road).into_iter().peekable();
        let mut breaks = vec![(0.0, road.line.start())];
        for (start, segment) in road.line.pieces() {
            // The outer edge of an arc needs the most chords.
            let outside = Side::of(-segment.curvature);
            let edge = outside.sign() * road.section.edge(outside, start + segment.length / 2.0);
            let chords = segment.chords().max(segment.offset(edge).chords());
            for (along, pose) in segment.steps(chords) {
                while let Some(grade_break) =
                    grade_breaks.next_if(|&grade_break| grade_break < start + along - MIN_VERTEX_GAP)
                {
                    if breaks.last().is_some_and(|(last, _)| grade_break > last + MIN_VERTEX_GAP) {
                        breaks.push((grade_break, segment.pose_at(grade_break - start)));
                    }
                }
                breaks.push((start + along, pose));
            }
        }
        breaks
    }

    /// A line on a road's surface, `left` of its middle, within the tolerance of the output formats.
    pub fn road_line(&self, network: &Network, road: RoadIndex, left: f64) -> Vec<DVec3> {
        let point =
            |(along, pose): (f64, Pose)| pose.aside(left).at.extend(self.road_height(road, along, left));
        self.break_poses(network, road).into_iter().map(point).collect()
    }

    /// A line over part of a road's surface, whose lateral offset is some measure of the road's strips.
    pub fn strip_line(
        &self,
        network: &Network,
        index: RoadIndex,
        along: Range<f64>,
        left: impl Fn(&LaneSection) -> f64,
    ) -> Vec<DVec3> {
        let (road, mut breaks) = (&network.roads[index], self.break_poses(network, index));
        if along != (0.0..road.line.length()) {
            breaks.retain(|&(s, _)| along.start + MIN_VERTEX_GAP < s && s < along.end - MIN_VERTEX_GAP);
            breaks.insert(0, (along.start, road.line.pose_at(along.start)));
            breaks.push((along.end, road.line.pose_at(along.end)));
        }
        let point = |(s, pose): (f64, Pose)| {
            let left = road.section.span_at(s).measure(s, &left);
            pose.aside(left).at.extend(self.road_height(index, s, left))
        };
        breaks.into_iter().map(point).collect()
    }

    /// The middle of a lane, in the direction of travel.
    pub fn lane_line(&self, network: &Network, lane: LaneIndex) -> Vec<DVec3> {
        let lane = &network.lanes[lane];
        let along = network.roads[lane.road].extent_of(lane);
        let mut line =
            self.strip_line(network, lane.road, along, |lanes| lanes.lanes()[usize::from(lane.strip)].offset);
        if lane.direction == Direction::Backward {
            line.reverse();
        }
        line
    }

    /// A connector, on its junction's plane.
    pub fn connector_line(&self, junction: JunctionIndex, line: &Curve) -> impl Iterator<Item = DVec3> {
        let plane = self.planes[junction.get()];
        line.points().map(move |point| point.extend(plane.height(point)))
    }
}

impl RoadProfile {
    /// The distances, in order, at which the surface bends or leaves the land, or its strips change.
    fn grade_breaks(&self, road: &BakedRoad) -> Vec<f64> {
        let mut grade_breaks: Vec<_> =
            self.knots[1..self.knots.len() - 1].iter().map(|knot| knot.along).collect();
        grade_breaks.extend(
            self.decks
                .iter()
                .chain(&self.unpainted)
                .chain(&self.clear_spans)
                .chain(&self.fords)
                .flat_map(|part| [part.start, part.end]),
        );
        for (crossfall, (end, inward)) in self.crossfalls.into_iter().zip([(0.0, 1.0), (self.length(), -1.0)])
        {
            // The runoff lifts an edge along a cubic, whose second derivative is at most six times the lift. A chord
            // is off by an eighth of that, times the square of its share of the runoff.
            let lift = crossfall.abs() * road.section.at(end).max_extent();
            let steps =
                if lift > KNOT_TOLERANCE { (6.0 / 8.0 * lift / KNOT_TOLERANCE).sqrt().ceil() } else { 0.0 };
            grade_breaks.extend(
                (1..=steps as usize).map(|step| end + inward * self.runoff_length() * step as f64 / steps),
            );
        }
        grade_breaks.extend(road.section.breaks());
        grade_breaks.sort_by(f64::total_cmp);
        grade_breaks
    }
}
