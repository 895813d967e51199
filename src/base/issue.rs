//! Named faults in a town.

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::DeclarationId;

/// Whether an issue rejects the town.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// The town is rejected.
    Error,
    /// The town is built, unless the build is strict.
    Warning,
}

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident $meaning:literal $remedy:literal,)*) => {
        /// The kind of an issue.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        pub enum Code {
            $(#[doc = $meaning] #[serde(rename = $name)] $variant,)*
        }

        impl Code {
            /// Every code, errors first.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name in reports and recipes.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// Whether it rejects the town.
            pub fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity,)* }
            }

            /// What it means, for the manual.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)* }
            }

            /// What usually clears it, for the manual.
            pub fn remedy(self) -> &'static str {
                match self { $(Self::$variant => $remedy,)* }
            }
        }
    };
}

codes! {
    JunctionNoMovements "junction_no_movements" Error
        "No movement survives at a junction."
        "Give the junction the size in the hint, or leave `size` out.",
    LaneStranded "lane_stranded" Error
        "A lane has no exit at a junction of two or more arms."
        "Lift a ban, enlarge the junction, or give it a road that leads away.",
    RoadCrossesJunction "road_crosses_junction" Error
        "A road enters a junction's outline and is not one of its arms."
        "Move the road, shrink the junction, or lead the road through the junction.",
    RoadsOverlap "roads_overlap" Error
        "Two roads share paved ground away from any junction."
        "Move them apart by the distance in the hint, or let them meet.",
    BendTooTight "bend_too_tight" Error
        "A corner of a path leaves its innermost lane under `min_radius`."
        "Move the neighbouring points further from the corner.",
    OutsideWorld "outside_world" Error
        "A road, junction or placed building lies outside the world."
        "Move it inside, or enlarge the world.",
    SignalNeverGreen "signal_never_green" Error
        "Hand-written phases never let a movement go."
        "Add it to a phase, or ban it.",
    SignalConflict "signal_conflict" Error
        "A hand-written phase sends conflicting movements at once."
        "Put them in separate phases.",
    SelectorUnmatched "selector_unmatched" Error
        "A ban, force, sign, rank, phase or override matches nothing."
        "Correct the names or the point, or remove it.",
    BuildingObstructed "building_obstructed" Error
        "A placed building stands on a declared road, in water or on another placed building."
        "Move the building, or what it stands on.",
    PocketNoRoom "pocket_no_room" Error
        "A road is too short for a turn pocket and its taper, or an arm cannot have one."
        "Give the pocket the length in the hint, lengthen the road, or leave that arm out of `pockets`.",
    TaperNoRoom "taper_no_room" Error
        "A road is too short for the tapers of its `changes`."
        "Move the change onto a junction, lower the speed, or lengthen the road.",
    RouteNotFound "route_not_found" Error
        "No way over the land joins the places of a routed road."
        "Raise `max_grade`, move a place, or add one between them.",
    GradeInfeasible "grade_infeasible" Error
        "Pinned heights cannot be met within `max_grade`."
        "Bring the heights closer, lengthen the road, or raise `max_grade`.",
    CellTooCoarse "cell_too_coarse" Error
        "The heightmap's samples are too far apart to lie under every lane."
        "Give the world the `cell` in the hint, or move the roads apart.",
    MissingMovement "missing_movement" Warning
        "Two arms have no connector, other than by a ban or one-way roads."
        "Give the junction the size in the hint, or ban the turn to accept its loss.",
    JunctionRelaxed "junction_relaxed" Warning
        "A lane kept an exit only by bending back or by steering near the lock."
        "Enlarge the junction, or widen the angle between its arms.",
    ForcedUnsteerable "forced_unsteerable" Warning
        "A forced movement is tighter than the steering lock."
        "Enlarge the junction, or remove the force.",
    JunctionOneRoad "junction_one_road" Warning
        "A declared junction has fewer than two arms."
        "Lead another road to it, or remove it.",
    RoadSwallowed "road_swallowed" Warning
        "A junction wanted more than 45% of a road."
        "Move the junctions apart, or make them smaller.",
    TaperMoved "taper_moved" Warning
        "A taper had no room where a change asks for it, so that end of the change was moved."
        "Give the change the distance in the hint.",
    RoundaboutTooSmall "roundabout_too_small" Warning
        "No ring fits within a roundabout's `size`, so its entries stop further out."
        "Give it the size that the hint names, or leave `size` out.",
    DeadEnd "dead_end" Warning
        "A road ends where no turning loop fits, or is one-way."
        "Make room, join it to another road, or set `ends = \"open\"`.",
    PortUnconnected "port_unconnected" Warning
        "No road or stamp meets a port."
        "End a road at the port, or attach a stamp to it.",
    NetworkSplit "network_split" Warning
        "Some lane cannot reach some other."
        "Join the parts with a road, or lift a ban.",
    DeepEarthwork "deep_earthwork" Warning
        "A cut or fill is over 8 m."
        "Route the road, move it, or raise `max_grade`.",
    NodataFilled "nodata_filled" Warning
        "Samples of the elevation file had no data and were filled from their neighbours."
        "Fill the gaps in the file, or move the world with `at`.",
    DistrictRelaid "district_relaid" Warning
        "The bake rejected a district's first layout, so it was laid out again."
        "None is needed. Another `seed` for the district gives a fresh layout.",
    AreaUnbuildable "area_unbuildable" Warning
        "Most or all of an area is water, too steep, too small or without a road, so little or nothing was built on it."
        "Move or enlarge the area.",
    FrozenDisplaced "frozen_displaced" Warning
        "Frozen streets, lots or buildings made way for a road, a building, an area, water or the world's edge."
        "Run `townwright freeze` again to accept the change, or move what displaced them.",
    FrozenIgnoresChange "frozen_ignores_change" Warning
        "The recipe has changed in a way that something frozen cannot follow, or no longer declares it."
        "Run the `townwright thaw` command in the hint, or undo the change.",
}

/// A fault, with its place and remedy.
#[derive(Clone, Debug, PartialEq)]
pub struct Issue {
    /// Its kind.
    pub code: Code,
    /// The junction, road, port or district concerned.
    pub subject: String,
    /// Where it is.
    pub at: DVec2,
    /// The declaration to change, which gives the source line.
    pub origin: DeclarationId,
    /// What is wrong.
    pub message: String,
    /// What to do, with a number where there is one.
    pub hint: String,
}

impl Issue {
    /// Whether it rejects the town.
    pub fn is_error(&self) -> bool {
        self.code.severity() == Severity::Error
    }
}
