//! A junction while it is being sized: some nodes of the plan, and the links that leave them.

use glam::DVec2;
use smallvec::SmallVec;

use super::crosswalks::CROSSWALK_REACH;
use super::road::{inbound_direction, side_along_road};
use super::shape::ring::LargerRing;
use super::vehicle::LongVehicle;
use super::{BakeSpec, LaneIndex};
use crate::base::geometry::{Curve, Pose, PoseGap, Segment, Side};
use crate::base::{DeclarationId, Kind, Name, limits};
use crate::plan::design_rules::{DesignRules, MAX_TRIM_SHARE};
use crate::plan::graph::{JunctionDecl, Link, LinkEnd, RoadGraph};
use crate::recipe::{
    self, ArmChoice, ArmName, DesignVehicle, Direction, LaneKind, LaneSection, LaneSpec, Mode, PathEnd,
    RoadClass,
};

/// The smallest trim, in metres, so that every connector has a length.
pub(super) const MIN_TRIM: f64 = 0.5;
/// Metres by which a radius or a size may fall short through rounding.
pub(super) const LENGTH_TOLERANCE: f64 = 1e-4;
/// The tightest turn of a bicycle, in metres.
const MIN_CYCLE_RADIUS: f64 = 2.0;
/// The radius, in metres, of the way into a roundabout past a splitter island, and of the way out.
const ENTRY_RADIUS: f64 = 10.0;

/// A candidate movement, as the index of an arm and of a lane at each end. General lanes count from 0 at the
/// kerb, and any bus and cycle lanes come after them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LanePair {
    pub from: usize,
    pub from_lane: u8,
    pub to: usize,
    pub to_lane: u8,
}

/// An arm while its junction is being sized. Its left and right are as seen facing out of the junction.
#[derive(Clone)]
pub(super) struct ArmBuilder<'a> {
    pub end: LinkEnd,
    pub link: &'a Link,
    /// Its road's index in the network, once that has been assembled.
    pub road: usize,
    /// Likewise, the index of each incoming lane and then of each outgoing one.
    pub lane_indexes: SmallVec<[LaneIndex; 4]>,
    /// The link's line, leading away from the junction.
    pub line: Curve,
    /// Metres along `line`.
    pub length: f64,
    /// Metres from the junction's point to the start of `line`, in the direction of that line.
    pub start_offset: f64,
    /// The lanes at this end of the link. They are looked up once, since candidates are numbered by them.
    pub section: &'a LaneSection,
    /// How many general lanes lead into the junction.
    pub lanes_in: u8,
    /// How many lead out of it.
    pub lanes_out: u8,
    /// Whether a bus, cycle or parking strip lies between those lanes and a kerb.
    has_inset_lanes: bool,
    /// The smallest trim that clears the other arms.
    pub clearance_trim: f64,
    /// The smallest trim that also keeps every wanted turn, or the one that a given size asks for.
    pub required_trim: f64,
    /// Metres of `line` that the junction takes.
    pub trim: f64,
}

impl<'a> ArmBuilder<'a> {
    fn new(end: LinkEnd, link: &'a Link, centre: DVec2) -> Self {
        let line = if end.side == PathEnd::Start { link.line.clone() } else { link.line.reversed() };
        let (section, inbound) = (lanes_at(link, end.side), inbound_direction(end.side));
        Self {
            end,
            link,
            road: 0,
            lane_indexes: SmallVec::new(),
            length: line.length(),
            start_offset: line.start().direction.dot(line.start().at - centre),
            line,
            section,
            lanes_in: section.general_lanes(inbound).len() as u8,
            lanes_out: section.general_lanes(inbound.opposite()).len() as u8,
            has_inset_lanes: section.is_motor_road()
                && (section.lanes().iter().filter(|strip| strip.width > 0.0))
                    .any(|strip| matches!(strip.kind, LaneKind::Bus | LaneKind::Cycle | LaneKind::Parking)),
            clearance_trim: 0.0,
            required_trim: 0.0,
            trim: 0.0,
        }
    }

