//! The public places of a district: its square, the church beside it, and blocks left as parks.

use glam::DVec2;

use super::Roof;
use super::building::{self, House, Plot, Premises, Wish};
use super::face::Face;
use super::strip::{self, Divider, Strip};
use crate::base::geometry::{Bounds, Pose, polygon};
use crate::recipe::Layout;

/// The most square metres of a block that is all square, and of one that is all park.
const LARGEST: (f64, f64) = (3200.0, 9000.0);
/// The share of blocks that are parks.
const PARKS: f64 = 0.035;
/// Square metres below which a block is an island in the traffic, and stays green.
const ISLAND: f64 = 250.0;
/// The frontage and depth of a square that is part of a block, in metres.
const SQUARE: (f64, f64) = (46.0, 34.0);
/// The frontage and depth of a churchyard, in metres.
const CHURCHYARD: (f64, f64) = (24.0, 40.0);
const CHURCH: Wish = Wish { width: 13.0, depth: 29.0, setback: 4.0, side: 2.0 };
/// Metres from the pad of a church to its eaves.
const CHURCH_HEIGHT: f64 = 14.0;

impl Divider<'_> {
    /// The whole block as one square or park, if it is to be one.
    pub fn common(&self, face: &Face, strips: &[Strip], has_square: bool) -> Option<Premises> {
        let (strip, [ring]) = (strips.first()?, &face.rings[..]) else { return None };
        let (zone, outline, area) = (strip.zone, &ring.points, polygon::signed_area(&ring.points));
        let middle = strip.range.start.midpoint(strip.range.end);
        let inside = strip.frontage.behind(middle, 1.0);
        let is_park = || {
            let share = if area < 4.0 * ISLAND { 0.5 } else { PARKS };
            zone.keys.uses.is_none() && area <= LARGEST.1 && zone.seed.of("parks").near(inside).unit() < share
        };
        let usage = match (building::sole_open_use(&zone.keys), zone.layout) {
            (Some(usage), _) => usage,
            (_, None) => return None,
            (_, Some(Layout::Radial)) if has_square && area <= LARGEST.1 => "square",
            _ if has_square && area <= LARGEST.0 => "square",
            _ if !has_square && is_park() => "park",
            _ => return None,
        };
        let is_sound = face.is_block
            && area > ISLAND / 10.0
            && strips.iter().all(|other| std::ptr::eq(other.zone, zone))
            && outline.iter().all(|&corner| zone.area.contains(corner))
            && self
                .carver
                .is_dry(Bounds::of(outline.iter().copied()), |point| polygon::contains(outline, point))
            && polygon::is_simple(outline);
        is_sound
            .then(|| Premises::open(zone, inside, strip.frontage.road(middle), usage.into(), outline.clone()))
    }

    /// Lays a square on the frontage nearest to a point, and a church beside it.
    pub fn square(&mut self, strips: &[Strip], near: DVec2) {
        let places =
            strips.iter().filter(|strip| strip.zone.heart.squares.contains(&near)).flat_map(|strip| {
                let (first, last) = (strip.range.start + SQUARE.0 / 2.0, strip.range.end - SQUARE.0 / 2.0);
                let alongs = (0..)
                    .map(move |step| first + 4.0 * f64::from(step))
                    .take_while(move |&along| along <= last);
                alongs.map(move |along| (strip.frontage.point(along).distance(near), strip, along))
            });
        let Some((_, strip, along)) = places.min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
        let Some(square) = self.public_plot(strip, along, SQUARE) else { return };
        self.done.push(square.used_as("square".into()));
        if strip.zone.keys != Default::default() {
            return;
        }
        let beside = (SQUARE.0 + CHURCHYARD.0) / 2.0;
        let mut sides = [along + beside, along - beside].into_iter();
        if let Some(yard) = sides.find_map(|along| self.public_plot(strip, along, CHURCHYARD)) {
            let church = |outline| House { outline, height: CHURCH_HEIGHT, storeys: 1, roof: Roof::Gable };
            let house = yard.footprint(&CHURCH, strip.zone.seed, self.land).map(church);
            self.done.push(Premises { house, ..yard.used_as("church".into()) });
        }
    }

    /// Takes a lot of about this size, centred at a place on a strip.
    fn public_plot<'a>(
        &mut self,
        strip: &Strip<'a>,
        along: f64,
        (width, depth): (f64, f64),
    ) -> Option<Plot<'a>> {
        let range = (along - width / 2.0).max(strip.range.start)..(along + width / 2.0).min(strip.range.end);
        if range.end - range.start < 0.8 * width {
            return None;
        }
        let claim = strip::claim(strip, &range, depth);
        let outline =
            self.carver.carve(&claim, strip.zone).filter(|outline| outline.area() > 0.5 * width * depth)?;
        self.carver.take(&outline);
        let (rank, front) =
            (self.rank(strip, along), Pose { at: strip.frontage.point(along), ..claim.front() });
        let form = strip.zone.form(front.at, rank);
        Some(Plot { zone: strip.zone, form, outline, front, road: strip.frontage.road(along), rank })
    }
}
