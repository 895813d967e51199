//! Keeps water from standing above the dry ground beside it.

use std::collections::VecDeque;

use rayon::prelude::*;

use super::{DRY, Waters};
use crate::land::drainage::neighbours;

/// The fall of a dyke's back for each metre at its crest, and how much that grows with each metre, so that
/// it meets any hillside.
const BACK_SLOPE: (f32, f32) = (0.1, 0.05);

/// Raises each dry sample to the water beside it, and slopes the ground behind it away.
pub(super) fn seal(waters: &mut Waters) {
    let lattice = waters.levels.lattice;
    let mut raised: VecDeque<(usize, f32, f32)> = (0..lattice.rows)
        .into_par_iter()
        .flat_map_iter(|row| leaks(waters, row))
        .map(|(index, level)| (index, level, 0.0))
        .collect();
    while let Some((index, height, from_water)) = raised.pop_front() {
        if waters.levels.values[index] != DRY || waters.heights.values[index] >= height {
            continue;
        }
        waters.heights.values[index] = height;
        raised.extend(neighbours(lattice, index).map(|(next, nearness)| {
            let run = lattice.cell as f32 / nearness;
            (next, height - run * (BACK_SLOPE.0 + BACK_SLOPE.1 * from_water), from_water + run)
        }));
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
