//! Where each material goes.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec2;
use rayon::prelude::*;

use super::patchwork::Patchwork;
use super::{DressSpec, Scene};
use crate::base::geometry::Bounds;
use crate::base::{Band, Grid, Lattice};
use crate::grade::{Mark, Verge};
use crate::land::DRY;

/// Metres beyond the paved edge that are painted fully, and the width of the shoulder beyond that.
const SHOULDER: f64 = 1.0;
/// The most metres over which an edge is anti-aliased.
const SOFTEST: f64 = 2.0;
/// The least metres from the middle of a lane to the paved edge, with some to spare.
const LANE_INSET: f64 = 0.3;
/// Metres of cut or fill below which the ground counts as untouched.
const TRACE: f32 = 0.002;
/// The slopes between which natural ground turns to rock.
const ROCK_SLOPES: [f32; 2] = [0.6, 0.95];
/// The shares of a bank's slope between which a cutting turns to rock.
const CUTTING_SLOPES: [f32; 2] = [0.45, 0.8];
/// Metres of cut that go through the soil to rock.
const SOIL: f32 = 0.6;
/// Samples that are painted together, and passed over together if there is nothing to paint.
const RUN: usize = 64;

/// Where each material goes, from 0 to 255.
#[derive(Debug)]
pub struct Masks {
    /// 255 on paving and a metre beyond, and 128 on the shoulder. Not under bridges.
    pub road: Grid<u8>,
    /// The weights of a road surface's four packs, which sum to 255 on roads.
    pub surface: Grid<[u8; 4]>,
    /// Where the ground was lowered.
    pub cut: Grid<u8>,
    /// Where the ground was raised.
    pub fill: Grid<u8>,
    /// Where a retaining wall stands in for a bank.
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
pub fn masks(spec: &DressSpec, scene: Scene) -> Masks {
    let Scene { land, parcels, ground, .. } = scene;
    let lattice = land.lattice();
    let blank = || Grid::filled(lattice, 0);
    let shades = road_shades(&ground.verge, lattice.cell);
    let mut masks = Masks {
        road: blank(),
        surface: Grid::filled(lattice, [0; 4]),
        cut: blank(),
        fill: blank(),
        wall: blank(),
        rock: blank(),
        water: blank(),
        lot: polygons(lattice, &parcels.lots.iter().map(|lot| &lot.outline[..]).collect::<Vec<_>>()),
        building: polygons(lattice, &parcels.buildings.iter().map(|it| &it.outline[..]).collect::<Vec<_>>()),
        clear: blank(),
    };
    let painter = Painter {
        scene,
        shades,
        patchwork: Patchwork::new(spec.seed.of("surface")),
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
            }
            paint(clear, ground.marks.row(row), road, |mark, road| solid((mark != Mark::Open) | (road > 0)));
            paint(clear, water, building.row(row), |water, building| water | building);
        },
    );
    masks
}

#[inline]
fn solid(is_inside: bool) -> u8 {
    u8::from(is_inside) * u8::MAX
}

/// Adds a shade of two rows to a row of a mask. Blank runs are not written, so their pages take no memory.
#[inline]
fn paint<A: Copy, B: Copy>(mask: &mut [u8], first: &[A], second: &[B], shade: impl Fn(A, B) -> u8) {
    for ((mask, first), second) in mask.chunks_mut(RUN).zip(first.chunks(RUN)).zip(second.chunks(RUN)) {
        let mut shades = [0; RUN];
        shades
            .iter_mut()
            .zip(first)
            .zip(second)
            .for_each(|((to, &first), &second)| *to = shade(first, second));
        if shades != [0; RUN] {
            mask.iter_mut().zip(shades).for_each(|(mask, shade)| *mask |= shade);
        }
    }
}

/// Metres from the paved edge to the shoulder. On coarse ground it is more, so that the sample nearest to any
/// lane is painted.
fn painted_edge(cell: f64) -> f64 {
    SHOULDER.max(cell * FRAC_1_SQRT_2 - LANE_INSET + cell.min(SOFTEST) / 10.0)
}

/// Metres from the paved edge beyond which the road mask is blank.
pub(super) fn painted_beyond(cell: f64) -> f64 {
    painted_edge(cell) + SHOULDER + cell.min(SOFTEST) / 2.0
}

/// The road mask for each nearness to paving.
fn road_shades(verge: &Verge, cell: f64) -> [u8; 256] {
    let (edge, soft) = (painted_edge(cell), cell.min(SOFTEST));
    std::array::from_fn(|nearness| {
        let cover = |edge: f64| ((edge - verge.gap(nearness as u8)) / soft + 0.5).clamp(0.0, 1.0);
        (127.0 * cover(edge) + 128.0 * cover(edge + SHOULDER)).round() as u8
    })
}

