//! Points on the surface of a road, and the stations at which its mesh needs them.

use std::ops::Range;

use glam::DVec3;

use crate::bake::RoadIndex;
use crate::base::geometry::{NEGLIGIBLE, Pose};
use crate::pipeline::Town;
use crate::scene::markings::Stripe;

/// Metres by which the mesh of a carriageway may miss its surface.
const MAX_HEIGHT_ERROR: f64 = 0.005;
/// Metres between stations, below which no more are added.
const MIN_STATION_SPACING: f64 = 0.5;

/// Metres along a road's line, and the pose there.
pub(super) type MeshStation = (f64, Pose);

/// The surface of one road, in three dimensions.
#[derive(Clone, Copy)]
pub(super) struct RoadSurface<'a> {
    pub town: &'a Town,
    pub road: RoadIndex,
}

impl RoadSurface<'_> {
    /// The point some metres to the left of a station.
    pub fn point(self, (along, pose): MeshStation, left: f64) -> DVec3 {
        pose.aside(left).at.extend(self.town.profile.road_height(self.road, along, left))
    }

    /// Enough stations over part of the road for flat triangles to follow it.
    pub fn stations(self, part: Range<f64>) -> Vec<MeshStation> {
        let Town { network, profile, .. } = self.town;
        let inner =
            profile.breaks(network, self.road).into_iter().filter(|&at| part.start < at && at < part.end);
        let mut distances = vec![part.start];
        for end in inner.chain([part.end]) {
            self.subdivide(distances[distances.len() - 1], end, &mut distances);
        }
        let mut pieces = network.roads[self.road].line.pieces().peekable();
        let mut piece = pieces.next();
        let station = |along: f64| {
            while let Some(next) = pieces.next_if(|(start, _)| *start <= along) {
                piece = Some(next);
            }
            piece.map(|(start, segment)| (along, segment.pose_at(along - start)))
        };
        distances.into_iter().filter_map(station).collect()
    }

    /// Resamples a stripe at the carriageway's stations, so that the two meshes bend at the same places. A shape
    /// whose width varies, such as an arrow, needs its own corners and keeps them.
    pub fn resample(self, Stripe(pairs): Stripe, stations: &[MeshStation]) -> Vec<[DVec3; 2]> {
        let [first, .., last] = pairs[..] else { return pairs };
        let width = |[right, left]: [DVec3; 2]| right.truncate().distance(left.truncate());
        if pairs.iter().any(|&pair| (width(pair) - width(first)).abs() > NEGLIGIBLE) {
            return pairs;
        }
        let line = &self.town.network.roads[self.road].line;
        let [start, end] = [first, last].map(|[right, _]| line.project(right.truncate()));
        let offsets = first.map(|edge| start.pose.lateral_offset(edge.truncate()));
        // One that moves sideways in a taper keeps its own as well.
        if (end.pose.lateral_offset(last[0].truncate()) - offsets[0]).abs() > MAX_HEIGHT_ERROR {
            return pairs;
        }
        let after = &stations[stations.partition_point(|(along, _)| *along <= start.along + NEGLIGIBLE)..];
        let between = after.iter().take_while(|(along, _)| *along < end.along - NEGLIGIBLE);
        let inner = between.map(|&station| offsets.map(|left| self.point(station, left)));
        [first].into_iter().chain(inner).chain([last]).collect()
    }

    /// Bisects an interval until its triangles are close to the surface, and appends the end of each part.
    fn subdivide(self, start: f64, end: f64, distances: &mut Vec<f64>) {
        let middle = start.midpoint(end);
        let section = self.town.network.roads[self.road].section.at(middle);
        let carriageway = section.lanes().iter().filter(|lane| !lane.kind.is_raised());
        let widest_lane = carriageway.map(|lane| lane.width).fold(0.0, f64::max);
        let height = |along: f64, left: f64| self.town.profile.road_height(self.road, along, left);
        let sag = |left| (height(start, left).midpoint(height(end, left)) - height(middle, left)).abs();
        let cross_rise = |along| height(along, widest_lane) - height(along, 0.0);
        // Two triangles miss the middle of a twisted quad by a quarter of its twist.
        let twist = (cross_rise(start) - cross_rise(end)).abs();
        let error = sag(section.max_kerb()).max(sag(-section.max_kerb())) + twist / 4.0;
        if error > MAX_HEIGHT_ERROR && end - start > 2.0 * MIN_STATION_SPACING {
            self.subdivide(start, middle, distances);
            self.subdivide(middle, end, distances);
        } else {
            distances.push(end);
        }
    }
}
