//! Puts tapers between the sections of a link, once its junctions have taken their share of it.

use std::ops::Range;
use std::sync::Arc;

use super::Network;
use super::builder::{ArmBuilder, JunctionBuilder};
use crate::base::geometry::{Curve, Pose, Segment};
use crate::plan::graph::{Link, RoadGraph};
use crate::plan::{CrossSection, SectionRole, SectionSpan, SectionStart};
use crate::recipe::{LaneSection, PathEnd};

/// Metres from a junction's point within which a change of lanes happens across that junction, with no taper.
const JUNCTION_REACH: f64 = 20.0;
/// The shortest taper, in metres.
const MIN_TAPER: f64 = 15.0;
/// The fewest metres of taper for each metre that any border moves.
const MIN_TAPER_RATIO: f64 = 5.0;
/// The fewest metres of uniform road between two tapers, and between one and a junction.
const MIN_UNIFORM: f64 = 1.0;
/// The km/h to which traffic has slowed by a flare, whose taper is for that speed where room is short.
const SLOWED_SPEED: f64 = 60.0;
/// The share of a merging taper that the MUTCD gives one in which lanes only shift.
const SHIFTING_SHARE: f64 = 0.5;

/// Moves each change of lanes that lies close to a junction onto it.
pub(super) fn snap_to_junctions(plan: &mut RoadGraph) {
    if plan.links.iter().all(|link| link.section.is_uniform()) {
        return;
    }
    let ends = plan.ends();
    for link in plan.links.iter_mut().filter(|link| !link.section.is_uniform()) {
        let length = link.line.length();
        let [start, end] =
            link.nodes.map(|node| if ends[node].len() > 1 { JUNCTION_REACH.min(length / 2.0) } else { 0.0 });
        let inner = link.section.slice(start, length - end);
        let moved_back = |(index, part): (usize, &SectionStart)| SectionStart {
            s: if index == 0 { 0.0 } else { part.s + start },
            ..part.clone()
        };
        link.section = inner.starts().iter().enumerate().map(moved_back).collect();
    }
}

/// Metres of taper for each metre that traffic moves sideways, by the metric form of the MUTCD's merging taper.
fn merging_ratio(speed: f64) -> f64 {
    if speed <= 60.0 { speed * speed / 155.0 } else { speed / 1.6 }
}

/// Metres of taper between two aligned sections, in which motor traffic moves sideways at one in `ratio`.
fn taper_length(from: &LaneSection, to: &LaneSection, ratio: f64) -> f64 {
    let traffic = from.largest_shift(to, |strip| strip.kind.is_motor() && !strip.is_pocket);
    match from.largest_shift(to, |_| true) {
        0.0 => 0.0,
        any => (ratio * traffic).max(MIN_TAPER_RATIO * any).max(MIN_TAPER),
    }
}

/// The arms at the start and at the end of a road.
pub(super) fn arms_of<'a>(
    network: &Network,
    builders: &'a [JunctionBuilder<'a>],
    road: usize,
) -> [&'a ArmBuilder<'a>; 2] {
    [PathEnd::Start, PathEnd::End].map(|end| {
        let arms = &builders[network.roads[road].junction_at(end).get()].arms;
        arms.iter().find(|arm| (arm.road, arm.end.side) == (road, end)).expect("a road ends in an arm")
    })
}

/// Where the tapers of one road lie.
pub(super) struct TaperLayout {
    /// Its uniform parts, aligned. Each starts where the plan asks, in metres along the trimmed road.
    parts: Vec<SectionStart>,
    /// The taper before each part but the first. It is empty where only the speed changes.
    tapers: Vec<Range<f64>>,
    /// Metres of road that its tapers and flares need.
    pub needed: f64,
    /// The change that had to move furthest: the metres along the link at which it was asked for, and at which it is.
    pub moved: Option<[f64; 2]>,
}

impl TaperLayout {
    /// The layout of a link that is trimmed by so much at each end. `None` if it is uniform.
    pub fn of(link: &Link, trims: [f64; 2]) -> Option<Self> {
        if link.section.is_uniform() && link.flares.iter().all(Option::is_none) {
            return None;
        }
        let full = Self::new(link, trims, merging_ratio);
        let fits = full.needed <= link.line.length() - trims[0] - trims[1];
        let shortened = |speed: f64| SHIFTING_SHARE * merging_ratio(speed.min(SLOWED_SPEED));
        Some(if fits { full } else { Self::new(link, trims, shortened) })
    }

