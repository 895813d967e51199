//! The outline of a junction whose kerbs cannot simply run from arm to arm: the union of its swept paths.

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use i_overlay::mesh::float::outline::offset::OutlineOffset;
use i_overlay::mesh::float::style::{LineJoin, OutlineStyle};

use crate::bake::Movement;
use crate::bake::builder::{ArmBuilder, JunctionBuilder};
use crate::bake::vehicle::LongVehicle;
use crate::base::geometry::{Bounds, Curve, Pose, Segment, Side, polygon};

/// Units to the metre in which polygons are merged. They are those of the output files.
const UNITS_PER_METRE: f64 = 1000.0;
/// The radius, in metres, to which the notches between two connectors are rounded by morphological closing.
const FILLET_RADIUS: f64 = 3.0;
/// Radians between two corners of such a rounding.
const FILLET_STEP: f64 = 0.25;
/// Metres within which an outline is simplified before it is offset. A union has many tiny edges, and the offset of
/// each would cross those of all its neighbours.
const OFFSET_TOLERANCE: f64 = 0.02;
/// Metres of full width that the junction keeps behind each mouth.
const APRON: f64 = 1.0;
/// Metres of each road, from its mouth, that are cut out of the outline.
const ROAD_CUTOUT_LENGTH: f64 = 60.0;

type Polygon = Vec<DVec2>;

/// A simple polygon, anticlockwise, that leaves `clearance` on each side of every connector. A sketch does so
/// only for those between neighbouring arms, and has sharp notches.
pub(super) fn outline(builder: &JunctionBuilder, movements: &[Movement], clearance: f64) -> Option<Polygon> {
    let is_drawn = |movement: &&Movement| {
        let apart = movement.from_arm.get().abs_diff(movement.to_arm.get());
        !builder.is_sketched || apart == 1 || apart == builder.arms.len() - 1
    };
    let movements: Vec<&Movement> = movements.iter().filter(is_drawn).collect();
    let grid = MillimetreGrid(builder.at.round());
    let apron = |arm: &ArmBuilder| {
        let start = arm.mouth().ahead(-APRON);
        arm.paving_along(&Segment { start, length: APRON, curvature: 0.0 }.into())
    };
    let swept =
        movements.iter().map(|movement| swept_path(builder, movement)).chain(builder.arms.iter().map(apron));
    let mut paved = grid.union(&swept.collect::<Vec<_>>());
    if paved.len() > 1 {
        paved = grid.combine(paved, untrimmed_roads(builder), OverlayRule::Union);
    }
    let rounded = if builder.is_sketched { Vec::new() } else { grid.rounded(&paved) };
    let road = |arm: &ArmBuilder| {
        let kept = arm.line.slice(arm.trim, (arm.trim + ROAD_CUTOUT_LENGTH).min(arm.length - arm.max_trim()));
        arm.paving_along(&kept)
    };
    let roads: Vec<Polygon> = builder.arms.iter().map(road).collect();
    let cars = cars_over_roads(&movements, clearance, &roads);
    let paved = grid.combine(paved.into_iter().chain(rounded), roads, OverlayRule::Difference);
    let mut parts = grid.combine(paved, grid.union(&cars), OverlayRule::Union);
    // Cutting out a road may have split the swept paths. They are joined again, and the overlap is reported later.
    let carries = |part: &&Polygon| {
        movements
            .iter()
            .any(|Movement { line, .. }| polygon::contains(part, line.pose_at(line.length() / 2.0).at))
    };
    if parts.len() > 1 && parts.iter().filter(carries).count() > 1 {
        parts = grid.combine(parts, untrimmed_roads(builder), OverlayRule::Union);
    }
    let mut outline =
        parts.into_iter().max_by(|a, b| polygon::signed_area(a).total_cmp(&polygon::signed_area(b)))?;
    for corner in builder.arms.iter().flat_map(|arm| arm.corners(arm.mouth())) {
        let rounded = outline
            .iter_mut()
            .filter(|point| (**point - corner).abs().max_element() <= 0.5 / UNITS_PER_METRE);
        rounded.for_each(|point| *point = corner);
    }
    Some(outline)
}

/// The tracks of the cars that pass over some roads, which have to be paved again once those are cut out.
fn cars_over_roads(movements: &[&Movement], clearance: f64, roads: &[Polygon]) -> Vec<Polygon> {
    /// Metres left off each end of a track, where it only touches its own road.
    const END_GAP: f64 = 0.01;
    let passes_over = |line: &&Curve| {
        let gap = END_GAP.min(line.length() / 4.0);
        let track = line.slice(gap, line.length() - gap).strip(clearance);
        let bounds = Bounds::of(track.iter().copied());
        let mut near = roads.iter().filter(|road| Bounds::of(road.iter().copied()).overlaps(bounds));
        near.any(|road| polygon::shared_area(&track, road) != 0.0)
    };
    movements
        .iter()
        .map(|movement| &movement.line)
        .filter(passes_over)
        .map(|line| line.strip(clearance))
        .collect()
}

