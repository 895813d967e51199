//! Sweeps the body of a bus or a truck through a junction, and measures how far it strays.

use glam::DVec2;

use crate::bake::road::inbound_direction;
use crate::bake::vehicle::LongVehicle;
use crate::bake::{Arm, BakedJunction, Movement, Network};
use crate::base::geometry::{Curve, polygon};

/// Metres between two positions of the body, and between the points tested along its sides.
const STEP: f64 = 0.75;
/// Metres by which a body may overhang what it should keep off.
const ALLOWANCE: f64 = 0.1;

/// Where a body went that it should not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForbiddenGround {
    /// Over a kerb, or off the paving.
    OffCarriageway,
    /// Into a lane in which others wait to enter the junction.
    WaitingLane,
}

/// The furthest that a body strayed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Encroachment {
    /// Onto what.
    pub ground: ForbiddenGround,
    /// By how many metres.
    pub depth: f64,
    /// Where.
    pub at: DVec2,
}

/// The worst encroachment of a vehicle that makes a movement, from a lane's length before it to one after it.
pub(super) fn encroachment(
    network: &Network,
    junction: &BakedJunction,
    movement: &Movement,
    vehicle: LongVehicle,
) -> Option<Encroachment> {
    let (before, after) = (network.lane_line(movement.from), network.lane_line(movement.to));
    let (before, after) = (
        before.slice(before.length() - vehicle.length(), before.length()),
        after.slice(0.0, 2.0 * vehicle.length()),
    );
    let carriageway = &network.surface(junction).carriageway;
    let mouths: Vec<ArmGround> = (junction.arms.iter().enumerate())
        .filter(|(_, arm)| !network.roads[arm.road].is_path())
        .map(|(index, arm)| ArmGround::of(network, arm, index == movement.from_arm.get()))
        .collect();
    let strays = |at: DVec2| {
        if polygon::contains(carriageway, at) {
            return None;
        }
        let off_junction = (ForbiddenGround::OffCarriageway, polygon::edge_distance(carriageway, at));
        let (ground, depth) =
            mouths.iter().filter_map(|arm| arm.depth(at)).fold(off_junction, |best, next| {
                (if next.0 == ForbiddenGround::WaitingLane { next.0 } else { best.0 }, best.1.min(next.1))
            });
        (depth > ALLOWANCE).then_some(Encroachment { ground, depth, at })
    };
    let sides = |[right_rear, right_front, left_front, left_rear]: [DVec2; 4]| {
        let steps = (right_rear.distance(right_front) / STEP).ceil();
        let shares = (0..=steps as usize).map(move |step| step as f64 / steps);
        shares.flat_map(move |share| [right_rear.lerp(right_front, share), left_rear.lerp(left_front, share)])
    };
    let bodies = vehicle.sweep(&[&before, &movement.line, &after], STEP);
    bodies.into_iter().flat_map(sides).filter_map(strays).max_by(|a, b| a.depth.total_cmp(&b.depth))
}

/// The ground of one arm that a vehicle may cover: its own side of the road or, on the arm that it leaves, both.
struct ArmGround<'a> {
    network: &'a Network,
    arm: &'a Arm,
    line: &'a Curve,
    is_approach: bool,
}

impl<'a> ArmGround<'a> {
    fn of(network: &'a Network, arm: &'a Arm, is_approach: bool) -> Self {
        Self { network, arm, line: &network.roads[arm.road].line, is_approach }
    }

    /// How far a point lies outside that ground. `None` if it is on the junction's side of the mouth.
    fn depth(&self, at: DVec2) -> Option<(ForbiddenGround, f64)> {
        let (road, foot) = (&self.network.roads[self.arm.road], self.line.project(at));
        let (left, beyond) = (foot.pose.lateral_offset(at), foot.pose.direction.dot(at - foot.pose.at).abs());
        if beyond > ALLOWANCE {
            // What lies past the road's other end is for the junction there to answer for.
            let is_at_far_end =
                (foot.along - road.station_of(self.arm.side)).abs() > self.line.length() / 2.0;
            return (is_at_far_end && left.abs() < 2.0 * road.section.max_extent())
                .then_some((ForbiddenGround::OffCarriageway, 0.0));
        }
        let (lanes, inbound) = (road.section.at(foot.along), inbound_direction(self.arm.side));
        let own = self.network.drive.side_of(if self.is_approach { inbound } else { inbound.opposite() });
        let outwards = own.sign() * left;
        let waiting = lanes.driving_lanes(inbound).last().filter(|_| !self.is_approach);
        let inner = match (lanes.median(), waiting) {
            (Some(median), _) => own.sign() * median.border(own),
            (None, Some(lane)) => own.sign() * lane.border(own),
            (None, None) => -lanes.kerb(own.opposite()),
        };
        let is_in_lane = lanes.median().is_none()
            && waiting.is_some()
            && (-lanes.kerb(own.opposite())..inner).contains(&outwards);
        let ground = if is_in_lane { ForbiddenGround::WaitingLane } else { ForbiddenGround::OffCarriageway };
        Some((ground, (inner - outwards).max(outwards - lanes.kerb(own)).max(0.0)))
    }
}
