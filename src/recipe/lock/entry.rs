//! The lines of a lock file, as they are stored. A change here needs a new format number, and a migration.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::FrozenKeys;
use crate::recipe::RoofKind;

/// The format that is written, and the newest that is read.
pub(super) const FORMAT: u64 = 1;

/// Metres east and north.
pub(super) type StoredPoint = [f64; 2];

/// One line of a lock file. `format` comes first and `end` last. `of` is the owner: `district:`, `road:` or `lots:`,
/// and its name.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[schemars(rename = "A line of a lock file")]
pub(crate) enum LockEntry<'a> {
    /// The version of this layout.
    Format(u64),
    /// Something that is frozen, in whole or in part. It comes before its other lines.
    Frozen {
        #[serde(borrow)]
        of: Cow<'a, str>,
        /// Its keys when it was frozen.
        keys: FrozenKeys,
    },
    /// What a district was laid out from.
    Centre {
        #[serde(borrow)]
        of: Cow<'a, str>,
        at: StoredPoint,
        /// The unit vector along its main axis.
        direction: StoredPoint,
        /// Whether its streets joined a road.
        joined: bool,
    },
    /// A row of cells in which a district lays no new streets.
    Ground(#[serde(borrow)] CellRow<'a>),
    /// A street, a part of one, or a part of a route.
    Street {
        #[serde(borrow)]
        of: Cow<'a, str>,
        #[serde(borrow)]
        name: Cow<'a, str>,
        #[serde(borrow)]
        class: Cow<'a, str>,
        /// The metre of its street at which it starts.
        station: f64,
        /// Whether its start, and its end, met nothing.
        dead_ends: [bool; 2],
        /// Its lines and arcs, each as x, y, the unit vector ahead, length and curvature.
        line: Vec<[f64; 6]>,
        /// Metres along it, each with a pinned height.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pins: Vec<[f64; 2]>,
    },
    /// A generated roundabout.
    Roundabout {
        #[serde(borrow)]
        of: Cow<'a, str>,
        #[serde(borrow)]
        name: Cow<'a, str>,
        at: StoredPoint,
    },
    /// A row of cells in which the edge of the paving gets no new lots.
    Frontage(#[serde(borrow)] CellRow<'a>),
    /// A lot.
    Lot {
        #[serde(borrow)]
        of: Cow<'a, str>,
        #[serde(borrow)]
        id: Cow<'a, str>,
        /// The id that the stretch in front of it had.
        #[serde(borrow)]
        road: Cow<'a, str>,
        #[serde(borrow, rename = "use")]
        usage: Cow<'a, str>,
        /// The middle of its front.
        front: StoredPoint,
        /// Its corners, anticlockwise.
        outline: Vec<StoredPoint>,
    },
    /// A building.
    Building {
        #[serde(borrow)]
        of: Cow<'a, str>,
        #[serde(borrow)]
        id: Cow<'a, str>,
        /// The id of its lot, unless that had gone.
        #[serde(borrow)]
        lot: Option<Cow<'a, str>>,
        #[serde(borrow, rename = "use")]
        usage: Cow<'a, str>,
        /// Its corners, anticlockwise.
        outline: Vec<StoredPoint>,
        /// Metres from the ground floor to the eaves.
        height: f64,
        storeys: u8,
        roof: RoofKind,
    },
    /// Shows that the file was not cut short.
    End,
}

/// One row of the 16 m cells that are counted from the origin.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CellRow<'a> {
    #[serde(borrow)]
    pub of: Cow<'a, str>,
    pub row: i32,
    /// The first and last column of each run of frozen cells.
    pub columns: Vec<[i32; 2]>,
    /// The same for cells that are frozen only while water, a placed building or a reserved area is near.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blocked: Vec<[i32; 2]>,
}
