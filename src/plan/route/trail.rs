//! Every road that a search has tried, as a tree.

use super::going::{Going, Progress};
use crate::base::geometry::{Pose, polygon};

/// Nodes between the landmarks by which a walk back skips what is far away.
const SKIP: u32 = 8;
/// Metres kept between the paved edges of two legs of a hairpin.
const BETWEEN_LEGS: f64 = 5.0;
/// The further metres that a turning loop needs.
const LOOP_ROOM: f64 = 9.0;
/// Radians of heading that a road has to sweep before it can come back to itself.
const DOUBLING_BACK: f32 = 2.4;

/// How a node was reached from its parent.
#[derive(Clone, Copy)]
pub(super) enum Step {
    /// It is a gate of the first stop.
    Start,
    /// By the straight that begins a leg.
    Stub,
    /// By an arc or two.
    Bend,
    /// By a straight that ends a leg on a road.
    Join { station: u32 },
    /// By a straight that ends a leg at the goal.
    Arrive,
    /// Along a road, which has been followed for `ridden` metres.
    Ride { station: u32, ridden: f32 },
    /// It is the station that serves the goal.
    Alight,
}

/// A piece of new road. It is straight between its first two poses, and between its last two.
pub(super) struct Leg {
    pub poses: Vec<Pose>,
    /// How it stood at its second pose.
    pub outset: Progress,
}

struct Node {
    step: Step,
    progress: Progress,
    parent: Option<u32>,
    /// The last ancestor whose depth is a multiple of [`SKIP`].
    landmark: Option<u32>,
    depth: u32,
    /// Metres from the start, as the chords add up.
    travelled: f32,
    /// About the radians turned so far, and the least and the most that they have been.
    turned: [f32; 3],
}

pub(super) struct Trail {
    nodes: Vec<Node>,
    /// Metres kept between the middles of two parts of the road.
    spacing: f64,
    starts_with_loop: bool,
}

/// Metres that a route keeps between the middles of two of its own parts.
pub(super) fn own_spacing(going: &Going) -> f64 {
    (2.0 * going.half_width + BETWEEN_LEGS).min(1.8 * going.tightest)
}

impl Trail {
    pub fn new(going: &Going, starts_with_loop: bool) -> Self {
        Self { nodes: Vec::new(), spacing: own_spacing(going), starts_with_loop }
    }

    #[inline]
    pub fn get(&self, index: u32) -> (Step, Progress) {
        let node = &self.nodes[index as usize];
        (node.step, node.progress)
    }

    #[inline]
    pub fn add(&mut self, parent: Option<u32>, step: Step, progress: Progress) -> u32 {
        let mut node =
            Node { step, progress, parent, landmark: None, depth: 0, travelled: 0.0, turned: [0.0; 3] };
        if let Some(before) = parent.map(|parent| &self.nodes[parent as usize]) {
            let (from, to) = (before.progress.pose, progress.pose);
            let turn = from.direction.distance(to.direction).copysign(from.direction.perp_dot(to.direction));
            let turned = before.turned[0] + turn as f32;
            node.turned = [turned, before.turned[1].min(turned), before.turned[2].max(turned)];
            node.landmark = if before.depth.is_multiple_of(SKIP) { parent } else { before.landmark };
            (node.depth, node.travelled) =
                (before.depth + 1, before.travelled + from.at.distance(to.at) as f32);
        }
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    /// Whether the road to a node comes too close to an earlier part of itself.
    pub fn runs_into_itself(&self, index: u32, ends_with_loop: bool) -> bool {
        let node = &self.nodes[index as usize];
        if node.turned[2] - node.turned[1] < DOUBLING_BACK || matches!(node.step, Step::Ride { .. }) {
            return false;
        }
        let spacing = self.spacing + if ends_with_loop { LOOP_ROOM } else { 0.0 };
        let (end, start) = (
            node.progress.pose.at,
            self.parent(node).map_or(node.progress.pose.at, |before| before.progress.pose.at),
        );
        let reach = spacing + LOOP_ROOM + end.distance(start);
        let mut earlier = self.parent(node);
        while let Some((other, before)) = earlier.and_then(|other| Some((other, self.parent(other)?))) {
            let at = other.progress.pose.at;
            let landmark = other.landmark.map(|index| &self.nodes[index as usize]);
            if let Some(far) =
                landmark.filter(|mark| at.distance(end) > reach + f64::from(other.travelled - mark.travelled))
            {
                earlier = Some(far);
                continue;
            }
            let is_loop = self.starts_with_loop && matches!(before.step, Step::Start);
            let least = spacing + if is_loop { LOOP_ROOM } else { 0.0 };
            let is_near = |(point, along): (_, f32)| {
                let nearest = polygon::nearest_on_edge(before.progress.pose.at, at, point);
                f64::from(along - other.travelled) > 1.2 * least && nearest.distance(point) < least
            };
            let middle = (start.midpoint(end), node.travelled - start.distance(end) as f32 / 2.0);
            if !matches!(other.step, Step::Ride { .. }) && (is_near((end, node.travelled)) || is_near(middle))
            {
                return true;
            }
            earlier = Some(before);
        }
        false
    }

    /// The new road on the way to a node.
    pub fn legs(&self, last: u32) -> Vec<Leg> {
        let chain: Vec<&Node> =
            std::iter::successors(Some(&self.nodes[last as usize]), |node| self.parent(node)).collect();
        let mut legs: Vec<Leg> = Vec::new();
        for pair in chain.windows(2).rev() {
            let (before, Node { step, progress, .. }) = (pair[1].progress.pose, pair[0]);
            match (step, legs.last_mut()) {
                (Step::Stub, _) => legs.push(Leg {
                    poses: vec![Pose { at: before.at, ..progress.pose }, progress.pose],
                    outset: *progress,
                }),
                (Step::Bend | Step::Join { .. } | Step::Arrive, Some(leg)) => leg.poses.push(progress.pose),
                _ => {}
            }
        }
        legs
    }

    fn parent(&self, node: &Node) -> Option<&Node> {
        node.parent.map(|parent| &self.nodes[parent as usize])
    }
}
