//! Every lane is on the ground, or the town is rejected with the cell that it needs.

use glam::{DVec2, Vec3Swizzles};

use super::checks::ground;
use crate::base::Code;
use crate::pipeline::Town;
use crate::support::{baked, dressed, issues};

/// Two slanting tracks whose middles are `gap` metres apart north to south, one `step` metres above the other.
fn terraces(cell: f64, gap: f64, step: f64) -> String {
    format!(
        "town.world {{ size = 120, cell = {cell} }}
         for y, z in pairs {{ [40] = 20, [40 + {gap}] = 20 + {step} }} do
           local path = {{}}
           for x = 0, 120, 10 do path[#path + 1] = {{ x, y + 0.15 * x, z }} end
           town.road {{ name = 'track' .. math.floor(y), class = 'track', path = path }}
         end"
    )
}

fn assert_lanes_are_on_the_ground(town: &Town) {
    let slack = 0.08 * town.land.lattice().cell.max(1.0);
    for lane in 0..town.network.lanes.len() {
        for pair in town.profile.lane_line(&town.network, lane.into()).windows(2) {
            let points = (0..50).map(|step| pair[0].lerp(pair[1], f64::from(step) / 50.0));
            for point in points.filter(|point| point.xy().cmpgt(DVec2::ZERO).all() && point.x < 120.0) {
                let off = (ground(town).heights.sample(point.xy()) - point.z).abs();
                assert!(off < slack, "a lane is {off} off the ground at {point}");
            }
        }
    }
}

#[test]
fn close_roads_are_mended_or_rejected_with_a_cell_that_works() {
    let mut rejected = 0;
    for (cell, gap, step) in [(2.0, 7.0, 3.0), (4.0, 12.0, 4.0), (4.0, 6.0, 8.0), (10.0, 7.0, 6.0)] {
        let recipe = terraces(cell, gap, step);
        let town = dressed(&recipe);
        assert_eq!(baked(&recipe).is_ok(), town.is_ok(), "the verdict needs no ground");
        let Some(issue) = issues(&town, Code::CellTooCoarse).into_iter().next() else {
            assert_lanes_are_on_the_ground(&town);
            continue;
        };
        let needed = issue.hint.split([' ', ',']).find_map(|word| word.parse().ok()).unwrap();
        let finer = dressed(&terraces(needed, gap, step));
        assert!(issues(&finer, Code::CellTooCoarse).is_empty());
        assert_lanes_are_on_the_ground(&finer);
        rejected += 1;
    }
    assert!((1..=2).contains(&rejected));
}

#[test]
fn a_wide_road_on_a_tight_bend_of_a_steep_hill_is_on_the_ground() {
    for cell in [1, 2, 4] {
        let town = dressed(&format!(
            "town.world {{ size = 120, cell = {cell} }}
             town.terrain {{ height = function(x, y) return 50 + 0.6 * y end }}
             town.road {{ lanes = {{ 3, 3 }}, radius = 14, max_grade = 0.2,
                          path = {{ {{ 0, 30 }}, {{ 90, 45 }}, {{ 90, 75 }}, {{ 0, 90 }} }} }}"
        ));
        assert!(issues(&town, Code::CellTooCoarse).is_empty());
        assert_lanes_are_on_the_ground(&town);
    }
}

#[test]
fn a_turning_loop_beside_another_road_leaves_that_road_level_across() {
    for (slope, end) in [(0.06, 80), (-0.07, 79), (0.03, 77)] {
        let town = dressed(&format!(
            "town.world {{ size = 200, cell = 2 }}
             town.terrain {{ height = function(x, y) return 50 + {slope} * y + 0.03 * x end }}
             town.road {{ name = 'through', path = {{ {{ 0, 96 }}, {{ 200, 96 }} }} }}
             town.road {{ name = 'close', path = {{ {{ 100, 0 }}, {{ 100, {end} }} }} }}"
        ));
        assert_eq!(town.issues().count(), 0);
        let road = town.network.roads.iter().position(|road| &*road.name == "through").unwrap();
        for x in (80..=120).map(f64::from) {
            let off = ground(&town).heights.sample(DVec2::new(x, 91.5))
                - town.profile.road_height(road.into(), x, -4.5);
            assert!(off.abs() < 0.05, "{slope}: the edge is {off} off at {x}");
        }
    }
}
