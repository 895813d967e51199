//! `town.scatter`: things strewn over an area, or set along a road.

mod check;
mod darts;
mod roadside;
mod woods;

use glam::DVec2;

pub use self::check::{check_areas, check_roadsides};
use super::{Masks, Prop, Props, Scene};
use crate::base::geometry::Bounds;
use crate::base::random::Seed;
use crate::base::{Grid, Lattice, Name};
use crate::recipe::{Length, Scatter, Slope};

const TREE: &str = "tree";
/// Metres between things over an area, unless the recipe says.
const AREA_SPACING: f64 = 8.0;
/// Metres between things along a road, unless the recipe says.
const ROAD_SPACING: f64 = 20.0;
/// The steepest ground that takes anything, unless the recipe says.
const MAX_SLOPE: f64 = 0.8;
/// Metres by which rounding in the output may bring two things closer.
const ROUNDING: f64 = 0.002;
/// The least and the most size of things that are not made to a pattern.
const SCALES: [f64; 2] = [0.7, 1.3];

fn spacing(scatter: &Scatter) -> f64 {
    scatter.spacing.map_or(if scatter.along.is_some() { ROAD_SPACING } else { AREA_SPACING }, Length::get)
}

/// The box round the part of a scatter's area that is in the world.
fn extent(scatter: &Scatter, lattice: Lattice) -> Bounds {
    let world = Bounds { min: DVec2::ZERO, max: lattice.size() };
    let Bounds { min, max } = scatter.area.as_ref().map_or(world, |area| area.bounds());
    Bounds { min: min.clamp(world.min, world.max), max: max.clamp(world.min, world.max) }
}

/// Places one scatter.
pub(super) fn place(name: &Name, scatter: &Scatter, seed: Seed, scene: Scene, masks: &Masks) -> Props {
    let kind = scatter.kind.clone().unwrap_or_else(|| TREE.into());
    let placer = Placer { scatter, seed: seed.of(name), is_tree: &*kind == TREE, scene, masks };
    let points = match &scatter.along {
        Some(road) => roadside::place(&placer, road),
        None => woods::place(&placer),
    };
    Props { name: name.clone(), kind, points }
}

/// One scatter, and the town that it goes in.
struct Placer<'a> {
    scatter: &'a Scatter,
    seed: Seed,
    is_tree: bool,
    scene: Scene<'a>,
    masks: &'a Masks,
}

impl Placer<'_> {
    /// The least distance between two, before rounding.
    fn spacing(&self) -> f64 {
        spacing(self.scatter) + ROUNDING
    }

    fn is_in_area(&self, point: DVec2) -> bool {
        let world = Bounds { min: DVec2::ZERO, max: self.scene.land.lattice().size() };
        world.contains(point) && self.scatter.area.as_ref().is_none_or(|area| area.contains(point))
    }

    fn is_gentle(&self, point: DVec2) -> bool {
        let heights = &self.scene.ground.heights;
        heights.gradient(point, heights.lattice.cell).length()
            <= self.scatter.max_slope.map_or(MAX_SLOPE, Slope::get)
    }

    /// A thing on the ground, turned and sized by its own seed.
    fn wild(&self, at: DVec2, seed: Seed) -> Prop {
        Prop {
            at: at.extend(self.scene.ground.heights.sample(at)),
            heading: 360.0 * seed.of("heading").unit(),
            scale: SCALES[0] + (SCALES[1] - SCALES[0]) * seed.of("scale").unit(),
        }
    }
}

/// Whether a mask is blank at the corners of every cell within `room` metres of a point.
fn is_blank(mask: &Grid<u8>, point: DVec2, room: f64) -> bool {
    let (columns, mut rows) = mask.lattice.window(Bounds::round(point, room + mask.lattice.cell));
    rows.all(|row| mask.row(row)[columns.clone()].iter().all(|&shade| shade == 0))
}
