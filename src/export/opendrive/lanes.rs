//! Lane ids, and the lanes and road marks of a road.

use std::ops::Range;

use smallvec::SmallVec;

use super::OpenDriveWriter;
use super::records::{MIN_LENGTH, link_element, metres, precise};
use super::road_part::RoadPart;
use crate::bake::{LINE_WIDTH, LaneBorder, LaneIndex, LineStyle, Network, lane_borders};
use crate::base::geometry::Side;
use crate::export::xml::{Decimal, Element, Xml};
use crate::plan::SectionSpan;
use crate::recipe::{Direction, Drive, LaneKind, LaneSection, PathEnd};

/// The value of a road's `rule`.
pub(super) fn traffic_rule(drive: Drive) -> &'static str {
    if drive == Drive::Left { "LHT" } else { "RHT" }
}

/// A lane of a `laneSection`: one strip, or the half of a median that lies on one side of the centre lane.
#[derive(Clone, Copy)]
struct SectionLane {
    /// It counts outwards from the centre lane, and is positive on the left.
    id: i32,
    strip: usize,
    /// The place of its outer border among [`lane_borders`].
    border: usize,
}

/// The lanes of a span, from left to right.
fn section_lanes(span: &SectionSpan) -> SmallVec<[SectionLane; 8]> {
    let (strips, drive) = (span.ends[0].lanes(), span.ends[0].drive());
    let on = |side: Side| {
        let is_there = move |&(_, strip): &(usize, usize)| {
            strips[strip].kind == LaneKind::Median || drive.side_of(strips[strip].direction) == side
        };
        span.strips().enumerate().filter(is_there)
    };
    let left = (1..=on(Side::Left).count() as i32).rev().zip(on(Side::Left));
    let right = (1..).zip(on(Side::Right)).map(|(id, (place, strip))| SectionLane {
        id: -id,
        strip,
        border: place + 1,
    });
    left.map(|(id, (border, strip))| SectionLane { id, strip, border }).chain(right).collect()
}

/// The ids of the motor lanes of a span that run one way, in falling order.
pub(super) fn motor_ids(span: &SectionSpan, direction: Direction) -> SmallVec<[i32; 4]> {
    let is_chosen = |lane: &SectionLane| {
        let strip = span.ends[0].lanes()[lane.strip];
        strip.kind.is_motor() && strip.direction == direction
    };
    section_lanes(span).into_iter().filter(is_chosen).map(|lane| lane.id).collect()
}

/// The id of the sidewalk on one side of a span.
pub(super) fn sidewalk_id(span: &SectionSpan, side: Side) -> Option<i32> {
    let sidewalks = section_lanes(span)
        .into_iter()
        .filter(|it| span.ends[0].lanes()[it.strip].kind == LaneKind::Sidewalk);
    sidewalks.map(|lane| lane.id).find(|&id| (id > 0) == (side == Side::Left))
}

/// A lane's id where it starts and where it ends.
pub(super) fn lane_ids(network: &Network, index: LaneIndex) -> [i32; 2] {
    let (lane, road) = (&network.lanes[index], network.road_of(index));
    let mut ids = [lane.spans.start, lane.spans.end - 1].map(|span| {
        let span = road.spans().nth(span.into()).expect("a lane lies on its road");
        section_lanes(&span).iter().find(|own| own.strip == usize::from(lane.strip)).map_or(0, |own| own.id)
    });
    if lane.direction == Direction::Backward {
        ids.reverse();
    }
    ids
}

impl OpenDriveWriter<'_> {
    /// A road's lanes and other strips.
    pub(super) fn lanes(&self, xml: &mut Xml, part: RoadPart) {
        let road = &self.network.roads[part.road];
        write_sections(
            xml,
            &road.spans().collect::<SmallVec<[_; 1]>>(),
            part.start..part.end,
            self.view.is_paved(road),
        );
    }

    /// A lane's id where it leaves a junction.
    pub(super) fn entry_id(&self, lane: LaneIndex) -> i32 {
        self.lane_ids[lane.get()][0]
    }

    /// A lane's id where it enters a junction.
    pub(super) fn exit_id(&self, lane: LaneIndex) -> i32 {
        self.lane_ids[lane.get()][1]
    }
}

