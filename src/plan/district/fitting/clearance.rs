//! Finds where a street runs too near to a road or a street that outranks it, other than at a junction of the two.

use std::ops::Range;

use glam::DVec2;

use super::FittingSite;
use super::joint_network::JointNetwork;
use crate::base::geometry::Bounds;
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
    at: DVec2,
    half_width: f64,
    /// The way's number in the [`JointNetwork`].
    way: u32,
    precedence: Precedence,
}

/// The paving that the district's streets have to keep clear of.
pub(super) struct RoadClearance<'a> {
    site: &'a FittingSite<'a>,
    network: &'a JointNetwork,
    /// The stations of each street before it was extended.
    cores: &'a [Range<f64>],
    points: SpatialHash<PavedPoint>,
}

impl<'a> RoadClearance<'a> {
    pub fn new(
        site: &'a FittingSite<'a>,
        network: &'a JointNetwork,
        streets: &[Way],
        cores: &'a [Range<f64>],
    ) -> Self {
        let mut clearance = Self { site, network, cores, points: SpatialHash::new(SQUARE) };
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
            if !way.line.bounds().overlaps(reach) {
                continue;
            }
            for sample in way.samples().filter(|sample| reach.contains(sample.pose.at)) {
                let half_width = way.section.at(sample.station() - way.stations().start).max_extent();
                let precedence = clearance.precedence(number, way, &sample);
                let point = PavedPoint { at: sample.pose.at, half_width, way: number as u32, precedence };
                clearance.points.insert(Bounds::round(point.at, half_width), point);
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
            (other.precedence < own || own == Precedence::Extension)
                && other.way as usize != number
                && other.at.distance_squared(at) < needed * needed
                && !self.meet_near([number, other.way as usize], at, JUNCTION_REACH * needed)
        })?;
        let existing = (other.way as usize).checked_sub(self.cores.len());
        Some(existing.map_or(way, |number| &self.site.surroundings.ways[number]).origin.declaration.clone())
    }

    fn precedence(&self, number: usize, way: &Way, sample: &WaySample) -> Precedence {
        match self.cores.get(number) {
            None => Precedence::Existing,
            Some(core) if !core.contains(&sample.station()) => Precedence::Extension,
            Some(_) if self.site.frozen.contains(&way.name, sample.station()) => Precedence::Frozen,
            Some(_) => Precedence::Generated,
        }
    }

    /// Whether two ways have a sound junction within `reach` of a point.
    fn meet_near(&self, [own, other]: [usize; 2], at: DVec2, reach: f64) -> bool {
        let network = self.network;
        network.nodes_along(own).any(|(_, node)| {
            network.is_sound(node)
                && network.position(node).distance(at) <= reach
                && network.nodes_along(other).any(|(_, theirs)| theirs == node)
        })
    }
}
