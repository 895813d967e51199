//! Sizes a junction by choosing each arm's trim: how far from the junction its road starts.

use std::f64::consts::FRAC_PI_8;

use glam::DVec2;
use smallvec::SmallVec;

use super::turnaround;
use crate::bake::builder::{ArmBuilder, JunctionBuilder, LENGTH_TOLERANCE, LanePair, MIN_TRIM};
use crate::bake::crosswalks::{CROSSWALK_DEPTH, CROSSWALK_REACH};
use crate::bake::movements::{self, TurnRestrictions};
use crate::bake::paving::EDGE_MARGIN;
use crate::base::geometry::{Curve, Pose, PoseGap, Segment};
use crate::base::limits;
use crate::recipe::{ArmChoice, Control, KMH_PER_METRE_A_SECOND, Mode};

/// Metres of paving between two arms where they diverge, and the radius of the sharpest kerb.
pub(super) const NOSE_WIDTH: f64 = 0.5;
/// The most metres that a trim grows to open such a nose. Arms that take longer run side by side, and need none.
const MAX_NOSE_LENGTH: f64 = 30.0;
/// The largest trim made to clear another arm. Roads that have not diverged by then overlap.
pub(in crate::bake) const MAX_CLEARANCE_TRIM: f64 = 250.0;
/// The most that one turn adds to a trim, in turning radii.
const MAX_GROWTH: f64 = 30.0;
/// The same in a cluster, where more would only merge more of its neighbours.
const MAX_CLUSTER_GROWTH: f64 = 5.0;
/// The longest step of a search along a curved arm, in metres.
const MAX_SEARCH_STEP: f64 = 4.0;
/// The bounds of one step, in metres, of the search for the trim that clears the other arms.
const MIN_CLEARANCE_STEP: f64 = 10.0 * LENGTH_TOLERANCE;
const MAX_CLEARANCE_STEP: f64 = 2.0 * MAX_SEARCH_STEP;
/// The most steps in the search for one turn.
const MAX_SEARCH_STEPS: usize = 60;
/// How often the arms are fitted again because fitting one turn moved the mouths of another.
const MAX_ROUNDS: usize = 10;
/// Metres added to each step along a curved arm, so that the search ends in few steps.
const OVERSHOOT: f64 = 0.02;
/// Metres beyond its clearance within which a bend too tight for a road becomes part of the junction.
const BEND_REACH: f64 = 15.0;
/// The lateral acceleration, in m/s², of a comfortable lane change.
const COMFORTABLE_ACCELERATION: f64 = 3.0;
/// The most metres added to a trim to ease a slight bend.
const MAX_EASING: f64 = 4.0;

/// Trims the arms, each from the clearance that it already has, and sorts them anticlockwise.
pub(in crate::bake) fn fit(builder: &mut JunctionBuilder) {
    let is_sizable = (2..=limits::ARMS).contains(&builder.arms.len());
    trim_to_roundabout_size(builder);
    make_room_inside(builder);
    for index in 0..builder.arms.len() {
        let trim = if is_sizable { clearance_trim(builder, index) } else { MIN_TRIM };
        let arm = &mut builder.arms[index];
        (arm.clearance_trim, arm.required_trim, arm.trim) = (trim, trim, trim);
    }
    if let Some(size) = builder.given_size() {
        for arm in &mut builder.arms {
            arm.required_trim = arm.trim_for(size);
            arm.trim = arm.limit_trim(arm.required_trim);
        }
        sort_anticlockwise(builder);
        return;
    }
    if is_sizable {
        absorb_tight_bends(builder);
        sort_anticlockwise(builder);
        grow(builder, &TurnRestrictions::default());
        // The mouths of a cluster can change order as their trims grow.
        if !builder.is_simple() && sort_anticlockwise(builder) {
            grow(builder, &TurnRestrictions::default());
        }
    }
    for arm in &mut builder.arms {
        arm.trim = arm.limit_trim(arm.trim);
    }
}

