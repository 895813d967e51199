//! The ground that a vehicle covers, as its body in one position after another. It serves where a bus or a truck
//! takes part, whose path has no closed form.

use glam::DVec2;

use super::swept_path::VehicleBody;
use crate::bake::Movement;
use crate::bake::vehicle::{LongVehicle, body};
use crate::base::geometry::{Bounds, polygon};

/// Metres between two positions.
const STEP: f64 = 1.0;

pub(super) struct SweptBodies {
    bodies: Vec<(Bounds, [DVec2; 4])>,
    bounds: Bounds,
}

impl SweptBodies {
    /// Those of a movement's design vehicle or, if that is a car, of `short`.
    pub fn of(movement: &Movement, short: VehicleBody) -> Self {
        let line = &movement.line;
        let bodies = match LongVehicle::of(movement.vehicle) {
            Some(vehicle) => vehicle.sweep_through(line, STEP),
            None => line
                .vertices_within(STEP)
                .map(|(_, pose)| body(pose, [short.front, short.rear], short.width))
                .collect(),
        };
        let bodies: Vec<_> = bodies.into_iter().map(|body| (Bounds::of(body), body)).collect();
        Self { bounds: bodies.iter().map(|(bounds, _)| *bounds).fold(Bounds::EMPTY, Bounds::union), bodies }
    }

    /// Whether the two cover any of the same ground.
    pub fn overlaps(&self, other: &Self) -> bool {
        let mut own = self.bodies.iter().filter(|(bounds, _)| bounds.overlaps(other.bounds));
        own.any(|(bounds, body)| {
            other.bodies.iter().any(|(near, other)| {
                near.overlaps(*bounds) && !is_outside(body, other) && !is_outside(other, body)
            })
        })
    }
}

/// Whether one side of a convex body has the whole of another beyond it, as in the separating axis test.
fn is_outside(body: &[DVec2; 4], other: &[DVec2; 4]) -> bool {
    polygon::edges(body)
        .any(|(from, to)| other.iter().all(|&corner| (to - from).perp_dot(corner - from) < 0.0))
}
