//! The test drive: a simulated car steers through every lane and movement, and long vehicles sweep their bodies.

mod body;
mod car;
mod path;

use glam::DVec2;
use rayon::prelude::*;

use super::control::VehicleBody;
use super::query::PathStep;
use super::vehicle::LongVehicle;
use super::{JunctionIndex, LaneIndex, Movement, MovementIndex, Network};
use crate::base::{Cancel, Result};
use crate::recipe::KMH_PER_METRE_A_SECOND;
use crate::recipe::{Mode, Vehicle};
pub use body::{Encroachment, ForbiddenGround};
use path::ReferencePath;

/// Metres that the car may stray even in a lane hardly wider than itself.
const MIN_ROOM: f64 = 0.4;
/// The most that it may stray in any lane, since the front of a turning car sweeps the rest of the width.
const MAX_ROOM: f64 = 0.5;
/// Wheelbases of lane driven before a connector, and after it, where a late turn shows.
const RUN_UP_WHEELBASES: f64 = 3.0;

/// The result of driving one lane or one movement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DriveResult {
    /// What it drove.
    pub step: PathStep,
    /// The most metres between the middle of its rear axle and the line.
    pub drift: f64,
    /// Where that was.
    pub at: DVec2,
    /// The metres of drift beyond which it has left its lane.
    pub room: f64,
    /// The furthest that the body of a bus or a truck strayed, if it did.
    pub encroachment: Option<Encroachment>,
}

impl DriveResult {
    /// Whether the car left its lane, or a body strayed.
    pub fn failed(&self) -> bool {
        self.drift > self.room || self.encroachment.is_some()
    }
}

/// Drives every motor lane, and then every movement between two.
pub fn drive(network: &Network, vehicle: Vehicle, cancel: &Cancel) -> Result<Vec<DriveResult>> {
    let lanes = (0..network.lanes.len())
        .into_par_iter()
        .filter(|&lane| network.lanes[lane].kind.is_motor())
        .map(|lane| PathStep::Lane(lane.into()));
    let movements = network.junctions.par_iter().enumerate().flat_map_iter(|(index, junction)| {
        (0..junction.movements.len())
            .filter(|&movement| junction.movements[movement].mode == Mode::Drive)
            .map(move |movement| PathStep::Movement(index.into(), movement.into()))
    });
    let attempt = |step| {
        cancel.check()?;
        let (path, lane) = match step {
            PathStep::Lane(lane) => (ReferencePath::along(&[&network.lane_line(lane)]), lane),
            PathStep::Movement(junction, movement) => through_junction(network, junction, movement, vehicle),
        };
        let (drift, at) =
            car::follow(&path, vehicle, network.road_of(lane).class.speed / KMH_PER_METRE_A_SECOND);
        let room = ((lane_width(network, lane) - VehicleBody::CAR.width) / 2.0).clamp(MIN_ROOM, MAX_ROOM);
        let encroachment = match step {
            PathStep::Lane(_) => None,
            PathStep::Movement(junction, movement) => sweep(network, junction, movement, vehicle),
        };
        Ok(DriveResult { step, drift, at, room, encroachment })
    };
    lanes.chain(movements).map(attempt).collect()
}

/// Sweeps a movement's design vehicle, or the vehicle of `town.bake` if that is long and there is no other.
fn sweep(
    network: &Network,
    junction: JunctionIndex,
    movement: MovementIndex,
    vehicle: Vehicle,
) -> Option<Encroachment> {
    /// The metres between the axles from which a vehicle is no car or van.
    const MIN_LONG_WHEELBASE: f64 = 4.5;
    let (junction, wheelbase) = (&network.junctions[junction], vehicle.wheelbase.get());
    let own = (wheelbase >= MIN_LONG_WHEELBASE).then(|| LongVehicle::rigid(wheelbase));
    let movement = &junction.movements[movement];
    body::encroachment(network, junction, movement, LongVehicle::of(movement.vehicle).or(own)?)
}

/// Metres across a lane where it is narrowest.
fn lane_width(network: &Network, lane: LaneIndex) -> f64 {
    network.road_of(lane).widths_of(&network.lanes[lane]).fold(f64::INFINITY, f64::min)
}

/// The connector with some of each of its lanes, and the narrower of those lanes.
fn through_junction(
    network: &Network,
    junction: JunctionIndex,
    movement: MovementIndex,
    vehicle: Vehicle,
) -> (ReferencePath, LaneIndex) {
    let &Movement { from, to, ref line, .. } = &network.junctions[junction].movements[movement];
    let run_up = RUN_UP_WHEELBASES * vehicle.wheelbase.get();
    let (before, after) = (network.lane_line(from), network.lane_line(to));
    let before = before.slice(before.length() - run_up, before.length());
    let narrower = if lane_width(network, to) < lane_width(network, from) { to } else { from };
    (ReferencePath::along(&[&before, line, &after.slice(0.0, run_up)]), narrower)
}
