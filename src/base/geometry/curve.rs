//! A chain of lines and arcs.

use glam::DVec2;
use smallvec::SmallVec;

use super::{Bounds, NEGLIGIBLE, Pose, Segment, Side};

/// Lines and arcs, end to end. Never empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    segments: SmallVec<[Segment; 2]>,
}

/// The point of a curve nearest to some other point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    /// Metres along the curve.
    pub along: f64,
    /// The curve's pose there.
    pub pose: Pose,
    /// Metres from there to the other point.
    pub distance: f64,
}

impl From<Segment> for Curve {
    fn from(segment: Segment) -> Self {
        Self { segments: smallvec::smallvec![segment] }
    }
}

impl Curve {
    /// Chains the segments, dropping those of no length. `None` if none is left.
    pub fn new(segments: impl IntoIterator<Item = Segment>) -> Option<Self> {
        let segments: SmallVec<_> =
            segments.into_iter().filter(|segment| segment.length > NEGLIGIBLE).collect();
        (!segments.is_empty()).then_some(Self { segments })
    }

    /// Like [`Self::new`], with one piece in place of neighbours that bend alike. The chain must be smooth.
    pub fn merged(segments: impl IntoIterator<Item = Segment>) -> Option<Self> {
        let mut segments = segments.into_iter().filter(|segment| segment.length > NEGLIGIBLE);
        let mut curve = Self::from(segments.next()?);
        segments.for_each(|segment| curve.push(segment));
        Some(curve)
    }

    /// Like [`Self::merged`] for a chain that may have corners: only pieces of one line or arc become one.
    pub fn joined(segments: impl Iterator<Item = Segment>) -> Option<Self> {
        const TOLERANCE: f64 = 1e-7;
        let mut segments: Vec<Segment> = segments.collect();
        segments.dedup_by(|next, kept| {
            let is_same = (next.curvature - kept.curvature).abs() < TOLERANCE * TOLERANCE
                && (kept.sweep() + next.sweep()).abs() < std::f64::consts::PI
                && kept.end().direction.abs_diff_eq(next.start.direction, TOLERANCE)
                && kept.end().at.abs_diff_eq(next.start.at, TOLERANCE.sqrt());
            if is_same {
                kept.length += next.length;
            }
            is_same
        });
        Self::new(segments)
    }

    /// Adds a piece that goes straight on from the end, by lengthening the last one if they bend alike.
    pub fn push(&mut self, segment: Segment) {
        const SAME_CURVATURE: f64 = 1e-11;
        match self
            .segments
            .last_mut()
            .filter(|last| (segment.curvature - last.curvature).abs() < SAME_CURVATURE)
        {
            Some(last) => last.length += segment.length,
            None => self.segments.push(segment),
        }
    }

    /// The pieces, in order.
    #[inline]
    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// Each piece with the distance along the curve at which it starts.
    #[inline]
    pub fn pieces(&self) -> impl Iterator<Item = (f64, &Segment)> {
        self.segments
            .iter()
            .scan(0.0, |along, segment| Some((std::mem::replace(along, *along + segment.length), segment)))
    }

    /// Metres from start to end.
    #[inline]
    pub fn length(&self) -> f64 {
        self.segments.iter().map(|segment| segment.length).sum()
    }

    /// Where it begins.
    #[inline]
    pub fn start(&self) -> Pose {
        self.segments[0].start
    }

    /// Where it ends.
    #[inline]
    pub fn end(&self) -> Pose {
        self.segments[self.segments.len() - 1].end()
    }

    /// The pose `along` metres from the start, held within the ends. Linear in the number of pieces.
    pub fn pose_at(&self, along: f64) -> Pose {
        match self.pieces().find(|(start, segment)| along <= start + segment.length) {
            Some((start, segment)) => segment.pose_at((along - start).max(0.0)),
            None => self.end(),
        }
    }

    /// The part between two distances from the start: a point, if there is none.
    pub fn slice(&self, from: f64, to: f64) -> Self {
        let parts = self.pieces().filter(|(start, segment)| *start < to && from < start + segment.length);
        Self::new(
            parts.map(|(start, segment)| {
                segment.slice((from - start).max(0.0), (to - start).min(segment.length))
            }),
        )
        .unwrap_or_else(|| Segment { start: self.pose_at(from), length: 0.0, curvature: 0.0 }.into())
    }

