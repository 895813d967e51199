use glam::DVec2;
use townwright::base::random::Seed;
use townwright::base::{Grid, Lattice, resample};

const PARTS: usize = 100;

/// Random heights from 0 to 10, half of them on a floor at 0, and the surface through them.
fn rough_ground(seed: u64) -> (Grid<f32>, Grid<f32>) {
    let height = |at: DVec2| (20.0 * Seed(seed).at(at.x as i64, at.y as i64).unit() - 10.0).max(0.0) as f32;
    let coarse = Grid::from_points(Lattice { columns: 6, rows: 6, cell: 1.0 }, height);
    let lattice = Lattice::covering(coarse.lattice.size(), 1.0 / PARTS as f64);
    let fine = resample::through(&coarse, lattice, DVec2::ZERO, DVec2::splat(lattice.cell));
    (coarse, fine)
}

#[test]
fn the_surface_meets_its_samples_and_stays_between_them() {
    for (coarse, fine) in (0..5).map(rough_ground) {
        for (x, y) in (0..5 * PARTS).flat_map(|y| (0..5 * PARTS).map(move |x| (x, y))) {
            let corners = [(0, 0), (1, 0), (0, 1), (1, 1)]
                .map(|(east, north)| coarse[(x / PARTS + east, y / PARTS + north)]);
            let z = fine[(x, y)];
            assert!(
                corners.iter().any(|&corner| corner <= z + 1e-4)
                    && corners.iter().any(|&corner| corner >= z - 1e-4)
            );
            assert!(x % PARTS + y % PARTS > 0 || (z - corners[0]).abs() < 1e-4);
        }
    }
}

#[test]
fn the_surface_has_no_creases() {
    // A cubic that climbs 10 between level ends bends by 60 at most; a crease bends by far more in one small step.
    let most = 80.0 / (PARTS * PARTS) as f32;
    for (_, fine) in (0..5).map(rough_ground) {
        for (x, y) in (1..5 * PARTS).flat_map(|y| (1..5 * PARTS).map(move |x| (x, y))) {
            for (before, after) in [((x - 1, y), (x + 1, y)), ((x, y - 1), (x, y + 1))] {
                let bend = fine[before] - 2.0 * fine[(x, y)] + fine[after];
                assert!(bend.abs() <= most, "{bend} at {x}, {y}");
            }
        }
    }
}
