//! A* over poses: short arcs across country, and rides along the roads that are there.

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::biarc::biarc;
use super::frontier::Frontier;
use super::going::{Going, Progress};
use super::guide::{Guide, JUNCTION};
use super::terminal::{Gate, HEADINGS, Terminal, heading};
use super::trail::{Leg, Step, Trail};
use crate::base::Cancel;
use crate::base::geometry::Pose;

/// The turns that one stride can make, in headings. The last is a hairpin's quarter circle.
const TURNS: [i32; 5] = [0, 1, 2, 4, 8];
/// The angles at which a road is left, in headings from square.
const EXITS: [i32; 3] = [0, -2, 2];
/// A road is left at every this many stations.
const EXIT_STRIDE: u32 = 3;
/// Metres of cut or fill within which two roads at one pose count as the same.
const LAG_BAND: f64 = 2.5;
/// The cost of each metre by which a pinned height is missed.
const MISSED_PIN: f64 = 1000.0;

/// How thoroughly to search.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// Metres in one stride.
    pub stride: f64,
    /// How much the guide is trusted over the cost so far. More is faster, and gives a worse road.
    pub greed: f64,
    /// The poses tried at each stage of the way before later stages get their turn.
    pub breadth: u32,
    /// The most poses tried.
    pub patience: usize,
}

struct Search<'a> {
    going: &'a Going<'a>,
    guide: &'a Guide,
    goal: &'a Terminal,
    effort: Effort,
    trail: Trail,

    open: Frontier,

    /// The best node in each state, and its estimate: negative once it has been expanded.
    best: FxHashMap<u64, (u32, f32)>,
}

/// The new pieces of road that join the two terminals.
pub(super) fn search(
    going: &Going,
    guide: &Guide,
    [start, goal]: [&Terminal; 2],
    effort: Effort,
    cancel: &Cancel,
) -> Option<Vec<Leg>> {
    let trail = Trail::new(going, start.has_loop);
    let mut search = Search {
        going,
        guide,
        goal,
        effort,
        trail,
        open: Frontier::new(effort.breadth),
        best: FxHashMap::default(),
    };
    let strides = strides(effort.stride, going.tightest);
    search.set_out(start);
    let mut tried = 0;
    while let Some((node, stage)) = search.open.pop() {
        let (step, progress) = search.trail.get(node);
        if let Some(state) = search.state(step, &progress) {
            let entry = search.best.get_mut(&state).expect("it was offered");
            if entry.0 != node {
                continue;
            }
            if search.trail.runs_into_itself(node, false) {
                entry.1 = f32::INFINITY;
                continue;
            }
            entry.1 = -1.0;
        }
        match step {
            Step::Arrive | Step::Alight => return Some(search.trail.legs(node)),
            Step::Ride { station, ridden } => search.ride(node, station, ridden),
            Step::Join { station } => search.cross(node, station),
            Step::Start | Step::Stub | Step::Bend => {
                search.open.count(stage);
                search.stride(node, &strides);
            }
        }
        tried += 1;
        if tried > effort.patience || (tried % 1024 == 0 && cancel.is_cancelled()) {
            break;
        }
    }
    None
}

/// The length and curvature of each stride.
fn strides(stride: f64, tightest: f64) -> Vec<(f64, f64)> {
    let arc = |turn: i32| {
        let sweep = heading(turn);
        let length =
            (sweep.abs() * tightest).max(if turn.abs() == TURNS[TURNS.len() - 1] { 0.0 } else { stride });
        (length, sweep / length)
    };
    TURNS.into_iter().chain(TURNS[1..].iter().map(|turn| -turn)).map(arc).collect()
}