    pub fn class(&self) -> &RoadClass {
        &self.link.class
    }

    /// The general lanes that lead into the junction, from the kerb.
    #[inline]
    pub fn incoming(&self) -> &'a [LaneSpec] {
        self.section.general_lanes(inbound_direction(self.end.side))
    }

    /// Every lane that leads into the junction: the general lanes, then any bus and cycle lanes.
    #[inline]
    pub fn all_incoming(&self) -> &'a [LaneSpec] {
        self.section.lanes_by_use(inbound_direction(self.end.side))
    }

    /// Likewise for those that lead out of it.
    #[inline]
    pub fn all_outgoing(&self) -> &'a [LaneSpec] {
        self.section.lanes_by_use(inbound_direction(self.end.side).opposite())
    }

    /// Whether it has a bus or cycle lane beside its general ones.
    pub fn has_reserved_lanes(&self) -> bool {
        self.all_incoming().len() + self.all_outgoing().len() > usize::from(self.lanes_in + self.lanes_out)
    }

    /// Whether it has a cycle lane in either direction.
    pub fn has_cycle_lane(&self) -> bool {
        self.all_incoming().iter().chain(self.all_outgoing()).any(|lane| lane.kind == LaneKind::Cycle)
    }

    /// The speed limit here, in km/h.
    pub fn speed(&self) -> f64 {
        self.link.section.at_end(self.end.side).speed
    }

    /// Metres from the line to an incoming lane's middle, to the left of its traffic.
    #[inline]
    pub fn incoming_offset(&self, lane: u8) -> f64 {
        offset_left_of_travel(&self.all_incoming()[usize::from(lane)])
    }

    /// Likewise for an outgoing lane.
    #[inline]
    pub fn outgoing_offset(&self, lane: u8) -> f64 {
        offset_left_of_travel(&self.all_outgoing()[usize::from(lane)])
    }

    /// The network's index of an incoming lane.
    pub fn incoming_index(&self, lane: u8) -> LaneIndex {
        self.lane_indexes[usize::from(lane)]
    }

    /// The network's index of an outgoing lane.
    pub fn outgoing_index(&self, lane: u8) -> LaneIndex {
        self.lane_indexes[self.all_incoming().len() + usize::from(lane)]
    }

    /// Metres across one of its road's lanes.
    pub fn lane_width(&self, lane: LaneIndex) -> f64 {
        let mut lanes = self.all_incoming().iter().chain(self.all_outgoing()).zip(&self.lane_indexes);
        lanes.find(|(_, index)| **index == lane).expect("the lane is one of this arm's").0.width
    }

    /// Metres from the line to the edge of the paving on one side.
    #[inline]
    pub fn edge(&self, side: Side) -> f64 {
        self.section.edge(side_along_road(self.end.side, side))
    }

    /// Metres of paving behind the kerb on one side.
    pub fn roadside(&self, side: Side) -> f64 {
        self.section.roadside(side_along_road(self.end.side, side))
    }

    /// Metres from the line to the further edge of the paving.
    #[inline]
    pub fn max_extent(&self) -> f64 {
        self.section.max_extent()
    }

    /// The arm's paving along a curve that leads out of the junction, anticlockwise.
    pub fn paving_along(&self, curve: &Curve) -> Vec<DVec2> {
        curve.strip_between(|side| self.edge(side))
    }

    pub fn is_straight(&self) -> bool {
        self.line.segments().iter().all(Segment::is_line)
    }

    /// The largest trim allowed, which leaves the junction at the far end its own share of the link.
    pub fn max_trim(&self) -> f64 {
        MAX_TRIM_SHARE * self.length
    }

    /// Whether the link is too short for the trim that the junction requires.
    pub fn is_too_short(&self) -> bool {
        self.required_trim > self.max_trim() + LENGTH_TOLERANCE
    }

    /// The whole metres of length at which the link would be long enough.
    pub fn sufficient_length(&self) -> f64 {
        (self.required_trim / MAX_TRIM_SHARE).ceil()
    }

    /// Limits a trim to the largest allowed, and ends it before any bend so tight that the inner lanes fold over,
    /// where no connector could meet them.
    pub fn limit_trim(&self, trim: f64) -> f64 {
        let trim = trim.min(self.max_trim());
        let folds = |segment: &Segment| segment.curvature.abs() * self.section.max_kerb() > 1.0;
        let fold = self.line.pieces().find(|(start, segment)| {
            folds(segment)
                && (start - LENGTH_TOLERANCE..start + segment.length - LENGTH_TOLERANCE).contains(&trim)
        });
        fold.filter(|(start, _)| *start > MIN_TRIM)
            .map_or(trim, |(start, _)| self.limit_trim(start - MIN_TRIM))
    }

    /// The largest trim that also leaves a usable road, if the far end takes as much.
    pub fn max_usable_trim(&self) -> f64 {
        /// The shortest road left between two junctions, in metres.
        const MIN_ROAD_LENGTH: f64 = 1.0;
        self.max_trim().min((self.length - MIN_ROAD_LENGTH) / 2.0)
    }

    /// The middle of the road's end at that trim, facing out. The line runs straight on past its end.
    #[inline]
    pub fn mouth_at(&self, trim: f64) -> Pose {
        self.line.pose_at(trim).ahead((trim - self.length).max(0.0))
    }

    /// The mouth at the current trim.
    pub fn mouth(&self) -> Pose {
        self.mouth_at(self.trim)
    }

    /// The point of that mouth that lies between the two directions of traffic.
    pub fn divider_at_mouth(&self) -> Pose {
        self.mouth().aside(side_along_road(self.end.side, Side::Left).sign() * self.section.divider())
    }

    /// The right and left ends of a mouth.
    pub fn corners(&self, mouth: Pose) -> [DVec2; 2] {
        [mouth.aside(-self.edge(Side::Right)).at, mouth.aside(self.edge(Side::Left)).at]
    }

    pub fn name(&self) -> ArmName {
        ArmName { road: self.link.name.clone(), toward: Some(self.end.opposite().side) }
    }

    /// The trim that a given junction size asks for.
    pub fn trim_for(&self, size: f64) -> f64 {
        (size - self.start_offset).max(MIN_TRIM.min(size))
    }
}

