//! From stages to a signal plan: who is permitted, and the yellow and all-red between.

use smallvec::SmallVec;

use super::context::ControlContext;
use crate::bake::vehicle::LongVehicle;
use crate::bake::{BakedJunction, Movement, MovementIndex, SignalPhase, Turn};
use crate::recipe::{KMH_PER_METRE_A_SECOND, Mode};

/// Seconds before a driver starts to brake.
const REACTION_TIME: f64 = 1.0;
/// Comfortable deceleration, in m/s².
const DECELERATION: f64 = 3.0;
/// The fewest seconds of yellow.
const MIN_YELLOW: f64 = 3.0;
/// Metres that the last car's front travels past the junction before its back is clear.
const CAR_LENGTH: f64 = 5.0;
/// The km/h at which a turn is cleared.
const TURNING_SPEED: f64 = 30.0;
/// The km/h of a bicycle.
const CYCLING_SPEED: f64 = 20.0;

/// A time during which the same movements go.
pub(super) struct SignalStage {
    pub seconds: f64,
    /// Whether each movement goes.
    pub green: MovementMask,
    /// The crosswalks on which people walk.
    pub walk: SmallVec<[usize; 4]>,
}

impl SignalStage {
    /// A stage in which nobody walks yet.
    pub fn new(seconds: f64, green: MovementMask) -> Self {
        Self { seconds, green, walk: SmallVec::new() }
    }
}

/// A set of a junction's movements, as one flag for each.
pub(super) type MovementMask = SmallVec<[bool; 32]>;

/// The whole seconds of yellow and of all-red after each stage, for the movements that do not go in the next.
pub(super) fn changes(
    junction: &BakedJunction,
    stages: &[SignalStage],
    context: ControlContext,
) -> SmallVec<[[f64; 2]; 6]> {
    let change = |(stage, next): (&SignalStage, &SignalStage)| {
        let stopping = junction
            .movements
            .iter()
            .enumerate()
            .filter(|&(index, _)| stage.green[index] && !next.green[index]);
        let times = stopping.map(|(_, movement)| stopping_times(junction, movement, context));
        times.fold([0.0_f64; 2], |[yellow, red], (to_stop, to_clear)| {
            [yellow.max(to_stop.ceil()), red.max(to_clear.ceil())]
        })
    };
    stages.iter().zip(stages.iter().cycle().skip(1)).map(change).collect()
}

/// Each stage, followed by its yellow and all-red.
pub(super) fn phases(
    junction: &BakedJunction,
    stages: &[SignalStage],
    changes: &[[f64; 2]],
) -> Vec<SignalPhase> {
    let mut phases = Vec::with_capacity(3 * stages.len());
    for ((stage, next), &[to_stop, to_clear]) in stages.iter().zip(stages.iter().cycle().skip(1)).zip(changes)
    {
        let going = (0..stage.green.len()).filter(|&index| stage.green[index]).map(MovementIndex::from);
        let must_yield = |index: &MovementIndex| {
            junction.movements[*index].yields_to.iter().any(|other| stage.green[other.get()])
                || stage
                    .walk
                    .iter()
                    .any(|&crosswalk| junction.crosswalks[crosswalk].conflicts.contains(index))
        };
        let keeps_going = |index: &MovementIndex| next.green[index.get()];
        let (permitted, green) = going.clone().partition(must_yield);
        phases.push(SignalPhase {
            seconds: stage.seconds,
            green,
            permitted,
            yellow: Vec::new(),
            walk: stage.walk.to_vec(),
        });

        let yellow: Vec<_> = going.clone().filter(|index| !keeps_going(index)).collect();
        if to_stop == 0.0 {
            continue;
        }
        // A movement that was permitted stays so until those that it yields to have cleared.
        let (permitted, green) = going.filter(keeps_going).partition(must_yield);
        let all_red = SignalPhase { seconds: to_clear, green, permitted, ..SignalPhase::default() };
        phases.push(SignalPhase { seconds: to_stop, yellow, ..all_red.clone() });
        phases.push(all_red);
    }
    phases.dedup_by(|next, last| {
        let same = next.green == last.green
            && next.permitted == last.permitted
            && next.yellow == last.yellow
            && next.walk == last.walk;
        last.seconds += if same { next.seconds } else { 0.0 };
        same
    });
    phases
}

/// The seconds of yellow in which a driver can stop or reach the line, by the ITE change interval formula, and of
/// all-red in which to clear the junction.
fn stopping_times(junction: &BakedJunction, movement: &Movement, context: ControlContext) -> (f64, f64) {
    let limit = context.speed(&junction.arms[movement.from_arm]);
    let limit = if movement.mode == Mode::Cycle { limit.min(CYCLING_SPEED) } else { limit };
    let clearing = if movement.turn == Turn::Straight { limit } else { limit.min(TURNING_SPEED) };
    let length = LongVehicle::of(movement.vehicle).map_or(CAR_LENGTH, LongVehicle::length);
    let yellow = REACTION_TIME + limit / KMH_PER_METRE_A_SECOND / (2.0 * DECELERATION);
    (yellow.max(MIN_YELLOW), (movement.line.length() + length) / (clearing / KMH_PER_METRE_A_SECOND))
}
