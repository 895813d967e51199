//! The plane of every junction.
//!
//! A first solution lets each road keep climbing through its junctions. Each plane's tilt is fitted to that, and a
//! second solution finds the heights of the tilted planes.

use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::envelope::HeightEnvelope;
use super::grade_graph::{GradeGraph, HeightLimits};
use super::plane_constraints::PlaneConstraints;
use super::tilt;
use crate::bake::{BakedJunction, Network};

/// The weight of a pin in the fit of a tilt, where an arm has 1.
const PIN_WEIGHT: f64 = 1e5;
/// The weight of an arm whose height is nearly fixed by a pin or water further along.
const CONSTRAINED_WEIGHT: f64 = 300.0;
/// An arm within this many metres of its floor or ceiling counts as nearly fixed.
const CONSTRAINED_WITHIN: f64 = 0.5;
/// The weight of the ground's slope under a turning loop.
const GROUND_WEIGHT: f64 = 0.2;
/// The weight of a preferred plane, which yields only to an arm that is nearly fixed.
const PREFERRED_WEIGHT: f64 = 20.0;

/// The surface of a junction.
#[derive(Clone, Copy, Debug)]
pub(super) struct JunctionPlane {
    /// The junction's point.
    pub at: DVec3,
    /// The rise for each metre east and north.
    pub tilt: DVec2,
    /// Whether it has no paving, so that its road may leave at any grade.
    pub is_gate: bool,
}

impl JunctionPlane {
    #[inline]
    pub fn height(&self, point: DVec2) -> f64 {
        self.at.z + self.tilt.dot(point - self.at.xy())
    }
}

/// One end of a road, at a junction.
struct ArmHeight {
    /// From the junction's point.
    offset: DVec2,
    /// The road's limits and target here.
    limits: HeightLimits,
    /// The natural ground here.
    ground: f64,
    /// The junction at the road's other end.
    other: usize,
    /// How far this end may lie above or below that junction's point.
    max_difference: f64,
}

/// A junction with everything that its plane has to satisfy.
struct PlaneProblem<'a> {
    junction: &'a BakedJunction,
    constraints: &'a PlaneConstraints,
    arms: SmallVec<[ArmHeight; 4]>,
}

/// The plane of each junction.
pub(super) fn solve(
    network: &Network,
    all_constraints: &[PlaneConstraints],
    envelopes: &[HeightEnvelope],
) -> Vec<JunctionPlane> {
    let problems = plane_problems(network, all_constraints, envelopes);
    let mut graph = GradeGraph::level(network, |junction| all_constraints[junction].max_tilt);
    let mut limits: Vec<_> = problems
        .par_iter()
        .map(|problem| problem.limits(DVec2::ZERO, problem.constraints.max_tilt))
        .collect();
    graph.tighten(&mut limits);
    let heights = graph.solve(&limits);

    let tilts = problems
        .par_iter()
        .enumerate()
        .map(|(index, problem)| problem.fit_tilt(heights[index], &heights, &limits))
        .collect();
    let mut graph = GradeGraph::tilted(network, tilts, heights);
    let mut limits: Vec<_> =
        problems.par_iter().zip(&graph.tilts).map(|(problem, &tilt)| problem.limits(tilt, 0.0)).collect();
    graph.tighten(&mut limits);
    let heights = graph.solve(&limits);
    let plane = |((junction, z), tilt): ((&BakedJunction, f64), DVec2)| JunctionPlane {
        at: junction.at.extend(z),
        tilt,
        is_gate: junction.outline.is_empty(),
    };
    network.junctions.iter().zip(heights).zip(graph.tilts).map(plane).collect()
}