/// The `lanes` of the part of a road that covers some metres of it.
fn write_sections(xml: &mut Xml, spans: &[SectionSpan], part: Range<f64>, is_paved: bool) {
    let within = || {
        spans
            .iter()
            .enumerate()
            .filter(|(_, span)| span.along.start < part.end && part.start < span.along.end)
    };
    let start_of = |span: &SectionSpan| span.along.start.max(part.start);
    xml.element("lanes").children(|xml| {
        let mut level = None;
        for (_, span) in within() {
            let [start, end] = span.ends.map(LaneSection::divider);
            let is_level = (end - start).abs() < MIN_LENGTH;
            if !is_level || level.is_none_or(|level: f64| (level - start).abs() >= MIN_LENGTH) {
                cubic(
                    xml.element("laneOffset").with("s", metres(start_of(span) - part.start)),
                    span,
                    start_of(span),
                    [start, end],
                );
            }
            level = is_level.then_some(start);
        }
        for (index, span) in within() {
            // Where a loop is cut inside a span, each lane leads on to itself.
            let before = if span.along.start < part.start { Some(span) } else { spans[..index].last() };
            let after = if span.along.end > part.end { Some(span) } else { spans.get(index + 1) };
            let section = xml.element("laneSection").with("s", metres(start_of(span) - part.start));
            section.children(|xml| write_lanes(xml, span, start_of(span), [before, after], is_paved));
        }
    });
}

/// The lanes of a `laneSection` that starts `from` metres along its road, between the spans that it is linked to.
fn write_lanes(
    xml: &mut Xml,
    span: &SectionSpan,
    from: f64,
    neighbours: [Option<&SectionSpan>; 2],
    is_paved: bool,
) {
    let (lanes, borders) = (section_lanes(span), lane_borders(span));
    let neighbours = neighbours.map(|other| other.map(section_lanes));
    let lane = |xml: &mut Xml, &SectionLane { id, strip, border }: &SectionLane| {
        let kind = span.ends[0].lanes()[strip].kind;
        let widths = span
            .ends
            .map(|lanes| lanes.lanes()[strip].width / if kind == LaneKind::Median { 2.0 } else { 1.0 });
        let linked = [PathEnd::Start, PathEnd::End].into_iter().filter_map(|end| {
            let others = neighbours[end as usize].as_ref()?;
            Some((end, others.iter().find(|other| other.strip == strip && other.id * id > 0)?.id))
        });
        let is_open =
            |end: PathEnd| widths[end as usize] > 0.0 || (end == PathEnd::Start && from > span.along.start);
        let links: SmallVec<[_; 2]> = linked.filter(|&(end, _)| is_open(end)).collect();
        xml.element("lane").with("id", id).with("type", lane_type(kind)).children(|xml| {
            if !links.is_empty() {
                xml.element("link").children(|xml| {
                    links.iter().for_each(|&(end, id)| xml.element(link_element(end)).with("id", id).close());
                });
            }
            cubic(xml.element("width").with("sOffset", "0"), span, from, widths);
            road_mark(xml, mark_type(borders[border], is_paved));
        });
    };
    let (left, right) = lanes.split_at(lanes.partition_point(|lane| lane.id > 0));
    if !left.is_empty() {
        xml.element("left").children(|xml| left.iter().for_each(|it| lane(xml, it)));
    }
    xml.element("center").children(|xml| {
        let is_median = lanes.len() >= borders.len();
        let mark = if is_median { "none" } else { mark_type(borders[left.len()], is_paved) };
        xml.element("lane").with("id", "0").with("type", "none").children(|xml| road_mark(xml, mark));
    });
    if !right.is_empty() {
        xml.element("right").children(|xml| right.iter().for_each(|it| lane(xml, it)));
    }
}

