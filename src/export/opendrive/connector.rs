//! The connecting road of one movement, or of the sidewalk round one corner. Its reference line runs down the
//! middle of its one lane.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::OpenDriveWriter;
use super::lanes::{lane_type, traffic_rule};
use super::piecewise::PiecewiseLinear;
use super::profiles::RoadProfiles;
use super::records::{metres, plan_view};
use super::road::road_type;
use super::road_part::RoadPart;
use super::signals::SignalGroups;
use crate::bake::{Arm, ArmIndex, Direction, JunctionIndex};
use crate::base::geometry::{Curve, Pose};
use crate::export::xml::Xml;
use crate::recipe::{Drive, LaneKind, PathEnd};

/// Metres over which a connecting road's elevation passes from that of a road to the junction's plane.
const ELEVATION_RUNOFF: f64 = 10.0;

/// A way through a junction, from a lane of one arm to a lane of another.
pub(super) struct ConnectingRoad<'a> {
    pub id: usize,
    pub arms: [ArmIndex; 2],
    /// The ids of those two lanes.
    pub lanes: [i32; 2],
    /// Metres across them.
    pub widths: [f64; 2],
    pub kind: LaneKind,
    pub line: Cow<'a, Curve>,
}

impl OpenDriveWriter<'_> {
    /// A junction's connecting roads: those of its movements in order, and then those of its sidewalks.
    pub(super) fn connecting_roads(&self, index: JunctionIndex) -> impl Iterator<Item = ConnectingRoad<'_>> {
        let (network, junction) = (self.network, &self.network.junctions[index]);
        let of_movements = junction.movements.iter().enumerate().map(move |(number, movement)| {
            let ends = [(movement.from, movement.from_arm), (movement.to, movement.to_arm)];
            let strips = ends.map(|(lane, arm)| {
                network.lane_spec(lane, network.road_of(lane).station_of(junction.arms[arm].side))
            });
            // Only those who may use both lanes may pass between them.
            let reserved = [LaneKind::Cycle, LaneKind::Bus]
                .into_iter()
                .find(|&kind| strips.iter().any(|it| it.kind == kind));
            ConnectingRoad {
                id: self.ids.connector(index, number.into()),
                arms: [movement.from_arm, movement.to_arm],
                lanes: [self.exit_id(movement.from), self.entry_id(movement.to)],
                widths: strips.map(|strip| strip.width),
                kind: reserved.unwrap_or(LaneKind::Drive),
                line: Cow::Borrowed(&movement.line),
            }
        });
        of_movements.chain(self.corner_sidewalks(junction))
    }

    pub(super) fn connectors(&self, xml: &mut Xml, index: JunctionIndex) {
        let junction = &self.network.junctions[index];
        let groups = SignalGroups::of(junction);
        for (number, road) in self.connecting_roads(index).enumerate() {
            let arms = road.arms.map(|arm| &junction.arms[arm]);
            let [from, to] = arms.map(|arm| self.network.roads[arm.road].speed_at(arm.side));
            let element = xml
                .element("road")
                .with("id", road.id)
                .with("junction", self.ids.junction(index))
                .with("length", metres(road.line.length()))
                .with("rule", traffic_rule(self.network.drive));
            element.children(|xml| {
                self.connector_links(xml, arms);
                road_type(xml, &self.network.roads[arms[0].road], 0.0, from.min(to));
                plan_view(xml, &road.line);
                self.connector_profiles(index, &road).write(xml);
                self.connector_lane(xml, &road);
                if number < junction.movements.len() {
                    self.signal_reference(xml, index, &groups, number.into());
                }
            });
        }
    }

    /// The junction's plane, over an elevation that meets those of the two roads.
    fn connector_profiles(&self, index: JunctionIndex, road: &ConnectingRoad) -> RoadProfiles {
        let (junction, line) = (&self.network.junctions[index], &road.line);
        let plane = |point| self.profile.junction_height(index, point);
        let (length, runoff) = (line.length(), ELEVATION_RUNOFF.min(line.length()));
        let ends = [(road.arms[0], 0.0), (road.arms[1], length)].map(|(arm, end)| {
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
            right_edge: -road.widths[0].max(road.widths[1]) / 2.0,
        }
    }

    fn connector_links(&self, xml: &mut Xml, [from, to]: [&Arm; 2]) {
        xml.element("link").children(|xml| {
            for (side, arm) in [(PathEnd::Start, from), (PathEnd::End, to)] {
                self.link_to_road(xml, side, RoadPart::at(self.network, arm.road, arm.side), arm.side);
            }
        });
    }

    fn connector_lane(&self, xml: &mut Xml, road: &ConnectingRoad) {
        let (network, id) = (self.network, self.connector_lane_id());
        let widths: PiecewiseLinear = [0.0, road.line.length()].into_iter().zip(road.widths).collect();
        let lane = |xml: &mut Xml| {
            xml.element("lane").with("id", id).with("type", lane_type(road.kind)).children(|xml| {
                xml.element("link").children(|xml| {
                    xml.element("predecessor").with("id", road.lanes[0]).close();
                    xml.element("successor").with("id", road.lanes[1]).close();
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
