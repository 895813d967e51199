//! Random points that keep a least distance, each of which depends only on where it is.
//!
//! The plane is cut into squares as wide as that distance, and each takes at most one point. The squares go in
//! four turns, so that no two neighbours go together and nothing is felt more than three squares away.

use glam::{DVec2, Vec2};
use rayon::prelude::*;

use crate::base::geometry::Bounds;
use crate::base::random::Seed;

/// Darts thrown at a square before it is left empty.
const THROWS: u64 = 6;
/// Stands for the point of an empty square: too far away to be in any dart's way.
const EMPTY: Vec2 = Vec2::splat(1e6);

/// One point in most of the squares that cover some bounds.
pub(super) struct Darts {
    seed: Seed,
    spacing: f64,
    /// The numbers of the south-west square.
    first: [i64; 2],
    /// Each square's point, in squares from its own corner, row by row.
    rows: Vec<Vec<Vec2>>,
}

impl Darts {
    pub fn throw(seed: Seed, bounds: Bounds, spacing: f64) -> Self {
        let [first, last] =
            [bounds.min, bounds.max].map(|corner| (corner / spacing).floor().to_array().map(|at| at as i64));
        let [columns, rows] = [0, 1].map(|axis| (last[axis] - first[axis] + 1) as usize);
        let mut darts = Self { seed, spacing, first, rows: vec![Vec::new(); rows] };
        for turn in 0..2 {
            let due = (0..rows).into_par_iter().filter(|&row| (first[1] + row as i64) & 1 == turn);
            let thrown: Vec<_> = due.map(|row| (row, darts.throw_row(row, columns))).collect();
            thrown.into_iter().for_each(|(row, points)| darts.rows[row] = points);
        }
        darts
    }

    fn throw_row(&self, row: usize, columns: usize) -> Vec<Vec2> {
        let beside = |row: usize| self.rows.get(row).map_or(&[][..], |points| points);
        let (south, north) = (beside(row.wrapping_sub(1)), beside(row + 1));
        let mut points = vec![EMPTY; columns];
        for turn in 0..2 {
            for column in (0..columns).filter(|&column| (self.first[0] + column as i64) & 1 == turn) {
                let others: [Vec2; 9] = std::array::from_fn(|place| {
                    let (east, up) = (place % 3, place / 3);
                    let point = [south, &points, north][up].get((column + east).wrapping_sub(1));
                    point.unwrap_or(&EMPTY) + Vec2::new(east as f32, up as f32) - 1.0
                });
                let seed = self.square_seed(column, row);
                let mut throws = (0..THROWS).map(|throw| dart(seed.nth(throw)));
                let is_apart = |dart: &Vec2| {
                    others.iter().fold(true, |apart, other| apart & (other.distance_squared(*dart) >= 1.0))
                };
                points[column] = throws.find(is_apart).unwrap_or(EMPTY);
            }
        }
        points
    }

    fn square_seed(&self, column: usize, row: usize) -> Seed {
        self.seed.at(self.first[0] + column as i64, self.first[1] + row as i64)
    }

    /// Each point with a seed of its own, row by row.
    pub fn points(&self) -> impl ParallelIterator<Item = (DVec2, Seed)> {
        self.rows.par_iter().enumerate().flat_map_iter(move |(row, points)| {
            points.iter().enumerate().filter(|(_, point)| **point != EMPTY).map(move |(column, point)| {
                let corner =
                    DVec2::new((self.first[0] + column as i64) as f64, (self.first[1] + row as i64) as f64);
                ((corner + point.as_dvec2()) * self.spacing, self.square_seed(column, row))
            })
        })
    }
}

/// A point of the unit square.
fn dart(seed: Seed) -> Vec2 {
    Vec2::new(f32::from(seed.0 as u16), f32::from((seed.0 >> 16) as u16)) / 65_536.0
}
