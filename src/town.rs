//! What a [`Town`](crate::pipeline::Town) is made of: the result of each stage, and its parts.

pub use crate::bake::control::Light;
pub use crate::bake::{
    Arm, ArmIndex, BakedJunction, BakedRoad, CornerSidewalk, Crosswalk, JunctionIndex, JunctionKind,
    JunctionSurface, Lane, LaneArrow, LaneIndex, LaneLine, LineStyle, MissingMovement, Movement,
    MovementControl, MovementIndex, Network, PaintedRect, ParkingBay, RemovalReason, RemovedMovement,
    RoadIndex, RoadMarkings, SignalPhase, StopLine, StopLineKind, Turn, WalkLabel, WalkNode, Walkway,
    WalkwayKind,
};
pub use crate::dress::{Masks, Prop, Props, SurfaceMaterial};
pub use crate::geo::{Crs, Georeference};
pub use crate::grade::{
    Earthworks, Ground, GroundKind, Knot, Pad, PavingDistance, Profile, Wall, WallPoint, WaterSpan,
};
pub use crate::land::{DRY, Land, RiverSample, SiteQuery};
pub use crate::parcel::{
    Block, Building, LongAxis, Lot, LotIndex, Mass, OpenArea, Parcels, RoofFace, RoofKind, RoofShape,
};
pub use crate::plan::{CrossSection, Pin, SectionRole, SectionSpan, SectionStart};
