//! Two arcs that join any two poses.

use glam::DVec2;

use super::{NEGLIGIBLE, Pose, Segment};

/// The cosine of half the most that one arc turns.
const MIN_HALF_TURN_COS: f64 = 0.45;

/// The pair whose tangents are of one length. It bends steadily, and gives back a line or an arc on which both
/// poses lie. `None` if it would be tighter than `min_radius`, or double back.
pub fn biarc(from: Pose, to: Pose, min_radius: f64) -> Option<[Segment; 2]> {
    let chord = to.at - from.at;
    let ahead = chord.dot(from.direction + to.direction);
    let spread = from.direction.distance_squared(to.direction);
    let tangent = chord.length_squared() / (ahead + (ahead * ahead + spread * chord.length_squared()).sqrt());
    let joint = (from.at + from.direction * tangent).midpoint(to.at - to.direction * tangent);
    let first = arc(from, joint, min_radius)?;
    let along = (joint - from.at).normalize();
    let direction = along * (2.0 * along.dot(from.direction)) - from.direction;
    Some([first, arc(Pose { at: joint, direction }, to.at, min_radius)?])
}

fn arc(start: Pose, end: DVec2, min_radius: f64) -> Option<Segment> {
    let (chord, ahead) = (start.at.distance(end), start.direction.dot(end - start.at));
    let is_gentle = 2.0 * start.lateral_offset(end).abs() * min_radius <= chord * chord;
    (chord > NEGLIGIBLE && ahead > MIN_HALF_TURN_COS * chord && is_gentle)
        .then(|| Segment::arc_to(start, end))
}
