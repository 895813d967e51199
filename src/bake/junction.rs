//! A baked junction: its arms, and the movements kept and removed between them.

use glam::DVec2;
use schemars::JsonSchema;
use serde::Serialize;
use smallvec::SmallVec;

use super::crosswalks::Crosswalk;
use super::indexes::{ArmIndex, LaneIndex, MovementIndex, RoadIndex};
use super::surface::SurfaceCache;
use crate::base::geometry::{Curve, Pose};
use crate::base::{DeclarationId, Name, StampPath};
use crate::recipe::{ArmName, Control, DesignVehicle, Mode, PathEnd};

/// The [`Movement::attempt`] that keeps to every design rule.
pub(super) const NORMAL_ATTEMPT: u8 = 1;
/// The attempt that also allows turns beyond `max_bend`.
pub(super) const BEND_BACK_ATTEMPT: u8 = 2;
/// The last attempt, which also allows radii down to the steering lock.
pub(super) const FULL_LOCK_ATTEMPT: u8 = 3;

/// Where roads meet or end.
#[derive(Debug, PartialEq)]
pub struct BakedJunction {
    /// Its declared name, or one made from its roads.
    pub id: Name,
    /// What it is.
    pub kind: JunctionKind,
    /// The roundabout that it is part of.
    pub group: Option<Name>,
    /// Its point.
    pub at: DVec2,
    /// The pinned height of that point.
    pub pin: Option<f64>,
    /// The largest size of any arm.
    pub size: f64,
    /// The tightest turn kept by the normal rules.
    pub min_radius: f64,
    /// Who goes first; never [`Control::Auto`].
    pub control: Control,
    /// The paved ground, sidewalks included: a simple polygon, anticlockwise, whose edges include each arm's
    /// whole mouth. Empty at a gate.
    pub outline: Vec<DVec2>,
    /// Anticlockwise.
    pub arms: Vec<Arm>,
    /// The candidates kept.
    pub movements: Vec<Movement>,
    /// The other candidates.
    pub removed: Vec<RemovedMovement>,
    /// Each arm pair with candidates and no movement.
    pub missing: Vec<MissingMovement>,
    /// The signal plan, if there are signals.
    pub phases: Vec<SignalPhase>,
    /// Seconds by which that plan starts late.
    pub offset: f64,
    /// The ways for people across its arms, marked or not, in the order of those arms.
    pub crosswalks: Vec<Crosswalk>,
    /// A median that runs through it, or the splitter islands of a roundabout: the right and left edge of each, at
    /// each of its stations.
    pub islands: Vec<Vec<[DVec2; 2]>>,
    /// The declaration to change: the junction's own, or one of its roads'.
    pub origin: DeclarationId,
    /// See [`Network::surface`](super::Network::surface).
    pub(super) surface: SurfaceCache,
}

impl BakedJunction {
    /// The name that the recipe knows it by: its roundabout's, if it is part of one.
    pub fn label(&self) -> &str {
        self.group.as_ref().unwrap_or(&self.id)
    }
}

/// What a junction is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum JunctionKind {
    /// Two or more arms.
    Junction,
    /// One arm, with a turning loop where one fits.
    Turnaround,
    /// An open end: no outline and no movements.
    Gate,
}

/// A road's end at a junction.
#[derive(Debug, PartialEq)]
pub struct Arm {
    /// Its name in selectors.
    pub name: ArmName,
    /// Its road.
    pub road: RoadIndex,
    /// The end of that road's line that is here.
    pub side: PathEnd,
    /// The middle of the road's end, facing out of the junction.
    pub mouth: Pose,
    /// The stamps that its road lies inside.
    pub stamp: StampPath,
    /// Its rank here.
    pub rank: u8,
    /// Metres of road that the junction took.
    pub size: f64,
}

/// A path through a junction, from one lane to another.
#[derive(Debug, PartialEq)]
pub struct Movement {
    /// The lane that it leaves.
    pub from: LaneIndex,
    /// The lane that it enters.
    pub to: LaneIndex,
    /// The arm that it leaves.
    pub from_arm: ArmIndex,
    /// The arm that it enters.
    pub to_arm: ArmIndex,
    /// Who makes it.
    pub mode: Mode,
    /// The largest motor vehicle that it has room for.
    pub vehicle: DesignVehicle,
    /// Which way it goes.
    pub turn: Turn,
    /// The connector.
    pub line: Curve,
    /// The attempt that kept it: 1 by the normal rules, 2 by bending back, 3 by steering down to full lock.
    pub attempt: u8,
    /// Whether `town.force` named it.
    pub forced: bool,
    /// The rank of the arm that it leaves.
    pub rank: u8,
    /// What its driver has to obey.
    pub control: MovementControl,
    /// Movements from other lanes that cross it, end in its lane, or pass too close for two cars.
    pub conflicts: SmallVec<[MovementIndex; 8]>,
    /// Those of them that go first.
    pub yields_to: SmallVec<[MovementIndex; 8]>,
}

/// Which way a movement goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Turn {
    Left,
    Straight,
    Right,
    UTurn,
}

/// What a movement's driver has to obey.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
#[schemars(rename = "Rule")]
pub enum MovementControl {
    Free,
    GiveWay,
    Stop,
    Signal,
}

/// Why a candidate was removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Reason")]
pub enum RemovalReason {
    /// The author said so.
    Banned,
    /// It would cross a closed median.
    Median,
    /// The heading changes by more than `max_bend`.
    BendsBack,
    /// Another lane serves that exit.
    LaneDiscipline,
    /// Its tightest point is under `min_radius`.
    TooTight,
    /// It crossed another where `crossings` is false.
    Crossing,
}

/// A candidate that was not kept.
#[derive(Debug, PartialEq)]
#[allow(missing_docs)]
pub struct RemovedMovement {
    pub from: LaneIndex,
    pub to: LaneIndex,
    pub from_arm: ArmIndex,
    pub to_arm: ArmIndex,
    pub reason: RemovalReason,
    /// The tightest radius of its connector, if one was built and it bends.
    pub radius: Option<f64>,
}

/// Two arms with candidates and no movement.
#[derive(Debug, PartialEq)]
#[allow(missing_docs)]
pub struct MissingMovement {
    pub from: ArmIndex,
    pub to: ArmIndex,
    pub reason: RemovalReason,
    /// The junction size that would keep a movement, if any would.
    pub size_needed: Option<f64>,
}

/// One step of a signal plan. Movements not listed are red.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SignalPhase {
    /// How long it lasts.
    pub seconds: f64,
    /// Movements that go, with nothing in their way.
    pub green: Vec<MovementIndex>,
    /// Movements that go, but yield.
    pub permitted: Vec<MovementIndex>,
    /// Movements about to stop.
    pub yellow: Vec<MovementIndex>,
    /// The crosswalks on which people walk, by their places in [`BakedJunction::crosswalks`].
    pub walk: Vec<usize>,
}
