//! Reads a lock file, and refuses one that is damaged.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;

use super::entry::{CellRow, FORMAT, LockEntry, StoredPoint};
use super::{Cell, Frozen, FrozenBuilding, FrozenCells, FrozenCentre, FrozenLot, FrozenStreet, Lock};
use crate::base::geometry::polygon::{self, IndexedPolygon};
use crate::base::geometry::{Curve, Pose, Segment};
use crate::base::{DeclarationId, Failure, Kind, Name, Result, Source, limits};
use crate::recipe::{Height, Length, Point, Storeys};

const DAMAGED_HINT: &str = "restore the file from version control, or delete it to thaw everything";
/// Metres by which one piece of a line may miss the end of the piece before.
const MAX_GAP: f64 = 0.01;
/// The tightest radius that a stored line may have, in metres.
const MIN_RADIUS: f64 = 0.5;

impl Lock {
    /// Reads the bytes of a lock file. A failure has the name `file` and the line at fault.
    pub fn read(file: &str, bytes: &[u8]) -> Result<Self> {
        let at_line = |line: usize, failure: Failure| {
            let hint = failure.hint.clone().unwrap_or_else(|| DAMAGED_HINT.into());
            failure.hint(hint).at(Source { file: file.into(), line: line as u32 })
        };
        let text = str::from_utf8(bytes).map_err(|error| {
            let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            at_line(line, Failure::new("the lock file is not UTF-8").hint("save it as UTF-8, or restore it"))
        })?;
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
        let lines: Vec<(usize, &str)> = lines.filter(|(_, line)| !line.trim().is_empty()).collect();
        // A conflict is named before the lines in it, which may be damaged or doubled too.
        if let Some(&(number, _)) = lines.iter().find(|(_, line)| line.starts_with("<<<<<<<")) {
            let hint = "keep the lines of one side, and delete the rest of the conflict with its markers";
            return Err(at_line(number, Failure::new("the lock file has a merge conflict").hint(hint)));
        }
        let entries: Vec<Result<LockEntry>> = lines.par_iter().map(|(_, line)| parse(line)).collect();
        let mut reader = LockReader::default();
        for (&(number, _), entry) in lines.iter().zip(entries) {
            entry.and_then(|entry| reader.add(entry)).map_err(|failure| at_line(number, failure))?;
        }
        if !reader.has_ended {
            let last = lines.last().map_or(1, |&(number, _)| number);
            return Err(at_line(last, damaged("it stops before its last line, \"end\"")));
        }
        Ok(Self(reader.owners.into_values().map(|(owner, frozen)| (owner, Arc::new(frozen))).collect()))
    }
}

fn damaged(why: impl std::fmt::Display) -> Failure {
    Failure::new(format!("the lock file is damaged: {why}"))
}

fn parse(line: &str) -> Result<LockEntry<'_>> {
    let entry = serde_json::from_str(line).map_err(|error| {
        damaged(error.to_string().replace(&format!("at line {} column", error.line()), "at column"))
    })?;
    if let LockEntry::Lot { outline, .. } | LockEntry::Building { outline, .. } = &entry {
        check_outline(outline)?;
    }
    Ok(entry)
}

/// Gathers the lines of a file, in their order.
#[derive(Default)]
struct LockReader {
    has_format: bool,
    has_ended: bool,
    /// By the text of `of`.
    owners: BTreeMap<String, (DeclarationId, Frozen)>,
    /// The name of each street so far, with the bits of its station and its start.
    streets: BTreeSet<(Name, [u64; 3])>,
    /// Their metres together.
    length: f64,
    cells: usize,
}

impl LockReader {
    fn add(&mut self, entry: LockEntry) -> Result<()> {
        let is_new = match entry {
            LockEntry::Format(format) if format > FORMAT => {
                let message =
                    format!("the lock file has format {format}, and this townwright reads up to {FORMAT}");
                return Err(Failure::new(message).hint("use the newer townwright that wrote it"));
            }
            LockEntry::Format(FORMAT) => !std::mem::replace(&mut self.has_format, true),
            LockEntry::Format(format) => return Err(damaged(format_args!("there is no format {format}"))),
            _ if !self.has_format => return Err(damaged("its first line does not give its format")),
            _ if self.has_ended => return Err(damaged("it goes on after its last line, \"end\"")),
            LockEntry::End => !std::mem::replace(&mut self.has_ended, true),
            LockEntry::Frozen { of, keys } => {
                let frozen = (owner(&of)?, Frozen { keys, ..Frozen::default() });
                self.owners.insert(of.into(), frozen).is_none()
            }
            LockEntry::Centre { of, at, direction, joined } => {
                let centre = FrozenCentre { pose: pose(at, direction)?, is_joined: joined };
                self.frozen(&of)?.centre.replace(centre).is_none()
            }
            LockEntry::Ground(row) => self.add_row(row, |frozen| &mut frozen.ground)?,
            LockEntry::Frontage(row) => self.add_row(row, |frozen| &mut frozen.frontage)?,
            LockEntry::Street { of, name, class, station, dead_ends, line, pins } => {
                let (name, line) = (Name::from(name), curve(&line)?);
                let start = line.start().at;
                self.length += line.length();
                if self.length > 1000.0 * limits::FROZEN_KILOMETRES {
                    let limit = format!("{} km", limits::FROZEN_KILOMETRES);
                    return Err(Failure::over_limit("the lock file's streets are too long together", limit));
                }
                let is_pin = |&[along, z]: &[f64; 2]| {
                    (-MAX_GAP..=line.length() + MAX_GAP).contains(&along) && Height::try_from(z).is_ok()
                };
                if station.abs() > 1000.0 * limits::ROAD_KILOMETRES
                    || !pins.iter().all(is_pin)
                    || !pins.is_sorted_by_key(|pin| pin[0])
                {
                    return Err(damaged("a station or a pin is out of range"));
                }
                let street =
                    FrozenStreet { name: name.clone(), class: class.into(), station, dead_ends, line, pins };
                self.frozen(&of)?.streets.push(street);
                self.streets.insert((name, [station, start.x, start.y].map(f64::to_bits)))
            }
            LockEntry::Roundabout { of, name, at } => {
                self.frozen(&of)?.roundabouts.insert(name.into(), point(at)?).is_none()
            }
            LockEntry::Lot { of, id, road, usage, front, outline } => {
                let outline = outline.into_iter().map(DVec2::from).collect();
                let lot = FrozenLot { road: road.into(), usage: usage.into(), front: point(front)?, outline };
                self.frozen(&of)?.lots.insert(id.into(), lot).is_none()
            }
            LockEntry::Building { of, id, lot, usage, outline, height, storeys, roof } => {
                let building = FrozenBuilding {
                    lot: lot.map(Name::from),
                    usage: usage.into(),
                    outline: outline.into_iter().map(DVec2::from).collect(),
                    height: in_range(Length::try_from(height))?.get(),
                    storeys: in_range(Storeys::try_from(f64::from(storeys)))?.get(),
                    roof,
                };
                self.frozen(&of)?.buildings.insert(id.into(), building).is_none()
            }
        };
        if is_new {
            Ok(())
        } else {
            Err(damaged("an earlier line has the same thing").hint("keep one of the two"))
        }
    }

