//! A road between two junctions.

use super::OpenDriveWriter;
use super::lanes::traffic_rule;
use super::piecewise::PiecewiseLinear;
use super::profiles::RoadProfiles;
use super::records::{link_element, metres, plan_view};
use super::road_part::RoadPart;
use crate::bake::{BakedRoad, Movement, RoadIndex};
use crate::export::xml::{Text, Xml};
use crate::recipe::PathEnd;

/// The km/h above which a road without sidewalks is rural.
const MAX_TOWN_SPEED: f64 = 50.0;

impl OpenDriveWriter<'_> {
    pub(super) fn road(&self, xml: &mut Xml, index: RoadIndex) {
        RoadPart::all(self.network, index).for_each(|part| self.road_part(xml, part));
    }

    fn road_part(&self, xml: &mut Xml, part: RoadPart) {
        let road = &self.network.roads[part.road];
        let element = xml
            .element("road")
            .with("id", self.ids.road(part))
            .with("name", Text(&road.name))
            .with("junction", "-1")
            .with("length", metres(part.length()))
            .with("rule", traffic_rule(self.network.drive));
        element.children(|xml| {
            self.road_links(xml, part);
            let mut limit = None;
            for span in road.spans().filter(|span| span.along.start < part.end && part.start < span.along.end)
            {
                if limit.replace(span.speed) != Some(span.speed) {
                    road_type(xml, road, part.station(span.along.start), span.speed);
                }
            }
            plan_view(xml, &road.line.slice(part.start, part.end));
            self.road_profiles(part).write(xml);
            self.lanes(xml, part);
            self.objects(xml, part);
            self.roadside_signals(xml, part);
            xml.element("userData").with("code", "id").with("value", Text(&road.id)).close();
        });
    }

    fn road_profiles(&self, part: RoadPart) -> RoadProfiles {
        let (index, profile) = (part.road, self.profile);
        let knots = profile.knots(index).iter().map(|knot| knot.along);
        let breaks = profile.breaks(self.network, index);
        let extents = breaks.iter().map(|&along| self.network.roads[index].section.at(along).max_extent());
        RoadProfiles {
            elevation: part.sample(knots, |along| profile.road_height(index, along, 0.0)),
            lift: PiecewiseLinear::constant(0.0),
            crossfall: part.sample(breaks.iter().copied(), |along| profile.crossfall(index, along)),
            right_edge: -extents.fold(0.0, f64::max),
        }
    }

    /// A junction needs a connection, so an end with no movements is left unlinked.
    fn road_links(&self, xml: &mut Xml, part: RoadPart) {
        xml.element("link").children(|xml| {
            for (side, facing) in [(PathEnd::Start, PathEnd::End), (PathEnd::End, PathEnd::Start)] {
                let junction = self.network.roads[part.road].junction_at(side);
                let is_own = |movement: &Movement| {
                    [movement.from, movement.to]
                        .iter()
                        .any(|&lane| self.network.lanes[lane].road == part.road)
                };
                if part.cut == Some(side) {
                    self.link_to_road(xml, side, RoadPart::at(self.network, part.road, side), facing);
                } else if self.network.junctions[junction].movements.iter().any(is_own) {
                    let link = xml.element(link_element(side)).with("elementType", "junction");
                    link.with("elementId", self.ids.junction(junction)).close();
                }
            }
        });
    }

    /// Links one `side` of the road being written to the `contact` end of another.
    pub(super) fn link_to_road(&self, xml: &mut Xml, side: PathEnd, other: RoadPart, contact: PathEnd) {
        xml.element(link_element(side))
            .with("elementType", "road")
            .with("elementId", self.ids.road(other))
            .with("contactPoint", if contact == PathEnd::Start { "start" } else { "end" })
            .close();
    }
}

/// The kind of a road, with the speed limit in km/h that holds from `s` metres along its element.
pub(super) fn road_type(xml: &mut Xml, road: &BakedRoad, s: f64, speed: f64) {
    let is_rural = !road.lanes_at(PathEnd::Start).has_sidewalk() && road.class.speed > MAX_TOWN_SPEED;
    let kind = if is_rural { "rural" } else { "town" };
    xml.element("type").with("s", metres(s)).with("type", kind).children(|xml| {
        xml.element("speed").with("max", metres(speed)).with("unit", "km/h").close();
    });
}
