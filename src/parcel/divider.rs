//! Divides the frontages of one face into lots. The highest-ranking streets go first, so that they get the corners.

use std::ops::Range;

use glam::DVec2;

use super::building::{DevelopedLot, VacantLot};
use super::cutter::{ANCHOR_DEPTH, LotCutter, LotRequest};
use super::face::NetworkFace;
use super::frontage::Frontage;
use super::style::{BuiltForm, MinMax};
use super::zone::{LOT_SEED_SQUARE, MIN_SIDE, ROW_SEED_SQUARE, Zone};
use crate::bake::Network;
use crate::base::geometry::Pose;
use crate::land::Land;

/// Metres between the fixed lines at which one row of lots ends and the next begins. Each row is divided by itself.
const ROW_SPACING: f64 = 64.0;
/// The fewest metres from such a line to the end of a row.
const MIN_ROW_LENGTH: f64 = 40.0;
/// The most lots that a row needs to have, when a narrow range of `frontage` makes it hard to fill exactly.
const MAX_LOTS_TO_FILL: f64 = 12.0;
/// Metres beyond which a frontage gains no precedence from its length, which a distant edit can change.
const LONG_FRONTAGE: f64 = 130.0;
/// Metres of depth that a lot needs. A block thinner than twice this has a single row.
const MIN_DEPTH: f64 = 11.0;
/// Metres from a street corner within which attached buildings leave room for the side street's own row.
const CORNER_ZONE: f64 = 16.0;
/// Metres by which the last lot of a row is extended toward the corner or the lot beyond it.
const END_EXTENSION: f64 = 9.0;
/// The steepest ground that gets a lot.
const MAX_SLOPE: f64 = 0.5;

/// A part of a frontage that lies in one zone.
#[derive(Clone)]
pub(super) struct ZonedFrontage<'a> {
    pub frontage: &'a Frontage,
    /// Metres along the frontage.
    pub range: Range<f64>,
    pub zone: &'a Zone,
}

impl<'a> ZonedFrontage<'a> {
    /// Splits frontages by zone, and sorts the parts into the order in which they get their lots.
    pub fn all(frontages: &'a [Frontage], zones: &[&'a Zone], network: &Network) -> Vec<Self> {
        /// Steps in finding a zone's edge: enough that an edit elsewhere on a road cannot move a lot by a millimetre.
        const BISECTIONS: u32 = 32;
        /// Added to a length before it is truncated, so that rounding error cannot reorder whole-metre lengths.
        const LENGTH_OFFSET: f64 = 0.37;
        let mut sides = Vec::new();
        for frontage in frontages {
            let zone_at = |along: f64| {
                let point = frontage.behind(along, ANCHOR_DEPTH);
                zones.iter().position(|zone| zone.bounds.contains(point) && zone.area.contains(point))
            };
            let parts = Frontage::split(0.0..frontage.length(), BISECTIONS, zone_at).into_iter();
            sides.extend(parts.map(|(range, zone)| Self { frontage, range, zone: zones[zone] }));
        }
        sides.sort_by_cached_key(|Self { frontage, range, .. }| {
            let rank = network.roads[frontage.road(range.start.midpoint(range.end))].class.rank;
            let (length, at) = ((range.end - range.start).min(LONG_FRONTAGE), frontage.point(range.start));
            std::cmp::Reverse((rank, (length + LENGTH_OFFSET) as u64, at.x as i64, at.y as i64))
        });
        sides
    }

    /// Metres along the frontage, from end to end of this part and at most `spacing` apart.
    pub fn stations(&self, spacing: f64) -> impl Iterator<Item = f64> + use<> {
        let (start, length) = (self.range.start, self.range.end - self.range.start);
        let steps = (length / spacing).ceil().max(1.0);
        (0..=steps as usize).map(move |step| start + length * step as f64 / steps)
    }

    /// The request for a lot along this range.
    pub fn request(&self, range: &Range<f64>, depth: f64) -> LotRequest {
        let anchor = self.frontage.behind(range.start.midpoint(range.end), ANCHOR_DEPTH);
        LotRequest { ends: [range.start, range.end].map(|along| self.frontage.pose(along)), anchor, depth }
    }
}

/// Divides one face into lots.
pub(super) struct FaceDivider<'a> {
    pub network: &'a Network,
    pub land: &'a Land,
    pub cutter: LotCutter<'a>,
    /// The lots so far.
    pub lots: Vec<DevelopedLot>,
}

