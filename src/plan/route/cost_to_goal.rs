//! The cost to the goal from everywhere, roughly: with grades, water and roads, but without headings.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cost_model::CostModel;
use super::endpoint::Endpoint;
use super::road_samples::{REUSE_COST, RoadSample};
use crate::base::geometry::Bounds;
use crate::base::{Grid, Lattice};

/// The cost of a new junction.
pub(super) const JUNCTION_COST: f64 = 25.0;
/// The extra share for the hairpins on a slope that is too steep to climb directly.
const SWITCHBACK_COST: f32 = 0.5;
/// The extra cost of a metre over a road that cannot be crossed there. It is finite, as the grid is coarse.
const BARRIER_COST: f32 = 12.0;
/// Impassable samples round the grid, which spare the inner loop its checks of the edge.
const BORDER: usize = 2;
/// The cost allowed for turning at the ends, which the cost-to-goal grid knows nothing of.
const TURNING_ALLOWANCE: f32 = 150.0;
/// The most that the cost is taken to change over one metre.
const MAX_COST_GRADIENT: f64 = 25.0;

/// The remaining cost on a coarse grid, and at each sample of the existing roads.
pub(super) struct CostToGoal {
    corner: DVec2,
    lattice: Lattice,
    /// The costs of the grid's samples, and then of the roads'.
    costs: Vec<f32>,
    /// The cheapest path from the start to the goal. It is empty if there is none.
    pub path: Vec<PathNode>,
}

/// A sample of the grid or of a road.
pub(super) struct PathNode {
    pub at: DVec2,
    pub is_on_road: bool,
}

/// One of the sixteen moves, as offsets into the grid.
#[derive(Clone, Copy)]
struct GridMove {
    to: isize,
    /// The samples that it passes between.
    via: [isize; 2],
    length: f32,
}

/// The ground at one sample of the grid.
#[derive(Clone, Copy, Default)]
struct GridCell {
    height: f32,
    /// The cost of a level metre.
    rate: f32,
}

impl CostToGoal {
    /// Searches from the goal, and stops once all that is left is `detour` times the cost from the start.
    pub fn new(
        cost_model: &CostModel,
        [start, goal]: [&Endpoint; 2],
        window: Bounds,
        cell: f64,
        detour: f64,
        sees_barriers: bool,
    ) -> Self {
        let border = BORDER as f64 * cell;
        let (corner, lattice) =
            (window.min - border, Lattice::covering(window.max - window.min + 2.0 * border, cell));
        let mut search = GridSearch::new(cost_model, lattice, corner, start.at);
        if sees_barriers {
            search.price_barriers();
        }
        for (node, cost) in search.entries(goal) {
            search.relax(None, node, cost);
        }
        let (exits, mut enough) = (search.entries(start), f32::INFINITY);
        while let Some(node) = search.pop(enough) {
            if let Some((_, penalty)) = exits.iter().find(|(exit, _)| *exit == node) {
                enough = enough.min(detour as f32 * (search.costs[node] + penalty + TURNING_ALLOWANCE));
            }
            match node.checked_sub(lattice.samples()) {
                Some(sample) => search.expand_road_sample(sample as u32, search.costs[node]),
                None => search.expand_grid_sample(node),
            }
        }
        let total = |&(node, penalty): &(usize, f32)| search.costs[node] + penalty;
        let first =
            exits.iter().filter(|exit| total(exit).is_finite()).min_by(|a, b| total(a).total_cmp(&total(b)));
        let nodes =
            std::iter::successors(first.map(|exit| exit.0), |&node| search.next[node].map(|it| it as usize));
        let path =
            nodes.map(|node| PathNode { at: search.position(node), is_on_road: node >= lattice.samples() });
        Self { corner, lattice, path: path.collect(), costs: search.costs }
    }

    /// The cost from a point across country; infinite if the goal is out of reach.
    #[inline]
    pub fn at_point(&self, at: DVec2) -> f64 {
        let Lattice { columns, rows, cell } = self.lattice;
        let at = (at - self.corner) / cell;
        let (column, row) = ((at.x as usize).min(columns - 2), (at.y as usize).min(rows - 2));
        let (part, index) = (at - DVec2::new(column as f64, row as f64), row * columns + column);
        let corners = [index, index + 1, index + columns, index + columns + 1]
            .map(|index| f64::from(self.costs[index]));
        // Beside a barrier, the samples beyond it say nothing about this side.
        let most =
            corners.iter().fold(f64::INFINITY, |least, &cost| least.min(cost)) + MAX_COST_GRADIENT * cell;
        let [a, b, c, d] = corners.map(|cost| cost.min(most));
        if most.is_finite() {
            (a + (b - a) * part.x) * (1.0 - part.y) + (c + (d - c) * part.x) * part.y
        } else {
            most
        }
    }

