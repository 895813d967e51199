//! The point and direction from which a district is laid out.
//!
//! Every street and every building depends on them, so they are rounded: most edits of the area, or of the road
//! through it, then leave them exactly as they were.

use std::f64::consts::TAU;

use glam::DVec2;

use super::layouts;
use super::spec::DistrictSpec;
use crate::base::geometry::{Bounds, Pose, angle_of, polygon};
use crate::plan::Way;
use crate::recipe::Area;

/// Metres to each side of the centre over which the direction of its road is taken.
const DIRECTION_REACH: f64 = 40.0;

/// Where a district's centre is, and which way its main axis runs.
#[derive(Clone, Copy)]
pub(super) struct CentrePoses {
    /// What the streets are laid out from.
    pub rounded: Pose,
    /// The same before it was rounded, which is on the road there.
    pub exact: Pose,
}

impl CentrePoses {
    /// The middle of the area, moved onto the highest-ranking road that passes near it, unless the recipe fixes them.
    pub fn of(spec: &DistrictSpec, ways: &[Way]) -> Self {
        let (area, rules) = (&spec.district.area, layouts::rules_of(spec.district.layout));
        let is_perfect = spec.district.irregularity.is_some_and(|share| share.get() == 0.0);
        let round = |value: f64, step: f64| if is_perfect { value } else { (value / step).round() * step };
        let middle = spec.centre.unwrap_or_else(|| {
            let middle = if is_perfect { area.middle() } else { rounded_middle(area) };
            if spec.bounds.contains(middle) { middle } else { spec.bounds.centre() }
        });
        let road = best_road(ways, middle, (area.depth(middle) / 2.0).max(0.0));
        let direction = road.map_or_else(|| default_axis(spec), |road| road.direction);
        let axis = DVec2::from_angle(round(angle_of(direction).to_degrees(), rules.angle_step).to_radians());
        let at = road.filter(|_| spec.centre.is_none()).map_or(middle, |road| road.at);
        let shift = DVec2::new(axis.dot(at - middle), axis.perp_dot(at - middle));
        let rounded_at = middle + axis.rotate(shift.map(|metres| round(metres, rules.centre_step)));
        let given = spec.district.angle.map(|degrees| DVec2::from_angle(degrees.get().to_radians()));
        Self {
            rounded: spec.frozen_centre.unwrap_or(Pose { at: rounded_at, direction: given.unwrap_or(axis) }),
            exact: Pose { at, direction: given.unwrap_or(direction) },
        }
    }
}

/// The place nearest to a point on the highest-ranking road within `reach` of it.
fn best_road(ways: &[Way], point: DVec2, reach: f64) -> Option<Pose> {
    let near =
        ways.iter().map(|way| (way, way.line.project(point))).filter(|(_, foot)| foot.distance < reach);
    let (way, foot) =
        near.max_by(|a, b| a.0.class.rank.cmp(&b.0.class.rank).then(b.1.distance.total_cmp(&a.1.distance)))?;
    let [behind, ahead] = [-1.0, 1.0].map(|side| way.line.pose_at(foot.along + side * DIRECTION_REACH).at);
    Some(Pose { at: foot.pose.at, direction: (ahead - behind).normalize_or(foot.pose.direction) })
}

/// The direction of the streets where neither `angle` nor a road gives one.
fn default_axis(spec: &DistrictSpec) -> DVec2 {
    match &spec.district.area {
        Area::Polygon(corners) => {
            let longest =
                polygon::edges(corners).map(|(a, b)| b - a).max_by(|a, b| a.length().total_cmp(&b.length()));
            let side = longest.unwrap_or(DVec2::X).normalize();
            // `block = { w, h }` means width and height on the map, so the axis nearer to east-west comes first.
            let axis = if side.x.abs() >= side.y.abs() { side } else { side.perp() };
            axis * axis.x.signum()
        }
        Area::Circle { .. } if layouts::rules_of(spec.district.layout).is_planned() => DVec2::X,
        Area::Circle { .. } => DVec2::from_angle(TAU * spec.seed.of("axis").unit()),
    }
}

/// The centre of a circle, or the deepest point of a polygon among those with round coordinates.
pub fn rounded_middle(area: &Area) -> DVec2 {
    /// The coarsest rounding, in metres. It is halved until it is small beside the area.
    const MAX_STEP: f64 = 100.0;
    const MIN_STEPS_TO_EDGE: f64 = 3.0;
    const MAX_HALVINGS: usize = 8;
    /// Steps to each side of the exact middle that are tried.
    const SEARCH: i32 = 3;
    /// Breaks ties, as along the spine of a rectangle.
    const CENTRE_BIAS: f64 = 0.01;
    if let Area::Circle { at, .. } = area {
        return *at;
    }
    let (middle, centre) = (area.middle(), area.bounds().centre());
    let mut steps = std::iter::successors(Some(MAX_STEP), |step| Some(step / 2.0)).take(MAX_HALVINGS);
    let Some(step) = steps.find(|step| MIN_STEPS_TO_EDGE * step <= area.depth(middle)) else { return middle };
    let points = (-SEARCH..=SEARCH).flat_map(|x| {
        (-SEARCH..=SEARCH).map(move |y| ((middle / step).round() + DVec2::new(x.into(), y.into())) * step)
    });
    let scored = points.map(|point| (area.depth(point) - CENTRE_BIAS * point.distance(centre), point));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(middle, |(_, point)| point)
}

/// The mean metres from the middle of a box to its sides, rounded to 100 m times a power of the root of two.
pub fn rounded_radius(bounds: Bounds) -> f64 {
    const UNIT: f64 = 100.0;
    let radius = (bounds.max - bounds.min).element_sum() / 4.0;
    UNIT * libm::exp2((2.0 * libm::log2(radius / UNIT)).round() / 2.0)
}
