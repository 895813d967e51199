//! Buses and trucks: the room that they need to turn, and the ground that their bodies sweep.

use glam::DVec2;

use crate::base::geometry::{Curve, Pose, Segment};
use crate::recipe::DesignVehicle;

/// One rigid part of a vehicle. It is pulled by a point on its middle line, and its axle trails behind that.
#[derive(Clone, Copy)]
struct VehicleUnit {
    /// Metres from the pulled point back to the axle.
    to_axle: f64,
    /// Metres from that point to the body's front, and back to its rear.
    to_front: f64,
    to_rear: f64,
    /// Metres from that point back to the one that pulls the next unit.
    to_hitch: f64,
}

/// A vehicle too long to stay in its lane through a turn. Its driver keeps the middle of its nose on the line.
#[derive(Clone, Copy)]
pub struct LongVehicle {
    tractor: VehicleUnit,
    trailer: Option<VehicleUnit>,
    /// The tightest radius that its nose follows.
    pub(super) turning_radius: f64,
}

/// Metres across a bus or a truck.
const WIDTH: f64 = 2.55;

impl LongVehicle {
    const BUS: Self = Self::rigid(6.0);
    const TRUCK: Self = Self {
        tractor: VehicleUnit { to_axle: 5.2, to_front: 0.0, to_rear: 6.1, to_hitch: 4.5 },
        trailer: Some(VehicleUnit { to_axle: 7.7, to_front: 1.6, to_rear: 12.0, to_hitch: 0.0 }),
        turning_radius: 12.5,
    };

    /// A rigid vehicle with a bus's proportions.
    pub const fn rigid(wheelbase: f64) -> Self {
        let tractor =
            VehicleUnit { to_axle: 1.45 * wheelbase, to_front: 0.0, to_rear: 2.0 * wheelbase, to_hitch: 0.0 };
        Self { tractor, trailer: None, turning_radius: 11.0 }
    }

    /// `None` for a car.
    #[inline]
    pub fn of(vehicle: DesignVehicle) -> Option<Self> {
        match vehicle {
            DesignVehicle::Car => None,
            DesignVehicle::Bus => Some(Self::BUS),
            DesignVehicle::Truck => Some(Self::TRUCK),
        }
    }

    /// Metres from nose to tail.
    pub fn length(self) -> f64 {
        self.trailer.map_or(self.tractor.to_rear, |trailer| self.tractor.to_hitch + trailer.to_rear)
    }

    /// The metres past its tightest turn from which all its body is in a lane again. `bend` is in radians, and `step`
    /// is any metres that it moves sideways as well.
    pub(super) fn run_out(self, bend: f64, step: f64, lane_width: f64) -> f64 {
        /// Bends are rounded up to this, so that the result holds still while a junction is being sized.
        const BEND_STEP: f64 = 0.05;
        /// Metres beside the body that count as its lane, however narrow that is.
        const MIN_ROOM: f64 = 0.15;
        /// Lengths of the vehicle within which it is straight again.
        const SETTLING_LENGTHS: f64 = 4.0;
        // A step leaves the axles as far off the line as a bend that turns the nose by as much.
        let bend = ((bend + step / self.tractor.to_axle) / BEND_STEP - 0.01).ceil() * BEND_STEP;
        if bend <= 0.0 {
            return 0.0;
        }
        let start = Pose { at: DVec2::ZERO, direction: DVec2::X };
        let turn =
            Segment { start, length: bend * self.turning_radius, curvature: 1.0 / self.turning_radius };
        let (exit, edge) = (turn.end(), (lane_width / 2.0).max(WIDTH / 2.0 + MIN_ROOM));
        let onward = Segment { start: exit, length: SETTLING_LENGTHS * self.length(), curvature: 0.0 };
        let last_outside = |[_, _, front, rear]: [DVec2; 4]| {
            let [front_out, rear_out] = [front, rear].map(|corner| exit.lateral_offset(corner) - edge);
            let share = if front_out > 0.0 { 1.0 } else { rear_out / (rear_out - front_out) };
            (rear_out > 0.0).then(|| exit.direction.dot(rear.lerp(front, share) - exit.at))
        };
        self.sweep(&[&turn.into(), &onward.into()], 1.0)
            .into_iter()
            .filter_map(last_outside)
            .fold(0.0, f64::max)
    }

    /// Its bodies at every `step` along a connector, and then straight on until its tail has left that.
    pub(super) fn sweep_through(self, line: &Curve, step: f64) -> Vec<[DVec2; 4]> {
        let onward = Segment { start: line.end(), length: self.length(), curvature: 0.0 };
        self.sweep(&[line, &onward.into()], step)
    }

    /// Points along both sides of those bodies.
    pub(super) fn flanks_through(self, line: &Curve, step: f64) -> impl Iterator<Item = DVec2> + use<> {
        /// From tail to nose. The axles, which cut a corner most, are near the tail.
        const SHARES: [f64; 4] = [0.0, 0.3, 0.6, 1.0];
        let flanks = |[a, b, c, d]: [DVec2; 4]| SHARES.map(|share| [a.lerp(b, share), d.lerp(c, share)]);
        self.sweep_through(line, step).into_iter().flat_map(flanks).flatten()
    }

    /// The corners, anticlockwise, of each of its bodies at every `step` along some curves. It starts straight, and
    /// each axle follows a tractrix.
    pub fn sweep(self, curves: &[&Curve], step: f64) -> Vec<[DVec2; 4]> {
        /// The most metres between two positions that the axles are moved through.
        const MAX_MOVE: f64 = 0.1;
        let start = curves[0].start();
        let units = || [self.tractor].into_iter().chain(self.trailer);
        let mut axles = [0.0, self.tractor.to_hitch].map(|pulled| start.ahead(-pulled).at);
        axles.iter_mut().zip(units()).for_each(|(axle, unit)| *axle -= start.direction * unit.to_axle);
        let (mut bodies, mut last) = (Vec::new(), None::<DVec2>);
        for (_, nose) in curves.iter().flat_map(|curve| curve.vertices_within(MAX_MOVE)) {
            let is_due = last.is_none_or(|last| last.distance(nose.at) >= step);
            let mut pulled = nose.at;
            for (axle, unit) in axles.iter_mut().zip(units()) {
                let pose = Pose { at: pulled, direction: (pulled - *axle).normalize_or(nose.direction) };
                (*axle, pulled) = (pose.ahead(-unit.to_axle).at, pose.ahead(-unit.to_hitch).at);
                bodies.extend(is_due.then(|| body(pose, [unit.to_front, unit.to_rear], WIDTH)));
            }
            last = if is_due { Some(nose.at) } else { last };
        }
        bodies
    }
}

/// The corners, anticlockwise from the right rear, of a body that reaches some metres ahead of a pose and behind it.
pub(super) fn body(pose: Pose, [front, rear]: [f64; 2], width: f64) -> [DVec2; 4] {
    [(-rear, -1.0), (front, -1.0), (front, 1.0), (-rear, 1.0)]
        .map(|(ahead, side)| pose.ahead(ahead).aside(side * width / 2.0).at)
}