fn plane_problems<'a>(
    network: &'a Network,
    all_constraints: &'a [PlaneConstraints],
    envelopes: &[HeightEnvelope],
) -> Vec<PlaneProblem<'a>> {
    let problem = |(junction, constraints)| PlaneProblem { junction, constraints, arms: SmallVec::new() };
    let mut problems: Vec<_> = network.junctions.iter().zip(all_constraints).map(problem).collect();
    for (road, envelope) in network.roads.iter().zip(envelopes) {
        let junctions = [road.from.get(), road.to.get()];
        let offsets = [
            road.line.start().at - network.junctions[road.from].at,
            road.line.end().at - network.junctions[road.to].at,
        ];
        let climb = road.class.max_grade * road.line.length();
        for (end, station) in envelope.ends().into_iter().enumerate() {
            let other = junctions[1 - end];
            problems[junctions[end]].arms.push(ArmHeight {
                offset: offsets[end],
                limits: HeightLimits {
                    floor: envelope.floor[station],
                    ceiling: envelope.ceiling[station],
                    target: envelope.target[station],
                },
                ground: envelope.samples.ground[station].middle,
                other,
                max_difference: climb + all_constraints[other].max_tilt * offsets[1 - end].length(),
            });
        }
    }
    problems
}

impl PlaneProblem<'_> {
    /// The limits and target of the junction's point, if it has that tilt and its roads may climb across it at
    /// `inner_grade` besides.
    fn limits(&self, tilt: DVec2, inner_grade: f64) -> HeightLimits {
        let mut limits = HeightLimits { floor: self.constraints.floor, ceiling: f64::INFINITY, target: 0.0 };
        if limits.floor.is_finite() {
            let dips = self.junction.outline.iter().map(|&corner| tilt.dot(self.junction.at - corner));
            limits.floor += dips.fold(0.0, f64::max);
        }
        let pins = self.constraints.pins.iter().map(|pin| (pin.xy(), pin.z, pin.z));
        let arms = self.arms.iter().map(|arm| (arm.offset, arm.limits.floor, arm.limits.ceiling));
        for (offset, floor, ceiling) in pins.chain(arms) {
            let (rise, slack) = (tilt.dot(offset), inner_grade * offset.length());
            limits.floor = limits.floor.max(floor - rise - slack);
            limits.ceiling = limits.ceiling.min(ceiling - rise + slack);
        }
        let targets = self.arms.iter().map(|arm| {
            // Before it has a tilt, a junction follows the ground and is cut or filled as much as its arms are.
            let rise =
                if inner_grade > 0.0 { arm.ground - self.constraints.ground } else { tilt.dot(arm.offset) };
            arm.limits.target - rise
        });
        let pins = self.constraints.pins.iter().map(|pin| pin.z - tilt.dot(pin.xy()));
        let preferred = self.constraints.preferred.map(|plane| plane.at.z);
        limits.target = mean(pins).or(preferred).or_else(|| mean(targets)).unwrap_or(self.constraints.ground);
        limits
    }

    /// The tilt that suits the arms, given the first solution's `heights` and `all_limits`.
    fn fit_tilt(&self, height: f64, heights: &[f64], all_limits: &[HeightLimits]) -> DVec2 {
        let mut points: SmallVec<[_; 8]> =
            self.constraints.pins.iter().map(|&pin| (pin, PIN_WEIGHT)).collect();
        points.push((DVec3::Z * height, 1.0));
        for &ArmHeight { offset, limits, other, max_difference, .. } in &self.arms {
            let slack = self.constraints.max_tilt * offset.length();
            let z = limits
                .target
                .clamp(heights[other] - max_difference, heights[other] + max_difference)
                .clamp(height - slack, height + slack);
            let floor = limits.floor.max(all_limits[other].floor - max_difference);
            let ceiling = limits.ceiling.min(all_limits[other].ceiling + max_difference);
            let is_constrained = (z - floor).min(ceiling - z) < CONSTRAINED_WITHIN
                && all_limits[other].ceiling.min(limits.ceiling).is_finite();
            points.push((offset.extend(z), if is_constrained { CONSTRAINED_WEIGHT } else { 1.0 }));
        }
        let preferred = self.constraints.preferred.map(|plane| (plane.tilt, PREFERRED_WEIGHT));
        if let Some((slope, weight)) =
            preferred.or(self.constraints.ground_slope.map(|it| (it, GROUND_WEIGHT)))
        {
            let slope = slope.clamp_length_max(self.constraints.max_tilt);
            let rim = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]
                .map(|direction| direction * self.junction.size);
            points.extend(rim.map(|offset| (offset.extend(height + slope.dot(offset)), weight)));
        }
        tilt::fit(&points, self.constraints.max_tilt)
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> Option<f64> {
    let count = values.len();
    (count > 0).then(|| values.sum::<f64>() / count as f64)
}
