//! The paved ground of a junction.

use glam::DVec2;
use smallvec::SmallVec;

use super::size::NOSE;
use super::sweep;
use crate::bake::Movement;
use crate::bake::hub::Hub;
use crate::base::geometry::{Bounds, Curve, Pose, Segment, polygon};

/// Half the width of a car, in metres.
const CAR_HALF_WIDTH: f64 = 0.9;
/// The most that a drawn kerb strays from its curve, in metres.
const KERB_STRAY: f64 = 0.015;
/// The least metres between two corners of an outline, so that rounding cannot tangle them.
const CORNER_SPACING: f64 = 0.01;

/// A simple polygon, anticlockwise, that holds the connectors.
pub(in crate::bake) fn draw(hub: &Hub, movements: &[Movement]) -> Vec<DVec2> {
    let mouths = hub.mouths();
    let kerb = |arm: usize| {
        let arms = [arm, (arm + 1) % mouths.len()];
        hub.kerb_gap(arms, mouths[arms[0]], mouths[arms[1]]).join(NOSE)
    };
    let kerbs: SmallVec<[Option<Curve>; 5]> = (0..mouths.len()).map(kerb).collect();
    let mut outline = Vec::with_capacity(8 * mouths.len());
    for ((spoke, mouth), kerb) in hub.spokes.iter().zip(&mouths).zip(&kerbs) {
        outline.extend(spoke.corners(*mouth));
        kerb.iter().for_each(|kerb| trace(kerb, &mut outline));
    }
    outline.dedup_by(|a, b| a.distance(*b) < CORNER_SPACING / 10.0);
    let is_sound = polygon::signed_area(&outline) > 0.0 && polygon::is_simple(&outline);
    let is_compact = (0..mouths.len()).all(|arm| (0..arm).all(|other| !hub.are_far_apart([arm, other])));
    if hub.is_overcrowded() || (is_sound && is_compact && holds(hub, &outline, movements)) {
        return outline;
    }
    sweep::outline(hub, movements, room(hub)).unwrap_or(outline)
}

/// Adds the points of a kerb, other than its two ends.
pub(super) fn trace(kerb: &Curve, outline: &mut Vec<DVec2>) {
    let end = kerb.end().at;
    for segment in kerb.segments() {
        let chords = segment.length * (segment.curvature.abs() / (8.0 * KERB_STRAY)).sqrt();
        for (_, Pose { at, .. }) in segment.steps(chords as usize + 1) {
            let is_apart = |other: &DVec2| other.distance_squared(at) > CORNER_SPACING * CORNER_SPACING;
            if is_apart(&end) && outline.last().is_none_or(is_apart) {
                outline.push(at);
            }
        }
    }
}

/// Metres that a connector keeps from the kerb.
fn room(hub: &Hub) -> f64 {
    let narrowest = hub.spokes.iter().map(|spoke| spoke.class().lane_width).fold(f64::INFINITY, f64::min);
    CAR_HALF_WIDTH.min(narrowest / 2.0 - 3.0 * KERB_STRAY)
}

/// Whether no connector comes within a car's half-width of a kerb, or leaves by a mouth.
fn holds(hub: &Hub, outline: &[DVec2], movements: &[Movement]) -> bool {
    /// Metres at each end of a connector that touch its own mouths.
    const AT_MOUTH: f64 = 0.01;
    let room = room(hub);
    let corners: SmallVec<[DVec2; 6]> =
        hub.spokes.iter().map(|spoke| spoke.mouth().aside(-spoke.half_width()).at).collect();
    let fence = |(from, to): (DVec2, DVec2)| {
        let edge = Segment::line(from, to);
        let edge = edge.offset(if corners.contains(&from) { -AT_MOUTH } else { room });
        (edge, edge.bounds())
    };
    let fences: SmallVec<[(Segment, Bounds); 40]> = polygon::edges(outline).map(fence).collect();
    movements.iter().flat_map(|movement| movement.line.segments()).all(|segment| {
        let bounds = segment.bounds();
        fences.iter().all(|(fence, near)| !near.overlaps(bounds) || fence.crossings(segment).next().is_none())
    })
}
