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

/// The remaining cost on a coarse grid, and at each station of the roads.
pub(super) struct Guide {
    corner: DVec2,
    lattice: Lattice,
    /// The samples' costs, and then the stations'.
    costs: Vec<f32>,
}

/// One of the sixteen moves, as offsets into the grid.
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
        let cells = cells(going, lattice, corner);
        let (samples, stations) = (lattice.samples(), &going.roads.stations);
        let sample = |at: DVec2| lattice.index_near(at - corner);
        let mut ramps: FxHashMap<usize, SmallVec<[u32; 4]>> = FxHashMap::default();
        for (station, index) in
            stations.iter().zip(0..).filter(|(station, _)| station.is_open && station.fare.is_some())
        {
            ramps.entry(sample(station.pose.at)).or_default().push(index);
        }
        let position = |node: usize| {
            node.checked_sub(samples)
                .map_or_else(|| corner + lattice.position_of(node), |index| stations[index].pose.at)
        };
        let entries = |terminal: &Terminal| -> Vec<(usize, f64)> {
            let gates = terminal.gates.iter().map(|gate| (sample(gate.outer().at), gate.length + gate.cost));
            gates.chain(terminal.ride.map(|(index, fee)| (samples + index as usize, fee))).collect()
        };

        let mut front =
            Front { costs: vec![f32::INFINITY; samples + stations.len()], heap: BinaryHeap::new() };
        let least_rate = if stations.is_empty() { 1.0 } else { RIDING };
        let ahead = |node: usize| (least_rate * position(node).distance(start.at)) as f32;
        entries(goal).into_iter().for_each(|(node, cost)| front.offer(node, cost as f32, ahead));
        let (moves, exits, mut enough) = (moves(lattice), entries(start), f32::INFINITY);
        let mut done = vec![false; front.costs.len()];
        while let Some(Reverse(key)) = front.heap.pop() {
            let (node, total) = (key as u32 as usize, f32::from_bits((key >> 32) as u32));
            if total > enough {
                break;
            } else if std::mem::replace(&mut done[node], true) {
                continue;
            }
            let cost = front.costs[node];
            if enough.is_infinite() && position(node).distance(start.at) < 200.0 {
                let exit = exits.iter().find(|(exit, _)| *exit == node);
                enough = exit.map_or(enough, |(_, fee)| (detour * (f64::from(cost) + fee + 150.0)) as f32);
            }
            if let Some(station) = node.checked_sub(samples).map(|index| &stations[index]) {
                for &link in &station.links {
                    let next = going.roads.station(link);
                    let fare = next.fare.map(|fare| (fare * next.pose.at.distance(station.pose.at)) as f32);
                    fare.into_iter()
                        .for_each(|fare| front.offer(samples + link as usize, cost + fare, ahead));
                }
                if station.is_open {
                    front.offer(sample(station.pose.at), cost + JUNCTION as f32, ahead);
                }
            } else if cells[node].rate.is_finite() {
                for step in moves.iter().filter(|step| !done[node.wrapping_add_signed(step.to)]) {
                    front.offer(
                        node.wrapping_add_signed(step.to),
                        cost + step.cost(&cells, node, going),
                        ahead,
                    );
                }
                for &index in ramps.get(&node).into_iter().flatten() {
                    front.offer(samples + index as usize, cost + JUNCTION as f32, ahead);
                }
            }
        }
        Self { corner, lattice, costs: front.costs }
    }

    /// The cost from a point across country; infinite if the goal is out of reach.
    #[inline]
    pub fn from_point(&self, at: DVec2) -> f64 {
        let Lattice { columns, rows, cell } = self.lattice;
        let at = (at - self.corner) / cell;
        let (column, row) = ((at.x as usize).min(columns - 2), (at.y as usize).min(rows - 2));
        let (part, index) = (at - DVec2::new(column as f64, row as f64), row * columns + column);
        let corners = [index, index + 1, index + columns, index + columns + 1]
            .map(|index| f64::from(self.costs[index]));
        // Beside a barrier, the samples beyond it say nothing about this side.
        let most = corners.iter().fold(f64::INFINITY, |least, &cost| least.min(cost)) + 25.0 * cell;
        let [a, b, c, d] = corners.map(|cost| cost.min(most));
        if most.is_finite() {
            (a + (b - a) * part.x) * (1.0 - part.y) + (c + (d - c) * part.x) * part.y
        } else {
            most
        }
    }

    /// The cost from a station of a road.
    #[inline]
    pub fn from_station(&self, index: u32) -> f64 {
        self.costs[self.lattice.samples() + index as usize].into()
    }
}

struct Front {
    costs: Vec<f32>,
    /// The bits of each total above its node.
    heap: BinaryHeap<Reverse<u64>>,
}

impl Front {
    #[inline]
    fn offer(&mut self, node: usize, cost: f32, ahead: impl Fn(usize) -> f32) {
        if cost < self.costs[node] {
            self.costs[node] = cost;
            self.heap.push(Reverse(u64::from((cost + ahead(node)).to_bits()) << 32 | node as u64));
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

fn moves(lattice: Lattice) -> Vec<Move> {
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
    steps.filter(|(east, north)| east % 2 != 0 || north % 2 != 0).map(make).collect()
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
