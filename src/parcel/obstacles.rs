//! Polygons that lots have to keep off, and what is left of a lot without them.

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use super::parcels::to_millimetres;
use crate::base::geometry::polygon::{self, IndexedPolygon};
use crate::base::geometry::{Bounds, BoxIndex};

/// Square metres that two outlines may share for each metre across the smaller, since their corners are rounded.
const TOUCH_PER_METRE: f64 = 0.002;
/// The most square metres that count as touching, however large the outlines are.
const MAX_TOUCH: f64 = 0.15;
/// The least square metres of a lot.
const MIN_AREA: f64 = 25.0;
/// The share of its area that a lot has to keep when it is trimmed.
const MIN_AREA_SHARE: f64 = 0.35;
/// Metres between the corners and edges of a trimmed lot, so that rounding cannot make it cross itself.
const MIN_CLEARANCE: f64 = 0.002;

/// Anticlockwise outlines, each with a label, found by where they lie.
pub(super) struct Obstacles<'a, T> {
    outlines: Vec<(&'a [DVec2], T)>,
    index: BoxIndex,
}

impl<'a, T> FromIterator<(&'a [DVec2], T)> for Obstacles<'a, T> {
    fn from_iter<I: IntoIterator<Item = (&'a [DVec2], T)>>(outlines: I) -> Self {
        let outlines: Vec<_> = outlines.into_iter().collect();
        Self {
            index: BoxIndex::new(outlines.iter().map(|(outline, _)| Bounds::of(outline.iter().copied()))),
            outlines,
        }
    }
}

impl<'a, T> Obstacles<'a, T> {
    pub fn is_empty(&self) -> bool {
        self.outlines.is_empty()
    }

    /// Those whose boxes touch a box.
    pub fn near(&self, bounds: Bounds) -> impl Iterator<Item = &(&'a [DVec2], T)> {
        self.index.touching(bounds).map(|number| &self.outlines[number])
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.near(Bounds::round(point, 0.0)).any(|(outline, _)| polygon::contains(outline, point))
    }

    /// Those that do more than touch an outline.
    pub fn overlapping(&self, outline: &[DVec2]) -> impl Iterator<Item = &(&'a [DVec2], T)> {
        let bounds = Bounds::of(outline.iter().copied());
        let touch = (TOUCH_PER_METRE * (bounds.max - bounds.min).length()).min(MAX_TOUCH);
        self.near(bounds).filter(move |(other, _)| {
            // The second is cut into triangles, so it should be the one with fewer corners.
            let [first, second] =
                if other.len() > outline.len() { [*other, outline] } else { [outline, *other] };
            polygon::shared_area(first, second) > touch
        })
    }
}

/// The largest part of a lot that lies outside some outlines, if it is still a lot and holds its whole building.
pub(super) fn trim(lot: &[DVec2], building: Option<&[DVec2]>, outlines: &[&[DVec2]]) -> Option<Vec<DVec2>> {
    /// Square metres of a building that may lie outside by rounding.
    const MAX_OVERHANG: f64 = 0.01;
    let path = |outline: &[DVec2]| outline.iter().map(|corner| corner.to_array()).collect::<Vec<_>>();
    let outlines: Vec<Vec<[f64; 2]>> = outlines.iter().map(|outline| path(outline)).collect();
    let parts = path(lot).overlay(&outlines, OverlayRule::Difference, FillRule::NonZero);
    let without_holes = parts.into_iter().filter_map(|rings| <[_; 1]>::try_from(rings).ok());
    let parts = without_holes
        .map(|[ring]| ring.into_iter().map(|corner| to_millimetres(corner.into())).collect::<Vec<_>>());
    let mut part = parts.max_by(|a, b| polygon::signed_area(a).total_cmp(&polygon::signed_area(b)))?;
    part.dedup();
    let shape: IndexedPolygon = part.iter().copied().collect();
    let is_lot = polygon::signed_area(&part) >= MIN_AREA.max(MIN_AREA_SHARE * polygon::signed_area(lot))
        && shape.self_intersection().is_none()
        && shape.has_clearance(MIN_CLEARANCE)
        && building.is_none_or(|walls| {
            polygon::shared_area(&part, walls) > polygon::signed_area(walls) - MAX_OVERHANG
        });
    is_lot.then_some(part)
}
