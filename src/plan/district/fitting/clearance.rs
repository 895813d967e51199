//! Finds where a street runs too near to a road or a street that outranks it, other than at a junction of the two.

use std::ops::Range;

use super::FittingSite;
use super::joint_network::{JointNetwork, SHARPEST_COS};
use crate::base::geometry::{Bounds, Pose};
use crate::base::{DeclarationId, SpatialHash};
use crate::plan::Way;
use crate::plan::way_parts::WaySample;

/// The least metres between the paving of two roads. Generated streets keep more, so they pass as they are.
const MIN_GAP: f64 = 3.0;
/// How far from their junction two roads may be near each other, for each metre that they have to keep apart.
const JUNCTION_REACH: f64 = 2.0;
/// Metres along the side of a square of the index.
const SQUARE: f64 = 32.0;

/// Which of two streets gives way: the later.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Existing,
    Frozen,
    Generated,
    Extension,
}

/// A point on the middle line of a way.
#[derive(Clone, Copy)]
struct PavedPoint {
    pose: Pose,
    half_width: f64,
    /// The way's number in the [`JointNetwork`].
    way: u32,
    precedence: Precedence,
}

/// The paving that the district's streets have to keep clear of.
pub(super) struct RoadClearance<'a> {
    site: &'a FittingSite<'a>,
    network: &'a JointNetwork,
    streets: &'a [Way],
    /// The stations of each street before it was extended.
    cores: &'a [Range<f64>],
    points: SpatialHash<PavedPoint>,
}

impl<'a> RoadClearance<'a> {
    pub fn new(
        site: &'a FittingSite<'a>,
        network: &'a JointNetwork,
        streets: &'a [Way],
        cores: &'a [Range<f64>],
    ) -> Self {
        let mut clearance = Self { site, network, streets, cores, points: SpatialHash::new(SQUARE) };
        let reach = streets
            .iter()
            .map(|way| way.line.bounds())
            .fold(Bounds::EMPTY, Bounds::union)
            .grown(2.0 * SQUARE);
        let is_frozen =
            |way: &Way| site.frozen.shared_length(&way.name, &way.stations()) > way.line.length() - 1.0;
        // Frozen streets do not give way to one another.
        let first = if streets.iter().all(is_frozen) { streets.len() } else { 0 };
        for (number, way) in streets.iter().chain(&site.surroundings.ways).enumerate().skip(first) {
            // A road that is shorter than half its width lies wholly within a junction.
            if !way.line.bounds().overlaps(reach) || way.line.length() < way.section.max_extent() {
                continue;
            }
            for sample in way.samples().filter(|sample| reach.contains(sample.pose.at)) {
                let half_width = way.section.at(sample.station() - way.stations().start).max_extent();
                let precedence = clearance.precedence(number, way, &sample);
                let point = PavedPoint { pose: sample.pose, half_width, way: number as u32, precedence };
                clearance.points.insert(Bounds::round(point.pose.at, half_width), point);
            }
        }
        clearance
    }

    /// What a street is too near to at a sample. `radius` is that of its paving there.
    pub fn conflict(
        &self,
        number: usize,
        way: &Way,
        sample: &WaySample,
        radius: f64,
    ) -> Option<DeclarationId> {
        let (at, own) = (sample.pose.at, self.precedence(number, way, sample));
        let other = self.points.near(Bounds::round(at, radius + MIN_GAP)).find(|other| {
            let needed = radius + other.half_width + MIN_GAP;
            // Other districts have given way to a frozen street already, or were frozen with it.
            let is_outranked = match own {
                Precedence::Frozen => self.way(*other).origin.district().is_none(),
                _ => other.precedence < own || own == Precedence::Extension,
            };
            is_outranked
                && other.way as usize != number
                && other.pose.at.distance_squared(at) < needed * needed
                && !self.is_at_junction(way, sample.pose, other, JUNCTION_REACH * needed)
        })?;
        Some(self.way(other).origin.declaration.clone())
    }

    fn way(&self, point: PavedPoint) -> &'a Way {
        let number = point.way as usize;
        self.streets.get(number).unwrap_or_else(|| &self.site.surroundings.ways[number - self.streets.len()])
    }

    fn precedence(&self, number: usize, way: &Way, sample: &WaySample) -> Precedence {
        match self.cores.get(number) {
            None => Precedence::Existing,
            Some(core) if !core.contains(&sample.station()) => Precedence::Extension,
            Some(_) if self.site.frozen.contains(&way.name, sample.station()) => Precedence::Frozen,
            Some(_) => Precedence::Generated,
        }
    }

    /// Whether a street is near another way because of a junction within `reach`: their own, or that of a street
    /// which it carries on across the other.
    fn is_at_junction(&self, street: &Way, pose: Pose, other: &PavedPoint, reach: f64) -> bool {
        let (network, way) = (self.network, self.way(*other));
        let is_across = pose.direction.dot(other.pose.direction).abs() <= SHARPEST_COS;
        let mut nodes = network.nodes_along(other.way as usize).map(|(_, node)| node);
        nodes.any(|node| {
            let has_street =
                || network.links_at(node).any(|link| link.origin == street.origin && link.name != way.name);
            network.position(node).distance(pose.at) <= reach
                && network.is_open(node)
                && (is_across && has_street() || network.meet_bluntly(node, [street, way]))
        })
    }
}
