//! `town.lake`.

use glam::DVec2;
use rayon::prelude::*;

use super::Waters;
use super::shore::Shore;
use crate::base::ease::smoothstep;
use crate::base::geometry::{Bounds, polygon};
use crate::base::{Failure, Lattice, Result};
use crate::recipe::{Area, Lake};

const DEFAULT_DEPTH: f64 = 3.0;
/// Metres from the shore to the full depth, for each metre of it.
const BED_RUN: f64 = 6.0;
/// Metres over which a shore returns to the natural ground: at least, and for each metre that it was moved.
const SHORE_RUN: (f64, f64) = (6.0, 5.0);
/// The most points at which the rim is measured.
const RIM_POINTS: f64 = 20_000.0;
/// Metres of water at the very edge.
const SHALLOWS: f64 = 0.02;

/// Digs the bed, cuts high shores back and banks low ones up.
pub(super) fn sink(waters: &mut Waters, lake: &Lake) -> Result<()> {
    let lattice = waters.levels.lattice;
    let rim = rim(&lake.area, lattice);
    let ground =
        |&at: &DVec2| waters.level(lattice.index_near(at)).map_or(waters.heights.sample(at), f64::from);
    let (lowest, highest) =
        rim.iter().map(ground).fold((f64::MAX, f64::MIN), |(low, high), z| (low.min(z), high.max(z)));
    let level = match lake.level {
        Some(level) => level.get(),
        None if rim.is_empty() => {
            return Err(misplaced("has no shore inside the world", "move it, or give its `level`"));
        }
        None => lowest.max(waters.sea.into()),
    };
    if (level as f32) < waters.sea {
        let remedy = format!("raise its `level` to {} or more", waters.sea);
        return Err(misplaced("lies below the sea", &remedy));
    }
    let depth = lake.depth.map_or(DEFAULT_DEPTH, |depth| depth.get());
    let shelf = (BED_RUN * depth).min(lake.area.depth(lake.area.middle())).max(f64::EPSILON);
    let run = |moved: f64| SHORE_RUN.0 + SHORE_RUN.1 * moved;
    let reach = run((highest - level).max(level - lowest).max(0.0));

    let (columns, rows) = lattice.window(lake.area.bounds().grown(reach));
    let shore = Shore::of(&lake.area);
    let shape_row = |(row, (heights, levels)): (usize, (&mut [f32], &mut [f32]))| {
        let (mut wet, depth_at) = (false, shore.along(lattice.position(0, row).y, shelf.max(reach)));
        for column in columns.clone() {
            let (inside, ground) = (depth_at(lattice.position(column, row).x), f64::from(heights[column]));
            if inside > 0.0 {
                let sunk = (level - ground).max(depth) * (2.0 * smoothstep(0.5 + 0.5 * inside / shelf) - 1.0);
                (heights[column], levels[column]) = ((level - sunk.max(SHALLOWS)) as f32, level as f32);
                wet = true;
            } else if levels[column] == super::DRY {
                let kept = smoothstep(-inside / run((ground - level).abs()).min(reach));
                heights[column] += ((level - ground) * (1.0 - kept)) as f32;
            }
        }
        wet
    };
    let both = waters
        .heights
        .values
        .par_chunks_mut(lattice.columns)
        .zip(waters.levels.values.par_chunks_mut(lattice.columns));
    if both.enumerate().take(rows.end).skip(rows.start).map(shape_row).reduce(|| false, |a, b| a | b) {
        Ok(())
    } else {
        Err(misplaced("covers no sample of the world", "move it inside the world, or enlarge it"))
    }
}

fn misplaced(fault: &str, remedy: &str) -> Failure {
    Failure::new(format!("the lake {fault}")).hint(remedy)
}

/// Points along the edge of an area, within the world.
fn rim(area: &Area, lattice: Lattice) -> Vec<DVec2> {
    let shares = |length: f64| {
        let steps = (length / lattice.cell).clamp(8.0, RIM_POINTS) as u32 / 4 * 4;
        (0..steps).map(move |step| f64::from(step) / f64::from(steps))
    };
    let mut points: Vec<DVec2> = match area {
        Area::Circle { at, radius } => {
            let turn = std::f64::consts::TAU;
            shares(turn * radius).map(|share| at + DVec2::from_angle(turn * share) * radius).collect()
        }
        Area::Polygon(corners) => polygon::edges(corners)
            .flat_map(|(a, b)| shares(a.distance(b)).map(move |share| a.lerp(b, share)))
            .collect(),
    };
    points.retain(|&at| Bounds::of([DVec2::ZERO, lattice.size()]).contains(at));
    points
}
