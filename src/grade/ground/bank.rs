//! Embankments and cuttings.
//!
//! A bank is the envelope of a cone on each bed sample, in the chamfer metric of sixteen directions. It spreads
//! from sample to sample only while it moves earth, so it ends where it meets the hill and costs nothing
//! beyond. Where it runs into something that it may not move (water, another bed, the end of its reach), a
//! cone spreads back from there and undoes as much as it must. That leaves a step at the bed's edge: the wall.

use std::collections::VecDeque;
use std::mem::take;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::level::{Levelled, Skirt};
use super::{Ground, Mark, furthest, rim, water_at};
use crate::base::Lattice;
use crate::land::Land;
use crate::recipe::GradeOptions;

/// How much steeper than its steps a chamfer cone is between their directions.
const CHAMFER_EXCESS: f64 = 1.0275;
/// Changes of height below this are not worth spreading.
const SETTLED: f32 = 1e-4;
/// The share of its full height by which a bank that overreaches backs off beyond need. Otherwise a thin skin
/// of earth would cover the whole hillside, only to make the wall a little lower.
const SLIVER: f32 = 0.15;
/// The steps to a sample's neighbours, nearest first.
#[rustfmt::skip]
const STEPS: [(isize, isize); 16] = [
    (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1),
    (2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1),
];
/// How many of the steps lead to samples that touch.
const TOUCHING: usize = 8;

/// Whether earth is added or removed. As a sign, it lets one comparison serve both.
const FILL: f32 = 1.0;
const CUT: f32 = -1.0;

/// Banks the ground beside the samples that were just levelled.
pub(super) fn raise_and_cut(ground: &mut Ground, land: &Land, options: &GradeOptions, levelled: &Levelled) {
    let cone = Cone::new(land.lattice(), options.bank.get());
    let reach = options.reach.get().min(furthest(options, land.lattice().cell) - ground.margin) as f32;
    for sign in [FILL, CUT] {
        let (moved, fronts, roots, blocked, overreached) = Default::default();
        let mut bank =
            Bank { ground, land, cone: &cone, sign, reach, moved, fronts, roots, blocked, overreached };
        bank.start(levelled);
        bank.spread();
        let (blocked, overreached) = (take(&mut bank.blocked), take(&mut bank.overreached));
        bank.back_off(overreached, SLIVER * reach * cone.slope);
        bank.back_off(blocked, 0.0);
        bank.undo_islands();
    }
}

/// One step of the chamfer cone.
#[derive(Clone, Copy)]
struct Step {
    east: isize,
    north: isize,
    /// The change of position in the grid.
    stride: isize,
    run: f32,
    rise: f32,
}

struct Cone {
    lattice: Lattice,
    slope: f32,
    steps: [Step; 16],
}

impl Cone {
    fn new(lattice: Lattice, bank: f64) -> Self {
        let slope = 1.0 / bank / CHAMFER_EXCESS;
        let steps = STEPS.map(|(east, north)| {
            let run = ((east * east + north * north) as f64).sqrt() * lattice.cell;
            let stride = north * lattice.columns as isize + east;
            Step { east, north, stride, run: run as f32, rise: (run * slope) as f32 }
        });
        Self { lattice, slope: slope as f32, steps }
    }

    /// The neighbours of a sample that are in the world, each with the step to it.
    #[inline]
    fn round(&self, index: usize, count: usize) -> impl Iterator<Item = (usize, &Step)> {
        let Lattice { columns, rows, .. } = self.lattice;
        let (column, row) = (index % columns, index / columns);
        let is_inside = move |step: &&Step| {
            column.wrapping_add_signed(step.east) < columns && row.wrapping_add_signed(step.north) < rows
        };
        self.steps[..count]
            .iter()
            .filter(is_inside)
            .map(move |step| (index.wrapping_add_signed(step.stride), step))
    }
}

/// A sample from which a bank has yet to spread.
struct Front {
    index: usize,
    height: f32,
    /// Metres from the bed.
    run: f32,
}

/// A sample that a bank has moved.
struct Moved {
    /// The height that it had.
    before: f32,
    /// The furthest that it may stay moved. Past `before`, this still limits its neighbours.
    limit: f32,
}

/// All the embankments, or all the cuttings.
struct Bank<'a> {
    ground: &'a mut Ground,
    land: &'a Land,
    cone: &'a Cone,
    sign: f32,
    reach: f32,
    moved: FxHashMap<usize, Moved>,
    fronts: VecDeque<Front>,
    /// The moved samples that are one step from a bed.
    roots: Vec<usize>,
    /// The samples that a bank could not move.
    blocked: Vec<usize>,
    /// The samples that a bank would have moved, had they been within its reach.
    overreached: Vec<usize>,
}

