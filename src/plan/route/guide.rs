//! The cost to the goal from everywhere, roughly: with grades, water and roads, but without headings.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::going::Going;
use super::roads::RIDING;
use super::terminal::Terminal;
use crate::base::geometry::Bounds;
use crate::base::{Grid, Lattice};

/// The cost of a new junction.
pub(super) const JUNCTION: f64 = 25.0;
/// The extra share for the hairpins on a slope that is too steep to climb directly.
const ZIGZAG: f32 = 0.5;
/// Impassable samples round the grid, which spare the inner loop its checks of the edge.
const BORDER: usize = 2;
/// The cost allowed for turning at the ends, which the guide knows nothing of.
const MANOEUVRE: f32 = 150.0;
/// The most that the cost is taken to change over one metre.
const STEEPEST: f64 = 25.0;

/// The remaining cost on a coarse grid, and at each station of the roads.
pub(super) struct Guide {
    corner: DVec2,
    lattice: Lattice,
    /// The samples' costs, and then the stations'.
    costs: Vec<f32>,
}

/// One of the sixteen moves, as offsets into the grid.
#[derive(Clone, Copy)]
struct Move {
    to: isize,
    /// The samples that it passes between.
    via: [isize; 2],
    length: f32,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    height: f32,
    /// The cost of a level metre.
    rate: f32,
}

impl Guide {
    /// Spreads from the goal, and stops once all that is left is `detour` times the cost from the start.
    pub fn new(going: &Going, [start, goal]: [&Terminal; 2], window: Bounds, cell: f64, detour: f64) -> Self {
        let border = BORDER as f64 * cell;
        let (corner, lattice) =
            (window.min - border, Lattice::covering(window.max - window.min + 2.0 * border, cell));
        let mut spread = Spread::new(going, lattice, corner, start.at);
        for (node, cost) in spread.entries(goal) {
            spread.offer(node, cost);
        }
        let (exits, mut enough) = (spread.entries(start), f32::INFINITY);
        while let Some(node) = spread.pop(enough) {
            if let Some((_, fee)) = exits.iter().find(|(exit, _)| *exit == node) {
                enough = enough.min(detour as f32 * (spread.costs[node] + fee + MANOEUVRE));
            }
            match node.checked_sub(lattice.samples()) {
                Some(station) => spread.leave_station(station as u32, spread.costs[node]),
                None => spread.leave_sample(node),
            }
        }
        Self { corner, lattice, costs: spread.costs }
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
        let most = corners.iter().fold(f64::INFINITY, |least, &cost| least.min(cost)) + STEEPEST * cell;
        let [a, b, c, d] = corners.map(|cost| cost.min(most));
        if most.is_finite() {
            (a + (b - a) * part.x) * (1.0 - part.y) + (c + (d - c) * part.x) * part.y
        } else {
            most
        }
    }

    /// The cost from a station of a road.
    #[inline]
    pub fn at_station(&self, index: u32) -> f64 {
        self.costs[self.lattice.samples() + index as usize].into()
    }
}

/// An A* from the goal toward the start, whose nodes are the samples and then the stations.
struct Spread<'a> {
    going: &'a Going<'a>,
    lattice: Lattice,
    corner: DVec2,
    start: DVec2,
    cells: Vec<Cell>,
    moves: [Move; 16],
    /// The stations by which a road can be left for each sample.
    ramps: FxHashMap<usize, SmallVec<[u32; 4]>>,
    costs: Vec<f32>,
    done: Vec<bool>,
    /// The bits of each estimate above its node.
    heap: BinaryHeap<Reverse<u64>>,
}

impl<'a> Spread<'a> {
    fn new(going: &'a Going<'a>, lattice: Lattice, corner: DVec2, start: DVec2) -> Self {
        let mut ramps: FxHashMap<usize, SmallVec<[u32; 4]>> = FxHashMap::default();
        for (station, index) in going.roads.stations.iter().zip(0..) {
            if station.is_open && station.fare.is_some() {
                ramps.entry(lattice.index_near(station.pose.at - corner)).or_default().push(index);
            }
        }
        let nodes = lattice.samples() + going.roads.stations.len();
        let (costs, done) = (vec![f32::INFINITY; nodes], vec![false; nodes]);
        let (cells, moves) = (cells(going, lattice, corner), moves(lattice));
        Self { going, lattice, corner, start, cells, moves, ramps, costs, done, heap: BinaryHeap::new() }
    }

