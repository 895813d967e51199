//! Where other roads and their junctions obstruct a frozen way.

use std::collections::BTreeMap;

use super::super::RouteSpec;
use super::super::laid_roads::ReservedDisc;
use super::super::laid_way::LaidWay;
use super::obstruction::{Obstruction, WayPoint, end_points, runs};
use crate::base::geometry::{Bounds, BoxIndex, Segment, polygon};
use crate::plan::Way;
use crate::plan::design_rules::ROUTE_CLEARANCE;
use crate::plan::graph::CAPTURE_DISTANCE;

/// The sine of the sharpest angle at which a frozen way still meets a road: 30 degrees.
const SHARPEST_SIN: f64 = 0.5;
/// Metres by which two pavings may seem to overlap, as their widest parts are compared.
const OVERLAP_TOLERANCE: f64 = 0.25;
/// Roads are indexed in parts of this many metres.
const PART_LENGTH: f64 = 32.0;

/// The stretches whose paving overlaps that of a road, other than in a junction with it at a sound angle.
pub(super) fn overlaps(way: &Way, points: &[WayPoint], roads: &[&LaidWay]) -> Vec<Obstruction> {
    let (half_width, bounds) = (way.section.max_extent(), way.line.bounds());
    let mut parts: Vec<(usize, Segment, Bounds)> = Vec::new();
    for (number, road) in roads.iter().enumerate().filter(|(_, road)| road.way.layer == way.layer) {
        let reach = half_width + road.way.section.max_extent();
        let near =
            road.way.line.segments().iter().filter(|piece| piece.bounds().grown(reach).overlaps(bounds));
        let near = near.flat_map(|piece| piece.parts(PART_LENGTH));
        parts.extend(near.map(|(_, part)| (number, part, part.bounds().grown(reach))));
    }
    let index = BoxIndex::new(parts.iter().map(|(.., bounds)| *bounds));
    // For each road and each point that overlaps it, the metres between their lines.
    let mut overlapping: BTreeMap<(usize, usize), f64> = BTreeMap::new();
    for (point, (_, pose)) in points.iter().enumerate() {
        for (road, part, _) in index.touching(Bounds::round(pose.at, 0.0)).map(|part| &parts[part]) {
            let foot = part.pose_at(part.nearest(pose.at)).at;
            let across =
                polygon::nearest_on_edge(pose.aside(half_width).at, pose.aside(-half_width).at, foot);
            if across.distance(foot) < roads[*road].way.section.max_extent() - OVERLAP_TOLERANCE {
                let apart = overlapping.entry((*road, point)).or_insert(f64::INFINITY);
                *apart = apart.min(foot.distance(pose.at));
            }
        }
    }
    let overlapping: Vec<_> = overlapping.into_iter().collect();
    let unsound = |run: &[((usize, usize), f64)]| {
        let &((road, nearest), apart) = run.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let (road, stretch) = (&roads[road].way, &points[run[0].0.1..=run[run.len() - 1].0.1]);
        let ((along, pose), road_half_width) = (points[nearest], road.section.max_extent());
        let is_met = apart <= CAPTURE_DISTANCE
            || (apart <= road_half_width && (nearest == 0 || nearest == points.len() - 1))
            || end_points(road).iter().any(|(_, end)| end.at.distance(pose.at) <= half_width);
        let reach = (half_width + road_half_width) / SHARPEST_SIN;
        let cause = match (is_met, stretch.iter().all(|(other, _)| (other - along).abs() <= reach)) {
            (true, true) => return None,
            (true, false) => format!("road `{}` meets it at too sharp an angle", road.name),
            (false, _) => format!("road `{}` overlaps it", road.name),
        };
        Some(Obstruction::of(stretch, cause))
    };
    overlapping.chunk_by(|a, b| b.0 == (a.0.0, a.0.1 + 1)).filter_map(unsound).collect()
}

/// The stretches that cut through a declared junction without being its arms.
pub(super) fn foreign_junctions(
    spec: &RouteSpec,
    way: &Way,
    points: &[WayPoint],
    junctions: &[ReservedDisc],
) -> Vec<Obstruction> {
    let is_foreign = |&&ReservedDisc { centre, radius }: &&ReservedDisc| {
        let stops = spec.waypoints.iter().map(|waypoint| waypoint.at);
        (CAPTURE_DISTANCE..radius).contains(&way.line.project(centre).distance)
            && (stops.chain(end_points(way).map(|(_, end)| end.at)))
                .all(|stop| stop.distance(centre) > radius + ROUTE_CLEARANCE)
    };
    (junctions.iter().filter(is_foreign))
        .flat_map(|disc| runs(points, |pose| (pose.at.distance(disc.centre) < disc.radius).then_some(())))
        .map(|(run, ())| Obstruction::of(run, "a junction is in its way".into()))
        .collect()
}
