//! Short straight dead ends, from which streets may continue.

use glam::DVec2;

use super::candidate::{CandidateStreet, GrowthLimit};
use super::context::DistrictContext;
use super::draft::{Attachment, DraftNetwork, DraftNode, DraftNodeIndex, STEP};
use super::layouts::StreetRole;
use super::spec::OVERSHOOT;
use crate::base::geometry::Segment;

/// The share of corners that get a stub, at the default irregularity.
const CORNER_STUB_SHARE: f64 = 0.62;
/// The cosine of the widest angle between two arms that makes a corner.
const CORNER_COS: f64 = -0.5;
/// The lengths that are tried at a corner, in blocks.
const CORNER_STUB_LENGTHS: [f64; 4] = [0.85, 0.7, 0.55, 0.45];
/// The lengths that are tried at a port, relative to the smallest possible block.
const PORT_STUB_LENGTHS: [f64; 3] = [2.3, 1.8, 1.4];

/// Extends one street past most corners, so that the edge of a planned layout does not look like a staircase.
pub(super) fn extend_corners(context: &DistrictContext, draft: &mut DraftNetwork) {
    for node in (0..draft.nodes.len()).map(DraftNodeIndex::from) {
        let DraftNode { at, ref arms, road, .. } = draft.nodes[node];
        let seed = context.spec.seed.of("corners").around(at, STEP);
        let [first, second] = arms[..] else { continue };
        let is_corner = first.direction.dot(second.direction) > CORNER_COS && !draft.roads[road].is_existing;
        if !is_corner || seed.unit() >= CORNER_STUB_SHARE * context.irregularity {
            continue;
        }
        let lengths = CORNER_STUB_LENGTHS.map(|share| share * context.spec.block.min_element());
        let mut tries =
            lengths.into_iter().flat_map(|length| [first, second].map(|arm| -arm.direction * length));
        tries.find_map(|offset| stub(context, draft, node, offset, GrowthLimit::Area(0.0)));
    }
}

/// Extends a port straight out before other streets can block it, and gives the node to continue from.
pub(super) fn extend_port(
    context: &DistrictContext,
    draft: &mut DraftNetwork,
    port: DraftNodeIndex,
) -> DraftNodeIndex {
    let outward = -draft.nodes[port].arms[0].direction;
    let min_block = context.spec.min_block();
    let mut lengths = PORT_STUB_LENGTHS.into_iter().map(|share| share * min_block);
    lengths
        .find_map(|length| stub(context, draft, port, outward * length, GrowthLimit::Area(OVERSHOOT)))
        .unwrap_or(port)
}

/// Adds a straight dead end at a node, if it fits, and gives its tip.
fn stub(
    context: &DistrictContext,
    draft: &mut DraftNetwork,
    from: DraftNodeIndex,
    offset: DVec2,
    limit: GrowthLimit,
) -> Option<DraftNodeIndex> {
    let at = draft.nodes[from].at;
    let (line, end) = (Segment::line(at, at + offset), Attachment::Free(at + offset));
    let class = context.spec.class(StreetRole::Street);
    let mut candidate =
        CandidateStreet::begin(context, draft, class, Attachment::Node(from), line.start.direction)?;
    candidate.end_at(draft, line, limit, end).then(|| candidate.commit(draft, end).end)
}