/// A connector's lane and sidewalks, whose width changes evenly from that of one arm to that of the other. The lane
/// widens wherever the body of a bus or a truck needs it to.
fn swept_path(builder: &JunctionBuilder, movement: &Movement) -> Polygon {
    /// Metres between two positions of that body, and between the stations of its lane.
    const STEP: f64 = 1.0;
    let (from, to) = (&builder.arms[movement.from_arm.get()], &builder.arms[movement.to_arm.get()]);
    let (line, vehicle) = (&movement.line, LongVehicle::of(movement.vehicle));
    let (length, tightest) = (line.length(), line.tightest_radius());
    let stations: Vec<(f64, Pose)> =
        if vehicle.is_some() { line.vertices_within(STEP).collect() } else { line.vertices().collect() };
    let flanks = vehicle.into_iter().flat_map(|vehicle| vehicle.flanks_through(line, STEP));
    // The metres along the connector, and to its left, of each point of the body that is beside it.
    let flanks: Vec<(f64, f64)> = (flanks.map(|point| (line.project(point), point)))
        .filter(|(foot, _)| STEP < foot.along && foot.along < length - STEP)
        .map(|(foot, point)| (foot.along, foot.pose.lateral_offset(point)))
        .collect();
    let edge = |side: Side| {
        // Incoming traffic faces the junction, so its sides are the opposite of its arm's.
        let roadsides = [from.roadside(side.opposite()), to.roadside(side)];
        let [start, end] = [
            from.lane_width(movement.from) / 2.0 + roadsides[0],
            to.lane_width(movement.to) / 2.0 + roadsides[1],
        ];
        let flanks = &flanks;
        stations.iter().map(move |&(along, pose)| {
            let beside = flanks.iter().filter(|(at, _)| (at - along).abs() < STEP);
            let body = beside.map(|(_, left)| side.sign() * left + roadsides[0].max(roadsides[1]));
            pose.aside(
                side.sign() * body.fold(start + (end - start) * along / length, f64::max).min(tightest),
            )
            .at
        })
    };
    edge(Side::Right).chain(edge(Side::Left).rev()).collect()
}

/// The untrimmed roads inside the junction, which join the parts that no swept path does.
fn untrimmed_roads(builder: &JunctionBuilder) -> Vec<Polygon> {
    let arms = builder.arms.iter().map(|arm| arm.paving_along(&arm.line.slice(0.0, arm.trim)));
    let inner = builder.inner.iter().map(|link| link.line.strip_between(|side| link.section.edge(side, 0.0)));
    let ties = builder.arms.iter().map(|arm| {
        let tie = Segment::line(builder.at - arm.line.start().direction * APRON, arm.line.start().at);
        Curve::from(tie).strip(APRON)
    });
    arms.chain(inner).chain(ties).collect()
}

/// A grid of whole millimetres from an origin. A polygon that is simple on it stays simple when it is written.
struct MillimetreGrid(DVec2);

impl MillimetreGrid {
    /// A cascaded union. Merging a few at a time drops the inner edges early, whose crossings would otherwise grow as
    /// the square of their number.
    fn union(&self, polygons: &[Polygon]) -> Vec<Polygon> {
        /// The most polygons that are merged at once.
        const MAX_BATCH: usize = 3;
        if polygons.len() <= MAX_BATCH {
            return self.combine(polygons.iter().cloned(), [], OverlayRule::Subject);
        }
        let (first, second) = polygons.split_at(polygons.len() / 2);
        self.combine(self.union(first), self.union(second), OverlayRule::Union)
    }

    /// The outer edges of the result; holes are filled.
    fn combine(
        &self,
        subject: impl IntoIterator<Item = Polygon>,
        clip: impl IntoIterator<Item = Polygon>,
        rule: OverlayRule,
    ) -> Vec<Polygon> {
        /// The largest coordinate that the overlay can take.
        const MAX_COORDINATE: f64 = 5e8;
        let mut overlay = Overlay::<i32>::new_custom(0, IntOverlayOptions::ogc(), Default::default());
        let units =
            |metres: f64| (metres * UNITS_PER_METRE).round().clamp(-MAX_COORDINATE, MAX_COORDINATE) as i32;
        let mut add = |outline: Polygon, role: ShapeType| {
            let points = outline.into_iter().map(|point| point - self.0);
            overlay.add_path_iter(points.map(|point| IntPoint::new(units(point.x), units(point.y))), role);
        };
        subject.into_iter().for_each(|outline| add(outline, ShapeType::Subject));
        clip.into_iter().for_each(|outline| add(outline, ShapeType::Clip));
        let metres =
            |point: &IntPoint<i32>| self.0 + DVec2::new(point.x.into(), point.y.into()) / UNITS_PER_METRE;
        let shapes = overlay.overlay(rule, FillRule::NonZero);
        shapes.iter().filter_map(|shape| Some(shape.first()?.iter().map(metres).collect())).collect()
    }

    /// The polygons with their notches rounded. Elsewhere they shrink by as much as the two offsets can stray.
    fn rounded(&self, polygons: &[Polygon]) -> Vec<Polygon> {
        self.offset(&self.offset(polygons, FILLET_RADIUS), -FILLET_RADIUS - 2.0 * OFFSET_TOLERANCE)
    }

    /// The polygons grown by some metres, or shrunk, with round corners and no holes.
    fn offset(&self, polygons: &[Polygon], metres: f64) -> Vec<Polygon> {
        let local = |outline: &Polygon| {
            let corners = polygon::simplified(outline, OFFSET_TOLERANCE);
            corners.into_iter().map(|point| (point - self.0).to_array()).collect()
        };
        let contours: Vec<Vec<[f64; 2]>> = polygons.iter().map(local).collect();
        let shapes = contours.outline(&OutlineStyle::new(metres).line_join(LineJoin::Round(FILLET_STEP)));
        let world = |point: &[f64; 2]| self.0 + DVec2::from(*point);
        shapes.iter().filter_map(|shape| Some(shape.first()?.iter().map(world).collect())).collect()
    }
}
