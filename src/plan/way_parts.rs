//! Cutting generated streets into parts, and putting the parts together again.

use std::ops::Range;

use super::{CrossSection, Way};
use crate::base::geometry::{Curve, Pose};

/// Metres of a street that one sample stands for.
const SAMPLE_LENGTH: f64 = 3.0;
/// Metres within which one part of a street starts where another ends.
pub const SAME_STATION: f64 = 1e-3;

/// A few metres of a street. Its ends are at fixed stations, so they do not move when the street is cut elsewhere.
#[derive(Clone, Copy, Debug)]
pub struct WaySample {
    /// The stations of its ends.
    pub from: f64,
    pub to: f64,
    /// The street at its middle.
    pub pose: Pose,
}

impl WaySample {
    /// The station of its middle.
    pub fn station(&self) -> f64 {
        self.from.midpoint(self.to)
    }
}

impl Way {
    /// The metres of its street that it covers.
    pub fn stations(&self) -> Range<f64> {
        let start = self.station.unwrap_or(0.0);
        start..start + self.line.length()
    }

    /// Its start and its end, each facing away from it.
    pub fn tips(&self) -> [Pose; 2] {
        [self.line.start().reversed(), self.line.end()]
    }

    /// Samples that cover it, in order.
    pub(crate) fn samples(&self) -> impl Iterator<Item = WaySample> {
        let Range { start, end } = self.stations();
        let first = ((start + SAME_STATION) / SAMPLE_LENGTH).floor() as i64;
        let last = (((end - SAME_STATION) / SAMPLE_LENGTH).floor() as i64).max(first);
        let mut pieces = self.line.pieces().peekable();
        let mut piece = pieces.next().expect("a curve has a piece");
        (first..=last).map(move |step| {
            let from = if step == first { start } else { step as f64 * SAMPLE_LENGTH };
            let to = if step == last { end } else { (step + 1) as f64 * SAMPLE_LENGTH };
            let along = from.midpoint(to) - start;
            while let Some(next) = pieces.next_if(|(before, _)| *before < along) {
                piece = next;
            }
            WaySample { from, to, pose: piece.1.pose_at(along - piece.0) }
        })
    }

    /// The part of a generated street between two stations.
    pub(crate) fn part(&self, stations: Range<f64>) -> Self {
        if stations == self.stations() {
            return self.clone();
        }
        let (from, to) = (stations.start - self.stations().start, stations.end - self.stations().start);
        let (line, section) = (self.line.slice(from, to), self.section.slice(from, to));
        Self { line, section, station: Some(stations.start), ..self.clone() }
    }

    /// The runs of samples of a generated street that pass a test.
    pub(crate) fn parts_where(&self, mut keeps: impl FnMut(&WaySample) -> bool) -> Vec<Self> {
        let mut runs: Vec<Range<f64>> = Vec::new();
        for sample in self.samples().filter(|sample| keeps(sample)) {
            match runs.last_mut().filter(|run| run.end == sample.from) {
                Some(run) => run.end = sample.to,
                None => runs.push(sample.from..sample.to),
            }
        }
        runs.into_iter().map(|run| self.part(run)).collect()
    }

    /// Whether two generated streets differ by no more than rounding.
    pub(crate) fn is_same_street(&self, other: &Self) -> bool {
        let places = |way: &Self| [0.0, 0.5, 1.0].map(|share| way.line.pose_at(share * way.line.length()).at);
        (&self.name, &self.class) == (&other.name, &other.class)
            && (self.stations().start - other.stations().start).abs() < SAME_STATION
            && places(self).iter().zip(places(other)).all(|(own, theirs)| own.distance(theirs) < SAME_STATION)
    }
}

/// Puts streets in an order that does not depend on how they were made.
pub fn sort(ways: &mut [Way]) {
    ways.sort_by(|a, b| a.name.cmp(&b.name).then(a.stations().start.total_cmp(&b.stations().start)));
}

/// Sorts the parts of generated streets, and joins each to the part that it goes straight on from.
pub fn merge(mut parts: Vec<Way>) -> Vec<Way> {
    sort(&mut parts);
    let mut ways: Vec<Way> = Vec::with_capacity(parts.len());
    for part in parts {
        let mut namesakes = ways.iter_mut().rev().take_while(|way| way.name == part.name);
        match namesakes.find(|way| goes_on(way, &part)) {
            Some(way) => {
                let segments = way.line.segments().iter().chain(part.line.segments()).copied();
                way.line = Curve::joined(segments).expect("the parts have length");
                way.section = CrossSection::of(&way.class);
            }
            None => ways.push(part),
        }
    }
    ways
}

/// Whether `next` is the next part of a street. A ring stays in two parts, since a way never meets itself.
fn goes_on(way: &Way, next: &Way) -> bool {
    let (end, start) = (way.line.end(), next.line.start());
    next.class == way.class
        && (next.stations().start - way.stations().end).abs() < SAME_STATION
        && end.at.distance(start.at) < SAME_STATION
        && end.direction.abs_diff_eq(start.direction, SAME_STATION)
        && way.line.start().at.distance(next.line.end().at) > SAME_STATION
}

/// Gives back, exactly as they were, the streets that have been cut and joined again. `originals` are sorted.
pub fn restore(ways: &mut [Way], originals: &[Way]) {
    for way in ways {
        let named = &originals[originals.partition_point(|original| original.name < way.name)..];
        let mut named = named.iter().take_while(|original| original.name == way.name);
        if let Some(original) = named.find(|original| original.is_same_street(way)) {
            *way = original.clone();
        }
    }
}
