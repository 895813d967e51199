//! Where a road meets water.

use std::ops::Range;

use crate::bake::BakedRoad;
use crate::base::Grid;
use crate::base::geometry::{Bounds, Pose, Segment, Side};
use crate::grade::water;
use crate::land::DRY;
use crate::recipe::{Crossing, LaneSection};

/// Metres between the points of a road that are tested for water.
const PROBE_SPACING: f64 = 0.25;
/// The most metres of road that one bounding-box test rules out as dry.
const PART_LENGTH: f64 = 32.0;
/// Metres that a deck rests on each bank.
const BEARING_LENGTH: f64 = 1.5;

/// One place where a road is in or over water.
#[derive(Clone, Debug)]
pub(super) struct WaterCrossing {
    /// How it crosses.
    pub kind: Crossing,
    /// Metres along the road where any of its width is over water, plus a bearing on each bank: the deck, if it is a
    /// bridge.
    pub deck: Range<f64>,
    /// Where its middle is in the water, if it ever is.
    pub wet: Option<WetInterval>,
    /// The highest level of the water.
    pub level: f64,
}

/// Where the middle of a road is in water.
#[derive(Clone, Debug)]
pub(super) struct WetInterval {
    /// Metres along the road.
    pub along: Range<f64>,
    /// The level of the water where it enters and where it leaves.
    pub levels: [f64; 2],
}

impl WaterCrossing {
    /// Where it is in the water, if it is a ford.
    pub fn ford(&self) -> Option<&WetInterval> {
        self.wet.as_ref().filter(|_| self.kind == Crossing::Ford)
    }
}

impl WetInterval {
    /// The level of the water at a place, or at the nearer bank.
    pub fn level(&self, along: f64) -> f64 {
        let share = ((along - self.along.start) / (self.along.end - self.along.start)).clamp(0.0, 1.0);
        self.levels[0] + (self.levels[1] - self.levels[0]) * share
    }

    /// Metres from a place to the water.
    pub fn distance(&self, along: f64) -> f64 {
        (self.along.start - along).max(along - self.along.end).max(0.0)
    }
}

/// Metres by which a span extends past its deck or ramps, so that it covers a whole sample of dry land.
pub(super) fn approach_length(cell: f64) -> f64 {
    cell.max(1.0)
}

/// The short parts of a road that have water within `reach` of their middle, with their distances along it.
pub(super) fn parts_near_water(road: &BakedRoad, water: &Grid<f32>, reach: f64) -> Vec<(f64, Segment)> {
    let parts = road.line.pieces().flat_map(|(start, segment)| {
        segment.parts(PART_LENGTH).map(move |(from, part)| (start + from, part))
    });
    parts.filter(|(_, part)| water::highest_in(water, part.bounds().grown(reach)).is_some()).collect()
}

/// The crossings within those parts of a road, in order. Two with no room for a road between them are merged.
pub(super) fn find(road: &BakedRoad, water: &Grid<f32>, parts: &[(f64, Segment)]) -> Vec<WaterCrossing> {
    let (length, cell) = (road.line.length(), water.lattice.cell);
    let probes = parts.iter().flat_map(|&(start, part)| {
        let steps = part.steps((part.length / PROBE_SPACING).ceil().max(1.0) as usize);
        std::iter::once((0.0, part.start)).chain(steps).map(move |(along, pose)| (start + along, pose))
    });
    let around = |along: f64, by: f64| (along - by).max(0.0)..(along + by).min(length);
    let mut crossings: Vec<WaterCrossing> = Vec::new();
    for (along, pose) in probes {
        let middle = water::highest_in(water, Bounds::round(pose.at, (cell + PROBE_SPACING) / 2.0));
        let Some(level) = middle.or_else(|| level_across(water, pose, &road.section.at(along))) else {
            continue;
        };
        let deck = around(along, BEARING_LENGTH);
        let is_adjacent = |last: &mut WaterCrossing| {
            deck.start - last.deck.end < 2.0 * approach_length(cell) + BEARING_LENGTH
        };
        let mut crossing = crossings.pop_if(is_adjacent).unwrap_or(WaterCrossing {
            kind: Crossing::Bridge,
            deck: deck.clone(),
            wet: None,
            level,
        });
        (crossing.deck.end, crossing.level) = (deck.end, crossing.level.max(level));
        if middle.is_some() {
            let wet = crossing
                .wet
                .get_or_insert(WetInterval { along: around(along, PROBE_SPACING), levels: [level; 2] });
            (wet.along.end, wet.levels[1]) = (around(along, PROBE_SPACING).end, level);
            crossing.kind = road.class.water;
        }
        crossings.push(crossing);
    }
    crossings
}

/// The level of any water under a road's width.
fn level_across(water: &Grid<f32>, pose: Pose, lanes: &LaneSection) -> Option<f64> {
    let (width, middle) = (lanes.width(), lanes.edge(Side::Left).midpoint(-lanes.edge(Side::Right)));
    let steps = (width / water.lattice.cell).ceil();
    let points = (0..=steps as usize).map(|step| pose.aside(middle + width * (step as f64 / steps - 0.5)).at);
    points.map(|point| water.nearest(point)).find(|&level| level != DRY).map(f64::from)
}
