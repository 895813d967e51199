//! Joining two poses with lines and arcs.

use std::f64::consts::{FRAC_PI_4, PI, TAU};

use glam::DVec2;

use super::{Curve, NEGLIGIBLE, Pose, Segment, angle_between, angle_of};

/// Radians of bend up to which an S-curve may stand in for one arc.
const SLIGHT_BEND: f64 = FRAC_PI_4;
/// Radians of bend from which the side of the target, and not its heading, says which way to turn.
const U_TURN: f64 = 160.0 * PI / 180.0;
/// The most that an S-curve bends against its turn, in radians.
const MAX_COUNTER_BEND: f64 = PI / 5.0;
/// The same, for a step sideways between two lanes that run much the same way.
const MAX_LANE_SHIFT_BEND: f64 = 0.6 * PI;
/// One arc of this radius is as good as any S-curve.
const GENTLE_RADIUS: f64 = 100.0;
/// How many times gentler an S-curve must be to replace an arc that would do.
const MIN_S_CURVE_GAIN: f64 = 3.0;

/// The most metres that such an S-curve may swing past the line of a lane.
const MAX_OVERSHOOT: f64 = 0.2;

/// Two poses that a curve has to join.
#[derive(Clone, Copy, Debug)]
pub struct PoseGap {
    from: Pose,
    to: Pose,
    chord: DVec2,
    /// The cosine and sine of the change of heading.
    turn: DVec2,
}

impl PoseGap {
    /// The gap from one pose to the other.
    #[inline]
    pub fn new(from: Pose, to: Pose) -> Self {
        let turn = DVec2::new(from.direction.dot(to.direction), from.direction.perp_dot(to.direction));
        Self { from, to, chord: to.at - from.at, turn }
    }

    /// Radians turned across it, to the left. A U-turn goes toward its target, and may exceed half a circle.
    pub fn bend(&self) -> f64 {
        let bend = angle_of(self.turn);
        if bend * self.side() < 0.0 { bend + TAU * self.side() } else { bend }
    }

    /// Whether the heading changes so little that an S-curve does not swing outward.
    #[inline]
    pub fn is_slight(&self) -> bool {
        self.turn.x > libm::cos(SLIGHT_BEND)
    }

    /// The curve with the largest tightest radius that does not swing outward. An S-curve serves where one arc
    /// cannot, or where a slight bend would be under `min_radius`.
    pub fn join(&self, min_radius: f64) -> Option<Curve> {
        let aside =
            self.from.direction.perp_dot(self.chord).abs().max(self.to.direction.perp_dot(self.chord).abs());
        if aside < 10.0 * NEGLIGIBLE && self.turn.x > 0.0 {
            let ahead = self.from.direction.dot(self.chord) > NEGLIGIBLE;
            return ahead.then(|| Segment::line(self.from.at, self.to.at).into());
        }
        let Some(arc) = self.one_arc() else {
            let limit = if self.is_slight() { MAX_LANE_SHIFT_BEND } else { MAX_COUNTER_BEND };
            return self.s_curve().filter(|curve| counter_bend(curve) < limit && curve.sweep().abs() < PI);
        };
        let radius = arc.tightest_radius();
        let is_too_tight = radius < min_radius;
        let is_abrupt = || radius < GENTLE_RADIUS && radius * MIN_S_CURVE_GAIN < self.s_radius().abs();
        if !self.is_slight() || !(is_too_tight || is_abrupt()) {
            return Some(arc);
        }
        let overshoot = |curve: &Curve| curve.tightest_radius() * (1.0 - libm::cos(counter_bend(curve)));
        self.s_curve().filter(|curve| is_too_tight || overshoot(curve) < MAX_OVERSHOOT).or(Some(arc))
    }

    /// Two opposite arcs of one radius, however far they swing. `None` only if the poses coincide or lie in line.
    pub fn s_curve(&self) -> Option<Curve> {
        let mut radius = self.s_radius();
        // A long step sideways crosses on a straight, and does not double back.
        let heading = (self.from.direction + self.to.direction).normalize_or_zero();
        let (ahead, aside) = (heading.dot(self.chord), heading.perp_dot(self.chord).abs());
        if self.is_slight() && aside > ahead && ahead > 0.0 {
            radius = radius.clamp(-ahead / 2.0, ahead / 2.0);
        }
        if !radius.is_finite() || radius.abs() < NEGLIGIBLE {
            return None;
        }
        let centres = self.chord - (self.from.direction + self.to.direction).perp() * radius;
        let spare = centres.length_squared() - 4.0 * radius * radius;
        let straight = if spare > 1e-12 * radius * radius { spare.sqrt() } else { 0.0 };
        let middle = centres.rotate(DVec2::new(straight, 2.0 * radius)).normalize_or_zero();
        let arc = |start: Pose, end: DVec2, radius: f64| {
            let angle = angle_between(start.direction, end) * radius.signum();
            let angle = if angle < -NEGLIGIBLE { angle + TAU } else { angle.max(0.0) };
            Segment { start, length: angle * radius.abs(), curvature: 1.0 / radius }
        };
        let first = arc(self.from, middle, radius);
        let between = Segment { start: first.end(), length: straight, curvature: 0.0 };
        Curve::new([first, between, arc(between.end(), self.to.direction, -radius)])
    }

