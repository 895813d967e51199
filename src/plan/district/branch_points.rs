//! The places along a road at which grown streets may meet it.
//!
//! They are fixed before any street grows, and lie far enough apart for a junction at each. What grows on one side of
//! a road therefore cannot get in the way of what grows on the other, and a change stops at the next road.

use std::f64::consts::FRAC_PI_4;

use glam::DVec2;

use super::context::DistrictContext;
use super::layouts::StreetRole;
use super::spec::DistrictSpec;
use crate::base::geometry::{Segment, angle_between};
use crate::base::random::Seed;
use crate::plan::design_rules::{PlannedArm, ROAD_PER_JUNCTION_SIZE};

/// Radians by which a street may miss a right angle at a branch point.
pub(super) const MAX_SKEW: f64 = 0.3;
/// How much further apart they lie than a collector needs, so that a slightly wider road still has room.
const SPARE_SPACING: f64 = 1.05;

/// A place on a road at which a street may leave it or join it.
#[derive(Clone, Copy, Debug)]
pub struct BranchPoint {
    /// Metres along the road.
    pub along: f64,
    /// Decides everything about the streets that start here. It does not change when the road moves a little.
    pub seed: Seed,
}

/// The least metres between two of them.
pub(super) fn spacing(spec: &DistrictSpec) -> f64 {
    let road = PlannedArm::new(DVec2::Y, spec.class(StreetRole::Collector));
    let branch = PlannedArm::new(DVec2::from_angle(MAX_SKEW), spec.class(StreetRole::Street));
    SPARE_SPACING * ROAD_PER_JUNCTION_SIZE * spec.design.junction_size(road, branch)
}

/// Those of a generated street, counted from its start.
pub(super) fn from_start(context: &DistrictContext, length: f64, seed: Seed) -> Vec<BranchPoint> {
    let point =
        |number: u64| BranchPoint { along: number as f64 * context.branch_spacing, seed: seed.nth(number) };
    (1..).map(point).take_while(|point| point.along < length).collect()
}

/// Those of a road that was there before: where it crosses fixed lines that run roughly square to it. Unlike metres
/// along the road, these stay where they are when another part of it is edited.
pub(super) fn across_lattice(context: &DistrictContext, steps: &[Segment]) -> Vec<BranchPoint> {
    /// Spacings along one line that share a seed.
    const SEED_CELL: f64 = 4.0;
    let (centre, spacing, seed) = (context.centre, context.branch_spacing, context.spec.seed.of("branches"));
    let (mut points, mut along) = (Vec::new(), 0.0);
    for step in steps {
        let eighth =
            (angle_between(centre.direction, step.start.direction) / FRAC_PI_4).round().rem_euclid(4.0);
        let axis = DVec2::from_angle(eighth * FRAC_PI_4).rotate(centre.direction);
        let [from, to] = [step.start.at, step.end().at].map(|at| axis.dot(at - centre.at) / spacing);
        for line in from.min(to).floor() as i64 + 1..=from.max(to).floor() as i64 {
            let within = step.length * (line as f64 - from) / (to - from);
            let row = (axis.perp_dot(step.pose_at(within).at - centre.at) / (SEED_CELL * spacing)).round();
            points.push(BranchPoint {
                along: along + within,
                seed: seed.nth(eighth as u64).at(line, row as i64),
            });
        }
        along += step.length;
    }
    points.sort_by(|a, b| a.along.total_cmp(&b.along));
    points
}

/// The direction nearest to `wanted` in which a street may cross the line of a road at a branch point.
pub(super) fn squared(road: DVec2, wanted: DVec2) -> DVec2 {
    let square = road.perp() * road.perp_dot(wanted).signum();
    DVec2::from_angle(angle_between(square, wanted).clamp(-MAX_SKEW, MAX_SKEW)).rotate(square)
}
