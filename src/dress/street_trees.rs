//! The rows of trees on the verges and medians of roads whose class has `trees`.

use std::ops::Range;

use super::{DressInputs, Masks, Prop, Props};
use crate::bake::RoadIndex;
use crate::base::random::Seed;
use crate::recipe::{LaneKind, LaneSpec};

/// Metres from one tree of a row to the next.
const SPACING: f64 = 12.0;
/// Metres at each end of a road that stay free, so that drivers see people and signals.
const CLEAR_LENGTH: f64 = 8.0;
/// The fewest metres across a verge that has trees, and across a median.
const MIN_VERGE: f64 = 1.5;
const MIN_MEDIAN: f64 = 3.0;
/// The range of their scale. They are smaller than trees in the open, and more alike.
const SCALE_RANGE: Range<f64> = 0.6..0.75;

/// The group `street_trees`, unless it would be empty.
pub(super) fn props(seed: Seed, scene: DressInputs, masks: &Masks) -> Option<Props> {
    let planted = (0..scene.network.roads.len()).filter(|&road| scene.network.roads[road].class.trees);
    let points: Vec<Prop> = planted.flat_map(|road| along(road.into(), seed, scene, masks)).collect();
    (!points.is_empty()).then(|| Props { name: "street_trees".into(), kind: "tree".into(), points })
}

fn has_room(strip: &LaneSpec) -> bool {
    match strip.kind {
        LaneKind::Verge => strip.width >= MIN_VERGE,
        LaneKind::Median => strip.width >= MIN_MEDIAN,
        _ => false,
    }
}

fn along(index: RoadIndex, seed: Seed, scene: DressInputs, masks: &Masks) -> Vec<Prop> {
    let (road, decks) = (&scene.network.roads[index], scene.profile.decks(index));
    let gaps = ((road.line.length() - 2.0 * CLEAR_LENGTH) / SPACING).floor();
    let stations = (0..(gaps + 1.0) as usize)
        .map(|tree| road.line.length() / 2.0 + (tree as f64 - gaps / 2.0) * SPACING);
    let mut trees = Vec::new();
    for s in stations.filter(|s| !decks.iter().any(|deck| deck.contains(s))) {
        for strip in road.section.at(s).lanes().iter().filter(|strip| has_room(strip)) {
            let at = road.line.pose_at(s).aside(strip.offset).at;
            let seed = seed.near(at);
            trees.extend((masks.water.nearest(at) == 0).then(|| Prop {
                at: at.extend(scene.ground.heights.sample(at)),
                heading: 360.0 * seed.of("heading").unit(),
                scale: SCALE_RANGE.start + (SCALE_RANGE.end - SCALE_RANGE.start) * seed.of("scale").unit(),
            }));
        }
    }
    trees
}
