//! Turning loops that almost touch another road. The two share their bed, so the loop takes the road's height.

use glam::DVec2;
use rayon::prelude::*;

use super::Profile;
use super::planes::JunctionPlane;
use crate::bake::{BakedJunction, JunctionKind, Network, RoadIndex};
use crate::base::geometry::{Bounds, BoxIndex, polygon};

/// The most metres between the two pavings. Further apart there is room for a bank or a wall.
const MAX_GAP: f64 = 8.0;
/// The most metres by which a loop is raised or lowered. A greater step gets a wall.
const MAX_STEP: f64 = 3.0;
/// Metres to each side over which the road's grade is taken.
const GRADE_REACH: f64 = 8.0;

/// The plane that each such loop should have, by the index of its junction. `margin` is that of a bed.
pub(super) fn planes(network: &Network, profile: &Profile, margin: f64) -> Vec<(usize, JunctionPlane)> {
    let is_loop =
        |junction: &BakedJunction| junction.kind == JunctionKind::Turnaround && !junction.outline.is_empty();
    if !network.junctions.iter().any(is_loop) {
        return Vec::new();
    }
    let max_gap = MAX_GAP.min(2.0 * margin);
    let index =
        BoxIndex::new(network.roads.iter().map(|road| road.line.bounds().grown(road.section.max_extent())));
    let plane = |(number, junction): (usize, &BakedJunction)| {
        let near =
            index.touching(Bounds::of(junction.outline.iter().copied()).grown(max_gap)).map(RoadIndex::from);
        let gaps = near.filter(|&road| junction.arms.iter().all(|arm| arm.road != road)).map(|road| {
            let foot = network.roads[road].line.project(junction.at);
            let extent = network.roads[road].section.at(foot.along).max_extent();
            (polygon::edge_distance(&junction.outline, foot.pose.at) - extent, road, foot)
        });
        let (_, road, foot) =
            gaps.filter(|(gap, ..)| *gap < max_gap).min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
        let length = network.roads[road].line.length();
        let [behind, ahead] =
            [-GRADE_REACH, GRADE_REACH].map(|shift| (foot.along + shift).clamp(0.0, length));
        let height = |along: f64| profile.road_height(road, along, 0.0);
        let tilt: DVec2 = foot.pose.direction * (height(ahead) - height(behind)) / (ahead - behind).max(1.0);
        let z = height(foot.along);
        let is_on_land =
            !profile.decks(road).iter().chain(profile.fords(road)).any(|part| part.contains(&foot.along));
        let is_near = (z - profile.junction_height(number.into(), junction.at)).abs() <= MAX_STEP;
        (is_on_land && is_near)
            .then_some((number, JunctionPlane { at: junction.at.extend(z), tilt, is_gate: false }))
    };
    network
        .junctions
        .par_iter()
        .enumerate()
        .filter(|(_, junction)| is_loop(junction))
        .filter_map(plane)
        .collect()
}