    /// Each sharp corner: its distance along, and its point.
    pub fn kinks(&self) -> impl Iterator<Item = (f64, DVec2)> {
        /// The sine of the largest corner that counts as smooth.
        const SMOOTH: f64 = 1e-3;
        let corners = self.segments.iter().zip(self.pieces().skip(1));
        corners
            .filter(|(before, (_, after))| before.end().direction.distance(after.start.direction) > SMOOTH)
            .map(|(_, (along, after))| (along, after.start.at))
    }

    /// The parts between rising distances from the start, found in one pass.
    pub fn split(&self, cuts: &[f64]) -> Vec<Self> {
        let (mut first, mut passed) = (0, 0.0);
        let part = |span: &[f64]| {
            while first + 1 < self.segments.len() && passed + self.segments[first].length <= span[0] {
                (first, passed) = (first + 1, passed + self.segments[first].length);
            }
            let mut reached = passed;
            let touched = self.segments[first..].iter().take_while(|segment| {
                let begins = reached;
                reached += segment.length;
                begins <= span[1]
            });
            Self { segments: touched.copied().collect() }.slice(span[0] - passed, span[1] - passed)
        };
        cuts.windows(2).map(part).collect()
    }

    /// The same curve, from its end.
    pub fn reversed(&self) -> Self {
        Self { segments: self.segments.iter().rev().map(Segment::reversed).collect() }
    }

    /// The same curve, with some metres of straight before it and after it.
    pub fn with_straights(&self, [before, after]: [f64; 2]) -> Option<Self> {
        let straight = |start: Pose, length: f64| Segment { start, length, curvature: 0.0 };
        let (lead, tail) = (straight(self.start().ahead(-before), before), straight(self.end(), after));
        Self::merged([lead].into_iter().chain(self.segments().iter().copied()).chain([tail]))
    }

    /// The parallel curve `left` metres to the left, piece for piece.
    pub fn offset(&self, left: f64) -> Self {
        Self { segments: self.segments.iter().map(|segment| segment.offset(left)).collect() }
    }

    /// The corners, anticlockwise, of the strip that reaches `half_width` to each side.
    pub fn strip(&self, half_width: f64) -> Vec<DVec2> {
        self.strip_between(|_| half_width)
    }

    /// The corners, anticlockwise, of the strip that reaches its own distance to each side.
    pub fn strip_between(&self, reach: impl Fn(Side) -> f64) -> Vec<DVec2> {
        let [left, right] = Side::BOTH.map(|side| self.offset(side.sign() * reach(side)));
        right.points().chain(left.reversed().points()).collect()
    }

    /// The radius of the tightest arc; infinite when straight.
    pub fn tightest_radius(&self) -> f64 {
        1.0 / self.segments.iter().map(|segment| segment.curvature.abs()).fold(0.0, f64::max)
    }

    /// Radians turned from start to end.
    pub fn sweep(&self) -> f64 {
        self.segments.iter().map(Segment::sweep).sum()
    }

    /// The point nearest to `point`.
    pub fn project(&self, point: DVec2) -> Projection {
        let far = Projection { along: 0.0, pose: self.start(), distance: f64::INFINITY };
        self.pieces().fold(far, |best, (start, segment)| {
            let along = segment.nearest(point);
            let pose = segment.pose_at(along);
            let distance = pose.at.distance(point);
            if distance < best.distance { Projection { along: start + along, pose, distance } } else { best }
        })
    }

    /// A polyline within the tolerance of the output formats: each vertex's distance along, and its pose.
    #[inline]
    pub fn vertices(&self) -> impl Iterator<Item = (f64, Pose)> {
        self.divided(Segment::chords)
    }

    /// Like [`Self::vertices`], and never more than `spacing` metres apart.
    #[inline]
    pub fn vertices_within(&self, spacing: f64) -> impl Iterator<Item = (f64, Pose)> {
        self.divided(move |segment| segment.chords().max((segment.length / spacing).ceil() as usize))
    }

    /// The points of [`Self::vertices`].
    #[inline]
    pub fn points(&self) -> impl Iterator<Item = DVec2> {
        self.vertices().map(|(_, pose)| pose.at)
    }

    /// A box that holds it.
    pub fn bounds(&self) -> Bounds {
        self.segments.iter().map(Segment::bounds).fold(Bounds::EMPTY, Bounds::union)
    }

    #[inline]
    fn divided(&self, steps: impl Fn(&Segment) -> usize) -> impl Iterator<Item = (f64, Pose)> {
        let rest = self.pieces().flat_map(move |(start, segment)| {
            segment.steps(steps(segment)).map(move |(along, pose)| (start + along, pose))
        });
        std::iter::once((0.0, self.start())).chain(rest)
    }
}
