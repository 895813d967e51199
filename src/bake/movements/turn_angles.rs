//! The turn angle of each movement, and so which turn it is.

use smallvec::SmallVec;

use crate::bake::Turn;
use crate::bake::builder::{ArmBuilder, JunctionBuilder, LanePair};
use crate::base::geometry::{Pose, PoseGap};

/// Radians of bend up to which a movement goes straight on.
pub(super) const MAX_STRAIGHT_ANGLE: f64 = 40.0_f64.to_radians();
/// Radians of bend from which a movement is a U-turn.
const MIN_U_TURN_ANGLE: f64 = 170.0_f64.to_radians();
/// Radians by which a bend may pass `max_bend` through rounding.
const ANGLE_TOLERANCE: f64 = 1e-9;

/// An angle in whole millionths of a radian, for comparisons in which rounding must decide nothing.
pub(super) fn in_steps(radians: f64) -> i64 {
    const STEPS_PER_RADIAN: f64 = 1e6;
    (radians * STEPS_PER_RADIAN).round() as i64
}

/// The change of heading from each arm to each other, in radians to the left.
pub(super) struct TurnAngles {
    arm_count: usize,
    /// A square matrix, with a row for each arm that traffic comes from.
    angles: SmallVec<[f64; 36]>,
    max_bend: f64,
}

impl TurnAngles {
    pub fn of(builder: &JunctionBuilder) -> Self {
        // A ring goes straight on however far it curves, so its heading is taken at its node.
        let facing =
            |(arm, mouth): (&ArmBuilder, Pose)| if arm.link.is_ring { arm.line.start() } else { mouth };
        let poses: SmallVec<[Pose; 6]> = builder.arms.iter().zip(builder.mouths()).map(facing).collect();
        let arm_count = poses.len();
        let mut angles: SmallVec<[f64; 36]> = smallvec::smallvec![0.0; arm_count * arm_count];
        for (from, to) in (0..arm_count).flat_map(|from| (0..from).map(move |to| (from, to))) {
            let is_round = builder.arms[from].link.is_ring && builder.arms[to].link.is_ring;
            let bend = if is_round { 0.0 } else { PoseGap::new(poses[from].reversed(), poses[to]).bend() };
            (angles[from * arm_count + to], angles[to * arm_count + from]) = (bend, -bend);
        }
        Self { arm_count, angles, max_bend: builder.design.max_bend }
    }

    pub fn between(&self, from: usize, to: usize) -> f64 {
        self.angles[from * self.arm_count + to]
    }

    pub fn bends_back(&self, pair: LanePair) -> bool {
        self.exceeds_max_bend(self.between(pair.from, pair.to))
    }

    pub fn exceeds_max_bend(&self, bend: f64) -> bool {
        bend.abs() > self.max_bend + ANGLE_TOLERANCE
    }

    pub fn turn(&self, pair: LanePair) -> Turn {
        if pair.from == pair.to { Turn::UTurn } else { Turn::of_bend(self.between(pair.from, pair.to)) }
    }
}

impl Turn {
    /// The turn that changes the heading by so many radians to the left.
    pub(in crate::bake) fn of_bend(bend: f64) -> Self {
        match bend {
            bend if bend.abs() <= MAX_STRAIGHT_ANGLE => Turn::Straight,
            bend if bend.abs() >= MIN_U_TURN_ANGLE => Turn::UTurn,
            bend if bend > 0.0 => Turn::Left,
            _ => Turn::Right,
        }
    }
}

/// The change of heading from one arm to another, in radians to the left.
pub(in crate::bake) fn bend(builder: &JunctionBuilder, from: usize, to: usize) -> f64 {
    TurnAngles::of(builder).between(from, to)
}