    /// The layout in which the taper of a flare has the ratio that a function gives for its speed.
    fn new(link: &Link, trims: [f64; 2], flare_ratio: fn(f64) -> f64) -> Self {
        let (length, parts) = (link.line.length() - trims[0] - trims[1], aligned_parts(link, trims[0]));
        let needs = |pair: &[SectionStart]| {
            let ratio = if pair[1].s.is_finite() { merging_ratio } else { flare_ratio };
            taper_length(&pair[0].lanes, &pair[1].lanes, ratio(pair[0].speed.max(pair[1].speed)))
        };
        let lengths: Vec<f64> = parts.windows(2).map(needs).collect();
        let for_tapers = lengths.iter().sum::<f64>() + MIN_UNIFORM * (lengths.len() - 1) as f64;
        let ends = link
            .flares
            .each_ref()
            .map(|it| it.as_ref().map_or((MIN_UNIFORM, MIN_UNIFORM), |it| it.length.clone().into_inner()));
        let needed = for_tapers + ends[0].0 + ends[1].0;
        // Flares that may grow share what is left. A road that is too short is squeezed, and reported.
        let spare = (length - needed) / if ends.iter().all(|(least, most)| least < most) { 2.0 } else { 1.0 };
        let scale = (length / needed).min(1.0);
        let [head, tail] = ends.map(|(least, most)| scale * least + spare.clamp(0.0, most - least));

        // A taper lies outside the change that calls for it.
        let asked = |index: usize| {
            let next = &parts[index + 1];
            next.s - if next.role == SectionRole::Changed { scale * lengths[index] } else { 0.0 }
        };
        let mut tapers: Vec<Range<f64>> = Vec::with_capacity(lengths.len());
        for (index, taper) in lengths.iter().enumerate() {
            let start = asked(index).max(tapers.last().map_or(head, |last| last.end + scale * MIN_UNIFORM));
            tapers.push(start..start + scale * taper);
        }
        let mut limit = length - tail;
        for (taper, metres) in tapers.iter_mut().zip(&lengths).rev() {
            let end = taper.end.min(limit);
            *taper = end - scale * metres..end;
            limit = taper.start - scale * MIN_UNIFORM;
        }
        let changes = (0..tapers.len()).filter(|&index| parts[index + 1].s.is_finite());
        let places = changes.map(|index| {
            [0.0, tapers[index].start - asked(index)].map(|by| trims[0] + parts[index + 1].s + by)
        });
        let moved = places.max_by(|a, b| (a[1] - a[0]).abs().total_cmp(&(b[1] - b[0]).abs()));
        Self {
            moved: moved.filter(|[asked, given]| (given - asked).abs() > MIN_UNIFORM),
            parts,
            tapers,
            needed,
        }
    }

    /// The road's cross-section.
    pub fn into_section(self) -> CrossSection {
        let mut starts = vec![SectionStart { s: 0.0, ..self.parts[0].clone() }];
        for (pair, taper) in self.parts.windows(2).zip(self.tapers) {
            let speed = pair[0].speed.max(pair[1].speed);
            if !taper.is_empty() {
                starts.push(SectionStart {
                    s: taper.start,
                    speed,
                    role: SectionRole::Taper,
                    ..pair[0].clone()
                });
            }
            starts.push(SectionStart { s: taper.end, ..pair[1].clone() });
        }
        starts.into_iter().collect()
    }
}

/// A link's sections and flares, with the same list of strips. A flare's taper is asked for at an infinite
/// distance, so that it comes as near to its junction as it may.
fn aligned_parts(link: &Link, start_trim: f64) -> Vec<SectionStart> {
    let trimmed = |part: &SectionStart| SectionStart { s: part.s - start_trim, ..part.clone() };
    let mut parts: Vec<SectionStart> = link.section.starts().iter().map(trimmed).collect();
    parts[0].s = f64::NEG_INFINITY;
    let flare = |end: PathEnd| {
        let (lanes, speed) =
            (link.flares[end as usize].as_ref()?.lanes.clone(), link.section.at_end(end).speed);
        Some(SectionStart { s: f64::INFINITY, lanes, speed, role: SectionRole::Changed })
    };
    parts.splice(0..0, flare(PathEnd::Start));
    parts.extend(flare(PathEnd::End));
    let aligned = LaneSection::aligned(&parts.iter().map(|part| &*part.lanes).collect::<Vec<_>>());
    parts
        .into_iter()
        .zip(aligned)
        .map(|(part, lanes)| SectionStart { lanes: Arc::new(lanes), ..part })
        .collect()
}

/// Arcs that follow a lateral offset from a road's line over part of a taper.
pub(super) fn tapered_line(
    line: &Curve,
    span: &SectionSpan,
    along: Range<f64>,
    left: impl Fn(&LaneSection) -> f64,
) -> Vec<Segment> {
    /// Metres over which the heading at a point is measured.
    const HEADING_STEP: f64 = 1e-4;
    let point = |s: f64| line.pose_at(s).aside(span.measure(s, &left)).at;
    let inner = span.breaks().filter(|&s| along.start + HEADING_STEP < s && s < along.end - HEADING_STEP);
    let stations: Vec<f64> = [along.start].into_iter().chain(inner).chain([along.end]).collect();
    let arc = |pair: &[f64]| {
        let at = point(pair[0]);
        let direction = (point(pair[0] + HEADING_STEP) - at).normalize_or(line.pose_at(pair[0]).direction);
        Segment::arc_to(Pose { at, direction }, point(pair[1]))
    };
    stations.windows(2).map(arc).collect()
}
