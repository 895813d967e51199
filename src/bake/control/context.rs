//! What control asks about a junction's arms and the roads that they belong to.

use crate::bake::{Arm, BakedJunction, BakedRoad, Lane, Movement, Turn};
use crate::recipe::{Drive, RoadClass};

/// The cosine of the widest angle, about 53 degrees off a straight line, at which two arms face each other.
pub(super) const MAX_FACING_COSINE: f64 = -0.6;
/// The highest km/h of a town's roads. Drivers on a faster road do not expect to stop, and others cannot judge the gaps
/// in its traffic.
pub(super) const MAX_URBAN_SPEED: f64 = 70.0;

/// What control needs to know beyond the junction itself.
#[derive(Clone, Copy)]
pub(in crate::bake) struct ControlContext<'a> {
    pub drive: Drive,
    pub roads: &'a Vec<BakedRoad>,
    pub lanes: &'a Vec<Lane>,
}

impl ControlContext<'_> {
    pub(super) fn class(&self, arm: &Arm) -> &RoadClass {
        &self.roads[arm.road].class
    }

    /// The speed limit where an arm meets the junction, in km/h.
    pub(super) fn speed(&self, arm: &Arm) -> f64 {
        self.roads[arm.road].speed_at(arm.side)
    }

    /// How many of an arm's lanes lead into the junction.
    pub(super) fn lanes_in(&self, arm: &Arm) -> u8 {
        self.roads[arm.road].lanes_in_and_out(arm.side).0
    }

    /// How many lanes an arm has in its wider direction.
    pub(super) fn lanes_each_way(&self, arm: &Arm) -> u8 {
        let (entering, leaving) = self.roads[arm.road].lanes_in_and_out(arm.side);
        entering.max(leaving)
    }

    /// Whether a movement turns away from its own kerb, across the path of oncoming traffic.
    pub(super) fn turns_across(&self, movement: &Movement) -> bool {
        movement.turn != Turn::Straight && movement.line.sweep() * self.drive.kerb_sign() < 0.0
    }
}

/// The cosine of the angle between two arms: -1 where one continues the other.
pub(super) fn alignment(first: &Arm, second: &Arm) -> f64 {
    first.mouth.direction.dot(second.mouth.direction)
}

/// Whether any movement conflicts with one from another arm.
pub(super) fn has_cross_traffic(junction: &BakedJunction) -> bool {
    let movements = &junction.movements;
    movements.iter().any(|own| own.conflicts.iter().any(|&other| movements[other].from_arm != own.from_arm))
}
