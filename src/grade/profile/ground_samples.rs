//! Samples the ground and water at stations along one road.

use std::f64::consts::FRAC_1_SQRT_2;

use super::crossing::{self, WaterCrossing};
use super::plane_constraints::{PlaneConstraints, SHORE_DISTANCE};
use super::stations::RoadStations;
use crate::bake::BakedRoad;
use crate::base::geometry::{NEGLIGIBLE, Pose, Side};
use crate::grade::water;
use crate::land::Land;
use crate::recipe::{Crossing, LaneSection};

/// Metres between stations on fine ground and near water. Elsewhere they are as far apart as the samples.
const MIN_SPACING: f64 = 1.0;
/// The most metres between stations.
const MAX_SPACING: f64 = 10.0;
/// Stations closer than this many metres are merged.
const MIN_STATION_GAP: f64 = 0.05;
/// Metres above the water at which a ford still counts as in it.
const FORD_TOLERANCE: f64 = 0.04;

/// The ground, water and pins at the stations of one road.
pub(super) struct GroundSamples<'a> {
    pub road: &'a BakedRoad,
    /// Metres between samples of the land.
    pub cell: f64,
    /// The usual metres between stations.
    pub spacing: f64,
    /// Each station's distance along the road. There is one at each end, pin and bank.
    pub along: Vec<f64>,
    /// The natural ground at each station.
    pub ground: Vec<GroundAcross>,
    /// The water at each station. Empty if the road is nowhere near any.
    pub water: Vec<StationWater>,
    /// Its bridges and fords, in order.
    pub crossings: Vec<WaterCrossing>,
    /// The stations that are pinned, in order, with their heights.
    pub pins: Vec<StationHeight>,
    /// The heights at which the junctions at its start and end are pinned.
    pub end_pins: [Option<f64>; 2],
}

/// A height at one of a road's stations.
#[derive(Clone, Copy)]
pub(super) struct StationHeight {
    /// The station's index.
    pub station: usize,
    pub z: f64,
}

/// The height of the natural ground under a road's line, and its range over the line and both edges.
#[derive(Clone, Copy)]
pub(super) struct GroundAcross {
    pub middle: f64,
    pub lowest: f64,
    pub highest: f64,
}

/// The water levels at a station.
#[derive(Clone, Copy)]
pub(super) struct StationWater {
    /// The level under the road's line.
    pub under: Option<f64>,
    /// The highest level nearby, which the road has to stay above.
    pub beside: Option<f64>,
}

impl<'a> GroundSamples<'a> {
    pub fn of(road: &'a BakedRoad, land: &Land, all_constraints: &[PlaneConstraints]) -> Self {
        let (cell, length) = (land.lattice().cell, road.line.length().max(NEGLIGIBLE));
        // Water between two stations, or half a cell from its sample, has to count too.
        let reach = road.section.max_extent() + SHORE_DISTANCE + MIN_SPACING + cell * FRAC_1_SQRT_2;
        let near = land.water.as_ref().map(|water| (water, crossing::parts_near_water(road, water, reach)));
        let near = near.filter(|(_, parts)| !parts.is_empty());
        let crossings = near.as_ref().map_or(Vec::new(), |(water, parts)| crossing::find(road, water, parts));
        let spacing = if near.is_some() { MIN_SPACING } else { cell.clamp(MIN_SPACING, MAX_SPACING) };

        let pins = road.pins.iter().filter(|pin| (0.0..=length).contains(&pin.along));
        let ranges = crossings.iter().flat_map(|it| it.wet.iter().map(|wet| &wet.along).chain([&it.deck]));
        let fixed =
            ranges.flat_map(|range| [range.start, range.end]).chain(pins.clone().map(|pin| pin.along));
        let along = place_stations(fixed.collect(), length, spacing);
        let poses = poses(road, &along);
        let water = near.map_or(Vec::new(), |(water, parts)| {
            let is_near = |along: f64| {
                let next = parts.partition_point(|(start, _)| *start <= along);
                parts[..next].last().is_some_and(|(start, part)| along <= start + part.length + NEGLIGIBLE)
            };
            let at = |(&along, pose): (&f64, &Pose)| StationWater {
                under: land.water_level(pose.at),
                beside: is_near(along).then(|| water::highest_within(water, pose.at, reach)).flatten(),
            };
            along.iter().zip(&poses).map(at).collect()
        });
        Self {
            ground: (along.iter().zip(&poses))
                .map(|(&along, &pose)| ground_across(land, pose, &road.section.at(along)))
                .collect(),
            pins: pins
                .map(|pin| StationHeight { station: station_at(&along, pin.along), z: pin.z })
                .collect(),
            end_pins: [road.from, road.to]
                .map(|junction| all_constraints[junction.get()].pins.first().map(|pin| pin.z)),
            road,
            cell,
            spacing,
            along,
            water,
            crossings,
        }
    }

