//! Roads, lanes and junctions.

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::{Milli, Xyz, xyz};
use crate::bake::{
    Arm, BakedJunction, BakedRoad, Direction, JunctionIndex, JunctionKind, LaneIndex, MissingMovement,
    Movement, MovementControl, MovementIndex, Network, RemovalReason, RemovedMovement, RoadIndex,
    SignalPhase, Turn, WalkLabel, Walkway,
};
use crate::base::geometry::{NEGLIGIBLE, Side};
use crate::grade::{Profile, WaterSpan};
use crate::pipeline::Town;
use crate::plan::SectionSpan;
use crate::recipe::{ArmName, Control, Crossing, DesignVehicle, LaneKind, LaneSection};

/// One stretch between two junctions, trimmed back to their outlines.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Road")]
pub struct RoadRow<'a> {
    /// Its id.
    pub id: &'a str,
    /// The name of the road that it is a stretch of.
    pub name: &'a str,
    /// The name of its class.
    pub class: &'a str,
    /// The id of the junction at the start of `line`.
    pub from: &'a str,
    /// The id of the junction at the end of `line`.
    pub to: &'a str,
    /// Metres across all its paving, where that is widest.
    pub width: Milli,
    /// Metres across its wider sidewalk, halfway along.
    pub sidewalk: Milli,
    /// Metres along `line`, on the map.
    pub length: Milli,
    /// The speed limit in km/h.
    pub speed: f64,
    /// The rank of its class.
    pub rank: u8,
    /// The name of its surface.
    pub surface: &'a str,
    /// The steepest rise that it may have for each metre along.
    pub max_grade: f64,
    /// Its middle.
    pub line: Vec<Xyz>,
    /// Its strips from left to right, halfway along. Only on a road with a `section`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strips: Option<Vec<StripRow>>,
    /// The left and the right edge of its paving. Only if it is not `width` wide about `line` throughout.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edges: Option<[Vec<Xyz>; 2]>,
    /// The parts whose speed limit is not `speed`, in order. Only if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed_limits: Option<Vec<SpeedLimitRow>>,
    /// Its bridges and fords, in order.
    pub spans: Vec<SpanRow<'a>>,
}

/// One strip across a road.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "RoadStrip")]
pub struct StripRow {
    /// What it is for.
    pub kind: LaneKind,
    /// Metres across.
    pub width: Milli,
}

/// A part of a road with a speed limit of its own.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "SpeedLimit")]
pub struct SpeedLimitRow {
    /// Metres along the road's line at which it starts.
    pub start: Milli,
    /// Metres along the road's line at which it ends.
    pub end: Milli,
    /// The limit in km/h.
    pub speed: f64,
}

/// A bridge or ford, ramps included.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Span")]
pub struct SpanRow<'a> {
    /// The id of its road.
    pub road: &'a str,
    /// How it crosses.
    pub kind: Crossing,
    /// Metres along the road's line at which it starts.
    pub start: Milli,
    /// Metres along the road's line at which it ends.
    pub end: Milli,
}

/// One lane of one road.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Lane")]
pub struct LaneRow<'a> {
    /// Its id.
    pub id: &'a str,
    /// The id of its road.
    pub road: &'a str,
    /// Which way it runs along its road's line.
    pub direction: Direction,
    /// `"drive"`, `"bus"` or `"cycle"`.
    pub kind: LaneKind,
    /// Its number where it ends, from 1 at the kerb. A cycle lane has 1.
    pub index: u8,
    /// True if it starts beside another lane, and not at a junction. Otherwise absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opens: Option<bool>,
    /// True if it ends by merging. Otherwise absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closes: Option<bool>,
    /// Metres across, where it is widest.
    pub width: Milli,
    /// Its middle, in the direction of travel.
    pub line: Vec<Xyz>,
}

