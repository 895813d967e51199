//! Turns candidates into the network's movements and removals.

use smallvec::SmallVec;

use super::connectors::ConnectorCache;
use super::restrictions::TurnRestrictions;
use super::select::KeptPair;
use super::turn_angles::TurnAngles;
use crate::bake::builder::{JunctionBuilder, LENGTH_TOLERANCE, LanePair};
use crate::bake::median::ClosedMedian;
use crate::bake::{ArmIndex, LaneIndex, Movement, MovementControl, RemovalReason, RemovedMovement, Turn};
use crate::base::geometry::Curve;

/// Makes the records of one junction's kept and removed candidates.
pub(super) struct MovementFactory<'a> {
    pub builder: &'a JunctionBuilder<'a>,
    pub restrictions: &'a TurnRestrictions,
    pub angles: &'a TurnAngles,
    pub connectors: ConnectorCache<'a>,
}

impl MovementFactory<'_> {
    pub fn movement(&mut self, KeptPair { pair, attempt }: KeptPair) -> Option<Movement> {
        let forced = self.restrictions.forces(pair);
        let line = self.connectors.line(pair).cloned().or_else(|| self.connectors.gap(pair).s_curve())?;
        Some(Movement { forced, ..movement(self.builder, pair, self.angles.turn(pair), line, attempt) })
    }

    pub fn removed(&self, pair: LanePair, has_crossed: bool) -> RemovedMovement {
        let radius = self.connectors.built_radius(pair);
        let reason = if has_crossed {
            RemovalReason::Crossing
        } else if self.restrictions.bans(pair) {
            let is_blocked =
                ClosedMedian::of(self.builder).is_some_and(|median| median.blocks(self.builder, pair));
            if is_blocked { RemovalReason::Median } else { RemovalReason::Banned }
        } else if self.angles.bends_back(pair) && !(self.builder.has_u_turn(pair.from) && radius.is_some()) {
            RemovalReason::BendsBack
        } else if radius.is_some_and(|radius| radius < self.builder.min_radius(pair) - LENGTH_TOLERANCE) {
            RemovalReason::TooTight
        } else {
            RemovalReason::LaneDiscipline
        };
        let [from, to] = lanes(self.builder, pair);
        let radius = radius.filter(|radius| radius.is_normal());
        RemovedMovement { from, to, from_arm: pair.from.into(), to_arm: pair.to.into(), reason, radius }
    }
}

/// A movement whose control is still to be assigned.
pub(in crate::bake) fn movement(
    builder: &JunctionBuilder,
    pair: LanePair,
    turn: Turn,
    line: Curve,
    attempt: u8,
) -> Movement {
    let [from, to] = lanes(builder, pair);
    Movement {
        from,
        to,
        from_arm: ArmIndex::from(pair.from),
        to_arm: ArmIndex::from(pair.to),
        mode: builder.mode(pair),
        vehicle: builder.vehicle(pair),
        turn,
        line,
        attempt,
        forced: false,
        rank: 0,
        control: MovementControl::Free,
        conflicts: SmallVec::new(),
        yields_to: SmallVec::new(),
    }
}

/// The network's lanes at the two ends of a candidate.
fn lanes(builder: &JunctionBuilder, pair: LanePair) -> [LaneIndex; 2] {
    [
        builder.arms[pair.from].incoming_index(pair.from_lane),
        builder.arms[pair.to].outgoing_index(pair.to_lane),
    ]
}
