//! What it costs to build a piece of road, in metres of level, straight road.

use glam::DVec2;

use super::RouteSpec;
use super::existing_roads::ExistingRoads;
use super::obstacle::RouteConstraint;
use super::reserved_ground::{RESERVED_MARGIN, ReservedGround};
use super::terrain_grid::TerrainCostGrid;
use crate::base::geometry::{Pose, Segment};
use crate::plan::Waypoint;
use crate::recipe::Crossing;

/// The share of `max_grade` that a route plans for. Grading needs the rest to round crests and meet junctions.
const GRADE_SHARE: f64 = 0.92;
/// The extra cost of a metre at the steepest grade.
const GRADE_COST: f64 = 0.7;
/// The extra cost of each metre of rise across the road's bed.
const SIDE_SLOPE_COST: f64 = 0.55;
/// The rise across the bed, in metres, below which that cost fades out.
const SLIGHT_SIDE_RISE: f64 = 3.5;
/// Metres by which the graded bed is wider than the road.
const BED_MARGIN: f64 = 4.0;
/// The extra cost of each metre of cut or fill, and of its square.
const EARTHWORK_COST: f64 = 0.4;
const EARTHWORK_SQUARED_COST: f64 = 0.45;
/// The cost of a radian of turning, and the further cost of one at the comfortable radius.
const TURN_COST: f64 = 3.0;
const TIGHT_TURN_COST: f64 = 5.0;
/// The extra cost of a metre in or beside a river.
const RIVER_COST: f64 = 7.0;
/// The extra cost of a metre over a lake or the sea.
const OPEN_WATER_COST: f64 = 60.0;
/// How many times costlier a metre along a river is than one across it.
const ALONG_RIVER: f64 = 7.0;
/// The factor on the cost of height above water: a ford has to come right down to it, and a bridge need not.
const FORD_HEIGHT_FACTOR: f64 = 6.0;
const BRIDGE_HEIGHT_FACTOR: f64 = 0.2;
/// Metres beyond the paved edge over which the cost of water nearby fades.
const WATERSIDE: f64 = 7.0;
/// The most metres from the shore at which a lake or the sea can be crossed.
pub(super) const MAX_OFFSHORE: f64 = 15.0;
/// The share of the world, along each edge, in which a road costs more.
const EDGE_ZONE_SHARE: f64 = 0.08;
/// The extra share that it costs at the very edge.
const EDGE_COST: f64 = 2.0;
/// Metres that the paving keeps from the world's edge.
const EDGE_CLEARANCE: f64 = 2.0;
/// Metres between the points at which a road is priced, on dry ground and near water.
const DRY_STEP: f64 = 7.0;
pub(super) const WET_STEP: f64 = 3.0;
/// A hairpin's radius is this many metres more than the bake's least, and than the road's width.
const HAIRPIN_MARGIN: f64 = 1.5;
const HAIRPIN_WIDTH_MARGIN: f64 = 3.0;
/// It is also at least this share of the class's `radius`, up to a limit in metres.
const HAIRPIN_SHARE: f64 = 0.3;
const MAX_CLASS_RADIUS: f64 = 100.0;
/// The limits of the comfortable radius, which is twice the class's `radius`.
const MIN_COMFORTABLE_RADIUS: f64 = 45.0;
const MAX_COMFORTABLE_RADIUS: f64 = 250.0;
/// The share of the planned grade at which a road ramps toward a pin.
const PIN_RAMP_SHARE: f64 = 0.8;

/// The leading end of a road that the search is extending.
#[derive(Clone, Copy)]
pub(super) struct RoadHead {
    pub pose: Pose,
    /// The road's height, which follows the ground as closely as its grade allows.
    pub z: f64,
    /// Metres that the road lies above its target height, where its grade cannot keep up with the ground.
    pub height_error: f64,
    /// The cost so far.
    pub cost: f64,
    /// Metres that it can go on before another road could be too close.
    pub clearance_left: f64,
}

/// The cost of new road between two of its waypoints.
#[derive(Clone, Copy)]
pub(super) struct CostModel<'a> {
    pub terrain: &'a TerrainCostGrid,
    pub roads: &'a ExistingRoads,
    pub reserved: &'a ReservedGround,
    pub half_width: f64,
    /// The steepest grade planned for.
    pub grade: f64,
    /// The radius of a hairpin.
    pub min_radius: f64,
    /// Metres by which every limit is relaxed.
    pub slack: f64,
    /// The deepest cut or highest fill, in metres.
    max_height_error: f64,
    /// The radius of a bend that needs no slowing down.
    comfortable_radius: f64,
    fords: bool,
    /// Whether open water counts as a river, to learn if it is what bars the way.
    crosses_open_water: bool,
    /// The least height of dry road.
    min_height: f64,
    /// Each end, and the metres that its pin lies above the ground.
    pin_offsets: [(DVec2, f64); 2],
}

