//! Stopping a build from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Failure, Result};

/// A flag that long work polls. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Asks the work to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the work should stop.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Fails once the work should stop.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Failure::new("the build was cancelled")) } else { Ok(()) }
    }
}
