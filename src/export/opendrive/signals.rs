//! Signs, signal heads and their controllers.

use glam::{DVec2, DVec3};
use smallvec::SmallVec;

use super::OpenDriveWriter;
use super::lanes::motor_ids;
use super::records::{metres, precise};
use super::road_part::RoadPart;
use crate::bake::{BakedJunction, BakedRoad, JunctionIndex, Movement, MovementControl, MovementIndex, Turn};
use crate::base::geometry::angle_of;
use crate::dress::{self, Signpost};
use crate::export::xml::{Joined, Xml};
use crate::recipe::{Direction, PathEnd};

/// Metres from the road up to the lower edge of a sign or signal head.
const MOUNTING_HEIGHT: f64 = 2.2;
/// Metres across a sign.
const SIGN_SIZE: f64 = 0.75;
/// Metres across and up a signal head.
const HEAD_WIDTH: f64 = 0.3;
const HEAD_HEIGHT: f64 = 0.9;

/// An entry in a catalogue of signs or signal heads, with its size in metres.
struct SignalType {
    country: &'static str,
    code: &'static str,
    subtype: &'static str,
    width: f64,
    height: f64,
}

impl SignalType {
    const STOP: Self = Self::sign("206");
    const GIVE_WAY: Self = Self::sign("205");
    /// Three round lights.
    const FULL_HEAD: Self = Self::head("1000001", "-1");

    /// A German road sign.
    const fn sign(code: &'static str) -> Self {
        Self { country: "DE", code, subtype: "-1", width: SIGN_SIZE, height: SIGN_SIZE }
    }

    /// A head from OpenDRIVE's own catalogue.
    const fn head(code: &'static str, subtype: &'static str) -> Self {
        Self { country: "OpenDRIVE", code, subtype, width: HEAD_WIDTH, height: HEAD_HEIGHT }
    }

    /// The head for some of an arm's movements: an arrow if they all go one way.
    fn head_for(mut turns: impl Iterator<Item = Turn>) -> Self {
        let (first, arrow) = (turns.next(), |subtype| Self::head("1000011", subtype));
        match first.filter(|&first| turns.all(|turn| turn == first)) {
            Some(Turn::Left) => arrow("10"),
            Some(Turn::Right) => arrow("20"),
            Some(Turn::Straight) => arrow("30"),
            Some(Turn::UTurn) | None => Self::FULL_HEAD,
        }
    }
}

/// Sorts a junction's movements into groups that always see the same light. Without signals all are one group.
pub(super) struct SignalGroups<'a> {
    junction: &'a BakedJunction,
    /// For each movement, the first of its group.
    first_in_group: SmallVec<[MovementIndex; 32]>,
}

impl<'a> SignalGroups<'a> {
    pub fn of(junction: &'a BakedJunction) -> Self {
        let sequences: Vec<SmallVec<[_; 16]>> = (0..junction.movements.len())
            .map(|movement| {
                junction.phases.iter().map(|phase| phase.light(movement.into()).colour()).collect()
            })
            .collect();
        let first_in_group =
            sequences.iter().filter_map(|own| sequences.iter().position(|other| other == own));
        Self { junction, first_in_group: first_in_group.map(MovementIndex::from).collect() }
    }

    /// The first movement of each group that has a signal controller.
    pub fn controllers(&self) -> impl Iterator<Item = MovementIndex> {
        self.all()
            .filter(|&index| !self.junction.phases.is_empty() && self.first_in_group[index.get()] == index)
    }

    /// The movements under the same sign or head as this one: those of its group that leave its arm.
    fn under_one_head(&self, index: MovementIndex) -> impl Iterator<Item = MovementIndex> + Clone {
        let key = |index: MovementIndex| {
            (self.junction.movements[index].from_arm, self.first_in_group[index.get()])
        };
        self.all().filter(move |&other| key(other) == key(index))
    }

    /// The first movement under that sign or head.
    fn head(&self, index: MovementIndex) -> MovementIndex {
        self.under_one_head(index).next().unwrap_or(index)
    }