/// The lanes at one end of a link.
pub(super) fn lanes_at(link: &Link, end: PathEnd) -> &LaneSection {
    link.flares[end as usize].as_ref().map_or(&link.section.at_end(end).lanes, |flare| &flare.lanes)
}

#[inline]
fn offset_left_of_travel(lane: &LaneSpec) -> f64 {
    if lane.direction == Direction::Forward { lane.offset } else { -lane.offset }
}

/// A junction while it is being sized and given movements.
#[derive(Clone)]
pub(super) struct JunctionBuilder<'a> {
    /// The plan's nodes that it is made of, in rising order.
    pub nodes: SmallVec<[usize; 2]>,
    /// Its place among the plan's sites, if it was declared.
    pub site: Option<usize>,
    /// That site's name and declaration.
    pub declared: Option<&'a (Name, JunctionDecl)>,
    /// Its point.
    pub at: DVec2,
    /// Anticlockwise, once sized.
    pub arms: Vec<ArmBuilder<'a>>,
    /// The links that lie wholly inside it.
    pub inner: Vec<&'a Link>,
    /// Those of them that were dead ends, so that nothing is left of their road.
    pub stubs: Vec<&'a Link>,
    /// Whether it lies on a roundabout's ring.
    pub is_on_ring: bool,
    /// Whether a rough outline will do, since this draft of the network cannot be accepted.
    pub is_sketched: bool,
    /// On a roundabout whose given radius is too small, the change that gives it room.
    pub larger_ring: Option<LargerRing>,
    /// The rules here, with its own `min_radius`.
    pub design: DesignRules,
}

