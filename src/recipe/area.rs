//! Parts of the world.

use std::f64::consts::TAU;

use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Length, Point};
use crate::base::geometry::Bounds;
use crate::base::geometry::polygon::{self, IndexedPolygon};
use crate::base::{Failure, Result, limits};

/// Square metres under which a polygon is empty.
const MIN_AREA: f64 = 0.01;
/// Sides of the polygon that stands for a circle.
const ROUND_SIDES: u32 = 96;

/// `{ at = point, radius = r }`, `{ min = point, max = point }` or `{ polygon = { point, ... } }`.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "AreaKeys")]
#[schemars(with = "AreaKeys")]
pub enum Area {
    /// A disc.
    Circle {
        /// Its centre.
        at: DVec2,
        /// Its radius.
        radius: f64,
    },
    /// A simple polygon, anticlockwise.
    Polygon(IndexedPolygon),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AreaKeys {
    /// The centre of a circle.
    at: Option<Point>,
    /// The radius of a circle.
    radius: Option<Length>,
    /// The south-west corner of a rectangle.
    min: Option<Point>,
    /// The north-east corner of a rectangle.
    max: Option<Point>,
    /// The corners of a polygon, in order.
    polygon: Option<Vec<Point>>,
}

impl TryFrom<AreaKeys> for Area {
    type Error = Failure;

    fn try_from(keys: AreaKeys) -> Result<Self> {
        match (keys.at, keys.radius, keys.min, keys.max, keys.polygon) {
            (Some(at), Some(radius), None, None, None) => Ok(Self::circle(at, radius)),
            (None, None, Some(min), Some(max), None) => Self::rectangle(min.xy, max.xy),
            (None, None, None, None, Some(corners)) => {
                Self::polygon(corners.iter().map(|point| point.xy).collect())
            }
            _ => Err(Failure::new("this is no area")
                .hint("give `at` and `radius`, or `min` and `max`, or `polygon`")),
        }
    }
}

impl Area {
    /// A disc.
    pub fn circle(at: Point, radius: Length) -> Self {
        Self::Circle { at: at.xy, radius: radius.get() }
    }

    /// A rectangle between its south-west and north-east corners.
    pub fn rectangle(min: DVec2, max: DVec2) -> Result<Self> {
        if !min.cmplt(max).all() {
            return Err(Failure::new("the area is empty").hint("put `min` south-west of `max`"));
        }
        Ok(Self::Polygon([min, min.with_x(max.x), max, max.with_x(min.x)].into_iter().collect()))
    }

    /// A polygon whose corners run either way round.
    pub fn polygon(mut corners: Vec<DVec2>) -> Result<Self> {
        if corners.len() > limits::POLYGON_CORNERS {
            return Err(Failure::over_limit("the polygon has too many corners", limits::POLYGON_CORNERS));
        }
        corners.dedup();
        if corners.len() > 1 && corners.first() == corners.last() {
            corners.pop();
        }
        let area = polygon::signed_area(&corners);
        if area < 0.0 {
            corners.reverse();
        }
        let corners: IndexedPolygon = corners.into_iter().collect();
        if let Some(at) = corners.self_intersection() {
            return Err(Failure::new(format!("the polygon crosses itself at {:.1}, {:.1}", at.x, at.y))
                .hint("list its corners in order round the area"));
        }
        if area.abs() < MIN_AREA {
            return Err(
                Failure::new("the area is empty").hint("give three or more corners that are not in line")
            );
        }
        Ok(Self::Polygon(corners))
    }

    /// Whether the point is inside.
    #[inline]
    pub fn contains(&self, point: DVec2) -> bool {
        match self {
            Self::Circle { at, radius } => at.distance_squared(point) <= radius * radius,
            Self::Polygon(corners) => corners.contains(point),
        }
    }

    /// Metres from the point to the edge: positive inside and negative outside.
    pub fn depth(&self, point: DVec2) -> f64 {
        match self {
            Self::Circle { at, radius } => radius - at.distance(point),
            Self::Polygon(corners) => {
                corners.edge_distance(point) * if self.contains(point) { 1.0 } else { -1.0 }
            }
        }
    }

    /// Its edge, anticlockwise. That of a circle has its corners on the circle.
    pub fn outline(&self) -> IndexedPolygon {
        match self {
            Self::Circle { at, radius } => (0..ROUND_SIDES)
                .map(|side| at + DVec2::from_angle(TAU * f64::from(side) / f64::from(ROUND_SIDES)) * radius)
                .collect(),
            Self::Polygon(corners) => corners.clone(),
        }
    }

    /// The smallest box that holds it.
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Circle { at, radius } => Bounds::of([*at]).grown(*radius),
            Self::Polygon(corners) => Bounds::of(corners.iter().copied()),
        }
    }

    /// A point well inside, even when the area is concave.
    pub fn middle(&self) -> DVec2 {
        const PROBES: i32 = 12;
        const CENTRE_BIAS: f64 = 0.01;
        let bounds = self.bounds();
        let step = (bounds.max - bounds.min) / f64::from(2 * PROBES);
        let probes = (-PROBES..=PROBES)
            .flat_map(|x| (-PROBES..=PROBES).map(move |y| DVec2::new(x.into(), y.into()) * step));
        // A slight preference for the centre breaks ties, as along the spine of a rectangle.
        let scored =
            probes.map(|shift| (self.depth(bounds.centre() + shift) - CENTRE_BIAS * shift.length(), shift));
        bounds.centre() + scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(DVec2::ZERO, |(_, shift)| shift)
    }
}
