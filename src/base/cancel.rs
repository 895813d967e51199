//! Stopping a build, from another thread or when its time is up.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::{Failure, Result};

/// A flag that long work polls. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    asked: Arc<AtomicBool>,
    time_limit: Option<(Instant, Duration)>,
}

impl Cancel {
    /// A flag that also raises itself once `limit` has passed.
    pub fn after(limit: Duration) -> Self {
        Self { time_limit: Some((Instant::now(), limit)), ..Self::default() }
    }

    /// Asks the work to stop.
    pub fn cancel(&self) {
        self.asked.store(true, Ordering::Relaxed);
    }

    /// Whether [`Self::cancel`] was called, as against the time running out.
    pub fn was_asked(&self) -> bool {
        self.asked.load(Ordering::Relaxed)
    }

    /// Whether the work should stop. It reads the clock, so keep it out of the innermost loops.
    pub fn is_cancelled(&self) -> bool {
        self.was_asked() || self.passed_limit().is_some()
    }

    /// Fails, with the reason, once the work should stop.
    pub fn check(&self) -> Result<()> {
        if self.was_asked() {
            return Err(Failure::new("the build was cancelled"));
        }
        self.passed_limit().map_or(Ok(()), |limit| {
            Err(Failure::new(format!("the build ran past its time limit of {} s", limit.as_secs_f64()))
                .hint("look for an endless loop, ask for less, or raise `--time-limit`"))
        })
    }

    fn passed_limit(&self) -> Option<Duration> {
        self.time_limit.filter(|(start, limit)| start.elapsed() >= *limit).map(|(_, limit)| limit)
    }
}
