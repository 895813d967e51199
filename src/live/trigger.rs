//! Asking for a build, from the watcher or the viewer.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::base::{Cancel, lock};
use crate::script::Overrides;

/// Starts the next build and stops the one in flight.
pub(super) struct Trigger {
    state: Mutex<State>,
    pulled: Condvar,
}

struct State {
    /// When the next build should start, if one is wanted.
    due: Option<Instant>,
    in_flight: Cancel,
    overrides: Overrides,
}

impl Trigger {
    /// The first build is due at once.
    pub(super) fn new(overrides: Overrides) -> Self {
        let state = State { due: Some(Instant::now()), in_flight: Cancel::default(), overrides };
        Self { state: Mutex::new(state), pulled: Condvar::new() }
    }

    /// Asks for a build once `delay` has passed without another request.
    pub(super) fn pull(&self, delay: Duration) {
        let mut state = lock(&self.state);
        state.in_flight.cancel();
        state.due = Some(Instant::now() + delay);
        self.pulled.notify_all();
    }

    /// Asks for a build with other overrides.
    pub(super) fn set(&self, overrides: Overrides) {
        lock(&self.state).overrides = overrides;
        self.pull(Duration::ZERO);
    }

    /// Returns when a build is due.
    pub(super) fn wait(&self) {
        let mut state = lock(&self.state);
        loop {
            state = match state.due.map(|due| due.saturating_duration_since(Instant::now())) {
                Some(Duration::ZERO) => return,
                Some(left) => self.pulled.wait_timeout(state, left).unwrap_or_else(PoisonError::into_inner).0,
                None => self.pulled.wait(state).unwrap_or_else(PoisonError::into_inner),
            };
        }
    }

    /// Notes that a build starts, which answers every request so far, and gives its overrides.
    pub(super) fn begin(&self, cancel: &Cancel) -> Overrides {
        let mut state = lock(&self.state);
        (state.due, state.in_flight) = (None, cancel.clone());
        state.overrides.clone()
    }
}