impl FaceDivider<'_> {
    /// Makes the lots of a face. `square` is a point near which it is to have a square.
    pub fn divide(&mut self, face: &NetworkFace, sides: &[ZonedFrontage], square: Option<DVec2>) {
        if let Some(lot) = self.whole_block(face, sides, square.is_some()) {
            return self.lots.push(lot);
        }
        square.into_iter().for_each(|near| self.add_square(sides, near));
        sides.iter().for_each(|side| self.fill(side, |_| true));
    }

    /// Fills a frontage with rows of lots, at those metres along it that are wanted and still free.
    pub fn fill(&mut self, side: &ZonedFrontage, is_wanted: impl Fn(f64) -> bool) {
        const BISECTIONS: u32 = 15;
        let is_free = |along: f64| {
            (is_wanted(along) && !self.cutter.is_taken(side.frontage.behind(along, ANCHOR_DEPTH)))
                .then_some(())
        };
        let (spacing, min_length) = row_lengths(side.zone);
        let breaks = side.frontage.lattice_crossings(spacing, min_length.min(spacing / 2.0));
        for (free, ()) in Frontage::split(side.range.clone(), BISECTIONS, is_free) {
            let inner = breaks[breaks.partition_point(|&along| along < free.start + min_length)..].iter();
            let mut start = free.start;
            for &end in inner.take_while(|&&along| along <= free.end - min_length).chain([&free.end]) {
                self.add_row(side, start..end, [start == free.start, end == free.end]);
                start = end;
            }
        }
    }

    /// Divides a range evenly among lots of one form. `is_last` says whether the lots stop at each end of it.
    fn add_row(&mut self, side: &ZonedFrontage, range: Range<f64>, is_last: [bool; 2]) {
        /// The share of a lot that a row may be short by, when the recipe gives the frontage: rounding error.
        const EXACT_SHORTFALL: f64 = 1e-6;
        /// The same when the form gives the frontage.
        const FORM_SHORTFALL: f64 = 0.35;
        let (zone, length, middle) = (side.zone, range.end - range.start, range.start.midpoint(range.end));
        let form = zone.form(side.frontage.point(middle), self.rank(side, middle));
        let MinMax { min, max } = zone.frontage().unwrap_or(form.frontage);
        let is_exact = zone.frontage().is_some();
        let max_count = (length / min + if is_exact { EXACT_SHORTFALL } else { FORM_SHORTFALL }).floor();
        let count = (length / min.midpoint(max)).round().max((length / max).ceil()).min(max_count);
        let width = if is_exact { (length / count).min(max) } else { length / count };
        // What the lots leave over goes to an end at which they stop, and not between two rows.
        let share_before = (1.0 + f64::from(is_last[0]) - f64::from(is_last[1])) / 2.0;
        let start = range.start + (length - width * count) * share_before;
        let jitter = (width - min).min(max - width).max(0.0) / 2.0;
        let seed = zone.seed.around(side.frontage.point(middle), ROW_SEED_SQUARE);
        let boundary = |number: u64| {
            let is_inner = number > 0 && number < count as u64;
            start + width * number as f64 + if is_inner { jitter * seed.nth(number).signed() } else { 0.0 }
        };
        for number in 0..count as u64 {
            let is_end = [is_last[0] && number == 0, is_last[1] && number + 1 == count as u64];
            // A fully built form has one depth for the whole row, which gives a straight rear boundary.
            let depth_seed =
                if form.vacancy > 0.0 || zone.depth().is_some() { seed.nth(number) } else { seed };
            let depth = zone.depth().unwrap_or(form.depth).lerp(depth_seed.of("depth").unit());
            self.add_lot(
                side,
                boundary(number)..boundary(number + 1),
                form,
                depth,
                is_end.map(|is_end| is_end && !is_exact),
            );
        }
    }

    /// Cuts and develops one lot, unless it is left vacant or too little of it fits. `extends` says at which ends it
    /// may grow along the street.
    fn add_lot(
        &mut self,
        side: &ZonedFrontage,
        range: Range<f64>,
        form: &'static BuiltForm,
        depth: f64,
        extends: [bool; 2],
    ) {
        /// The share of its depth with which a lot is tried again, as one beside water may need.
        const RETRY_DEPTH_SHARE: f64 = 0.55;
        /// The share of its frontage that a lot has to keep at the front.
        const MIN_FRONT_SHARE: f64 = 0.6;
        /// The share that it has to keep at the rear.
        const MIN_REAR_SHARE: f64 = 0.3;
        const MIN_FRONT_WIDTH: f64 = 0.9 * MIN_SIDE;
        const MIN_REAR_WIDTH: f64 = 0.75 * MIN_SIDE;
        /// Metres short of the minimum depth at which the rear is measured.
        const REAR_INSET: f64 = 1.0;
        /// Metres from the kerb within which some of its front has to lie, and between the points that are tried.
        const MAX_KERB_GAP: f64 = 0.5;

        let (zone, middle) = (side.zone, range.start.midpoint(range.end));
        let (mut request, rank) = (side.request(&range, depth), self.rank(side, middle));
        let (front, remoteness) = (request.front(), zone.remoteness(request.anchor, rank));
        let is_vacant = zone.keys.uses.is_none()
            && zone.seed.of("vacant").around(request.anchor, LOT_SEED_SQUARE).unit()
                < form.vacancy * remoteness;
        if is_vacant
            || self.land.heights.gradient(front.aside(MIN_DEPTH).at, MIN_DEPTH / 2.0).length() > MAX_SLOPE
        {
            return;
        }
        let to_corner = [range.start, side.frontage.length() - range.end];
        let is_near_corner = form.is_attached()
            && (0..2).any(|end| side.frontage.corners[end] && to_corner[end] < CORNER_ZONE);
        let max_depth = match zone.depth() {
            Some(_) => depth,
            None if is_near_corner => form.building_depth.max + form.setback.max,
            None => depth * form.max_stretch,
        };
        request.depth = self.fit_depth(&request, max_depth, zone);
        for (end, outward) in [(0, -1.0), (1, 1.0)].into_iter().filter(|&(end, _)| extends[end]) {
            request.ends[end].at += front.direction * outward * END_EXTENSION;
        }
        let shallower = LotRequest { depth: (RETRY_DEPTH_SHARE * request.depth).max(MIN_DEPTH), ..request };
        let Some(outline) = self.cutter.cut(&request, zone).or_else(|| self.cutter.cut(&shallower, zone))
        else {
            return;
        };
        let (width, anchor) = (range.end - range.start, Pose { at: request.anchor, ..front });
        let width_at =
            |back: f64| outline.chord(anchor.aside(back)).map_or(0.0, |chord| chord.end - chord.start);
        let rear = depth.min(MIN_DEPTH) - ANCHOR_DEPTH - REAR_INSET;
        let steps = (width / MAX_KERB_GAP).ceil();
        let mut kerb = (0..=steps as usize).map(|step| range.start + width * step as f64 / steps);
        let is_on_kerb = |along: f64| outline.contains(side.frontage.point(along), MAX_KERB_GAP);
        if !(is_on_kerb(middle) || kerb.any(is_on_kerb))
            || width_at(0.0) < (MIN_FRONT_SHARE * width).max(MIN_FRONT_WIDTH)
            || width_at(rear) < (MIN_REAR_SHARE * width).max(MIN_REAR_WIDTH)
        {
            return;
        }
        self.cutter.take(&outline);
        let (road, front) = (side.frontage.road(middle), Pose { at: side.frontage.point(middle), ..front });
        self.lots.push(VacantLot { zone, form, outline, front, road, rank }.develop(self.land));
    }

    /// The requested depth, or up to `max` where that fills the block. A street behind keeps its own half.
    fn fit_depth(&self, request: &LotRequest, max: f64, zone: &Zone) -> f64 {
        let from = Pose { at: request.anchor, ..request.front() };
        // What lies outside the zone is ignored, so that an edit there changes nothing here.
        let is_inside = |distance: &f64| zone.area.contains(from.aside(*distance).at);
        match self.cutter.cast_ray(from, 2.0 * max - ANCHOR_DEPTH).map(|hit| hit.filter(is_inside)) {
            [road, Some(lot)] if road.is_none_or(|road| lot < road) && lot + ANCHOR_DEPTH <= max => max,
            [Some(road), _] if road + ANCHOR_DEPTH >= 2.0 * MIN_DEPTH => (road + ANCHOR_DEPTH) / 2.0,
            [Some(_), _] => max,
            [None, _] => request.depth.min(max),
        }
    }

    /// The rank of the road at a place on a frontage.
    pub fn rank(&self, side: &ZonedFrontage, along: f64) -> u8 {
        self.network.roads[side.frontage.road(along)].class.rank
    }
}

/// The metres between the lines that end rows in a zone, and the fewest from one to the end of a row.
fn row_lengths(zone: &Zone) -> (f64, f64) {
    let Some(MinMax { min, max }) = zone.frontage() else { return (ROW_SPACING, MIN_ROW_LENGTH) };
    // From this length on, a whole number of lots always fills a row.
    let fillable = (min * max / (max - min)).min(MAX_LOTS_TO_FILL * max);
    let usual = min.midpoint(max);
    ((ROW_SPACING.max(fillable).max(2.0 * max) / usual).ceil() * usual, MIN_ROW_LENGTH.max(fillable))
}
