//! A way that routes look at again and again, indexed so that each reads only the part near it.

use std::ops::Range;

use crate::base::geometry::{Bounds, Curve, Pose};
use crate::plan::{Joins, Pin, Way};

/// Pieces of the line that share one box.
const PIECES_PER_BOX: usize = 32;
/// A long piece is clipped in parts of this many metres.
const CLIP_LENGTH: f64 = 32.0;

/// A way with the distances and boxes of its pieces. It can grow at its end.
#[derive(Debug, PartialEq)]
pub(super) struct LaidWay {
    pub way: Way,
    pub bounds: Bounds,
    pub length: f64,
    /// Metres along the way at which each piece starts.
    starts: Vec<f64>,
    boxes: Vec<Bounds>,
}

impl LaidWay {
    pub fn new(way: Way) -> Self {
        let mut laid =
            Self { way, bounds: Bounds::EMPTY, length: 0.0, starts: Vec::new(), boxes: Vec::new() };
        laid.index_from(0);
        laid
    }

    /// Whether a line goes straight on from its end.
    pub fn leads_into(&self, line: &Curve) -> bool {
        let (end, start) = (self.way.line.end(), line.start());
        end.at.distance(start.at) < 1e-4 && end.direction.distance(start.direction) < 1e-6
    }

    /// Adds a line that goes straight on from its end.
    pub fn extend(&mut self, line: &Curve) {
        line.segments().iter().for_each(|&segment| self.way.line.push(segment));
        // The piece that was last may have grown.
        self.length = self.starts.pop().unwrap_or(0.0);
        self.index_from(self.starts.len());
    }

    fn index_from(&mut self, first: usize) {
        let segments = self.way.line.segments();
        self.boxes.resize(segments.len().div_ceil(PIECES_PER_BOX), Bounds::EMPTY);
        for (number, segment) in segments.iter().enumerate().skip(first) {
            let (bounds, shared) = (segment.bounds(), &mut self.boxes[number / PIECES_PER_BOX]);
            (*shared, self.bounds) = (shared.union(bounds), self.bounds.union(bounds));
            self.starts.push(self.length);
            self.length += segment.length;
        }
    }

    /// The pose that many metres along.
    pub fn pose_at(&self, along: f64) -> Pose {
        let piece = self.piece_at(along);
        self.way.line.segments()[piece].pose_at(along - self.starts[piece])
    }

    fn piece_at(&self, along: f64) -> usize {
        self.starts.partition_point(|&start| start <= along).saturating_sub(1)
    }

    /// The stretches that touch a box, in metres along and in order.
    pub fn stretches_within(&self, bounds: Bounds) -> Vec<Range<f64>> {
        /// Two ranges of the way less than this many metres apart are merged.
        const ADJOINING: f64 = CLIP_LENGTH / 2.0;
        let groups = self.way.line.segments().chunks(PIECES_PER_BOX).zip(self.starts.chunks(PIECES_PER_BOX));
        let pieces = (self.boxes.iter().zip(groups).filter(|(shared, _)| shared.overlaps(bounds)))
            .flat_map(|(_, (segments, starts))| segments.iter().zip(starts));
        let mut stretches: Vec<Range<f64>> = Vec::new();
        for (segment, start) in pieces {
            for (from, part) in segment.parts(CLIP_LENGTH).filter(|(_, part)| part.bounds().overlaps(bounds))
            {
                let stretch = start + from..start + from + part.length;
                match stretches.last_mut().filter(|last| stretch.start < last.end + ADJOINING) {
                    Some(last) => last.end = stretch.end,
                    None => stretches.push(stretch),
                }
            }
        }
        stretches
    }

    /// The part between two distances from its start, without pins. `None` if it has no length.
    pub fn slice(&self, from: f64, to: f64) -> Option<Way> {
        let part = |piece: usize| {
            let (segment, start) = (&self.way.line.segments()[piece], self.starts[piece]);
            segment.slice((from - start).max(0.0), (to - start).min(segment.length))
        };
        let line = Curve::new((self.piece_at(from)..=self.piece_at(to)).map(part))?;
        let Way { name, class, section, origin, layer, joins, .. } = &self.way;
        let mut joins = joins.clone();
        if let Joins::Explicit(joins) = &mut joins {
            joins.retain(|join| (from..=to).contains(&join.along));
            joins.iter_mut().for_each(|join| join.along -= from);
        }
        let plain = Way::new(name.clone(), class.clone(), line, origin.clone());
        Some(Way { section: section.slice(from, to), layer: *layer, joins, ..plain })
    }

    /// Pins its height, unless it was just pinned within `tolerance` metres.
    pub fn pin(&mut self, pin: Pin, tolerance: f64) {
        if self.way.pins.last().is_none_or(|last| (pin.along - last.along).abs() >= tolerance) {
            self.way.pins.push(pin);
        }
    }
}
