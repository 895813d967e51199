//! The outline of a junction whose kerbs cannot simply run from arm to arm: the ground that its traffic sweeps.

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use i_overlay::mesh::float::outline::offset::OutlineOffset;
use i_overlay::mesh::float::style::{LineJoin, OutlineStyle};

use crate::bake::Movement;
use crate::bake::hub::{Hub, Spoke};
use crate::base::geometry::{Curve, Pose, Segment, polygon};

/// Units to the metre in which polygons are merged. They are those of the output files.
const UNITS: f64 = 1000.0;
/// The radius, in metres, to which the notches between two connectors are rounded.
const ROUNDING: f64 = 3.0;
/// Radians between two corners of such a rounding.
const ROUNDING_STEP: f64 = 0.25;
/// Metres of full width that the junction keeps behind each mouth.
const APRON: f64 = 1.0;
/// Metres of each road that the outline is kept off.
const KEPT_OFF: f64 = 60.0;

type Polygon = Vec<DVec2>;

/// A simple polygon, anticlockwise, that leaves `room` on each side of every connector.
pub(super) fn outline(hub: &Hub, movements: &[Movement], room: f64) -> Option<Polygon> {
    let grid = Millimetres(hub.at.round());
    let apron = |spoke: &Spoke| {
        let start = spoke.mouth().ahead(-APRON);
        Curve::from(Segment { start, length: APRON, curvature: 0.0 }).strip(spoke.half_width())
    };
    let swept = movements.iter().map(|movement| swept_by(hub, movement)).chain(hub.spokes.iter().map(apron));
    let mut ground = grid.combine(swept, [], OverlayRule::Subject);
    if ground.len() > 1 {
        ground = grid.combine(ground, skeleton(hub), OverlayRule::Union);
    }
    let rounded = grid.offset(grid.offset(ground.clone(), ROUNDING), -ROUNDING);
    let road = |spoke: &Spoke| {
        let kept = spoke.line.slice(spoke.trim, (spoke.trim + KEPT_OFF).min(spoke.length - spoke.guard()));
        kept.strip(spoke.half_width())
    };
    let ground =
        grid.combine(ground.into_iter().chain(rounded), hub.spokes.iter().map(road), OverlayRule::Difference);
    let cars = movements.iter().map(|movement| movement.line.strip(room));
    let mut parts = grid.combine(ground, cars, OverlayRule::Union);
    // A road may have cut the traffic in two. Neither half may be lost, so the overlap is left to be found.
    let carries = |part: &&Polygon| {
        movements
            .iter()
            .any(|Movement { line, .. }| polygon::contains(part, line.pose_at(line.length() / 2.0).at))
    };
    if parts.len() > 1 && parts.iter().filter(carries).count() > 1 {
        parts = grid.combine(parts, skeleton(hub), OverlayRule::Union);
    }
    let mut outline =
        parts.into_iter().max_by(|a, b| polygon::signed_area(a).total_cmp(&polygon::signed_area(b)))?;
    for corner in hub.spokes.iter().flat_map(|spoke| spoke.corners(spoke.mouth())) {
        let rounded =
            outline.iter_mut().filter(|point| (**point - corner).abs().max_element() <= 0.5 / UNITS);
        rounded.for_each(|point| *point = corner);
    }
    Some(outline)
}

/// A connector's lane and sidewalks, whose width changes evenly from that of one arm to that of the other.
fn swept_by(hub: &Hub, movement: &Movement) -> Polygon {
    let classes = [movement.from_arm, movement.to_arm].map(|arm| hub.spokes[arm.get()].class());
    let [from, to] = classes.map(|class| class.lane_width / 2.0 + class.sidewalk);
    let (length, tightest) = (movement.line.length(), movement.line.tightest_radius());
    let stations: Vec<(f64, Pose)> = movement.line.vertices().collect();
    let edge = |side: f64| {
        stations.iter().map(move |(along, pose)| {
            pose.aside(side * (from + (to - from) * along / length).min(tightest)).at
        })
    };
    edge(-1.0).chain(edge(1.0).rev()).collect()
}

/// The roads as they were drawn, which tie together the parts that no traffic does.
fn skeleton(hub: &Hub) -> Vec<Polygon> {
    let arms = hub.spokes.iter().map(|spoke| spoke.line.slice(0.0, spoke.trim).strip(spoke.half_width()));
    let inner = hub.inner.iter().map(|link| link.line.strip(link.class.width() / 2.0));
    let ties = hub.spokes.iter().map(|spoke| {
        let tie = Segment::line(hub.at - spoke.line.start().direction * APRON, spoke.line.start().at);
        Curve::from(tie).strip(APRON)
    });
    arms.chain(inner).chain(ties).collect()
}

/// Whole millimetres from an origin. A polygon that is simple in them stays simple when it is written.
struct Millimetres(DVec2);

impl Millimetres {
    /// The outer edges of the result; holes are filled.
    fn combine(
        &self,
        subject: impl IntoIterator<Item = Polygon>,
        clip: impl IntoIterator<Item = Polygon>,
        rule: OverlayRule,
    ) -> Vec<Polygon> {
        /// The farthest unit that the overlay can take.
        const FARTHEST: f64 = 5e8;
        let mut overlay = Overlay::<i32>::new_custom(0, IntOverlayOptions::ogc(), Default::default());
        let units = |metres: f64| (metres * UNITS).round().clamp(-FARTHEST, FARTHEST) as i32;
        let mut add = |outline: Polygon, role: ShapeType| {
            let points = outline.into_iter().map(|point| point - self.0);
            overlay.add_path_iter(points.map(|point| IntPoint::new(units(point.x), units(point.y))), role);
        };
        subject.into_iter().for_each(|outline| add(outline, ShapeType::Subject));
        clip.into_iter().for_each(|outline| add(outline, ShapeType::Clip));
        let metres = |point: &IntPoint<i32>| self.0 + DVec2::new(point.x.into(), point.y.into()) / UNITS;
        let shapes = overlay.overlay(rule, FillRule::NonZero);
        shapes.iter().filter_map(|shape| Some(shape.first()?.iter().map(metres).collect())).collect()
    }

    /// The polygons grown by some metres, or shrunk, with round corners and no holes.
    fn offset(&self, polygons: Vec<Polygon>, metres: f64) -> Vec<Polygon> {
        let local = |outline: Polygon| outline.into_iter().map(|point| (point - self.0).to_array()).collect();
        let contours: Vec<Vec<[f64; 2]>> = polygons.into_iter().map(local).collect();
        let shapes = contours.outline(&OutlineStyle::new(metres).line_join(LineJoin::Round(ROUNDING_STEP)));
        let world = |point: &[f64; 2]| self.0 + DVec2::from(*point);
        shapes.iter().filter_map(|shape| Some(shape.first()?.iter().map(world).collect())).collect()
    }
}
