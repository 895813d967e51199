//! Lays a grown layout's through streets, along as much of each [`ThroughLine`] as the land and the roads allow.
//!
//! A street leaves its line only to get past something, and comes back to it, so an obstacle changes nothing further
//! along.

use super::approach;
use super::branch_points::{self, BranchPoint};
use super::candidate::{CandidateStreet, GrowthLimit};
use super::context::DistrictContext;
use super::draft::{Attachment, DraftNetwork, DraftNodeIndex, DraftRoadIndex, PiecePoint, STEP};
use super::grow::BRIDGE_SPACING;
use super::layouts::{StreetRole, ThroughPattern};
use super::spec::OVERSHOOT;
use super::through_lines::{self, ThroughLine};
use crate::base::geometry::{Pose, biarc};
use crate::base::{Cancel, Result};

/// Blocks that a through street keeps from a road alongside, which does its job there.
const PARALLEL_GAP: f64 = 1.4;
/// The same for a declared road that is too short to do that job, and the blocks from which one is long enough.
const SHORT_ROAD_GAP: f64 = 0.45;
const LONG_ROAD: f64 = 2.5;
/// The shortest through street that does not run from one road to another, in blocks.
const MIN_LOOSE_LENGTH: f64 = 1.0;
/// The share of the usual bridge spacing that it keeps.
const BRIDGE_SPACING_SHARE: f64 = 0.7;
/// Metres to the side of its line at which it tries to get past an obstacle.
const DETOURS: [f64; 6] = [20.0, -20.0, 38.0, -38.0, 58.0, -58.0];
/// The most arcs in which it comes back to its line.
const MAX_RETURN_ARCS: usize = 4;

/// Adds the through streets, and gives their dead ends.
pub(super) fn add(
    context: &DistrictContext,
    draft: &mut DraftNetwork,
    pattern: &ThroughPattern,
    cancel: &Cancel,
) -> Result<Vec<DraftNodeIndex>> {
    let mut ends = Vec::new();
    for line in through_lines::of(context, pattern) {
        cancel.check()?;
        let follower = LineFollower { context, line: &line };
        for pair in follower.stops(draft).windows(2) {
            follower.add_span(draft, [pair[0], pair[1]], &mut ends);
        }
    }
    Ok(ends)
}

/// Where a street along a line begins or ends: in an arc, and on the road that crosses there if there is one.
#[derive(Clone, Copy)]
struct LineStop {
    arc: usize,
    road: Option<PiecePoint>,
}

/// A street along a line, which has come as far as the start of the arc `next`.
#[derive(Clone)]
struct StreetOnLine<'a> {
    candidate: CandidateStreet<'a>,
    next: usize,
}

struct LineFollower<'a> {
    context: &'a DistrictContext<'a>,
    line: &'a ThroughLine,
}

impl<'a> LineFollower<'a> {
    /// The roads that cross the wanted part of the line, and its ends, which move to a road that is near.
    fn stops(&self, draft: &DraftNetwork) -> Vec<LineStop> {
        let ThroughLine { arcs, wanted, .. } = self.line;
        let mut crossings: Vec<LineStop> = (arcs.iter().enumerate())
            .flat_map(|(arc, segment)| {
                draft
                    .crossings(segment)
                    .into_iter()
                    .map(move |(_, place)| LineStop { arc, road: Some(place) })
            })
            .collect();
        crossings.dedup_by_key(|stop| stop.arc);
        let [first, last] = [wanted.start, wanted.end].map(|arc| {
            let nearest = crossings.iter().min_by_key(|stop| stop.arc.abs_diff(arc));
            *nearest
                .filter(|stop| stop.arc.abs_diff(arc) <= wanted.start)
                .unwrap_or(&LineStop { arc, road: None })
        });
        crossings.retain(|stop| first.arc < stop.arc && stop.arc < last.arc);
        std::iter::once(first).chain(crossings).chain((first.arc < last.arc).then_some(last)).collect()
    }

