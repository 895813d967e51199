//! The bans and forces at one junction.

use crate::bake::hub::Pair;
use crate::base::limits;

/// The candidates of one junction that the author named, each list in rising order.
#[derive(Clone, Default)]
pub(in crate::bake) struct Orders {
    pub banned: Vec<Pair>,
    pub forced: Vec<Pair>,
}

impl Orders {
    pub fn is_empty(&self) -> bool {
        self.banned.is_empty() && self.forced.is_empty()
    }

    /// Whether so many are forced that none is followed: each would be held against every other.
    pub fn is_over_limit(&self) -> bool {
        self.forced.len() > limits::FORCED
    }

    pub fn bans(&self, pair: Pair) -> bool {
        self.banned.binary_search(&pair).is_ok()
    }

    pub fn forces(&self, pair: Pair) -> bool {
        self.forced.binary_search(&pair).is_ok()
    }
}
