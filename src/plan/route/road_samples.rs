//! The roads near a span, as points that are linked along each road and at junctions.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::ops::{Range, RangeInclusive};

use glam::DVec2;
use smallvec::SmallVec;

use super::RouteSpec;
use super::laid_roads::ReservedDisc;
use super::laid_way::LaidWay;
use super::terrain_grid::TerrainCostGrid;
use crate::base::geometry::{Bounds, BoxIndex, Pose};
use crate::plan::Way;
use crate::plan::design_rules::SHARPEST_ROUTE_COS;
use crate::plan::graph::RoadGraph;

/// The most metres between road samples.
pub(super) const SAMPLE_SPACING: f64 = 4.0;
/// The cost of a metre on an existing road, where travel is taken to be 1.5 times as fast as across country.
pub(super) const REUSE_COST: f64 = 1.0 / 1.5;
/// Metres outside the search within which a road can still be in the way.
pub(super) const WINDOW_MARGIN: f64 = 100.0;
/// Every this many samples, one is marked [`RoadSample::is_coarse`].
const COARSE_STRIDE: usize = 3;

/// A point of a road, or of the barrier round a reserved disc.
pub(super) struct RoadSample {
    pub pose: Pose,
    pub half_width: f64,
    /// The cost of a metre along it; `None` if a route cannot share it.
    pub reuse_cost: Option<f64>,
    /// The road samples next to it, on its own road and on those that it meets.
    pub links: SmallVec<[u32; 4]>,
    /// Whether a new junction can stand here.
    pub allows_junction: bool,
    /// Whether a road ends here, or meets another.
    pub is_node: bool,
    /// Whether it is in the sparse subset at which routes try leaving the road, and which gives the proximity cost.
    pub is_coarse: bool,
    /// Whether a preset drew its road.
    pub is_in_stamp: bool,
}

impl RoadSample {
    /// Whether a road in that direction can make a junction here.
    pub fn can_meet(&self, direction: DVec2) -> bool {
        self.allows_junction && self.pose.direction.dot(direction).abs() < SHARPEST_ROUTE_COS
    }

    /// Metres from a point nearby to the road's paving: negative on it.
    pub fn gap_to(&self, at: DVec2) -> f64 {
        let reach = SAMPLE_SPACING / 2.0;
        let along = self.pose.direction.dot(at - self.pose.at).clamp(-reach, reach);
        self.pose.ahead(along).at.distance(at) - self.half_width
    }
}

/// The samples of the ways round a window. A way much longer than the window is wide is clipped to it.
pub(super) fn sample_roads(
    ways: &[&LaidWay],
    window: Bounds,
    spec: &RouteSpec,
    terrain: &TerrainCostGrid,
    junction_spacing: f64,
) -> Vec<RoadSample> {
    // A shorter way may be worth following out of the window and back.
    let perimeter = 2.0 * (window.max - window.min).element_sum();
    let (mut samples, mut parts) = (Vec::new(), Vec::new());
    for &laid in ways {
        let last = (laid.length / SAMPLE_SPACING).ceil().max(1.0) as usize;
        let sampler = WaySampler { laid, last, spec, terrain, junction_spacing };
        let stretches = if laid.length <= perimeter {
            Vec::from([Range { start: 0.0, end: laid.length }])
        } else {
            laid.stretches_within(window.grown(WINDOW_MARGIN))
        };
        for stretch in stretches {
            let [from, to] = [stretch.start, stretch.end].map(|along| sampler.number_near(along));
            if let Some(part) = laid.slice(sampler.along(from), sampler.along(to)) {
                parts.push((part, sampler.add(from..=to, &mut samples)));
            }
        }
    }
    let parts = that_may_meet(parts);
    if parts.is_empty() {
        return samples;
    }
    // With too many crossings for a graph, the bake fails and says so.
    if let Ok(graph) = RoadGraph::new(parts.iter().map(|(way, _)| way), &BTreeMap::new(), terrain.size) {
        link_at_nodes(&mut samples, &graph, &parts);
    }
    samples
}

/// Leaves out the straight ways that lie apart from all others, as they have no junctions.
fn that_may_meet(parts: Vec<(Way, Range<usize>)>) -> Vec<(Way, Range<usize>)> {
    let boxes: Vec<Bounds> =
        parts.iter().map(|(way, _)| way.line.bounds().grown(way.section.max_extent())).collect();
    let index = BoxIndex::new(boxes.iter().copied());
    let may_meet = |way: &Way, bounds: Bounds| {
        !matches!(way.line.segments(), [only] if only.is_line()) || index.touching(bounds).nth(1).is_some()
    };
    parts
        .into_iter()
        .zip(boxes)
        .filter(|((way, _), bounds)| may_meet(way, *bounds))
        .map(|(part, _)| part)
        .collect()
}