    fn frozen(&mut self, of: &str) -> Result<&mut Frozen> {
        let frozen = self.owners.get_mut(of).map(|(_, frozen)| frozen);
        frozen.ok_or_else(|| damaged(format_args!("no earlier line says that `{of}` is frozen")))
    }

    /// False if it has one of the cells already.
    fn add_row(&mut self, row: CellRow, cells: fn(&mut Frozen) -> &mut FrozenCells) -> Result<bool> {
        let runs =
            || row.columns.iter().map(|run| (run, false)).chain(row.blocked.iter().map(|run| (run, true)));
        self.cells += runs().map(|(&[first, last], _)| first.abs_diff(last) as usize + 1).sum::<usize>();
        if self.cells > limits::FROZEN_CELLS {
            return Err(Failure::over_limit("the lock file has too many cells", limits::FROZEN_CELLS));
        }
        let corners = runs().flat_map(|(run, _)| run.map(|column| Cell { row: row.row, column }.centre()));
        corners.into_iter().try_for_each(|corner| point(corner.into()).map(drop))?;
        let cells = cells(self.frozen(&row.of)?);
        Ok(runs().all(|(&[first, last], is_blocked)| {
            (first..=last).all(|column| cells.0.insert(Cell { row: row.row, column }, is_blocked).is_none())
        }))
    }
}

fn owner(of: &str) -> Result<DeclarationId> {
    let named = |kind: Kind| Some(kind.named(&of.strip_prefix(&kind.word())?.strip_prefix(':')?.into()));
    let owner = [Kind::District, Kind::Road, Kind::Lots].into_iter().find_map(named);
    owner.ok_or_else(|| damaged(format_args!("`{of}` is no district, road or lots")))
}

fn in_range<T>(value: Result<T>) -> Result<T> {
    value.map_err(|failure| damaged(failure.message))
}

fn point([x, y]: StoredPoint) -> Result<DVec2> {
    Ok(in_range(Point::new(x, y))?.xy)
}

fn pose(at: StoredPoint, direction: StoredPoint) -> Result<Pose> {
    /// How far from 1 the square of a unit vector's length may be.
    const TOLERANCE: f64 = 1e-6;
    if (DVec2::from(direction).length_squared() - 1.0).abs() > TOLERANCE {
        return Err(damaged("a direction is not a unit vector"));
    }
    Ok(Pose { at: point(at)?, direction: direction.into() })
}

fn curve(pieces: &[[f64; 6]]) -> Result<Curve> {
    let mut segments: Vec<Segment> = Vec::with_capacity(pieces.len());
    for &[x, y, east, north, length, curvature] in pieces {
        let segment = Segment { start: pose([x, y], [east, north])?, length, curvature };
        let is_sound = (0.0..=limits::COORDINATE).contains(&length)
            && curvature.abs() * MIN_RADIUS <= 1.0
            && segment.sweep().abs() <= std::f64::consts::TAU
            && segments.last().is_none_or(|last| last.end().at.distance(segment.start.at) <= MAX_GAP);
        if !is_sound {
            return Err(damaged("the pieces of a street do not make a line"));
        }
        segments.push(segment);
    }
    Curve::new(segments).ok_or_else(|| damaged("a street has no length"))
}

fn check_outline(corners: &[StoredPoint]) -> Result<()> {
    /// The most corners at which comparing every pair of edges is quicker than indexing them.
    const FEW_CORNERS: usize = 32;
    let corners: Vec<DVec2> = corners.iter().map(|&corner| point(corner)).collect::<Result<_>>()?;
    let is_simple = match corners.len() {
        0..=FEW_CORNERS => polygon::is_simple(&corners),
        _ => corners.iter().copied().collect::<IndexedPolygon>().self_intersection().is_none(),
    };
    if is_simple && polygon::signed_area(&corners) > 0.0 {
        return Ok(());
    }
    Err(damaged("an outline crosses itself, is empty or runs clockwise"))
}
