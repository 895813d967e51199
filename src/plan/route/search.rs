//! Hybrid A* over poses: short arcs across country, and steps along the existing roads.

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::cost_model::{CostModel, RoadHead};
use super::cost_to_goal::{CostToGoal, JUNCTION_COST};
use super::endpoint::{Approach, Endpoint, HEADINGS, heading};
use super::frontier::Frontier;
use super::search_tree::{RouteLeg, SearchStep, SearchTree};
use crate::base::Cancel;
use crate::base::geometry::Pose;
use crate::base::geometry::biarc;

/// The turns that one stride can make, in headings. The last is a hairpin's quarter circle.
const TURNS: [i32; 5] = [0, 1, 2, 4, 8];
/// The angles at which a route may leave a road, in heading steps from the perpendicular.
const EXITS: [i32; 3] = [0, -2, 2];
/// The side of the squares within which two poses count as the same, in strides.
const STATE_CELL: f64 = 0.8;
/// Metres of cut or fill within which two roads at one pose count as the same.
const HEIGHT_ERROR_BAND: f64 = 2.5;
/// The cost of each metre by which a pinned height is missed.
const MISSED_PIN_COST: f64 = 1000.0;

/// How thoroughly to search.
#[derive(Clone, Copy)]
pub(super) struct SearchLimits {
    /// Metres in one stride.
    pub stride: f64,
    /// The weight on the heuristic, as in weighted A*. More is faster, and gives a worse road.
    pub heuristic_weight: f64,
    /// The poses expanded in each band of the [`Frontier`] before it is widened.
    pub beam_width: u32,
    /// The most poses tried.
    pub max_expansions: usize,
}

/// One search from an endpoint to another.
struct HybridAStar<'a> {
    cost_model: &'a CostModel<'a>,
    cost_to_goal: &'a CostToGoal,
    goal: &'a Endpoint,
    limits: SearchLimits,
    tree: SearchTree,

    open: Frontier,

    /// The best node in each state, and its estimate: negative once it has been expanded.
    best: FxHashMap<u64, (u32, f32)>,
}

/// The new pieces of road that join the two endpoints.
pub(super) fn search(
    cost_model: &CostModel,
    cost_to_goal: &CostToGoal,
    [start, goal]: [&Endpoint; 2],
    limits: SearchLimits,
    cancel: &Cancel,
) -> Option<Vec<RouteLeg>> {
    let tree = SearchTree::new(cost_model, start.has_loop);
    let mut search = HybridAStar {
        cost_model,
        cost_to_goal,
        goal,
        limits,
        tree,
        open: Frontier::new(limits.beam_width),
        best: FxHashMap::default(),
    };
    let strides = strides(limits.stride, cost_model.min_radius);
    search.add_start_nodes(start);
    let mut tried = 0;
    while let Some((node, band)) = search.open.pop() {
        let (step, head) = search.tree.get(node);
        if let Some(state) = search.state(step, &head) {
            let entry = search.best.get_mut(&state).expect("it was offered");
            if entry.0 != node {
                continue;
            }
            if search.tree.overlaps_itself(node, false) {
                entry.1 = f32::INFINITY;
                continue;
            }
            entry.1 = -1.0;
        }
        match step {
            SearchStep::Arrive | SearchStep::ArriveOnRoad => return Some(search.tree.legs(node)),
            SearchStep::Reuse { sample, followed } => search.reuse(node, sample, followed),
            SearchStep::Join { sample } => search.cross(node, sample),
            SearchStep::Start | SearchStep::Exit | SearchStep::Bend => {
                search.open.count(band);
                search.stride(node, &strides);
            }
        }
        tried += 1;
        if tried > limits.max_expansions || (tried % 1024 == 0 && cancel.is_cancelled()) {
            break;
        }
    }
    None
}

/// The length and curvature of each stride.
fn strides(stride: f64, min_radius: f64) -> Vec<(f64, f64)> {
    let arc = |turn: i32| {
        let sweep = heading(turn);
        let length =
            (sweep.abs() * min_radius).max(if turn.abs() == TURNS[TURNS.len() - 1] { 0.0 } else { stride });
        (length, sweep / length)
    };
    TURNS.into_iter().chain(TURNS[1..].iter().map(|turn| -turn)).map(arc).collect()
}

