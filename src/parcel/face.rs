//! The faces of the road network, traced along the edge of the paving.

use glam::DVec2;
use rayon::prelude::*;

use crate::bake::{Arm, BakedJunction, Network, RoadIndex};
use crate::base::geometry::{Bounds, BoxIndex, Side, polygon};
use crate::recipe::PathEnd;

/// The sine of the smallest turn to the left that makes a street corner.
const CORNER_SIN: f64 = 0.55;
/// Metres from the end of its road within which a junction's kerb may have lots.
const KERB_REACH: f64 = 21.0;
/// Metres within which two points of a ring are one.
const SAME_POINT: f64 = 0.02;
/// Metres between the places along a junction's kerb at which its reach is tested.
const KERB_STEP: f64 = 1.0;
/// Metres of width up to which a spike of a ring is only the seam between two pieces of paving.
const SEAM_WIDTH: f64 = 0.03;

/// One closed edge of the paving, with open ground on its left.
#[derive(Default)]
pub(super) struct KerbRing {
    pub points: Vec<DVec2>,
    /// What lies along the edge that starts at each point.
    pub edges: Vec<KerbEdge>,
    /// The half-edge that it starts with, which gives a block its id.
    pub first_road: Option<(RoadIndex, PathEnd)>,
}

/// What lies along one edge of a ring.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum KerbEdge {
    /// A road, or the junction kerb that continues it. Lots may front it.
    Front(RoadIndex),
    /// The kerb round a street corner.
    Corner,
    /// A roundabout, a gate or the far side of a large junction, which no lot may front.
    NoAccess,
}

/// Connected open ground. Nothing built on one face can touch another.
#[derive(Default)]
pub(super) struct NetworkFace {
    /// Its outer ring if it has one, and then the rings round any roads inside it.
    pub rings: Vec<KerbRing>,
    /// Whether roads enclose it. The one unbounded face is the open country.
    pub is_block: bool,
}

impl NetworkFace {
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.rings.iter().flat_map(|ring| &ring.points).copied())
    }
}

/// A half-edge: a road as travelled from one of its ends, with the face on the left.
type FaceHalfEdge = (RoadIndex, PathEnd);

/// Every block, and last the unbounded face.
pub(super) fn faces(network: &Network) -> Vec<NetworkFace> {
    let rings: Vec<KerbRing> =
        cycles(network).par_iter().map(|half_edges| trace(network, half_edges)).collect();
    let (blocks, islands): (Vec<KerbRing>, Vec<KerbRing>) = rings
        .into_iter()
        .filter(|ring| ring.points.len() > 2)
        .partition(|ring| polygon::signed_area(&ring.points) > 0.0);
    let index = BoxIndex::new(blocks.iter().map(|ring| Bounds::of(ring.points.iter().copied())));
    let mut faces: Vec<NetworkFace> =
        blocks.into_iter().map(|ring| NetworkFace { rings: vec![ring], is_block: true }).collect();
    let mut unbounded = NetworkFace::default();
    for island in islands {
        let outline = |face: usize| &faces[face].rings[0].points;
        let around = index
            .touching(Bounds::of([island.points[0]]))
            .filter(|&face| polygon::contains(outline(face), island.points[0]));
        match around
            .min_by(|&a, &b| polygon::signed_area(outline(a)).total_cmp(&polygon::signed_area(outline(b))))
        {
            Some(face) => faces[face].rings.push(island),
            None => unbounded.rings.push(island),
        }
    }
    faces.push(unbounded);
    faces
}

/// The half-edges round each ring, by planar face traversal: always take the next arm to the left.
fn cycles(network: &Network) -> Vec<Vec<FaceHalfEdge>> {
    let mut is_seen = vec![[false; 2]; network.roads.len()];
    let mut cycles = Vec::new();
    for first in (0..network.roads.len())
        .flat_map(|road| [PathEnd::Start, PathEnd::End].map(|side| (RoadIndex::from(road), side)))
    {
        let (mut half_edge, mut half_edges) = (Some(first), Vec::new());
        while let Some((road, side)) = half_edge.filter(|(road, side)| !is_seen[road.get()][*side as usize]) {
            is_seen[road.get()][side as usize] = true;
            half_edges.push((road, side));
            half_edge = next_turn(network, (road, side)).map(|(_, _, next)| (next.road, next.side));
        }
        if !half_edges.is_empty() {
            cycles.push(half_edges);
        }
    }
    cycles
}

/// The junction at the far end of a half-edge, the arm by which it arrives, and the next arm to the left.
fn next_turn(network: &Network, (road, side): FaceHalfEdge) -> Option<(&BakedJunction, &Arm, &Arm)> {
    let ends = &network.roads[road];
    let junction = &network.junctions[if side == PathEnd::Start { ends.to } else { ends.from }];
    let arms = &junction.arms;
    let arrival = arms.iter().position(|arm| arm.road == road && arm.side != side)?;
    Some((junction, &arms[arrival], &arms[(arrival + arms.len() - 1) % arms.len()]))
}

fn trace(network: &Network, half_edges: &[FaceHalfEdge]) -> KerbRing {
    let mut ring = KerbRing { first_road: half_edges.first().copied(), ..KerbRing::default() };
    for &(index, side) in half_edges {
        let road = &network.roads[index];
        let (left, edge) = (left_from(side), front_of(network, index));
        let line = road.parallel(0.0..road.line.length(), |lanes| left.sign() * lanes.edge(left));
        let line = if side == PathEnd::Start { line } else { line.reversed() };
        line.points().for_each(|point| ring.push(point, edge));
        if let Some((junction, from, to)) = next_turn(network, (index, side)) {
            trace_kerb(network, junction, [from, to], &mut ring);
        }
    }
    ring.close();
    ring
}

