//! OpenDRIVE 1.7: a road for each of the network's, and a one-lane connecting road for each movement and corner.

mod connector;
mod header;
mod junction;
mod lanes;
mod objects;
mod piecewise;
mod profiles;
mod records;
mod road;
mod road_part;
mod sidewalks;
mod signals;

use std::io;

use road_part::RoadPart;

use super::context::Output;
use super::xml::XmlDocument;
use crate::bake::{Arm, JunctionIndex, MovementIndex, Network};
use crate::grade::Profile;
use crate::recipe::PathEnd;
use crate::scene::view::NetworkView;

/// `town.xodr`.
pub fn write(view: NetworkView, out: &mut dyn Output) -> io::Result<()> {
    let NetworkView { land, network, profile, .. } = view;
    let lane_ids = (0..network.lanes.len()).map(|lane| lanes::lane_ids(network, lane.into())).collect();
    let writer = OpenDriveWriter { network, profile, view, lane_ids, ids: ElementIds::new(network) };
    let junctions = network.junctions.len();
    let mut document = XmlDocument::begin(out, "OpenDRIVE")?;
    document.add(|xml| header::write(xml, land))?;
    document.add_each(network.roads.len(), |xml, road| writer.road(xml, road))?;
    document.add_each(junctions, |xml, junction| writer.connectors(xml, junction))?;
    document.add_each(junctions, |xml, junction| writer.controllers(xml, junction))?;
    document.add_each(junctions, |xml, junction| writer.junction(xml, junction))?;
    document.add(|xml| writer.roundabouts(xml))?;
    document.end()
}

/// Writes the elements of the file. Its methods are in the module of each kind of element.
struct OpenDriveWriter<'a> {
    network: &'a Network,
    profile: &'a Profile,
    view: NetworkView<'a>,
    /// The id of each of the network's lanes within its road, where it starts and where it ends.
    lane_ids: Vec<[i32; 2]>,
    ids: ElementIds,
}

/// Integer ids, distinct across all kinds of element, since some readers keep them in one table.
struct ElementIds {
    /// How many roads the network has.
    roads: usize,
    /// For each junction, and then for the end, how many movements come before.
    movements_before: Vec<usize>,
}

impl ElementIds {
    fn new(network: &Network) -> Self {
        let totals = network.junctions.iter().scan(0, |total, junction| {
            *total += junction.movements.len();
            Some(*total)
        });
        Self { roads: network.roads.len(), movements_before: std::iter::once(0).chain(totals).collect() }
    }

    /// The second half of a loop comes after the junction groups, which are no more than the junctions.
    fn road(&self, part: RoadPart) -> usize {
        let is_second_half = part.cut == Some(PathEnd::Start);
        part.road.get() + if is_second_half { self.junction_group(self.movements_before.len()) } else { 1 }
    }

    fn junction(&self, junction: JunctionIndex) -> usize {
        1 + self.roads + junction.get()
    }

    fn connector(&self, junction: JunctionIndex, movement: MovementIndex) -> usize {
        self.roads + self.movements_before.len() + self.movements_before[junction.get()] + movement.get()
    }

    /// A sign or signal head, by the first movement that it governs.
    fn signal(&self, junction: JunctionIndex, movement: MovementIndex) -> usize {
        self.connector(junction, movement) + self.movements()
    }

    /// A controller, by the first movement that it governs.
    fn controller(&self, junction: JunctionIndex, movement: MovementIndex) -> usize {
        self.signal(junction, movement) + self.movements()
    }

    fn junction_group(&self, number: usize) -> usize {
        self.roads + self.movements_before.len() + 3 * self.movements() + number
    }

    /// The sidewalk that leads round a junction from an arm. These come after the second halves of loops.
    fn sidewalk(&self, arm: &Arm) -> usize {
        self.junction_group(self.movements_before.len())
            + self.roads * (1 + arm.side as usize)
            + arm.road.get()
    }

    /// One of the speed limit signs of a road's part. They come last.
    fn speed_sign(&self, part: RoadPart, number: usize) -> usize {
        let place = 2 * number + usize::from(part.cut == Some(PathEnd::Start));
        self.junction_group(self.movements_before.len()) + self.roads * (place + 3) + part.road.get()
    }

    fn movements(&self) -> usize {
        self.movements_before.last().copied().unwrap_or(0)
    }
}
