//! Adds the streets of a planned layout, along as much of each guide line as the land and the other roads allow.

use super::approach;
use super::candidate::{AddedStreet, CandidateStreet, GrowthLimit, NAME_OFFSET};
use super::context::DistrictContext;
use super::draft::{self, Attachment, DraftNetwork};
use super::grow::BRIDGE_SPACING;
use super::layouts::StreetRole;
use super::spec::OVERSHOOT;
use crate::base::geometry::Segment;
use crate::base::{Cancel, Result};
use crate::plan::design_rules::STREET_CLEARANCE;
use crate::recipe::Area;

/// Metres within which a node lies on a guide.
const ON_GUIDE: f64 = 0.05;
/// Metres along a guide within which a crossing is that of a node.
const SAME_STOP: f64 = 1.0;
/// Metres beyond the area that count as inside, so that a line along its very edge is drawn.
const EDGE_TOLERANCE: f64 = 0.01;
/// The share of the usual bridge spacing that a collector or avenue keeps.
const MAJOR_BRIDGE_SPACING: f64 = 0.7;
/// Blocks between a guide line's street and a road alongside, from line to line.
const PARALLEL_GAP: f64 = 0.55;
/// The distance that a new crossroads keeps from a road on its guide line, relative to the smallest possible block.
const STOP_SPACING: f64 = 1.3;
/// The most that this distance may be, in blocks.
const MAX_STOP_SPACING: f64 = 0.7;

/// The share of a block by which a guide line may be out of place, at the default irregularity.
pub(super) const JITTER: f64 = 0.1;

/// A line along which streets are wanted.
pub(super) struct GuideLine {
    pub line: Segment,
    pub role: StreetRole,
    /// Metres along the line to where its street's metres are counted from, which does not depend on the area.
    pub origin: f64,
    /// Metres along the line to where the other guide lines cross it, in order.
    pub stations: Vec<f64>,
}

impl GuideLine {
    /// A guide that goes on past both ends of its line, to meet a road that lies just beyond one.
    pub fn overshooting(line: Segment, role: StreetRole, stations: Vec<f64>, metres: f64) -> Self {
        let stations = stations.into_iter().map(|along| along + metres).collect();
        Self { line: line.slice(-metres, line.length + metres), role, origin: metres, stations }
    }
}

/// Adds the streets of all the guide lines, the most important first. They keep `clearance` from a road alongside.
pub(super) fn add_streets(
    context: &DistrictContext,
    draft: &mut DraftNetwork,
    mut guides: Vec<GuideLine>,
    clearance: f64,
    cancel: &Cancel,
) -> Result<()> {
    guides.sort_by_key(|guide| guide.role as u8);
    for guide in &guides {
        cancel.check()?;
        follow(context, draft, guide, clearance);
    }
    Ok(())
}

/// Adds a street between each two neighbouring stops of one guide line.
fn follow(context: &DistrictContext, draft: &mut DraftNetwork, guide: &GuideLine, clearance: f64) {
    let mut stops = stops(context, draft, guide, clearance);
    for index in 1..stops.len() {
        let ((from, start), (to, end)) = (stops[index - 1], stops[index]);
        let line = guide.line.slice(from, to);
        let limit = match [start, end]
            .map(|attachment| context.area.depth(draft.position(attachment)) >= -EDGE_TOLERANCE)
        {
            [false, false] => continue,
            [true, true] => GrowthLimit::Area(EDGE_TOLERANCE),
            _ => GrowthLimit::Area(OVERSHOOT),
        };
        let straight = try_street(context, draft, guide.role, start, &line, |candidate, draft| {
            candidate.bridge_spacing = Some(
                BRIDGE_SPACING * if guide.role == StreetRole::Street { 1.0 } else { MAJOR_BRIDGE_SPACING },
            );
            candidate.clearance = clearance;
            candidate.name_after(guide.line.pose_at(guide.origin + NAME_OFFSET).at, from - guide.origin);
            candidate.end_at(draft, line, limit, end).then_some(end)
        });
        let is_existing =
            |attachment| draft.road_of(attachment).is_some_and(|road| draft.roads[road].is_existing);
        let (own, line) = match (straight, [start, end].map(is_existing)) {
            (Some(added), _) => {
                stops[index].1 = Attachment::Node(added.end);
                continue;
            }
            (None, [false, true]) => (index - 1, line),
            (None, [true, false]) => (index, line.reversed()),
            _ => continue,
        };
        let bent = try_street(context, draft, guide.role, stops[own].1, &line, |candidate, draft| {
            approach::join_with_bend(candidate, draft, line.length, GrowthLimit::Area(OVERSHOOT))
        });
        if let Some(added) = bent {
            stops[own].1 = Attachment::Node(added.start);
        }
    }
}