    /// Two arcs of one radius that turn the same way, with a straight between them that cuts the corner.
    pub fn diagonal(&self, radius: f64) -> Option<Curve> {
        let side = self.side();
        let (heading, length) =
            (self.to.aside(side * radius).at - self.from.aside(side * radius).at).normalize_and_length();
        let angles = [(self.from.direction, heading), (heading, self.to.direction)]
            .map(|(a, b)| side * angle_between(a, b));
        if length < NEGLIGIBLE || angles.iter().any(|&angle| angle < 0.0) {
            return None;
        }
        let arc =
            |start: Pose, angle: f64| Segment { start, length: angle * radius, curvature: side / radius };
        let first = arc(self.from, angles[0]);
        let between = Segment { start: first.end(), length, curvature: 0.0 };
        Curve::new([first, between, arc(between.end(), angles[1])])
    }

    /// How far each pose has to move back along its own line for the join to reach `radius`. It is infinite
    /// where moving back cannot help.
    pub fn shortfall(&self, radius: f64) -> [f64; 2] {
        let by_arc = self.arc_shortfall(radius);
        if !self.is_slight() {
            return by_arc;
        }
        let each = self.s_shortfall(radius);
        if by_arc[0] + by_arc[1] <= 3.0 * each { by_arc } else { [each; 2] }
    }

    /// 1 for a turn to the left, and -1 for one to the right.
    #[inline]
    fn side(&self) -> f64 {
        if self.turn.x < libm::cos(U_TURN) {
            (self.from.direction - self.to.direction).perp_dot(self.chord).signum()
        } else {
            self.turn.y.signum()
        }
    }

    /// One less the cosine of the bend, without the rounding error of that subtraction.
    #[inline]
    fn versine(&self) -> f64 {
        self.from.direction.distance_squared(self.to.direction) / 2.0
    }

    /// The chord as seen from each end: metres toward the other, and metres toward the inside of the turn.
    #[inline]
    fn local_chords(&self) -> [DVec2; 2] {
        let (from, to, side) = (self.from.direction, self.to.direction, self.side());
        [
            DVec2::new(from.dot(self.chord), side * from.perp_dot(self.chord)),
            DVec2::new(to.dot(self.chord), -side * to.perp_dot(self.chord)),
        ]
    }

    fn one_arc(&self) -> Option<Curve> {
        let (side, versine, local_chords) = (self.side(), self.versine(), self.local_chords());
        // Headings that differ only by rounding would give an arc of huge radius and no length, which misses the far pose.
        if versine < NEGLIGIBLE * NEGLIGIBLE {
            return None;
        }
        // The arc reaches one end, and a straight makes up the distance to the other.
        let fits = |chord: DVec2| {
            let radius = chord.y / versine;
            let straight = chord.x - radius * side * self.turn.y;
            (radius > NEGLIGIBLE && radius.is_finite() && straight > -NEGLIGIBLE)
                .then_some((radius, straight))
        };
        let (radius, before, after) = match fits(local_chords[0]) {
            Some((radius, straight)) => (radius, straight, 0.0),
            None => fits(local_chords[1]).map(|(radius, straight)| (radius, 0.0, straight))?,
        };
        let lead = Segment { start: self.from, length: before, curvature: 0.0 };
        let arc = Segment { start: lead.end(), length: radius * self.bend().abs(), curvature: side / radius };
        let rest = Pose { at: self.to.at - self.to.direction * after, ..self.to };
        Curve::new([lead, arc, Segment { start: rest, length: after, curvature: 0.0 }])
    }

    /// The radius of two touching arcs that join the poses; negative if the first turns right.
    fn s_radius(&self) -> f64 {
        let (aside, span) =
            ((self.from.direction + self.to.direction).perp_dot(self.chord), self.chord.length_squared());
        span / (aside + (aside * aside + 2.0 * span * self.versine()).sqrt().copysign(aside))
    }

    /// Like [`Self::shortfall`], for a join with one arc.
    #[inline]
    pub fn arc_shortfall(&self, radius: f64) -> [f64; 2] {
        let (sine, versine) = (self.side() * self.turn.y, self.versine());
        self.local_chords().map(|chord| {
            if sine > NEGLIGIBLE {
                ((radius * versine + chord.y * self.turn.x) / sine - chord.x).max(0.0)
            } else if self.turn.x < 0.0 && chord.y > radius * versine - NEGLIGIBLE {
                0.0
            } else {
                f64::INFINITY
            }
        })
    }

    /// How far both move back before their turning circles on opposite sides no longer overlap.
    #[inline]
    fn s_shortfall(&self, radius: f64) -> f64 {
        let (heading, sum_length) = (self.from.direction + self.to.direction).normalize_and_length();
        let (ahead, aside) = (heading.dot(self.chord), heading.perp_dot(self.chord).abs());
        let across = (sum_length * radius - aside).max(0.0);
        (((4.0 * radius * radius - across * across).max(0.0).sqrt() - ahead) / sum_length).max(0.0)
    }
}

/// Radians that a curve turns against its whole turn.
fn counter_bend(curve: &Curve) -> f64 {
    (curve.segments().iter().map(|part| part.sweep().abs()).sum::<f64>() - curve.sweep().abs()) / 2.0
}
