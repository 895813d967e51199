//! The lanes of a road, all along it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::base::ease::smoothstep;
use crate::base::geometry::Side;
use crate::recipe::{ChangedPart, LaneSection, LaneSpec, PathEnd, RoadClass};

/// The lanes of a road, all along it. As in OpenDRIVE, `s` is metres along the road's line.
///
/// A plan's sections follow one another abruptly. The bake puts a taper between each two, and gives them all the same
/// list of strips, in which one that is absent has no width.
#[derive(Clone, Debug, PartialEq)]
pub struct CrossSection {
    /// In order. The first starts at 0.
    starts: SmallVec<[SectionStart; 1]>,
}

/// The place from which some lanes hold, up to the next such place.
#[derive(Clone, Debug, PartialEq)]
pub struct SectionStart {
    /// Metres along the road's line.
    pub s: f64,
    /// The strips there.
    pub lanes: Arc<LaneSection>,
    /// The speed limit in km/h.
    pub speed: f64,
    /// What the part that starts there is.
    pub role: SectionRole,
}

/// What a part of a [`CrossSection`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionRole {
    /// It has the road's own lanes.
    Usual,
    /// One of the road's `changes`, or a turn pocket.
    Changed,
    /// Its lanes ease into those of the next part.
    Taper,
}

/// A part of a road that is uniform, or is one taper.
#[derive(Clone, Debug)]
pub struct SectionSpan<'a> {
    /// Metres along the road's line.
    pub along: Range<f64>,
    /// The strips at its start and at its end. In a taper every width and offset follows `3t² - 2t³` between them.
    pub ends: [&'a LaneSection; 2],
    /// The speed limit in km/h.
    pub speed: f64,
}

impl SectionSpan<'_> {
    /// Whether its strips change along it.
    #[inline]
    pub fn is_taper(&self) -> bool {
        !std::ptr::eq(self.ends[0], self.ends[1])
    }

    /// Whether a strip has any width along it.
    pub fn has_strip(&self, strip: usize) -> bool {
        self.ends.iter().any(|lanes| lanes.lanes()[strip].width > 0.0)
    }

    /// The places, from the left, of the strips that have any width along it.
    pub fn strips(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.ends[0].lanes().len()).filter(|&strip| self.has_strip(strip))
    }

    /// Some measure of the strips, `s` metres along the road.
    #[inline]
    pub fn measure(&self, s: f64, measure: impl Fn(&LaneSection) -> f64) -> f64 {
        let start = measure(self.ends[0]);
        if self.is_taper() { start + (measure(self.ends[1]) - start) * self.share(s) } else { start }
    }

    /// The distances inside it at which a line along any strip needs a vertex.
    pub fn breaks(&self) -> impl Iterator<Item = f64> + use<> {
        /// The fewest chords of a taper, which keep the turn at each vertex within that of the output formats.
        const MIN_CHORDS: f64 = 16.0;
        /// The square of the chords that stay within 15 mm of a border, for each metre that it moves.
        const SQUARED_CHORDS_PER_METRE: f64 = 50.0;
        let chords =
            || (SQUARED_CHORDS_PER_METRE * self.ends[0].largest_shift(self.ends[1], |_| true)).sqrt();
        let (chords, Range { start, end }) =
            (if self.is_taper() { chords().ceil().max(MIN_CHORDS) } else { 1.0 }, self.along.clone());
        (1..chords as usize).map(move |chord| start + (end - start) * chord as f64 / chords)
    }

    /// How far its strips have changed `s` metres along the road, from 0 to 1.
    #[inline]
    pub fn share(&self, s: f64) -> f64 {
        smoothstep((s - self.along.start) / (self.along.end - self.along.start))
    }
}

impl FromIterator<SectionStart> for CrossSection {
    fn from_iter<I: IntoIterator<Item = SectionStart>>(starts: I) -> Self {
        Self { starts: starts.into_iter().collect() }
    }
}

impl CrossSection {
    /// The lanes of a class, from end to end.
    pub fn of(class: &RoadClass) -> Self {
        let usual = SectionStart {
            s: 0.0,
            lanes: class.template.clone(),
            speed: class.speed,
            role: SectionRole::Usual,
        };
        Self { starts: smallvec::smallvec![usual] }
    }

    /// The lanes of a class with some changes, which are in order, on a road of that length.
    pub fn changed(class: &RoadClass, changes: Vec<ChangedPart>, length: f64) -> Self {
        let Self { mut starts } = Self::of(class);
        let usual = starts[0].clone();
        for ChangedPart { along, lanes, speed } in changes {
            starts.retain(|start| start.s < along.start);
            starts.push(SectionStart { s: along.start, lanes, speed, role: SectionRole::Changed });
            starts.push(SectionStart { s: along.end, ..usual.clone() });
        }
        Self { starts }.slice(0.0, length)
    }

    /// Where each part starts.
    #[inline]
    pub fn starts(&self) -> &[SectionStart] {
        &self.starts
    }

    /// Whether the road is the same from end to end.
    #[inline]
    pub fn is_uniform(&self) -> bool {
        self.starts.len() == 1
    }

    /// The part at one end, which is never a taper.
    #[inline]
    pub fn at_end(&self, end: PathEnd) -> &SectionStart {
        &self.starts[if end == PathEnd::Start { 0 } else { self.starts.len() - 1 }]
    }

