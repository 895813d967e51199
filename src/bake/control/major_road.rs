//! Which arms of a junction need no sign.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::context::{ControlContext, MAX_FACING_COSINE, MAX_URBAN_SPEED, alignment};
use crate::bake::{Arm, BakedJunction};

/// The km/h up to which equal roads meet safely with no signs.
pub(super) const MAX_UNSIGNED_SPEED: f64 = 30.0;
/// How much straighter, as a cosine, the through road has to be than any other pair of arms.
const THROUGH_ROAD_MARGIN: f64 = 0.05;
/// Cosines are quantised to this many steps per unit, so that floating-point error cannot break a tie.
const BEND_STEPS: f64 = 1e4;

/// Arms, by their indexes in the junction.
pub(super) type ArmList = SmallVec<[usize; 8]>;

/// Of the arms that the recipe leaves unsigned, those of the top rank; and of those, the ones that a driver would take
/// for the major road.
pub(super) fn major_arms(junction: &BakedJunction, unsigned: ArmList, context: ControlContext) -> ArmList {
    let arms = &junction.arms;
    let entries = unsigned.iter().filter(|&&arm| context.lanes_in(&arms[arm]) > 0);
    let top = entries.map(|&arm| arms[arm].rank).max().unwrap_or(0);
    let equals: ArmList = unsigned.into_iter().filter(|&arm| arms[arm].rank >= top).collect();
    let road = fast_road(arms, &equals, context)
        .or_else(|| through_road(arms, &equals))
        .or_else(|| merged_into(junction, &equals, context));
    road.map_or(equals, |pair| pair.into_iter().collect())
}

/// The two facing arms of a road that is too fast to stop, if it is faster or wider than any other.
fn fast_road(arms: &[Arm], equals: &ArmList, context: ControlContext) -> Option<[usize; 2]> {
    let is_fast = |arm: &usize| context.speed(&arms[*arm]) > MAX_URBAN_SPEED;
    let fast: ArmList = equals.iter().copied().filter(is_fast).collect();
    let pairs = fast.iter().enumerate().flat_map(|(place, &a)| fast[..place].iter().map(move |&b| [a, b]));
    let roads = pairs.filter(|&[a, b]| alignment(&arms[a], &arms[b]) < MAX_FACING_COSINE);
    let standard = |pair: [usize; 2]| {
        let [a, b] = pair.map(|arm| &arms[arm]);
        (context.speed(a).min(context.speed(b)), context.lanes_each_way(a).min(context.lanes_each_way(b)))
    };
    roads.clone().find(|&road| roads.clone().all(|other| other == road || standard(other) < standard(road)))
}

/// The pair of a T's arms that a driver would take for one road: the clearly straightest, or else two of one name.
fn through_road(arms: &[Arm], equals: &ArmList) -> Option<[usize; 2]> {
    let [a, b, c] = equals[..] else { return None };
    let mut pairs = [[a, b], [a, c], [b, c]];
    let bend = |[first, second]: [usize; 2]| alignment(&arms[first], &arms[second]);
    pairs.sort_by(|a, b| bend(*a).total_cmp(&bend(*b)));
    let is_clear =
        bend(pairs[0]) < MAX_FACING_COSINE && bend(pairs[0]) < bend(pairs[1]) - THROUGH_ROAD_MARGIN;
    let is_one_road = |&[first, second]: &[usize; 2]| arms[first].name.road == arms[second].name.road;
    if is_clear { Some(pairs[0]) } else { pairs.into_iter().find(is_one_road) }
}

/// Where all traffic leaves by one arm and some needs a sign: that arm, and the entry that the others merge into. It is
/// the fastest, then the widest, then the straightest, then the first by name.
fn merged_into(junction: &BakedJunction, equals: &ArmList, context: ControlContext) -> Option<[usize; 2]> {
    let BakedJunction { arms, movements, .. } = junction;
    let exit = movements.first()?.to_arm;
    if movements.iter().any(|movement| movement.to_arm != exit) {
        return None;
    }
    let standard = |&entry: &usize| {
        let arm = &arms[entry];
        let straightness = (-alignment(arm, &arms[exit]) * BEND_STEPS).round() as i64;
        (context.speed(arm).round() as i64, context.lanes_in(arm), straightness, Reverse(&arm.name))
    };
    let enters = |arm: &usize| movements.iter().any(|movement| movement.from_arm.get() == *arm);
    let entry = equals.iter().copied().filter(enters).max_by_key(standard)?;
    (context.speed(&arms[entry]) > MAX_UNSIGNED_SPEED).then_some([entry, exit.get()])
}