fn polygons(lattice: Lattice, outlines: &[&[DVec2]]) -> Grid<u8> {
    let mut mask = Grid::filled(lattice, 0);
    let bands = Band::sort(lattice, outlines.iter().map(|outline| Bounds::of(outline.iter().copied())));
    bands.par_iter().zip(mask.values.par_chunks_mut(Band::samples(lattice))).for_each(|(band, values)| {
        for &shape in &band.shapes {
            band.fill(outlines[shape], |row, columns| values[band.offset(0, row)..][columns].fill(u8::MAX));
        }
    });
    mask
}

/// Paints one row at a time.
struct Painter<'a> {
    scene: Scene<'a>,
    shades: [u8; 256],
    patchwork: Patchwork,
    bank_slope: f32,
}

impl Painter<'_> {
    fn roads(&self, row: usize, road: &mut [u8], surface: &mut [[u8; 4]]) {
        let nearness = &self.scene.ground.verge.nearness;
        let runs = nearness.row(row).chunks(RUN).enumerate().filter(|(_, run)| **run != [0; RUN]);
        for (column, &near) in runs.flat_map(|(run, values)| (run * RUN..).zip(values)) {
            let shade = self.shades[usize::from(near)];
            if shade > 0 {
                road[column] = shade;
                surface[column] = self.patchwork.weights(nearness.lattice.position(column, row));
            }
        }
    }

    fn earthworks(&self, row: usize, cut: &mut [u8], fill: &mut [u8], wall: &mut [u8]) {
        let Scene { land, ground, .. } = self.scene;
        let (natural, graded, marks) =
            (land.heights.row(row), ground.heights.row(row), ground.marks.row(row));
        paint(cut, natural, graded, |natural, graded| solid(natural - graded > TRACE));
        paint(fill, natural, graded, |natural, graded| solid(graded - natural > TRACE));
        paint(wall, marks, marks, |mark, _| solid(mark == Mark::Wall));
    }

    fn rock(&self, row: usize, rock: &mut [u8]) {
        let Scene { land, ground, .. } = self.scene;
        let (natural, graded, marks) =
            (land.heights.row(row), ground.heights.row(row), ground.marks.row(row));
        let steepness = steepness(&ground.heights, row);
        let ramp = |steepness: f32, [low, high]: [f32; 2]| {
            ((steepness - low * low) / (high * high - low * low)).clamp(0.0, 1.0)
        };
        let cutting = CUTTING_SLOPES.map(|share| share * self.bank_slope);
        let gentlest = cutting[0].min(ROCK_SLOPES[0]);
        for (run, slopes) in steepness.chunks(RUN).enumerate() {
            if !slopes.iter().fold(false, |is_steep, &slope| is_steep | (slope > gentlest * gentlest)) {
                continue;
            }
            for (column, &slope) in (run * RUN..).zip(slopes) {
                let depth = natural[column] - graded[column];
                let bared = ramp(slope, cutting) * (depth / SOIL).clamp(0.0, 1.0);
                let shade = (255.0 * ramp(slope, ROCK_SLOPES).max(bared)) as u8;
                if shade > 0 && depth >= -TRACE && marks[column] != Mark::Bed {
                    rock[column] = shade;
                }
            }
        }
    }
}

/// The square of the slope at each sample of a row.
fn steepness(heights: &Grid<f32>, row: usize) -> Vec<f32> {
    let Lattice { columns, rows, cell } = heights.lattice;
    let (south, north) = (row.saturating_sub(1), (row + 1).min(rows - 1));
    let (eastward, northward) = ((0.5 / cell) as f32, (1.0 / cell / (north - south) as f64) as f32);
    let (own, south, north) = (heights.row(row), heights.row(south), heights.row(north));
    let squared = |east: f32, north: f32| {
        (east * eastward) * (east * eastward) + (north * northward) * (north * northward)
    };
    let edge = |column: usize, west: usize| {
        squared(2.0 * (own[west + 1] - own[west]), north[column] - south[column])
    };
    let inner = (own[2..].iter().zip(own)).zip(north[1..].iter().zip(&south[1..]));
    let mut slopes = Vec::with_capacity(columns);
    slopes.push(edge(0, 0));
    slopes.extend(inner.map(|((east, west), (north, south))| squared(east - west, north - south)));
    slopes.push(edge(columns - 1, columns - 2));
    slopes
}
