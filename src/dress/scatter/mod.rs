//! `town.scatter`: props scattered over an area, or set in rows along a road.

mod area;
mod check;
mod poisson_disk;
mod roadside;

use std::ops::Range;

use glam::DVec2;

pub use self::check::{check_areas, check_roadsides};
use super::{DressInputs, Masks, Prop, Props};
use crate::base::geometry::{Bounds, BoxIndex};
use crate::base::random::Seed;
use crate::base::{Grid, Lattice, Name};
use crate::recipe::{Length, Scatter, Slope};

const TREE: &str = "tree";
/// The default metres between props over an area.
const DEFAULT_AREA_SPACING: f64 = 8.0;
/// The default metres between props along a road.
const DEFAULT_ROAD_SPACING: f64 = 20.0;
/// The default for the steepest ground that takes a prop.
const DEFAULT_MAX_SLOPE: f64 = 0.8;
/// Metres by which rounding in the output may bring two props closer.
const ROUNDING_MARGIN: f64 = 0.002;
/// Metres that a trunk keeps from a building, for its crown.
const CROWN_CLEARANCE: f64 = 2.0;
/// The range of a prop's random scale.
const SCALE_RANGE: Range<f64> = 0.7..1.3;

fn spacing(scatter: &Scatter) -> f64 {
    scatter.spacing.map_or(
        if scatter.along.is_some() { DEFAULT_ROAD_SPACING } else { DEFAULT_AREA_SPACING },
        Length::get,
    )
}

/// The box round the part of a scatter's area that is in the world.
fn extent(scatter: &Scatter, lattice: Lattice) -> Bounds {
    let world = Bounds { min: DVec2::ZERO, max: lattice.size() };
    let Bounds { min, max } = scatter.area.as_ref().map_or(world, |area| area.bounds());
    Bounds { min: min.clamp(world.min, world.max), max: max.clamp(world.min, world.max) }
}

/// Places one scatter.
pub(super) fn place(name: &Name, scatter: &Scatter, seed: Seed, scene: DressInputs, masks: &Masks) -> Props {
    let kind = scatter.kind.clone().unwrap_or_else(|| TREE.into());
    let outlines = scene.parcels.areas.iter().map(|area| &area.outline[..]);
    let lone_buildings = scene.parcels.buildings.iter().filter(|building| building.lot.is_none());
    let placer = ScatterPlacer {
        scatter,
        seed: seed.of(name),
        is_tree: &*kind == TREE,
        scene,
        masks,
        areas: BoxIndex::new(outlines.map(|outline| Bounds::of(outline.iter().copied()))),
        lone_buildings: BoxIndex::new(lone_buildings.map(|it| Bounds::of(it.outline.iter().copied()))),
    };
    let points = match &scatter.along {
        Some(road) => roadside::place(&placer, road),
        None => area::place(&placer),
    };
    Props { name: name.clone(), kind, points }
}

/// One scatter, and the town that it goes in.
struct ScatterPlacer<'a> {
    scatter: &'a Scatter,
    seed: Seed,
    is_tree: bool,
    scene: DressInputs<'a>,
    masks: &'a Masks,
    /// The reserved areas.
    areas: BoxIndex,
    /// The buildings that have no lot round them.
    lone_buildings: BoxIndex,
}

impl ScatterPlacer<'_> {
    /// The minimum distance between two props, before rounding.
    fn spacing(&self) -> f64 {
        spacing(self.scatter) + ROUNDING_MARGIN
    }

    fn is_in_area(&self, point: DVec2) -> bool {
        let world = Bounds { min: DVec2::ZERO, max: self.scene.land.lattice().size() };
        world.contains(point) && self.scatter.area.as_ref().is_none_or(|area| area.contains(point))
    }

    /// The share of positions that get a prop, if the point is on reserved ground. The barest area decides.
    fn reserved_density(&self, point: DVec2) -> Option<f64> {
        let areas = self.areas.touching(Bounds::of([point])).map(|number| &self.scene.parcels.areas[number]);
        areas.filter(|area| area.outline.contains(point)).map(|area| area.tree_density()).reduce(f64::min)
    }

    /// Whether a tree's crown would touch a building that has no lot.
    fn is_beside_lone_building(&self, point: DVec2) -> bool {
        let reach = CROWN_CLEARANCE + 2.0 * self.masks.building.lattice.cell;
        self.lone_buildings.touching(Bounds::round(point, reach)).next().is_some()
            && !is_blank(&self.masks.building, point, CROWN_CLEARANCE)
    }

    fn is_flat_enough(&self, point: DVec2) -> bool {
        let heights = &self.scene.ground.heights;
        heights.gradient(point, heights.lattice.cell).length()
            <= self.scatter.max_slope.map_or(DEFAULT_MAX_SLOPE, Slope::get)
    }

    /// A prop on the ground, with a random heading and scale.
    fn random_prop(&self, at: DVec2, seed: Seed) -> Prop {
        Prop {
            at: at.extend(self.scene.ground.heights.sample(at)),
            heading: 360.0 * seed.of("heading").unit(),
            scale: SCALE_RANGE.start + (SCALE_RANGE.end - SCALE_RANGE.start) * seed.of("scale").unit(),
        }
    }
}

/// Whether a mask is blank at the corners of every cell within `clearance` metres of a point.
fn is_blank(mask: &Grid<u8>, point: DVec2, clearance: f64) -> bool {
    let (columns, mut rows) = mask.lattice.window(Bounds::round(point, clearance + mask.lattice.cell));
    rows.all(|row| mask.row(row)[columns.clone()].iter().all(|&shade| shade == 0))
}
