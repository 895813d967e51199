//! The place that a district grows in: its area, its centre, and the grain that its streets follow.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::DVec2;

use super::rules::{self, Rules};
use super::spec::{DistrictSpec, OVERSHOOT};
use crate::base::geometry::{Pose, angle_between, polygon};
use crate::base::noise::Noise;
use crate::land::Land;
use crate::plan::Way;
use crate::recipe::{Area, Layout};

/// Metres kept from the world's edge, so that a turning loop fits and no end is taken for a gate.
pub(super) const WORLD_MARGIN: f64 = 8.0;
/// Metres kept from the edge of the area, so that a street has lots on both sides.
const AREA_MARGIN: f64 = 20.0;

/// Metres from the area within which a road or a neighbour touches it. Nothing further off moves a street.
pub(super) const TOUCHING: f64 = OVERSHOOT + 20.0;

/// The place that a district grows in.
pub(super) struct Setting<'a> {
    pub spec: &'a DistrictSpec,
    pub land: &'a Land,
    pub area: &'a Area,
    pub rules: &'static Rules,
    /// The heart of the district, facing along its streets.
    pub centre: Pose,
    /// The district's `irregularity` over its layout's default.
    pub unrest: f64,
    /// Metres from the centre to the rim.
    pub radius: f64,
    swirl: Noise,
    fray: Noise,
}

impl<'a> Setting<'a> {
    pub fn new(spec: &'a DistrictSpec, land: &'a Land, ways: &[Way]) -> Self {
        let (rules, block) = (rules::of(spec.district.layout), spec.block.max_element());
        let irregularity = spec.district.irregularity.map_or(rules.irregularity, |share| share.get());
        Self {
            spec,
            land,
            area: &spec.district.area,
            rules,
            centre: centre(spec, ways),
            unrest: irregularity / rules.irregularity,
            radius: (spec.bounds.max - spec.bounds.min).element_sum() / 4.0,
            swirl: Noise::new(spec.seed.of("swirl"), 7.0 * block, 1),
            fray: Noise::new(spec.seed.of("fray"), 6.0 * block, 1),
        }
    }

    /// 0 at the centre and 1 at the rim.
    pub fn remoteness(&self, point: DVec2) -> f64 {
        (point.distance(self.centre.at) / self.radius).min(1.0)
    }

    /// Metres from a street that runs this way to the next one alongside.
    pub fn block(&self, pose: Pose) -> f64 {
        let along = pose.direction.dot(self.centre.direction).powi(2);
        let spread = self.rules.spread;
        let growth = (1.0 + (spread - 1.0) * self.remoteness(pose.at)) / (1.0 + (spread - 1.0) * 0.6);
        (self.spec.block.y * along + self.spec.block.x * (1.0 - along)) * growth
    }

    /// Whether a disc lies inside the world, with the margin to spare.
    pub fn is_in_world(&self, point: DVec2, radius: f64) -> bool {
        point.min(self.land.lattice().size() - point).min_element() >= radius + WORLD_MARGIN
    }

    /// Whether a point is inside the ragged outline that the small streets keep to.
    pub fn is_in_town(&self, point: DVec2) -> bool {
        let inside = self.area.depth(point);
        let depth = inside - AREA_MARGIN.min(self.radius / 8.0);
        let most = (self.rules.fray * self.spec.block.min_element() * self.unrest).min(self.radius / 3.0);
        // Toward a neighbour there is no countryside to fray into.
        let abuts = |other: &Area| inside >= 0.0 && other.depth(point) + inside >= -OVERSHOOT;
        depth >= most
            || depth >= most * (0.35 + self.fray.at(point)).max(0.0)
            || self.spec.neighbours.iter().any(abuts)
    }

    /// Radians to turn from `pose` to lie with the grain, which runs four ways at every point.
    pub fn turn_to_grain(&self, pose: Pose) -> f64 {
        let outward = pose.at - self.centre.at;
        let is_free = self.spec.district.angle.is_none() || self.spec.district.layout == Layout::Radial;
        let is_concentric = self.rules.is_concentric && is_free && outward.length() > self.spec.block.x;
        let grain = if is_concentric { outward } else { self.centre.direction };
        let swirl = self.rules.swirl * self.unrest * self.swirl.at(pose.at);
        let turn = quarter_turn(angle_between(pose.direction, grain) + swirl);
        let gradient = self.gradient(pose.at);
        let steepness = gradient.length_squared() / self.rules.contour_slope.powi(2);
        if steepness < 0.01 {
            return turn;
        }
        turn + (quarter_turn(angle_between(pose.direction, gradient)) - turn) * steepness / (1.0 + steepness)
    }
}

/// The least turn that is the same as `angle` but for whole right angles.
fn quarter_turn(angle: f64) -> f64 {
    angle - FRAC_PI_2 * (angle / FRAC_PI_2).round()
}

/// The middle of the area, drawn onto the best road that passes near it.
fn centre(spec: &DistrictSpec, ways: &[Way]) -> Pose {
    let area = &spec.district.area;
    let middle = Some(area.middle()).filter(|&at| spec.bounds.contains(at)).unwrap_or(spec.bounds.centre());
    let reach = area.depth(middle) / 2.0;
    let roads =
        ways.iter().map(|way| (way, way.line.project(middle))).filter(|(_, foot)| foot.distance < reach);
    let road =
        roads.max_by(|a, b| a.0.class.rank.cmp(&b.0.class.rank).then(b.1.distance.total_cmp(&a.1.distance)));
    let pose = road.map_or_else(
        || Pose { at: middle, direction: lie_of(spec) },
        |(way, foot)| {
            let chord = way.line.pose_at(foot.along + reach).at - way.line.pose_at(foot.along - reach).at;
            Pose { at: foot.pose.at, direction: chord.normalize_or(foot.pose.direction) }
        },
    );
    let given = spec.district.angle.map(|degrees| DVec2::from_angle(degrees.get().to_radians()));
    Pose { direction: given.unwrap_or(pose.direction), ..pose }
}

/// The direction of the streets where neither `angle` nor a road gives one.
fn lie_of(spec: &DistrictSpec) -> DVec2 {
    match &spec.district.area {
        Area::Polygon(corners) => {
            let longest =
                polygon::edges(corners).map(|(a, b)| b - a).max_by(|a, b| a.length().total_cmp(&b.length()));
            let side = longest.unwrap_or(DVec2::X).normalize();
            // `block = { w, h }` is read on the map, so the more level of the two axes comes first.
            if side.x.abs() >= side.y.abs() { side } else { side.perp() }
        }
        Area::Circle { .. } if rules::of(spec.district.layout).is_planned => DVec2::X,
        Area::Circle { .. } => DVec2::from_angle(TAU * spec.seed.of("lie").unit()),
    }
}
