//! Keeps lanes on the ground where two pavings at different heights are too close for the heightmap.
//!
//! The step between them then falls in a cell that a lane crosses. The corners of such cells are nudged, lane
//! point by lane point, until every lane lies on the interpolated ground again.

use std::collections::BTreeSet;
use std::iter::once;

use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::shape::Owner;
use super::{Ground, Mark, rim};
use crate::bake::Network;
use crate::base::Lattice;
use crate::grade::Profile;
use crate::land::Land;

/// Looks at a lane in each cell's length.
const LOOKS: f64 = 6.0;
/// Cells round a fault within which lanes may be disturbed by its cure.
const NEIGHBOURHOOD: usize = 3;
/// The most rounds of nudging.
const ROUNDS: usize = 200;
/// The share of the tolerance that a nudge aims for.
const AIM: f64 = 0.9;
/// How many times the tolerance a miss may be after the last round.
const GIVE_UP: f64 = 1.25;

/// Metres by which the ground may miss a lane.
pub(super) fn tolerance(lattice: Lattice) -> f64 {
    0.06 * lattice.cell.max(1.0)
}

/// Brings the ground back to the lanes of the `crowded` roads and junctions.
pub(super) fn reconcile(
    ground: &mut Ground,
    land: &Land,
    network: &Network,
    profile: &Profile,
    crowded: &BTreeSet<Owner>,
) {
    let (lattice, tolerance) = (land.lattice(), tolerance(land.lattice()));
    let owners: BTreeSet<_> = crowded.iter().flat_map(|&owner| with_neighbours(network, owner)).collect();
    let points =
        owners.into_iter().flat_map(|owner| lane_points(network, profile, owner, lattice.cell / LOOKS));
    let is_on_a_bed =
        |point: &DVec3| corners(lattice, point.xy()).iter().all(|&(at, _)| ground.marks[at] == Mark::Bed);
    let mut points: Vec<_> = points.filter(is_on_a_bed).collect();

    keep_near_faults(ground, &mut points, tolerance);
    let heights = |point: &DVec3| corners(lattice, point.xy()).map(|(at, _)| (at, ground.heights[at]));
    let before: FxHashMap<_, _> = points.iter().flat_map(heights).collect();
    for _ in 0..ROUNDS {
        if points.iter().filter(|&&point| nudge(ground, land, point, tolerance)).count() == 0 {
            return;
        }
    }
    // Lanes that share a cell can only pull it to and fro, which is worse than the plain step.
    keep_near_faults(ground, &mut points, GIVE_UP * tolerance);
    for (at, _) in points.iter().flat_map(|point| corners(lattice, point.xy())) {
        ground.heights[at] = before[&at];
    }
}

/// Keeps the points that the ground misses by over `tolerance`, and their neighbourhoods.
fn keep_near_faults(ground: &Ground, points: &mut Vec<DVec3>, tolerance: f64) {
    let lattice = ground.heights.lattice;
    let faults =
        points.iter().filter(|point| (ground.heights.sample(point.xy()) - point.z).abs() > tolerance);
    let round = |at: usize| at.saturating_sub(NEIGHBOURHOOD)..=at + NEIGHBOURHOOD;
    let near: FxHashSet<_> = faults
        .map(|point| lattice.nearest(point.xy()))
        .flat_map(|(column, row)| {
            round(column).flat_map(move |column| round(row).map(move |row| (column, row)))
        })
        .collect();
    points.retain(|point| near.contains(&lattice.nearest(point.xy())));
}

/// Moves the corners of a point's cell by the least that brings the ground to it. Returns whether it had to.
fn nudge(ground: &mut Ground, land: &Land, point: DVec3, tolerance: f64) -> bool {
    let miss = point.z - ground.heights.sample(point.xy());
    if miss.abs() <= tolerance {
        return false;
    }
    let corners = corners(land.lattice(), point.xy());
    let shift = (miss - (AIM * tolerance).copysign(miss))
        / corners.iter().map(|(_, weight)| weight * weight).sum::<f64>();
    for ((column, row), weight) in corners {
        let height = &mut ground.heights[(column, row)];
        *height = (*height + (shift * weight) as f32).max(rim(land, column, row));
    }
    true
}

/// The four samples round a point, each with its share of the height there.
fn corners(lattice: Lattice, point: DVec2) -> [((usize, usize), f64); 4] {
    let (column, row, part) = lattice.cell_of(point);
    [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(east, north)| {
        let share = |part: f64, far: usize| if far == 1 { part } else { 1.0 - part };
        ((column + east, row + north), share(part.x, east) * share(part.y, north))
    })
}

fn with_neighbours(network: &Network, owner: Owner) -> Vec<Owner> {
    match owner {
        Owner::Road(road) => {
            vec![owner, Owner::Junction(network.roads[road].from), Owner::Junction(network.roads[road].to)]
        }
        Owner::Junction(junction) => once(owner)
            .chain(network.junctions[junction].arms.iter().map(|arm| Owner::Road(arm.road)))
            .collect(),
    }
}

fn lane_points(network: &Network, profile: &Profile, owner: Owner, spacing: f64) -> Vec<DVec3> {
    match owner {
        Owner::Road(index) => {
            let road = &network.roads[index];
            let lane = |left: f64| {
                let stations = road.line.vertices_within(spacing);
                stations.map(move |(along, pose)| {
                    pose.aside(left).at.extend(profile.road_height(index, along, left))
                })
            };
            road.lanes().map(|lane| network.lanes[lane].offset).flat_map(lane).collect()
        }
        Owner::Junction(index) => {
            let stations =
                network.junctions[index].movements.iter().flat_map(|it| it.line.vertices_within(spacing));
            stations.map(|(_, pose)| pose.at.extend(profile.junction_height(index, pose.at))).collect()
        }
    }
}