/// The radius of a route's tightest bend.
pub(super) fn hairpin_radius(spec: &RouteSpec) -> f64 {
    let lanes = &spec.class.template;
    (lanes.min_centre_radius(spec.design.min_radius) + HAIRPIN_MARGIN)
        .max(lanes.width() + HAIRPIN_WIDTH_MARGIN)
        .max(HAIRPIN_SHARE * spec.class.radius.min(MAX_CLASS_RADIUS))
}

impl<'a> CostModel<'a> {
    pub fn new(
        spec: &RouteSpec,
        ends: [&Waypoint; 2],
        terrain: &'a TerrainCostGrid,
        sea: Option<f64>,
        roads: &'a ExistingRoads,
        reserved: &'a ReservedGround,
        max_height_error: f64,
    ) -> Self {
        let class = &spec.class;
        let pin_offsets = ends.map(|waypoint| {
            (waypoint.at, waypoint.z.map_or(0.0, |z| z - terrain.surface.sample(waypoint.at)))
        });
        let lanes = &class.template;
        Self {
            terrain,
            roads,
            reserved,
            half_width: lanes.max_extent(),
            grade: GRADE_SHARE * class.max_grade,
            min_radius: hairpin_radius(spec),
            slack: 0.0,
            max_height_error: max_height_error + pin_offsets[0].1.abs() + pin_offsets[1].1.abs(),
            comfortable_radius: (2.0 * class.radius).clamp(MIN_COMFORTABLE_RADIUS, MAX_COMFORTABLE_RADIUS),
            fords: class.water == Crossing::Ford,
            crosses_open_water: false,
            min_height: sea.map_or(f64::MIN, |sea| sea + spec.freeboard),
            pin_offsets,
        }
    }

    /// The same, without the limits of grade and water that are among `lifted`.
    pub fn without(self, lifted: &[RouteConstraint]) -> Self {
        /// Steeper than any ground.
        const ANY_GRADE: f64 = 1e6;
        Self {
            grade: if lifted.contains(&RouteConstraint::Grade) { ANY_GRADE } else { self.grade },
            crosses_open_water: lifted.contains(&RouteConstraint::Water),
            ..self
        }
    }

    /// A road that starts on the ground here.
    pub fn begin(&self, pose: Pose, cost: f64) -> RoadHead {
        RoadHead { pose, z: self.target_height(pose.at), height_error: 0.0, cost, clearance_left: 0.0 }
    }

    /// Builds on, clear of other roads and of the world's edge. `None` if that cannot be done.
    #[inline]
    pub fn extend(&self, from: RoadHead, length: f64, curvature: f64) -> Option<RoadHead> {
        self.build(from, length, curvature, true)
    }

    /// The least cost of going on from a pose for as long as a hairpin takes. `None` if it leads nowhere.
    pub fn cost_of_going_on(&self, pose: Pose) -> Option<f64> {
        let length = std::f64::consts::PI * self.min_radius;
        let cost = |turn: f64| Some(self.extend(self.begin(pose, 0.0), length, turn / self.min_radius)?.cost);
        [-1.0, -0.5, 0.0, 0.5, 1.0].into_iter().filter_map(cost).min_by(f64::total_cmp)
    }

    /// Builds along each of the pieces.
    pub fn follow(&self, from: RoadHead, pieces: &[Segment], keep_clear: bool) -> Option<RoadHead> {
        pieces.iter().try_fold(from, |head, piece| {
            self.build(RoadHead { pose: piece.start, ..head }, piece.length, piece.curvature, keep_clear)
        })
    }

    /// Builds straight on, toward or away from a junction or the world's edge.
    pub fn approach(&self, from: RoadHead, length: f64) -> Option<RoadHead> {
        self.build(from, length, 0.0, false)
    }