impl Bank<'_> {
    /// Starts the banks from the skirt, and from any levelled sample that still needs one.
    fn start(&mut self, levelled: &Levelled) {
        for &Skirt { index, z, run } in &levelled.skirt {
            self.offer(index, z - self.sign * self.cone.slope * run, run);
        }
        let (heights, marks) = (&self.ground.heights.values, &self.ground.marks.values);
        let needs_bank = |&&index: &&usize| {
            self.cone.round(index, TOUCHING).any(|(next, step)| {
                marks[next] == Mark::Open
                    && falls_short(self.sign, heights[next], heights[index] - self.sign * step.rise)
            })
        };
        let edges = levelled.samples.par_iter().filter(needs_bank);
        let edges: Vec<_> = edges.map(|&index| Front { index, height: heights[index], run: 0.0 }).collect();
        self.fronts.extend(edges);
    }

    /// Spreads the banks until they meet the ground or an obstacle.
    fn spread(&mut self) {
        while let Some(Front { index, height, run }) = self.fronts.pop_front() {
            if height == self.ground.heights.values[index] {
                for (next, step) in self.cone.round(index, STEPS.len()) {
                    self.offer(next, height - self.sign * step.rise, run + step.run);
                }
            }
        }
    }

    /// Moves a sample that is `run` metres from the bed toward the cone's height, if it falls short.
    #[inline]
    fn offer(&mut self, index: usize, cone: f32, run: f32) {
        let own = self.ground.heights.values[index];
        if !falls_short(self.sign, own, cone) {
            return;
        }
        if run > self.reach {
            return self.overreached.push(index);
        }
        let height = self.allowed(index, cone);
        if height != cone {
            self.blocked.push(index);
        }
        if falls_short(self.sign, own, height) {
            self.moved.entry(index).or_insert(Moved { before: own, limit: height }).limit = height;
            self.ground.heights.values[index] = height;
            self.fronts.push_back(Front { index, height, run });
            if run <= self.cone.steps[TOUCHING].run {
                self.roots.push(index);
            }
        }
    }

    /// How far toward the cone a sample may be moved.
    #[inline]
    fn allowed(&self, index: usize, cone: f32) -> f32 {
        if self.ground.marks.values[index] != Mark::Open || water_at(self.land, index).is_some() {
            self.ground.heights.values[index]
        } else if self.sign == CUT {
            let columns = self.cone.lattice.columns;
            cone.max(rim(self.land, index % columns, index / columns))
        } else {
            cone
        }
    }

    /// Undoes as much of the banks as lets them meet the obstacles with no step, and `extra` metres more.
    fn back_off(&mut self, mut obstacles: Vec<usize>, extra: f32) {
        obstacles.sort_unstable();
        obstacles.dedup();
        let mut queue = VecDeque::new();
        for index in obstacles {
            // A bank ends at the surface of water, whatever its depth.
            let surface = water_at(self.land, index).unwrap_or(self.ground.heights.values[index]);
            self.undo_round(index, surface - self.sign * extra, extra, &mut queue);
        }
        while let Some((index, limit)) = queue.pop_front() {
            if self.moved[&index].limit == limit {
                self.undo_round(index, limit, extra, &mut queue);
            }
        }
    }

    /// Undoes what backing off has parted from its bed, such as fill in a hollow far below a wall.
    fn undo_islands(mut self) {
        let heights = &mut self.ground.heights.values;
        while let Some(index) = self.roots.pop() {
            if self.moved.remove(&index).is_some_and(|moved| moved.before != heights[index]) {
                self.roots.extend(self.cone.round(index, TOUCHING).map(|(next, _)| next));
            }
        }
        // Each sample is written once, so the map's order does not matter.
        self.moved.into_iter().for_each(|(index, moved)| heights[index] = moved.before);
    }

    /// Holds the moved samples round one to the cone that starts there at `height`.
    fn undo_round(&mut self, index: usize, height: f32, extra: f32, queue: &mut VecDeque<(usize, f32)>) {
        let sign = self.sign;
        for (next, step) in self.cone.round(index, STEPS.len()) {
            let (own, cone) = (&mut self.ground.heights.values[next], height + sign * step.rise);
            if !falls_short(sign, cone, *own) {
                continue;
            }
            let Some(moved) = self.moved.get_mut(&next) else { continue };
            let limit = further(sign, cone, moved.before - sign * extra);
            if falls_short(sign, limit, moved.limit) {
                (moved.limit, *own) = (limit, further(sign, limit, moved.before));
                queue.push_back((next, limit));
            }
        }
    }
}

/// Whether earth has to move, in the direction of `sign`, to bring a height to the cone's.
#[inline]
fn falls_short(sign: f32, height: f32, cone: f32) -> bool {
    sign * (cone - height) > SETTLED
}

/// The higher of two heights for a fill, and the lower for a cut.
#[inline]
fn further(sign: f32, first: f32, second: f32) -> f32 {
    sign * (sign * first).max(sign * second)
}
