//! The height of every road and junction.
//!
//! The ground and water are sampled along each road, which gives the envelope of heights that it may take. The
//! junctions' planes are then solved together under those envelopes, and last each road's vertical alignment is
//! fitted between its two planes.

mod alignment;
mod bridge;
mod close_loops;
mod crossing;
mod envelope;
mod faults;
mod grade_graph;
mod ground_samples;
mod lines;
mod plane_constraints;
mod planes;
mod stations;
mod tilt;

use std::ops::Range;

use glam::DVec2;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use envelope::HeightEnvelope;
use ground_samples::GroundSamples;
use plane_constraints::PlaneConstraints;
use planes::JunctionPlane;

use super::ground::{BedCorrection, fit_lanes, margin};
use crate::bake::{JunctionIndex, Network, RoadIndex};
use crate::base::Issue;
use crate::base::ease::smoothstep;
use crate::land::Land;
use crate::recipe::{Crossing, GradeOptions};

/// Metres from the surface of a bridge deck to its underside.
pub const DECK_DEPTH: f64 = 0.5;
/// Metres from a junction over which a road's crossfall changes from that of the junction's plane to level.
const CROSSFALL_RUNOFF: f64 = 20.0;

/// The height of every road and junction.
#[derive(Debug, Default)]
pub struct Profile {
    /// The steepest rise along any road.
    pub max_grade: f64,
    /// `grade_infeasible`, `deep_earthwork` and `cell_too_coarse`.
    pub issues: Vec<Issue>,
    /// What keeps the lanes on the ground where the heightmap is coarse.
    pub(super) bed_corrections: Vec<BedCorrection>,
    roads: Vec<RoadProfile>,
    planes: Vec<JunctionPlane>,
    /// Whether each junction has water under it.
    over_water: Vec<bool>,
}

/// A bridge or ford, ramps included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Span")]
pub struct WaterSpan {
    /// How it crosses.
    pub kind: Crossing,
    /// Metres along the road's line at which it starts.
    pub start: f64,
    /// Metres along the road's line at which it ends.
    pub end: f64,
}

/// A point of vertical intersection: where a road's grade changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Knot {
    /// Metres along the road's line.
    pub along: f64,
    /// The height of the middle of the road.
    pub z: f64,
}

/// One road's vertical alignment, crossfall and water crossings.
#[derive(Debug, Default)]
struct RoadProfile {
    /// Two or more, ends included.
    knots: Vec<Knot>,
    /// The rise for each metre to the left, at the start and at the end.
    crossfalls: [f64; 2],
    spans: Vec<WaterSpan>,
    /// The parts on a bridge deck, in metres along.
    decks: Vec<Range<f64>>,
    /// The part of each deck under which the ground is not painted.
    unpainted: Vec<Range<f64>>,
    /// The part of each deck between its abutments.
    clear_spans: Vec<Range<f64>>,
    /// The parts in the water of a ford, in metres along.
    fords: Vec<Range<f64>>,
}

impl RoadProfile {
    fn length(&self) -> f64 {
        self.knots[self.knots.len() - 1].along
    }

    fn runoff_length(&self) -> f64 {
        CROSSFALL_RUNOFF.min(self.length())
    }

    fn height(&self, along: f64) -> f64 {
        let next = self.knots.partition_point(|knot| knot.along < along).clamp(1, self.knots.len() - 1);
        let (before, after) = (self.knots[next - 1], self.knots[next]);
        before.z
            + (after.z - before.z) * ((along - before.along) / (after.along - before.along)).clamp(0.0, 1.0)
    }

    fn crossfall(&self, along: f64) -> f64 {
        let fade = |distance: f64| smoothstep(1.0 - distance / self.runoff_length());
        self.crossfalls[0] * fade(along) + self.crossfalls[1] * fade(self.length() - along)
    }

    fn max_grade(&self) -> f64 {
        let grade = |pair: &[Knot]| (pair[1].z - pair[0].z).abs() / (pair[1].along - pair[0].along);
        self.knots.windows(2).map(grade).fold(0.0, f64::max)
    }
}

impl Profile {
    /// The height of a road's surface `along` its line and `left` of it. It is level across, except near a junction.
    #[inline]
    pub fn road_height(&self, road: RoadIndex, along: f64, left: f64) -> f64 {
        let road = &self.roads[road.get()];
        road.height(along) + left * road.crossfall(along)
    }

    /// The rise of a road's surface for each metre to the left.
    pub fn crossfall(&self, road: RoadIndex, along: f64) -> f64 {
        self.roads[road.get()].crossfall(along)
    }

