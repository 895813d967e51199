//! What is in the way of a frozen route. Each test is looser than the search, so a route just found passes them all.

use std::cell::LazyCell;
use std::f64::consts::TAU;
use std::ops::Range;

use glam::DVec2;

use super::super::cost_model::{MAX_OFFSHORE, WET_STEP};
use super::super::reserved_ground::describe;
use super::super::smooth::SLACK;
use super::{FrozenRoute, REACH, other_roads};
use crate::base::geometry::{Bounds, Pose};
use crate::plan::Way;

/// The most metres between the points at which a way is tested.
const STEP: f64 = 1.0;
/// Metres by which paving may lie outside the world, as it does at a gate.
const EDGE_TOLERANCE: f64 = 1.0;
/// Metres by which it may lie on reserved ground, which allows for rounding.
const RESERVED_TOLERANCE: f64 = 0.02;

/// A point of a way: the metres along it, and its pose.
pub(super) type WayPoint = (f64, Pose);

/// A stretch of a way that cannot stay.
pub(super) struct Obstruction {
    /// Metres along the way.
    pub stretch: Range<f64>,
    pub at: DVec2,
    /// Why, as a clause.
    pub cause: String,
}

impl Obstruction {
    /// Of one or more points in order.
    pub fn of(points: &[WayPoint], cause: String) -> Self {
        Self { stretch: points[0].0..points[points.len() - 1].0, at: points[points.len() / 2].1.at, cause }
    }
}

impl FrozenRoute<'_> {
    /// Those of one way, in the order of their ends.
    pub(super) fn obstructions(&self, number: usize) -> Vec<Obstruction> {
        let way = &self.ways[number];
        let points: Vec<WayPoint> = way.line.vertices_within(STEP).collect();
        let nearby = self.reader.roads_within(way.line.bounds().grown(REACH));
        let half_width = way.section.max_extent();
        let world = Bounds::of([DVec2::ZERO, self.land.lattice().size()]).grown(EDGE_TOLERANCE);
        let outside = runs(&points, |pose| {
            [half_width, -half_width].iter().any(|&left| !world.contains(pose.aside(left).at)).then_some(())
        });
        let reserved = runs(&points, |pose| {
            nearby.reserved.nearest(pose.at, half_width - RESERVED_TOLERANCE).map(|(it, _)| describe(it))
        });
        let mut found: Vec<Obstruction> = (outside.into_iter())
            .map(|(run, ())| Obstruction::of(run, "it would leave the world".into()))
            .chain(
                reserved.into_iter().map(|(run, what)| Obstruction::of(run, format!("{what} is in its way"))),
            )
            .chain(self.in_open_water(&points))
            .chain(other_roads::overlaps(way, &points, &nearby.ways))
            .chain(other_roads::foreign_junctions(self.spec, way, &points, &nearby.junctions))
            .chain(self.end_obstructions(number, &nearby))
            .collect();
        found.sort_by(|a, b| a.stretch.end.total_cmp(&b.stretch.end));
        found
    }

    /// The wet stretches with a part that is too far from any shore to bridge, and is no river.
    fn in_open_water(&self, points: &[WayPoint]) -> Vec<Obstruction> {
        let terrain = LazyCell::new(self.terrain);
        let is_open = |Pose { at, .. }: Pose| {
            !self.is_surely_bridged(at)
                && terrain.shore.sample(at) < -MAX_OFFSHORE - SLACK
                && !terrain.is_river(at)
        };
        let has_open_water = |wet: &[WayPoint]| {
            // The search looks at the water only so often.
            let mut open = runs(wet, |pose| is_open(pose).then_some(())).into_iter();
            open.any(|(run, ())| run[run.len() - 1].0 - run[0].0 > WET_STEP)
        };
        let wet = runs(points, |pose| self.land.water_level(pose.at).map(drop)).into_iter();
        wet.filter(|(run, ())| has_open_water(run))
            .map(|(run, ())| Obstruction::of(run, "open water is in its way".into()))
            .collect()
    }

    /// Whether the land alone shows that a wet point is near the shore, or in a river.
    fn is_surely_bridged(&self, at: DVec2) -> bool {
        const DIRECTIONS: u32 = 16;
        let mut round =
            (0..DIRECTIONS).map(|step| DVec2::from_angle(TAU * f64::from(step) / f64::from(DIRECTIONS)));
        round.any(|out| self.land.water_level(at + out * MAX_OFFSHORE).is_none())
            || self.land.streams.iter().any(|stream| stream.pose.at.distance(at) <= stream.half_width)
    }
}

/// Each run of points of which `test` finds the same, and what it finds.
pub(super) fn runs<T: PartialEq + Clone>(
    points: &[WayPoint],
    test: impl Fn(Pose) -> Option<T>,
) -> Vec<(&[WayPoint], T)> {
    let (found, mut rest): (Vec<_>, _) = (points.iter().map(|&(_, pose)| test(pose)).collect(), points);
    let of_run = |same: &[Option<T>]| Some((rest.split_off(..same.len())?, same[0].clone()?));
    found.chunk_by(|a, b| a == b).filter_map(of_run).collect()
}

/// The first point of a way and its last.
pub(super) fn end_points(way: &Way) -> [WayPoint; 2] {
    [(0.0, way.line.start()), (way.line.length(), way.line.end())]
}
