//! The level pad under each building, and the plinth that takes up what cannot be levelled.

mod drawn_ground;

use std::f64::consts::SQRT_2;

use drawn_ground::DrawnGround;
use glam::DVec2;
use rayon::prelude::*;

use super::paving::PavedShape;
use super::{Ground, GroundKind, bank, beds};
use crate::base::geometry::{Bounds, NEGLIGIBLE, polygon};
use crate::land::Land;
use crate::parcel::{Building, Parcels};
use crate::recipe::GradeOptions;

/// The most metres by which the ground may stand above a floor, which keeps it below the window sills.
const MAX_GROUND_ABOVE_FLOOR: f64 = 0.5;
/// Metres that walls reach below the lowest ground, since meshes are simplified, and lowered beside paving.
const FOOTING_DEPTH: f64 = 0.3;

/// Where a building stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pad {
    /// The height of the ground floor.
    pub z: f64,
    /// The height of the foot of the walls, which is below the ground all round.
    pub base: f64,
}

/// Levels each pad and an apron round it, except on the roads' beds, and banks the ground beside them.
pub(super) fn level(ground: &mut Ground, land: &Land, options: &GradeOptions, parcels: &Parcels) {
    let shape = |building| PavedShape::pad(building, pad_height(ground, building));
    let shapes: Vec<_> = parcels.buildings.iter().map(shape).collect();
    let apron = land.lattice().cell;
    let reach = apron + SQRT_2 * land.lattice().cell;
    let levelled = beds::level_samples(
        ground,
        land,
        &shapes,
        apron,
        |_| reach,
        |nearest, sample| f64::from(nearest.gap) <= apron && *sample.kind == GroundKind::Open,
    );
    bank::build(ground, land, options, &levelled);
}

/// Each building's floor and footing on the finished ground, as the heightmap and the mesh each have it.
///
/// A street's bed or a neighbour's pad can hold the ground at a wall above the pad. The floor is then raised clear.
pub(super) fn measure(ground: &Ground, options: &GradeOptions, parcels: &Parcels) -> Vec<Pad> {
    let heights = &ground.heights;
    let pad = |Building { outline, .. }: &Building| {
        let [fine, coarse] =
            [1, options.mesh_step.get().into()].map(|step| DrawnGround { heights, step }.along(outline));
        let at_walls = fine.union(coarse);
        let z = heights.sample(interior_point(outline)).max(at_walls.highest - MAX_GROUND_ABOVE_FLOOR);
        Pad { z, base: at_walls.lowest.min(z) - FOOTING_DEPTH }
    };
    parcels.buildings.par_iter().map(pad).collect()
}

/// A point inside an anticlockwise footprint: the mean of its corners or, where a concave footprint leaves that
/// outside, the point halfway from the middle of its first edge to the wall opposite.
fn interior_point(outline: &[DVec2]) -> DVec2 {
    let mean = outline.iter().sum::<DVec2>() / outline.len() as f64;
    if polygon::contains(outline, mean) {
        return mean;
    }
    let Bounds { min, max } = Bounds::of(outline.iter().copied());
    let front = outline[0].midpoint(outline[1]);
    let far = front + (outline[1] - outline[0]).normalize_or_zero().perp() * (max - min).element_sum();
    let hits = polygon::edges(outline).filter_map(|edge| polygon::edges_meet((front, far), edge));
    let nearest = hits.map(|(share, _)| share).filter(|&share| share > NEGLIGIBLE).reduce(f64::min);
    front.lerp(far, nearest.unwrap_or(0.0) / 2.0)
}

/// The height of the street's bed if the middle of the building's front stands on it, or else the mean of the ground
/// under the building.
fn pad_height(ground: &Ground, building: &Building) -> f64 {
    let front = building.outline[0].midpoint(building.outline[1]);
    if ground.kinds.nearest(front) == GroundKind::Bed {
        return f64::from(ground.heights.nearest(front));
    }
    let points = building.outline.iter().copied().chain([interior_point(&building.outline), front]);
    points.map(|point| ground.heights.sample(point)).sum::<f64>() / (building.outline.len() + 2) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Grid, Lattice};
    use crate::plan::district::tests::{LAYOUTS, parcels};
    use crate::support::{Dice, at, dressed};

    /// A grid of every `step`-th sample.
    fn thinned(heights: &Grid<f32>, step: usize) -> Grid<f32> {
        let Lattice { columns, rows, cell } = heights.lattice;
        let lattice =
            Lattice { columns: columns.div_ceil(step), rows: rows.div_ceil(step), cell: cell * step as f64 };
        Grid::from_points(lattice, |point| heights.nearest(point))
    }

    #[test]
    fn no_house_on_a_hillside_is_buried_or_in_the_air_or_on_stilts() {
        for (seed, layout) in (0..10).zip(LAYOUTS.iter().cycle()) {
            let mut dice = Dice::new(seed);
            let (cell, step) = dice.pick(&[(1, 1), (1, 2), (1, 4), (2, 2), (4, 2)]);
            let slope = dice.between(0.1, 0.25) * dice.pick(&[-1.0, 1.0]);
            let town = dressed(&format!(
                "town.world {{ size = 400, cell = {cell}, seed = {seed} }} town.grade {{ mesh_step = {step} }}
                local lumps = town.noise {{ scale = 60 }}
                town.terrain {{ height = function(x, y) return 150 + {slope} * y + 3 * lumps(x, y) end }}
                town.road {{ class = 'main', path = {{ {{ 0, 190 }}, {{ 400, 210 }} }} }}
                town.district {{ layout = '{layout}', area = {{ at = {{ 200, 200 }}, radius = 180 }} }}"
            ));
            let (ground, buildings) = (town.ground.as_ref().unwrap(), &parcels(&town).buildings);
            assert!(buildings.len() > 10, "{seed}");
            let grounds = [1, step].map(|step| thinned(&ground.heights, step));
            for (Building { id, outline, .. }, pad) in buildings.iter().zip(&ground.pads) {
                let points = polygon::edges(outline)
                    .flat_map(|(from, to)| (0..40).map(move |part| from.lerp(to, f64::from(part) / 40.0)));
                let levels: Vec<f64> =
                    points.flat_map(|point| grounds.each_ref().map(|it| it.sample(point))).collect();
                assert!(levels.iter().all(|level| (pad.base..pad.z + 0.501).contains(level)), "{seed}: {id}");
                // One floor has to clear both grounds, which differ by metres at the foot of a retaining wall.
                assert!(levels.iter().any(|level| pad.z - level < 1.0), "{seed}: {id} is on stilts");
            }
        }
    }

    #[test]
    fn a_pad_is_measured_inside_a_footprint_of_any_shape() {
        let triangle = [at(0, 0), at(9, 0), at(0, 9)];
        assert_eq!(interior_point(&triangle), at(3, 3));
        let courtyard =
            [at(0, 0), at(20, 0), at(20, 20), at(16, 20), at(16, 4), at(4, 4), at(4, 20), at(0, 20)];
        assert!(interior_point(&courtyard).abs_diff_eq(at(10, 2), 1e-9));
    }
}