/// Keeps the arms back from what lies between their mouths: a turning loop, a U-turn or a marked crosswalk.
fn make_room_inside(builder: &mut JunctionBuilder) {
    /// Metres from a U-turn's line to the next mouth.
    const U_TURN_MARGIN: f64 = 2.0;
    /// Metres between a roundabout's ring and the crosswalk of an arm, in which one car can wait.
    const WAITING_ROOM: f64 = 5.0;
    let ring_kerb = builder.arms.iter().find(|arm| arm.link.is_ring).map(|ring| ring.section.max_kerb());
    let loop_size = builder.is_motor_dead_end().then(|| turnaround::size(builder));
    let has_crosswalk = builder.keys().is_some_and(|keys| match &keys.crosswalks {
        Some(chosen) => *chosen != ArmChoice::Every(false),
        None => keys.control == Control::Signals || !keys.phases.is_empty() || keys.offset.is_some(),
    });
    for index in 0..builder.arms.len() {
        let (has_u_turn, has_splitter) = (builder.has_u_turn(index), builder.has_splitter(index));
        let arm = &mut builder.arms[index];
        let room = [
            loop_size
                .map(|(depth, radius)| if arm.section.is_motor_road() { depth } else { radius + NOSE_WIDTH }),
            has_u_turn.then(|| arm.section.max_kerb() + U_TURN_MARGIN),
            has_crosswalk.then_some(CROSSWALK_DEPTH),
            ring_kerb
                .filter(|_| has_splitter && arm.section.has_sidewalk())
                .map(|kerb| kerb + WAITING_ROOM + CROSSWALK_REACH),
        ];
        arm.clearance_trim = room.into_iter().flatten().fold(arm.clearance_trim, f64::max);
    }
}

/// The entries of a roundabout with a given size stop that far from its centre.
fn trim_to_roundabout_size(builder: &mut JunctionBuilder) {
    if let Some((centre, Some(size))) =
        builder.keys().filter(|_| builder.is_on_ring).map(|keys| (keys.at.xy, keys.size))
    {
        for arm in builder.arms.iter_mut().filter(|arm| !arm.link.is_ring) {
            arm.clearance_trim = arm.clearance_trim.max(size.get() - arm.line.start().at.distance(centre));
        }
    }
}

/// Increases the trims, up to their limits, until every wanted turn reaches its radius.
pub(in crate::bake) fn grow(builder: &mut JunctionBuilder, restrictions: &TurnRestrictions) {
    // Between straight arms from one node, only a bicycle starts so far out that its turn can pass over another arm.
    let is_plain =
        builder.is_simple() && builder.arms.iter().all(|arm| arm.is_straight() && !arm.has_cycle_lane());
    for arm in &mut builder.arms {
        arm.trim = arm.required_trim;
    }
    let (wanted, _) = converge(builder, restrictions, is_plain);
    for arm in &mut builder.arms {
        arm.required_trim = arm.trim;
    }
    // Easing moves the mouths of curved arms out of line. It is undone if that would cost a turn.
    let undo_easing = ease_through_lanes(builder, &wanted) && !is_plain && {
        let (_, has_converged) = converge(builder, restrictions, is_plain);
        !has_converged || builder.arms.iter().any(|arm| arm.trim > arm.max_trim().max(arm.required_trim))
    };
    for arm in &mut builder.arms {
        arm.trim = arm.limit_trim(if undo_easing { arm.required_trim } else { arm.trim });
    }
}

/// Fixed-point iteration: trims for the wanted turns until no arm moves, which at a plain junction takes
/// one pass. Returns those turns, and whether it converged.
fn converge(
    builder: &mut JunctionBuilder,
    restrictions: &TurnRestrictions,
    is_plain: bool,
) -> (SmallVec<[LanePair; 16]>, bool) {
    let mut wanted = movements::wanted(builder, restrictions);
    for _ in 0..MAX_ROUNDS {
        let turned = trim_for_turns(builder, &wanted);
        if is_plain || !(trim_clear_of_connectors(builder, &wanted) || turned) {
            return (wanted, true);
        }
        wanted = movements::wanted(builder, restrictions);
    }
    (wanted, false)
}

/// Orders the arms anticlockwise from east. False if they were in order.
fn sort_anticlockwise(builder: &mut JunctionBuilder) -> bool {
    let starts = builder.arms.iter().map(|arm| arm.line.start().at);
    let centre = starts.sum::<DVec2>() / builder.arms.len() as f64;
    let bearing = |arm: &ArmBuilder| {
        let out = arm.mouth().ahead(arm.max_extent()).at - centre;
        // The diamond angle, which sorts as atan2 does at a fraction of the cost.
        let slope = out.x / (out.x.abs() + out.y.abs()).max(f64::MIN_POSITIVE);
        if out.y >= -LENGTH_TOLERANCE { 1.0 - slope } else { 3.0 + slope }
    };
    let was_sorted = builder.arms.is_sorted_by_key(bearing);
    builder.arms.sort_by(|a, b| bearing(a).total_cmp(&bearing(b)));
    !was_sorted
}

