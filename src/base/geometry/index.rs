//! Finding things by the boxes that hold them.

use super::Bounds;

/// Boxes from which two threads share the building of a subtree.
const PARALLEL: usize = 4096;

/// Finds the boxes that touch a box, by their positions in the list that it was made from.
///
/// It halves the boxes across their longer side, again and again. A bulk-loaded R-tree cuts both ways alike, and its
/// searches then slow down with the length of a town that lies along one road.
#[derive(Debug, Default)]
pub struct BoxIndex {
    /// Each subtree's root, followed by its two halves.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    bounds: Bounds,
    /// Nodes in its subtree: 1 for a leaf.
    span: u32,
    /// A leaf's position in the list.
    position: u32,
}

impl BoxIndex {
    /// Indexes the boxes. Empty ones are never found.
    pub fn new(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let boxes = boxes.into_iter().zip(0..).filter(|(bounds, _)| bounds.min.cmple(bounds.max).all());
        let mut leaves: Vec<Node> =
            boxes.map(|(bounds, position)| Node { bounds, span: 1, position }).collect();
        let Some(&filler) = leaves.first() else { return Self::default() };
        let mut nodes = vec![filler; 2 * leaves.len() - 1];
        build(&mut leaves, &mut nodes);
        Self { nodes }
    }

    /// The boxes that share a point with `bounds`, in no useful order.
    #[inline]
    pub fn touching(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        let mut at = 0;
        std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(at)?;
                let touches = node.bounds.overlaps(bounds);
                at += if touches { 1 } else { node.span as usize };
                if touches && node.span == 1 {
                    return Some(node.position as usize);
                }
            }
        })
    }
}

fn build(leaves: &mut [Node], nodes: &mut [Node]) {
    if let [leaf] = leaves {
        nodes[0] = *leaf;
        return;
    }
    let centres = Bounds::of(leaves.iter().map(|leaf| leaf.bounds.centre()));
    let (spread, half) = (centres.max - centres.min, leaves.len() / 2);
    let axis = usize::from(spread.y > spread.x);
    leaves.select_nth_unstable_by(half, |a, b| a.bounds.centre()[axis].total_cmp(&b.bounds.centre()[axis]));
    let (low, high) = leaves.split_at_mut(half);
    let (below, above) = nodes[1..].split_at_mut(2 * half - 1);
    if 2 * half >= PARALLEL {
        rayon::join(|| build(low, below), || build(high, above));
    } else {
        build(low, below);
        build(high, above);
    }
    let bounds = below[0].bounds.union(above[0].bounds);
    nodes[0] = Node { bounds, span: nodes.len() as u32, position: 0 };
}
