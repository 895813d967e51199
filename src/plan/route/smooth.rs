//! Turns a search's many short strides into a few long arcs.
//!
//! The strides' poses are averaged with their neighbours at several strengths, and dynamic programming finds the
//! cheapest chain of biarcs through any of those poses. It is priced as the search was, so it cuts only the corners
//! that the land allows.

use super::cost_model::{CostModel, RoadHead};
use super::search_tree::{RouteLeg, self_clearance};
use crate::base::geometry::biarc;
use crate::base::geometry::{Bounds, BoxIndex, Curve, Pose, Segment};

/// The averaging passes that make each smoother copy of the poses from the copy before.
const SMOOTHING_ROUNDS: [usize; 4] = [2, 8, 30, 120];
/// The strides that one biarc may stand for.
const SPANS: [usize; 6] = [1, 2, 4, 8, 16, 32];
/// The cost of each biarc, which favours few and long ones.
const BIARC_COST: f64 = 2.0;
/// Metres by which limits are relaxed, since a smoothed curve is sampled at other points than the search used.
pub(super) const SLACK: f64 = 1.0;
/// The share of a hairpin's radius that a smoothed curve keeps at least.
const TIGHTENING: f64 = 0.97;

/// The cheapest chain of biarcs found so far to one pose.
#[derive(Clone, Copy)]
struct BiarcChainEnd {
    head: RoadHead,
    /// The position and the smoothing of the pose before, and the arcs from it.
    from: Option<(usize, usize, [Segment; 2])>,
}

/// The lines and arcs of a leg. `None` if it overlaps itself.
pub(super) fn smooth(leg: &RouteLeg, cost_model: &CostModel) -> Option<Curve> {
    let mut cost_model = *cost_model;
    (cost_model.slack, cost_model.min_radius) = (SLACK, cost_model.min_radius * TIGHTENING);
    let (poses, last) = (&leg.poses, leg.poses.len() - 1);
    let mut choices = vec![poses[1..last].to_vec()];
    for rounds in SMOOTHING_ROUNDS {
        choices.push(averaged(&choices[choices.len() - 1], rounds));
    }
    let straight =
        |from: Pose, to: Pose| Segment { start: from, length: from.at.distance(to.at), curvature: 0.0 };
    let whole = |middle: Vec<Segment>| {
        [vec![straight(poses[0], poses[1])], middle, vec![straight(poses[last - 1], poses[last])]].concat()
    };
    // Smoothing may draw the legs of a hairpin together, and is then tried more gently.
    let gentler = [(&choices[..], &SPANS[..]), (&choices[..2], &SPANS[..3]), (&choices[..1], &SPANS[..2])];
    let mut chains = gentler
        .into_iter()
        .filter_map(|(choices, spans)| cheapest_chain(choices, spans, leg.start, &cost_model))
        .map(whole);
    let strides =
        || choices[0].windows(2).filter_map(|pair| biarc(pair[0], pair[1], 0.0)).flatten().collect();
    let as_found =
        || Some(whole(strides())).filter(|chain| keeps_apart(chain, 2.0 * cost_model.half_width + SLACK));
    chains
        .find(|chain| keeps_apart(chain, self_clearance(&cost_model) - SLACK))
        .or_else(as_found)
        .and_then(Curve::merged)
}

fn averaged(poses: &[Pose], rounds: usize) -> Vec<Pose> {
    let mut poses = poses.to_vec();
    for _ in 0..rounds {
        let before = poses.clone();
        for (pose, three) in poses[1..].iter_mut().zip(before.windows(3)) {
            pose.at = (three[0].at + 2.0 * three[1].at + three[2].at) / 4.0;
        }
    }
    let points = poses.clone();
    for (pose, three) in poses[1..].iter_mut().zip(points.windows(3)) {
        pose.direction = (three[2].at - three[0].at).normalize_or(pose.direction);
    }
    poses
}

fn cheapest_chain(
    choices: &[Vec<Pose>],
    spans: &[usize],
    start: RoadHead,
    cost_model: &CostModel,
) -> Option<Vec<Segment>> {
    let last = choices[0].len() - 1;
    let worth = |head: &RoadHead| head.cost + cost_model.cost_to_ground(head);
    let mut chains = vec![vec![None::<BiarcChainEnd>; choices.len()]; last + 1];
    chains[0][0] = Some(BiarcChainEnd { head: start, from: None });
    for (here, smoothing) in
        (0..last).flat_map(|here| (0..choices.len()).map(move |smoothing| (here, smoothing)))
    {
        let Some(BiarcChainEnd { head, .. }) = chains[here][smoothing] else { continue };
        // To save time, a strongly smoothed pose starts only long biarcs, and only at some positions.
        let ends = spans.iter().filter(|&&span| {
            span >= 1 << smoothing.saturating_sub(1) && (span <= 2 || here.is_multiple_of(span / 2))
        });
        for there in ends.map(|span| (here + span).min(last)).chain((here == 0).then_some(last)) {
            let smoothings = if there == last {
                0..1
            } else if here == 0 {
                0..choices.len()
            } else {
                smoothing.saturating_sub(1)..choices.len().min(smoothing + 2)
            };
            for next in smoothings {
                let Some(arcs) = biarc(choices[smoothing][here], choices[next][there], cost_model.min_radius)
                else {
                    continue;
                };
                let Some(mut head) = cost_model.follow(head, &arcs, true) else { continue };
                head.cost += BIARC_COST;
                if chains[there][next].is_none_or(|chain| worth(&head) < worth(&chain.head)) {
                    chains[there][next] = Some(BiarcChainEnd { head, from: Some((here, smoothing, arcs)) });
                }
            }
        }
    }
    let back =
        std::iter::successors(chains[last][0]?.from, |&(here, smoothing, _)| chains[here][smoothing]?.from);
    Some(back.map(|(.., arcs)| arcs).collect::<Vec<_>>().into_iter().rev().flatten().collect())
}

/// Whether parts of a chain that are far apart along it are also `spacing` apart on the ground.
pub(super) fn keeps_apart(chain: &[Segment], spacing: f64) -> bool {
    let (mut points, mut start) = (Vec::new(), 0.0);
    for piece in chain.iter().filter(|piece| piece.length > 0.0) {
        points.extend(
            piece
                .steps((2.0 * piece.length / spacing) as usize + 1)
                .map(|(along, pose)| (start + along, pose.at)),
        );
        start += piece.length;
    }
    let index = BoxIndex::new(points.iter().map(|&(_, at)| Bounds::round(at, 0.0)));
    points.iter().all(|&(along, at)| {
        let mut near = index.touching(Bounds::round(at, spacing)).map(|other| points[other]);
        near.all(|(other, point)| (other - along).abs() < 2.0 * spacing || point.distance(at) >= spacing)
    })
}
