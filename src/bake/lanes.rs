//! The lanes of a baked road.

use smallvec::SmallVec;

use super::builder::ArmBuilder;
use super::road::inbound_direction;
use super::{BakedRoad, Direction, Lane, LaneIndex, RoadIndex};
use crate::base::geometry::Side;
use crate::recipe::{LaneKind, LaneSpec, PathEnd};

/// A lane for each unbroken run of each strip that carries traffic, in the order of [`Network::lanes`](super::Network).
pub(super) fn of_road(road: &BakedRoad, index: RoadIndex) -> SmallVec<[Lane; 4]> {
    let (starts, first) = (road.section.starts(), road.lanes_at(PathEnd::Start));
    let mut strips: SmallVec<[(usize, &LaneSpec); 8]> =
        first.lanes().iter().enumerate().filter(|(_, strip)| strip.kind.is_lane()).collect();
    strips.sort_by_key(|&(place, strip)| {
        let from_kerb = if first.drive().side_of(strip.direction) == Side::Left { place } else { !place };
        (strip.kind == LaneKind::Cycle, strip.direction as u8, from_kerb)
    });
    let mut lanes: SmallVec<[Lane; 4]> = SmallVec::new();
    for (strip, &LaneSpec { kind, direction, .. }) in strips {
        let spans: SmallVec<[(u16, bool); 4]> =
            (0..).zip(road.spans().map(|span| span.has_strip(strip))).collect();
        for run in spans.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1) {
            let spans = run[0].0..run[run.len() - 1].0 + 1;
            let numbers = run.iter().map(|&(span, _)| starts[usize::from(span)].lanes.lanes()[strip].number);
            let mut numbers = numbers.filter(|&number| number > 0);
            let at_start = numbers.next().unwrap_or(1);
            let mut ends = [
                (at_start, spans.start > 0),
                (numbers.next_back().unwrap_or(at_start), usize::from(spans.end) < starts.len()),
            ];
            if direction == Direction::Backward {
                ends.reverse();
            }
            let [(entry_index, opens), (number, closes)] = ends;
            let strip = strip as u8;
            let id = String::new();
            lanes.push(Lane {
                id,
                road: index,
                direction,
                kind,
                index: number,
                entry_index,
                strip,
                spans,
                opens,
                closes,
            });
        }
    }
    name(&mut lanes, &road.id);
    lanes
}

/// A lane is called after its number where it ends. One that closes has a second number, which counts such lanes.
fn name(lanes: &mut [Lane], road: &str) {
    let mut closed = [0_u32; 2];
    for lane in lanes {
        let mut digits = itoa::Buffer::new();
        let letter = if lane.direction == Direction::Forward { "/f" } else { "/b" };
        lane.id = [road, letter, if lane.kind == LaneKind::Cycle { "c" } else { digits.format(lane.index) }]
            .concat();
        if lane.closes {
            closed[lane.direction as usize] += 1;
            lane.id.extend([".", digits.format(closed[lane.direction as usize])]);
        }
    }
}

/// The network's index of each lane that leads into a junction by an arm, and then of each that leads out.
pub(super) fn of_arm(arm: &ArmBuilder, road: &BakedRoad, lanes: &[Lane]) -> SmallVec<[LaneIndex; 4]> {
    let inbound = inbound_direction(arm.end.side);
    let find = |spec: &LaneSpec| {
        let is_it = |index: &LaneIndex| {
            let lane = &lanes[index.get()];
            let (number, is_elsewhere) = if spec.direction == inbound {
                (lane.index, lane.closes)
            } else {
                (lane.entry_index, lane.opens)
            };
            (lane.direction, lane.kind, number) == (spec.direction, spec.kind, spec.number) && !is_elsewhere
        };
        road.lanes().find(is_it).expect("a road ends with the lanes of its arm")
    };
    arm.all_incoming().iter().chain(arm.all_outgoing()).map(find).collect()
}