/// Divides one way evenly into samples, which are the same however it is clipped.
struct WaySampler<'a> {
    laid: &'a LaidWay,
    /// The number of the sample at its end.
    last: usize,
    spec: &'a RouteSpec,
    terrain: &'a TerrainCostGrid,
    junction_spacing: f64,
}

impl WaySampler<'_> {
    fn along(&self, number: usize) -> f64 {
        self.laid.length * number as f64 / self.last as f64
    }

    fn number_near(&self, along: f64) -> usize {
        (along / self.laid.length * self.last as f64).round() as usize
    }

    /// Adds the samples with those numbers, each linked to the next, and returns their positions.
    fn add(&self, numbers: RangeInclusive<usize>, samples: &mut Vec<RoadSample>) -> Range<usize> {
        /// A junction needs the road's headings this many samples to each side of it to agree by this cosine.
        const STRAIGHT_SAMPLES: usize = 3;
        const STRAIGHT_COS: f64 = 0.75;
        /// The share of the junction spacing that a junction keeps from water and from the world's edge.
        const MARGIN_SHARE: f64 = 0.8;
        let (way, terrain) = (&self.laid.way, self.terrain);
        // A road of a much lower rank is no faster than a new one.
        let reuse_cost =
            if way.class.rank.saturating_add(1) < self.spec.class.rank { 1.0 } else { REUSE_COST };
        let poses: Vec<Pose> = numbers.clone().map(|number| self.laid.pose_at(self.along(number))).collect();
        let (first, last) = (samples.len(), poses.len() - 1);
        samples.extend(poses.iter().enumerate().zip(numbers).map(|((place, &pose), number)| {
            let [before, after] =
                [place.saturating_sub(STRAIGHT_SAMPLES), (place + STRAIGHT_SAMPLES).min(last)];
            let links = [place.checked_sub(1), (place < last).then_some(place + 1)];
            RoadSample {
                pose,
                half_width: way.section.max_extent(),
                reuse_cost: (!way.section.is_one_way()).then_some(reuse_cost),
                links: links.into_iter().flatten().map(|place| (first + place) as u32).collect(),
                allows_junction: poses[before].direction.dot(poses[after].direction) > STRAIGHT_COS
                    && terrain.shore.sample(pose.at).min(terrain.to_edge(pose.at))
                        > MARGIN_SHARE * self.junction_spacing,
                is_node: number == 0 || number == self.last,
                is_coarse: number.is_multiple_of(COARSE_STRIDE),
                is_in_stamp: way.origin.is_drawn_by_preset(),
            }
        }));
        first..samples.len()
    }
}

/// Links the samples nearest to each node of the graph. Each way comes with the positions of its samples.
fn link_at_nodes(samples: &mut [RoadSample], graph: &RoadGraph, ways: &[(Way, Range<usize>)]) {
    let mut at_node = vec![SmallVec::<[usize; 4]>::new(); graph.nodes.len()];
    for (number, (way, range)) in ways.iter().enumerate() {
        let per_metre = (range.len() - 1) as f64 / way.line.length();
        for (along, node) in graph.nodes_along(number) {
            let here = range.start + (along * per_metre).round() as usize;
            for &other in at_node[node].iter().filter(|&&other| other != here) {
                for (from, to) in [(here, other), (other, here)] {
                    samples[from].links.push(to as u32);
                    samples[from].is_node = true;
                }
            }
            at_node[node].push(here);
        }
    }
}

/// Samples round a disc, which a route can neither share nor cross.
pub(super) fn barrier(ReservedDisc { centre, radius }: ReservedDisc) -> impl Iterator<Item = RoadSample> {
    let posts = (TAU * radius / SAMPLE_SPACING).ceil();
    (0..posts as u32).map(move |post| {
        let out = DVec2::from_angle(TAU * f64::from(post) / posts);
        RoadSample {
            pose: Pose { at: centre + out * radius, direction: out.perp() },
            half_width: 0.0,
            reuse_cost: None,
            links: SmallVec::new(),
            allows_junction: false,
            is_node: false,
            is_coarse: false,
            is_in_stamp: false,
        }
    })
}