/// The smallest trim at which an arm is off the paving of the junction's other roads.
fn clearance_trim(builder: &JunctionBuilder, index: usize) -> f64 {
    let arm = &builder.arms[index];
    let near_part = |other: &ArmBuilder| {
        // The other end of a loop is the same road, and only its near half is in the way.
        let length = if other.end.link == arm.end.link { other.length / 2.0 } else { other.length };
        (length < other.length || length > MAX_CLEARANCE_TRIM && other.line.segments().len() > 1)
            .then(|| other.line.slice(0.0, length.min(MAX_CLEARANCE_TRIM)))
    };
    let others = || builder.arms.iter().filter(|other| other.end != arm.end);
    let shortened: SmallVec<[Option<Curve>; 5]> = others().map(near_part).collect();
    let beside = others()
        .zip(&shortened)
        .map(|(other, near)| (near.as_ref().unwrap_or(&other.line), other.max_extent()));
    let inner = builder.inner.iter().map(|link| (&link.line, link.section.max_extent()));
    let strips: SmallVec<[(&Curve, f64); 8]> = beside.chain(inner).collect();
    let start = arm.clearance_trim.max(MIN_TRIM);
    let with_noses = first_clear_trim(arm, start, &strips);
    if with_noses < (start + MAX_NOSE_LENGTH).min(arm.length) {
        return with_noses;
    }
    let without_nose = |(middle, half)| (middle, half - NOSE_WIDTH - 2.0 * EDGE_MARGIN);
    let mut needed: SmallVec<[(&Curve, f64); 8]> = strips.iter().copied().map(without_nose).collect();
    let touching = first_clear_trim(arm, start, &needed);
    for (needed, &strip) in needed.iter_mut().zip(&strips) {
        if first_clear_trim(arm, touching, &[strip]) < (touching + MAX_NOSE_LENGTH).min(arm.length) {
            *needed = strip;
        }
    }
    first_clear_trim(arm, touching, &needed)
}

/// The first trim, from `trim` on, at which an arm's mouth is off every strip, given by its middle and half-width.
fn first_clear_trim(arm: &ArmBuilder, mut trim: f64, strips: &[(&Curve, f64)]) -> f64 {
    while trim < arm.length.min(MAX_CLEARANCE_TRIM) {
        let mouth = arm.mouth_at(trim);
        let step = strips
            .iter()
            .map(|&(middle, half)| distance_to_clear(mouth, arm.max_extent(), middle, half + NOSE_WIDTH));
        match step.fold(0.0, f64::max) {
            0.0 => break,
            step => trim += step.clamp(MIN_CLEARANCE_STEP, MAX_CLEARANCE_STEP),
        }
    }
    trim
}

/// How far a mouth has to advance to leave a square-ended strip, if both ran straight on.
fn distance_to_clear(mouth: Pose, mouth_half: f64, middle: &Curve, half: f64) -> f64 {
    /// The spacing of the points across the mouth, as a share of the strip's width, so that none is missed.
    const SAMPLE_SPACING: f64 = 0.95;
    if !middle.segments().iter().any(|segment| may_pass_within(segment, mouth.at, mouth_half + half)) {
        return 0.0;
    }
    let gaps = (mouth_half / (SAMPLE_SPACING * half)).ceil();
    let from_point = |number: usize| {
        let point = mouth.aside(mouth_half * (2.0 * number as f64 / gaps - 1.0)).at;
        let foot = middle.project(point);
        let (tangent, apart) = (foot.pose.direction, point - foot.pose.at);
        if foot.distance > half - LENGTH_TOLERANCE || tangent.dot(apart).abs() > LENGTH_TOLERANCE {
            return 0.0;
        }
        let (sideways, lengthways) = (tangent.perp_dot(mouth.direction), tangent.dot(mouth.direction));
        let by_side = (half - tangent.perp_dot(apart) * sideways.signum()) / sideways.abs();
        let remaining = if lengthways < 0.0 { foot.along } else { middle.length() - foot.along };
        by_side.min((remaining + 2.0 * LENGTH_TOLERANCE) / lengthways.abs())
    };
    (0..=gaps as usize).map(from_point).fold(0.0, f64::max)
}

