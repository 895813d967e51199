//! A grid: two families of nearly parallel streets, with collectors and avenues at regular intervals.

use glam::DVec2;

use super::{
    CORNER_SQUARE, ClassNames, LayoutRules, MainStreets, STREETS, StreetOrientation, StreetRole, StreetTier,
    TOWN_CLASSES,
};
use crate::base::geometry::{Bounds, Pose, Segment};
use crate::plan::district::context::DistrictContext;
use crate::plan::district::guides::{GuideLine, JITTER};
use crate::plan::district::spec::OVERSHOOT;

pub(super) const RULES: LayoutRules = LayoutRules {
    block: DVec2::new(104.0, 80.0),
    irregularity: 0.4,
    classes: ClassNames { avenue: "boulevard", collector: "high_street", ..TOWN_CLASSES },
    main_streets: MainStreets::Planned(guide_lines),
    centre_step: 20.0,
    angle_step: 5.0,
    orientation: StreetOrientation::Parallel,
    orientation_noise: 0.0,
    edge_block_scale: 1.0,
    max_edge_inset: 0.3,
    contour_slope: 0.14,
    lanes_within: 0.0,
    tiers: &[StreetTier {
        branch_spacing: 0.5,
        min_gap: 0.65,
        min_block_depth: 0.5,
        wander: 0.0,
        corner_rate: 0.0,
        ..STREETS
    }],
    squares: CORNER_SQUARE,
    lot_style: "grid_city",
};

/// The minimum radius of a grid that has avenues, in metres.
const MIN_AVENUE_RADIUS: f64 = 250.0;
/// Blocks from one avenue to the next.
const AVENUE_INTERVAL: i64 = 6;
/// Blocks from one collector or avenue to the next.
const COLLECTOR_INTERVAL: i64 = 3;
/// The weight of the jitter that moves a whole line sideways.
const SHIFT_WEIGHT: f64 = 1.4;
/// The weight of the jitter that moves a line's ends opposite ways.
const TILT_WEIGHT: f64 = 0.6;
/// The least metres from the centre at which that jitter is reached.
const MIN_TILT_LENGTH: f64 = 1000.0;

fn guide_lines(context: &DistrictContext) -> Vec<GuideLine> {
    let (centre, block) = (context.centre, context.spec.block);
    let across = Pose { direction: centre.direction.perp(), ..centre };
    let families = [parallels(context, centre, block.y, 0), parallels(context, across, block.x, 1)];
    let guide = |family: usize, &(line, role): &(Segment, StreetRole)| {
        let crossing = |(other, _): &(Segment, StreetRole)| {
            let Pose { at, direction } = other.start;
            (at - line.start.at).perp_dot(direction) / line.start.direction.perp_dot(direction)
        };
        let mut stations: Vec<f64> = families[1 - family].iter().map(crossing).collect();
        stations.sort_by(f64::total_cmp);
        GuideLine { line, role, origin: line.nearest(centre.at), stations }
    };
    (0..2)
        .flat_map(|family| families[family].iter().map(move |line| (family, line)))
        .map(|(family, line)| guide(family, line))
        .collect()
}

/// One family of the grid: lines along `axis`, about `spacing` apart.
fn parallels(context: &DistrictContext, axis: Pose, spacing: f64, family: i64) -> Vec<(Segment, StreetRole)> {
    let Bounds { min, max } = Bounds::of(context.corners_in_frame(axis));
    let (first, last) = ((min.y / spacing - 0.5).ceil() as i64, (max.y / spacing + 0.5).floor() as i64);
    // Two neighbours may each move twice this far toward the other, and must still leave a block between them.
    let jitter = (JITTER * context.irregularity * spacing).min((spacing - context.spec.min_block()) / 4.0);
    // A length that few edits of the area change, and that no line goes far beyond.
    let longest = min.x.abs().max(max.x) + OVERSHOOT;
    let tilt_length = MIN_TILT_LENGTH * libm::exp2(libm::log2(longest / MIN_TILT_LENGTH).ceil().max(0.0));
    let line = |number: i64| {
        let seed = context.spec.seed.of("lattice").at(family, number);
        let role = match (number % COLLECTOR_INTERVAL, number % AVENUE_INTERVAL) {
            (_, 0) if context.radius >= MIN_AVENUE_RADIUS => StreetRole::Avenue,
            (0, _) => StreetRole::Collector,
            _ => StreetRole::Street,
        };
        let (shift, tilt) =
            if number == 0 { (0.0, 0.0) } else { (seed.nth(0).signed(), seed.nth(1).signed()) };
        let point = |along: f64| {
            let offset = jitter * (SHIFT_WEIGHT * shift + TILT_WEIGHT * tilt * along / tilt_length);
            axis.aside(number as f64 * spacing + offset).ahead(along).at
        };
        (Segment::line(point(min.x - OVERSHOOT), point(max.x + OVERSHOOT)), role)
    };
    (first..=last).map(line).collect()
}
