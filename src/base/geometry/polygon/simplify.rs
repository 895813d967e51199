//! Leaves out the corners of a polygon that hardly shape it.

use glam::DVec2;

use super::nearest_on_edge;

/// Some of the corners, in order, whose edges pass within `tolerance` of all the others (Douglas–Peucker).
pub fn simplified(outline: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    let corner = |place: usize| outline[place % outline.len()];
    let (mut kept, mut from) = (Vec::new(), 0);
    let mut ends = Vec::from_iter((!outline.is_empty()).then_some(outline.len()));
    while let Some(&to) = ends.last() {
        let (start, end) = (corner(from), corner(to));
        let miss =
            |place: usize| nearest_on_edge(start, end, outline[place]).distance_squared(outline[place]);
        let furthest = (from + 1..to).map(|place| (place, miss(place))).max_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((place, _)) = furthest.filter(|(_, miss)| *miss > tolerance * tolerance) {
            ends.push(place);
        } else {
            kept.push(start);
            ends.pop();
            from = to;
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::super::edge_distance;
    use super::*;
    use crate::support::{Dice, at};

    #[test]
    fn a_rough_circle_keeps_few_corners_and_stays_within_the_tolerance() {
        let mut dice = Dice::new(1);
        let corner = |step| {
            let out = DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 1000.0);
            out * (10.0 + dice.between(-0.002, 0.002))
        };
        let rough: Vec<DVec2> = (0..1000).map(corner).collect();
        let simple = simplified(&rough, 0.02);
        assert!((40..=100).contains(&simple.len()), "{}", simple.len());
        assert!(rough.iter().all(|&corner| edge_distance(&simple, corner) <= 0.02));
    }

    #[test]
    fn only_the_corners_along_straight_edges_go() {
        let square = [at(0.0, 0.0), at(4.0, 0.0), at(4.0, 4.0), at(0.0, 4.0)];
        let with_middles = [square[0], at(2.0, 0.0), square[1], square[2], square[3], at(0.0, 1.0)];
        assert_eq!(simplified(&with_middles, 0.01), square);
        assert!(simplified(&[], 0.01).is_empty());
    }
}
