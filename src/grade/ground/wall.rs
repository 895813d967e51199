//! Retaining walls: every step that grading made steeper than both a bank and the hill.

use glam::{DVec2, DVec4, Vec4Swizzles};
use rayon::prelude::*;

use super::{Ground, Mark, water_at};
use crate::land::Land;
use crate::recipe::GradeOptions;

/// How much steeper than a bank or the hill a step may be, as rounding error, before it is a wall.
const LENIENCE: f32 = 1.02;
/// Rounds of averaging that take the grid's staircase out of a wall's line.
const SMOOTHING: usize = 4;

/// A retaining wall, with the high ground on its left. The step in the heightmap is within a cell of its line.
#[derive(Clone, Debug, PartialEq)]
pub struct Wall {
    /// Two or more.
    pub points: Vec<WallPoint>,
}

/// A point of a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallPoint {
    /// Where it is.
    pub at: DVec2,
    /// The height of the ground on its right.
    pub foot: f64,
    /// The height of the ground on its left.
    pub top: f64,
}

impl Wall {
    /// Metres from end to end.
    pub fn length(&self) -> f64 {
        self.points.windows(2).map(|pair| pair[0].at.distance(pair[1].at)).sum()
    }
}

/// A place in half cells, so that the middles of the cells are whole numbers too.
type Corner = [i64; 2];

/// One cell's length of wall, between two samples side by side.
struct Face {
    from: Corner,
    to: Corner,
    high: usize,
    low: usize,
}

/// Marks the walls beside the `moved` samples, and returns their lines.
pub(super) fn build(ground: &mut Ground, land: &Land, options: &GradeOptions, moved: &[usize]) -> Vec<Wall> {
    let bank = (land.lattice().cell / options.bank.get()) as f32;
    let mut faces: Vec<_> =
        moved.par_iter().flat_map_iter(|&index| faces(ground, land, bank, index)).collect();
    faces.sort_unstable_by_key(|face| (face.from, face.to));
    faces.dedup_by_key(|face| (face.from, face.to));
    for index in faces.iter().flat_map(|face| [face.high, face.low]) {
        if water_at(land, index).is_none() {
            ground.marks.values[index] = Mark::Wall;
        }
    }
    chains(&faces).iter().map(|chain| line(ground, chain)).collect()
}

/// The faces round one sample, where `bank` is the rise of a bank across a cell.
fn faces(ground: &Ground, land: &Land, bank: f32, index: usize) -> impl Iterator<Item = Face> {
    let (lattice, graded, natural) = (land.lattice(), &ground.heights.values, &land.heights.values);
    let (column, row) = (index % lattice.columns, index / lattice.columns);
    [(1, 0), (0, 1), (-1, 0), (0, -1)].into_iter().filter_map(move |(east, north): (isize, isize)| {
        let column = column.checked_add_signed(east).filter(|&column| column < lattice.columns)?;
        let row = row.checked_add_signed(north).filter(|&row| row < lattice.rows)?;
        let next = row * lattice.columns + column;
        let limit = LENIENCE * bank.max((natural[next] - natural[index]).abs());
        let rise = graded[next] - graded[index];
        // Only what stands above water needs holding.
        if rise.abs() <= limit || water_at(land, next).is_some_and(|level| graded[index] - level <= limit) {
            return None;
        }
        let (high, low, up) = if rise > 0.0 { (next, index, 1) } else { (index, next, -1) };
        let (east, north) = (east as i64, north as i64);
        let (x, y) = (2 * column as i64 - east, 2 * row as i64 - north);
        Some(Face { from: [x - up * north, y + up * east], to: [x + up * north, y - up * east], high, low })
    })
}

/// Joins faces, sorted by where they start, end to end.
fn chains(faces: &[Face]) -> Vec<Vec<&Face>> {
    let leaving = |corner: Corner| {
        (faces.partition_point(|face| face.from < corner)..faces.len())
            .take_while(move |&next| faces[next].from == corner)
    };
    let mut is_led_to = vec![false; faces.len()];
    faces.iter().flat_map(|face| leaving(face.to)).for_each(|next| is_led_to[next] = true);
    let mut is_used = vec![false; faces.len()];
    let mut chains = Vec::new();
    // Open walls are followed from their starts first, which leaves only closed ones.
    for first in (0..faces.len()).filter(|&face| !is_led_to[face]).chain(0..faces.len()) {
        let (mut chain, mut next) = (Vec::new(), Some(first).filter(|&face| !is_used[face]));
        while let Some(face) = next {
            is_used[face] = true;
            chain.push(&faces[face]);
            next = leaving(faces[face].to).find(|&face| !is_used[face]);
        }
        if !chain.is_empty() {
            chains.push(chain);
        }
    }
    chains
}

fn line(ground: &Ground, chain: &[&Face]) -> Wall {
    let place = |[x, y]: Corner| DVec2::new(x as f64, y as f64) * (ground.heights.lattice.cell / 2.0);
    let point = |at: DVec2, face: &Face| {
        let [foot, top] = [face.low, face.high].map(|index| f64::from(ground.heights.values[index]));
        DVec4::new(at.x, at.y, foot, top)
    };
    let (first, last) = (chain[0], chain[chain.len() - 1]);
    let mut points = vec![point(place(first.from), first)];
    points.extend(chain.iter().map(|face| point(place(face.from).midpoint(place(face.to)), face)));
    points.push(point(place(last.to), last));
    for _ in 0..SMOOTHING {
        let mut before = points[0];
        for own in 1..points.len() - 1 {
            let mean = (before + 2.0 * points[own] + points[own + 1]) / 4.0;
            before = std::mem::replace(&mut points[own], mean);
        }
    }
    Wall {
        points: points
            .into_iter()
            .map(|point| WallPoint { at: point.xy(), foot: point.z, top: point.w })
            .collect(),
    }
}