    /// Adds one street from stop to stop, or else the parts of it that fit.
    fn add_span(
        &self,
        draft: &mut DraftNetwork,
        [mut from, to]: [LineStop; 2],
        ends: &mut Vec<DraftNodeIndex>,
    ) {
        while from.arc < to.arc {
            // An ordinary street may be steeper, and is better than a gap.
            let tries =
                [self.line.role, StreetRole::Street].map(|role| self.begin(draft, role, from, to.arc));
            let mut best: Option<(StreetOnLine, Option<Attachment>)> = None;
            for mut street in tries.into_iter().flatten() {
                let joined = self.advance(draft, &mut street, to);
                let is_whole = joined.is_some() || self.is_at_limit(street.next, to);
                if is_whole || best.as_ref().is_none_or(|(best, _)| street.next > best.next) {
                    best = Some((street, joined));
                }
                if is_whole {
                    break;
                }
            }
            let Some((StreetOnLine { mut candidate, next }, joined)) = best else {
                from = LineStop { arc: from.arc + 1, road: None };
                continue;
            };
            let is_link = joined.is_some() && from.road.is_some();
            if let Some(end) = joined.or_else(|| candidate.end_in_open(draft))
                && (is_link || candidate.length() >= MIN_LOOSE_LENGTH * self.context.spec.block.min_element())
            {
                ends.extend(self.commit(draft, candidate, end, from.arc..to.arc));
            }
            from = LineStop { arc: if joined.is_some() { to.arc } else { next + 1 }, road: None };
        }
    }

    /// Whether a street that has come to this arc has nowhere further to go.
    fn is_at_limit(&self, arc: usize, to: LineStop) -> bool {
        if arc < to.arc { !self.is_wanted(arc) } else { to.road.is_none() }
    }

    fn is_wanted(&self, arc: usize) -> bool {
        let end = self.line.arcs[arc].end().at;
        if self.line.reaches_edge { self.context.area.contains(end) } else { self.context.is_built_up(end) }
    }

