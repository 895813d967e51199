//! What every step of generating a district needs to know: its area, its centre and the orientation of its streets.

use std::f64::consts::FRAC_PI_2;

use glam::DVec2;

use super::centre::{CentrePoses, rounded_radius};
use super::layouts::{self, LayoutRules, StreetOrientation};
use super::spec::{DistrictSpec, OVERSHOOT};
use super::{DistrictCentre, branch_points};
use crate::base::Name;
use crate::base::geometry::{Pose, angle_between};
use crate::base::noise::Noise;
use crate::land::Land;
use crate::plan::Way;
use crate::recipe::Area;

/// Metres kept from the world's edge, so that a turning loop fits and no end is taken for a gate.
pub(super) const WORLD_MARGIN: f64 = 8.0;
/// Metres kept from the edge of the area, so that a street has lots on both sides.
const AREA_MARGIN: f64 = 20.0;

/// Metres from the area within which a road or a neighbour touches it. Nothing further off moves a street.
pub(super) const TOUCH_DISTANCE: f64 = OVERSHOOT + 20.0;
/// The wavelength of the noise that turns the streets, in blocks.
const ORIENTATION_WAVELENGTH: f64 = 7.0;
/// The wavelength of the noise that moves the edge of the built-up area, in blocks.
const EDGE_WAVELENGTH: f64 = 6.0;
/// The mean inset of the built-up area, as a share of the maximum.
const MEAN_EDGE_INSET: f64 = 0.35;
/// The margin is at most the district's radius divided by this, so that a small district keeps room for streets.
const MAX_MARGIN_DIVISOR: f64 = 8.0;
/// The inset is at most the district's radius divided by this, for the same reason.
const MAX_INSET_DIVISOR: f64 = 3.0;
/// Blocks from the centre at which blocks have exactly the size that the recipe gives.
const NOMINAL_BLOCK_DISTANCE: f64 = 4.2;
/// Blocks from the centre beyond which they get no larger. Neither depends on the area, which may be edited.
const LARGEST_BLOCK_DISTANCE: f64 = 7.0;
/// The squared share of the layout's `contour_slope` below which streets ignore the contours.
const NEGLIGIBLE_STEEPNESS: f64 = 0.01;

/// The fixed facts about one district and its site.
pub(super) struct DistrictContext<'a> {
    pub spec: &'a DistrictSpec,
    pub land: &'a Land,
    pub area: &'a Area,
    pub rules: &'static LayoutRules,
    /// The centre of the district, facing along its main axis.
    pub centre: Pose,
    /// The district's `irregularity` divided by its layout's default, which scales every random amount.
    pub irregularity: f64,
    /// Roughly the metres from the centre to the edge of the area.
    pub radius: f64,
    /// The least metres between two branch points.
    pub branch_spacing: f64,
    /// The centre before it was rounded.
    exact_centre: Pose,
    orientation_noise: Noise,
    edge_noise: Noise,
}

impl<'a> DistrictContext<'a> {
    pub fn new(spec: &'a DistrictSpec, land: &'a Land, ways: &[Way]) -> Self {
        let (rules, block) = (layouts::rules_of(spec.district.layout), spec.block.max_element());
        let irregularity = spec.district.irregularity.map_or(rules.irregularity, |share| share.get());
        let centre = CentrePoses::of(spec, ways);
        Self {
            spec,
            land,
            area: &spec.district.area,
            rules,
            centre: centre.rounded,
            exact_centre: centre.exact,
            branch_spacing: branch_points::spacing(spec),
            irregularity: irregularity / rules.irregularity,
            radius: rounded_radius(spec.bounds),
            orientation_noise: Noise::new(spec.seed.of("swirl"), ORIENTATION_WAVELENGTH * block, 1),
            edge_noise: Noise::new(spec.seed.of("fray"), EDGE_WAVELENGTH * block, 1),
        }
    }

    /// Its centre, and a point in each block that is to have a square.
    pub fn district_centre(&self) -> DistrictCentre {
        let offsets = self.rules.squares.iter().filter(|_| !self.spec.has_square);
        let squares = offsets.map(|offset| self.exact_centre.aside(offset.y).ahead(offset.x).at).collect();
        DistrictCentre { centre: self.centre.at, axis: self.centre.direction, squares }
    }