    /// The lanes `s` metres along. The first and last sections go on past the road's ends.
    #[inline]
    pub fn at(&self, s: f64) -> Cow<'_, LaneSection> {
        let span = self.span_at(s);
        let [start, end] = span.ends;
        if span.is_taper() { Cow::Owned(start.blended(end, span.share(s))) } else { Cow::Borrowed(start) }
    }

    /// One strip of a baked road, by its place from the left, `s` metres along.
    #[inline]
    pub fn strip(&self, strip: usize, s: f64) -> LaneSpec {
        let span = self.span_at(s);
        let [start, end] = span.ends.map(|lanes| lanes.lanes()[strip]);
        if span.is_taper() { start.blended(end, span.share(s)) } else { start }
    }

    /// The lanes at the start of each part, with the metre at which it starts.
    #[inline]
    pub fn sections(&self) -> impl Iterator<Item = (f64, &LaneSection)> {
        self.starts.iter().map(|start| (start.s, &*start.lanes))
    }

    /// Each part of a road of that length.
    pub fn spans(&self, length: f64) -> impl DoubleEndedIterator<Item = SectionSpan<'_>> + Clone {
        (0..self.starts.len()).map(move |index| self.span(index, length))
    }

    /// The part that holds a distance. The last one has no end.
    #[inline]
    pub fn span_at(&self, s: f64) -> SectionSpan<'_> {
        self.span(self.index_at(s), f64::INFINITY)
    }

    /// The distances, in order, at which a line along any strip needs a vertex. The road's ends are not among them.
    pub fn breaks(&self) -> impl Iterator<Item = f64> {
        let before_last = self.spans(f64::INFINITY).take(self.starts.len() - 1);
        before_last.flat_map(|span| span.breaks().chain([span.along.end]))
    }

    /// Metres from the road's line to the edge of the paving on one side, `s` metres along.
    #[inline]
    pub fn edge(&self, side: Side, s: f64) -> f64 {
        self.span_at(s).measure(s, |lanes| lanes.edge(side))
    }

    /// The furthest that the paving reaches from the road's line, anywhere and on either side.
    #[inline]
    pub fn max_extent(&self) -> f64 {
        self.max_of(LaneSection::max_extent)
    }

    /// Metres across the paving where it is widest.
    #[inline]
    pub fn max_width(&self) -> f64 {
        self.max_of(LaneSection::width)
    }

    /// The tightest radius of the road's line that leaves every driving lane `lane_radius`.
    pub fn min_centre_radius(&self, lane_radius: f64) -> f64 {
        self.max_of(|section| section.min_centre_radius(lane_radius))
    }

    /// Whether motor traffic cannot pass from end to end in both directions.
    #[inline]
    pub fn is_one_way(&self) -> bool {
        self.sections().any(|(_, section)| section.is_one_way())
    }

    /// The part of a plan's cross-section between two distances, measured from the first.
    pub fn slice(&self, from: f64, to: f64) -> Self {
        let first = self.index_at(from);
        let later = self.starts[first + 1..].iter().take_while(|start| start.s < to);
        let kept = self.starts[first..=first].iter().chain(later);
        kept.map(|start| SectionStart { s: (start.s - from).max(0.0), ..start.clone() }).collect()
    }

    #[inline]
    fn span(&self, index: usize, length: f64) -> SectionSpan<'_> {
        let (start, next) = (&self.starts[index], self.starts.get(index + 1));
        let end = next.filter(|_| start.role == SectionRole::Taper).unwrap_or(start);
        let along = start.s..next.map_or(length, |next| next.s);
        SectionSpan { along, ends: [&start.lanes, &end.lanes], speed: start.speed }
    }

    #[inline]
    fn index_at(&self, s: f64) -> usize {
        self.starts[1..].partition_point(|start| start.s <= s)
    }

    #[inline]
    fn max_of(&self, measure: impl Fn(&LaneSection) -> f64) -> f64 {
        self.sections().map(|(_, section)| measure(section)).fold(0.0, f64::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::Drive;

    /// One lane each way, two from 100 m, and one-way from 200 m.
    fn changing() -> CrossSection {
        let start = |(s, lanes)| SectionStart {
            s,
            lanes: Arc::new(LaneSection::uniform(Drive::Right, lanes, 3.0, 1.0)),
            speed: 50.0,
            role: SectionRole::Usual,
        };
        [(0.0, [1, 1]), (100.0, [2, 2]), (200.0, [1, 0])].into_iter().map(start).collect()
    }

    #[test]
    fn each_section_holds_until_the_next() {
        let edges = [-5.0, 0.0, 99.0, 100.0, 250.0].map(|s| changing().edge(Side::Left, s));
        assert_eq!(edges, [4.0, 4.0, 4.0, 7.0, 2.5]);
        assert_eq!((changing().max_extent(), changing().max_width()), (7.0, 14.0));
    }

    #[test]
    fn a_slice_keeps_only_its_own_sections() {
        let part = changing().slice(60.0, 200.0);
        let widths: Vec<_> = part.sections().map(|(start, section)| (start, section.width())).collect();
        assert_eq!(widths, [(0.0, 8.0), (40.0, 14.0)]);
        assert!(changing().is_one_way() && !part.is_one_way());
    }
}
