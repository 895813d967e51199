//! Puts the frozen streets in place of the generated ones.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use glam::DVec2;

use super::{FittedStreets, FittingSite, FittingSpec};
use crate::base::geometry::{Bounds, BoxIndex, PointSet, polygon};
use crate::plan::Way;
use crate::plan::district::{DistrictStreets, roundabouts};
use crate::plan::way_parts::{self, WaySample};
use crate::recipe::lock::FrozenStreet;

/// Metres within which a generated street is the frozen one of its name.
const SAME_LINE: f64 = 0.1;
/// Metres by which the paving of a bend may seem to enter the lots beside it, whose fronts are straight.
const KERB_TOLERANCE: f64 = 0.5;

/// The frozen lots and buildings that new streets keep off. They are indexed at the first question.
pub(super) struct FrozenPlots<'a> {
    spec: &'a FittingSpec,
    outlines: OnceCell<(Vec<&'a [DVec2]>, BoxIndex)>,
}

impl<'a> FrozenPlots<'a> {
    pub fn new(spec: &'a FittingSpec) -> Self {
        Self { spec, outlines: OnceCell::new() }
    }

    /// Whether a street of that half width would pave over one at a point.
    pub fn meet(&self, at: DVec2, half_width: f64) -> bool {
        let (outlines, index) = self.outlines.get_or_init(|| {
            let all = self.spec.frozen_plots.iter().flat_map(|frozen| {
                let lone = frozen.buildings.values().filter(|building| building.lot.is_none());
                frozen.lots.values().map(|lot| &lot.outline[..]).chain(lone.map(|it| &it.outline[..]))
            });
            let outlines: Vec<&[DVec2]> = all.collect();
            let index = BoxIndex::new(outlines.iter().map(|outline| Bounds::of(outline.iter().copied())));
            (outlines, index)
        });
        let reach = half_width - KERB_TOLERANCE;
        let mut near = index.touching(Bounds::round(at, reach)).map(|number| outlines[number]);
        near.any(|outline| polygon::contains(outline, at) || polygon::edge_distance(outline, at) < reach)
    }
}

/// The frozen streets, and the parts of the generated ones that keep off frozen ground.
pub(super) fn frozen_and_generated(site: &FittingSite, generated: Option<&DistrictStreets>) -> FittedStreets {
    let (mut ways, mut dead_ends) = (site.spec.frozen_ways.clone(), Vec::new());
    let mut junctions = BTreeMap::new();
    if let Some(generated) = generated {
        ways.extend(generated.ways.iter().flat_map(|way| unfrozen_parts(site, way)));
        dead_ends.extend(generated.dead_ends.iter().filter(|&&at| !site.frozen_ground.contains(at)));
        junctions.clone_from(&generated.declared_junctions);
        junctions.retain(|_, roundabout| !site.frozen_ground.contains(roundabout.junction.at.xy));
    }
    if let Some(frozen) = &site.spec.frozen {
        dead_ends.extend(frozen.streets.iter().flat_map(FrozenStreet::dead_end_tips));
        let declared = frozen
            .roundabouts
            .iter()
            .map(|(name, &at)| (name.clone(), roundabouts::declare(site.context.spec, name, at)));
        junctions.extend(declared);
    }
    // A frozen district is left in the very parts in which it was stored.
    let ways = if generated.is_some() { way_parts::merge(ways) } else { ways };
    FittedStreets { ways, roundabouts: junctions, dead_ends: PointSet::new(dead_ends), causes: Vec::new() }
}

fn unfrozen_parts(site: &FittingSite, way: &Way) -> Vec<Way> {
    let frozen = &site.spec.frozen_ways;
    let namesakes = &frozen[frozen.partition_point(|other| other.name < way.name)..];
    let namesakes = &namesakes[..namesakes.partition_point(|other| other.name == way.name)];
    let is_frozen = |sample: &WaySample| {
        let mut covering = namesakes.iter().filter(|other| other.stations().contains(&sample.station()));
        covering.any(|other| {
            other.line.pose_at(sample.station() - other.stations().start).at.distance(sample.pose.at)
                < SAME_LINE
        })
    };
    let half_width = way.section.max_extent();
    way.parts_where(|sample| {
        !site.frozen_ground.contains(sample.pose.at)
            && !is_frozen(sample)
            && !site.plots.meet(sample.pose.at, half_width)
    })
}
