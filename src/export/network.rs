//! `network.json`.

use std::io;

use schemars::JsonSchema;

use super::context::Output;
use super::json::{FORMAT_VERSION, JsonObjectWriter};
use crate::recipe::Drive;
use crate::scene::rows::{JunctionRow, LaneRow, Milli, RoadRow, WalkwayRow};
use crate::scene::view::NetworkView;

/// The roads, lanes, junctions and walkways of a town. Metres, with x east, y north and z up. The vertices of a `line`
/// lie on the true curve; it strays at most 2 cm from that and turns at most 6 degrees at a vertex.
#[derive(JsonSchema)]
#[schemars(rename = "network.json")]
#[expect(dead_code, reason = "the file is streamed, so this only describes it")]
pub(super) struct NetworkFile<'a> {
    /// The version of this layout.
    format: u32,
    /// The side that traffic keeps to.
    drive: Drive,
    /// The radius that the vehicle turns at full lock.
    lock_radius: Milli,
    roads: Vec<RoadRow<'a>>,
    lanes: Vec<LaneRow<'a>>,
    junctions: Vec<JunctionRow<'a>>,
    walkways: Vec<WalkwayRow<'a>>,
}

pub(super) fn write(view: NetworkView, out: &mut dyn Output) -> io::Result<()> {
    let (network, rows) = (view.network, view.rows());
    let mut file = JsonObjectWriter::open(out, "format", FORMAT_VERSION)?;
    file.field("drive", network.drive)?;
    file.field("lock_radius", Milli(network.lock_radius))?;
    let (roads, walkways): (Vec<_>, _) = (network.roads_with_lanes().collect(), network.walkways());
    file.rows("roads", roads.len(), |index| rows.road(roads[index]))?;
    file.rows("lanes", network.lanes.len(), |index| rows.lane(index.into()))?;
    file.rows("junctions", network.junctions.len(), |index| rows.junction(index.into()))?;
    file.rows("walkways", walkways.len(), |index| rows.walkway(walkways[index]))?;
    file.close()
}
