//! What the viewer can ask about the town on show.

mod inspect;
mod overview;
mod relief;

pub(super) use inspect::{inspect, probe};
pub(super) use overview::{picture, summary};
pub(super) use relief::{chunk, pack, relief};