    #[inline]
    fn build(&self, mut now: RoadHead, length: f64, curvature: f64, keep_clear: bool) -> Option<RoadHead> {
        if length <= 0.0 {
            return Some(now);
        }
        let piece = Segment { start: now.pose, length, curvature };
        let margin = RESERVED_MARGIN - self.slack;
        if !self.reserved.is_empty() && self.reserved.met_by(&piece, self.half_width, margin).is_some() {
            return None;
        }
        let (terrain, bend) = (self.terrain, curvature.abs());
        let by_water = f64::from(terrain.shore.nearest(now.pose.at))
            < length + self.waterside() + terrain.shore.lattice.cell;
        let steps = (length / if by_water { WET_STEP } else { DRY_STEP }) as usize + 1;
        let run = length / steps as f64;
        // Turning costs more where building does, which puts hairpins on the gentlest ground.
        let winding = 1.0 + bend * (TURN_COST + TIGHT_TURN_COST * self.comfortable_radius * bend);
        for (_, pose) in piece.steps(steps) {
            now.clearance_left -= run;
            if keep_clear && now.clearance_left < 0.0 {
                let inside = terrain.to_edge(pose.at) - self.half_width - EDGE_CLEARANCE;
                now.clearance_left = self.roads.clearance_left(pose.at).min(inside) + self.slack;
                if now.clearance_left < 0.0 {
                    return None;
                }
            }
            let target_height = self.target_height(pose.at);
            let rise = (target_height - now.z).clamp(-self.grade * run, self.grade * run);
            (now.pose, now.z, now.height_error) = (pose, now.z + rise, now.z + rise - target_height);
            if now.height_error.abs() > self.max_height_error + self.slack {
                return None;
            }
            let (water, earthwork_factor) = if by_water { self.crossing(&now, bend)? } else { (0.0, 1.0) };
            let earthwork = earthwork_factor
                * now.height_error.abs()
                * (EARTHWORK_COST + EARTHWORK_SQUARED_COST * now.height_error.abs());
            now.cost += run
                * ((self.ground_rate(pose.at) + self.grade_rate(rise / run)) * winding + water + earthwork);
        }
        Some(now)
    }

    /// The extra cost of a metre near water, and the factor on its earthworks. `None` in open water.
    #[inline]
    fn crossing(&self, &RoadHead { pose, height_error, .. }: &RoadHead, bend: f64) -> Option<(f64, f64)> {
        let shore = self.terrain.shore.sample(pose.at);
        let along = self.terrain.flow.nearest(pose.at).normalize_or_zero().as_dvec2().dot(pose.direction);
        let skew_factor = 1.0 + ALONG_RIVER * along * along + self.comfortable_radius * bend / 2.0;
        let height_factor = if self.fords { FORD_HEIGHT_FACTOR } else { BRIDGE_HEIGHT_FACTOR };
        let is_above_water = shore < self.half_width && height_error > 0.0;
        Some((
            self.water_rate(pose.at, shore, 0.0)? * skew_factor,
            if is_above_water { height_factor } else { 1.0 },
        ))
    }

    /// The cost of a level metre at a point, water aside.
    #[inline]
    pub fn ground_rate(&self, at: DVec2) -> f64 {
        // The bed is wider than the road.
        let across = f64::from(self.terrain.slope.nearest(at)) * (2.0 * self.half_width + BED_MARGIN);
        let near_edge = (1.0
            - self.terrain.to_edge(at) / (EDGE_ZONE_SHARE * self.terrain.size.min_element()))
        .max(0.0)
        .powi(2);
        (1.0 + SIDE_SLOPE_COST * across * across / (across + SLIGHT_SIDE_RISE))
            * (1.0 + EDGE_COST * near_edge)
            + self.roads.proximity_cost(at)
    }

    /// The extra cost of a metre at a grade within the limit.
    #[inline]
    pub fn grade_rate(&self, grade: f64) -> f64 {
        GRADE_COST * (grade / self.grade).powi(2)
    }

    /// The extra cost of a metre that is `shore` from water, averaged over `averaged_over` metres. `None` in open water.
    #[inline]
    pub fn water_rate(&self, at: DVec2, shore: f64, averaged_over: f64) -> Option<f64> {
        let wetness =
            ((self.waterside() + averaged_over / 2.0 - shore) / (WATERSIDE + averaged_over)).clamp(0.0, 1.0);
        if shore > 0.0 || self.crosses_open_water || self.terrain.is_river(at) {
            return Some(RIVER_COST * wetness);
        }
        (shore > -MAX_OFFSHORE - self.slack).then_some(OPEN_WATER_COST)
    }

    /// About what it will cost to come back to the ground.
    #[inline]
    pub fn cost_to_ground(&self, head: &RoadHead) -> f64 {
        let height_error = head.height_error.abs();
        height_error / self.grade
            * (0.5 + height_error * (EARTHWORK_COST / 4.0 + height_error * EARTHWORK_SQUARED_COST / 6.0))
    }

    /// The height that the road aims for: the ground, ramped toward any pin.
    #[inline]
    fn target_height(&self, at: DVec2) -> f64 {
        (self.terrain.surface.sample(at) + self.pin_lift(at)).max(self.min_height)
    }

    /// Metres by which the ramps toward the pins lie above the ground.
    #[inline]
    pub fn pin_lift(&self, at: DVec2) -> f64 {
        let pins = self.pin_offsets.iter().filter(|(_, lift)| *lift != 0.0);
        pins.map(|(end, lift)| {
            (lift.abs() - PIN_RAMP_SHARE * self.grade * end.distance(at)).max(0.0).copysign(*lift)
        })
        .sum()
    }

    /// Metres from water within which the road's middle is too near it.
    #[inline]
    fn waterside(&self) -> f64 {
        self.half_width + WATERSIDE + self.terrain.shore.lattice.cell / 2.0
    }
}
