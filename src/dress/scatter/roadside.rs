//! Props set in rows along a road.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec2;

use super::{ROUNDING_MARGIN, ScatterPlacer, is_blank};
use crate::bake::{BakedRoad, Network, RoadIndex};
use crate::base::geometry::{Bounds, Pose, Side};
use crate::base::{Name, SpatialHash};
use crate::dress::masks::road_mask_reach;
use crate::dress::{DressInputs, Prop, heading};
use crate::recipe::LaneSection;

/// The minimum metres from the kerb to a prop.
const CLEARANCE: f64 = 0.5;

/// The baked roads that make up the road, or the district, with that name.
pub(super) fn roads_named<'a>(
    network: &'a Network,
    name: &Name,
) -> impl Iterator<Item = (RoadIndex, &'a BakedRoad)> {
    let is_named = move |road: &BakedRoad| road.name == *name || road.origin.district() == Some(name);
    network
        .roads
        .iter()
        .enumerate()
        .filter(move |(_, road)| is_named(road))
        .map(|(index, road)| (index.into(), road))
}

pub(super) fn place(placer: &ScatterPlacer, name: &Name) -> Vec<Prop> {
    let spacing = placer.spacing();
    // Checking against every prop so far keeps the spacing across junctions, and between the legs of a hairpin.
    let mut taken = SpatialHash::<DVec2>::new(spacing);
    let mut props = Vec::new();
    let only_side = placer.scatter.offset.map(|offset| Side::of(offset.get().signum()));
    for (index, road) in roads_named(placer.scene.network, name) {
        for side in Side::BOTH.into_iter().filter(|&side| only_side.is_none_or(|only| only == side)) {
            let left_at = |along: f64| side.sign() * row_distance(placer, &road.section.at(along), side);
            for (along, pose) in row_positions(road, left_at, spacing) {
                let bounds = Bounds::of([pose.at]);
                let is_free =
                    taken.near(bounds.grown(spacing)).all(|other| other.distance(pose.at) >= spacing);
                if is_free
                    && placer.is_in_area(pose.at)
                    && let Some(prop) = prop_at(placer, index, along, left_at(along), pose)
                {
                    taken.insert(bounds, pose.at);
                    props.push(prop);
                }
            }
        }
    }
    props
}

/// Metres from a road's line beyond which the nearest sample of the road mask is blank, given its paved `edge`.
fn beyond_road_mask(edge: f64, cell: f64) -> f64 {
    edge + road_mask_reach(cell) + cell * FRAC_1_SQRT_2
}

/// Metres from a road's line to the row of props on one side. Props keep off the carriageway, and trees off the
/// shoulder too.
fn row_distance(placer: &ScatterPlacer, lanes: &LaneSection, side: Side) -> f64 {
    let DressInputs { land, ground, .. } = placer.scene;
    let (edge, cell) = (lanes.edge(side), land.lattice().cell);
    let min = if placer.is_tree { beyond_road_mask(edge, cell) } else { lanes.kerb(side) + CLEARANCE };
    match placer.scatter.offset {
        Some(offset) => min.max(offset.get().abs()),
        // By default a tree also stands clear of the level bed.
        None if placer.is_tree => min.max(edge + ground.margin + cell * FRAC_1_SQRT_2),
        None => min,
    }
}

/// Positions beside a road, each `spacing` from the last in a straight line, with their distances along it.
fn row_positions(
    road: &BakedRoad,
    left_at: impl Fn(f64) -> f64,
    spacing: f64,
) -> impl Iterator<Item = (f64, Pose)> {
    let length = road.line.length();
    let position = move |along: f64| (along, road.line.pose_at(along).aside(left_at(along)));
    std::iter::successors(Some(position(spacing.min(length) / 2.0)), move |&(from, last)| {
        let mut along = from;
        // On the outside of a bend the row is longer than the road's line, so advance by half of what is missing.
        loop {
            let missing = spacing - position(along).1.at.distance(last.at);
            if missing <= 0.0 {
                return Some(position(along));
            }
            along += (missing / 2.0).max(ROUNDING_MARGIN);
            if along > length {
                return None;
            }
        }
    })
}

/// The prop at a position beside a road, unless something is in the way.
fn prop_at(placer: &ScatterPlacer, index: RoadIndex, along: f64, left: f64, pose: Pose) -> Option<Prop> {
    let ScatterPlacer { scene, masks, .. } = *placer;
    let (edge, at) = (scene.network.roads[index].section.edge(Side::of(left), along), pose.at);
    let is_on_deck = scene.profile.decks(index).iter().any(|deck| deck.contains(&along));
    let is_wet = masks.water.nearest(at) > 0;
    let facing_road =
        |z| Prop { at: at.extend(z), heading: heading(pose.direction.perp() * -left.signum()), scale: 1.0 };
    if left.abs() <= edge {
        return (is_on_deck || !is_wet).then(|| facing_road(scene.profile.road_height(index, along, left)));
    }
    let is_beside_own_road = left.abs() < beyond_road_mask(edge, scene.land.lattice().cell);
    let is_blocked = is_wet
        || is_on_deck
        || placer.reserved_density(at) == Some(0.0)
        || !is_blank(&masks.building, at, 0.0)
        || (masks.road.nearest(at) > 0 && !is_beside_own_road)
        || !placer.is_flat_enough(at);
    (!is_blocked).then(|| {
        if placer.is_tree {
            placer.random_prop(at, placer.seed.near(at))
        } else {
            facing_road(scene.ground.heights.sample(at))
        }
    })
}