/// Whether the whole line or circle of a segment comes within some metres of a point. It needs no trigonometry, and
/// rules out most of a large junction's connectors.
fn may_pass_within(segment: &Segment, point: DVec2, metres: f64) -> bool {
    let (to, half_curvature) = (point - segment.start.at, segment.curvature / 2.0);
    // For a point `d` to the left of the circle, this is `d - half_curvature * d * d`.
    let power = segment.start.direction.perp_dot(to) - half_curvature * to.length_squared();
    power.abs() <= metres + half_curvature.abs() * metres * metres
}

/// Extends the trims over nearby bends that no lane could follow, so that connectors replace them.
fn absorb_tight_bends(builder: &mut JunctionBuilder) {
    for arm in &mut builder.arms {
        let min_radius = arm.link.section.min_centre_radius(builder.design.min_radius) - LENGTH_TOLERANCE;
        for (start, segment) in arm.line.pieces() {
            if start > arm.required_trim + BEND_REACH || start > MAX_CLEARANCE_TRIM {
                break;
            }
            if segment.curvature.abs() * min_radius > 1.0 {
                arm.required_trim = arm.required_trim.max(start + segment.length);
            }
        }
        arm.trim = arm.required_trim;
    }
}

/// Increases the trims so that every wanted turn and every kerb fits. False if none changed.
fn trim_for_turns(builder: &mut JunctionBuilder, wanted: &[LanePair]) -> bool {
    let mouths = builder.mouths();
    // Every turn starts from the same mouths, so their order cannot matter.
    let mut trims: SmallVec<[f64; 6]> = builder.arms.iter().map(|arm| arm.trim).collect();
    let mut require = |indexes: [usize; 2], radius: f64, gap: &dyn Fn(Pose, Pose) -> PoseGap| {
        if gap(mouths[indexes[0]], mouths[indexes[1]])
            .shortfall(radius)
            .iter()
            .any(|&shortfall| shortfall > LENGTH_TOLERANCE / 2.0)
            && let Some(found) = trims_for_radius(builder, indexes, radius, gap)
            && is_worthwhile(builder, indexes, found)
        {
            indexes.iter().zip(found).for_each(|(&index, trim)| trims[index] = trims[index].max(trim));
        }
    };
    for &pair in wanted {
        require([pair.from, pair.to], builder.wanted_radius(pair), &|from, to| {
            builder.turning_gap(pair, from, to)
        });
    }
    for index in 0..mouths.len() {
        let indexes = [index, (index + 1) % mouths.len()];
        // Arms that run side by side have a nose between them, which needs no more room.
        if mouths[indexes[0]].direction.dot(mouths[indexes[1]].direction) < libm::cos(FRAC_PI_8) {
            require(indexes, NOSE_WIDTH, &|from, to| builder.kerb_gap(indexes, from, to));
        }
    }
    set_trims(builder, &trims)
}

/// Whether two arms should take these trims. A turn right across a cluster is given up rather than use up a road.
fn is_worthwhile(builder: &JunctionBuilder, indexes: [usize; 2], trims: [f64; 2]) -> bool {
    let has_room = |(&index, trim): (&usize, f64)| {
        trim <= builder.arms[index].max_usable_trim().max(builder.arms[index].trim)
    };
    !builder.are_far_apart(indexes) || indexes.iter().zip(trims).all(has_room)
}

/// The trims of two arms at which the gap between them can be crossed at `radius`, if there are any.
fn trims_for_radius(
    builder: &JunctionBuilder,
    indexes: [usize; 2],
    radius: f64,
    gap: &dyn Fn(Pose, Pose) -> PoseGap,
) -> Option<[f64; 2]> {
    let arms = indexes.map(|index| &builder.arms[index]);
    let mut trims = arms.map(|arm| arm.trim);
    let max_growth = builder.design.min_radius.max(radius)
        * if builder.is_simple() || builder.arms.len() == 2 { MAX_GROWTH } else { MAX_CLUSTER_GROWTH };
    let are_straight = arms.iter().all(|arm| arm.is_straight());
    for _ in 0..MAX_SEARCH_STEPS {
        let mouths = [0, 1].map(|at| arms[at].mouth_at(trims[at]));
        let shortfall = gap(mouths[0], mouths[1]).shortfall(radius);
        if shortfall[0].max(shortfall[1]) < LENGTH_TOLERANCE / 4.0 {
            return Some(trims);
        }
        for at in (0..2).filter(|&at| shortfall[at] > 0.0) {
            // A curved arm's mouth turns as its trim grows, so the search takes limited steps.
            let is_exact = are_straight && shortfall[at].is_finite();
            trims[at] +=
                if is_exact { shortfall[at] } else { (shortfall[at] + OVERSHOOT).min(MAX_SEARCH_STEP) };
            if trims[at] > arms[at].trim + max_growth {
                return None;
            }
        }
    }
    None
}

