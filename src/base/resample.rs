//! Carries a raster onto another lattice with cubic curves, which leave no facets.

use glam::DVec2;
use rayon::prelude::*;

use super::{Grid, Lattice};

/// Output rows made by one task. They share their widened source rows.
const BAND: usize = 64;

/// A B-spline through a grid with the same origin. It is rounder than the grid, and its curvature is continuous.
pub fn smooth(source: &Grid<f32>, lattice: Lattice) -> Grid<f32> {
    let step = DVec2::splat(lattice.cell / source.lattice.cell);
    resample(source, lattice, DVec2::ZERO, step, |[a, b, c, d], t| {
        let u = 1.0 - t;
        let toward = |t: f32| (1.0 + 3.0 * t * (1.0 + t * (1.0 - t))) / 6.0;
        b + (a - b) * (u * u * u / 6.0) + (c - b) * toward(t) + (d - b) * (t * t * t / 6.0)
    })
}

/// A surface through every sample that never overshoots them. Output sample (0, 0) lies at `origin`, and the
/// others `step` apart, both counted in the source's samples.
pub fn through(source: &Grid<f32>, lattice: Lattice, origin: DVec2, step: DVec2) -> Grid<f32> {
    // Fritsch and Carlson: a cubic is monotone while its end slopes are within three times its own.
    let slope = |before: f32, after: f32| {
        let (low, high) = (3.0 * before.max(after).min(0.0), 3.0 * before.min(after).max(0.0));
        ((before + after) / 2.0).max(low).min(high)
    };
    resample(source, lattice, origin, step, |[a, b, c, d], t| {
        let (rise, u) = (c - b, 1.0 - t);
        b + rise * (t * t * (3.0 - 2.0 * t)) + t * u * (slope(b - a, rise) * u - slope(rise, d - c) * t)
    })
}

fn resample(
    source: &Grid<f32>,
    lattice: Lattice,
    origin: DVec2,
    step: DVec2,
    curve: impl Fn([f32; 4], f32) -> f32 + Sync,
) -> Grid<f32> {
    let Lattice { columns, rows, .. } = source.lattice;
    let across: Vec<_> = (0..lattice.columns).map(|x| span(origin.x + x as f64 * step.x, columns)).collect();
    let widen = |row: usize| -> Vec<f32> {
        let values = source.row(row);
        let padded =
            [&[beyond(values[0], values[1])], values, &[beyond(values[columns - 1], values[columns - 2])]];
        let padded = padded.concat();
        across
            .iter()
            .map(|&(x, t)| curve([padded[x], padded[x + 1], padded[x + 2], padded[x + 3]], t))
            .collect()
    };
    // Row `n + 1` of the padded source is row `n` of the source.
    let padded_row = |row: usize| -> Vec<f32> {
        let past = |edge, inner| widen(edge).iter().zip(widen(inner)).map(|(&a, b)| beyond(a, b)).collect();
        match row {
            0 => past(0, 1),
            _ if row > rows => past(rows - 1, rows - 2),
            _ => widen(row - 1),
        }
    };
    let mut grid = Grid::filled(lattice, 0.0);
    grid.values.par_chunks_mut(lattice.columns * BAND).enumerate().for_each(|(band, values)| {
        let mut held: [(Option<usize>, Vec<f32>); 4] = Default::default();
        for (offset, out) in values.chunks_mut(lattice.columns).enumerate() {
            let (first, t) = span(origin.y + (band * BAND + offset) as f64 * step.y, rows);
            for row in first..first + 4 {
                if held[row % 4].0 != Some(row) {
                    held[row % 4] = (Some(row), padded_row(row));
                }
            }
            let [a, b, c, d] = [0, 1, 2, 3].map(|row| &held[(first + row) % 4].1[..out.len()]);
            for (x, value) in out.iter_mut().enumerate() {
                *value = curve([a[x], b[x], c[x], d[x]], t);
            }
        }
    });
    grid
}

/// The sample before a position, and the share of the way to the next. The edge goes on for ever.
fn span(position: f64, samples: usize) -> (usize, f32) {
    let before = (position as usize).min(samples - 2);
    (before, (position - before as f64).clamp(0.0, 1.0) as f32)
}

/// The sample past an edge that keeps a plane a plane.
fn beyond(edge: f32, inner: f32) -> f32 {
    2.0 * edge - inner
}
