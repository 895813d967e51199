//! The roads laid before a route: where it can reuse them, join them, and must keep off them.

use glam::DVec2;

use super::RouteSpec;
use super::laid_roads::ReservedDisc;
use super::point_index::PointIndex;
use super::proximity::ProximityCosts;
use super::road_samples::{RoadSample, SAMPLE_SPACING, WINDOW_MARGIN, barrier, sample_roads};
use super::route_builder::NearbyRoads;
use super::terrain_grid::TerrainCostGrid;
use crate::base::geometry::{Bounds, NEGLIGIBLE, Pose, Segment};
use crate::plan::EndTreatment;
use crate::plan::design_rules::{ROUTE_CLEARANCE, SHARPEST_ROUTE_SIN, TURNING_LOOP_MARGIN};

/// The longest straight that leads out of a junction and over the roads beside it.
const MAX_EXIT_LENGTH: f64 = 90.0;
/// Metres between the points at which such a straight is checked.
const STEP: f64 = 2.0;
/// The least metres between the paving of two roads, where a waypoint leaves no room for more.
const MIN_PAVING_GAP: f64 = 1.0;

/// The roads near one span of a route.
pub(super) struct ExistingRoads {
    pub samples: Vec<RoadSample>,
    /// How many of the samples lie on roads. The rest are barriers.
    paved: usize,
    /// The declared junctions.
    pub junctions: Vec<ReservedDisc>,
    /// Those, and the turning loops and junctions at the ends of ways.
    paved_discs: Vec<ReservedDisc>,
    tree: PointIndex,
    /// Metres from a new road's middle to the paved edge of any other.
    pub clearance: f64,
    /// Half the width of the widest road.
    widest: f64,
    proximity_costs: ProximityCosts,
    /// Metres that junctions keep apart.
    pub junction_spacing: f64,
}

impl ExistingRoads {
    /// `waypoints` are the span's own ends, and `junction_spacing` is metres between junctions beyond their own size.
    pub fn new(
        spec: &RouteSpec,
        nearby: &NearbyRoads,
        window: Bounds,
        terrain: &TerrainCostGrid,
        waypoints: [DVec2; 2],
        junction_spacing: f64,
    ) -> Self {
        let junction_spacing = junction_spacing + spec.class.template.width();
        let mut samples = sample_roads(&nearby.ways, window, spec, terrain, junction_spacing);
        let paved = samples.len();
        let ends = |is_wanted: fn(&EndTreatment) -> bool| end_discs(nearby, terrain, is_wanted);
        let paved_discs: Vec<_> =
            ends(|end| *end == EndTreatment::Loop).chain(nearby.junctions.iter().copied()).collect();
        // A port ends in a gate, but the road that will be connected to it needs room.
        let reserved: Vec<_> =
            ends(|end| matches!(end, EndTreatment::Port(_))).chain(paved_discs.iter().copied()).collect();
        let is_foreign = |disc: &ReservedDisc| {
            waypoints.iter().all(|waypoint| waypoint.distance(disc.centre) > disc.radius + ROUTE_CLEARANCE)
        };
        samples.extend(reserved.iter().copied().filter(is_foreign).flat_map(barrier));
        let priced = window.grown(WINDOW_MARGIN);
        let mut roads = Self {
            tree: PointIndex::new(samples.iter().map(|sample| sample.pose.at)),
            clearance: spec.class.template.max_extent() + ROUTE_CLEARANCE,
            widest: samples.iter().map(|sample| sample.half_width).fold(0.0, f64::max),
            proximity_costs: ProximityCosts::new(&samples, priced, waypoints),
            paved,
            junctions: nearby.junctions.clone(),
            paved_discs,
            samples,
            junction_spacing,
        };
        let nodes: Vec<_> = roads
            .samples
            .iter()
            .filter(|sample| sample.is_node)
            .map(|node| ReservedDisc { centre: node.pose.at, radius: node.half_width })
            .collect();
        for ReservedDisc { centre, radius } in nodes.into_iter().chain(reserved) {
            roads.tree.within(centre, radius + junction_spacing, |near| {
                roads.samples[near as usize].allows_junction = false
            });
        }
        roads
    }

    /// The nearest road sample, and the metres to it.
    #[inline]
    pub fn nearest(&self, at: DVec2) -> Option<(u32, f64)> {
        self.tree.nearest(at, self.samples.len())
    }

    /// The nearest sample that is not part of a barrier.
    pub fn nearest_paved(&self, at: DVec2) -> Option<u32> {
        self.tree.nearest(at, self.paved).map(|(index, _)| index)
    }

    /// If a road ends at a sample and meets nothing, the pose in which it would go on.
    pub fn free_end(&self, index: u32) -> Option<Pose> {
        let end = self.sample(index);
        let &[before] = &end.links[..] else { return None };
        let is_start = (self.sample(before).pose.at - end.pose.at).dot(end.pose.direction) > 0.0;
        end.is_node.then(|| if is_start { end.pose.reversed() } else { end.pose })
    }

    /// The road sample with that number.
    #[inline]
    pub fn sample(&self, index: u32) -> &RoadSample {
        &self.samples[index as usize]
    }

    /// Metres that a new road can go from a point before it is too close to another: negative if it is already.
    #[inline]
    pub fn clearance_left(&self, at: DVec2) -> f64 {
        let Some((index, distance)) = self.nearest(at) else { return f64::INFINITY };
        let clearance_left = distance - self.sample(index).half_width - self.clearance;
        // A wider road may lie just beyond the nearest.
        clearance_left.min((distance - self.widest - self.clearance).max(0.0))
    }