/// Trims each arm until it is clear of the connectors between the others, and its crosswalk of those of bicycles.
/// False if none changed.
fn trim_clear_of_connectors(builder: &mut JunctionBuilder, wanted: &[LanePair]) -> bool {
    let mouths = builder.mouths();
    let line = |&pair: &LanePair| Some((pair, builder.connector(pair, mouths[pair.from], mouths[pair.to])?));
    let lines: Vec<(LanePair, Curve)> = wanted.iter().filter_map(line).collect();
    let half_width = |&pair: &LanePair| {
        let crosswalk = if builder.mode(pair) == Mode::Cycle { CROSSWALK_REACH } else { 0.0 };
        (builder.lanes_of(pair)[0].width - NOSE_WIDTH) / 2.0 + crosswalk
    };
    let trim = |(index, arm): (usize, &ArmBuilder)| {
        let passing = lines.iter().filter(|(pair, _)| pair.from != index && pair.to != index);
        let strips: Vec<_> = passing.map(|(pair, line)| (line, half_width(pair))).collect();
        first_clear_trim(arm, arm.trim, &strips)
    };
    let trims: SmallVec<[f64; 6]> = builder.arms.iter().enumerate().map(trim).collect();
    set_trims(builder, &trims)
}

/// Lengthens the slight bends and sideways steps of through lanes, so that they are gentle at the road's speed.
/// False if no arm moved.
fn ease_through_lanes(builder: &mut JunctionBuilder, wanted: &[LanePair]) -> bool {
    if !builder.is_simple() && builder.arms.len() > 2 {
        return false;
    }
    let mouths = builder.mouths();
    let mut trims: SmallVec<[f64; 6]> = builder.arms.iter().map(|arm| arm.trim).collect();
    let mut require = |indexes: [usize; 2], gap: PoseGap, share: f64| {
        let [from, to] = indexes.map(|index| &builder.arms[index]);
        if !gap.is_slight() || from.link.is_ring || to.link.is_ring {
            return;
        }
        let speed = from.speed().min(to.speed()) / KMH_PER_METRE_A_SECOND;
        let radius =
            (speed * speed / COMFORTABLE_ACCELERATION).min(MAX_EASING / libm::tan(gap.bend().abs() / 2.0));
        let by_arc = gap.arc_shortfall(radius * share);
        let is_bend = by_arc.iter().all(|&shortfall| shortfall <= 2.0 * MAX_EASING);
        for (index, shortfall) in
            indexes.into_iter().zip(if is_bend { by_arc } else { gap.shortfall(radius * share) })
        {
            trims[index] = trims[index].max(builder.arms[index].trim + shortfall);
        }
    };
    for &pair in wanted.iter().filter(|&&pair| builder.mode(pair) == Mode::Drive) {
        require([pair.from, pair.to], builder.turning_gap(pair, mouths[pair.from], mouths[pair.to]), 1.0);
    }
    /// The share of a lane's easing radius that a kerb needs, since it may taper more sharply.
    const KERB_SHARE: f64 = 0.5;
    for index in 0..mouths.len() {
        let indexes = [index, (index + 1) % mouths.len()];
        require(indexes, builder.kerb_gap(indexes, mouths[indexes[0]], mouths[indexes[1]]), KERB_SHARE);
    }
    for (trim, arm) in trims.iter_mut().zip(&builder.arms) {
        *trim = trim.min(arm.max_usable_trim()).max(arm.trim);
    }
    set_trims(builder, &trims)
}

/// Sets the trims. False if none grew.
fn set_trims(builder: &mut JunctionBuilder, trims: &[f64]) -> bool {
    let mut moved = false;
    for (arm, &trim) in builder.arms.iter_mut().zip(trims) {
        moved |= trim > std::mem::replace(&mut arm.trim, trim);
    }
    moved
}