    /// The cost from a sample of an existing road.
    #[inline]
    pub fn at_road_sample(&self, index: u32) -> f64 {
        self.costs[self.lattice.samples() + index as usize].into()
    }
}

/// An A* from the goal toward the start, whose nodes are the grid's samples and then the roads'.
struct GridSearch<'a> {
    cost_model: &'a CostModel<'a>,
    lattice: Lattice,
    corner: DVec2,
    start: DVec2,
    /// The least that a metre can cost on the grid, or on a road that comes onto it.
    least_rate: f64,
    cells: Vec<GridCell>,
    moves: [GridMove; 16],
    /// For each sample of the grid, the road samples at which a junction could join it.
    junction_sites: FxHashMap<usize, SmallVec<[u32; 4]>>,
    costs: Vec<f32>,
    /// For each node, the next on its way to the goal.
    next: Vec<Option<u32>>,
    done: Vec<bool>,
    /// The open set. Each key has the `f32` bits of an estimated cost in its high half, and a node in its low half.
    heap: BinaryHeap<Reverse<u64>>,
}

impl<'a> GridSearch<'a> {
    fn new(cost_model: &'a CostModel<'a>, lattice: Lattice, corner: DVec2, start: DVec2) -> Self {
        let mut junction_sites: FxHashMap<usize, SmallVec<[u32; 4]>> = FxHashMap::default();
        for (sample, index) in cost_model.roads.samples.iter().zip(0..) {
            if sample.allows_junction && sample.reuse_cost.is_some() {
                junction_sites.entry(lattice.index_near(sample.pose.at - corner)).or_default().push(index);
            }
        }
        let covered = Bounds { min: corner, max: corner + lattice.size() };
        let has_roads = cost_model.roads.samples.iter().any(|sample| covered.contains(sample.pose.at));
        let nodes = lattice.samples() + cost_model.roads.samples.len();
        let (costs, done) = (vec![f32::INFINITY; nodes], vec![false; nodes]);
        let (cells, moves) = (cells(cost_model, lattice, corner), moves(lattice));
        Self {
            cost_model,
            lattice,
            corner,
            start,
            least_rate: if has_roads { REUSE_COST } else { 1.0 },
            cells,
            moves,
            junction_sites,
            costs,
            next: vec![None; nodes],
            done,
            heap: BinaryHeap::new(),
        }
    }

    /// Makes the ground costly along roads that have no room for a junction.
    fn price_barriers(&mut self) {
        let (roads, lattice) = (self.cost_model.roads, self.lattice);
        let reach = |sample: &RoadSample| sample.half_width + roads.clearance - lattice.cell / 4.0;
        let mut is_near = Grid::filled(lattice, false);
        for sample in roads.samples.iter().filter(|sample| !sample.allows_junction) {
            let (columns, rows) =
                lattice.window(Bounds::round(sample.pose.at - self.corner, reach(sample).max(0.0)));
            rows.filter(|_| !columns.is_empty())
                .for_each(|row| is_near.row_mut(row)[columns.clone()].fill(true));
        }
        for (node, cell) in self.cells.iter_mut().enumerate().filter(|(node, _)| is_near.values[*node]) {
            let is_barred =
                roads.nearest(self.corner + lattice.position_of(node)).is_some_and(|(index, distance)| {
                    let sample = roads.sample(index);
                    !sample.allows_junction && distance < reach(sample)
                });
            cell.rate += if is_barred { BARRIER_COST } else { 0.0 };
        }
    }

    fn grid_node(&self, at: DVec2) -> usize {
        self.lattice.index_near(at - self.corner)
    }

    #[inline]
    fn position(&self, node: usize) -> DVec2 {
        match node.checked_sub(self.lattice.samples()) {
            Some(index) => self.cost_model.roads.samples[index].pose.at,
            None => self.corner + self.lattice.position_of(node),
        }
    }

    fn road_node(&self, index: u32) -> usize {
        self.lattice.samples() + index as usize
    }

    /// The nodes by which an endpoint is reached, each with the cost from there.
    fn entries(&self, terminal: &Endpoint) -> Vec<(usize, f32)> {
        let approaches = terminal
            .approaches
            .iter()
            .map(|approach| (self.grid_node(approach.outer().at), approach.length + approach.cost));
        let reuse = terminal.reuse.map(|(index, penalty)| (self.road_node(index), penalty));
        approaches.chain(reuse).map(|(node, cost)| (node, cost as f32)).collect()
    }

    #[inline]
    fn relax(&mut self, next: Option<usize>, node: usize, cost: f32) {
        if cost >= self.costs[node] {
            return;
        }
        let ahead = self.position(node).distance(self.start) * self.least_rate;
        (self.costs[node], self.next[node]) = (cost, next.map(|next| next as u32));
        self.heap.push(Reverse(u64::from((cost + ahead as f32).to_bits()) << 32 | node as u64));
    }

