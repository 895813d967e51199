//! The outline of a junction's paving.

use glam::DVec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{kerb, sweep};
use crate::bake::builder::{ArmBuilder, JunctionBuilder, MIN_TRIM};
use crate::bake::{BakedJunction, Movement};
use crate::base::geometry::{Bounds, Curve, Pose, Segment, Side, polygon};

/// Half the width of a car, in metres.
const CAR_HALF_WIDTH: f64 = 0.9;
/// The flattening tolerance: the most metres between a kerb's chords and its curve.
const KERB_TOLERANCE: f64 = 0.015;
/// The minimum metres between two corners of an outline, so that rounding cannot make it cross itself.
const MIN_CORNER_SPACING: f64 = 0.01;

/// Metres by which a connector may pass a mouth, as it does at its own two ends.
const MOUTH_TOLERANCE: f64 = 0.01;

/// The junctions of the draft before this one, by their nodes. A repair changes few junctions, and the outlines of
/// large ones are slow to draw again.
#[derive(Default)]
pub(in crate::bake) struct EarlierOutlines<'a>(
    FxHashMap<&'a [usize], (&'a JunctionBuilder<'a>, &'a BakedJunction)>,
);

impl<'a> EarlierOutlines<'a> {
    pub fn new(builders: &'a [JunctionBuilder<'a>], junctions: &'a [BakedJunction]) -> Self {
        Self(builders.iter().zip(junctions).map(|pair| (&pair.0.nodes[..], pair)).collect())
    }

    /// The outline that [`draw`] would give, if the junction has not changed.
    pub fn of(&self, builder: &JunctionBuilder, movements: &[Movement]) -> Option<Vec<DVec2>> {
        let (earlier, junction) = self.0.get(&builder.nodes[..])?;
        let mouth = |arm: &ArmBuilder| (arm.end, arm.trim);
        let is_same_path = |(a, b): (&Movement, &Movement)| {
            (a.from_arm, a.to_arm) == (b.from_arm, b.to_arm) && a.line == b.line
        };
        // With the same nodes and arms, the links inside it are the same too.
        let is_same = builder.arms.iter().map(mouth).eq(earlier.arms.iter().map(mouth))
            && builder.is_sketched == earlier.is_sketched
            && movements.len() == junction.movements.len()
            && movements.iter().zip(&junction.movements).all(is_same_path);
        is_same.then(|| junction.outline.clone())
    }
}

/// A simple polygon, anticlockwise, that holds the connectors.
pub(in crate::bake) fn draw(builder: &JunctionBuilder, movements: &[Movement]) -> Vec<DVec2> {
    if builder.is_overcrowded() {
        return [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]
            .map(|out| builder.at + out * MIN_TRIM)
            .into();
    }
    let (mouths, kerb_clearance) = (builder.mouths(), kerb_clearance(builder));
    let mut outline = Vec::with_capacity(8 * mouths.len());
    // For each edge, how far inside it the connectors have to stay.
    let mut margins: SmallVec<[f64; 40]> = SmallVec::new();
    for (index, arm) in builder.arms.iter().enumerate() {
        let next = (index + 1) % mouths.len();
        outline.extend(arm.corners(mouths[index]));
        kerb::trace_between(builder, [index, next], [mouths[index], mouths[next]], movements, &mut outline);
        margins.push(-MOUTH_TOLERANCE);
        margins.resize(
            outline.len(),
            kerb_clearance + arm.roadside(Side::Left).min(builder.arms[next].roadside(Side::Right)),
        );
    }
    let is_compact =
        (0..mouths.len()).all(|index| (0..index).all(|other| !builder.are_far_apart([index, other])));
    let is_valid = || polygon::signed_area(&outline) > 0.0 && polygon::is_simple(&outline);
    if is_compact && is_valid() && contains_connectors(&outline, &margins, movements) {
        return outline;
    }
    sweep::outline(builder, movements, kerb_clearance).unwrap_or(outline)
}

/// Adds the points of a kerb, other than its two ends.
pub(super) fn trace(kerb: &Curve, outline: &mut Vec<DVec2>) {
    let end = kerb.end().at;
    for segment in kerb.segments() {
        let chords = segment.length * (segment.curvature.abs() / (8.0 * KERB_TOLERANCE)).sqrt();
        for (_, Pose { at, .. }) in segment.steps(chords as usize + 1) {
            let is_apart =
                |other: &DVec2| other.distance_squared(at) > MIN_CORNER_SPACING * MIN_CORNER_SPACING;
            if is_apart(&end) && outline.last().is_none_or(is_apart) {
                outline.push(at);
            }
        }
    }
}

/// Metres that a connector keeps from the kerb.
fn kerb_clearance(builder: &JunctionBuilder) -> f64 {
    let narrowest = builder
        .arms
        .iter()
        .flat_map(|arm| arm.all_incoming().iter().chain(arm.all_outgoing()))
        .map(|lane| lane.width)
        .fold(f64::INFINITY, f64::min);
    CAR_HALF_WIDTH.min(narrowest / 2.0 - 3.0 * KERB_TOLERANCE)
}

/// Whether no connector comes nearer to an edge than its margin.
fn contains_connectors(outline: &[DVec2], margins: &[f64], movements: &[Movement]) -> bool {
    let limit = |((from, to), &margin): ((DVec2, DVec2), &f64)| {
        let limit = Segment::line(from, to).offset(margin);
        (limit, limit.bounds())
    };
    let limits: SmallVec<[(Segment, Bounds); 40]> = polygon::edges(outline).zip(margins).map(limit).collect();
    movements.iter().flat_map(|movement| movement.line.segments()).all(|segment| {
        let bounds = segment.bounds();
        limits.iter().all(|(limit, near)| !near.overlaps(bounds) || limit.crossings(segment).next().is_none())
    })
}
