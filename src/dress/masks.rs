//! Raster masks that say where each ground material goes.

use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use glam::DVec2;
use rayon::prelude::*;

use super::pack_blend::PackBlend;
use super::{DressInputs, DressSpec};
use crate::base::geometry::Bounds;
use crate::base::{Band, Grid, Lattice};
use crate::grade::{GroundKind, PavingDistance};
use crate::land::DRY;

/// Metres beyond the paved edge that are painted fully, and the width of the shoulder beyond that.
const SHOULDER_WIDTH: f64 = 1.0;
/// The most metres over which an edge is anti-aliased.
const MAX_FEATHER: f64 = 2.0;
/// A lower bound on the metres from the middle of a lane to the paved edge.
const LANE_INSET: f64 = 0.3;
/// Metres of cut or fill below which the ground counts as untouched.
const MIN_EARTHWORK: f32 = 0.002;
/// The slopes over which natural ground turns to rock.
const ROCK_SLOPES: Range<f32> = 0.6..0.95;
/// The shares of a bank's slope over which a cutting turns to rock.
const CUTTING_SLOPES: Range<f32> = 0.45..0.8;
/// Metres of soil above the rock: a cutting this deep is fully bare.
const SOIL_DEPTH: f32 = 0.6;
/// Samples in a chunk, which is skipped whole if there is nothing to paint in it.
const CHUNK: usize = 64;

/// Where each material goes, from 0 to 255.
#[derive(Debug)]
pub struct Masks {
    /// 255 on paving and a metre beyond, and 128 on the shoulder. Under a bridge, only at the very ends.
    pub road: Grid<u8>,
    /// The weights of a road surface's four packs, which sum to 255 on roads.
    pub surface: Grid<[u8; 4]>,
    /// Where the ground was lowered.
    pub cut: Grid<u8>,
    /// Where the ground was raised.
    pub fill: Grid<u8>,
    /// The top and foot of retaining walls.
    pub wall: Grid<u8>,
    /// Steep natural ground, and cuttings.
    pub rock: Grid<u8>,
    /// Rivers, lakes and the sea.
    pub water: Grid<u8>,
    /// Lots.
    pub lot: Grid<u8>,
    /// Buildings.
    pub building: Grid<u8>,
    /// Where nothing may grow.
    pub clear: Grid<u8>,
}

/// Paints the masks.
pub fn masks(spec: &DressSpec, scene: DressInputs) -> Masks {
    let DressInputs { land, parcels, ground, .. } = scene;
    let lattice = land.lattice();
    let blank = || Grid::filled(lattice, 0);
    let shades = road_shades(&ground.paving_distance, lattice.cell);
    let bare_areas = parcels.areas.iter().filter(|area| area.tree_density() == 0.0);
    let mut masks = Masks {
        road: blank(),
        surface: Grid::filled(lattice, [0; 4]),
        cut: blank(),
        fill: blank(),
        wall: blank(),
        rock: blank(),
        water: blank(),
        lot: polygon_mask(lattice, &parcels.lots.iter().map(|lot| &lot.outline[..]).collect::<Vec<_>>()),
        building: polygon_mask(
            lattice,
            &parcels.buildings.iter().map(|it| &it.outline[..]).collect::<Vec<_>>(),
        ),
        clear: polygon_mask(lattice, &bare_areas.map(|area| &area.outline[..]).collect::<Vec<_>>()),
    };
    let painter = MaskPainter {
        scene,
        shades,
        pack_blend: PackBlend::new(spec.seed.of("surface")),
        bank_slope: (1.0 / spec.grade.bank.get()) as f32,
    };
    let Masks { road, surface, cut, fill, wall, rock, water, building, clear, .. } = &mut masks;
    let [road, cut, fill, wall, rock, water, clear] =
        [road, cut, fill, wall, rock, water, clear].map(|mask| mask.values.par_chunks_mut(lattice.columns));
    let rows = (road, surface.values.par_chunks_mut(lattice.columns), cut, fill, wall, rock, water, clear);
    rows.into_par_iter().enumerate().for_each(
        |(row, (road, surface, cut, fill, wall, rock, water, clear))| {
            painter.roads(row, road, surface);
            painter.earthworks(row, cut, fill, wall);
            painter.rock(row, rock);
            if let Some(levels) = &land.water {
                paint(water, levels.row(row), levels.row(row), |level, _| solid(level != DRY));
                // The mask is solid only where the ground itself is what a car drives on.
                let shades = road.iter_mut().zip(ground.kinds.row(row));
                for (shade, _) in shades.filter(|(_, kind)| **kind == GroundKind::DeckEnd) {
                    *shade = (*shade).min(u8::MAX - 1);
                }
            }
            paint(clear, ground.kinds.row(row), road, |kind, road| {
                solid((kind != GroundKind::Open) | (road > 0))
            });
            paint(clear, water, building.row(row), |water, building| water | building);
        },
    );
    masks
}