    /// Starts a street at a stop, and brings it onto the line before the arc `last`.
    fn begin(
        &self,
        draft: &DraftNetwork,
        role: StreetRole,
        stop: LineStop,
        last: usize,
    ) -> Option<StreetOnLine<'a>> {
        let begin = |attachment, direction| {
            let class = self.context.spec.class(role);
            let mut candidate = CandidateStreet::begin(self.context, draft, class, attachment, direction)?;
            candidate.bridge_spacing = Some(BRIDGE_SPACING_SHARE * BRIDGE_SPACING);
            Some(candidate)
        };
        let start = self.line.arcs[stop.arc].start;
        let Some(place) = stop.road else {
            let is_open = || draft.nearest(start.at, 2.0 * STEP).is_none() && self.is_clear(draft, stop.arc);
            let candidate = (self.is_wanted(stop.arc) && is_open())
                .then(|| begin(Attachment::Free(start.at), start.direction));
            return Some(StreetOnLine { candidate: candidate??, next: stop.arc });
        };
        draft.meeting_places(place, self.context.branch_spacing).find_map(|(attachment, road)| {
            let candidate = begin(attachment, branch_points::squared(road.direction, start.direction))?;
            self.rejoin(draft, &candidate, stop.arc + 2, last)
        })
    }

    /// Follows the line as far as it can toward a stop, and gives the place at which it joined the road there.
    fn advance(
        &self,
        draft: &DraftNetwork,
        street: &mut StreetOnLine<'a>,
        to: LineStop,
    ) -> Option<Attachment> {
        let limit = GrowthLimit::Area(0.0);
        // The last arc before a road is left for the curve that joins it.
        let last = to.arc - usize::from(to.road.is_some());
        let mut before = Vec::new();
        while street.next < last && self.is_wanted(street.next) && self.is_clear(draft, street.next) {
            let (arc, count) = (self.line.arcs[street.next], street.candidate.points().len());
            let is_gentle = arc.curvature.abs() * approach::min_radius(&street.candidate, draft) <= 1.0;
            if is_gentle && street.candidate.extend_clear(draft, arc, limit, None) {
                before.push(count);
                street.next += 1;
            } else if let Some(past) = self.get_past(draft, street, &before, last) {
                *street = past;
                before.clear();
            } else {
                break;
            }
        }
        let place = to.road.filter(|_| street.next + 1 >= last)?;
        approach::join_at_branch_point(&mut street.candidate, draft, place, GrowthLimit::Area(OVERSHOOT))
    }

    /// The street beyond an obstacle: over it by a bridge, or round it. `before` has the number of steps that it had
    /// before each of the arcs that it has just followed.
    fn get_past(
        &self,
        draft: &DraftNetwork,
        street: &StreetOnLine<'a>,
        before: &[usize],
        last: usize,
    ) -> Option<StreetOnLine<'a>> {
        let limit = GrowthLimit::Area(0.0);
        let mut bridge = street.candidate.clone();
        if bridge.faces_water(self.line.arcs[street.next].length) && bridge.bridge(draft, limit) {
            let arcs = (bridge.length() - street.candidate.length()) / self.context.branch_spacing;
            if let Some(across) = self.rejoin(draft, &bridge, street.next + arcs as usize + 1, last) {
                return Some(across);
            }
        }
        let mut turned = street.candidate.clone();
        before.iter().rev().take(2).for_each(|&count| turned.truncate(count));
        let radius = approach::min_radius(&turned, draft);
        let abreast = (street.next + 1..last).take(2);
        abreast.flat_map(|arc| DETOURS.map(|left| (arc, left))).find_map(|(arc, left)| {
            let mut detour = turned.clone();
            let curve = biarc(detour.tip(), self.line.arcs[arc].start.aside(left), radius)?;
            detour.extend_all(draft, curve, limit).then(|| self.rejoin(draft, &detour, arc + 2, last))?
        })
    }

    /// The street back on its line, at the start of the arc `first` or one soon after, but not after `last`.
    fn rejoin(
        &self,
        draft: &DraftNetwork,
        candidate: &CandidateStreet<'a>,
        first: usize,
        last: usize,
    ) -> Option<StreetOnLine<'a>> {
        let radius = approach::min_radius(candidate, draft);
        let arcs = (first..=last.min(self.line.arcs.len() - 1)).take(MAX_RETURN_ARCS);
        arcs.take_while(|&next| self.is_wanted(next - 1) && self.is_clear(draft, next - 1)).find_map(|next| {
            let mut candidate = candidate.clone();
            let curve = biarc(candidate.tip(), self.line.arcs[next].start, radius)?;
            candidate
                .extend_all(draft, curve, GrowthLimit::Area(OVERSHOOT))
                .then_some(StreetOnLine { candidate, next })
        })
    }

    /// Whether no road runs alongside an arc.
    fn is_clear(&self, draft: &DraftNetwork, arc: usize) -> bool {
        /// The cosine of the angle within which two roads count as parallel.
        const PARALLEL_COS: f64 = 0.8;
        let Pose { at, direction } = self.line.arcs[arc].end();
        let block = self.context.spec.block.min_element();
        let is_short =
            |road: DraftRoadIndex| draft.roads[road].is_existing && draft.length(road) < LONG_ROAD * block;
        !draft.pieces_near(at, PARALLEL_GAP * block).any(|(_, piece)| {
            let gap = block * if piece.road.is_some_and(is_short) { SHORT_ROAD_GAP } else { PARALLEL_GAP };
            let offset = piece.offset_from(at);
            piece.segment.length > 0.0
                && offset.dot(direction).abs() < STEP
                && offset.length_squared() < gap * gap
                && piece.segment.start.direction.dot(direction).abs() > PARALLEL_COS
        })
    }

    /// Adds a street with the name and the branch points of its line, and gives its dead ends.
    fn commit(
        &self,
        draft: &mut DraftNetwork,
        mut candidate: CandidateStreet,
        end: Attachment,
        arcs: std::ops::Range<usize>,
    ) -> Vec<DraftNodeIndex> {
        let ThroughLine { first_number, seed, .. } = *self.line;
        let number = |arc: usize| first_number + arc as i64;
        let named = self.line.arcs[((-first_number).max(0) as usize).min(self.line.arcs.len() - 1)];
        candidate.name_after(named.end().at, number(arcs.start) as f64 * self.context.branch_spacing);
        let (line, margin) = (candidate.line(), self.context.branch_spacing / 2.0);
        let inner = margin..candidate.length() - margin;
        let points = (arcs.start..=arcs.end.min(self.line.arcs.len() - 1)).filter_map(|arc| {
            let along = line.as_ref()?.project(self.line.arcs[arc].start.at).along;
            inner.contains(&along).then(|| BranchPoint { along, seed: seed.at(number(arc), 1) })
        });
        let points: Vec<BranchPoint> = points.collect();
        let added = candidate.commit(draft, end);
        let road = &mut draft.roads[added.road];
        (road.branch_points, road.is_through) = (points, true);
        [added.start, added.end].into_iter().filter(|&node| draft.nodes[node].arms.len() == 1).collect()
    }
}