    /// The next node whose cost is settled, unless its estimate is over `limit`.
    #[inline]
    fn pop(&mut self, limit: f32) -> Option<usize> {
        loop {
            let Reverse(key) = self.heap.pop().filter(|key| f32::from_bits((key.0 >> 32) as u32) <= limit)?;
            let node = key as u32 as usize;
            if !std::mem::replace(&mut self.done[node], true) {
                return Some(node);
            }
        }
    }

    fn expand_road_sample(&mut self, index: u32, cost: f32) {
        let roads = self.cost_model.roads;
        let (sample, node) = (roads.sample(index), Some(self.road_node(index)));
        for &link in &sample.links {
            let next = roads.sample(link);
            if let Some(reuse_cost) = next.reuse_cost {
                self.relax(
                    node,
                    self.road_node(link),
                    cost + (reuse_cost * next.pose.at.distance(sample.pose.at)) as f32,
                );
            }
        }
        if sample.allows_junction {
            self.relax(node, self.grid_node(sample.pose.at), cost + JUNCTION_COST as f32);
        }
    }

    #[inline]
    fn expand_grid_sample(&mut self, node: usize) {
        if self.cells[node].rate.is_infinite() {
            return;
        }
        let cost = self.costs[node];
        for step in self.moves {
            let next = node.wrapping_add_signed(step.to);
            if !self.done[next] {
                self.relax(Some(node), next, cost + step.cost(&self.cells, node, self.cost_model));
            }
        }
        for index in self.junction_sites.remove(&node).into_iter().flatten() {
            self.relax(Some(node), self.road_node(index), cost + JUNCTION_COST as f32);
        }
    }
}

impl GridMove {
    #[inline]
    fn cost(&self, cells: &[GridCell], from: usize, cost_model: &CostModel) -> f32 {
        let [here, there, left, right] =
            [0, self.to, self.via[0], self.via[1]].map(|offset| cells[from.wrapping_add_signed(offset)]);
        let rise = (there.height - here.height).abs();
        let run = self.length.max(rise / cost_model.grade as f32);
        let rate = (here.rate + there.rate + left.rate + right.rate) / 4.0
            + cost_model.grade_rate(f64::from(rise / run)) as f32;
        rate * (run + SWITCHBACK_COST * (run - self.length))
    }
}

fn moves(lattice: Lattice) -> [GridMove; 16] {
    let offset = |east: isize, north: isize| north * lattice.columns as isize + east;
    let steps = (-2..=2).flat_map(|east: isize| (-2..=2).map(move |north: isize| (east, north)));
    let make = |(east, north): (isize, isize)| {
        let near = (east / 2, north / 2);
        let length = DVec2::new(east as f64, north as f64).length() * lattice.cell;
        GridMove {
            to: offset(east, north),
            via: [offset(near.0, near.1), offset(east - near.0, north - near.1)],
            length: length as f32,
        }
    };
    let mut moves = steps.filter(|(east, north)| east % 2 != 0 || north % 2 != 0).map(make);
    std::array::from_fn(|_| moves.next().expect("sixteen steps have an odd part"))
}

fn cells(cost_model: &CostModel, lattice: Lattice, corner: DVec2) -> Vec<GridCell> {
    let inside = Bounds::of([DVec2::ZERO, lattice.size()]).grown((0.5 - BORDER as f64) * lattice.cell);
    let cell = |point: DVec2| {
        let at = (corner + point).clamp(DVec2::ZERO, cost_model.terrain.size);
        let water = cost_model
            .water_rate(at, cost_model.terrain.shore.nearest(at).into(), lattice.cell)
            .filter(|_| inside.contains(point));
        let reserved = reserved_rate(cost_model, at, lattice.cell);
        GridCell {
            height: cost_model.terrain.surface.sample(at) as f32,
            rate: water.map_or(f32::INFINITY, |water| (water + cost_model.ground_rate(at)) as f32 + reserved),
        }
    };
    Grid::from_points(lattice, cell).values
}

/// The extra cost of a metre on or beside reserved ground. Only what is deep inside is impassable, as the grid is coarse.
fn reserved_rate(cost_model: &CostModel, at: DVec2, cell: f64) -> f32 {
    let reserved = Some(cost_model.reserved).filter(|reserved| !reserved.is_empty());
    match reserved.and_then(|reserved| reserved.nearest(at, cost_model.half_width)) {
        Some((_, distance)) if distance < -cell / 2.0 => f32::INFINITY,
        Some(_) => BARRIER_COST,
        None => 0.0,
    }
}
