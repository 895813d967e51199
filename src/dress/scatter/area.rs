//! Props scattered over an area. Trees come in woods and clearings, and thin out in a town.

use std::ops::Range;

use glam::DVec2;
use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::poisson_disk::PoissonDisk;
use super::{CROWN_CLEARANCE, ScatterPlacer, extent, is_blank};
use crate::base::ease::smoothstep;
use crate::base::geometry::{Bounds, polygon};
use crate::base::noise::Noise;
use crate::base::random::Seed;
use crate::dress::Prop;
use crate::parcel::Lot;

/// Metres from one wood to the next.
const WOOD_SCALE: f64 = 420.0;
/// Octaves of the noise that shapes the woods.
const WOOD_OCTAVES: u8 = 3;
/// The values of the noise between which a clearing becomes a wood.
const WOOD_EDGE: Range<f64> = -0.22..-0.08;
/// The widths of an area, in metres, over which clearings fade in. A narrower area is one wood.
const CLEARING_WIDTHS: Range<f64> = 100.0..400.0;
/// The shares of the candidate positions that have a tree in a clearing and in a garden.
const CLEARING_DENSITY: f64 = 0.03;
const GARDEN_DENSITY: f64 = 0.3;
/// Metres that a trunk keeps from anything built or wet.
const TRUNK_CLEARANCE: f64 = 0.5;

/// A park or square, indexed by its bounding box.
type OpenLot<'a> = GeomWithData<Rectangle<[f64; 2]>, &'a Lot>;

pub(super) fn place(placer: &ScatterPlacer) -> Vec<Prop> {
    let extent = extent(placer.scatter, placer.scene.land.lattice());
    let open = placer.scene.parcels.lots.iter().filter(|lot| lot.tree_density().is_some());
    let open = open.map(|lot| OpenLot::new(Bounds::of(lot.outline.iter().copied()).envelope().into(), lot));
    let filter = DensityFilter {
        placer,
        noise: Noise::new(placer.seed.of("woods"), WOOD_SCALE, WOOD_OCTAVES),
        min_density: 1.0
            - (1.0 - CLEARING_DENSITY)
                * smooth_ramp((extent.max - extent.min).min_element(), CLEARING_WIDTHS),
        open_lots: RTree::bulk_load(open.collect()),
    };
    let candidates = PoissonDisk::new(placer.seed, extent, placer.spacing());
    candidates
        .points()
        .filter(|&(at, seed)| filter.accepts(at, seed))
        .map(|(at, seed)| placer.random_prop(at, seed))
        .collect()
}

/// 0 below the range and 1 above it, with a smoothstep between.
fn smooth_ramp(value: f64, range: Range<f64>) -> f64 {
    smoothstep((value - range.start) / (range.end - range.start))
}

/// Decides which of the candidate positions get a prop.
struct DensityFilter<'a> {
    placer: &'a ScatterPlacer<'a>,
    noise: Noise,
    /// The share of positions that have a tree where the woods are thinnest.
    min_density: f64,
    /// The parks and squares.
    open_lots: RTree<OpenLot<'a>>,
}

impl DensityFilter<'_> {
    fn accepts(&self, at: DVec2, seed: Seed) -> bool {
        let placer = self.placer;
        placer.is_in_area(at)
            && placer.masks.clear.nearest(at) == 0
            && seed.of("thinning").unit() < self.density(at)
            && is_blank(&placer.masks.clear, at, TRUNK_CLEARANCE)
            && placer.is_flat_enough(at)
    }

    /// The share of the positions near a point that get a prop.
    fn density(&self, at: DVec2) -> f64 {
        let ScatterPlacer { is_tree, masks, .. } = self.placer;
        let mut lots = self.open_lots.locate_all_at_point(at.into()).map(|lot| lot.data);
        let of_lot = || lots.find(|lot| polygon::contains(&lot.outline, at)).and_then(Lot::tree_density);
        match self.placer.reserved_density(at).or_else(of_lot) {
            Some(0.0) => 0.0,
            _ if !is_tree => 1.0,
            _ if self.placer.is_beside_lone_building(at) => 0.0,
            Some(density) => density,
            None if masks.lot.nearest(at) == 0 => {
                self.min_density.max(smooth_ramp(self.noise.at(at), WOOD_EDGE))
            }
            None if is_blank(&masks.building, at, CROWN_CLEARANCE) => GARDEN_DENSITY,
            None => 0.0,
        }
    }
}