impl HybridAStar<'_> {
    fn add_start_nodes(&mut self, start: &Endpoint) {
        for approach in &start.approaches {
            let mut from = self.cost_model.begin(approach.pose, approach.cost);
            if let Some(z) = start.z {
                (from.z, from.height_error) = (z, z - from.z);
            }
            let root = self.tree.add(None, SearchStep::Start, from);
            self.branch(root, from, approach.length);
        }
        if let Some((sample, penalty)) = start.reuse {
            let from = self.cost_model.begin(self.cost_model.roads.sample(sample).pose, penalty);
            self.relax(None, SearchStep::Reuse { sample, followed: f32::INFINITY }, from);
        }
    }

    /// Starts a leg with a straight of that length, or goes directly to a goal too near for one.
    fn branch(&mut self, parent: u32, from: RoadHead, length: f64) {
        if let Some(head) = self.cost_model.approach(from, length) {
            self.relax(Some(parent), SearchStep::Exit, head);
        }
        let goal = self.goal;
        for approach in goal.approaches_for(from.pose) {
            if from.pose.at.distance(goal.at) < length + approach.length + 2.0 * self.cost_model.min_radius {
                let exit_length = self.tree.add(Some(parent), SearchStep::Exit, from);
                self.arrive(exit_length, &Approach { length: 0.0, ..*approach });
            }
        }
    }

    fn stride(&mut self, node: u32, strides: &[(f64, f64)]) {
        let (cost_model, goal, (_, from)) = (self.cost_model, self.goal, self.tree.get(node));
        for &(length, curvature) in strides {
            if let Some(head) = cost_model.extend(from, length, curvature) {
                self.relax(Some(node), SearchStep::Bend, head);
            }
        }
        let reach = 2.0 * self.limits.stride;
        if from.clearance_left < reach
            && let Some((sample, length)) = cost_model.roads.ahead(from.pose, reach)
            && let Some(head) = cost_model.approach(from, length)
        {
            // The road that is there has the ground's height, and this one has to meet it.
            let cost = head.cost + JUNCTION_COST + 2.0 * cost_model.cost_to_ground(&head);
            self.relax(Some(node), SearchStep::Join { sample }, cost_model.begin(head.pose, cost));
        }
        let near = (2.0 * reach).max(4.0 * cost_model.min_radius)
            + goal.approaches.first().map_or(0.0, |approach| approach.length);
        if from.pose.at.distance(goal.at) < near {
            goal.approaches_for(from.pose).for_each(|approach| self.arrive(node, approach));
        }
    }

    /// Curves into an approach of the goal, if that can be done.
    fn arrive(&mut self, node: u32, approach: &Approach) {
        let (cost_model, (_, from), outer) =
            (self.cost_model, self.tree.get(node), approach.outer().reversed());
        let Some(curve) = biarc(from.pose, outer, cost_model.min_radius) else { return };
        let keep_clear = approach.length > 0.0;
        let Some(curved) = cost_model.follow(from, &curve, keep_clear) else { return };
        let curved = RoadHead { pose: outer, ..curved };
        let Some(end) = cost_model.approach(curved, approach.length) else { return };
        if !keep_clear && !cost_model.roads.is_clear(&curve) {
            return;
        }
        // The curve may be long, so it is laid in strides, each of which has to keep off the road before it.
        let stride = self.limits.stride;
        let mut strides: Vec<_> =
            curve.iter().flat_map(|arc| arc.steps((arc.length / stride) as usize + 1)).collect();
        strides.pop();
        let mut bend = node;
        for pose in strides.into_iter().map(|(_, pose)| pose).chain([outer]) {
            bend = self.tree.add(Some(bend), SearchStep::Bend, RoadHead { pose, ..curved });
            if self.tree.overlaps_itself(bend, false) {
                return;
            }
        }
        let missed = self
            .goal
            .z
            .map_or(2.0 * cost_model.cost_to_ground(&end), |z| MISSED_PIN_COST * (end.z - z).abs());
        let end = RoadHead { pose: approach.pose.reversed(), cost: end.cost + approach.cost + missed, ..end };
        let last = self.tree.add(Some(bend), SearchStep::Arrive, end);
        if !self.tree.overlaps_itself(last, self.goal.has_loop) {
            self.open.push(last, end.cost, None);
        }
    }

    /// From a new junction, goes straight over the road or turns onto it.
    fn cross(&mut self, node: u32, sample: u32) {
        let (roads, (_, from)) = (self.cost_model.roads, self.tree.get(node));
        if let Some(length) = roads.exit_length(from.pose, 1.0) {
            self.branch(node, from, length);
        }
        if roads.sample(sample).reuse_cost.is_some() {
            let pose = roads.sample(sample).pose;
            self.relax(Some(node), SearchStep::Reuse { sample, followed: 0.0 }, RoadHead { pose, ..from });
        }
    }

    fn reuse(&mut self, node: u32, index: u32, followed: f32) {
        let (roads, (_, from)) = (self.cost_model.roads, self.tree.get(node));
        let sample = roads.sample(index);
        if let Some((_, penalty)) = self.goal.reuse.filter(|&(last, _)| last == index) {
            let last = self.tree.add(Some(node), SearchStep::ArriveOnRoad, from);
            self.open.push(last, from.cost + penalty, None);
        }
        for &link in &sample.links {
            let next = roads.sample(link);
            let length = next.pose.at.distance(sample.pose.at);
            if let Some(reuse_cost) = next.reuse_cost {
                let head = RoadHead { pose: next.pose, cost: from.cost + reuse_cost * length, ..from };
                self.relax(
                    Some(node),
                    SearchStep::Reuse { sample: link, followed: followed + length as f32 },
                    head,
                );
            }
        }
        if !sample.allows_junction || !sample.is_coarse || f64::from(followed) < roads.junction_spacing {
            return;
        }
        let square = sample.pose.direction.perp();
        let exits = [square, -square]
            .into_iter()
            .flat_map(|side| EXITS.map(|turn| side.rotate(DVec2::from_angle(heading(turn)))));
        let to_goal =
            (self.goal.at - sample.pose.at).try_normalize().filter(|&direction| sample.can_meet(direction));
        for direction in exits.chain(to_goal) {
            let pose = Pose { at: sample.pose.at, direction };
            if let Some(length) = roads.exit_length(pose, 1.0) {
                let skew = JUNCTION_COST * direction.dot(sample.pose.direction).abs();
                self.branch(node, self.cost_model.begin(pose, from.cost + JUNCTION_COST + skew), length);
            }
        }
    }

    /// Adds a node, unless its state has a better one.
    #[inline]
    fn relax(&mut self, parent: Option<u32>, step: SearchStep, head: RoadHead) {
        let remaining = match step {
            SearchStep::Reuse { sample, .. } => self.cost_to_goal.at_road_sample(sample),
            SearchStep::Join { sample } => {
                self.cost_to_goal.at_road_sample(sample).min(self.cost_to_goal.at_point(head.pose.at))
            }
            _ => self.cost_to_goal.at_point(head.pose.at),
        };
        let climb = self.goal.z.map_or(0.0, |z| (z - head.z).abs() / self.cost_model.grade);
        let estimate = head.cost
            + self.cost_model.cost_to_ground(&head)
            + self.limits.heuristic_weight * remaining.max(climb);
        let Some(state) = self.state(step, &head).filter(|_| estimate.is_finite()) else { return };
        let entry = self.best.entry(state).or_insert((0, f32::INFINITY));
        if (estimate as f32) < entry.1 {
            *entry = (self.tree.add(parent, step, head), estimate as f32);
            let across_country = matches!(step, SearchStep::Exit | SearchStep::Bend);
            self.open.push(entry.0, estimate, across_country.then_some(remaining));
        }
    }

    /// The discrete state of a node. Only the best node in each state is expanded.
    #[inline]
    fn state(&self, step: SearchStep, head: &RoadHead) -> Option<u64> {
        let Pose { at, direction } = head.pose;
        // A pseudo-angle, which rises with the true one and needs no trigonometry.
        let quarter = direction.x / (direction.x.abs() + direction.y.abs());
        let turn = if direction.y < 0.0 { 3.0 + quarter } else { 1.0 - quarter };
        let heading = (turn * f64::from(HEADINGS / 4) + 0.5) as u64 % u64::from(HEADINGS);
        match step {
            SearchStep::Start | SearchStep::Arrive | SearchStep::ArriveOnRoad => None,
            SearchStep::Join { sample } => Some(1 << 63 | heading << 32 | u64::from(sample)),
            SearchStep::Reuse { sample, followed } => Some(
                1 << 62
                    | u64::from(f64::from(followed) < self.cost_model.roads.junction_spacing) << 32
                    | u64::from(sample),
            ),
            SearchStep::Exit | SearchStep::Bend => {
                let (cell, height_error) = (
                    at / (STATE_CELL * self.limits.stride),
                    (head.height_error / HEIGHT_ERROR_BAND) as i8 as u8,
                );
                Some((cell.x as u64) << 38 | (cell.y as u64) << 16 | u64::from(height_error) << 8 | heading)
            }
        }
    }
}
