//! Keeps water from standing above the dry ground beside it.

use std::collections::VecDeque;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{DRY, Waters};
use crate::land::drainage::neighbours;

/// How much thinner a dyke gets with each metre from the water.
const TAPER: f32 = 0.15;

/// Raises each dry sample to the water beside it, and tapers that rise away over the ground behind.
pub(super) fn seal(waters: &mut Waters) {
    let lattice = waters.levels.lattice;
    let leaks: Vec<_> = (0..lattice.rows).into_par_iter().flat_map_iter(|row| leaks(waters, row)).collect();
    let heights = &mut waters.heights.values;
    let mut pending: VecDeque<_> =
        leaks.iter().map(|&(index, level)| (index, level - heights[index])).collect();
    let mut rises = FxHashMap::<usize, f32>::default();
    while let Some((index, rise)) = pending.pop_front() {
        let so_far = rises.get(&index).copied().unwrap_or(0.0);
        if rise > so_far && waters.levels.values[index] == DRY {
            heights[index] += rise - so_far;
            rises.insert(index, rise);
            let taper = TAPER * lattice.cell as f32;
            pending
                .extend(neighbours(lattice, index).map(|(next, nearness)| (next, rise - taper / nearness)));
        }
    }
    // Rounding may have left a crest a hair too low.
    for (index, level) in leaks {
        heights[index] = heights[index].max(level);
    }
}

/// The dry samples of a row that lie below water beside them, with its level.
fn leaks(waters: &Waters, row: usize) -> Vec<(usize, f32)> {
    let lattice = waters.levels.lattice;
    let (heights, own) = (waters.heights.row(row), waters.levels.row(row));
    let (south, north) =
        (waters.levels.row(row.saturating_sub(1)), waters.levels.row((row + 1).min(lattice.rows - 1)));
    let highest: Vec<f32> =
        own.iter().zip(south).zip(north).map(|((own, south), north)| own.max(*south).max(*north)).collect();
    let mut leaks = Vec::new();
    // Nearly all of a row is far from water, and a whole run of it is dismissed at once.
    for (run, levels) in highest.chunks(64).enumerate() {
        if levels.iter().fold(false, |any, &level| any | (level > waters.sea)) {
            for (column, &level) in (run * 64..).zip(levels) {
                let beside = column.saturating_sub(1)..(column + 2).min(lattice.columns);
                let low = beside.filter(|&column| own[column] == DRY && heights[column] < level);
                leaks.extend(low.map(|column| (row * lattice.columns + column, level)));
            }
        }
    }
    leaks
}