    fn heads(&self) -> impl Iterator<Item = MovementIndex> {
        self.all().filter(|&index| self.head(index) == index)
    }

    fn all(&self) -> impl Iterator<Item = MovementIndex> + Clone + use<> {
        (0..self.first_in_group.len()).map(MovementIndex::from)
    }
}

/// Each place in a part of a road where the limit changes for one direction, with the new limit in km/h.
fn speed_changes(road: &BakedRoad, part: RoadPart) -> impl Iterator<Item = (f64, Direction, f64)> {
    let changes = road.spans().zip(road.spans().skip(1)).filter(move |(before, after)| {
        before.speed != after.speed && (part.start..part.end).contains(&after.along.start)
    });
    let signs = changes.flat_map(|(before, after)| {
        [
            (after.along.start, Direction::Forward, after.speed),
            (after.along.start, Direction::Backward, before.speed),
        ]
    });
    signs.filter(|&(_, direction, _)| !road.lanes_at(PathEnd::Start).driving_lanes(direction).is_empty())
}

/// CARLA ignores a signal's `orientation`, and other readers would add an `hOffset` to it. All agree on this heading,
/// which is that of the traffic.
fn position(xml: &mut Xml, at: DVec3, traffic: DVec2) {
    let element = xml.element("positionInertial").with("x", metres(at.x)).with("y", metres(at.y));
    element.with("z", metres(at.z)).with("hdg", precise(angle_of(traffic))).close();
}

