//! Remembering a stage's last inputs and result.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Weak};

use super::Job;
use crate::base::{Name, Result, lock};

/// An earlier stage's result as an input, compared by identity. It does not keep that result in memory.
pub(super) struct ByIdentity<T>(Weak<T>);

impl<T> ByIdentity<T> {
    pub(super) fn new(result: &Arc<T>) -> Self {
        Self(Arc::downgrade(result))
    }
}

impl<T> PartialEq for ByIdentity<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

/// The last result of one stage.
pub(super) struct Memo<K, V>(Mutex<Option<(K, Arc<V>)>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: PartialEq, V> Memo<K, V> {
    /// The remembered result if the inputs are the same, and otherwise that of `stage`.
    pub(super) fn run(
        &self,
        job: &Job,
        name: &str,
        inputs: K,
        stage: impl FnOnce(&K) -> Result<V>,
    ) -> Result<Arc<V>> {
        self.run_checked(job, name, inputs, |_| true, stage)
    }

    /// The same for a stage that reads more than `inputs`, and whose result records what. `still_holds` says
    /// whether that is unchanged.
    pub(super) fn run_checked(
        &self,
        job: &Job,
        name: &str,
        inputs: K,
        still_holds: impl Fn(&V) -> bool,
        stage: impl FnOnce(&K) -> Result<V>,
    ) -> Result<Arc<V>> {
        job.cancel.check()?;
        // The lock is not held while the stage runs, so an abandoned build cannot hold up the next.
        let stale = {
            let mut slot = lock(&self.0);
            if let Some((_, result)) =
                slot.as_ref().filter(|(last, result)| *last == inputs && still_holds(result))
            {
                job.reused(name);
                return Ok(result.clone());
            }
            slot.take()
        };
        drop(stale);
        let result = Arc::new(job.time(name, || stage(&inputs))?);
        // A cancelled stage may have stopped halfway.
        job.cancel.check()?;
        *lock(&self.0) = Some((inputs, result.clone()));
        Ok(result)
    }
}

/// A memo for each named thing.
pub(super) struct MemosByName<K, V>(Mutex<BTreeMap<Name, Arc<Memo<K, V>>>>);

impl<K, V> Default for MemosByName<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K, V> MemosByName<K, V> {
    pub(super) fn of(&self, name: &Name) -> Arc<Memo<K, V>> {
        lock(&self.0).entry(name.clone()).or_default().clone()
    }

    /// Forgets things that are no longer in the recipe.
    pub(super) fn retain(&self, keep: impl Fn(&Name) -> bool) {
        lock(&self.0).retain(|name, _| keep(name));
    }
}
