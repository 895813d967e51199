//! Finding things by the boxes that hold them.

use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::Bounds;

/// Finds the boxes that touch a box, by their positions in the list that it was made from.
#[derive(Debug, Default)]
pub struct BoxIndex(RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>);

impl BoxIndex {
    /// Indexes the boxes. Empty ones are never found.
    pub fn new(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let boxes = boxes.into_iter().enumerate().filter(|(_, bounds)| bounds.min.cmple(bounds.max).all());
        Self(RTree::bulk_load(
            boxes.map(|(at, bounds)| GeomWithData::new(bounds.envelope().into(), at)).collect(),
        ))
    }

    /// Adds a box under the given position.
    pub fn insert(&mut self, position: usize, bounds: Bounds) {
        self.0.insert(GeomWithData::new(bounds.envelope().into(), position));
    }

    /// The boxes that share a point with `bounds`, in no useful order.
    #[inline]
    pub fn touching(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        self.0.locate_in_envelope_intersecting(bounds.envelope()).map(|found| found.data)
    }
}
