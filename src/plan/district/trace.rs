//! Traces one street over the land, step by step, until it joins another road or can go no further.

use std::f64::consts::FRAC_PI_2;

use glam::DVec2;
use rand::RngExt;

use super::approach::{self, HEAD_ON_COS};
use super::candidate::{CLEARANCE_TAPER, CandidateStreet, GRADE_SHARE, GrowthLimit};
use super::context::DistrictContext;
use super::draft::{Attachment, DraftNetwork, NearestRoad, PiecePoint, STEP};
use super::ground::MAX_SPAN;
use super::layouts::StreetTier;
use super::spec::OVERSHOOT;
use crate::base::geometry::{Pose, Segment, angle_between};
use crate::base::random::Stream;
use crate::plan::design_rules::STREET_CLEARANCE;

/// Metres from a road's edge at which a street that faces it starts to join it.
const JOIN_DISTANCE: f64 = 36.0;
/// Metres from a road's edge within which a street that can go no further tries to reach it.
const LAST_JOIN_DISTANCE: f64 = 70.0;
/// Turns are rounded to multiples of this many radians, so that streets have true straights.
const TURN_QUANTUM: f64 = 0.045;
/// The share of the turn toward the orientation field that is made in one step.
const ALIGNMENT_RATE: f64 = 0.3;
/// The share of a street's drift that lasts from one step to the next, which makes it a correlated random walk.
const DRIFT_MEMORY: f64 = 0.72;

/// How many times a street with a target may backtrack.
const MAX_BACKTRACKS: u32 = 12;
/// How many steps it takes back each time.
const BACKTRACK_STEPS: std::ops::Range<usize> = 1..5;
/// The offsets from the wanted turn that a step tries in order, as shares of the maximum turn.
const SWERVES: &[f64] = &[0.0, 0.25, -0.25, 0.6, -0.6];
/// The amplitude of the noise that is added to the drift in each step, relative to the tier's `wander`.
const DRIFT_NOISE: f64 = 1.5;
/// A street turns toward its target as if to face it in this many steps.
const STEPS_TO_FACE_TARGET: f64 = 3.0;
/// The radians that a street must have turned before it can come back to itself.
const MIN_LOOP_TURN: f64 = 2.0;
/// The length of street that it takes to turn back, for each metre of the gap that it keeps from itself.
const LOOP_LENGTH_PER_GAP: f64 = 1.6;
/// The cap on the tier's gap, in metres, when it is applied between two parts of the same street.
const MAX_OWN_GAP: f64 = 3.0 * STEP;
/// The minimum distance between corners, relative to the gap from parallel streets.
const CORNER_SPACING: f64 = 0.75;
/// Metres of that gap beyond which corners get no further apart.
const MAX_CORNER_GAP: f64 = 4.0 * STEP;
/// Radians by which a corner may miss a right angle, at the default irregularity.
const CORNER_JITTER: f64 = 0.25;
/// Metres ahead in which a street looks for the point at which to join a road.
const JOIN_RAY: f64 = JOIN_DISTANCE + 1.5 * STEP;
/// Metres within which a join that may be anywhere moves to an existing junction.
const SNAP: f64 = 1.25 * STEP;

/// Where a street is to go, and how far.
pub(super) struct GrowthGoal {
    pub tier: &'static StreetTier,
    /// Metres that it may run.
    pub length: f64,
    /// Metres that it keeps from a road alongside.
    pub gap: f64,
    pub limit: GrowthLimit,
    /// Where it joins a road in its way. `None` if it stops short.
    pub joins: Option<JoinPlaces>,
    /// A point to head for, instead of following the orientation field.
    pub target: Option<DVec2>,
}

/// Where on a road a street may join it.
#[derive(Clone, Copy)]
pub(super) enum JoinPlaces {
    BranchPoints,
    /// Wherever there is room, which is for streets that nothing grows after.
    Anywhere,
}

