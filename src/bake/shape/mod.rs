//! The ground that a junction takes: which nodes it gathers, its size, its outline, its ring or its loop.

pub(super) mod cluster;
pub(super) mod outline;
pub(super) mod repair;
pub(super) mod ring;
pub(super) mod size;
mod sweep;
pub(super) mod turnaround;