    /// The extra cost of a new metre that runs near a road.
    #[inline]
    pub fn proximity_cost(&self, at: DVec2) -> f64 {
        if self.samples.is_empty() { 0.0 } else { self.proximity_costs.at(at) }
    }

    /// Metres of straight, `least` or more, that take a road from a pose to clear ground. On the way it may
    /// only draw away from roads at a sound angle, or cross them where a junction can stand.
    pub fn exit_length(&self, from: Pose, least: f64) -> Option<f64> {
        let mut length = least.min(2.0 * STEP);
        while length <= MAX_EXIT_LENGTH.max(least + STEP) {
            let at = from.at + from.direction * length;
            let Some((index, distance)) = self.nearest(at) else { return Some(least) };
            let sample = self.sample(index);
            if distance >= sample.half_width + self.clearance {
                // The points that are surely as clear as this one need no look of their own.
                let clear_to = length + distance - self.widest - self.clearance;
                while length < least && length + STEP <= clear_to {
                    length += STEP;
                }
                if length >= least {
                    return Some(length);
                }
            } else if distance < SHARPEST_ROUTE_SIN * length - 0.5 && !sample.can_meet(from.direction) {
                return None;
            }
            length += STEP;
        }
        None
    }

    /// Metres of straight, `least` or more, that take a road from a pose to clear ground, at any angle to the roads
    /// beside it.
    pub fn cramped_exit_length(&self, from: Pose, least: f64) -> Option<f64> {
        let mut lengths = (0..=(MAX_EXIT_LENGTH / STEP) as u32).map(|step| least + STEP * f64::from(step));
        lengths.find(|&length| self.clearance_left(from.ahead(length).at) >= 0.0)
    }

    /// Whether a straight from a place off the roads keeps off their paving, except where it can make a junction.
    pub fn is_straight_clear(&self, from: Pose, length: f64) -> bool {
        if self.clearance_left(from.at) >= length {
            return true;
        }
        let half_width = self.clearance - ROUTE_CLEARANCE;
        let is_off_roads = |kerb: DVec2| {
            let nearest = self.nearest_paved(kerb).map(|index| self.sample(index));
            nearest.is_none_or(|road| road.gap_to(kerb) >= MIN_PAVING_GAP || road.can_meet(from.direction))
        };
        // The discs are generous, so a road that starts inside one need only lead out of it.
        let is_off_disc = |&ReservedDisc { centre, radius }: &ReservedDisc| {
            let nearest = from.ahead(from.direction.dot(centre - from.at).clamp(0.0, length)).at;
            nearest.distance(centre) + NEGLIGIBLE >= from.at.distance(centre).min(radius + half_width)
        };
        let mut poses = (0..=(length / STEP) as u32).map(|step| from.ahead(STEP * f64::from(step)));
        self.paved_discs.iter().all(is_off_disc)
            && poses.all(|pose| {
                [half_width, -half_width].into_iter().all(|left| is_off_roads(pose.aside(left).at))
            })
    }

    /// Whether a short curve stays off the other roads, but for those that it leaves and joins at its ends.
    pub fn is_clear(&self, curve: &[Segment; 2]) -> bool {
        let ends = [curve[0].start.at, curve[1].end().at];
        curve.iter().flat_map(|arc| arc.steps((arc.length / SAMPLE_SPACING) as usize + 1)).all(
            |(_, Pose { at, .. })| {
                let parted = SHARPEST_ROUTE_SIN * at.distance(ends[0]).min(at.distance(ends[1])) - 1.0;
                self.nearest(at).is_none_or(|(index, distance)| {
                    distance
                        >= parted.min(self.sample(index).half_width + self.clearance - ROUTE_CLEARANCE / 2.0)
                })
            },
        )
    }

    /// The road sample that a road going straight on from a pose would join within `reach`, and the metres to it.
    pub fn ahead(&self, from: Pose, reach: f64) -> Option<(u32, f64)> {
        let meet = |index: u32| {
            let Pose { at, direction } = self.sample(index).pose;
            let length = (at - from.at).perp_dot(direction) / from.direction.perp_dot(direction);
            (0.0..reach + self.clearance + self.widest).contains(&length).then_some(length)
        };
        let guess = meet(self.nearest(from.at)?.0)?;
        let (index, _) = self.nearest(from.at + from.direction * guess)?;
        let (sample, length) =
            (self.sample(index), meet(index).filter(|_| self.sample(index).can_meet(from.direction))?);
        let back = Pose { at: from.at + from.direction * length, direction: -from.direction };
        (back.at.distance(sample.pose.at) < SAMPLE_SPACING
            && self.exit_length(back, length)? <= length + SAMPLE_SPACING)
            .then_some((index, length))
    }
}

/// A disc with room for a turning loop at each wanted end of a way, unless it is on the world's edge.
fn end_discs(
    nearby: &NearbyRoads,
    terrain: &TerrainCostGrid,
    is_wanted: fn(&EndTreatment) -> bool,
) -> impl Iterator<Item = ReservedDisc> {
    nearby.ways.iter().map(|laid| &laid.way).flat_map(move |way| {
        let ends = [way.line.start().at, way.line.end().at].into_iter().zip(&way.ends);
        let wanted = ends.filter(move |(at, end)| is_wanted(end) && terrain.to_edge(*at) > 1.0);
        wanted.map(|(centre, _)| ReservedDisc {
            centre,
            radius: TURNING_LOOP_MARGIN + way.section.max_extent(),
        })
    })
}
