//! Embankments and cuttings.
//!
//! A bank is the envelope of a cone on each bed sample, in the chamfer metric of sixteen directions. It spreads
//! from sample to sample only while it moves earth, so it ends where it meets the hill and costs nothing
//! beyond. Where it runs into something that it may not move (water, another bed, the end of its reach), a
//! cone spreads back from there and undoes as much as it must. That leaves a step at the bed's edge: the wall.

use std::collections::VecDeque;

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
        let (before, fronts, obstacles) = Default::default();
        let mut bank = Bank { ground, land, cone: &cone, sign, reach, before, fronts, obstacles };
        bank.start(levelled);
        bank.spread();
        bank.back_off();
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

/// All the embankments, or all the cuttings.
struct Bank<'a> {
    ground: &'a mut Ground,
    land: &'a Land,
    cone: &'a Cone,
    sign: f32,
    reach: f32,
    /// The height that each moved sample had.
    before: FxHashMap<usize, f32>,
    fronts: VecDeque<Front>,
    /// The samples that stopped a bank short.
    obstacles: Vec<usize>,
}

impl Bank<'_> {
    /// Whether earth has to move to bring a height to the cone's.
    #[inline]
    fn falls_short(&self, height: f32, cone: f32) -> bool {
        self.sign * (cone - height) > SETTLED
    }

    /// Starts the banks from the skirt, and from any levelled sample that still needs one.
    fn start(&mut self, levelled: &Levelled) {
        for &Skirt { index, z, run } in &levelled.skirt {
            self.offer(index, z - self.sign * self.cone.slope * run, run);
        }
        let (heights, marks) = (&self.ground.heights.values, &self.ground.marks.values);
        let needs_bank = |&&index: &&usize| {
            self.cone.round(index, TOUCHING).any(|(next, step)| {
                marks[next] == Mark::Open
                    && self.falls_short(heights[next], heights[index] - self.sign * step.rise)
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
        if !self.falls_short(own, cone) {
            return;
        }
        let height = if run > self.reach { own } else { self.allowed(index, cone) };
        if height != cone {
            self.obstacles.push(index);
        }
        if self.falls_short(own, height) {
            self.before.entry(index).or_insert(own);
            self.ground.heights.values[index] = height;
            self.fronts.push_back(Front { index, height, run });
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

    /// Undoes as much of the banks as lets them meet the obstacles with no step.
    fn back_off(mut self) {
        self.obstacles.sort_unstable();
        self.obstacles.dedup();
        // A bank ends at the surface of water, whatever its depth.
        let surface = |index| water_at(self.land, index).unwrap_or(self.ground.heights.values[index]);
        let mut queue: VecDeque<_> = self.obstacles.iter().map(|&index| (index, surface(index))).collect();
        while let Some((index, height)) = queue.pop_front() {
            if height != self.ground.heights.values[index] && water_at(self.land, index).is_none() {
                continue;
            }
            for (next, step) in self.cone.round(index, STEPS.len()) {
                let (own, cone) = (self.ground.heights.values[next], height + self.sign * step.rise);
                if !self.falls_short(cone, own) {
                    continue;
                }
                let Some(&before) = self.before.get(&next).filter(|&&before| before != own) else { continue };
                let undone = if self.falls_short(before, cone) { cone } else { before };
                self.ground.heights.values[next] = undone;
                queue.push_back((next, undone));
            }
        }
    }
}
