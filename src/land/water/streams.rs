//! Rivers along the ground's own drainage.

use std::f64::consts::TAU;

use super::Basins;
use super::course::Station;
use crate::base::ease::smoothstep;
use crate::base::noise::Noise;
use crate::base::random::Seed;

/// The share of the world that has to drain through a point for a river to rise there.
const SPRING: f32 = 0.004;
/// The fewest cells in a river.
const SHORTEST: usize = 6;
/// Metres of width for each metre along the side of a square as large as the catchment.
const WIDTH: f64 = 0.011;
/// The narrowest and widest that a river is, away from its spring, in metres.
const WIDTHS: (f64, f64) = (3.5, 40.0);
/// Rounds of averaging that take the grid's corners out of a path.
const SMOOTHING: usize = 5;
/// A meander's length and its swing to each side, in widths.
const MEANDER: (f64, f64) = (13.0, 1.5);
/// Between valley sides twice as steep as this, a river runs straight.
const MEANDER_SLOPE: f64 = 0.07;

/// Up to `count` rivers, largest first, each from its spring to water or to the world's edge.
pub(super) fn trace(basins: &Basins, count: usize, seed: Seed) -> Vec<Vec<Station>> {
    let Basins { drainage, .. } = basins;
    let (catchment, cells) = (&drainage.catchment, drainage.catchment.len());
    let spring = (cells as f32 * SPRING / (count as f32 / 4.0).max(1.0)).max(2.0);
    // Each cell's main stream comes from its largest donor, and has that many cells above it.
    let (mut donor, mut length) = (vec![None::<usize>; cells], vec![0usize; cells]);
    for (index, receiver) in drainage.links().rev().filter(|&(index, _)| catchment[index] >= spring) {
        if donor[receiver].is_none_or(|other| catchment[index] > catchment[other]) {
            (donor[receiver], length[receiver]) = (Some(index), length[index] + 1);
        }
    }
    let is_outlet = |index: usize| drainage.receiver[index] as usize == index;
    let mut mouths: Vec<(usize, usize)> = (drainage.links())
        .filter(|&(index, receiver)| {
            length[index] >= SHORTEST && (is_outlet(receiver) || donor[receiver] != Some(index))
        })
        .collect();
    let worth = |&(index, receiver): &(usize, usize)| {
        let leaves_world = is_outlet(receiver) && !basins.wet[receiver];
        catchment[index] * length[index] as f32 * if leaves_world { 0.5 } else { 1.0 }
    };
    mouths.sort_by(|a, b| worth(b).total_cmp(&worth(a)));

    let mut rivers: Vec<Vec<Station>> = Vec::new();
    let mut river_at = vec![None::<(usize, usize)>; cells];
    while rivers.len() < count {
        let Some(next) = mouths.iter().position(|&(_, into)| is_outlet(into) || river_at[into].is_some())
        else {
            break;
        };
        let (mouth, into) = mouths.remove(next);
        let mut path: Vec<usize> = std::iter::successors(Some(mouth), |&index| donor[index]).collect();
        path.reverse();
        let mut stations: Vec<Station> =
            path.iter().enumerate().map(|(step, &index)| station(basins, index, step)).collect();
        let last = stations[stations.len() - 1];
        let outlet = basins.heights.lattice.position_of(into);
        // A cell further on is surely in the water, or past the edge.
        let end = river_at[into].map_or(2.0 * outlet - last.at, |(river, step)| rivers[river][step].at);
        stations.push(Station { at: end, ..last });
        wind(&mut stations, basins, seed.nth(rivers.len() as u64));
        path.iter().enumerate().for_each(|(step, &index)| river_at[index] = Some((rivers.len(), step)));
        rivers.push(stations);
    }
    rivers
}

fn station(basins: &Basins, index: usize, from_spring: usize) -> Station {
    let lattice = basins.heights.lattice;
    let width = (WIDTH * f64::from(basins.drainage.catchment[index]).sqrt() * lattice.cell + 2.0)
        .clamp(WIDTHS.0, WIDTHS.1);
    let width = width * (0.4 + 0.6 * smoothstep(from_spring as f64 / SHORTEST as f64));
    Station {
        at: lattice.position_of(index),
        half_width: width / 2.0,
        depth: 0.15 + 0.035 * width,
        fixed: None,
    }
}

/// Smooths a path from the grid, and swings it from side to side where its valley is flat.
fn wind(stations: &mut [Station], basins: &Basins, seed: Seed) {
    for _ in 0..SMOOTHING {
        let before = stations.to_vec();
        for (station, three) in stations[1..].iter_mut().zip(before.windows(3)) {
            station.at = (three[0].at + 2.0 * three[1].at + three[2].at) / 4.0;
            station.half_width = (three[0].half_width + three[1].half_width + three[2].half_width) / 3.0;
        }
    }
    let (straight, cell) = (stations.to_vec(), basins.heights.lattice.cell);
    let whim = Noise::new(seed, 20.0 * cell, 2);
    let mut phase = seed.unit() * TAU;
    for (index, three) in straight.windows(3).enumerate() {
        let Station { at, half_width, .. } = three[1];
        let (ahead, span) = (three[2].at - three[0].at).normalize_and_length();
        let wavelength = (2.0 * half_width * MEANDER.0).max(7.0 * cell);
        phase += TAU * span / 2.0 / wavelength * (0.85 + whim.at(at));
        let side = |side: f64| {
            basins.heights.sample(at + ahead.perp() * side * 2.0 * cell) - basins.heights.sample(at)
        };
        let steepness = (side(-1.0).abs() + side(1.0).abs()) / (4.0 * cell);
        let freedom = smoothstep(1.2 - steepness / (2.0 * MEANDER_SLOPE))
            * smoothstep((straight.len() - 2 - index) as f64 / 4.0);
        let swing = wavelength * MEANDER.1 / MEANDER.0 * freedom * (0.85 + 1.2 * whim.at(-at)).max(0.0);
        stations[index + 1].at += ahead.perp() * swing * libm::sin(phase);
    }
}
