//! The limits of road design that the bake enforces, and the space that planners leave so that it can.

use glam::DVec2;

use crate::recipe::{Control, DesignVehicle, Drive, Junction, LaneSection, Recipe, RoadClass};

/// The largest share of a road's length that the junction at one end may take.
pub const MAX_TRIM_SHARE: f64 = 0.45;
/// Metres of road that planners leave for each metre of a junction's size. It is a little more than the bake needs,
/// since they only estimate that size.
pub const ROAD_PER_JUNCTION_SIZE: f64 = 1.0575 / MAX_TRIM_SHARE;
/// Metres that generated streets keep between their paving and that of other roads, away from junctions.
pub const STREET_CLEARANCE: f64 = 11.0;
/// The cosine of the sharpest angle that a generated street makes with another arm: 56 degrees.
const SHARPEST_STREET_COS: f64 = 0.56;
/// The least metres by which a kerb's radius is tighter than that of the lane beside it.
const KERB_INSET: f64 = 1.0;
/// The metres of each arm that a bus or a truck takes round a right angle: its radius, and the straight in which its
/// body returns to its lane.
const BUS_TURN: f64 = 24.0;
const TRUCK_TURN: f64 = 28.0;

/// Metres that routes keep between their paving and that of other roads.
pub const ROUTE_CLEARANCE: f64 = 7.0;
/// The cosine and sine of the sharpest angle at which a route meets a road: 60 degrees.
pub const SHARPEST_ROUTE_COS: f64 = 0.5;
/// See [`SHARPEST_ROUTE_COS`].
pub const SHARPEST_ROUTE_SIN: f64 = 0.866;
/// Metres beyond a road's paving that routes leave for a turning loop at its end.
pub const TURNING_LOOP_MARGIN: f64 = 9.0;
/// Metres from the world's edge within which the end of a road is a gate.
pub const WORLD_EDGE_TOLERANCE: f64 = 0.5;

/// The limits that every road and movement keeps to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DesignRules {
    /// The side that traffic keeps to.
    pub drive: Drive,
    /// The tightest turn kept, in metres. It is never under `lock_radius`.
    pub min_radius: f64,
    /// The radius that the design vehicle turns at full lock.
    pub lock_radius: f64,
    /// The largest change of heading in one movement, in radians.
    pub max_bend: f64,
}

/// A road as it leaves a junction that is still being planned.
#[derive(Clone, Copy, Debug)]
pub struct PlannedArm {
    /// The unit vector out of the junction.
    pub direction: DVec2,
    /// Metres from its line to the further edge of its paving.
    pub half_width: f64,
    /// Its rank.
    pub rank: u8,
    /// The largest vehicle that it is for.
    pub vehicle: DesignVehicle,
}

impl PlannedArm {
    /// An arm of that class.
    pub fn new(direction: DVec2, class: &RoadClass) -> Self {
        Self { direction, half_width: class.template.max_extent(), rank: class.rank, vehicle: class.vehicle }
    }
}

impl DesignRules {
    /// The rules that hold all over a recipe's town.
    pub fn of(recipe: &Recipe) -> Self {
        let lock_radius = recipe.bake.vehicle.lock_radius();
        Self {
            drive: recipe.world.drive,
            min_radius: recipe.bake.min_radius.get().max(lock_radius),
            lock_radius,
            max_bend: recipe.bake.max_bend.get().to_radians(),
        }
    }

    /// The rules at a declared junction, which may have a `min_radius` of its own.
    pub fn at_junction(self, junction: &Junction) -> Self {
        let own = junction.min_radius.map(|radius| radius.get().max(self.lock_radius));
        Self { min_radius: own.unwrap_or(self.min_radius), ..self }
    }

    /// An estimate of the size that two arms ask of their junction.
    pub fn junction_size(&self, a: PlannedArm, b: PlannedArm) -> f64 {
        let cos = a.direction.dot(b.direction).min(SHARPEST_STREET_COS);
        let sin = (1.0 - cos.max(0.0) * cos.max(0.0)).sqrt();
        let (wide, narrow) = (a.half_width.max(b.half_width), a.half_width.min(b.half_width));
        let turn = match a.vehicle.min(b.vehicle) {
            DesignVehicle::Car => self.min_radius,
            DesignVehicle::Bus => self.min_radius.max(BUS_TURN),
            DesignVehicle::Truck => self.min_radius.max(TRUCK_TURN),
        };
        (wide + narrow * cos.max(0.0)) / sin + (turn - KERB_INSET) * (1.0 + cos) / sin
    }

    /// An estimate of a junction's size once `new` joins its arms. `None` if that would make too sharp an angle.
    pub fn junction_size_with(&self, arms: &[PlannedArm], new: PlannedArm) -> Option<f64> {
        arms.iter().try_fold(new.half_width + self.min_radius, |size, &arm| {
            (arm.direction.dot(new.direction) <= SHARPEST_STREET_COS)
                .then(|| size.max(self.junction_size(arm, new)))
        })
    }

    /// An estimate of the radius of a turning loop's paving.
    pub fn turning_loop_radius(&self, lanes: &LaneSection) -> f64 {
        const LOOP_PER_TURNING_RADIUS: f64 = 1.1;
        LOOP_PER_TURNING_RADIUS * self.min_radius + lanes.max_extent()
    }

    /// An estimate of the radius of a roundabout's paving, from the half width of its widest arm.
    pub fn roundabout_radius(&self, half_width: f64) -> f64 {
        const RING_PER_TURNING_RADIUS: f64 = 2.0;
        const RING_PER_HALF_WIDTH: f64 = 2.4;
        RING_PER_TURNING_RADIUS * self.min_radius + RING_PER_HALF_WIDTH * half_width
    }

    /// The tightest bend in a generated street.
    pub fn min_street_radius(&self, class: &RoadClass) -> f64 {
        const BEND_PER_TURNING_RADIUS: f64 = 1.3;
        class.radius.max(BEND_PER_TURNING_RADIUS * self.min_radius + class.template.max_extent())
    }

    /// The tightest bend of a generated street in or beside a junction. A tighter one would turn the street so far
    /// within the junction that its turns no longer fit.
    pub fn min_approach_radius(&self) -> f64 {
        const MIN_RADIUS: f64 = 27.0;
        const PER_TURNING_RADIUS: f64 = 5.4;
        MIN_RADIUS.max(PER_TURNING_RADIUS * self.min_radius)
    }

    /// The least distance between two generated crossroads.
    pub fn min_block(&self, lanes: &LaneSection) -> f64 {
        const SPARE_METRES: f64 = 2.0;
        let for_junctions = ROAD_PER_JUNCTION_SIZE * (lanes.max_extent() + self.min_radius);
        for_junctions.max(lanes.width() + STREET_CLEARANCE) + SPARE_METRES
    }
}

/// An estimate of the metres round its point that a declared junction takes, before its arms are known.
pub fn declared_junction_radius(junction: &Junction) -> f64 {
    /// The assumed size of a junction in metres. A roundabout adds its ring's radius.
    const USUAL_SIZE: f64 = 12.0;
    const USUAL_RING_RADIUS: f64 = 16.0;
    let ring = junction.radius.map_or(USUAL_RING_RADIUS, |radius| radius.get());
    let usual = USUAL_SIZE + if junction.control == Control::Roundabout { ring } else { 0.0 };
    junction.size.map_or(usual, |size| size.get())
}
