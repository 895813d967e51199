//! Lakes, rivers and the sea, carved into any ground.

mod carve;
mod course;
mod dyke;
mod hollows;
mod lake;
mod shore;
mod streams;

use rayon::prelude::*;

use super::drainage::{Drainage, on_edge};
use super::{DRY, Land, LandSpec, Stream};
use crate::base::noise::Noise;
use crate::base::random::Seed;
use crate::base::{Grid, Kind, Lattice, Result};
use course::Course;

/// The most samples along the world in the grid on which rivers and lakes are found.
const BASIN_SAMPLES: f64 = 192.0;
/// Metres of noise that give level ground a way to drain.
const UNEVENNESS: f64 = 0.02;

/// The ground and its water, while they are being shaped.
struct Waters<'a> {
    heights: &'a mut Grid<f32>,
    levels: Grid<f32>,
    /// The level of the sea, or [`DRY`].
    sea: f32,
}

/// The whole land at a glance, and how it drains.
struct Basins {
    heights: Grid<f32>,
    drainage: Drainage,
    /// Where there was water already.
    wet: Vec<bool>,
}

/// Adds what was declared, and then the lakes and rivers that the ground itself gives, which drain into it.
pub(super) fn add(land: &mut Land, spec: &LandSpec) -> Result<()> {
    let streams = spec.terrain.rivers.map_or(0, |count| count.get() as usize);
    let natural = streams > 0 || spec.terrain.lakes;
    let inland = natural || !spec.rivers.is_empty() || !spec.lakes.is_empty();
    if !inland && land.sea.is_none() {
        return Ok(());
    }
    let levels = Grid::from_rows(land.lattice(), |_, row| row.fill(DRY));
    let mut waters =
        Waters { heights: &mut land.heights, levels, sea: land.sea.map_or(DRY, |sea| sea as f32) };
    for (name, lake) in &spec.lakes {
        lake::sink(&mut waters, lake).map_err(|failure| failure.of(Kind::Lake.named(name)))?;
    }
    for (name, mut course) in course::declared(&spec.rivers, waters.levels.lattice)? {
        land.streams.extend(course.streams(&waters));
        course.settle(&waters);
        course.check_downhill().map_err(|failure| failure.of(Kind::River.named(name)))?;
        carve::river(&mut waters, &course);
    }
    if natural {
        let seed = spec.world.seed_of("water");
        let basins = Basins::of(&waters, &land.streams, seed);
        if spec.terrain.lakes {
            hollows::fill(&mut waters, &basins);
        }
        for path in streams::trace(&basins, streams, seed) {
            let mut course = Course::through(&path, waters.levels.lattice);
            land.streams.extend(course.streams(&waters));
            course.settle(&waters);
            carve::river(&mut waters, &course);
        }
    }
    let any_wet = waters.flood_sea();
    if inland {
        dyke::seal(&mut waters);
    }
    land.water = any_wet.then_some(waters.levels);
    Ok(())
}

impl Waters<'_> {
    /// The level of the water at a sample, counting the sea before it has been let in.
    #[inline]
    fn level(&self, index: usize) -> Option<f32> {
        let level = self.levels.values[index];
        if level != DRY { Some(level) } else { (self.heights.values[index] < self.sea).then_some(self.sea) }
    }

    /// Wets all dry ground below the sea. Returns whether there is any water at all.
    fn flood_sea(&mut self) -> bool {
        let (columns, sea) = (self.levels.lattice.columns, self.sea);
        let flood = |(levels, heights): (&mut [f32], &[f32])| {
            levels.iter_mut().zip(heights).fold(false, |any, (level, &height)| {
                *level = if *level == DRY && height < sea { sea } else { *level };
                any | (*level != DRY)
            })
        };
        let rows = self.levels.values.par_chunks_mut(columns).zip(self.heights.values.par_chunks(columns));
        rows.map(flood).reduce(|| false, |a, b| a | b)
    }
}

impl Basins {
    fn of(waters: &Waters, streams: &[Stream], seed: Seed) -> Self {
        let fine = waters.levels.lattice;
        let longest = fine.size().max_element();
        let lattice = Lattice::covering(fine.size(), fine.cell.max(longest / BASIN_SAMPLES));
        let level = |at| waters.level(fine.index_near(at));
        let unevenness = Noise::new(seed, longest / 2.0, 2);
        let heights = Grid::from_points(lattice, |at| {
            level(at).unwrap_or_else(|| waters.heights.nearest(at) + (UNEVENNESS * unevenness.at(at)) as f32)
        });
        let mut wet = Grid::from_points(lattice, |at| level(at).is_some());
        // A declared river may pass between the samples.
        for stream in streams {
            wet[lattice.nearest(stream.pose.at)] = true;
        }
        let outlets: Vec<bool> =
            (0..lattice.samples()).map(|index| wet.values[index] || on_edge(lattice, index)).collect();
        Self { drainage: Drainage::of(&heights, &outlets, seed), heights, wet: wet.values }
    }
}