impl OpenDriveWriter<'_> {
    /// The signs and signal heads that stand beside a road.
    pub(super) fn roadside_signals(&self, xml: &mut Xml, part: RoadPart) {
        let BakedRoad { from, to, .. } = self.network.roads[part.road];
        let ends = std::iter::once(from).chain((to != from).then_some(to));
        let posts =
            ends.flat_map(|end| dress::signs(self.network, end).into_iter().map(move |post| (end, post)));
        let is_beside_part = |&(end, post): &(JunctionIndex, Signpost)| {
            post.road == part.road && part.cut != Some(self.network.junctions[end].arms[post.arm].side)
        };
        let mut posts = posts.filter(is_beside_part).peekable();
        let mut limits = speed_changes(&self.network.roads[part.road], part).peekable();
        if posts.peek().is_none() && limits.peek().is_none() {
            return;
        }
        xml.element("signals").children(|xml| {
            for (index, post) in posts {
                let junction = &self.network.junctions[index];
                let groups = SignalGroups::of(junction);
                let heads = groups.heads().filter(|&head| junction.movements[head].from_arm == post.arm);
                for (level, head) in heads.enumerate() {
                    let governed = groups.under_one_head(head).map(|movement| &junction.movements[movement]);
                    self.signal(xml, self.ids.signal(index, head), part, (junction, &post, level), governed);
                }
            }
            limits.enumerate().for_each(|(number, limit)| self.speed_sign(xml, part, number, limit));
        });
    }

    /// A German speed limit sign beside the lanes of one direction.
    fn speed_sign(
        &self,
        xml: &mut Xml,
        part: RoadPart,
        number: usize,
        (along, direction, speed): (f64, Direction, f64),
    ) {
        /// Metres from the kerb to the sign.
        const CLEARANCE: f64 = 0.5;
        let (road, side) = (&self.network.roads[part.road], self.network.drive.side_of(direction));
        let left = side.sign() * (road.section.at(along).kerb(side) + CLEARANCE);
        let pose = road.line.pose_at(along).aside(left);
        let signal = xml
            .element("signal")
            .with("id", self.ids.speed_sign(part, number))
            .with("s", metres(part.station(along)))
            .with("t", metres(left))
            .with("zOffset", metres(MOUNTING_HEIGHT))
            .with("orientation", if direction == Direction::Forward { "+" } else { "-" })
            .with("dynamic", "no")
            .with("country", "DE")
            .with("type", "274")
            .with("subtype", speed.round() as u64)
            .with("value", metres(speed))
            .with("unit", "km/h")
            .with("width", metres(SIGN_SIZE))
            .with("height", metres(SIGN_SIZE));
        signal.children(|xml| {
            let lanes = motor_ids(&road.section.span_at(along), direction);
            let validity = xml.element("validity").with_optional("fromLane", lanes.last().copied());
            validity.with_optional("toLane", lanes.first().copied()).close();
            let at = pose.at.extend(self.profile.road_height(part.road, along, left) + MOUNTING_HEIGHT);
            position(xml, at, if direction == Direction::Forward { pose.direction } else { -pose.direction });
        });
    }

    /// One sign or head, with `level` others under it on its post.
    fn signal<'a>(
        &self,
        xml: &mut Xml,
        id: usize,
        part: RoadPart,
        (junction, post, level): (&BakedJunction, &Signpost, usize),
        governed: impl Iterator<Item = &'a Movement> + Clone,
    ) {
        let on_arm = junction.movements.iter().filter(|movement| movement.from_arm == post.arm).count();
        let turns = governed.clone().map(|movement| movement.turn);
        let SignalType { country, code, subtype, width, height } = match post.rule {
            MovementControl::Stop => SignalType::STOP,
            MovementControl::GiveWay | MovementControl::Free => SignalType::GIVE_WAY,
            MovementControl::Signal if governed.clone().count() == on_arm => SignalType::FULL_HEAD,
            MovementControl::Signal => SignalType::head_for(turns),
        };
        let lanes = governed.map(|movement| self.exit_id(movement.from));
        let above_road = MOUNTING_HEIGHT + level as f64 * height;
        let signal = xml
            .element("signal")
            .with("id", id)
            .with("s", metres(part.station(post.along)))
            .with("t", metres(post.left))
            .with("zOffset", metres(above_road))
            .with("orientation", if junction.arms[post.arm].side == PathEnd::End { "+" } else { "-" })
            .with("dynamic", if post.rule == MovementControl::Signal { "yes" } else { "no" })
            .with("country", country)
            .with("type", code)
            .with("subtype", subtype)
            .with("width", metres(width))
            .with("height", metres(height));
        signal.children(|xml| {
            let validity = xml.element("validity").with_optional("fromLane", lanes.clone().min());
            validity.with_optional("toLane", lanes.max()).close();
            let z = self.profile.road_height(post.road, post.along, post.left) + above_road;
            position(xml, post.pose.at.extend(z), -post.pose.direction);
        });
    }

    /// Ties a connecting road to the sign or head that governs its movement.
    pub(super) fn signal_reference(
        &self,
        xml: &mut Xml,
        index: JunctionIndex,
        groups: &SignalGroups,
        movement: MovementIndex,
    ) {
        if groups.junction.movements[movement].control == MovementControl::Free {
            return;
        }
        xml.element("signals").children(|xml| {
            let reference =
                xml.element("signalReference").with("id", self.ids.signal(index, groups.head(movement)));
            reference.with("s", "0").with("t", "0").with("orientation", "+").children(|xml| {
                let lane = self.connector_lane_id();
                xml.element("validity").with("fromLane", lane).with("toLane", lane).close();
            });
        });
    }

    /// A controller for each group of heads that change together. The format has no place for timings, so each
    /// carries its own as user data.
    pub(super) fn controllers(&self, xml: &mut Xml, index: JunctionIndex) {
        let junction = &self.network.junctions[index];
        let groups = SignalGroups::of(junction);
        for (sequence, first) in groups.controllers().enumerate() {
            let controller = xml.element("controller").with("id", self.ids.controller(index, first));
            controller.with("sequence", sequence).children(|xml| {
                for head in groups.heads().filter(|head| groups.first_in_group[head.get()] == first) {
                    xml.element("control").with("signalId", self.ids.signal(index, head)).close();
                }
                let phases = junction
                    .phases
                    .iter()
                    .map(|phase| (phase.light(first).colour().name(), ":", metres(phase.seconds)));
                xml.element("userData").with("code", "phases").with("value", Joined(phases, " ")).close();
                if junction.offset > 0.0 {
                    xml.element("userData")
                        .with("code", "offset")
                        .with("value", metres(junction.offset))
                        .close();
                }
            });
        }
    }
}
