//! Rings and spokes round a central square.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use super::{LayoutRules, MainStreets, StreetOrientation, StreetRole, grid};
use crate::base::geometry::{Pose, Segment};
use crate::plan::district::context::DistrictContext;
use crate::plan::district::guides::{GuideLine, JITTER};
use crate::plan::district::spec::OVERSHOOT;
use crate::plan::district::square_streets;

pub(super) const RULES: LayoutRules = LayoutRules {
    block: DVec2::new(96.0, 76.0),
    main_streets: MainStreets::Planned(guide_lines),
    orientation: StreetOrientation::Concentric,
    max_edge_inset: 1.6,
    // One on each side, since an existing road may cut the central block in two.
    squares: &[DVec2::new(0.0, 20.0), DVec2::new(0.0, -20.0)],
    lot_style: "radial_city",
    ..grid::RULES
};

/// Spokes that leave the central square.
const FIRST_SPOKES: usize = 6;
/// The radius of the first ring, in blocks.
const INNER_RADIUS: f64 = 0.7;
/// Rings from one collector to the next.
const COLLECTOR_INTERVAL: usize = 4;
/// Blocks along a ring beyond which a sector is split by a new spoke.
const MAX_SECTOR_WIDTH: f64 = 1.3;
/// Blocks by which that width varies at random.
const SECTOR_WIDTH_JITTER: f64 = 0.15;
/// The share of its sector by which a new spoke may miss the middle.
const SPOKE_JITTER: f64 = 0.05;
/// Radians within which a spoke is at the end of a half ring.
const ANGLE_TOLERANCE: f64 = 1e-6;

/// A street that runs straight out from the centre.
#[derive(Clone, Copy)]
struct RadialSpoke {
    /// Radians anticlockwise from the district's axis.
    angle: f64,
    /// The ring that it starts from.
    first_ring: usize,
}

fn guide_lines(context: &DistrictContext) -> Vec<GuideLine> {
    let (centre, block, seed) = (context.centre, context.spec.block, context.spec.seed.of("web"));
    let outer = context.corners_in_frame(centre).into_iter().map(DVec2::length).fold(0.0, f64::max);
    let inner = (INNER_RADIUS * block.y)
        .max(context.spec.design.min_street_radius(context.spec.class(StreetRole::Collector)))
        .max(square_streets::ring_radius(context).unwrap_or(0.0));
    let radius = |ring: u64| {
        inner
            + block.y
                * (ring as f64 + JITTER * context.irregularity * ring.min(1) as f64 * seed.nth(ring).signed())
    };
    let radii: Vec<f64> = (0..).map(radius).take_while(|&radius| radius < outer).collect();

    let mut spokes: Vec<RadialSpoke> = (0..FIRST_SPOKES)
        .map(|n| RadialSpoke { angle: TAU * n as f64 / FIRST_SPOKES as f64, first_ring: 0 })
        .collect();
    let mut rings = Vec::new();
    for (ring, &radius) in radii.iter().enumerate() {
        let sectors = spokes.iter().zip(spokes.iter().map(|spoke| spoke.angle).skip(1).chain([TAU]));
        let split = sectors.flat_map(|(&spoke, next)| {
            let noise = context.irregularity * seed.at(ring as i64, (1e4 * spoke.angle) as i64).signed();
            let sweep = next - spoke.angle;
            let is_wide =
                ring > 0 && sweep * radius > (MAX_SECTOR_WIDTH + SECTOR_WIDTH_JITTER * noise) * block.x;
            let angle = spoke.angle + sweep * (0.5 + SPOKE_JITTER * noise);
            [Some(spoke), is_wide.then_some(RadialSpoke { angle, first_ring: ring })]
        });
        spokes = split.flatten().collect();
        let role = if ring % COLLECTOR_INTERVAL == 0 { StreetRole::Collector } else { StreetRole::Street };
        rings.extend([0.0, PI].map(|from| half_ring(context, radius, from, &spokes, role)));
    }
    let outward = spokes.iter().filter(|_| !radii.is_empty()).map(|&RadialSpoke { angle, first_ring }| {
        let (direction, start) = (DVec2::from_angle(angle).rotate(centre.direction), radii[first_ring]);
        GuideLine {
            line: Segment::line(centre.at + direction * start, centre.at + direction * (outer + OVERSHOOT)),
            role: if first_ring == 0 { StreetRole::Collector } else { StreetRole::Street },
            origin: 0.0,
            stations: radii[first_ring..].iter().map(|radius| radius - start).collect(),
        }
    });
    outward.chain(rings).collect()
}

/// The half of a ring that runs anticlockwise from the angle `from`.
fn half_ring(
    context: &DistrictContext,
    radius: f64,
    from: f64,
    spokes: &[RadialSpoke],
    role: StreetRole,
) -> GuideLine {
    let centre = context.centre;
    let outward = DVec2::from_angle(from).rotate(centre.direction);
    let start = Pose { at: centre.at + outward * radius, direction: outward.perp() };
    let within = spokes
        .iter()
        .map(|spoke| spoke.angle - from)
        .filter(|angle| (ANGLE_TOLERANCE..PI - ANGLE_TOLERANCE).contains(angle));
    let stations = [0.0].into_iter().chain(within).chain([PI]).map(|angle| angle * radius).collect();
    // The centre and its axis are rounded, so the road through it may pass a little beyond either end.
    let overshoot = OVERSHOOT + radius * context.rules.angle_step.to_radians() / 2.0;
    GuideLine::overshooting(
        Segment { start, length: PI * radius, curvature: 1.0 / radius },
        role,
        stations,
        overshoot,
    )
}
