//! Which movements conflict: those that cross, end in one lane, or pass too close for their vehicles' bodies.

use smallvec::SmallVec;

use super::piece::{pieces, touch};
use super::swept_bodies::SweptBodies;
use super::swept_path::{SweptPath, VehicleBody};
use crate::bake::{Movement, MovementIndex};
use crate::recipe::{DesignVehicle, Mode};

/// Whether two connectors cross. Those that share a lane part or merge, and do not cross.
pub fn cross(first: &Movement, second: &Movement) -> bool {
    first.from != second.from && first.to != second.to && touch(&pieces(&first.line), &pieces(&second.line))
}

/// The conflicts whose connectors neither cross nor merge, but pass too close. Each pair has its later movement first,
/// and the pairs are in order.
#[derive(Default)]
pub(super) struct Sideswipes(SmallVec<[(MovementIndex, MovementIndex); 8]>);

impl Sideswipes {
    #[inline]
    pub fn contains(&self, a: MovementIndex, b: MovementIndex) -> bool {
        self.0.binary_search(&(a.max(b), a.min(b))).is_ok()
    }
}

/// Lists, in order, the movements from other lanes that conflict with each movement.
pub(super) fn assign(movements: &mut [Movement]) -> Sideswipes {
    let body = |movement: &Movement| {
        if movement.mode == Mode::Cycle { VehicleBody::BICYCLE } else { VehicleBody::CAR }
    };
    let paths: Vec<SweptPath> =
        movements.iter().map(|movement| SweptPath::new(&movement.line, body(movement))).collect();
    let has_long_vehicle = movements.iter().any(|movement| movement.vehicle != DesignVehicle::Car);
    let swept = movements
        .iter()
        .filter(|_| has_long_vehicle)
        .map(|movement| SweptBodies::of(movement, body(movement)));
    let swept: Vec<SweptBodies> = swept.collect();
    let mut sideswipes = Sideswipes::default();
    for second in 0..movements.len() {
        let (earlier, rest) = movements.split_at_mut(second);
        let later = &mut rest[0];
        later.conflicts.clear();
        for (first, movement) in earlier.iter_mut().enumerate() {
            let (one, other) = (&paths[first], &paths[second]);
            if movement.from == later.from {
                continue;
            }
            if movement.to != later.to {
                let is_long = movement.vehicle.max(later.vehicle) != DesignVehicle::Car;
                if !is_long && (one.is_clear_of(other) || other.is_clear_of(one)) {
                    continue;
                }
                if !one.crosses(other) {
                    if !if is_long { swept[first].overlaps(&swept[second]) } else { one.overlaps(other) } {
                        continue;
                    }
                    sideswipes.0.push((second.into(), first.into()));
                }
            }
            movement.conflicts.push(second.into());
            later.conflicts.push(first.into());
        }
    }
    sideswipes
}
