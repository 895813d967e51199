//! The paved ground of a junction.

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use smallvec::SmallVec;

use super::size::NOSE;
use crate::bake::Movement;
use crate::bake::hub::Hub;
use crate::base::geometry::{Bounds, Curve, Pose, Segment, polygon};

/// Half the width of a car, in metres.
const CAR_HALF_WIDTH: f64 = 0.9;
/// The most that a drawn kerb strays from its curve, in metres.
const KERB_STRAY: f64 = 0.015;
/// The least metres between two corners of an outline, so that rounding cannot tangle them.
const CORNER_SPACING: f64 = 0.01;
/// Units to the metre in which outlines are merged. They are those of the output files.
const UNITS: f64 = 1000.0;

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
        outline.extend([-1.0, 1.0].map(|side| mouth.aside(side * spoke.half_width()).at));
        kerb.iter().for_each(|kerb| trace(kerb, &mut outline));
    }
    outline.dedup_by(|a, b| a.distance(*b) < CORNER_SPACING / 10.0);
    let is_sound = polygon::signed_area(&outline) > 0.0 && polygon::is_simple(&outline);
    if is_sound && holds(hub, &outline, movements) {
        return outline;
    }
    merged(hub, is_sound.then_some(&outline), movements).unwrap_or(outline)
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

/// The slow way, for a junction whose kerbs cannot simply run from arm to arm: the union of all that it carries.
fn merged(hub: &Hub, kerbed: Option<&Vec<DVec2>>, movements: &[Movement]) -> Option<Vec<DVec2>> {
    let lane = |movement: &Movement| {
        let classes = [movement.from_arm, movement.to_arm].map(|arm| hub.spokes[arm.get()].class());
        let [from, to] = classes.map(|class| class.lane_width / 2.0 + class.sidewalk);
        movement.line.strip(from.min(to))
    };
    let mut ground: Vec<Vec<DVec2>> = movements.iter().map(lane).chain(kerbed.cloned()).collect();
    if kerbed.is_none() {
        let stubs = hub.spokes.iter().map(|spoke| (spoke.line.slice(0.0, spoke.trim), spoke.half_width()));
        for (line, half) in
            stubs.chain(hub.inner.iter().map(|link| (link.line.clone(), link.class.width() / 2.0)))
        {
            ground.push(line.strip(half));
        }
        let starts = hub
            .spokes
            .iter()
            .flat_map(|spoke| [-1.0, 1.0].map(|side| spoke.line.start().aside(side * spoke.half_width()).at));
        let starts: Vec<DVec2> = starts.collect();
        if hub.is_simple() {
            ground.extend(
                starts
                    .iter()
                    .flat_map(|&a| starts.iter().map(move |&b| vec![hub.at, a, b]))
                    .filter(|fan| polygon::signed_area(fan) > 0.0),
            );
        }
    }
    /// Metres of each road that the outline is kept off.
    const BEYOND: f64 = 60.0;
    let roads = hub.spokes.iter().map(|spoke| {
        spoke
            .line
            .slice(spoke.trim, (spoke.trim + BEYOND).min(spoke.length - spoke.guard()))
            .strip(spoke.half_width())
    });
    let grid = Millimetres(hub.at.round());
    let kept = grid.combine(ground, roads, OverlayRule::Difference);
    let cars = movements.iter().map(|movement| movement.line.strip(room(hub)));
    let whole = grid.combine(kept, cars, OverlayRule::Union);
    let mut outline =
        whole.into_iter().max_by(|a, b| polygon::signed_area(a).total_cmp(&polygon::signed_area(b)))?;
    for spoke in &hub.spokes {
        for corner in [-1.0, 1.0].map(|side| spoke.mouth().aside(side * spoke.half_width()).at) {
            outline
                .iter_mut()
                .filter(|point| point.distance(corner) < 0.75 / UNITS)
                .for_each(|point| *point = corner);
        }
    }
    Some(outline)
}

/// Whole millimetres from an origin. A polygon that is simple in them stays simple when it is written.
struct Millimetres(DVec2);

impl Millimetres {
    /// The outer edges of the result; holes are filled.
    fn combine(
        &self,
        subject: impl IntoIterator<Item = Vec<DVec2>>,
        clip: impl IntoIterator<Item = Vec<DVec2>>,
        rule: OverlayRule,
    ) -> Vec<Vec<DVec2>> {
        let mut overlay = Overlay::<i32>::new_custom(0, IntOverlayOptions::ogc(), Default::default());
        let mut add = |outline: Vec<DVec2>, role: ShapeType| {
            let points = outline
                .into_iter()
                .map(|point| ((point - self.0) * UNITS).round().clamp(DVec2::splat(-1e9), DVec2::splat(1e9)));
            overlay.add_path_iter(points.map(|point| IntPoint::new(point.x as i32, point.y as i32)), role);
        };
        subject.into_iter().for_each(|outline| add(outline, ShapeType::Subject));
        clip.into_iter().for_each(|outline| add(outline, ShapeType::Clip));
        let metres = |point: &IntPoint<i32>| self.0 + DVec2::new(point.x.into(), point.y.into()) / UNITS;
        let shapes = overlay.overlay(rule, FillRule::NonZero);
        shapes.iter().filter_map(|shape| Some(shape.first()?.iter().map(metres).collect())).collect()
    }
}
