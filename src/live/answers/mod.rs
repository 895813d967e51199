//! What the viewer can ask about the town on show.

mod inspect;
mod overview;

pub(super) use inspect::{inspect, probe};
pub(super) use overview::{picture, summary};
