//! Things strewn over an area. Trees come in woods and clearings, and thin out in a town.

use glam::DVec2;
use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::darts::Darts;
use super::{Placer, extent, is_blank};
use crate::base::ease::smoothstep;
use crate::base::geometry::{Bounds, polygon};
use crate::base::noise::Noise;
use crate::base::random::Seed;
use crate::dress::Prop;
use crate::parcel::Lot;

/// Metres from one wood to the next.
const WOOD_SCALE: f64 = 420.0;
/// The values of the noise between which a clearing becomes a wood.
const WOOD_EDGE: [f64; 2] = [-0.22, -0.08];
/// The widths of an area between which it goes from being one wood to having clearings.
const COPSE: [f64; 2] = [100.0, 400.0];
/// The share of places that have a tree in a clearing, in a garden and in a park.
const CLEARING: f64 = 0.03;
const GARDEN: f64 = 0.3;
const PARK: f64 = 0.55;
/// Metres that a trunk keeps from anything built or wet.
const ROOM: f64 = 0.5;
/// Metres that it keeps from a building, for its crown.
const CROWN: f64 = 2.0;

type OpenLot<'a> = GeomWithData<Rectangle<[f64; 2]>, &'a Lot>;

pub(super) fn place(placer: &Placer) -> Vec<Prop> {
    let extent = extent(placer.scatter, placer.scene.land.lattice());
    let open = placer.scene.parcels.lots.iter().filter(|lot| matches!(&*lot.usage, "park" | "square"));
    let open = open.map(|lot| OpenLot::new(Bounds::of(lot.outline.iter().copied()).envelope().into(), lot));
    let woods = Woods {
        placer,
        noise: Noise::new(placer.seed.of("woods"), WOOD_SCALE, 3),
        least: 1.0 - (1.0 - CLEARING) * between((extent.max - extent.min).min_element(), COPSE),
        open_lots: RTree::bulk_load(open.collect()),
    };
    let darts = Darts::throw(placer.seed, extent, placer.spacing());
    darts
        .points()
        .filter(|&(at, seed)| woods.takes(at, seed))
        .map(|(at, seed)| placer.wild(at, seed))
        .collect()
}

fn between(value: f64, [low, high]: [f64; 2]) -> f64 {
    smoothstep((value - low) / (high - low))
}

struct Woods<'a> {
    placer: &'a Placer<'a>,
    noise: Noise,
    /// The share of places that have a tree where the woods are thinnest.
    least: f64,
    /// The parks and squares.
    open_lots: RTree<OpenLot<'a>>,
}

impl Woods<'_> {
    fn takes(&self, at: DVec2, seed: Seed) -> bool {
        let placer = self.placer;
        placer.is_in_area(at)
            && placer.masks.clear.nearest(at) == 0
            && seed.of("thinning").unit() < self.share(at)
            && is_blank(&placer.masks.clear, at, ROOM)
            && placer.is_gentle(at)
    }

    /// The share of places round a point that are taken.
    fn share(&self, at: DVec2) -> f64 {
        let Placer { is_tree, masks, .. } = self.placer;
        let mut lots = self.open_lots.locate_all_at_point(at.into()).map(|lot| lot.data);
        match lots.find(|lot| polygon::contains(&lot.outline, at)) {
            Some(lot) if &*lot.usage == "square" => 0.0,
            _ if !is_tree => 1.0,
            Some(_) => PARK,
            None if masks.lot.nearest(at) == 0 => self.least.max(between(self.noise.at(at), WOOD_EDGE)),
            None if is_blank(&masks.building, at, CROWN) => GARDEN,
            None => 0.0,
        }
    }
}
