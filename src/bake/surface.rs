//! How a junction's paving divides into carriageway and sidewalks.

use std::sync::OnceLock;

use glam::DVec2;

use super::junction::{Arm, BakedJunction};
use super::network::Network;
use super::road::side_along_road;
use crate::base::Name;
use crate::base::ease::smoothstep;
use crate::base::geometry::polygon::{nearest_corner, nearest_on_edge};
use crate::base::geometry::{PoseGap, Side, polyline_length};

/// The smallest cosine of half a corner's turn that is mitred in full.
const MITRE_LIMIT: f64 = 0.5;
/// The share of its width by which a sidewalk may narrow where its kerb is straightened.
const MAX_NARROWING: f64 = 0.1;

/// The parts of a junction's paving. The island of a roundabout is the ground inside its ring of roads.
#[derive(Clone, Debug, PartialEq)]
pub struct JunctionSurface {
    /// The name of its surface, which is that of its highest-ranking road.
    pub paving: Name,
    /// The junction's outline less its sidewalks, anticlockwise. Empty at a gate.
    pub carriageway: Vec<DVec2>,
    /// The sidewalk after each arm. A gate has none.
    pub sidewalks: Vec<CornerSidewalk>,
}

/// The sidewalk from one arm of a junction to the next, anticlockwise. It has no width beside an arm without one.
#[derive(Clone, Debug, PartialEq)]
pub struct CornerSidewalk {
    /// Its outer edge, which is part of the junction's outline.
    pub outer: Vec<DVec2>,
    /// The edge of the carriageway, point for point with `outer`.
    pub kerb: Vec<DVec2>,
}

/// Holds a junction's surface once it has been asked for, so that a build which draws nothing does not pay for it.
#[derive(Debug, Default)]
pub(super) struct SurfaceCache(OnceLock<Box<JunctionSurface>>);

impl PartialEq for SurfaceCache {
    /// The surface follows from the rest of the network, so it never tells two networks apart.
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Network {
    /// The surface of one of this network's junctions.
    pub fn surface<'a>(&self, junction: &'a BakedJunction) -> &'a JunctionSurface {
        junction.surface.0.get_or_init(|| Box::new(JunctionSurface::of(self, junction)))
    }

    /// The name of a junction's surface, without the cost of working out its shapes.
    pub fn paving_name(&self, junction: &BakedJunction) -> &Name {
        let classes = junction.arms.iter().map(|arm| &self.roads[arm.road].class);
        &classes.max_by_key(|class| (class.rank, &class.surface)).expect("a junction has an arm").surface
    }
}

impl JunctionSurface {
    fn of(network: &Network, junction: &BakedJunction) -> Self {
        let arms: Vec<&Arm> = junction.arms.iter().filter(|arm| !network.roads[arm.road].is_path()).collect();
        let (paving, outline) = (network.paving_name(junction).clone(), &junction.outline);
        if arms.is_empty() && !outline.is_empty() {
            // Where only footpaths meet, all is sidewalk.
            let outer: Vec<DVec2> = outline.iter().chain(&outline[..1]).copied().collect();
            let kerb = vec![outline.iter().sum::<DVec2>() / outline.len() as f64; outer.len()];
            return Self { paving, carriageway: Vec::new(), sidewalks: vec![CornerSidewalk { outer, kerb }] };
        }
        let corners = arms.iter().zip(arms.iter().cycle().skip(1)).filter(|_| !outline.is_empty());
        let sidewalks: Vec<_> =
            corners.map(|(arm, next)| CornerSidewalk::between(network, junction, [arm, next])).collect();
        let mut carriageway: Vec<DVec2> =
            sidewalks.iter().flat_map(|sidewalk| &sidewalk.kerb).copied().collect();
        carriageway.dedup();
        Self { paving, carriageway, sidewalks }
    }
}

impl CornerSidewalk {
    fn between(network: &Network, junction: &BakedJunction, arms: [&Arm; 2]) -> Self {
        // The kerb and the sidewalk's width on one side of a mouth, facing out.
        let [(start, start_width), (end, end_width)] =
            [(arms[0], Side::Left), (arms[1], Side::Right)].map(|(arm, side)| {
                let (lanes, road_side) =
                    (network.roads[arm.road].lanes_at(arm.side), side_along_road(arm.side, side));
                (arm.mouth.aside(side.sign() * lanes.outer_kerb(road_side)), lanes.roadside(road_side))
            });
        let outer = outline_between(network, &junction.outline, arms);
        // The kerb runs on past a footpath, where the outline goes out to meet it.
        let onward = junction.arms.iter().cycle().skip_while(|arm| !std::ptr::eq(*arm, arms[0])).nth(1);
        let passes_path =
            onward.is_some_and(|arm| network.roads[arm.road].is_path()) && !std::ptr::eq(arms[0], arms[1]);
        let kerb = match passes_path.then(|| PoseGap::new(start.reversed(), end).join(0.0)).flatten() {
            Some(line) => outer.iter().map(|&point| line.project(point).pose.at).collect(),
            None => inset(&outer, [start.at, end.at], [start_width, end_width]),
        };
        Self { outer, kerb }
    }
}

/// The corners of a junction's outline from one mouth to another, anticlockwise.
pub(super) fn outline_between(network: &Network, outline: &[DVec2], arms: [&Arm; 2]) -> Vec<DVec2> {
    let [first, last] = [(arms[0], Side::Left), (arms[1], Side::Right)].map(|(arm, side)| {
        let edge = network.roads[arm.road].lanes_at(arm.side).edge(side_along_road(arm.side, side));
        nearest_corner(outline, arm.mouth.aside(side.sign() * edge).at).expect("the junction is paved")
    });
    let edges = ((last + outline.len() - first) % outline.len()).max(1);
    (0..edges).map(|step| outline[(first + step) % outline.len()]).chain([outline[last]]).collect()
}

/// The mitred offset to the left of `outer` between two given ends, whose distance eases between two widths.
pub(super) fn inset(outer: &[DVec2], ends: [DVec2; 2], widths: [f64; 2]) -> Vec<DVec2> {
    let length = polyline_length(outer.iter().copied());
    let (mut inner, mut along) = (vec![ends[0]], 0.0);
    for corner in outer.windows(3) {
        let (before, step) = (corner[1] - corner[0]).normalize_and_length();
        along += step;
        let width = widths[0] + (widths[1] - widths[0]) * smoothstep(along / length.max(f64::MIN_POSITIVE));
        let direction = (before + (corner[2] - corner[1]).normalize_or_zero()).normalize_or(before);
        let point = corner[1] + direction.perp() * width / direction.dot(before).max(MITRE_LIMIT);
        // Inside a corner tighter than the sidewalk is wide, the parallel would loop back on itself.
        let near = |edge: &[DVec2]| {
            nearest_on_edge(edge[0], edge[1], point).distance(point) < width * (1.0 - MAX_NARROWING)
        };
        let loops = width > 0.0 && before.perp_dot(direction) > 0.0 && outer.windows(2).any(near);
        inner.push(if loops { inner[inner.len() - 1] } else { point });
    }
    inner.push(ends[1]);
    inner
}