/// The state of one street while it is traced.
struct StreetTracer<'a, 'b> {
    context: &'a DistrictContext<'a>,
    draft: &'b DraftNetwork,
    candidate: &'b mut CandidateStreet<'a>,
    goal: &'b GrowthGoal,
    random: &'b mut Stream,
    /// The road nearest to the tip.
    nearest: Option<NearestRoad>,
    /// Radians by which it currently drifts in each step.
    drift: f64,
    /// 1 if its corners turn left, and -1 if right. Turning the same way each time makes crescents.
    turn_sign: f64,
    /// The radians turned so far, counting both ways.
    total_turn: f64,
    /// Metres since its start or its last corner.
    since_corner: f64,
    /// How many more times it may backtrack.
    backtracks_left: u32,
    min_radius: f64,
}

/// Extends the candidate, and gives the place at which it joined a road, if it did.
pub(super) fn trace<'a>(
    context: &'a DistrictContext<'a>,
    draft: &DraftNetwork,
    candidate: &mut CandidateStreet<'a>,
    goal: &GrowthGoal,
    random: &mut Stream,
) -> Option<Attachment> {
    let (turn_sign, min_radius) =
        (if random.random() { 1.0 } else { -1.0 }, draft.design.min_street_radius(candidate.class));
    let (nearest, drift, total_turn, since_corner) = (None, 0.0, 0.0, 0.0);
    let backtracks_left = if goal.target.is_some() { MAX_BACKTRACKS } else { 0 };
    StreetTracer {
        context,
        draft,
        candidate,
        goal,
        random,
        nearest,
        drift,
        turn_sign,
        total_turn,
        since_corner,
        backtracks_left,
        min_radius,
    }
    .trace()
}

impl StreetTracer<'_, '_> {
    fn trace(mut self) -> Option<Attachment> {
        while (self.candidate.points().len() as f64) * STEP < self.goal.length {
            if let Some(road) =
                self.nearest.filter(|road| self.is_ahead(road) && road.clearance < JOIN_DISTANCE)
            {
                return self.join(road);
            }
            if self.wants_corner() && self.turn_corner() {
                continue;
            }
            if self.candidate.faces_water(STEP) {
                if let Some(attachment) = self.join_ahead(MAX_SPAN + 2.0 * JOIN_DISTANCE) {
                    return Some(attachment);
                }
                if self.bridge() {
                    continue;
                }
            }
            let may_turn =
                self.since_corner > STEP && (self.goal.tier.corner_rate > 0.0 || self.goal.target.is_some());
            if !(self.step() || may_turn && self.turn_corner() || self.backtrack()) {
                break;
            }
        }
        self.join_last()
    }

    /// Backtracks a street that is stuck on its way to a target, and sends it off to one side.
    fn backtrack(&mut self) -> bool {
        /// Radians by which the street drifts in its first step after backtracking.
        const SWERVE: f64 = 0.8;
        let count = self.candidate.points().len();
        if self.backtracks_left == 0 || count == 0 {
            return false;
        }
        self.candidate.truncate(count.saturating_sub(self.random.random_range(BACKTRACK_STEPS)));
        self.nearest = self.draft.nearest(self.candidate.tip().at, JOIN_DISTANCE);
        (self.backtracks_left, self.turn_sign) = (self.backtracks_left - 1, -self.turn_sign);
        (self.since_corner, self.drift) = (self.candidate.length(), self.turn_sign * SWERVE);
        true
    }

    fn is_ahead(&self, road: &NearestRoad) -> bool {
        road.offset.dot(self.candidate.tip().direction) > HEAD_ON_COS * road.distance
    }

