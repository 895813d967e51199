//! What a running script has done so far, kept where it outlives a script that has to be abandoned.

use std::sync::{Arc, Mutex, MutexGuard};

use super::Param;
use crate::base::{Source, lock};

/// What a script has done so far. Clones share it.
#[derive(Clone, Default)]
pub struct Trail(Arc<Mutex<Steps>>);

#[derive(Default)]
pub struct Steps {
    /// Its parameters, in order of first use.
    pub params: Vec<Param>,
    /// Where it was last seen.
    pub line: Option<Source>,
}

impl Trail {
    pub fn steps(&self) -> MutexGuard<'_, Steps> {
        lock(&self.0)
    }
}
