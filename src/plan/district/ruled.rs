//! Draws as much of each guide as the land and the other roads allow.

use glam::DVec2;

use super::grow::BRIDGE_SPACING;
use super::guides::Guide;
use super::meet;
use super::room::VERGE;
use super::rules::Role;
use super::setting::{OVERSHOOT, Setting};
use super::sketch::{self, Anchor, Node, NodeIndex, Sketch};
use super::trail::{Range, Trail};
use crate::base::geometry::Segment;
use crate::recipe::Area;

/// Metres within which a node lies on a guide.
const ON_GUIDE: f64 = 0.05;
/// Metres along a guide within which a crossing is that of a node.
const SAME_STOP: f64 = 1.0;
/// Metres beyond the area that count as inside, so that a line along its very edge is drawn.
const EDGE: f64 = 0.01;

/// The share of corners that a street runs on past, at the default irregularity.
const RUN_OUT: f64 = 0.62;

/// Draws the streets of one guide.
pub(super) fn follow(setting: &Setting, sketch: &mut Sketch, guide: &Guide) {
    let mut stops = stops(setting, sketch, guide);
    for index in 1..stops.len() {
        let ((from, start), (to, end)) = (stops[index - 1], stops[index]);
        let line = guide.line.slice(from, to);
        let is_inside = [start, end].map(|anchor| setting.area.depth(sketch.position(anchor)) >= -EDGE);
        if is_inside == [false; 2] {
            continue;
        }
        let range = Range::Area(if is_inside == [true; 2] { EDGE } else { OVERSHOOT });
        // A street may climb where an avenue may not.
        let roles = [guide.role, Role::Street];
        let straight = roles.into_iter().find_map(|role| {
            let mut trail =
                Trail::begin(setting, sketch, setting.spec.class(role), start, line.start.direction)?;
            trail.bridge_spacing = Some(BRIDGE_SPACING * if guide.role == Role::Street { 1.0 } else { 0.7 });
            trail.verge = verge(setting);
            trail.close(sketch, line, range, end).then(|| trail.draw(sketch, end))
        });
        if let Some(drawn) = straight {
            stops[index].1 = Anchor::Node(drawn.end);
            continue;
        }
        let is_given = |anchor| sketch.run_of(anchor).is_some_and(|run| sketch.runs[run].is_given);
        let (own, line) = match [start, end].map(is_given) {
            [false, true] => (index - 1, line),
            [true, false] => (index, line.reversed()),
            _ => continue,
        };
        let veered = roles.into_iter().find_map(|role| {
            let mut trail =
                Trail::begin(setting, sketch, setting.spec.class(role), stops[own].1, line.start.direction)?;
            let end = meet::veering(&mut trail, sketch, line.length, Range::Area(OVERSHOOT))?;
            Some(trail.draw(sketch, end))
        });
        if let Some(drawn) = veered {
            stops[own].1 = Anchor::Node(drawn.start);
        }
    }
}

/// Carries one street on past most corners of the plan, so that its edge is not a staircase.
pub(super) fn run_out(setting: &Setting, sketch: &mut Sketch) {
    for node in (0..sketch.nodes.len()).map(NodeIndex::from) {
        let Node { at, ref arms, run, .. } = sketch.nodes[node];
        let seed = setting.spec.seed.of("corners").near(at);
        let [first, second] = arms[..] else { continue };
        let is_corner = first.direction.dot(second.direction) > -0.5 && !sketch.runs[run].is_given;
        if !is_corner || seed.unit() >= RUN_OUT * setting.unrest {
            continue;
        }
        let lengths = [0.85, 0.7, 0.55, 0.45].map(|share| share * setting.spec.block.min_element());
        let mut tries =
            lengths.into_iter().flat_map(|length| [first, second].map(|arm| -arm.direction * length));
        tries.find_map(|reach| stub(setting, sketch, node, reach, Range::Area(EDGE)));
    }
}

/// Leads a street straight out of a port before any other can shut it in, and gives the node to go on from.
pub(super) fn lead_out(setting: &Setting, sketch: &mut Sketch, port: NodeIndex) -> NodeIndex {
    let outward = -sketch.nodes[port].arms[0].direction;
    let least = sketch.room.least_block(setting.spec.class(Role::Street));
    let mut lengths = [2.3, 1.8, 1.4].into_iter().map(|share| share * least);
    lengths
        .find_map(|length| stub(setting, sketch, port, outward * length, Range::Area(OVERSHOOT)))
        .unwrap_or(port)
}

/// Draws a straight dead end from a node, if it fits, and gives its tip.
fn stub(
    setting: &Setting,
    sketch: &mut Sketch,
    from: NodeIndex,
    reach: DVec2,
    range: Range,
) -> Option<NodeIndex> {
    let at = sketch.nodes[from].at;
    let (line, end) = (Segment::line(at, at + reach), Anchor::Free(at + reach));
    let class = setting.spec.class(Role::Street);
    let mut trail = Trail::begin(setting, sketch, class, Anchor::Node(from), line.start.direction)?;
    trail.close(sketch, line, range, end).then(|| trail.draw(sketch, end).end)
}

/// Metres kept from a road alongside, which leaves room for the cross streets to reach that road.
fn verge(setting: &Setting) -> f64 {
    (0.55 * setting.spec.block.min_element() - setting.spec.class(Role::Avenue).width()).max(VERGE)
}

/// Where a guide meets the roads, and its stations that are on open ground, in order.
fn stops(setting: &Setting, sketch: &Sketch, guide: &Guide) -> Vec<(f64, Anchor)> {
    let line = &guide.line;
    let mut stops: Vec<(f64, Anchor)> = Vec::new();
    for (from, step) in sketch::steps(line) {
        for (index, node) in sketch.nodes_near(step.start.at, step.length) {
            let along = step.nearest(node.at);
            if step.pose_at(along).at.distance(node.at) < ON_GUIDE {
                stops.push((from + along, Anchor::Node(index)));
            }
        }
    }
    stops.extend(sketch.crossings(line).into_iter().map(|(along, spot)| (along, Anchor::On(spot))));
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    stops.dedup_by(|later, kept| {
        let is_same = later.0 - kept.0 < SAME_STOP;
        if is_same && matches!(later.1, Anchor::Node(_)) {
            *kept = *later;
        }
        is_same
    });

    let class = setting.spec.class(guide.role);
    let half = class.width() / 2.0;
    let spacing = (1.3 * sketch.room.least_block(class)).min(0.7 * setting.spec.block.min_element());
    // An outline that was drawn by hand is filled to its edge.
    let is_drawn = matches!(setting.area, Area::Polygon(_));
    let is_open = |&(along, anchor): &(f64, Anchor)| {
        let at = sketch.position(anchor);
        let next = stops.partition_point(|stop| stop.0 < along - spacing);
        stops.get(next).is_none_or(|stop| stop.0 > along + spacing)
            && setting.area.depth(at) >= -EDGE
            && (setting.unrest == 0.0 || is_drawn || setting.is_in_town(at))
            && setting.footing(at, half).is_some()
            && sketch.nearest(at, half + verge(setting)).is_none()
    };
    let stations = guide.stations.iter().map(|&along| (along, Anchor::Free(line.pose_at(along).at)));
    let open: Vec<_> = stations.filter(is_open).collect();
    stops.extend(open);
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    stops
}
