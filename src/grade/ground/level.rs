//! Levels the beds and pads. Each sample goes to the nearest paving, so paved ground wins over any margin.

use std::collections::BTreeSet;
use std::f64::consts::SQRT_2;

use rayon::prelude::*;

use super::shape::{Owner, Shape, Support};
use super::{Ground, Mark, crowd, rim, water_at};
use crate::base::Band;
use crate::land::Land;

/// Metres above the water up to which a road is painted on its bed.
const AWASH: f32 = 0.3;

/// What was levelled.
#[derive(Default)]
pub(super) struct Levelled {
    /// The positions of the samples.
    pub samples: Vec<usize>,
    /// The ring of samples just outside.
    pub skirt: Vec<Skirt>,
    /// The roads and junctions that wanted a corner of one cell at different heights.
    pub crowded: BTreeSet<Owner>,
}

/// A sample just outside a bed. A bank that starts from these follows the bed's true edge, and not the
/// staircase of its samples, which would leave ribs down the slope.
pub(super) struct Skirt {
    /// Its position.
    pub index: usize,
    /// The height of the bed.
    pub z: f32,
    /// Metres from the bed's edge.
    pub run: f32,
}

/// The nearest paving to one sample.
#[derive(Clone, Copy)]
struct Claim {
    column: u32,
    row: u32,
    gap: f32,
    z: f32,
    shape: u32,
    support: Support,
}

impl Claim {
    fn sample(&self) -> (usize, usize) {
        (self.column as usize, self.row as usize)
    }
}

/// The claims on one band. It is used again for the next, so that only claimed samples cost anything.
#[derive(Default)]
struct Claims {
    /// For each sample, 0 or one more than the position of its claim.
    slots: Vec<u32>,
    claims: Vec<Claim>,
}

impl Claims {
    fn gather(
        &mut self,
        band: &Band,
        shapes: &[Shape],
        reach: impl Fn(Support) -> f64,
        crowded: &mut BTreeSet<Owner>,
    ) -> &[Claim] {
        let (diagonal, tolerance) =
            ((SQRT_2 * band.lattice.cell) as f32, crowd::tolerance(band.lattice) as f32);
        self.claims.clear();
        if !band.shapes.is_empty() {
            self.slots.resize(Band::samples(band.lattice), 0);
        }
        for (index, shape) in band.shapes.iter().map(|&index| (index as u32, &shapes[index])) {
            let support = shape.support();
            shape.visit(band, reach(support), |near| {
                let (column, row) = (near.column as u32, near.row as u32);
                let claim =
                    Claim { column, row, gap: near.gap as f32, z: near.z as f32, shape: index, support };
                let slot = &mut self.slots[band.offset(near.column, near.row)];
                if *slot == 0 {
                    self.claims.push(claim);
                    *slot = self.claims.len() as u32;
                    return;
                }
                let rival = &mut self.claims[*slot as usize - 1];
                if claim.gap.max(rival.gap) < diagonal && (claim.z - rival.z).abs() > tolerance {
                    crowded.extend(shape.owner().into_iter().chain(shapes[rival.shape as usize].owner()));
                }
                if claim.gap < rival.gap {
                    *rival = claim;
                }
            });
        }
        for (column, row) in self.claims.iter().map(Claim::sample) {
            self.slots[band.offset(column, row)] = 0;
        }
        &self.claims
    }
}

/// What grading has made of one sample so far.
struct Sample<'a> {
    height: &'a mut f32,
    mark: &'a mut Mark,
    nearness: &'a mut u8,
    water: Option<f32>,
}

/// Levels the roads and junctions with their margins.
pub(super) fn roads(ground: &mut Ground, land: &Land, shapes: &[Shape]) -> Levelled {
    let (margin, verge, under) = (ground.margin, ground.verge.range, land.lattice().cell / 2.0);
    let reach = |support| match support {
        Support::Ground => verge.max(margin + SQRT_2 * land.lattice().cell),
        Support::Deck => under,
        Support::Ford => verge,
    };
    apply(ground, land, shapes, margin, reach, |claim, sample| {
        let gap = f64::from(claim.gap);
        if claim.support != Support::Deck && sample.water.is_none_or(|level| claim.z < level + AWASH) {
            *sample.nearness = (255.5 - 255.0 * gap / verge) as u8;
        }
        if claim.support == Support::Ground {
            return gap <= margin;
        }
        // Over or in water, the ground is touched only where it would stand in the road's way.
        if gap <= under && sample.water.is_none() {
            *sample.mark = Mark::Spanned;
        }
        gap <= under && *sample.height > claim.z
    })
}

/// Levels the pads with their `apron`, off the roads' beds.
pub(super) fn pads(ground: &mut Ground, land: &Land, shapes: &[Shape], apron: f64) -> Levelled {
    let reach = apron + SQRT_2 * land.lattice().cell;
    apply(
        ground,
        land,
        shapes,
        apron,
        |_| reach,
        |claim, sample| f64::from(claim.gap) <= apron && *sample.mark == Mark::Open,
    )
}

/// Levels each dry sample that `takes` its claim. Those within `reach` and beyond `margin` are the skirt.
fn apply(
    ground: &mut Ground,
    land: &Land,
    shapes: &[Shape],
    margin: f64,
    reach: impl Fn(Support) -> f64 + Sync,
    takes: impl Fn(&Claim, &mut Sample) -> bool + Sync,
) -> Levelled {
    let bands = Band::sort(land.lattice(), shapes.iter().map(|shape| shape.bounds(reach(shape.support()))));
    let size = Band::samples(land.lattice());
    let chunks = (
        &bands,
        ground.heights.values.par_chunks_mut(size),
        ground.marks.values.par_chunks_mut(size),
        ground.verge.nearness.values.par_chunks_mut(size),
    );
    let levelled =
        chunks.into_par_iter().map_init(Claims::default, |claims, (band, heights, marks, nearness)| {
            let mut levelled = Levelled::default();
            for claim in claims.gather(band, shapes, &reach, &mut levelled.crowded) {
                let (column, row) = claim.sample();
                let offset = band.offset(column, row);
                let mut sample = Sample {
                    height: &mut heights[offset],
                    mark: &mut marks[offset],
                    nearness: &mut nearness[offset],
                    water: water_at(land, band.start() + offset),
                };
                if takes(claim, &mut sample) && sample.water.is_none() {
                    let is_cut = claim.z < *sample.height;
                    *sample.height = if is_cut { claim.z.max(rim(land, column, row)) } else { claim.z };
                    *sample.mark = Mark::Bed;
                    levelled.samples.push(band.start() + offset);
                } else if claim.support == Support::Ground
                    && *sample.mark == Mark::Open
                    && claim.gap > margin as f32
                    && claim.z != *sample.height
                {
                    levelled.skirt.push(Skirt {
                        index: band.start() + offset,
                        z: claim.z,
                        run: claim.gap - margin as f32,
                    });
                }
            }
            levelled
        });
    levelled.collect::<Vec<_>>().into_iter().fold(Levelled::default(), |mut all, band| {
        all.samples.extend(band.samples);
        all.skirt.extend(band.skirt);
        all.crowded.extend(band.crowded);
        all
    })
}
