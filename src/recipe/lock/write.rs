//! The text of a lock file: one JSON value to a line, in a fixed order.

use std::fmt;

use glam::DVec2;

use super::entry::{CellRow, FORMAT, LockEntry};
use super::{Cell, Frozen, FrozenCells, Lock};
use crate::base::geometry::Segment;

impl fmt::Display for Lock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut write =
            |entry: LockEntry| writeln!(f, "{}", serde_json::to_string(&entry).map_err(|_| fmt::Error)?);
        write(LockEntry::Format(FORMAT))?;
        for (owner, frozen) in &self.0 {
            entries(&format!("{}:{}", owner.kind.word(), owner.name), frozen).try_for_each(&mut write)?;
        }
        write(LockEntry::End)
    }
}

fn entries<'a>(of: &'a str, frozen: &'a Frozen) -> impl Iterator<Item = LockEntry<'a>> {
    let points = |corners: &[DVec2]| corners.iter().map(|corner| corner.to_array()).collect();
    let centre = frozen.centre.map(|centre| LockEntry::Centre {
        of: of.into(),
        at: centre.pose.at.into(),
        direction: centre.pose.direction.into(),
        joined: centre.is_joined,
    });
    let numbers = |&Segment { start, length, curvature }: &Segment| {
        [start.at.x, start.at.y, start.direction.x, start.direction.y, length, curvature]
    };
    let streets = frozen.streets.iter().map(move |street| LockEntry::Street {
        of: of.into(),
        name: (*street.name).into(),
        class: (*street.class).into(),
        station: street.station,
        dead_ends: street.dead_ends,
        line: street.line.segments().iter().map(numbers).collect(),
        pins: street.pins.clone(),
    });
    let roundabouts = (frozen.roundabouts.iter()).map(|(name, at)| LockEntry::Roundabout {
        of: of.into(),
        name: (**name).into(),
        at: at.to_array(),
    });
    let lots = frozen.lots.iter().map(move |(id, lot)| LockEntry::Lot {
        of: of.into(),
        id: (**id).into(),
        road: (*lot.road).into(),
        usage: (*lot.usage).into(),
        front: lot.front.into(),
        outline: points(&lot.outline),
    });
    let buildings = frozen.buildings.iter().map(move |(id, building)| LockEntry::Building {
        of: of.into(),
        id: (**id).into(),
        lot: building.lot.as_deref().map(Into::into),
        usage: (*building.usage).into(),
        outline: points(&building.outline),
        height: building.height,
        storeys: building.storeys,
        roof: building.roof,
    });
    std::iter::once(LockEntry::Frozen { of: of.into(), keys: frozen.keys.clone() })
        .chain(centre)
        .chain(rows(of, &frozen.ground).into_iter().map(LockEntry::Ground))
        .chain(streets)
        .chain(roundabouts)
        .chain(rows(of, &frozen.frontage).into_iter().map(LockEntry::Frontage))
        .chain(lots)
        .chain(buildings)
}

fn rows<'a>(of: &'a str, cells: &FrozenCells) -> Vec<CellRow<'a>> {
    let mut cells: Vec<(Cell, bool)> =
        cells.0.iter().map(|(&cell, &is_blocked)| (cell, is_blocked)).collect();
    cells.sort_unstable();
    let row = |cells: &[(Cell, bool)]| {
        let runs = |blocked: bool| {
            let runs = cells
                .chunk_by(|a, b| (a.0.column + 1, a.1) == (b.0.column, b.1))
                .filter(|run| run[0].1 == blocked);
            runs.map(|run| [run[0].0.column, run[run.len() - 1].0.column]).collect()
        };
        CellRow { of: of.into(), row: cells[0].0.row, columns: runs(false), blocked: runs(true) }
    };
    cells.chunk_by(|a, b| a.0.row == b.0.row).map(row).collect()
}