    /// The name of one of the district's things, from what it is and where: `centre/lane@412,388`.
    pub fn name_at(&self, what: &str, place: DVec2) -> Name {
        format!("{}/{what}@{},{}", self.spec.name, place.x.round() as i64, place.y.round() as i64).into()
    }

    /// The corners of the district's bounding box, as metres ahead of a pose and to its left.
    pub fn corners_in_frame(&self, frame: Pose) -> [DVec2; 4] {
        let (min, max) = (self.spec.bounds.min, self.spec.bounds.max);
        [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)]
            .map(|corner| DVec2::new(frame.direction.dot(corner - frame.at), frame.lateral_offset(corner)))
    }

    pub fn blocks_from_centre(&self, point: DVec2) -> f64 {
        point.distance(self.centre.at) / self.spec.block.max_element()
    }

    /// Whether streets run in rings and spokes round the centre.
    pub fn is_concentric(&self) -> bool {
        match self.rules.orientation {
            StreetOrientation::Parallel => false,
            StreetOrientation::Concentric => true,
            StreetOrientation::ConcentricByDefault => self.spec.district.angle.is_none(),
        }
    }

    /// Whether its layout has a ring round the centre, which then goes round a square there.
    pub fn has_inner_ring(&self) -> bool {
        self.rules.is_planned() && self.is_concentric()
    }

    /// Metres from a street at this pose to the next parallel one.
    pub fn street_spacing(&self, pose: Pose) -> f64 {
        let along = pose.direction.dot(self.centre.direction).powi(2);
        let size_at = |blocks: f64| {
            1.0 + (self.rules.edge_block_scale - 1.0) * (blocks / LARGEST_BLOCK_DISTANCE).min(1.0)
        };
        let scale = size_at(self.blocks_from_centre(pose.at)) / size_at(NOMINAL_BLOCK_DISTANCE);
        (self.spec.block.y * along + self.spec.block.x * (1.0 - along)) * scale
    }

    /// Whether a disc lies inside the world, with the margin to spare.
    pub fn is_in_world(&self, point: DVec2, radius: f64) -> bool {
        point.min(self.land.lattice().size() - point).min_element() >= radius + WORLD_MARGIN
    }

    /// Whether a point is in the built-up area, which minor streets keep to. Noise insets its edge from the area's.
    pub fn is_built_up(&self, point: DVec2) -> bool {
        let inside = self.area.depth(point);
        let depth = inside - AREA_MARGIN.min(self.radius / MAX_MARGIN_DIVISOR);
        let max_inset = (self.rules.max_edge_inset * self.spec.block.min_element() * self.irregularity)
            .min(self.radius / MAX_INSET_DIVISOR);
        // There is no inset beside another district, so that the two meet.
        let abuts = |other: &Area| inside >= 0.0 && other.depth(point) + inside >= -OVERSHOOT;
        depth >= max_inset
            || depth >= max_inset * (MEAN_EDGE_INSET + self.edge_noise.at(point)).max(0.0)
            || self.spec.neighbours.iter().any(abuts)
    }

    /// Radians to turn from `pose` to follow the orientation field: a cross field, with four directions at right
    /// angles at each point, which blends into the contours on a slope.
    pub fn turn_to_field(&self, pose: Pose) -> f64 {
        let outward = pose.at - self.centre.at;
        let is_concentric = self.is_concentric() && outward.length() > self.spec.block.x;
        let axis = if is_concentric { outward } else { self.centre.direction };
        let noise = self.rules.orientation_noise * self.irregularity * self.orientation_noise.at(pose.at);
        let turn = modulo_right_angle(angle_between(pose.direction, axis) + noise);
        let gradient = self.gradient(pose.at);
        let steepness = gradient.length_squared() / self.rules.contour_slope.powi(2);
        if steepness < NEGLIGIBLE_STEEPNESS {
            return turn;
        }
        turn + (modulo_right_angle(angle_between(pose.direction, gradient)) - turn) * steepness
            / (1.0 + steepness)
    }
}

/// The smallest turn that differs from `angle` by whole right angles.
fn modulo_right_angle(angle: f64) -> f64 {
    angle - FRAC_PI_2 * (angle / FRAC_PI_2).round()
}
