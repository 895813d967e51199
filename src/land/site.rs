//! `land:site`: where to put a place.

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
const CANDIDATES: f64 = 128.0;
/// Directions in which the ground round a candidate is probed.
const SPOKES: u8 = 8;
/// The slope that a site at the rim of the search has to save to win over one at its centre.
const PULL: f64 = 0.04;
/// Metres that a site stays above the sea.
const ABOVE_SEA: f64 = 1.0;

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
    /// The most level dry point that the query allows, leaning toward `near`.
    pub fn site(&self, query: &SiteQuery) -> Option<DVec2> {
        let size = self.lattice().size();
        let near = query.near.map_or(size / 2.0, |point| point.xy);
        let within = query.within.map_or(near.max(size - near).length(), Distance::get);
        let radius = query.radius.map_or(DEFAULT_RADIUS, Length::get);
        let max_slope = query.max_slope.map_or(DEFAULT_SLOPE, Slope::get);
        let spokes: Vec<_> =
            (0..SPOKES).map(|n| DVec2::from_angle(TAU * f64::from(n) / f64::from(SPOKES))).collect();

        let (min, max) = ((near - within).max(DVec2::splat(radius)), (near + within).min(size - radius));
        let step = ((max - min).max_element() / CANDIDATES).max(self.lattice().cell);
        // Candidates are counted from `near`, so that it is one of them.
        let (first, last) = (((min - near) / step).ceil(), ((max - near) / step).floor());
        let mut sites: Vec<(f64, DVec2)> = (first.y as i64..=last.y as i64)
            .flat_map(|y| {
                (first.x as i64..=last.x as i64).map(move |x| near + DVec2::new(x as f64, y as f64) * step)
            })
            .filter(|&at| at.distance(near) <= within && self.water_level(at).is_none())
            .filter(|&at| self.sea.is_none_or(|sea| self.height(at) >= sea + ABOVE_SEA))
            .filter_map(|at| {
                let slope = self.steepest_round(at, radius, &spokes, max_slope)?;
                Some((slope + PULL * at.distance(near) / within.max(step), at))
            })
            .collect();
        sites.sort_by(|a, b| a.0.total_cmp(&b.0));
        sites.into_iter().map(|(_, at)| at).find(|&at| self.is_dry_round(at, radius))
    }

    /// Whether no sample within `radius` of a point is wet.
    pub fn is_dry_round(&self, at: DVec2, radius: f64) -> bool {
        let Some(water) = &self.water else { return true };
        let (columns, mut rows) = water.lattice.window(Bounds::round(at, radius));
        rows.all(|row| {
            let mut samples = columns.clone().zip(&water.row(row)[columns.clone()]);
            samples.all(|(column, &level)| {
                level == DRY || water.lattice.position(column, row).distance(at) > radius
            })
        })
    }

    /// The steepest slope at a point and from it to the ground round it, unless that is over `limit`.
    fn steepest_round(&self, at: DVec2, radius: f64, spokes: &[DVec2], limit: f64) -> Option<f64> {
        let height = self.height(at);
        let probes = [radius, radius / 2.0].into_iter().flat_map(|reach| {
            spokes.iter().map(move |&spoke| (self.height(at + spoke * reach) - height).abs() / reach)
        });
        std::iter::once(self.slope(at))
            .chain(probes)
            .try_fold(0.0, |most, slope| (slope <= limit).then(|| slope.max(most)))
    }
}
