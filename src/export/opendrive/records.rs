//! The records that roads and connecting roads share: the plan view, and values that change along a road.

use smallvec::SmallVec;

use crate::base::geometry::{Curve, Segment, angle_of};
use crate::export::xml::{Decimal, Xml};

/// Metres, or radians, within which a record stands for the knots that it passes.
const SAME_VALUE: f64 = 1e-3;
/// Pieces shorter than this have no length as written.
const SHORTEST: f64 = 1e-5;
/// Headings and slopes closer than this make one record: ASAM's checker calls a second one redundant.
const SAME_SLOPE: f64 = 2e-6;

/// A length, to the micrometre.
pub(super) fn metres(value: f64) -> Decimal<6> {
    Decimal(value)
}

/// An angle, slope or curvature: fine enough to be out by well under a millimetre in a kilometre.
pub(super) fn fine(value: f64) -> Decimal<10> {
    Decimal(value)
}

pub(super) fn plan_view(xml: &mut Xml, line: &Curve) {
    let mut pieces: SmallVec<[(f64, Segment); 4]> = SmallVec::new();
    for (along, segment) in
        line.pieces().filter(|(along, segment)| *along == 0.0 || segment.length > SHORTEST)
    {
        match pieces.last_mut() {
            Some((_, last)) if continues(last, segment) => last.length += segment.length,
            _ => pieces.push((along, *segment)),
        }
    }
    xml.element("planView").children(|xml| {
        for (along, Segment { start, length, curvature }) in pieces {
            let geometry = xml
                .element("geometry")
                .with("s", metres(along))
                .with("x", metres(start.at.x))
                .with("y", metres(start.at.y))
                .with("hdg", fine(angle_of(start.direction)))
                .with("length", metres(length));
            geometry.children(|xml| match curvature {
                0.0 => xml.element("line").close(),
                _ => xml.element("arc").with("curvature", fine(curvature)).close(),
            });
        }
    });
}

fn continues(first: &Segment, second: &Segment) -> bool {
    first.is_line() && second.is_line() && first.start.direction.distance(second.start.direction) < SAME_SLOPE
}

/// A value that changes evenly between knots, each a distance along and the value there.
pub(super) struct Ramp(SmallVec<[(f64, f64); 4]>);

impl FromIterator<(f64, f64)> for Ramp {
    /// Keeps only the knots at which the slope changes.
    fn from_iter<I: IntoIterator<Item = (f64, f64)>>(all: I) -> Self {
        let mut knots: SmallVec<[(f64, f64); 4]> = SmallVec::new();
        // The slopes from the last knot but one that pass close to every knot since.
        let mut slopes = (f64::NEG_INFINITY, f64::INFINITY);
        for knot in all {
            match knots[..] {
                [.., last] if knot.0 - last.0 < SHORTEST => continue,
                [.., anchor, _] if (slopes.0..=slopes.1).contains(&slope(anchor, knot)) => drop(knots.pop()),
                _ => slopes = (f64::NEG_INFINITY, f64::INFINITY),
            }
            if let Some(&anchor) = knots.last() {
                let [low, high] =
                    [-SAME_VALUE, SAME_VALUE].map(|slack| slope(anchor, (knot.0, knot.1 + slack)));
                slopes = (slopes.0.max(low), slopes.1.min(high));
            }
            knots.push(knot);
        }
        Self(knots)
    }
}

fn slope(from: (f64, f64), to: (f64, f64)) -> f64 {
    (to.1 - from.1) / (to.0 - from.0)
}

impl Ramp {
    pub fn is_zero(&self) -> bool {
        self.0.iter().all(|(_, value)| value.abs() < SAME_SLOPE)
    }

    /// One polynomial record for each even stretch, each value times `factor`.
    pub fn write(&self, xml: &mut Xml, element: &'static str, along: &'static str, factor: f64) {
        let (knots, mut in_force) = (&self.0, f64::INFINITY);
        for (index, &knot) in knots.iter().enumerate().take(knots.len().max(2) - 1) {
            let rise = factor * knots.get(index + 1).map_or(0.0, |&next| slope(knot, next));
            if (rise - in_force).abs() >= SAME_SLOPE {
                in_force = rise;
                xml.element(element)
                    .with(along, metres(knot.0))
                    .with("a", metres(knot.1 * factor))
                    .with("b", fine(rise))
                    .with("c", "0")
                    .with("d", "0")
                    .close();
            }
        }
    }
}

/// The height of a road's line, and the tilt about it.
pub(super) fn profiles(xml: &mut Xml, heights: &Ramp, crossfalls: &[(f64, f64)]) {
    xml.element("elevationProfile").children(|xml| heights.write(xml, "elevation", "s", 1.0));
    let rolls: Ramp = crossfalls.iter().map(|&(along, rise)| (along, libm::atan(rise))).collect();
    if !rolls.is_zero() {
        xml.element("lateralProfile").children(|xml| rolls.write(xml, "superelevation", "s", 1.0));
    }
}

/// The metres along a tilted surface for each metre on the map. OpenDRIVE measures widths on the surface.
pub(super) fn slant(crossfall: f64) -> f64 {
    (1.0 + crossfall * crossfall).sqrt()
}