    pub fn stations(&self) -> RoadStations<'_> {
        RoadStations { along: &self.along, grade: self.road.class.max_grade }
    }

    /// The indices of the stations in a range of distances along the road.
    pub fn within(&self, part: &std::ops::Range<f64>) -> std::ops::RangeInclusive<usize> {
        station_at(&self.along, part.start)..=station_at(&self.along, part.end)
    }

    /// Turns into a bridge each ford that a pin or a junction holds above its water. Returns how many.
    pub fn convert_dry_fords(&mut self, heights: &[f64]) -> usize {
        let is_dry = |crossing: &WaterCrossing| {
            crossing.ford().is_some_and(|wet| {
                let (first, last) = self.within(&wet.along).into_inner();
                let level =
                    |station: usize| self.water[station].under.unwrap_or(wet.level(self.along[station]));
                let is_submerged = |station: usize| heights[station] <= level(station) + FORD_TOLERANCE;
                // A ford needs more than half of its stations in the water.
                2 * (first..=last).filter(|&station| is_submerged(station)).count() <= last + 1 - first
            })
        };
        let dry: Vec<_> = (0..self.crossings.len()).filter(|&index| is_dry(&self.crossings[index])).collect();
        dry.iter().for_each(|&index| self.crossings[index].kind = Crossing::Bridge);
        dry.len()
    }
}

/// The ends, the `fixed` distances, and even steps of about `spacing` between them.
fn place_stations(mut fixed: Vec<f64>, length: f64, spacing: f64) -> Vec<f64> {
    fixed.retain(|along| (MIN_STATION_GAP..length - MIN_STATION_GAP).contains(along));
    fixed.sort_by(f64::total_cmp);
    fixed.dedup_by(|later, earlier| *later - *earlier < MIN_STATION_GAP);
    let mut stations = Vec::with_capacity((length / spacing) as usize + fixed.len() + 2);
    let mut from = 0.0;
    for to in fixed.into_iter().chain([length]) {
        let steps = ((to - from) / spacing - NEGLIGIBLE).ceil().max(1.0);
        stations.extend((0..steps as usize).map(|step| from + (to - from) * step as f64 / steps));
        from = to;
    }
    stations.push(length);
    stations
}

/// The index of the first station at or after a distance along the road.
fn station_at(stations: &[f64], along: f64) -> usize {
    stations.partition_point(|&station| station < along - MIN_STATION_GAP).min(stations.len() - 1)
}

/// The road's pose at each station, found in one pass along its line.
fn poses(road: &BakedRoad, stations: &[f64]) -> Vec<Pose> {
    let mut poses = Vec::with_capacity(stations.len());
    for (start, segment) in road.line.pieces() {
        let within = stations[poses.len()..].iter().take_while(|&&along| along <= start + segment.length);
        poses.extend(within.map(|along| segment.pose_at(along - start)));
    }
    poses.resize(stations.len(), road.line.end());
    poses
}

fn ground_across(land: &Land, pose: Pose, lanes: &LaneSection) -> GroundAcross {
    let [right, middle, left] = [-lanes.edge(Side::Right), 0.0, lanes.edge(Side::Left)]
        .map(|offset| land.height(pose.aside(offset).at));
    GroundAcross { middle, lowest: middle.min(left).min(right), highest: middle.max(left).max(right) }
}