/// Where roads meet or end.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Junction")]
pub struct JunctionRow<'a> {
    /// Its id.
    pub id: &'a str,
    /// What it is.
    pub kind: JunctionKind,
    /// The roundabout that it is part of.
    pub group: Option<&'a str>,
    /// Its point.
    pub at: Xyz,
    /// The largest size of any arm.
    pub size: Milli,
    /// The tightest turn that the normal rules keep.
    pub min_radius: Milli,
    /// Who goes first.
    pub control: Control,
    /// The paved ground, sidewalks included, anticlockwise. Empty at a gate.
    pub outline: Vec<Xyz>,
    /// The ends of its roads, anticlockwise.
    pub arms: Vec<ArmRow<'a>>,
    /// The candidates kept.
    pub movements: Vec<MovementRow<'a>>,
    /// The other candidates.
    pub removed: Vec<RemovedRow<'a>>,
    /// Each arm pair with candidates and no movement, banned ones too.
    pub missing: Vec<MissingRow<'a>>,
    /// The signal plan, if there are signals.
    pub phases: Vec<PhaseRow<'a>>,
    /// Seconds by which that plan starts late. Absent if it does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<Milli>,
}

/// A road's end at a junction.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Arm")]
pub struct ArmRow<'a> {
    /// Its name in selectors.
    pub name: ArmLabel<'a>,
    /// The id of its road or, for a footpath, of its walkway.
    pub road: &'a str,
    /// Its rank here.
    pub rank: u8,
    /// Metres of road that the junction took.
    pub size: Milli,
}

/// A way through a junction, from one lane to another.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Movement")]
pub struct MovementRow<'a> {
    /// Its id.
    pub id: MovementLabel<'a>,
    /// The id of the lane that it leaves.
    pub from: &'a str,
    /// The id of the lane that it enters.
    pub to: &'a str,
    /// Which way it goes.
    pub turn: Turn,
    /// The largest vehicle that it has room for. Absent if that is a car.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vehicle: Option<DesignVehicle>,
    /// Its tightest radius; null when it is straight.
    pub radius: Option<Milli>,
    /// The attempt that kept it, from 1 to 3.
    pub attempt: u8,
    /// Whether `town.force` named it.
    pub forced: bool,
    /// The rank of the arm that it leaves.
    pub rank: u8,
    /// What its driver has to obey.
    pub control: MovementControl,
    /// The ids of movements from other lanes that cross it, end in its lane, or pass too close for their vehicles.
    pub conflicts: Vec<MovementLabel<'a>>,
    /// The ids of those that go first.
    pub yields_to: Vec<MovementLabel<'a>>,
    /// The connector, in the direction of travel.
    pub line: Vec<Xyz>,
}

/// A candidate that was not kept.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Removed")]
pub struct RemovedRow<'a> {
    /// The id of the lane that it would leave.
    pub from: &'a str,
    /// The id of the lane that it would enter.
    pub to: &'a str,
    /// Why it was removed.
    pub reason: RemovalReason,
    /// The tightest radius of its connector, if one was built and it bends.
    pub radius: Option<Milli>,
}

/// Two arms with candidates and no movement.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Missing")]
pub struct MissingRow<'a> {
    /// The name of the arm that traffic would leave.
    pub from: ArmLabel<'a>,
    /// The name of the arm that it would enter.
    pub to: ArmLabel<'a>,
    /// Why there is no movement.
    pub reason: RemovalReason,
    /// The junction size that would keep one, if any would.
    pub size_needed: Option<Milli>,
}

/// One step of a signal plan. Movements not listed are red.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Phase")]
pub struct PhaseRow<'a> {
    /// How long it lasts.
    pub seconds: Milli,
    /// The ids of movements that go, with nothing in their way.
    pub green: Vec<MovementLabel<'a>>,
    /// The ids of movements that go, but yield.
    pub permitted: Vec<MovementLabel<'a>>,
    /// The ids of movements about to stop.
    pub yellow: Vec<MovementLabel<'a>>,
    /// The ids of the crosswalks on which people walk.
    pub walk: Vec<WalkLabel<'a>>,
}

/// An arm's name, as text.
#[derive(JsonSchema)]
#[schemars(inline, with = "String", description = "")]
pub struct ArmLabel<'a>(&'a ArmName);

impl Serialize for ArmLabel<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self.0)
    }
}

