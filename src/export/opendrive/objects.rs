//! What lies on a road or carries it: crosswalks, stop lines, parking spaces and bridges.

use std::ops::Range;

use super::OpenDriveWriter;
use super::records::metres;
use super::road_part::RoadPart;
use crate::bake::{Crosswalk, ParkingBay, StopLine, StopLineKind};
use crate::export::xml::{Element, Value, Xml};
use crate::recipe::{Crossing, PathEnd};

impl OpenDriveWriter<'_> {
    pub(super) fn objects(&self, xml: &mut Xml, part: RoadPart) {
        let (road, number) = (&self.network.roads[part.road], self.ids.road(part));
        let ends = [PathEnd::Start, PathEnd::End].into_iter().filter(|&end| part.cut != Some(end));
        let crosswalks = ends.filter_map(|end| Some((end, self.network.crosswalk_at(part.road, end)?)));
        let mut crosswalks = crosswalks.filter(|(_, crosswalk)| crosswalk.marked).peekable();
        let lines = road
            .lanes()
            .filter(|_| self.view.is_paved(road))
            .filter_map(|lane| StopLine::of(self.network, lane));
        let mut lines =
            lines.filter(|line| part.cut != Some(self.network.lanes[line.lane].exit())).peekable();
        let spans = self.profile.spans(part.road).iter().enumerate();
        let mut bridges = spans
            .filter(|(_, span)| {
                span.kind == Crossing::Bridge && span.start < part.end && part.start < span.end
            })
            .peekable();
        let mut bays = ParkingBay::all(road);
        bays.retain(|bay| (part.start..part.end).contains(&bay.along.start.midpoint(bay.along.end)));
        if crosswalks.peek().is_none()
            && lines.peek().is_none()
            && bays.is_empty()
            && bridges.peek().is_none()
        {
            return;
        }
        xml.element("objects").children(|xml| {
            for (end, it) in crosswalks {
                crosswalk(
                    xml,
                    (number, ".crosswalk.", end as usize),
                    part.station(road.station_of(end)),
                    end,
                    it,
                );
            }
            for line in lines {
                stop_line(xml, (number, ".line.", line.lane.get() - road.lanes.start as usize), part, &line);
            }
            for (place, bay) in bays.iter().enumerate() {
                let object =
                    xml.element("object").with("id", (number, ".bay.", place)).with("type", "parkingSpace");
                placed(object, part, &bay.along, [bay.offset, bay.width])
                    .children(|xml| xml.element("parkingSpace").with("access", "all").close());
            }
            for (place, span) in bridges {
                xml.element("bridge")
                    .with("id", (number, ".", place))
                    .with("s", metres(part.station(span.start)))
                    .with("length", metres(part.station(span.end) - part.station(span.start)))
                    .with("type", "concrete")
                    .close();
            }
        });
    }
}

/// A crosswalk lies past the end of its road, so its outline is local to that end. CARLA wants the outline closed by
/// its first corner.
fn crosswalk(xml: &mut Xml, id: impl Value, s: f64, end: PathEnd, crosswalk: &Crosswalk) {
    let inward = if end == PathEnd::End { 1.0 } else { -1.0 };
    let [near, far] = [-0.5, 0.5].map(|share| crosswalk.depth + share * Crosswalk::WIDTH);
    let [left, right] = crosswalk.kerbs;
    let object = xml.element("object").with("id", id).with("type", "crosswalk").with("name", "crosswalk");
    let object = object.with("s", metres(s)).with("t", "0").with("zOffset", "0").with("hdg", "0");
    object.with("orientation", "none").children(|xml| {
        xml.element("outline").children(|xml| {
            for (ahead, aside) in [(near, -right), (far, -right), (far, left), (near, left), (near, -right)] {
                let corner = xml
                    .element("cornerLocal")
                    .with("u", metres(inward * ahead))
                    .with("v", metres(inward * aside));
                corner.with("z", "0").with("height", "0").close();
            }
        });
    });
}

fn stop_line(xml: &mut Xml, id: impl Value, part: RoadPart, line: &StopLine) {
    let name = if line.kind == StopLineKind::Stop { "stopLine" } else { "giveWayLine" };
    let object = xml.element("object").with("id", id).with("type", "roadMark").with("name", name);
    placed(object, part, &line.along, [line.offset, line.width]).close();
}

/// Lays an object flat on its road, as a rectangle.
fn placed<'a>(
    object: Element<'a>,
    part: RoadPart,
    along: &Range<f64>,
    [offset, width]: [f64; 2],
) -> Element<'a> {
    object
        .with("s", metres(part.station(along.start.midpoint(along.end))))
        .with("t", metres(offset))
        .with("zOffset", "0")
        .with("length", metres(along.end - along.start))
        .with("width", metres(width))
        .with("orientation", "none")
}
