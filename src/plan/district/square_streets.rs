//! The streets round the square that a recipe has reserved at a district's centre.

use std::f64::consts::PI;

use glam::DVec2;

use super::context::DistrictContext;
use super::guides::GuideLine;
use super::layouts::StreetRole;
use super::spec::OVERSHOOT;
use crate::base::geometry::{Bounds, Pose, Segment, polygon};
use crate::recipe::Area;

/// Metres between the square and the paving round it.
const MARGIN: f64 = 1.5;
/// The least distance between opposite sides, relative to the smallest possible block.
const MIN_WIDTH: f64 = 1.15;
const ROLE: StreetRole = StreetRole::Collector;

/// Metres from the edge of the square to the middle of the streets round it.
fn setback(context: &DistrictContext) -> f64 {
    context.spec.class(ROLE).template.max_extent() + MARGIN
}

/// The radius of a ring round the district's centre that clears its square, if it has one.
pub(super) fn ring_radius(context: &DistrictContext) -> Option<f64> {
    let outline = context.spec.reserved_square.as_ref()?.outline();
    Some(
        outline.iter().map(|corner| corner.distance(context.centre.at)).fold(0.0, f64::max)
            + setback(context),
    )
}

/// A ring round a round square, and a rectangle round any other. Each line goes on past its ends to meet a road there.
pub(super) fn guide_lines(context: &DistrictContext) -> Vec<GuideLine> {
    let class = context.spec.class(ROLE);
    let min_width = MIN_WIDTH * context.spec.design.min_block(&class.template);
    let guide = |line: Segment| GuideLine::overshooting(line, ROLE, vec![0.0, line.length], OVERSHOOT);
    match &context.spec.reserved_square {
        None => Vec::new(),
        Some(Area::Circle { at, radius }) => {
            let radius =
                (radius + setback(context)).max(min_width).max(context.spec.design.min_street_radius(class));
            let half = |outward: DVec2| {
                let start = Pose { at: *at + outward * radius, direction: outward.perp() };
                guide(Segment { start, length: PI * radius, curvature: 1.0 / radius })
            };
            [context.centre.direction, -context.centre.direction].map(half).into()
        }
        Some(Area::Polygon(corners)) => {
            let sides = polygon::edges(corners).map(|(from, to)| to - from);
            let axis = sides.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(DVec2::X).normalize();
            let bounds = Bounds::of(
                corners.iter().map(|corner| DVec2::new(axis.dot(*corner), axis.perp_dot(*corner))),
            );
            let half =
                ((bounds.max - bounds.min) / 2.0 + setback(context)).max(DVec2::splat(min_width / 2.0));
            let frame = [-half, half.with_y(-half.y), half, half.with_x(-half.x)]
                .map(|corner| axis.rotate(bounds.centre() + corner));
            polygon::edges(&frame).map(|(from, to)| guide(Segment::line(from, to))).collect()
        }
    }
}
