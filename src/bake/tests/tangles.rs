//! Networks with so many overlaps that their large junctions are only sketched.

use glam::DVec2;

use super::checks::bake;
use crate::base::Code;
use crate::base::geometry::polygon;

/// The outline of a cluster of twelve arms, and the number of overlaps reported, when some pairs of roads overlap far
/// from it.
fn cluster_among(pairs: usize) -> (Vec<DVec2>, usize) {
    let network = bake(&format!(
        "local function road(from, to) town.road {{ path = {{ from, to }}, ends = 'open' }} end
        for offset = -12, 12, 12 do
          road({{ 50, 250 + offset }}, {{ 350, 250 + offset }})
          road({{ 200 + offset, 110 }}, {{ 200 + offset, 390 }})
        end
        for x = 30, 30 * {pairs}, 30 do
          road({{ x, 10 }}, {{ x, 80 }})
          road({{ x + 7, 10 }}, {{ x + 7, 80 }})
        end"
    ));
    let cluster = network.junctions.iter().find(|junction| junction.arms.len() == 12).expect("a cluster");
    (cluster.outline.clone(), network.issues.iter().filter(|issue| issue.code == Code::RoadsOverlap).count())
}

#[test]
fn a_few_overlaps_leave_a_large_junction_its_exact_outline() {
    assert_eq!(cluster_among(9), (cluster_among(0).0, 9));
}

#[test]
fn a_tangle_reports_its_roads_and_sketches_a_large_junction_within_its_exact_outline() {
    let ((exact, _), (sketch, overlaps)) = (cluster_among(0), cluster_among(10));
    assert_eq!(overlaps, 10);
    assert!(sketch != exact && polygon::is_simple(&sketch));
    let is_within = |at: &DVec2| polygon::contains(&exact, *at) || polygon::edge_distance(&exact, *at) < 0.01;
    assert!(sketch.iter().all(is_within));
}
