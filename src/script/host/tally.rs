//! Counting what has been declared, to hold it to the limits.

use std::collections::BTreeMap;

use crate::base::{Failure, Kind, Result, limits};
use crate::script::data::Data;

/// How much has been declared, stamps' contents included, to hold against the limits.
#[derive(Clone, Default)]
pub struct Tally {
    declarations: BTreeMap<Kind, usize>,
    values: usize,
}

impl Tally {
    pub fn one(kind: Kind, keys: &Data) -> Self {
        Self { declarations: [(kind, 1)].into(), values: keys.weight() }
    }

    pub fn values(values: usize) -> Self {
        Self { values, ..Self::default() }
    }

    /// Fails if so much more would pass a limit.
    pub fn admit(&self, more: &Self) -> Result<()> {
        for (&kind, count) in &more.declarations {
            let limit = if kind == Kind::Stamp { limits::STAMPS } else { limits::DECLARATIONS };
            if self.declarations.get(&kind).unwrap_or(&0) + count > limit {
                return Err(Failure::over_limit(format!("too many calls of `town.{}`", kind.word()), limit));
            }
        }
        if self.values + more.values > limits::VALUES {
            return Err(Failure::over_limit("the declarations hold too many values", limits::VALUES));
        }
        Ok(())
    }

    pub fn add(&mut self, more: &Self) {
        self.values += more.values;
        for (&kind, count) in &more.declarations {
            *self.declarations.entry(kind).or_default() += count;
        }
    }

    pub fn subtract(&mut self, fewer: &Self) {
        self.values -= fewer.values;
        for (&kind, count) in &fewer.declarations {
            *self.declarations.entry(kind).or_default() -= count;
        }
    }
}