    /// Takes the step nearest to the wanted one that the land and the other roads allow.
    fn step(&mut self) -> bool {
        let max_turn = STEP / approach::min_radius(self.candidate, self.draft);
        let wanted = (self.wanted_turn().clamp(-max_turn, max_turn) / TURN_QUANTUM).round() * TURN_QUANTUM;
        // The first step is straight, since its junction was checked for that direction.
        let swerves: &[f64] = if self.since_corner == 0.0 { &[0.0] } else { SWERVES };
        let turn_sign = self.turn_sign;
        swerves
            .iter()
            .map(|swerve| wanted + swerve * turn_sign * max_turn)
            .filter(|turn| turn.abs() <= max_turn + TURN_QUANTUM)
            .any(|turn| {
                self.try_extend(Segment { start: self.candidate.tip(), length: STEP, curvature: turn / STEP })
            })
    }

    /// Radians to turn in the next step.
    fn wanted_turn(&mut self) -> f64 {
        let (tip, context) = (self.candidate.tip(), self.context);
        let amplitude = self.goal.tier.wander * context.irregularity * STEP / context.spec.block.x;
        self.drift =
            DRIFT_MEMORY * self.drift + amplitude * self.random.random_range(-DRIFT_NOISE..DRIFT_NOISE);
        let turn = match (self.goal.target, self.nearest.filter(|road| self.is_ahead(road))) {
            (Some(target), _) => {
                self.drift + angle_between(tip.direction, target - tip.at) / STEPS_TO_FACE_TARGET
            }
            (None, Some(road)) if road.clearance < 2.0 * JOIN_DISTANCE => {
                self.drift + ALIGNMENT_RATE * angle_between(tip.direction, road.offset)
            }
            _ if self.since_corner == 0.0 => 0.0,
            _ => self.drift + ALIGNMENT_RATE * context.turn_to_field(tip),
        };
        self.within_grade(tip, turn)
    }

    /// The turn nearest to `turn` after which the street climbs no more steeply than it may.
    fn within_grade(&self, tip: Pose, turn: f64) -> f64 {
        let gradient = self.context.gradient(tip.at + tip.direction * STEP);
        let (max_turn, slope) = (GRADE_SHARE * self.candidate.class.max_grade, gradient.length());
        if slope <= max_turn {
            return turn;
        }
        let contour = gradient.perp() * gradient.perp().dot(tip.direction).signum();
        let (to_contour, max_deviation) =
            (angle_between(tip.direction, contour), libm::asin(max_turn / slope));
        turn.clamp(to_contour - max_deviation, to_contour + max_deviation)
    }

    /// Extends the street by the segment, if that keeps its distance from other roads and from itself.
    fn try_extend(&mut self, segment: Segment) -> bool {
        let count = self.candidate.points().len();
        if !self.candidate.extend(segment, self.goal.limit) {
            return false;
        }
        let tip = self.candidate.tip();
        let nearest = self.draft.nearest(tip.at, self.goal.gap.max(JOIN_DISTANCE));
        let is_valid = nearest.is_none_or(|road| self.keeps_gap(&road, tip))
            && self
                .candidate
                .points()
                .skip(count)
                .rev()
                .skip(1)
                .all(|at| self.has_clearance(self.draft.nearest(at, JOIN_DISTANCE), at))
            && !self.is_looping(self.total_turn + segment.sweep().abs());
        if is_valid {
            (self.nearest, self.since_corner) = (nearest, self.since_corner + segment.length);
            self.total_turn += segment.sweep().abs();
        } else {
            self.candidate.truncate(count);
        }
        is_valid
    }

    /// Whether the tip keeps its gap from a road, unless it is leaving that road or about to join it.
    fn keeps_gap(&self, road: &NearestRoad, tip: Pose) -> bool {
        let facing = road.offset.dot(tip.direction) / road.distance;
        let is_passing = facing < -HEAD_ON_COS || facing > HEAD_ON_COS && self.goal.joins.is_some();
        self.has_clearance(Some(*road), tip.at) && (is_passing || road.distance >= self.goal.gap)
    }