/// The side of a road that is on the left when it is travelled from this end.
fn left_from(end: PathEnd) -> Side {
    if end == PathEnd::Start { Side::Left } else { Side::Right }
}

/// The kind of edge along a road. The one-way ring of a roundabout takes no lots.
fn front_of(network: &Network, road: RoadIndex) -> KerbEdge {
    let [from, to] =
        [network.roads[road].from, network.roads[road].to].map(|end| &network.junctions[end].group);
    if from.is_some() && from == to && network.roads[road].section.is_one_way() {
        KerbEdge::NoAccess
    } else {
        KerbEdge::Front(road)
    }
}

/// Adds the outline of a junction from one arm to the next.
fn trace_kerb(network: &Network, junction: &BakedJunction, [from, to]: [&Arm; 2], ring: &mut KerbRing) {
    let paving = |arm: &Arm, side: Side| {
        let road = &network.roads[arm.road];
        road.section.edge(side, if arm.side == PathEnd::Start { 0.0 } else { road.line.length() })
    };
    let start = from.mouth.aside(-paving(from, left_from(from.side).opposite())).at;
    let end = to.mouth.aside(paving(to, left_from(to.side))).at;
    let (arriving, leaving) = (-from.mouth.direction, to.mouth.direction);
    let sine = arriving.perp_dot(leaving);
    let is_corner =
        junction.arms.len() > 1 && (sine > CORNER_SIN || sine > 0.0 && arriving.dot(leaving) < 0.0);
    let outline = &junction.outline;
    let mouths = [(start, from.road), (end, to.road)];
    // The mouth whose road a place on the kerb belongs to.
    let mouth_near = |point: DVec2| {
        let nearer = mouths[usize::from(point.distance(end) < point.distance(start))];
        Some(nearer).filter(|(mouth, _)| mouth.distance(point) <= KERB_REACH && !outline.is_empty())
    };
    let edge = |mouth: Option<(DVec2, RoadIndex)>| match mouth {
        _ if is_corner => KerbEdge::Corner,
        Some((_, road)) => front_of(network, road),
        None => KerbEdge::NoAccess,
    };
    let mut kerb = vec![start];
    let nearest = |point| polygon::nearest_corner(outline, point);
    if let (Some(first), Some(last)) = (nearest(start), nearest(end)) {
        let between = (first + outline.len() - last) % outline.len();
        kerb.extend((1..between).map(|step| outline[(first + outline.len() - step) % outline.len()]));
    }
    kerb.push(end);
    for pair in kerb.windows(2) {
        let mut mouth = mouth_near(pair[0]);
        ring.push(pair[0], edge(mouth));
        // A long straight kerb is split where it passes out of the reach of one road, or into that of the other.
        let steps = if is_corner { 0.0 } else { (pair[0].distance(pair[1]) / KERB_STEP).floor() };
        for point in (1..steps as usize).map(|step| pair[0].lerp(pair[1], step as f64 / steps)) {
            if mouth.is_none_or(|(at, _)| at.distance(point) > KERB_REACH) && mouth != mouth_near(point) {
                mouth = mouth_near(point);
                ring.push(point, edge(mouth));
            }
        }
    }
}

impl KerbRing {
    /// Adds a point, or changes the edge that leaves the last one if it is the same. A seam that ends here is left out.
    fn push(&mut self, point: DVec2, edge: KerbEdge) {
        while let [.., before, tip] = self.points[..]
            && !is_same(tip, point)
            && is_seam([before, tip, point])
        {
            self.remove(self.points.len() - 1, point);
        }
        if self.points.last().is_some_and(|&last| is_same(last, point)) {
            self.edges.pop();
        } else {
            self.points.push(point);
        }
        self.edges.push(edge);
    }

    /// Joins the last point to the first, leaving out a repeated point or a seam there.
    fn close(&mut self) {
        while let [first, second, .., before, last] = self.points[..] {
            if is_same(last, first) || is_seam([before, last, first]) {
                self.remove(self.points.len() - 1, first);
            } else if is_seam([last, first, second]) {
                self.remove(0, second);
            } else {
                break;
            }
        }
    }

    /// Takes out a point, which `next` follows. Of the two edges at it, the longer gives its kind to the new one.
    fn remove(&mut self, index: usize, next: DVec2) {
        let before = (index + self.points.len() - 1) % self.points.len();
        if self.points[index].distance(next) > self.points[index].distance(self.points[before]) {
            self.edges[before] = self.edges[index];
        }
        self.points.remove(index);
        self.edges.remove(index);
    }
}

fn is_same(first: DVec2, second: DVec2) -> bool {
    first.distance_squared(second) < SAME_POINT * SAME_POINT
}

/// Whether a ring doubles back on itself at the middle point, as it does where a junction runs along a road's edge.
fn is_seam([before, tip, after]: [DVec2; 3]) -> bool {
    let (back, on) = (before - tip, after - tip);
    back.dot(on) > 0.0 && back.perp_dot(on).abs() < SEAM_WIDTH * back.length().max(on.length())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::at;

    #[test]
    fn a_seam_is_left_out_wherever_the_ring_starts() {
        let spiked = [at(0, 0), at(10, 0), at(25, 0), at(30, 0), at(20, 0), at(12, 0), at(0, 10)];
        for start in 0..spiked.len() {
            let mut ring = KerbRing::default();
            let points = spiked.iter().cycle().skip(start).take(spiked.len());
            points.for_each(|&point| ring.push(point, KerbEdge::Corner));
            ring.close();
            ring.points.sort_by_key(|point| (point.x as i64, point.y as i64));
            assert_eq!(ring.points, [at(0, 0), at(0, 10), at(10, 0), at(12, 0)], "from {start}");
            assert_eq!(ring.edges.len(), ring.points.len());
        }
    }
}
