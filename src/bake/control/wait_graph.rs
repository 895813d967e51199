//! Who waits for whom at a junction, directly or through others.

use smallvec::{SmallVec, smallvec};

use crate::bake::Movement;

const WORD_BITS: usize = u64::BITS as usize;

/// The transitive closure of right of way. All the movements from one arm to another are one node, since drivers and
/// simulators take right of way from the turn and not from its lane.
pub(super) struct WaitGraph {
    arms: usize,
    /// For each node, the nodes that it waits for, and itself.
    waits_for: BitMatrix,
    /// For each node, the nodes that wait for it, and itself.
    holds_up: BitMatrix,
}

impl WaitGraph {
    /// A junction of so many arms, at which nobody waits.
    pub fn new(arms: usize) -> Self {
        Self { arms, waits_for: BitMatrix::identity(arms * arms), holds_up: BitMatrix::identity(arms * arms) }
    }

    /// Records that `waiting` yields to `first`.
    pub fn add(&mut self, waiting: &Movement, first: &Movement) {
        self.link(self.node(waiting), self.node(first));
    }

    fn link(&mut self, waiting: usize, first: usize) {
        if self.waits_for.has(waiting, first) {
            return;
        }
        // Only these gain anything, and a large junction has a thousand others.
        let behind = self.holds_up.difference(waiting, first);
        let ahead = self.waits_for.difference(first, waiting);
        self.waits_for.insert(&behind, &ahead);
        self.holds_up.insert(&ahead, &behind);
    }

    /// Whether `waiting`, by yielding to `first`, would close a circle that the two are not in already.
    pub fn would_deadlock(&self, waiting: &Movement, first: &Movement) -> bool {
        let (waiting, first) = (self.node(waiting), self.node(first));
        self.waits_for.has(first, waiting) && !self.waits_for.has(waiting, first)
    }

    fn node(&self, movement: &Movement) -> usize {
        movement.from_arm.get() * self.arms + movement.to_arm.get()
    }
}

/// Some rows or columns of a [`BitMatrix`], with a bit for each.
type BitSet = SmallVec<[u64; 16]>;

/// A square matrix of bits.
struct BitMatrix {
    words_per_row: usize,
    words: SmallVec<[u64; 25]>,
}

impl BitMatrix {
    fn identity(size: usize) -> Self {
        let words_per_row = size.div_ceil(WORD_BITS);
        let mut words: SmallVec<_> = smallvec![0; size * words_per_row];
        for row in 0..size {
            words[row * words_per_row + row / WORD_BITS] = 1 << (row % WORD_BITS);
        }
        Self { words_per_row, words }
    }

    fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.words_per_row..][..self.words_per_row]
    }

    fn has(&self, row: usize, column: usize) -> bool {
        self.row(row)[column / WORD_BITS] >> (column % WORD_BITS) & 1 == 1
    }

    /// The columns that are set in one row and not in another.
    fn difference(&self, row: usize, other: usize) -> BitSet {
        self.row(row).iter().zip(self.row(other)).map(|(word, other)| word & !other).collect()
    }

    /// Sets those columns in each of those rows.
    fn insert(&mut self, rows: &[u64], columns: &[u64]) {
        for (place, mut left) in rows.iter().copied().enumerate() {
            while left != 0 {
                let row = place * WORD_BITS + left.trailing_zeros() as usize;
                let words = self.words[row * self.words_per_row..].iter_mut();
                words.zip(columns).for_each(|(word, added)| *word |= added);
                left &= left - 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::Dice;

    #[test]
    fn it_agrees_with_following_every_chain() {
        const ARMS: usize = 9;
        const NODES: usize = ARMS * ARMS;
        let (mut dice, mut graph) = (Dice::new(1), WaitGraph::new(ARMS));
        let mut yields_to = vec![Vec::new(); NODES];
        for _ in 0..2 * NODES {
            let [waiting, first] = [(); 2].map(|()| dice.between(0.0, NODES as f64) as usize);
            graph.link(waiting, first);
            yields_to[waiting].push(first);
            for node in 0..NODES {
                let (mut reached, mut open) = ([false; NODES], vec![node]);
                while let Some(next) = open.pop() {
                    if !std::mem::replace(&mut reached[next], true) {
                        open.extend(&yields_to[next]);
                    }
                }
                assert_eq!(reached, std::array::from_fn(|other| graph.waits_for.has(node, other)));
            }
        }
    }
}
