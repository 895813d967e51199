//! Simple polygons, as lists of corners that do not repeat the first.

mod indexed;
mod simplify;

use glam::DVec2;
pub(crate) use indexed::EdgeIndex;
pub use indexed::IndexedPolygon;
pub(crate) use simplify::simplified;

use super::{Bounds, NEGLIGIBLE};

/// Each edge's two ends.
#[inline]
pub fn edges(outline: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    (0..outline.len()).map(|at| (outline[at], outline[if at + 1 < outline.len() { at + 1 } else { 0 }]))
}

/// The area, by the shoelace formula: positive when the corners run anticlockwise.
pub fn signed_area(outline: &[DVec2]) -> f64 {
    let origin = outline.first().copied().unwrap_or_default();
    edges(outline).map(|(a, b)| (a - origin).perp_dot(b - origin)).sum::<f64>() / 2.0
}

/// Whether the point is inside, by the even-odd rule.
pub fn contains(outline: &[DVec2], point: DVec2) -> bool {
    encloses(edges(outline), point)
}

/// Whether the point is inside a polygon, given at least those of its edges that are level with the point.
#[inline]
pub fn encloses(edges: impl Iterator<Item = (DVec2, DVec2)>, point: DVec2) -> bool {
    edges.filter(|&edge| passes_east(edge, point)).count() % 2 == 1
}

/// Whether an edge crosses the ray that runs east from a point.
#[inline]
fn passes_east((a, b): (DVec2, DVec2), point: DVec2) -> bool {
    (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
}

/// The point of the edge from `a` to `b` nearest to `point`.
#[inline]
pub fn nearest_on_edge(a: DVec2, b: DVec2, point: DVec2) -> DVec2 {
    a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0))
}

/// The position of the corner nearest to the point.
pub fn nearest_corner(outline: &[DVec2], point: DVec2) -> Option<usize> {
    let distance = |corner: usize| outline[corner].distance_squared(point);
    (0..outline.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
}

/// Metres from the point to the nearest edge.
pub fn edge_distance(outline: &[DVec2], point: DVec2) -> f64 {
    edges(outline)
        .map(|(a, b)| nearest_on_edge(a, b, point).distance_squared(point))
        .fold(f64::INFINITY, f64::min)
        .sqrt()
}

/// Where two edges meet, as a share of each from its first end. Parallel edges never meet.
#[inline]
pub fn edges_meet((a, b): (DVec2, DVec2), (c, d): (DVec2, DVec2)) -> Option<(f64, f64)> {
    let cross = (b - a).perp_dot(d - c);
    let (first, second) = ((c - a).perp_dot(d - c) / cross, (c - a).perp_dot(b - a) / cross);
    ((0.0..=1.0).contains(&first) && (0.0..=1.0).contains(&second)).then_some((first, second))
}

/// One step of Sutherland–Hodgman clipping: gives `keep` the corners of the part on one side of a line. `depth`
/// measures how far a point is on that side.
#[inline]
pub fn clip(outline: &[DVec2], depth: impl Fn(DVec2) -> f64, mut keep: impl FnMut(DVec2)) {
    for (from, to) in edges(outline) {
        let (before, after) = (depth(from), depth(to));
        if before >= 0.0 {
            keep(from);
        }
        if (before >= 0.0) != (after >= 0.0) {
            keep(from.lerp(to, before / (before - after)));
        }
    }
}

/// The signed area of the part of `outline` that lies in `convex`, whose corners run anticlockwise.
pub fn area_within(outline: &[DVec2], convex: &[DVec2]) -> f64 {
    let inside = |(a, b): (DVec2, DVec2), point: DVec2| (b - a).perp_dot(point - a);
    if edges(convex).any(|edge| outline.iter().all(|&point| inside(edge, point) < NEGLIGIBLE)) {
        return 0.0;
    }
    let (mut kept, mut clipped) = (outline.to_vec(), Vec::with_capacity(outline.len() + convex.len()));
    for edge in edges(convex) {
        clip(&kept, |point| inside(edge, point), |corner| clipped.push(corner));
        std::mem::swap(&mut kept, &mut clipped);
        clipped.clear();
    }
    signed_area(&kept)
}

/// The area that two anticlockwise polygons share.
pub fn shared_area(first: &[DVec2], second: &[DVec2]) -> f64 {
    let holds_corner =
        |outer: &[DVec2], inner: &[DVec2]| inner.first().is_some_and(|&corner| contains(outer, corner));
    let bounds = Bounds::of(second.iter().copied());
    let mut near = edges(first).filter(|&(a, b)| Bounds::of([a, b]).overlaps(bounds));
    if near.all(|edge| edges(second).all(|other| are_apart(edge, other)))
        && !holds_corner(first, second)
        && !holds_corner(second, first)
    {
        return 0.0;
    }
    // The second is the signed sum of a fan of triangles.
    let part = |(a, b): (DVec2, DVec2)| match [second[0], a, b] {
        fan if signed_area(&fan) > 0.0 => area_within(first, &fan),
        [apex, a, b] => -area_within(first, &[apex, b, a]),
    };
    edges(second).map(part).sum()
}

/// The corners of an outline that is a rectangle to within a few millimetres, starting with a longer side.
pub fn rectangle(outline: &[DVec2]) -> Option<[DVec2; 4]> {
    const TOLERANCE: f64 = 0.003;
    let [a, b, c, d] = <[DVec2; 4]>::try_from(outline).ok()?;
    let is_right_angle = |u: DVec2, v: DVec2| u.dot(v).abs() <= TOLERANCE * (u.length() + v.length());
    let is_rectangle =
        is_right_angle(b - a, c - b) && is_right_angle(c - b, d - c) && is_right_angle(d - c, a - d);
    is_rectangle.then(|| if a.distance(b) < b.distance(c) { [b, c, d, a] } else { [a, b, c, d] })
}

/// Whether no two edges meet, other than neighbours at their shared corner.
pub fn is_simple(outline: &[DVec2]) -> bool {
    let count = outline.len();
    let edge = |at: usize| (outline[at], outline[(at + 1) % count]);
    count >= 3
        && (2..count).all(|late| {
            (usize::from(late == count - 1)..late - 1).all(|early| are_apart(edge(early), edge(late)))
        })
}

#[inline]
fn are_apart((a, b): (DVec2, DVec2), (c, d): (DVec2, DVec2)) -> bool {
    a.max(b).cmplt(c.min(d)).any() || c.max(d).cmplt(a.min(b)).any() || edges_meet((a, b), (c, d)).is_none()
}
