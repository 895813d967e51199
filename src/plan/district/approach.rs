//! The last few metres of a street: a curve onto the road that it joins, where there is room for the junction.

use glam::DVec2;

use super::branch_points;
use super::candidate::{CandidateStreet, GrowthLimit};
use super::draft::{Attachment, DraftNetwork, PiecePoint, STEP};
use crate::base::geometry::{NEGLIGIBLE, Pose, Segment, angle_between, biarc};

/// Metres along a road by which a junction may be moved to find room.
const SHIFTS: [f64; 7] = [0.0, 7.0, -7.0, 14.0, -14.0, 22.0, -22.0];
/// The cosine of the angle within which a road lies ahead or behind, and not alongside.
pub(super) const HEAD_ON_COS: f64 = 0.7;
/// The shortest segment of an approach, in metres.
const MIN_LENGTH: f64 = 1.0;

/// Ends the candidate at a junction within `snap` of the point, or else as near to the point as there is room.
pub(super) fn join_near(
    candidate: &mut CandidateStreet,
    draft: &DraftNetwork,
    place: PiecePoint,
    snap: f64,
    limit: GrowthLimit,
) -> Option<Attachment> {
    let (tip, radius) = (candidate.tip(), min_radius(candidate, draft));
    let node = draft.node_at(draft.pose(place).at, snap).map(Attachment::Node);
    let places = SHIFTS.into_iter().filter_map(|shift| draft.shifted(place, shift));
    node.into_iter().chain(places.map(Attachment::On)).find(|&attachment| {
        let arc =
            gentle_arc(tip, draft.position(attachment)).filter(|arc| arc.curvature.abs() * radius <= 1.0);
        arc.is_some_and(|arc| candidate.end_at(draft, arc, limit, attachment))
    })
}

/// Ends the candidate nearly square to a road, at one of the road's branch points or ends near a point of it. Its last
/// few steps may be laid again, to make room for the curve.
pub(super) fn join_at_branch_point(
    candidate: &mut CandidateStreet,
    draft: &DraftNetwork,
    place: PiecePoint,
    limit: GrowthLimit,
) -> Option<Attachment> {
    /// The most steps that are taken back.
    const MAX_STEPS_BACK: usize = 2;
    let (count, radius) = (candidate.points().len(), min_radius(candidate, draft));
    let counts = count.saturating_sub(MAX_STEPS_BACK).max(1).min(count)..=count;
    let (joined, attachment) =
        draft.meeting_places(place, candidate.branch_spacing()).find_map(|(attachment, road)| {
            let dead_end = match attachment {
                Attachment::Node(node) => <[_; 1]>::try_from(&draft.nodes[node].arms[..]).ok(),
                _ => None,
            };
            let arrival = |wanted: DVec2| match dead_end {
                Some([arm]) if arm.direction.dot(wanted) > HEAD_ON_COS => arm.direction,
                _ => branch_points::squared(road.direction, wanted),
            };
            let mut curves = counts.clone().filter_map(|count| {
                let tip = candidate.pose_after(count);
                let arc = gentle_arc(tip, road.at)?;
                let end = Pose { at: road.at, direction: arrival(arc.end().direction) };
                if end.direction.abs_diff_eq(arc.end().direction, NEGLIGIBLE) {
                    return (arc.curvature.abs() * radius <= 1.0).then_some((count, None, arc));
                }
                let [first, second] = biarc(tip, end, radius)?;
                Some((count, Some(first), second))
            });
            curves.find_map(|(count, first, last)| {
                let mut joined = candidate.clone();
                joined.truncate(count);
                let has_ended = first
                    .is_none_or(|first| joined.extend_clear(draft, first, limit, Some(road.at)))
                    && joined.end_at(draft, last, limit, attachment);
                has_ended.then_some((joined, attachment))
            })
        })?;
    *candidate = joined;
    Some(attachment)
}

/// Ends a new candidate on a road `distance` ahead, which it cannot meet in a straight line.
/// It keeps straight for as long as it can, and then bends to meet that road nearer to a right angle.
pub(super) fn join_with_bend(
    candidate: &mut CandidateStreet,
    draft: &DraftNetwork,
    distance: f64,
    limit: GrowthLimit,
) -> Option<Attachment> {
    /// How far the street turns toward meeting the road at a right angle, from 0 to 1.
    const SQUARING: f64 = 0.75;
    /// How many half steps before the road the bend may start.
    const BEND_STARTS: std::ops::Range<u32> = 3..12;
    /// Metres within which the join moves to an existing junction.
    const SNAP: f64 = 1.5 * STEP;
    let (start, radius) = (candidate.start, min_radius(candidate, draft));
    let ahead = |start: Pose| draft.road_ahead(start, distance + STEP);
    let normal = draft.pose(ahead(start)?).direction.perp();
    let turn = SQUARING * angle_between(start.direction, normal * normal.dot(start.direction).signum());
    let straights = BEND_STARTS
        .map(|back| distance - f64::from(back) * STEP / 2.0)
        .take_while(|&straight| straight > MIN_LENGTH);
    straights.chain([MIN_LENGTH]).find_map(|length| {
        candidate.truncate(0);
        let straight = Segment { start, length, curvature: 0.0 };
        let bend =
            Segment { start: straight.end(), length: radius * turn.abs(), curvature: turn.signum() / radius };
        let mut parts = [straight, bend].into_iter().filter(|part| part.length >= MIN_LENGTH);
        parts.all(|part| candidate.extend_clear(draft, part, limit, None)).then_some(())?;
        join_near(candidate, draft, ahead(candidate.tip())?, SNAP, limit)
    })
}

/// The tightest bend that may lead into a junction.
pub(super) fn min_radius(candidate: &CandidateStreet, draft: &DraftNetwork) -> f64 {
    draft.design.min_street_radius(candidate.class).max(draft.design.min_approach_radius())
}

/// The arc from a pose to a point, unless it would turn through more than a right angle or so.
fn gentle_arc(start: Pose, end: DVec2) -> Option<Segment> {
    /// The most radians that it may turn.
    const MAX_SWEEP: f64 = 1.7;
    let is_ahead = start.at.distance(end) >= MIN_LENGTH && start.direction.dot(end - start.at) > 0.0;
    is_ahead.then(|| Segment::arc_to(start, end)).filter(|arc| arc.sweep().abs() <= MAX_SWEEP)
}
