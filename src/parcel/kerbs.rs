//! The edges of the paving, found by where they lie.

use glam::DVec2;

use super::face::{KerbEdge, NetworkFace};
use crate::base::SpatialHash;
use crate::base::geometry::{Bounds, polygon};

/// The cell size of the spatial hash, in metres.
const CELL: f64 = 48.0;

/// One edge of a face, with open ground on its left.
#[derive(Clone, Copy)]
pub(super) struct KerbLine {
    pub from: DVec2,
    pub to: DVec2,
    pub kind: KerbEdge,
    /// The position of its face among those that were indexed.
    pub face: u32,
}

impl KerbLine {
    pub fn distance(&self, point: DVec2) -> f64 {
        polygon::nearest_on_edge(self.from, self.to, point).distance(point)
    }
}

pub(super) struct KerbIndex {
    lines: Vec<KerbLine>,
    index: SpatialHash<u32>,
}

impl KerbIndex {
    /// Indexes the edges of the faces that reach into `bounds`.
    pub fn new(faces: &[NetworkFace], bounds: Bounds) -> Self {
        let (mut lines, mut index) = (Vec::new(), SpatialHash::new(CELL));
        for (ring, face) in
            faces.iter().zip(0..).flat_map(|(face, number)| face.rings.iter().map(move |ring| (ring, number)))
        {
            let edges = polygon::edges(&ring.points).zip(&ring.edges);
            for ((from, to), &kind) in
                edges.filter(|&((from, to), _)| Bounds::of([from, to]).overlaps(bounds))
            {
                // A long diagonal edge is indexed in parts, since its whole bounding box would cover many cells.
                let parts = (from.distance(to) / CELL).ceil();
                for part in 0..parts as usize {
                    let ends = [part, part + 1].map(|end| from.lerp(to, end as f64 / parts));
                    index.insert(Bounds::of(ends), lines.len() as u32);
                }
                lines.push(KerbLine { from, to, kind, face });
            }
        }
        Self { lines, index }
    }

    /// The edges whose boxes touch a box. One may come more than once.
    pub fn near(&self, bounds: Bounds) -> impl Iterator<Item = &KerbLine> {
        let near = self.index.near(bounds).map(|number| &self.lines[number as usize]);
        near.filter(move |line| {
            Bounds { min: line.from.min(line.to), max: line.from.max(line.to) }.overlaps(bounds)
        })
    }
}
