//! The nodes that a search has yet to go on from.
//!
//! Plain A* answers a hard stretch near the goal by trying every variant of all the easy road before it. So the
//! way is cut into stages by the cost that remains, and each stage gets only so many tries. Nodes beyond that
//! wait until nothing else is left, and then every stage gets more.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

/// The remaining cost that one stage spans.
const STAGE: f64 = 25.0;
/// How many times more tries each stage gets when all have run out.
const WIDENING: u32 = 3;

/// A stage of the way; `None` for a node that never has to wait.
pub(super) type Stage = Option<u32>;

/// The bits of an estimate above a node's number, which sort as the estimate does.
type Entry = Reverse<(u64, Stage)>;

pub(super) struct Frontier {
    open: BinaryHeap<Entry>,
    waiting: Vec<Entry>,
    tries: FxHashMap<Stage, u32>,
    breadth: u32,
}

impl Frontier {
    pub fn new(breadth: u32) -> Self {
        Self { open: BinaryHeap::new(), waiting: Vec::new(), tries: FxHashMap::default(), breadth }
    }

    #[inline]
    pub fn push(&mut self, node: u32, estimate: f64, remaining: Option<f64>) {
        let key = u64::from((estimate as f32).to_bits()) << 32 | u64::from(node);
        self.open.push(Reverse((key, remaining.map(|cost| (cost / STAGE) as u32))));
    }

    /// The node with the least estimate among those whose stage has tries left.
    #[inline]
    pub fn pop(&mut self) -> Option<(u32, Stage)> {
        loop {
            if self.open.is_empty() {
                self.breadth = self.breadth.saturating_mul(WIDENING);
                self.open.extend(self.waiting.drain(..));
            }
            let entry @ Reverse((key, stage)) = self.open.pop()?;
            if self.tries.get(&stage).is_none_or(|&tries| tries < self.breadth) {
                return Some((key as u32, stage));
            }
            self.waiting.push(entry);
        }
    }

    /// Spends one of a stage's tries.
    #[inline]
    pub fn count(&mut self, stage: Stage) {
        *self.tries.entry(stage).or_default() += 1;
    }
}
