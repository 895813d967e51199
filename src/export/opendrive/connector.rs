//! The connecting road of one movement. Its reference line is the connector, down the middle of its one lane.

use smallvec::SmallVec;

use super::OpenDriveWriter;
use super::lanes::{lane_type, traffic_rule};
use super::piecewise::PiecewiseLinear;
use super::profiles::RoadProfiles;
use super::records::{metres, plan_view};
use super::road::road_type;
use super::road_part::RoadPart;
use super::signals::SignalGroups;
use crate::bake::{Direction, JunctionIndex, Movement};
use crate::base::geometry::Pose;
use crate::export::xml::Xml;
use crate::recipe::{Drive, LaneKind, PathEnd};

/// Metres over which a connecting road's elevation passes from that of a road to the junction's plane.
const ELEVATION_RUNOFF: f64 = 10.0;

impl OpenDriveWriter<'_> {
    pub(super) fn connectors(&self, xml: &mut Xml, index: JunctionIndex) {
        let junction = &self.network.junctions[index];
        let groups = SignalGroups::of(junction);
        for (number, movement) in junction.movements.iter().enumerate() {
            let (from, to) = (self.network.road_of(movement.from), self.network.road_of(movement.to));
            let from_s = from.station_of(junction.arms[movement.from_arm].side);
            let to_s = to.station_of(junction.arms[movement.to_arm].side);
            let widths = [(0.0, movement.from, from_s), (movement.line.length(), movement.to, to_s)]
                .map(|(along, lane, s)| (along, self.network.lane_spec(lane, s).width));
            let element = xml
                .element("road")
                .with("id", self.ids.connector(index, number.into()))
                .with("junction", self.ids.junction(index))
                .with("length", metres(movement.line.length()))
                .with("rule", traffic_rule(self.network.drive));
            element.children(|xml| {
                self.connector_links(xml, index, movement);
                road_type(
                    xml,
                    from,
                    0.0,
                    from.section.span_at(from_s).speed.min(to.section.span_at(to_s).speed),
                );
                plan_view(xml, &movement.line);
                self.connector_profiles(index, movement, widths[0].1.max(widths[1].1)).write(xml);
                self.connector_lane(xml, movement, &widths.into_iter().collect());
                self.signal_reference(xml, index, &groups, number.into());
            });
        }
    }

    /// The junction's plane, over an elevation that meets those of the two roads.
    fn connector_profiles(&self, index: JunctionIndex, movement: &Movement, width: f64) -> RoadProfiles {
        let (junction, line) = (&self.network.junctions[index], &movement.line);
        let plane = |point| self.profile.junction_height(index, point);
        let (length, runoff) = (line.length(), ELEVATION_RUNOFF.min(line.length()));
        let ends = [(movement.from_arm, 0.0), (movement.to_arm, length)].map(|(arm, end)| {
            let arm = &junction.arms[arm];
            let mouth = self.network.roads[arm.road].station_of(arm.side);
            (end, plane(line.pose_at(end).at) - self.profile.road_height(arm.road, mouth, 0.0))
        });
        let lift = |along: f64| -> f64 {
            ends.iter().map(|&(end, lift)| lift * (1.0 - (along - end).abs() / runoff).max(0.0)).sum()
        };
        let mut poses: SmallVec<[_; 32]> = line.vertices().collect();
        poses.extend([runoff, length - runoff].map(|along| (along, line.pose_at(along))));
        poses.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let crossfall = |pose: &Pose| plane(pose.aside(1.0).at) - plane(pose.at);
        RoadProfiles {
            elevation: poses.iter().map(|&(along, pose)| (along, plane(pose.at) - lift(along))).collect(),
            lift: poses.iter().map(|&(along, _)| (along, lift(along))).collect(),
            crossfall: poses.iter().map(|(along, pose)| (*along, crossfall(pose))).collect(),
            right_edge: -width / 2.0,
        }
    }

    fn connector_links(&self, xml: &mut Xml, junction: JunctionIndex, movement: &Movement) {
        xml.element("link").children(|xml| {
            for (side, arm) in [(PathEnd::Start, movement.from_arm), (PathEnd::End, movement.to_arm)] {
                let arm = &self.network.junctions[junction].arms[arm];
                self.link_to_road(xml, side, RoadPart::at(self.network, arm.road, arm.side), arm.side);
            }
        });
    }

    fn connector_lane(&self, xml: &mut Xml, movement: &Movement, widths: &PiecewiseLinear) {
        let (network, id) = (self.network, self.connector_lane_id());
        // Only those who may use both lanes may pass between them.
        let kinds = [movement.from, movement.to].map(|lane| network.lanes[lane].kind);
        let kind = [LaneKind::Cycle, LaneKind::Bus]
            .into_iter()
            .find(|kind| kinds.contains(kind))
            .unwrap_or(LaneKind::Drive);
        let lane = |xml: &mut Xml| {
            xml.element("lane").with("id", id).with("type", lane_type(kind)).children(|xml| {
                xml.element("link").children(|xml| {
                    xml.element("predecessor").with("id", self.exit_id(movement.from)).close();
                    xml.element("successor").with("id", self.entry_id(movement.to)).close();
                });
                widths.write(xml, "width", "sOffset", 1.0);
            });
        };
        xml.element("lanes").children(|xml| {
            widths.write(xml, "laneOffset", "s", -f64::from(id) / 2.0);
            xml.element("laneSection").with("s", "0").children(|xml| {
                if network.drive == Drive::Left {
                    xml.element("left").children(lane);
                }
                xml.element("center")
                    .children(|xml| xml.element("lane").with("id", "0").with("type", "none").close());
                if network.drive == Drive::Right {
                    xml.element("right").children(lane);
                }
            });
        });
    }

    /// The id of the one lane of every connecting road.
    pub(super) fn connector_lane_id(&self) -> i32 {
        self.network.drive.side_of(Direction::Forward).sign() as i32
    }
}
