//! The rows of the JSON files, which are also those of a recipe's snapshots.
//!
//! Rows borrow from the town and are made one at a time. Their doc comments become the JSON Schemas.

mod network;
mod number;
mod objects;
mod report;
mod walkways;

pub use network::{JunctionRow, LaneRow, MovementRow, RoadRow, Rows};
pub use number::{Milli, Xy, Xyz, xy, xyz};
pub use objects::{AreaRow, BlockRow, BuildingRow, LotRow, PropsRow};
pub use report::{IssueRow, Stats};
pub use walkways::WalkwayRow;
