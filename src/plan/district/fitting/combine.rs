//! Puts the frozen streets in place of the generated ones.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Range;

use glam::DVec2;

use super::{FittedStreets, FittingSite, FittingSpec};
use crate::base::Name;
use crate::base::geometry::{Bounds, BoxIndex, PointSet, Pose, polygon};
use crate::plan::Way;
use crate::plan::district::{DistrictStreets, roundabouts};
use crate::plan::way_parts::{self, SAME_STATION};
use crate::recipe::lock::FrozenStreet;

/// Metres by which the paving of a bend may seem to enter the lots beside it, whose fronts are straight.
const KERB_TOLERANCE: f64 = 0.5;

/// The frozen lots and buildings that new streets keep off. They are indexed at the first question.
pub(super) struct FrozenPlots<'a> {
    spec: &'a FittingSpec,
    outlines: OnceCell<(Vec<Vec<DVec2>>, BoxIndex)>,
}

impl<'a> FrozenPlots<'a> {
    pub fn new(spec: &'a FittingSpec) -> Self {
        Self { spec, outlines: OnceCell::new() }
    }

    /// Whether a street of that half width would pave over one across a pose.
    pub fn meet(&self, pose: Pose, half_width: f64) -> bool {
        let (outlines, index) = self.outlines.get_or_init(|| {
            let all = self.spec.frozen_plots.iter().flat_map(|frozen| {
                let lone = frozen.buildings.values().filter(|building| building.lot.is_none());
                frozen.lots.values().map(|lot| &lot.outline[..]).chain(lone.map(|it| &it.outline[..]))
            });
            let outlines: Vec<Vec<DVec2>> = all.map(<[_]>::to_vec).collect();
            let index = BoxIndex::new(outlines.iter().map(|outline| Bounds::of(outline.iter().copied())));
            (outlines, index)
        });
        let across = [-1.0, 1.0].map(|side| pose.aside(side * (half_width - KERB_TOLERANCE)).at);
        index.touching(Bounds::of(across)).map(|number| &outlines[number]).any(|outline| {
            polygon::contains(outline, pose.at)
                || polygon::edges(outline).any(|edge| polygon::edges_meet(across.into(), edge).is_some())
        })
    }
}

/// The frozen streets, and the parts of the generated ones that keep off frozen ground.
pub(super) fn frozen_and_generated(site: &FittingSite, generated: Option<&DistrictStreets>) -> FittedStreets {
    let ways = generated.map_or_else(|| site.spec.frozen_ways.clone(), |it| combined_ways(site, &it.ways));
    let mut dead_ends = generated.map_or(Vec::new(), |generated| generated.dead_ends.clone());
    let mut junctions = generated.map(|generated| generated.declared_junctions.clone()).unwrap_or_default();
    junctions.retain(|_, roundabout| !site.frozen_ground.contains(roundabout.junction.at.xy));
    if let Some(frozen) = &site.spec.frozen {
        dead_ends.extend(frozen.streets.iter().flat_map(FrozenStreet::dead_end_tips));
        let declare =
            |(name, &at): (&Name, _)| (name.clone(), roundabouts::declare(site.context.spec, name, at));
        junctions.extend(frozen.roundabouts.iter().map(declare));
    }
    FittedStreets { ways, roundabouts: junctions, dead_ends: PointSet::new(dead_ends), causes: Vec::new() }
}

/// A generated street that agrees with all that is frozen of it stays whole, so that freezing a part changes nothing.
fn combined_ways(site: &FittingSite, generated: &[Way]) -> Vec<Way> {
    let frozen = &site.spec.frozen_ways;
    let (mut whole, mut parts, mut is_replaced) = (Vec::new(), Vec::new(), vec![false; frozen.len()]);
    for way in generated {
        let namesakes = frozen.partition_point(|other| other.name < way.name)
            ..frozen.partition_point(|other| other.name <= way.name);
        let (half_width, mut coinciding, mut disagrees) = (way.section.max_extent(), BTreeSet::new(), false);
        let stations = way.stations();
        let unfrozen = way.parts_where(|sample| {
            let (at, station) = (sample.pose.at, sample.station());
            // At its ends a street's paving is that of a junction, which may be narrower.
            let half_width = half_width.min(station - stations.start).min(stations.end - station);
            let same = namesakes.clone().find(|&number| passes(&frozen[number], station, at));
            let is_taken = same.is_none()
                && (site.frozen_ground.contains(at) || site.plots.meet(sample.pose, half_width));
            coinciding.extend(same);
            disagrees |= is_taken;
            same.is_none() && !is_taken
        });
        if !disagrees && coinciding.iter().all(|&number| is_part_of(&frozen[number], way)) {
            coinciding.into_iter().for_each(|number| is_replaced[number] = true);
            whole.push(way.clone());
        } else {
            parts.extend(unfrozen);
        }
    }
    parts.extend(
        frozen.iter().zip(is_replaced).filter(|(_, is_replaced)| !is_replaced).map(|(way, _)| way.clone()),
    );
    whole.extend(way_parts::merge(parts));
    way_parts::sort(&mut whole);
    whole
}

/// Whether a street is at this point at this station.
fn passes(way: &Way, station: f64, at: DVec2) -> bool {
    let Range { start, end } = way.stations();
    (start - SAME_STATION..end + SAME_STATION).contains(&station)
        && way.line.pose_at(station - start).at.distance(at) < SAME_STATION
}

fn is_part_of(part: &Way, way: &Way) -> bool {
    let Range { start, end } = part.stations();
    part.class == way.class
        && passes(way, start, part.line.start().at)
        && passes(way, end, part.line.end().at)
        && part.samples().all(|sample| passes(way, sample.station(), sample.pose.at))
}