#[inline]
fn solid(is_inside: bool) -> u8 {
    u8::from(is_inside) * u8::MAX
}

/// ORs into a row of a mask the value that `shade` makes of two input rows. Blank chunks are not written, so their
/// pages take no memory.
#[inline]
fn paint<A: Copy, B: Copy>(mask: &mut [u8], first: &[A], second: &[B], shade: impl Fn(A, B) -> u8) {
    for ((mask, first), second) in mask.chunks_mut(CHUNK).zip(first.chunks(CHUNK)).zip(second.chunks(CHUNK)) {
        let mut shades = [0; CHUNK];
        shades
            .iter_mut()
            .zip(first)
            .zip(second)
            .for_each(|((to, &first), &second)| *to = shade(first, second));
        if shades != [0; CHUNK] {
            mask.iter_mut().zip(shades).for_each(|(mask, shade)| *mask |= shade);
        }
    }
}

/// Metres from the paved edge to the shoulder. On coarse ground it is more, so that the sample nearest to any
/// lane is painted.
fn shoulder_start(cell: f64) -> f64 {
    SHOULDER_WIDTH.max(cell * FRAC_1_SQRT_2 - LANE_INSET + cell.min(MAX_FEATHER) / 10.0)
}

/// Metres from the paved edge beyond which the road mask is blank.
pub(super) fn road_mask_reach(cell: f64) -> f64 {
    shoulder_start(cell) + SHOULDER_WIDTH + cell.min(MAX_FEATHER) / 2.0
}

/// The road mask for each nearness to paving.
fn road_shades(paving_distance: &PavingDistance, cell: f64) -> [u8; 256] {
    let (edge, feather) = (shoulder_start(cell), cell.min(MAX_FEATHER));
    std::array::from_fn(|nearness| {
        let cover =
            |edge: f64| ((edge - paving_distance.distance(nearness as u8)) / feather + 0.5).clamp(0.0, 1.0);
        (127.0 * cover(edge) + 128.0 * cover(edge + SHOULDER_WIDTH)).round() as u8
    })
}

/// A mask that is solid inside the outlines.
fn polygon_mask(lattice: Lattice, outlines: &[&[DVec2]]) -> Grid<u8> {
    let mut mask = Grid::filled(lattice, 0);
    let bands = Band::sort(lattice, outlines.iter().map(|outline| Bounds::of(outline.iter().copied())));
    bands.par_iter().zip(mask.values.par_chunks_mut(Band::samples(lattice))).for_each(|(band, values)| {
        for &shape in &band.shapes {
            band.fill(outlines[shape], |row, columns| values[band.offset(0, row)..][columns].fill(u8::MAX));
        }
    });
    mask
}

/// Paints the masks one row at a time.
struct MaskPainter<'a> {
    scene: DressInputs<'a>,
    /// The value of the road mask for each nearness to paving.
    shades: [u8; 256],
    pack_blend: PackBlend,
    /// A bank's rise for each metre.
    bank_slope: f32,
}