    fn sample(&self, at: DVec2) -> usize {
        self.lattice.index_near(at - self.corner)
    }

    fn station(&self, index: u32) -> usize {
        self.lattice.samples() + index as usize
    }

    /// The nodes by which a terminal is reached, each with the cost from there.
    fn entries(&self, terminal: &Terminal) -> Vec<(usize, f32)> {
        let gates = terminal.gates.iter().map(|gate| (self.sample(gate.outer().at), gate.length + gate.cost));
        let ride = terminal.ride.map(|(index, fee)| (self.station(index), fee));
        gates.chain(ride).map(|(node, cost)| (node, cost as f32)).collect()
    }

    #[inline]
    fn offer(&mut self, node: usize, cost: f32) {
        if cost >= self.costs[node] {
            return;
        }
        let stations = &self.going.roads.stations;
        let at = match node.checked_sub(self.lattice.samples()) {
            Some(index) => stations[index].pose.at,
            None => self.corner + self.lattice.position_of(node),
        };
        let ahead = at.distance(self.start) * if stations.is_empty() { 1.0 } else { RIDING };
        self.costs[node] = cost;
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

    fn leave_station(&mut self, index: u32, cost: f32) {
        let roads = self.going.roads;
        let station = roads.station(index);
        for &link in &station.links {
            let next = roads.station(link);
            if let Some(fare) = next.fare {
                self.offer(self.station(link), cost + (fare * next.pose.at.distance(station.pose.at)) as f32);
            }
        }
        if station.is_open {
            self.offer(self.sample(station.pose.at), cost + JUNCTION as f32);
        }
    }

    #[inline]
    fn leave_sample(&mut self, node: usize) {
        if self.cells[node].rate.is_infinite() {
            return;
        }
        let cost = self.costs[node];
        for step in self.moves {
            let next = node.wrapping_add_signed(step.to);
            if !self.done[next] {
                self.offer(next, cost + step.cost(&self.cells, node, self.going));
            }
        }
        for index in self.ramps.remove(&node).into_iter().flatten() {
            self.offer(self.station(index), cost + JUNCTION as f32);
        }
    }
}

impl Move {
    #[inline]
    fn cost(&self, cells: &[Cell], from: usize, going: &Going) -> f32 {
        let [here, there, left, right] =
            [0, self.to, self.via[0], self.via[1]].map(|offset| cells[from.wrapping_add_signed(offset)]);
        let rise = (there.height - here.height).abs();
        let run = self.length.max(rise / going.grade as f32);
        let rate = (here.rate + there.rate + left.rate + right.rate) / 4.0
            + going.grade_rate(f64::from(rise / run)) as f32;
        rate * (run + ZIGZAG * (run - self.length))
    }
}

fn moves(lattice: Lattice) -> [Move; 16] {
    let offset = |east: isize, north: isize| north * lattice.columns as isize + east;
    let steps = (-2..=2).flat_map(|east: isize| (-2..=2).map(move |north: isize| (east, north)));
    let make = |(east, north): (isize, isize)| {
        let near = (east / 2, north / 2);
        let length = DVec2::new(east as f64, north as f64).length() * lattice.cell;
        Move {
            to: offset(east, north),
            via: [offset(near.0, near.1), offset(east - near.0, north - near.1)],
            length: length as f32,
        }
    };
    let mut moves = steps.filter(|(east, north)| east % 2 != 0 || north % 2 != 0).map(make);
    std::array::from_fn(|_| moves.next().expect("sixteen steps have an odd part"))
}

fn cells(going: &Going, lattice: Lattice, corner: DVec2) -> Vec<Cell> {
    let inside = Bounds::of([DVec2::ZERO, lattice.size()]).grown((0.5 - BORDER as f64) * lattice.cell);
    let cell = |point: DVec2| {
        let at = (corner + point).clamp(DVec2::ZERO, going.survey.size);
        let water = going
            .water_rate(at, going.survey.shore.nearest(at).into(), lattice.cell)
            .filter(|_| inside.contains(point));
        Cell {
            height: going.survey.surface.sample(at) as f32,
            rate: water.map_or(f32::INFINITY, |water| (water + going.ground_rate(at)) as f32),
        }
    };
    Grid::from_points(lattice, cell).values
}