    /// Whether a point keeps the clearance from a road's paving, of which less is needed near the street's start.
    fn has_clearance(&self, road: Option<NearestRoad>, at: DVec2) -> bool {
        road.is_none_or(|road| {
            road.clearance >= self.candidate.half_width + STREET_CLEARANCE
                || road.distance >= CLEARANCE_TAPER * at.distance(self.candidate.start.at)
        })
    }

    /// Whether the tip has come back near the street's own earlier steps.
    fn is_looping(&self, total_turn: f64) -> bool {
        let min_gap =
            (2.0 * self.candidate.half_width + STREET_CLEARANCE + STEP).max(self.goal.gap.min(MAX_OWN_GAP));
        let (tip, recent) = (self.candidate.tip().at, (LOOP_LENGTH_PER_GAP * min_gap / STEP) as usize + 2);
        total_turn > MIN_LOOP_TURN
            && self
                .candidate
                .points()
                .rev()
                .skip(recent)
                .any(|at| at.distance_squared(tip) < min_gap * min_gap)
    }

    fn wants_corner(&mut self) -> bool {
        let chance =
            self.goal.tier.corner_rate * self.context.irregularity * STEP / self.context.spec.block.x;
        self.since_corner >= CORNER_SPACING * self.goal.gap.min(MAX_CORNER_GAP)
            && self.random.random::<f64>() < chance
    }

    /// Turns through about a right angle.
    fn turn_corner(&mut self) -> bool {
        let radius = self.goal.tier.corner_radius.max(self.min_radius);
        let length = radius
            * (FRAC_PI_2 + CORNER_JITTER * self.context.irregularity * self.random.random_range(-1.0..1.0));
        for turn_sign in [self.turn_sign, -self.turn_sign] {
            if self.try_extend(Segment { start: self.candidate.tip(), length, curvature: turn_sign / radius })
            {
                (self.turn_sign, self.since_corner, self.drift) = (turn_sign, 0.0, 0.0);
                return true;
            }
        }
        false
    }

    fn bridge(&mut self) -> bool {
        let is_across = self.candidate.bridge(self.draft, self.goal.limit);
        if is_across {
            self.nearest = self.draft.nearest(self.candidate.tip().at, JOIN_DISTANCE);
        }
        is_across
    }

    /// Joins the first road straight ahead.
    fn join_ahead(&mut self, reach: f64) -> Option<Attachment> {
        self.join_near(self.draft.road_ahead(self.candidate.tip(), reach)?)
    }

    /// A last attempt for a street that can go no further: joins any road that is near and not behind it.
    fn join_last(&mut self) -> Option<Attachment> {
        let tip = self.candidate.tip();
        if self.candidate.points().len() == 0 {
            return None;
        }
        let road = self.draft.nearest(
            tip.at + tip.direction * LAST_JOIN_DISTANCE / 2.0,
            LAST_JOIN_DISTANCE / 2.0 + STEP / 2.0,
        )?;
        self.join(road)
    }

    fn join(&mut self, road: NearestRoad) -> Option<Attachment> {
        let tip = self.candidate.tip();
        let ray = Segment { start: tip, length: JOIN_RAY, curvature: 0.0 };
        let ahead = self.draft.crossings(&ray).first().map(|&(_, place)| place);
        self.join_near(ahead.unwrap_or_else(|| self.draft.project(road.piece, tip.at + tip.direction * STEP)))
    }

    fn join_near(&mut self, place: PiecePoint) -> Option<Attachment> {
        let limit = match self.goal.limit {
            GrowthLimit::Area(beyond) => GrowthLimit::Area(beyond.max(OVERSHOOT)),
            GrowthLimit::BuiltUp => GrowthLimit::Area(OVERSHOOT),
        };
        match self.goal.joins? {
            JoinPlaces::BranchPoints => {
                approach::join_at_branch_point(self.candidate, self.draft, place, limit)
            }
            JoinPlaces::Anywhere => approach::join_near(self.candidate, self.draft, place, SNAP, limit),
        }
    }
}