impl MaskPainter<'_> {
    fn roads(&self, row: usize, road: &mut [u8], surface: &mut [[u8; 4]]) {
        let nearness = &self.scene.ground.paving_distance.nearness;
        let chunks = nearness.row(row).chunks(CHUNK).enumerate().filter(|(_, chunk)| **chunk != [0; CHUNK]);
        for (column, &near) in chunks.flat_map(|(chunk, values)| (chunk * CHUNK..).zip(values)) {
            let shade = self.shades[usize::from(near)];
            if shade > 0 {
                road[column] = shade;
                surface[column] = self.pack_blend.weights(nearness.lattice.position(column, row));
            }
        }
    }

    fn earthworks(&self, row: usize, cut: &mut [u8], fill: &mut [u8], wall: &mut [u8]) {
        let DressInputs { land, ground, .. } = self.scene;
        let (natural, graded, kinds) =
            (land.heights.row(row), ground.heights.row(row), ground.kinds.row(row));
        paint(cut, natural, graded, |natural, graded| solid(natural - graded > MIN_EARTHWORK));
        paint(fill, natural, graded, |natural, graded| solid(graded - natural > MIN_EARTHWORK));
        paint(wall, kinds, kinds, |kind, _| solid(kind == GroundKind::Wall));
    }

    fn rock(&self, row: usize, rock: &mut [u8]) {
        let DressInputs { land, ground, .. } = self.scene;
        let (natural, graded, kinds) =
            (land.heights.row(row), ground.heights.row(row), ground.kinds.row(row));
        let squared_slopes = squared_slopes(&ground.heights, row);
        let ramp = |squared: f32, &Range { start: low, end: high }: &Range<f32>| {
            ((squared - low * low) / (high * high - low * low)).clamp(0.0, 1.0)
        };
        let cutting = CUTTING_SLOPES.start * self.bank_slope..CUTTING_SLOPES.end * self.bank_slope;
        let min_slope = cutting.start.min(ROCK_SLOPES.start);
        for (chunk, slopes) in squared_slopes.chunks(CHUNK).enumerate() {
            if !slopes.iter().fold(false, |is_steep, &slope| is_steep | (slope > min_slope * min_slope)) {
                continue;
            }
            for (column, &slope) in (chunk * CHUNK..).zip(slopes) {
                let depth = natural[column] - graded[column];
                let exposed = ramp(slope, &cutting) * (depth / SOIL_DEPTH).clamp(0.0, 1.0);
                let shade = (255.0 * ramp(slope, &ROCK_SLOPES).max(exposed)) as u8;
                if shade > 0 && depth >= -MIN_EARTHWORK && kinds[column] != GroundKind::Bed {
                    rock[column] = shade;
                }
            }
        }
    }
}

/// The square of the slope at each sample of a row, by central differences.
fn squared_slopes(heights: &Grid<f32>, row: usize) -> Vec<f32> {
    let Lattice { columns, rows, cell } = heights.lattice;
    let (south, north) = (row.saturating_sub(1), (row + 1).min(rows - 1));
    let (eastward, northward) = ((0.5 / cell) as f32, (1.0 / cell / (north - south) as f64) as f32);
    let (middle, south, north) = (heights.row(row), heights.row(south), heights.row(north));
    let squared = |east: f32, north: f32| {
        (east * eastward) * (east * eastward) + (north * northward) * (north * northward)
    };
    let edge = |column: usize, west: usize| {
        squared(2.0 * (middle[west + 1] - middle[west]), north[column] - south[column])
    };
    let inner = (middle[2..].iter().zip(middle)).zip(north[1..].iter().zip(&south[1..]));
    let mut slopes = Vec::with_capacity(columns);
    slopes.push(edge(0, 0));
    slopes.extend(inner.map(|((east, west), (north, south))| squared(east - west, north - south)));
    slopes.push(edge(columns - 1, columns - 2));
    slopes
}
