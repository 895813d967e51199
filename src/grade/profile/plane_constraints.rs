//! The constraints that the land and the recipe put on each junction's plane.

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::planes::JunctionPlane;
use crate::bake::{BakedJunction, BakedRoad, JunctionKind, Network};
use crate::base::Grid;
use crate::base::geometry::{Bounds, polygon};
use crate::grade::water;
use crate::land::{DRY, Land};
use crate::recipe::{GradeOptions, PathEnd};

/// Water within this many metres of the paved edge sets a road's minimum height.
pub(super) const SHORE_DISTANCE: f64 = 4.0;

/// The constraints on one junction's plane that do not depend on other junctions.
pub(super) struct PlaneConstraints {
    /// The natural height of its point.
    pub ground: f64,
    /// The gradient of the ground under a turning loop, whose single arm cannot determine its tilt.
    pub ground_slope: Option<DVec2>,
    /// The plane that it should have where nothing else decides, in place of one that follows the ground.
    pub preferred: Option<JunctionPlane>,
    /// The steepest that it may tilt: the least `max_grade` of its arms.
    pub max_tilt: f64,
    /// The minimum height of its paving: the water's level plus the freeboard.
    pub floor: f64,
    /// Whether there is water under its paving.
    pub is_over_water: bool,
    /// Pinned heights, each with its offset from the junction's point.
    pub pins: Vec<DVec3>,
}

impl PlaneConstraints {
    /// The constraints of each junction.
    pub fn all(options: &GradeOptions, land: &Land, network: &Network) -> Vec<Self> {
        network.junctions.par_iter().map(|junction| Self::of(junction, options, land, network)).collect()
    }

    fn of(junction: &BakedJunction, options: &GradeOptions, land: &Land, network: &Network) -> Self {
        let roads = junction.arms.iter().map(|arm| &network.roads[arm.road]);
        let is_paved = !junction.outline.is_empty();
        let water = land.water.as_ref().filter(|_| is_paved);
        let (beside, is_over_water) =
            water.map_or((None, false), |water| water_near(&junction.outline, water));
        let level = beside.into_iter().chain(land.sea.filter(|_| is_paved)).fold(f64::NEG_INFINITY, f64::max);
        let arm_pins = junction.arms.iter().flat_map(|arm| {
            let mouth = arm.mouth.at - junction.at;
            pins_beyond(&network.roads[arm.road], arm.side)
                .map(move |(past, z)| (mouth * (1.0 - past / mouth.length().max(past))).extend(z))
        });
        Self {
            ground: land.height(junction.at),
            ground_slope: (junction.kind == JunctionKind::Turnaround)
                .then(|| land.heights.gradient(junction.at, junction.size.max(land.lattice().cell))),
            preferred: None,
            max_tilt: roads
                .map(|road| road.class.max_grade)
                .reduce(f64::min)
                .filter(|_| is_paved)
                .unwrap_or(0.0),
            floor: level + options.freeboard.get(),
            is_over_water,
            pins: junction.pin.map(|z| DVec3::Z * z).into_iter().chain(arm_pins).collect(),
        }
    }
}

/// The pins that lie past one end of a road, inside the junction: metres past the end, and height.
fn pins_beyond(road: &BakedRoad, side: PathEnd) -> impl Iterator<Item = (f64, f64)> {
    let length = road.line.length();
    let past = move |along: f64| if side == PathEnd::Start { -along } else { along - length };
    road.pins.iter().map(move |pin| (past(pin.along), pin.z)).filter(|&(past, _)| past > 0.0)
}

/// The highest water under or beside an outline, and whether any is under it.
fn water_near(outline: &[DVec2], water: &Grid<f32>) -> (Option<f64>, bool) {
    let bounds = Bounds::of(outline.iter().copied()).grown(SHORE_DISTANCE);
    if water::highest_in(water, bounds).is_none() {
        return (None, false);
    }
    let (columns, rows) = water.lattice.window(bounds);
    let (mut highest, mut is_under) = (None::<f64>, false);
    for sample in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
        if water[sample] == DRY {
            continue;
        }
        let (level, at) = (f64::from(water[sample]), water.lattice.position(sample.0, sample.1));
        let is_inside = polygon::contains(outline, at);
        is_under |= is_inside;
        if highest.is_none_or(|highest| level > highest)
            && (is_inside || polygon::edge_distance(outline, at) <= SHORE_DISTANCE)
        {
            highest = Some(level);
        }
    }
    (highest, is_under)
}