impl Search<'_> {
    fn set_out(&mut self, start: &Terminal) {
        for gate in &start.gates {
            let mut from = self.going.begin(gate.pose, gate.cost);
            if let Some(z) = start.z {
                (from.z, from.lag) = (z, z - from.z);
            }
            let root = self.trail.add(None, Step::Start, from);
            self.branch(root, from, gate.length);
        }
        if let Some((station, fee)) = start.ride {
            let from = self.going.begin(self.going.roads.station(station).pose, fee);
            self.offer(None, Step::Ride { station, ridden: f32::INFINITY }, from);
        }
    }

    /// Starts a leg with a straight of that length, or goes directly to a goal too near for one.
    fn branch(&mut self, parent: u32, from: Progress, length: f64) {
        if let Some(progress) = self.going.approach(from, length) {
            self.offer(Some(parent), Step::Stub, progress);
        }
        let goal = self.goal;
        for gate in goal.gates_for(from.pose) {
            if from.pose.at.distance(goal.at) < length + gate.length + 2.0 * self.going.tightest {
                let stub = self.trail.add(Some(parent), Step::Stub, from);
                self.arrive(stub, &Gate { length: 0.0, ..*gate });
            }
        }
    }

    fn stride(&mut self, node: u32, strides: &[(f64, f64)]) {
        let (going, goal, (_, from)) = (self.going, self.goal, self.trail.get(node));
        for &(length, curvature) in strides {
            if let Some(progress) = going.extend(from, length, curvature) {
                self.offer(Some(node), Step::Bend, progress);
            }
        }
        let reach = 2.0 * self.effort.stride;
        if from.room < reach
            && let Some((station, length)) = going.roads.ahead(from.pose, reach)
            && let Some(progress) = going.approach(from, length)
        {
            // The road that is there has the ground's height, and this one has to meet it.
            let cost = progress.cost + JUNCTION + 2.0 * going.debt(&progress);
            self.offer(Some(node), Step::Join { station }, going.begin(progress.pose, cost));
        }
        let near =
            (2.0 * reach).max(4.0 * going.tightest) + goal.gates.first().map_or(0.0, |gate| gate.length);
        if from.pose.at.distance(goal.at) < near {
            goal.gates_for(from.pose).for_each(|gate| self.arrive(node, gate));
        }
    }

    /// Curves into a gate of the goal, if that can be done.
    fn arrive(&mut self, node: u32, gate: &Gate) {
        let (going, (_, from), outer) = (self.going, self.trail.get(node), gate.outer().reversed());
        let Some(curve) = biarc(from.pose, outer, going.tightest) else { return };
        let keep_clear = gate.length > 0.0;
        let Some(curved) = going.follow(from, &curve, keep_clear) else { return };
        let curved = Progress { pose: outer, ..curved };
        let Some(end) = going.approach(curved, gate.length) else { return };
        if !keep_clear && !going.roads.lets_pass(&curve) {
            return;
        }
        // The curve may be long, so it is laid in strides, each of which has to keep off the road before it.
        let stride = self.effort.stride;
        let mut strides: Vec<_> =
            curve.iter().flat_map(|arc| arc.steps((arc.length / stride) as usize + 1)).collect();
        strides.pop();
        let mut bend = node;
        for pose in strides.into_iter().map(|(_, pose)| pose).chain([outer]) {
            bend = self.trail.add(Some(bend), Step::Bend, Progress { pose, ..curved });
            if self.trail.runs_into_itself(bend, false) {
                return;
            }
        }
        let missed = self.goal.z.map_or(2.0 * going.debt(&end), |z| MISSED_PIN * (end.z - z).abs());
        let end = Progress { pose: gate.pose.reversed(), cost: end.cost + gate.cost + missed, ..end };
        let last = self.trail.add(Some(bend), Step::Arrive, end);
        if !self.trail.runs_into_itself(last, self.goal.has_loop) {
            self.open.push(last, end.cost, None);
        }
    }

    /// From a new junction, goes straight over the road or turns onto it.
    fn cross(&mut self, node: u32, station: u32) {
        let (roads, (_, from)) = (self.going.roads, self.trail.get(node));
        if let Some(length) = roads.stub(from.pose, 1.0) {
            self.branch(node, from, length);
        }
        if roads.station(station).fare.is_some() {
            let pose = roads.station(station).pose;
            self.offer(Some(node), Step::Ride { station, ridden: 0.0 }, Progress { pose, ..from });
        }
    }

    fn ride(&mut self, node: u32, index: u32, ridden: f32) {
        let (roads, (_, from)) = (self.going.roads, self.trail.get(node));
        let station = roads.station(index);
        if let Some((_, fee)) = self.goal.ride.filter(|&(last, _)| last == index) {
            let last = self.trail.add(Some(node), Step::Alight, from);
            self.open.push(last, from.cost + fee, None);
        }
        for &link in &station.links {
            let next = roads.station(link);
            let length = next.pose.at.distance(station.pose.at);
            if let Some(fare) = next.fare {
                let progress = Progress { pose: next.pose, cost: from.cost + fare * length, ..from };
                self.offer(
                    Some(node),
                    Step::Ride { station: link, ridden: ridden + length as f32 },
                    progress,
                );
            }
        }
        if !station.is_open || !index.is_multiple_of(EXIT_STRIDE) || f64::from(ridden) < roads.apart {
            return;
        }
        let square = station.pose.direction.perp();
        let exits = [square, -square]
            .into_iter()
            .flat_map(|side| EXITS.map(|turn| side.rotate(DVec2::from_angle(heading(turn)))));
        let to_goal =
            (self.goal.at - station.pose.at).try_normalize().filter(|&direction| station.can_meet(direction));
        for direction in exits.chain(to_goal) {
            let pose = Pose { at: station.pose.at, direction };
            if let Some(length) = roads.stub(pose, 1.0) {
                let skew = JUNCTION * direction.dot(station.pose.direction).abs();
                self.branch(node, self.going.begin(pose, from.cost + JUNCTION + skew), length);
            }
        }
    }

    /// Adds a node, unless its state has a better one.
    #[inline]
    fn offer(&mut self, parent: Option<u32>, step: Step, progress: Progress) {
        let remaining = match step {
            Step::Ride { station, .. } => self.guide.at_station(station),
            Step::Join { station } => {
                self.guide.at_station(station).min(self.guide.at_point(progress.pose.at))
            }
            _ => self.guide.at_point(progress.pose.at),
        };
        let climb = self.goal.z.map_or(0.0, |z| (z - progress.z).abs() / self.going.grade);
        let estimate = progress.cost + self.going.debt(&progress) + self.effort.greed * remaining.max(climb);
        let Some(state) = self.state(step, &progress).filter(|_| estimate.is_finite()) else { return };
        let entry = self.best.entry(state).or_insert((0, f32::INFINITY));
        if (estimate as f32) < entry.1 {
            *entry = (self.trail.add(parent, step, progress), estimate as f32);
            let across_country = matches!(step, Step::Stub | Step::Bend);
            self.open.push(entry.0, estimate, across_country.then_some(remaining));
        }
    }

    /// What nodes have to share for only the best of them to be worth going on from.
    #[inline]
    fn state(&self, step: Step, progress: &Progress) -> Option<u64> {
        let Pose { at, direction } = progress.pose;
        // The way round a diamond stands in for the angle.
        let quarter = direction.x / (direction.x.abs() + direction.y.abs());
        let turn = if direction.y < 0.0 { 3.0 + quarter } else { 1.0 - quarter };
        let heading = (turn * f64::from(HEADINGS / 4) + 0.5) as u64 % u64::from(HEADINGS);
        match step {
            Step::Start | Step::Arrive | Step::Alight => None,
            Step::Join { station } => Some(1 << 63 | heading << 32 | u64::from(station)),
            Step::Ride { station, ridden } => Some(
                1 << 62 | u64::from(f64::from(ridden) < self.going.roads.apart) << 32 | u64::from(station),
            ),
            Step::Stub | Step::Bend => {
                let (cell, lag) = (at / (0.8 * self.effort.stride), (progress.lag / LAG_BAND) as i8 as u8);
                Some((cell.x as u64) << 38 | (cell.y as u64) << 16 | u64::from(lag) << 8 | heading)
            }
        }
    }
}