/// A movement's id, as text.
#[derive(JsonSchema)]
#[schemars(inline, with = "String", description = "")]
pub struct MovementLabel<'a>(&'a Network, &'a Movement);

impl Serialize for MovementLabel<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0.movement_id(self.1))
    }
}

/// Makes the rows of one town's network.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub(super) network: &'a Network,
    pub(super) profile: &'a Profile,
}

impl<'a> Rows<'a> {
    /// The rows of this town.
    pub fn of(town: &'a Town) -> Self {
        Self::new(&town.network, &town.profile)
    }

    /// The rows of a network at these heights.
    pub fn new(network: &'a Network, profile: &'a Profile) -> Self {
        Self { network, profile }
    }

    /// A road, with its spans.
    pub fn road(self, index: RoadIndex) -> RoadRow<'a> {
        let Self { network, profile } = self;
        let road = &network.roads[index];
        let (length, width) = (road.line.length(), road.section.max_width());
        let lanes = road.section.at(length / 2.0);
        let strips = lanes.lanes().iter().filter(|strip| strip.width > 0.0);
        let is_even = |lanes: &LaneSection| {
            Side::BOTH.iter().all(|&side| (lanes.edge(side) - width / 2.0).abs() < NEGLIGIBLE)
        };
        let edge = |side: Side| {
            let line =
                profile.strip_line(network, index, 0.0..length, |lanes| side.sign() * lanes.edge(side));
            line.into_iter().map(xyz).collect()
        };
        RoadRow {
            id: &road.id,
            name: &road.name,
            class: &road.class.name,
            from: &network.junctions[road.from].id,
            to: &network.junctions[road.to].id,
            width: Milli(width),
            sidewalk: Milli(
                Side::BOTH
                    .into_iter()
                    .filter_map(|side| lanes.sidewalk(side))
                    .map(|it| it.width)
                    .fold(0.0, f64::max),
            ),
            length: Milli(length),
            speed: road.class.speed,
            rank: road.class.rank,
            surface: &road.class.surface,
            max_grade: road.class.max_grade,
            line: profile.road_line(network, index, 0.0).into_iter().map(xyz).collect(),
            strips: road
                .class
                .has_section
                .then(|| strips.map(|it| StripRow { kind: it.kind, width: Milli(it.width) }).collect()),
            edges: (!road.section.sections().all(|(_, lanes)| is_even(lanes))).then(|| Side::BOTH.map(edge)),
            speed_limits: Some(speed_limits(road)).filter(|limits| !limits.is_empty()),
            spans: profile.spans(index).iter().map(|span| self.span(index, span)).collect(),
        }
    }

    /// One of a road's spans.
    pub fn span(self, road: RoadIndex, span: &WaterSpan) -> SpanRow<'a> {
        let road = &self.network.roads[road].id;
        SpanRow { road, kind: span.kind, start: Milli(span.start), end: Milli(span.end) }
    }

    /// A lane.
    pub fn lane(self, index: LaneIndex) -> LaneRow<'a> {
        let (lane, road) = (&self.network.lanes[index], self.network.road_of(index));
        LaneRow {
            id: &lane.id,
            road: &road.id,
            direction: lane.direction,
            kind: lane.kind,
            index: lane.index,
            opens: lane.opens.then_some(true),
            closes: lane.closes.then_some(true),
            width: Milli(road.widths_of(lane).fold(0.0, f64::max)),
            line: self.profile.lane_line(self.network, index).into_iter().map(xyz).collect(),
        }
    }

    /// A junction, with everything in it.
    pub fn junction(self, index: JunctionIndex) -> JunctionRow<'a> {
        let junction = &self.network.junctions[index];
        let raised = |point: glam::DVec2| xyz(point.extend(self.profile.junction_height(index, point)));
        JunctionRow {
            id: &junction.id,
            kind: junction.kind,
            group: junction.group.as_deref(),
            at: raised(junction.at),
            size: Milli(junction.size),
            min_radius: Milli(junction.min_radius),
            control: junction.control,
            outline: junction.outline.iter().copied().map(raised).collect(),
            arms: junction.arms.iter().map(|arm| self.arm(arm)).collect(),
            movements: junction.movements.iter().map(|movement| self.movement(index, movement)).collect(),
            removed: junction.removed.iter().map(|removed| self.removed(removed)).collect(),
            missing: junction.missing.iter().map(|missing| self.missing(junction, missing)).collect(),
            phases: junction.phases.iter().map(|phase| self.phase(index, phase)).collect(),
            offset: (junction.offset > 0.0).then_some(Milli(junction.offset)),
        }
    }

    /// One of a junction's movements.
    pub fn movement(self, index: JunctionIndex, movement: &'a Movement) -> MovementRow<'a> {
        let junction = &self.network.junctions[index];
        MovementRow {
            id: MovementLabel(self.network, movement),
            from: &self.network.lanes[movement.from].id,
            to: &self.network.lanes[movement.to].id,
            turn: movement.turn,
            vehicle: Some(movement.vehicle).filter(|&vehicle| vehicle != DesignVehicle::Car),
            radius: radius(movement.line.tightest_radius()),
            attempt: movement.attempt,
            forced: movement.forced,
            rank: movement.rank,
            control: movement.control,
            conflicts: self.labels(junction, &movement.conflicts),
            yields_to: self.labels(junction, &movement.yields_to),
            line: self.profile.connector_line(index, &movement.line).map(xyz).collect(),
        }
    }

    /// A removed candidate.
    pub fn removed(self, removed: &RemovedMovement) -> RemovedRow<'a> {
        RemovedRow {
            from: &self.network.lanes[removed.from].id,
            to: &self.network.lanes[removed.to].id,
            reason: removed.reason,
            radius: removed.radius.and_then(radius),
        }
    }

    /// One of a junction's missing arm pairs.
    pub fn missing(self, junction: &'a BakedJunction, missing: &MissingMovement) -> MissingRow<'a> {
        MissingRow {
            from: ArmLabel(&junction.arms[missing.from].name),
            to: ArmLabel(&junction.arms[missing.to].name),
            reason: missing.reason,
            size_needed: missing.size_needed.map(Milli),
        }
    }

    /// One of a junction's signal phases.
    fn phase(self, index: JunctionIndex, phase: &SignalPhase) -> PhaseRow<'a> {
        let junction = &self.network.junctions[index];
        PhaseRow {
            seconds: Milli(phase.seconds),
            green: self.labels(junction, &phase.green),
            permitted: self.labels(junction, &phase.permitted),
            yellow: self.labels(junction, &phase.yellow),
            walk: phase
                .walk
                .iter()
                .map(|&number| self.network.walkway_id(Walkway::Crosswalk(index, number)))
                .collect(),
        }
    }

    fn arm(self, arm: &'a Arm) -> ArmRow<'a> {
        let road = &self.network.roads[arm.road].id;
        ArmRow { name: ArmLabel(&arm.name), road, rank: arm.rank, size: Milli(arm.size) }
    }

    pub(super) fn labels(
        self,
        junction: &'a BakedJunction,
        movements: &[MovementIndex],
    ) -> Vec<MovementLabel<'a>> {
        movements.iter().map(|&index| MovementLabel(self.network, &junction.movements[index])).collect()
    }
}

fn speed_limits(road: &BakedRoad) -> Vec<SpeedLimitRow> {
    let spans = road.spans().filter(|span| span.speed != road.class.speed);
    let row = |span: SectionSpan| SpeedLimitRow {
        start: Milli(span.along.start),
        end: Milli(span.along.end),
        speed: span.speed,
    };
    let mut limits: Vec<_> = spans.map(row).collect();
    limits.dedup_by(|next, last| {
        let continues = (next.start, next.speed) == (last.end, last.speed);
        last.end = if continues { next.end } else { last.end };
        continues
    });
    limits
}

/// Flatter than this, a connector is straight to within a millimetre over any junction.
const STRAIGHT_RADIUS: f64 = 1e7;

/// The radius as the files give it: none for a straight connector.
fn radius(metres: f64) -> Option<Milli> {
    (metres < STRAIGHT_RADIUS).then_some(Milli(metres))
}
