//! Cuts out the parts of streets, and the roundabouts, that something is in the way of.

use glam::DVec2;

use super::clearance::RoadClearance;
use super::faults::{self, FAULT_REACH, FaultClearing};
use super::joint_network::JointNetwork;
use super::{FittedStreets, FittingSite};
use crate::land::RiverSample;
use crate::plan::Way;
use crate::plan::displaced::{Displacement, DisplacementCause};
use crate::plan::district::ground::{MAX_SPAN, SHORE_CLEARANCE};
use crate::plan::district::layouts::StreetRole;
use crate::plan::way_parts::WaySample;

/// Metres between paving and reserved ground.
const RESERVED_MARGIN: f64 = 1.0;
/// The sine of the least angle between a bridge and its river: 25 degrees.
const MIN_BRIDGE_SINE: f64 = 0.42;
/// The most places along a bridge at which that angle is taken.
const BRIDGE_TESTS: usize = 7;

/// Everything that can be in a street's way.
pub(super) struct Obstructions<'a> {
    pub site: &'a FittingSite<'a>,
    pub network: &'a JointNetwork,
    pub clearance: RoadClearance<'a>,
}

/// What is left of some streets, and where and why the frozen ones were cut.
pub(super) struct CutStreets {
    pub parts: Vec<Way>,
    pub causes: Vec<(DVec2, DisplacementCause)>,
}

impl Obstructions<'_> {
    /// `None` if nothing has to be cut.
    pub fn cut(self, streets: &FittedStreets) -> Option<CutStreets> {
        let clearings = faults::clearings(self.site, &streets.ways);
        let (mut parts, mut frozen_causes, mut was_cut) = (Vec::new(), Vec::new(), false);
        for (number, (way, clearings)) in streets.ways.iter().zip(&clearings).enumerate() {
            let samples: Vec<WaySample> = way.samples().collect();
            let causes = self.causes(number, way, &samples, clearings, streets);
            was_cut |= causes.iter().any(Option::is_some);
            let mut is_kept = causes.iter().map(Option::is_none);
            parts.extend(way.parts_where(|_| is_kept.next() == Some(true)));
            let frozen = samples
                .iter()
                .zip(causes)
                .filter(|(sample, _)| self.site.frozen.contains(&way.name, sample.station()));
            frozen_causes.extend(frozen.filter_map(|(sample, cause)| Some((sample.pose.at, cause?))));
        }
        was_cut.then_some(CutStreets { parts, causes: frozen_causes })
    }

    /// Why each sample of a way has to go, if it does.
    fn causes(
        &self,
        number: usize,
        way: &Way,
        samples: &[WaySample],
        clearings: &[FaultClearing],
        streets: &FittedStreets,
    ) -> Vec<Option<DisplacementCause>> {
        let half_width = way.section.max_extent();
        let blocker = |sample: &WaySample, radius: f64| {
            let at = sample.pose.at;
            let clearing =
                || clearings.iter().find(|clearing| clearing.fault.at.distance(at) < clearing.radius);
            (self.site.obstacle(at, radius))
                .or_else(|| {
                    self.clearance.conflict(number, way, sample, radius).map(DisplacementCause::Declared)
                })
                .or_else(|| clearing().map(|clearing| clearing.fault.cause.clone()))
        };
        let mut causes: Vec<_> = samples.iter().map(|sample| blocker(sample, half_width)).collect();
        self.mark_water(number, way, samples, &mut causes);
        // A dead end that has no room for its turning loop loses its tip, and so becomes loose.
        let radius = self.site.context.spec.design.turning_loop_radius(&way.class.template);
        for ((tip, node), index) in
            way.tips().into_iter().zip(self.network.tips(number)).zip([0, samples.len() - 1])
        {
            if causes[index].is_none() && self.network.degree(node) == 1 && streets.dead_ends.contains(tip.at)
            {
                let is_wet = !self.site.context.land.is_dry_round(tip.at, radius);
                causes[index] = blocker(&WaySample { pose: tip, ..samples[index] }, radius)
                    .or(is_wet.then_some(DisplacementCause::Water));
            }
        }
        causes
    }

    /// Marks the wet samples of a way, except where it bridges a river between two junctions.
    fn mark_water(
        &self,
        number: usize,
        way: &Way,
        samples: &[WaySample],
        causes: &mut [Option<DisplacementCause>],
    ) {
        let (land, half_width) = (self.site.context.land, way.section.max_extent());
        if land.water.is_none() {
            return;
        }
        let is_wet: Vec<bool> =
            samples.iter().map(|sample| !land.is_dry_round(sample.pose.at, half_width)).collect();
        let mut first = 0;
        for run in is_wet.chunk_by(|a, b| a == b) {
            let indexes = first..first + run.len();
            first = indexes.end;
            if !run[0] {
                continue;
            }
            let wet = &samples[indexes.clone()];
            let stations =
                wet[0].from - way.stations().start..=wet[wet.len() - 1].to - way.stations().start + 1e-6;
            let crosses = |sample: &WaySample, stream: &RiverSample| {
                stream.pose.at.distance(sample.pose.at) <= stream.half_width + 2.0 * SHORE_CLEARANCE
                    && stream.pose.direction.perp_dot(sample.pose.direction).abs() >= MIN_BRIDGE_SINE
            };
            // A curved bridge may run with the river at its middle.
            let mut tested = wet.iter().step_by(wet.len().div_ceil(BRIDGE_TESTS));
            let is_bridge = stations.end() - stations.start()
                <= MAX_SPAN + 4.0 * (half_width + SHORE_CLEARANCE)
                && !self.network.nodes_along(number).any(|(along, _)| stations.contains(&along))
                && tested.any(|sample| land.streams.iter().any(|stream| crosses(sample, stream)));
            if !is_bridge {
                causes[indexes].fill(Some(DisplacementCause::Water));
            }
        }
    }
}

impl FittingSite<'_> {
    /// The world's edge or the reserved ground that paving of this radius would touch.
    fn obstacle(&self, at: DVec2, radius: f64) -> Option<DisplacementCause> {
        /// Metres by which a street that joins a road at the edge may pass it between two of its steps.
        const EDGE_TOLERANCE: f64 = 1.0;
        if at.min(self.context.land.lattice().size() - at).min_element() < radius - EDGE_TOLERANCE {
            return Some(DisplacementCause::WorldEdge);
        }
        let reserved =
            (!self.reserved.is_empty()).then(|| self.reserved.nearest(at, radius + RESERVED_MARGIN))??;
        Some(DisplacementCause::Declared(reserved.0.origin.clone()))
    }
}

/// Makes plain junctions of the roundabouts that have no room, and reports the frozen ones among them.
pub(super) fn clear_roundabouts(site: &FittingSite, streets: &mut FittedStreets) -> Vec<Displacement> {
    let district = site.context.spec;
    let radius = district.design.roundabout_radius(district.class(StreetRole::Lane).template.max_extent());
    let mut displaced = Vec::new();
    streets.roundabouts.retain(|name, roundabout| {
        let at = roundabout.junction.at.xy;
        let fault =
            || site.faults.iter().flatten().find(|fault| fault.at.distance(at) <= FAULT_REACH + radius);
        let cause = (site.obstacle(at, radius))
            .or_else(|| (!site.context.land.is_dry_round(at, radius)).then_some(DisplacementCause::Water))
            .or_else(|| fault().map(|fault| fault.cause.clone()));
        let is_kept = cause.is_none();
        displaced.extend(cause.and_then(|cause| site.displaced_roundabout(name, cause)));
        is_kept
    });
    displaced
}