    /// An upper bound on the change of crossfall for each metre, over a part of a road.
    pub(super) fn max_crossfall_change(&self, road: RoadIndex, along: &Range<f64>) -> f64 {
        /// The slope of a smoothstep at its middle.
        const STEEPEST: f64 = 1.5;
        let road = &self.roads[road.get()];
        let runoffs = road.crossfalls.into_iter().zip([along.start, road.length() - along.end]);
        let within = runoffs.filter(|&(_, distance)| distance < road.runoff_length());
        STEEPEST * within.map(|(crossfall, _)| crossfall.abs()).sum::<f64>() / road.runoff_length()
    }

    /// The heights of a road's middle, ends included. It is straight from each to the next.
    pub fn knots(&self, road: RoadIndex) -> &[Knot] {
        &self.roads[road.get()].knots
    }

    /// The height of a junction's plane.
    #[inline]
    pub fn junction_height(&self, junction: JunctionIndex, point: DVec2) -> f64 {
        self.planes[junction.get()].height(point)
    }

    /// Whether some of a junction is carried on a deck over water.
    pub fn is_over_water(&self, junction: JunctionIndex) -> bool {
        self.over_water[junction.get()]
    }

    /// A road's bridges and fords, in order.
    pub fn spans(&self, road: RoadIndex) -> &[WaterSpan] {
        &self.roads[road.get()].spans
    }

    /// The parts of a road's line that are carried on a bridge deck, abutments included.
    pub fn decks(&self, road: RoadIndex) -> &[Range<f64>] {
        &self.roads[road.get()].decks
    }

    /// The part of each deck under which the ground is not painted as road.
    pub(super) fn unpainted(&self, road: RoadIndex) -> &[Range<f64>] {
        &self.roads[road.get()].unpainted
    }

    /// The part of each deck between its abutments, where the ground is left alone.
    pub(super) fn clear_spans(&self, road: RoadIndex) -> &[Range<f64>] {
        &self.roads[road.get()].clear_spans
    }

    /// The parts of a road's line that stand in the water of a ford.
    pub fn fords(&self, road: RoadIndex) -> &[Range<f64>] {
        &self.roads[road.get()].fords
    }
}

/// Gives every road and junction its height. It copes with a network that has errors.
pub fn profile(options: &GradeOptions, land: &Land, network: &Network) -> Profile {
    let mut constraints = PlaneConstraints::all(options, land, network);
    let mut profile = solve(options, land, network, &constraints);
    let loops = close_loops::planes(network, &profile, margin(options, land.lattice().cell));
    if !loops.is_empty() {
        loops.into_iter().for_each(|(junction, plane)| constraints[junction].preferred = Some(plane));
        profile = solve(options, land, network, &constraints);
    }
    // No cell holds roads that overlap, or that run to a height they cannot reach.
    if !network.issues.iter().chain(&profile.issues).any(Issue::is_error) {
        let (corrections, issues) = fit_lanes(land, network, &profile);
        profile.bed_corrections = corrections;
        profile.issues.extend(issues);
    }
    profile
}

fn solve(
    options: &GradeOptions,
    land: &Land,
    network: &Network,
    all_constraints: &[PlaneConstraints],
) -> Profile {
    let mut all_samples: Vec<_> =
        network.roads.par_iter().map(|road| GroundSamples::of(road, land, all_constraints)).collect();
    // A round is repeated only after a ford has become a bridge, so the loop ends.
    loop {
        let envelopes: Vec<_> =
            all_samples.par_iter().map(|samples| HeightEnvelope::of(samples, options, land)).collect();
        let planes = planes::solve(network, all_constraints, &envelopes);
        let heights: Vec<_> =
            envelopes.par_iter().map(|envelope| alignment::heights(envelope, &planes)).collect();
        let converted = all_samples.iter_mut().zip(&heights).map(|(samples, z)| samples.convert_dry_fords(z));
        if converted.sum::<usize>() > 0 {
            continue;
        }
        let roads: Vec<_> = (all_samples.par_iter().zip(&heights))
            .map(|(samples, heights)| alignment::road_profile(samples, heights, &planes, options, land))
            .collect();
        let mut issues = faults::of_junctions(network, all_constraints, &planes);
        issues.extend(faults::of_roads(&all_samples, &heights, &roads));
        return Profile {
            max_grade: roads.iter().map(RoadProfile::max_grade).fold(0.0, f64::max),
            over_water: all_constraints.iter().map(|constraints| constraints.is_over_water).collect(),
            issues,
            bed_corrections: Vec::new(),
            roads,
            planes,
        };
    }
}
