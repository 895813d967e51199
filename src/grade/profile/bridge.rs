//! How far a bridge's deck and abutments reach.

use std::f64::consts::SQRT_2;
use std::ops::Range;

use super::ground_samples::GroundSamples;
use crate::base::geometry::{Bounds, Pose, Side};
use crate::grade::{ground, water};
use crate::land::Land;
use crate::recipe::GradeOptions;

/// A deck continues over dry land while the road is more than this many metres above it.
const VIADUCT_HEIGHT: f64 = 3.0;

/// The parts of one bridge in metres along its road, each within the one before.
pub(super) struct BridgeParts {
    pub deck: Range<f64>,
    /// Where the ground is not painted as road. The paint runs on under each end of the deck, so that it has not yet
    /// faded where the deck takes over.
    pub unpainted: Range<f64>,
    /// The part between the abutments.
    pub clear_span: Range<f64>,
}

/// A road with its heights solved, and the land that it bridges.
pub(super) struct BridgeSite<'a> {
    pub samples: &'a GroundSamples<'a>,
    pub heights: &'a [f64],
    pub options: &'a GradeOptions,
    pub land: &'a Land,
    /// Whether the road starts, and ends, at the edge of the world.
    pub is_gate: [bool; 2],
}

impl BridgeSite<'_> {
    /// The bridge over a crossing, which keeps within `room`.
    ///
    /// A bed reaches a margin past its paving so that it is level on the drawn mesh. At a bridge that margin lies
    /// under the deck, as an abutment.
    pub fn parts(&self, crossing: &Range<f64>, room: Range<f64>) -> BridgeParts {
        let (along, reach) = (&self.samples.along, self.options.reach.get());
        let within_reach = room.start.max(crossing.start - reach)..room.end.min(crossing.end + reach);
        let clear = self.extend(crossing, &within_reach, |station| {
            self.heights[station] - self.samples.ground[station].highest > VIADUCT_HEIGHT
        });
        let margin = ground::margin(self.options, self.samples.cell);
        let grown = |part: &Range<f64>, by: f64| room.start.max(part.start - by)..room.end.min(part.end + by);
        let abutted = grown(&clear, margin);
        let dry = self.extend(&abutted, &within_reach, |station| self.mesh_dips_to_water(station));
        let unpainted = grown(&(dry.start.min(abutted.start)..dry.end.max(abutted.end)), 0.0);
        // Where the room is short, an abutment takes what dry ground there is from the span.
        let (mut start, mut end) = (clear.start, clear.end);
        if !self.is_gate[0] || unpainted.start > 0.0 {
            start = start.max(unpainted.start + margin).min(unpainted.end);
        }
        if !self.is_gate[1] || unpainted.end < along[along.len() - 1] {
            end = end.min(unpainted.end - margin);
        }
        let deck = grown(&unpainted, SQRT_2 * self.samples.cell);
        BridgeParts { deck, unpainted, clear_span: start..end.max(start) }
    }

    /// A part of the road, extended within `room` over the stations for which `holds` is true.
    fn extend(&self, part: &Range<f64>, room: &Range<f64>, holds: impl Fn(usize) -> bool) -> Range<f64> {
        let along = &self.samples.along;
        let holds = |&station: &usize| (room.start..=room.end).contains(&along[station]) && holds(station);
        let (first, last) = self.samples.within(part).into_inner();
        let first = (0..first).rev().take_while(holds).last().unwrap_or(first);
        let last = (last + 1..along.len()).take_while(holds).last().unwrap_or(last);
        along[first]..along[last]
    }

    /// Whether a square of the drawn mesh under the carriageway, just before or after a station, reaches into water,
    /// where it cannot be levelled.
    fn mesh_dips_to_water(&self, station: usize) -> bool {
        let Some(levels) = &self.land.water else { return false };
        let (road, along) = (self.samples.road, self.samples.along[station]);
        let square = self.samples.cell * f64::from(self.options.mesh_step.get());
        let (pose, kerb) = (road.line.pose_at(along), road.section.at(along).max_kerb());
        let steps = (kerb / self.samples.cell).ceil().max(1.0);
        let across = |pose: Pose| {
            let lefts = (0..=steps as usize).map(move |step| kerb * step as f64 / steps);
            lefts.flat_map(move |left| Side::BOTH.map(|side| pose.aside(side.sign() * left).at))
        };
        let nearby = [-1.0, 0.0, 1.0]
            .map(|ahead| Pose { at: pose.at + pose.direction * ahead * self.samples.spacing, ..pose });
        nearby.into_iter().flat_map(across).any(|at| {
            let min = (at / square).floor() * square;
            let corners = [min, min.with_x(min.x + square), min.with_y(min.y + square), min + square];
            let is_wet =
                |corner| water::highest_in(levels, Bounds::round(corner, self.samples.cell / 2.0)).is_some();
            corners.into_iter().any(is_wet)
        })
    }
}
