//! One build in flight: how to stop it, and how far it has got.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::base::{Cancel, lock};

type Observer<T> = Option<Arc<dyn Fn(&T) + Send + Sync>>;

/// One build in flight. Clones share their state.
#[derive(Clone, Default)]
pub struct Job {
    /// Stops it.
    pub cancel: Cancel,
    observer: Observer<str>,
    watcher: Observer<Path>,
    timings: Arc<Mutex<Vec<Timing>>>,
}

/// The time spent in one stage.
#[derive(Clone, Debug, PartialEq)]
pub struct Timing {
    /// The stage.
    pub stage: String,
    /// The time of all its runs; `None` if it was only reused.
    pub spent: Option<Duration>,
}

impl Job {
    /// A job that this flag stops.
    pub fn new(cancel: Cancel) -> Self {
        Self { cancel, ..Self::default() }
    }

    /// Tells `observer` the name of each stage as it starts.
    pub fn observed(self, observer: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    /// Tells `watcher` of each file before the build reads it or looks for it.
    pub fn watched(self, watcher: impl Fn(&Path) + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Arc::new(watcher)), ..self }
    }

    /// Call this before reading a file or looking for it, so that no later save can go unnoticed.
    pub fn will_read(&self, file: &Path) {
        if let Some(watcher) = &self.watcher {
            watcher(file);
        }
    }

    /// Runs one stage and records its time.
    pub fn time<T>(&self, stage: &str, work: impl FnOnce() -> T) -> T {
        if let Some(observer) = &self.observer {
            observer(stage);
        }
        let start = Instant::now();
        let result = work();
        self.record(stage, Some(start.elapsed()));
        result
    }

    /// Each stage so far, in the order in which they first ended.
    pub fn timings(&self) -> Vec<Timing> {
        lock(&self.timings).clone()
    }

    pub(super) fn reused(&self, stage: &str) {
        self.record(stage, None);
    }

    fn record(&self, stage: &str, spent: Option<Duration>) {
        let mut timings = lock(&self.timings);
        match timings.iter_mut().find(|timing| timing.stage == stage) {
            Some(timing) => {
                timing.spent = timing.spent.into_iter().chain(spent).reduce(|sum, next| sum + next)
            }
            None => timings.push(Timing { stage: stage.into(), spent }),
        }
    }
}
