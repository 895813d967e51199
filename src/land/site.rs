//! `land:site`: a grid search for dry, level ground.

use std::f64::consts::TAU;

use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{DRY, Land};
use crate::base::geometry::Bounds;
use crate::recipe::{Distance, Length, Point, Slope};

const DEFAULT_RADIUS: f64 = 10.0;
const DEFAULT_SLOPE: f64 = 0.1;
/// The most candidates along each side of the search.
const MAX_CANDIDATES: f64 = 128.0;
/// Directions in which the ground round a candidate is probed.
const PROBE_DIRECTIONS: u8 = 8;
/// The penalty, in units of slope, for lying at the edge of the search and not at its centre.
const DISTANCE_PENALTY: f64 = 0.04;
/// Metres that a site stays above the sea.
const SEA_CLEARANCE: f64 = 1.0;

/// Finds the best dry, level point, or nil.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SiteQuery {
    /// Where to look. Default: the middle of the world.
    pub near: Option<Point>,
    /// Metres from `near` to look. Default: the whole world.
    pub within: Option<Distance>,
    /// Metres round the point that have to be dry, level and inside the world. Default 10.
    pub radius: Option<Length>,
    /// The steepest ground allowed there, as rise over run from the point. Default 0.1.
    pub max_slope: Option<Slope>,
}

impl Land {
    /// The most level dry point that the query allows, preferring those close to `near`.
    pub fn site(&self, query: &SiteQuery) -> Option<DVec2> {
        let size = self.lattice().size();
        let near = query.near.map_or(size / 2.0, |point| point.xy);
        let within = query.within.map_or(near.max(size - near).length(), Distance::get);
        let radius = query.radius.map_or(DEFAULT_RADIUS, Length::get);
        let max_slope = query.max_slope.map_or(DEFAULT_SLOPE, Slope::get);
        let directions: Vec<_> = (0..PROBE_DIRECTIONS)
            .map(|n| DVec2::from_angle(TAU * f64::from(n) / f64::from(PROBE_DIRECTIONS)))
            .collect();

        let (min, max) = ((near - within).max(DVec2::splat(radius)), (near + within).min(size - radius));
        let step = ((max - min).max_element() / MAX_CANDIDATES).max(self.lattice().cell);
        // Candidates are counted from `near`, so that it is one of them.
        let (first, last) = (((min - near) / step).ceil(), ((max - near) / step).floor());
        let mut sites: Vec<(f64, DVec2)> = (first.y as i64..=last.y as i64)
            .flat_map(|y| {
                (first.x as i64..=last.x as i64).map(move |x| near + DVec2::new(x as f64, y as f64) * step)
            })
            .filter(|&at| at.distance(near) <= within && self.water_level(at).is_none())
            .filter(|&at| self.sea.is_none_or(|sea| self.height(at) >= sea + SEA_CLEARANCE))
            .filter_map(|at| {
                let slope = self.max_slope_around(at, radius, &directions, max_slope)?;
                Some((slope + DISTANCE_PENALTY * at.distance(near) / within.max(step), at))
            })
            .collect();
        sites.sort_by(|a, b| a.0.total_cmp(&b.0));
        sites.into_iter().map(|(_, at)| at).find(|&at| self.is_dry_round(at, radius))
    }

    /// Whether no sample within `radius` of a point is wet.
    pub fn is_dry_round(&self, at: DVec2, radius: f64) -> bool {
        self.wet_samples(Bounds::round(at, radius)).all(|sample| sample.distance(at) > radius)
    }

    /// The position of each wet sample in a box.
    pub(crate) fn wet_samples(&self, bounds: Bounds) -> impl Iterator<Item = DVec2> {
        self.water.iter().flat_map(move |water| {
            let (columns, rows) = water.lattice.window(bounds);
            rows.flat_map(move |row| {
                let samples = columns.clone().zip(&water.row(row)[columns.clone()]);
                samples
                    .filter(|(_, level)| **level != DRY)
                    .map(move |(column, _)| water.lattice.position(column, row))
            })
        })
    }

    /// The steepest slope at a point and from it to the ground round it, unless that is over `limit`.
    fn max_slope_around(&self, at: DVec2, radius: f64, directions: &[DVec2], limit: f64) -> Option<f64> {
        let height = self.height(at);
        let probes = [radius, radius / 2.0].into_iter().flat_map(|distance| {
            directions
                .iter()
                .map(move |&direction| (self.height(at + direction * distance) - height).abs() / distance)
        });
        std::iter::once(self.slope(at))
            .chain(probes)
            .try_fold(0.0, |max, slope| (slope <= limit).then(|| slope.max(max)))
    }
}
