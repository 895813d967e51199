//! Finds the nearest of some points, which is most of the work of a search among roads.

use glam::DVec2;

use crate::base::geometry::Bounds;

/// The most points that are compared one by one.
const LEAF_POINTS: usize = 8;

/// A k-d tree whose nodes know their boxes. Points are named by their positions in the list that it was made from.
pub(super) struct PointIndex {
    /// Each node holds a range of these, and its children the two halves.
    points: Vec<(DVec2, u32)>,
    /// The children of node `n` are `2n + 1` and `2n + 2`.
    boxes: Vec<Bounds>,
}

impl PointIndex {
    pub fn new(points: impl Iterator<Item = DVec2>) -> Self {
        let mut points: Vec<(DVec2, u32)> = points.zip(0..).collect();
        let mut boxes = vec![Bounds::EMPTY; 2 * points.len().div_ceil(LEAF_POINTS).next_power_of_two()];
        build(&mut points, &mut boxes, 0);
        Self { points, boxes }
    }

    /// The nearest of the first `count` points, and the metres to it. Of several as near, it is the first.
    #[inline]
    pub fn nearest(&self, to: DVec2, count: usize) -> Option<(u32, f64)> {
        let (mut best, mut limit) = ((f64::INFINITY, u32::MAX), f64::INFINITY);
        self.descend(0, &self.points, to, &mut limit, &mut |squared, number| {
            if (squared, number) < best && (number as usize) < count {
                best = (squared, number);
            }
            best.0
        });
        best.0.is_finite().then(|| (best.1, best.0.sqrt()))
    }

    /// Visits the points within `radius`, in no useful order.
    pub fn within(&self, centre: DVec2, radius: f64, mut visit: impl FnMut(u32)) {
        self.descend(0, &self.points, centre, &mut (radius * radius), &mut |_, number| {
            visit(number);
            radius * radius
        });
    }

    /// Visits each point whose squared distance is within `limit`, which each visit sets anew.
    fn descend(
        &self,
        node: usize,
        points: &[(DVec2, u32)],
        to: DVec2,
        limit: &mut f64,
        visit: &mut impl FnMut(f64, u32) -> f64,
    ) {
        if points.len() <= LEAF_POINTS {
            for &(point, number) in points {
                let squared = point.distance_squared(to);
                if squared <= *limit {
                    *limit = visit(squared, number);
                }
            }
            return;
        }
        let child = |child: usize, points| {
            let Bounds { min, max } = self.boxes[child];
            (to.max(min).min(max).distance_squared(to), child, points)
        };
        let (low, high) = points.split_at(points.len() / 2);
        let (low, high) = (child(2 * node + 1, low), child(2 * node + 2, high));
        let (near, far) = if low.0 <= high.0 { (low, high) } else { (high, low) };
        if near.0 <= *limit {
            self.descend(near.1, near.2, to, limit, visit);
        }
        if far.0 <= *limit {
            self.descend(far.1, far.2, to, limit, visit);
        }
    }
}

fn build(points: &mut [(DVec2, u32)], boxes: &mut [Bounds], node: usize) {
    let bounds = Bounds::of(points.iter().map(|(point, _)| *point));
    boxes[node] = bounds;
    if points.len() > LEAF_POINTS {
        let (spread, half) = (bounds.max - bounds.min, points.len() / 2);
        let axis = usize::from(spread.y > spread.x);
        points.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (low, high) = points.split_at_mut(half);
        build(low, boxes, 2 * node + 1);
        build(high, boxes, 2 * node + 2);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::{Dice, at};

    #[test]
    fn it_agrees_with_looking_at_every_point() {
        let mut dice = Dice::new(1);
        let mut point = || at(dice.between(0.0, 40.0), dice.between(0.0, 20.0)).round();
        for size in 0..140 {
            let points: Vec<DVec2> = (0..size).map(|_| point()).collect();
            let (index, to) = (PointIndex::new(points.iter().copied()), point());
            let distances = || (0..).zip(points.iter().map(|point| point.distance(to)));
            for count in [size, size / 2] {
                assert_eq!(
                    index.nearest(to, count),
                    distances().take(count).min_by(|a, b| a.1.total_cmp(&b.1))
                );
            }
            let mut within = Vec::new();
            index.within(to, 9.5, |number| within.push(number));
            within.sort_unstable();
            assert!(within.into_iter().eq(distances().filter(|it| it.1 <= 9.5).map(|it| it.0)));
        }
    }
}
