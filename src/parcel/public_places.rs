//! The public places of a district: its square, the landmark beside it, and blocks left as parks.

use glam::DVec2;

use super::building::{self, DevelopedLot, VacantLot};
use super::divider::{FaceDivider, ZonedFrontage};
use super::face::NetworkFace;
use super::parcels::Mass;
use super::style::{Landmark, PublicLot, STYLES};
use super::zone::ROW_SEED_SQUARE;
use crate::base::geometry::Pose;
use crate::base::geometry::polygon::{self, IndexedPolygon};

/// Square metres up to which a block is only a traffic island, and gets no lot.
const MAX_ISLAND_AREA: f64 = 25.0;
/// Metres between the corners and edges of a whole-block lot, so that rounding cannot make it cross itself.
const MIN_CLEARANCE: f64 = 0.002;
/// Metres behind the kerb of the point that names a whole-block lot.
const ID_DEPTH: f64 = 1.0;
/// Metres from its ideal place within which a public lot is looked for.
const SEARCH_RADIUS: f64 = 90.0;
/// Metres along a frontage between the places that are tried.
const SEARCH_STEP: f64 = 2.0;
/// The share of a public lot's frontage that has to fit on each side of its middle.
const MIN_HALF_FRONTAGE: f64 = 0.4;
/// The share of its area that a public lot has to keep once it is cut to fit.
const MIN_AREA_SHARE: f64 = 0.78;

impl FaceDivider<'_> {
    /// The whole block as one lot with no building, if it is to be a square, a park or the zone's only use.
    pub fn whole_block(
        &self,
        face: &NetworkFace,
        sides: &[ZonedFrontage],
        has_square: bool,
    ) -> Option<DevelopedLot> {
        let (side, [ring]) = (sides.first()?, &face.rings[..]) else { return None };
        let (zone, outline, area) = (side.zone, &ring.points, polygon::signed_area(&ring.points));
        let middle = side.range.start.midpoint(side.range.end);
        let (inside, park) = (side.frontage.behind(middle, ID_DEPTH), &STYLES.park);
        let is_park = || {
            let share = if area < park.small_area { park.small_share } else { park.share };
            zone.keys.uses.is_none()
                && area <= zone.style.max_park_area
                && zone.seed.of("parks").around(inside, ROW_SEED_SQUARE).unit() < share
        };
        let usage = match building::sole_open_use(&zone.keys) {
            Some(usage) => usage,
            None if has_square && area <= zone.style.max_square_area => &STYLES.square.usage,
            None if !has_square && is_park() => &park.usage,
            None => return None,
        };
        let shape: IndexedPolygon = face.is_block.then(|| outline.iter().copied().collect())?;
        let is_usable = area > MAX_ISLAND_AREA
            && sides.iter().all(|other| std::ptr::eq(other.zone, zone))
            && outline.iter().all(|&corner| zone.area.contains(corner))
            && !super::is_wet(self.land, outline, 0.0)
            && shape.self_intersection().is_none()
            && shape.has_clearance(MIN_CLEARANCE);
        is_usable.then(|| {
            let places = [side.frontage.point(middle), inside];
            DevelopedLot::open(zone, places, side.frontage.road(middle), usage.into(), outline)
        })
    }

    /// Adds a square on the frontage nearest to a point, and a landmark beside it.
    pub fn add_square(&mut self, sides: &[ZonedFrontage], near: DVec2) {
        let Some(square) = self.take_nearest(sides, near, near, &STYLES.square) else { return };
        self.lots.push(square.used_as(STYLES.square.usage.as_str().into()));
        let keys = &square.zone.keys;
        if keys.uses.is_some() || keys.storeys.is_some() || !building::is_wanted(keys) {
            return;
        }
        let Landmark { ref lot, ref footprint, height, storeys, roof } = STYLES.landmark;
        if let Some(site) = self.take_nearest(sides, near, square.front.at, lot) {
            let footprint = site.fit_footprint(footprint, site.zone.seed, self.land);
            let building = footprint.map(|footprint| Mass { footprint, height, storeys, roof });
            self.lots.push(site.used_as(lot.usage.as_str().into()).with(building));
        }
    }

    /// Takes the lot of this size that is nearest to a point, in the district that has `square`.
    fn take_nearest<'a>(
        &mut self,
        sides: &[ZonedFrontage<'a>],
        square: DVec2,
        near: DVec2,
        size: &PublicLot,
    ) -> Option<VacantLot<'a>> {
        let margin = MIN_HALF_FRONTAGE * size.frontage;
        let places = sides.iter().filter(|side| side.zone.squares.contains(&square)).flat_map(|side| {
            let stations = (0..).map(move |step| side.range.start + margin + SEARCH_STEP * f64::from(step));
            let stations = stations.take_while(move |&along| along <= side.range.end - margin);
            stations.map(move |along| (side.frontage.point(along).distance(near), side, along))
        });
        let mut places: Vec<_> = places.filter(|(distance, ..)| *distance < SEARCH_RADIUS).collect();
        places.sort_by(|a, b| a.0.total_cmp(&b.0));
        places.into_iter().find_map(|(_, side, along)| self.take_at(side, along, size))
    }

    /// Takes a lot of about this size, centred at a place on a frontage.
    fn take_at<'a>(
        &mut self,
        side: &ZonedFrontage<'a>,
        along: f64,
        size: &PublicLot,
    ) -> Option<VacantLot<'a>> {
        let (zone, half) = (side.zone, size.frontage / 2.0);
        let range = (along - half).max(side.range.start)..(along + half).min(side.range.end);
        let request = side.request(&range, size.depth);
        let min_area = MIN_AREA_SHARE * size.frontage * size.depth;
        let outline = self.cutter.cut(&request, zone).filter(|outline| outline.area() > min_area)?;
        self.cutter.take(&outline);
        let (rank, front) =
            (self.rank(side, along), Pose { at: side.frontage.point(along), ..request.front() });
        Some(VacantLot {
            zone,
            form: zone.form(front.at, rank),
            outline,
            front,
            road: side.frontage.road(along),
            rank,
        })
    }
}
