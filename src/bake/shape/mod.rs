//! The shape of a junction: which nodes it merges, its size, its outline, and its roundabout or turning loop.

pub(super) mod cluster;
mod kerb;
pub(super) mod outline;
pub(super) mod repair;
pub(super) mod ring;
pub(super) mod size;
mod sweep;
pub(super) mod turnaround;