/// Ends a record with the cubic, in metres past `from`, that eases between two values over a span.
fn cubic(record: Element, span: &SectionSpan, from: f64, [start, end]: [f64; 2]) {
    let (length, change) = (span.along.end - span.along.start, end - start);
    let share = (from - span.along.start) / length;
    record
        .with("a", metres(start + change * span.share(from)))
        .with("b", precise(6.0 * change * share * (1.0 - share) / length))
        .with("c", Decimal::<12>(3.0 * change * (1.0 - 2.0 * share) / length.powi(2)))
        .with("d", Decimal::<15>(-2.0 * change / length.powi(3)))
        .close();
}

pub(super) fn lane_type(kind: LaneKind) -> &'static str {
    match kind {
        LaneKind::Drive => "driving",
        LaneKind::Bus => "bus",
        LaneKind::Cycle => "biking",
        LaneKind::Parking => "parking",
        LaneKind::Shoulder => "shoulder",
        LaneKind::Verge => "border",
        LaneKind::Median => "median",
        LaneKind::Sidewalk => "sidewalk",
    }
}

/// The type of a border's `roadMark`. An unpaved road has kerbs but no paint.
fn mark_type(border: LaneBorder, is_paved: bool) -> &'static str {
    match border.style {
        _ if border.is_kerb => "curb",
        _ if !is_paved => "none",
        LineStyle::None => "none",
        LineStyle::Dashed => "broken",
        LineStyle::Solid => "solid",
        LineStyle::Double => "solid solid",
    }
}

fn road_mark(xml: &mut Xml, kind: &'static str) {
    xml.element("roadMark")
        .with("sOffset", "0")
        .with("type", kind)
        .with("color", "standard")
        .with_optional("width", (kind != "none").then_some(metres(LINE_WIDTH)))
        .with("laneChange", if matches!(kind, "broken" | "none") { "both" } else { "none" })
        .close();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::LaneKind::{Drive as Lane, Sidewalk};

    /// The values of an attribute on each element of one name, in the order of the file.
    fn values(drive: Drive, element: &str, attribute: &str) -> Vec<String> {
        let section = LaneSection::new(drive, &[(Lane, 3.0), (Lane, 4.0), (Sidewalk, 2.0)], &[(Lane, 3.5)]);
        let mut bytes = Vec::new();
        Xml::append(&mut bytes, |xml| {
            write_sections(
                xml,
                &[SectionSpan { along: 0.0..9.0, ends: [&section; 2], speed: 50.0 }],
                0.0..9.0,
                true,
            )
        });
        let text = String::from_utf8(bytes).unwrap();
        let tags = text.lines().filter(|line| line.contains(&format!("<{element} ")));
        tags.filter_map(|tag| Some(tag.split_once(&format!(" {attribute}=\""))?.1.split('"').next()?.into()))
            .collect()
    }

    #[test]
    fn an_asymmetric_road_keeps_the_width_and_mark_of_each_lane() {
        assert_eq!(values(Drive::Right, "laneOffset", "a"), ["1.75"]);
        assert_eq!(values(Drive::Right, "lane", "id"), ["1", "0", "-1", "-2", "-3"]);
        assert_eq!(values(Drive::Right, "width", "a"), ["3.5", "3", "4", "2"]);
        assert_eq!(
            values(Drive::Right, "roadMark", "type"),
            ["solid", "solid solid", "broken", "curb", "none"]
        );

        assert_eq!(values(Drive::Left, "laneOffset", "a"), ["-1.75"]);
        assert_eq!(values(Drive::Left, "lane", "id"), ["3", "2", "1", "0", "-1"]);
        assert_eq!(values(Drive::Left, "width", "a"), ["2", "4", "3", "3.5"]);
        assert_eq!(
            values(Drive::Left, "roadMark", "type"),
            ["none", "curb", "broken", "solid solid", "solid"]
        );
    }
}
