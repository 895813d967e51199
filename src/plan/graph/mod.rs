//! Lays the hand-drawn roads, and joins all ways into one graph where they meet.

mod connect;
mod corners;
mod fixed;
mod meet;
mod plan;

pub use connect::connect;
pub use fixed::{Stop, lay_fixed};
pub use plan::{End, Ends, Link, Node, Plan, Site};
