//! Prepares the corners of a hand-drawn path for rounding.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use crate::base::geometry::{
    Corner, NEGLIGIBLE, Pose, Segment, angle_between, angle_of, corner_radii, polygon,
};

/// The most that one corner turns on the way out of a port, in radians.
const PORT_CORNER: f64 = 0.6 * PI;
/// The most metres that a road strays from its path to ease a bend that has no room.
const STRAY: f64 = 1.5;
/// The most corners that are eased into one bend, as a power of two.
const EASINGS: usize = 4;

/// Radians turned at `at`, to the left.
pub(super) fn turn(before: DVec2, at: DVec2, after: DVec2) -> f64 {
    angle_between(at - before, after - at)
}

/// A bend drawn as several close corners leaves none of them room for `least`. Where the road hardly moves by it,
/// such corners become one. Sharp corners, which are junctions, and the ends stay where they are.
pub(super) fn ease(corners: &mut Vec<Corner>, least: f64) {
    for _ in 0..EASINGS {
        if corners.len() < 4 {
            return;
        }
        let radii = corner_radii(corners);
        let is_tight = |at: usize| radii[at] > 0.0 && radii[at] < least - NEGLIGIBLE;
        let mut eased = vec![corners[0]];
        let mut at = 1;
        while at < corners.len() {
            let is_wanted = at + 2 < corners.len() && (is_tight(at) || is_tight(at + 1));
            let one = is_wanted.then(|| as_one(&corners[at - 1..at + 3], least)).flatten();
            eased.push(one.unwrap_or(corners[at]));
            // The corner after a new one waits for the next pass, which sees the new leg.
            eased.extend(one.map(|_| corners[at + 2]));
            at += if one.is_some() { 3 } else { 1 };
        }
        if std::mem::replace(corners, eased).len() == corners.len() {
            return;
        }
    }
}

/// One corner in place of the middle two of four, if they are what crowds each other.
fn as_one(corners: &[Corner], least: f64) -> Option<Corner> {
    let &[before, first, second, after] = corners else { return None };
    let turns = [turn(before.at, first.at, second.at), turn(first.at, second.at, after.at)];
    let reach = |turn: f64| libm::tan(turn.abs() / 2.0);
    let (apart, total) = (first.at.distance(second.at), (turns[0] + turns[1]).abs());
    let had = apart / (reach(turns[0]) + reach(turns[1]));
    if first.radius == 0.0 || second.radius == 0.0 || had >= least {
        return None;
    }
    if turns[0] * turns[1] > NEGLIGIBLE {
        // A wider arc in the same corner cuts further in.
        let is_close = total < PI && (least - had) * (1.0 / libm::cos(total / 2.0) - 1.0) <= STRAY;
        let apex = first.at
            + (first.at - before.at).normalize() * apart * libm::sin(turns[1].abs()) / libm::sin(total);
        return is_close.then_some(Corner { at: apex, radius: least });
    }
    let miss =
        |point: DVec2, from: DVec2, to: DVec2| polygon::nearest_on_edge(from, to, point).distance(point);
    let misses = [miss(first.at, before.at, second.at), miss(second.at, first.at, after.at)];
    (misses[0].min(misses[1]) <= STRAY).then_some(if misses[0] <= misses[1] { second } else { first })
}

/// The corners that take a road out of a port along its heading, and turn it toward `target`.
pub(super) fn lead_out(port: Pose, target: DVec2, wanted: f64, least: f64) -> Vec<Corner> {
    /// The share of the way to the target that the turn's radius may be, which leaves room for the next corner.
    const ROOM: f64 = 0.3;
    let to = target - port.at;
    let (ahead, left) = (port.direction.dot(to), port.direction.perp_dot(to));
    if ahead > 0.0 && left.abs() < NEGLIGIBLE {
        return Vec::new();
    }
    // The widest circle that still leaves the target outside it.
    let widest = to.length_squared() / (2.0 * left.abs());
    let radius = wanted.min((ROOM * to.length()).max(ROOM * widest).max(least)).min(widest);
    let from_centre = DVec2::new(ahead, left.abs() - radius);
    let straight = (from_centre.length_squared() - radius * radius).max(0.0).sqrt();
    let heading = from_centre.rotate(DVec2::new(straight, radius));
    let sweep = angle_of(heading);
    let sweep = if sweep < -NEGLIGIBLE { sweep + TAU } else { sweep.max(0.0) };
    let arc = Segment { start: port, length: sweep * radius, curvature: left.signum() / radius };
    let corner = |(_, part): (f64, Segment)| Corner {
        at: part.start.ahead(radius * libm::tan(part.sweep().abs() / 2.0)).at,
        radius,
    };
    arc.parts(PORT_CORNER * radius).map(corner).collect()
}