/// Starts a candidate along a line, and adds it if `finish` finds it an end. If it fails in its own role it is tried
/// as an ordinary street, which may be steeper.
fn try_street(
    context: &DistrictContext,
    draft: &mut DraftNetwork,
    role: StreetRole,
    start: Attachment,
    line: &Segment,
    finish: impl Fn(&mut CandidateStreet, &DraftNetwork) -> Option<Attachment>,
) -> Option<AddedStreet> {
    [role, StreetRole::Street].into_iter().find_map(|role| {
        let mut candidate =
            CandidateStreet::begin(context, draft, context.spec.class(role), start, line.start.direction)?;
        candidate.seed = context.spec.seed.around(line.start.ahead(NAME_OFFSET).at, NAME_OFFSET);
        let end = finish(&mut candidate, draft)?;
        let added = candidate.commit(draft, end);
        draft.roads[added.road].is_through = true;
        Some(added)
    })
}

/// Metres that a planned layout keeps from a road alongside, which leaves room for the cross streets to reach that road.
pub(super) fn layout_clearance(context: &DistrictContext) -> f64 {
    (PARALLEL_GAP * context.spec.block.min_element()
        - context.spec.class(StreetRole::Avenue).template.width())
    .max(STREET_CLEARANCE)
}

/// The places for junctions on a guide line, in order: where it meets roads, and its stations on open ground.
fn stops(
    context: &DistrictContext,
    draft: &DraftNetwork,
    guide: &GuideLine,
    clearance: f64,
) -> Vec<(f64, Attachment)> {
    let line = &guide.line;
    let mut stops: Vec<(f64, Attachment)> = Vec::new();
    for (from, step) in draft::steps(line) {
        for (index, node) in draft.nodes_near(step.start.at, step.length) {
            let along = step.nearest(node.at);
            if step.pose_at(along).at.distance(node.at) < ON_GUIDE {
                stops.push((from + along, Attachment::Node(index)));
            }
        }
    }
    stops.extend(draft.crossings(line).into_iter().map(|(along, place)| (along, Attachment::On(place))));
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    stops.dedup_by(|later, kept| {
        let is_same = later.0 - kept.0 < SAME_STOP;
        if is_same && matches!(later.1, Attachment::Node(_)) {
            *kept = *later;
        }
        is_same
    });

    let class = context.spec.class(guide.role);
    let half_width = class.template.max_extent();
    let spacing = (STOP_SPACING * draft.design.min_block(&class.template))
        .min(MAX_STOP_SPACING * context.spec.block.min_element());
    // A polygon is filled right to its edge, since the user chose that outline.
    let is_polygon = matches!(context.area, Area::Polygon(_));
    let is_open = |&(along, attachment): &(f64, Attachment)| {
        let at = draft.position(attachment);
        let next = stops.partition_point(|stop| stop.0 < along - spacing);
        stops.get(next).is_none_or(|stop| stop.0 > along + spacing)
            && context.area.depth(at) >= -EDGE_TOLERANCE
            && (context.irregularity == 0.0 || is_polygon || context.is_built_up(at))
            && context.buildable_heights(at, half_width).is_some()
            && draft.nearest(at, half_width + clearance).is_none()
    };
    let stations = guide.stations.iter().map(|&along| (along, Attachment::Free(line.pose_at(along).at)));
    let open: Vec<_> = stations.filter(is_open).collect();
    stops.extend(open);
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    stops
}
