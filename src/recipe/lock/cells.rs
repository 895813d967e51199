//! Which ground is frozen, as squares of a fixed lattice.

use glam::DVec2;
use rustc_hash::FxHashMap;

use crate::base::geometry::Bounds;

/// Metres along the side of a cell. It is part of the file's format.
const SIDE: f64 = 16.0;

/// A square of ground, counted from the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell {
    pub row: i32,
    pub column: i32,
}

impl Cell {
    #[inline]
    pub fn of(point: DVec2) -> Self {
        let DVec2 { x, y } = (point / SIDE).floor();
        Self { row: y as i32, column: x as i32 }
    }

    /// Each cell that a box touches, row by row.
    pub fn within(bounds: Bounds) -> impl Iterator<Item = Self> {
        let (first, last) = (Self::of(bounds.min), Self::of(bounds.max));
        (first.row..=last.row)
            .flat_map(move |row| (first.column..=last.column).map(move |column| Self { row, column }))
    }

    pub fn centre(self) -> DVec2 {
        (DVec2::new(self.column.into(), self.row.into()) + 0.5) * SIDE
    }
}

/// Frozen cells, each with whether it was blocked: near water, a placed building or a reserved area. A blocked cell is
/// frozen only for as long as it is blocked, so that ground which has become free is built on.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct FrozenCells(pub FxHashMap<Cell, bool>);

impl FrozenCells {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn contains(&self, point: DVec2) -> bool {
        self.0.contains_key(&Cell::of(point))
    }

    /// Those that are frozen now, given whether a point is blocked.
    pub fn still_frozen(&self, is_blocked: impl Fn(DVec2) -> bool) -> Self {
        let mut cells = self.clone();
        cells.0.retain(|cell, was_blocked| !*was_blocked || is_blocked(cell.centre()));
        cells
    }
}
