//! Junctions, with their connections and priorities, and the groups that make roundabouts.

use super::OpenDriveWriter;
use super::road_part::RoadPart;
use super::signals::SignalGroups;
use crate::bake::{JunctionIndex, query};
use crate::export::xml::{Text, Xml};

impl OpenDriveWriter<'_> {
    pub(super) fn junction(&self, xml: &mut Xml, index: JunctionIndex) {
        let junction = &self.network.junctions[index];
        if junction.movements.is_empty() {
            return;
        }
        let connector = |movement| self.ids.connector(index, movement);
        let element = xml.element("junction").with("id", self.ids.junction(index));
        element.with("name", Text(&junction.id)).children(|xml| {
            for (number, road) in self.connecting_roads(index).enumerate() {
                let arm = &junction.arms[road.arms[0]];
                let connection = xml
                    .element("connection")
                    .with("id", number)
                    .with("incomingRoad", self.ids.road(RoadPart::at(self.network, arm.road, arm.side)))
                    .with("connectingRoad", road.id)
                    .with("contactPoint", "start");
                connection.children(|xml| {
                    let link = xml.element("laneLink").with("from", road.lanes[0]);
                    link.with("to", self.connector_lane_id()).close();
                });
            }
            for (number, movement) in junction.movements.iter().enumerate() {
                for &prior in &movement.yields_to {
                    xml.element("priority")
                        .with("high", connector(prior))
                        .with("low", connector(number.into()))
                        .close();
                }
            }
            for (sequence, first) in SignalGroups::of(junction).controllers().enumerate() {
                xml.element("controller")
                    .with("id", self.ids.controller(index, first))
                    .with("sequence", sequence)
                    .close();
            }
        });
    }

    pub(super) fn roundabouts(&self, xml: &mut Xml) {
        for (number, (name, ring)) in query::roundabouts(self.network).into_iter().enumerate() {
            let group = xml.element("junctionGroup").with("id", self.ids.junction_group(number));
            group.with("name", Text(name)).with("type", "roundabout").children(|xml| {
                for road in ring {
                    let junction = self.ids.junction(self.network.roads[road].to);
                    xml.element("junctionReference").with("junction", junction).close();
                }
            });
        }
    }
}