impl<'a> JunctionBuilder<'a> {
    pub fn new(
        plan: &'a RoadGraph,
        spec: &BakeSpec,
        nodes: &[usize],
        ends: &[LinkEnd],
        inner: Vec<&'a Link>,
    ) -> Self {
        let site = nodes.iter().find_map(|&node| plan.nodes[node].site);
        let declared = site.map(|site| &plan.declared_junctions[site]);
        // A declared junction keeps its point, whatever it absorbs.
        let own = || nodes.iter().map(|&node| plan.nodes[node]).filter(|node| node.site == site);
        let at = own().map(|node| node.at).sum::<DVec2>() / own().count() as f64;
        let arms: Vec<_> = ends.iter().map(|&end| ArmBuilder::new(end, &plan.links[end.link], at)).collect();
        Self {
            nodes: nodes.into(),
            site,
            declared,
            at,
            is_on_ring: arms.iter().any(|arm| arm.link.is_ring),
            is_sketched: false,
            larger_ring: None,
            arms,
            inner,
            stubs: Vec::new(),
            design: declared.map_or(spec.design, |(_, site)| spec.design.at_junction(&site.junction)),
        }
    }

    /// The keys of its declaration, if it has one.
    pub fn keys(&self) -> Option<&'a recipe::Junction> {
        self.declared.map(|(_, site)| &site.junction)
    }

    /// The size that its declaration gives. That of a roundabout sets the radius of its ring instead.
    pub fn given_size(&self) -> Option<f64> {
        self.keys().filter(|_| !self.is_on_ring).and_then(|keys| Some(keys.size?.get()))
    }

    /// Whether all its arms start from one node.
    pub fn is_simple(&self) -> bool {
        self.nodes.len() == 1 && self.inner.is_empty()
    }

    /// Whether two arms start so far apart that the junction is too spread out to be treated as one compact area.
    pub fn are_far_apart(&self, indexes: [usize; 2]) -> bool {
        /// Two arms that start more than this many metres apart count as far apart.
        const MAX_COMPACT_SPREAD: f64 = 25.0;
        let [first, second] = indexes.map(|index| self.arms[index].line.start().at);
        first.distance_squared(second) > MAX_COMPACT_SPREAD * MAX_COMPACT_SPREAD
    }

    /// Whether it has too many arms to be given movements.
    pub fn is_overcrowded(&self) -> bool {
        self.arms.len() > limits::ARMS
    }

    pub fn mouths(&self) -> SmallVec<[Pose; 6]> {
        self.arms.iter().map(ArmBuilder::mouth).collect()
    }

    /// The other arms, from the kerb to the centre as seen by traffic that comes in by one.
    pub fn arms_from_kerb(&self, from: usize) -> impl DoubleEndedIterator<Item = usize> + use<> {
        let (count, keeps_right) = (self.arms.len(), self.design.drive.kerb_sign() < 0.0);
        // The arms run anticlockwise, so the next one is the sharpest turn to the right.
        (1..count).map(move |step| (from + if keeps_right { step } else { count - step }) % count)
    }

    /// Every incoming motor lane to every outgoing one of the other arms, in rising order. A cycle lane pairs with
    /// another, or with the kerb lane of an arm that has none. An arm with a U-turn adds its innermost lane to its own.
    pub fn candidates(&self) -> impl Iterator<Item = LanePair> {
        let numbered = || self.arms.iter().enumerate();
        let lanes_in = numbered()
            .flat_map(|(from, arm)| (0..arm.all_incoming().len() as u8).map(move |lane| (from, lane)));
        let pairs = lanes_in.flat_map(move |(from, from_lane)| {
            let turns_back = from_lane + 1 == self.arms[from].lanes_in && self.has_u_turn(from);
            numbered().flat_map(move |(to, arm)| {
                let lanes = if to != from {
                    arm.all_outgoing().len() as u8
                } else {
                    arm.lanes_out * u8::from(turns_back)
                };
                (0..lanes).map(move |to_lane| LanePair { from, from_lane, to, to_lane })
            })
        });
        pairs.filter(|&pair| {
            // Of the lanes by use, a cycle lane is the last.
            let takes_bicycles = |lane: &LaneSpec, all: &[LaneSpec]| {
                lane.kind == LaneKind::Cycle
                    || (lane.number == 1 && all[all.len() - 1].kind != LaneKind::Cycle)
            };
            let [from, to] = self.lanes_of(pair);
            Mode::between(from.kind, to.kind) == Mode::Drive
                || takes_bicycles(from, self.arms[pair.from].all_incoming())
                    && takes_bicycles(to, self.arms[pair.to].all_outgoing())
        })
    }

    /// Whether the declaration asks for a U-turn from an arm.
    pub fn has_u_turn(&self, arm: usize) -> bool {
        let arm = &self.arms[arm];
        let chosen = self.keys().map(|keys| &keys.u_turns).filter(|chosen| **chosen != ArmChoice::default());
        arm.lanes_in > 0
            && chosen.is_some_and(|chosen| chosen.covers(&arm.name()))
            && !self.is_motor_dead_end()
    }

    /// Whether a two-way motor road goes on only as cycleways and footpaths, so that its traffic has to turn round.
    pub fn is_motor_dead_end(&self) -> bool {
        let mut motor = self.arms.iter().filter(|arm| arm.section.is_motor_road());
        self.arms.len() > 1
            && motor.next().is_some_and(|arm| !arm.section.is_one_way())
            && motor.next().is_none()
    }

    /// Whether an arm joins a roundabout's ring with an island between its two directions.
    #[inline]
    pub fn has_splitter(&self, arm: usize) -> bool {
        self.is_on_ring && self.arms[arm].section.median().is_some()
    }

    /// The radius that the junction is sized to give a candidate.
    #[inline]
    pub fn wanted_radius(&self, pair: LanePair) -> f64 {
        let passes_splitter = self.has_splitter(pair.from) || self.has_splitter(pair.to);
        let least = if passes_splitter && self.mode(pair) == Mode::Drive { ENTRY_RADIUS } else { 0.0 };
        self.min_radius(pair).max(least)
    }

    /// The tightest radius that the normal rules allow a candidate.
    #[inline]
    pub fn min_radius(&self, pair: LanePair) -> f64 {
        match LongVehicle::of(self.vehicle(pair)) {
            Some(vehicle) => vehicle.turning_radius.max(self.design.min_radius),
            None if self.mode(pair) == Mode::Cycle => MIN_CYCLE_RADIUS,
            None => self.design.min_radius,
        }
    }

    /// The largest vehicle that has to make a candidate: one that both its roads are for, and between bus lanes at least a
    /// bus. Turning back is for cars.
    #[inline]
    pub fn vehicle(&self, pair: LanePair) -> DesignVehicle {
        let [from, to] = self.lanes_of(pair);
        let least = if from.kind == LaneKind::Bus && to.kind == LaneKind::Bus {
            DesignVehicle::Bus
        } else {
            DesignVehicle::Car
        };
        let shared = self.arms[pair.from].class().vehicle.min(self.arms[pair.to].class().vehicle);
        if pair.from == pair.to || Mode::between(from.kind, to.kind) == Mode::Cycle {
            DesignVehicle::Car
        } else {
            shared.max(least)
        }
    }

    /// The metres of straight that a candidate has before and after its turn. A long vehicle is then in its lane at
    /// each mouth, and a car that turns round other strips meets the crosswalks squarely.
    #[inline]
    fn straights(&self, pair: LanePair, gap: PoseGap) -> Option<[f64; 2]> {
        if let Some(vehicle) = LongVehicle::of(self.vehicle(pair)) {
            let [from, to] = self.lanes_of(pair);
            let step =
                if gap.is_slight() { offset_left_of_travel(from) - offset_left_of_travel(to) } else { 0.0 };
            // The kerb is one arc, which clears the body only if it starts as far back as it ends.
            let metres = vehicle.run_out(gap.bend().abs(), step.abs(), to.width);
            return (metres > 0.0).then_some([metres; 2]);
        }
        let is_inset = [pair.from, pair.to].map(|arm| self.arms[arm].has_inset_lanes);
        let is_kerb_turn = || {
            self.mode(pair) == Mode::Drive
                && !gap.is_slight()
                && gap.bend() * self.design.drive.kerb_sign() > 0.0
        };
        (is_inset.contains(&true) && !self.is_on_ring && is_kerb_turn())
            .then(|| is_inset.map(|is_inset| if is_inset { CROSSWALK_REACH } else { 0.0 }))
    }

    /// The poses between which a candidate turns, given the mouths of its two arms.
    #[inline]
    pub fn turning_gap(&self, pair: LanePair, from: Pose, to: Pose) -> PoseGap {
        let gap = self.gap(pair, from, to);
        self.straights(pair, gap)
            .map_or(gap, |[before, after]| self.gap(pair, from.ahead(-before), to.ahead(-after)))
    }

    /// A candidate's connector, given the mouths of its two arms. `None` if no curve joins its lanes.
    pub fn connector(&self, pair: LanePair, from: Pose, to: Pose) -> Option<Curve> {
        let (gap, min_radius) = (self.gap(pair, from, to), self.min_radius(pair) - LENGTH_TOLERANCE);
        let Some(straights) = self.straights(pair, gap) else { return gap.join(min_radius) };
        self.turning_gap(pair, from, to).join(min_radius)?.with_straights(straights)
    }

    /// The strips at the two ends of a candidate.
    #[inline]
    pub fn lanes_of(&self, pair: LanePair) -> [&'a LaneSpec; 2] {
        [
            &self.arms[pair.from].all_incoming()[usize::from(pair.from_lane)],
            &self.arms[pair.to].all_outgoing()[usize::from(pair.to_lane)],
        ]
    }

    /// Who would make a candidate movement.
    #[inline]
    pub fn mode(&self, pair: LanePair) -> Mode {
        let [from, to] = self.lanes_of(pair);
        Mode::between(from.kind, to.kind)
    }

    /// The start and end poses of a candidate's connector, given the mouths of its two arms.
    #[inline]
    pub fn gap(&self, pair: LanePair, from: Pose, to: Pose) -> PoseGap {
        PoseGap::new(
            from.reversed().aside(self.arms[pair.from].incoming_offset(pair.from_lane)),
            to.aside(self.arms[pair.to].outgoing_offset(pair.to_lane)),
        )
    }

    /// The start and end poses of the paving's edge, from one mouth to the next one anticlockwise.
    #[inline]
    pub fn kerb_gap(&self, indexes: [usize; 2], from: Pose, to: Pose) -> PoseGap {
        let [before, after] = indexes.map(|index| &self.arms[index]);
        PoseGap::new(from.aside(before.edge(Side::Left)).reversed(), to.aside(-after.edge(Side::Right)))
    }

    /// The declaration that made it: its own, or that of one of its roads.
    pub fn origin(&self) -> DeclarationId {
        let links = || self.arms.iter().map(|arm| arm.link).chain(self.inner.iter().copied());
        match self.declared {
            Some((_, site)) => site.origin.declaration.clone(),
            None => most_responsible(links().map(|link| &link.origin.declaration)),
        }
    }

    /// The declaration to change when it has a fault: a district, if one made any of its arms.
    pub fn responsible(&self) -> DeclarationId {
        let streets = self.arms.iter().map(|arm| &arm.link.origin.declaration);
        streets.filter(|origin| origin.kind == Kind::District).max().cloned().unwrap_or_else(|| self.origin())
    }
}

/// Which of several declarations a fault is reported against. A district comes first, since it can be laid out again.
pub(super) fn most_responsible<'a>(origins: impl IntoIterator<Item = &'a DeclarationId>) -> DeclarationId {
    let chosen = origins.into_iter().max_by_key(|origin| (origin.kind == Kind::District, *origin));
    chosen.cloned().unwrap_or_else(|| Kind::Bake.only())
}
