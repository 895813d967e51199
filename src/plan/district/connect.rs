//! Connects the separate components of a district to one another, and to the roads and districts round it.

use std::collections::BTreeMap;

use glam::DVec2;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::candidate::{CandidateStreet, GrowthLimit};
use super::context::{DistrictContext, TOUCH_DISTANCE};
use super::draft::{Attachment, DraftNetwork, DraftRoadIndex, PiecePoint, STEP};
use super::grow::BRIDGE_SPACING;
use super::layouts::StreetRole;
use super::spec::CONNECTION_REACH;
use super::trace::{GrowthGoal, JoinPlaces, trace};
use crate::base::geometry::Pose;

/// Metres of streets that are worth a connecting street.
const MIN_LENGTH: f64 = 120.0;
/// Metres of streets that are worth a collector, a bridge or a cutting.
const MAJOR_LENGTH: f64 = 500.0;
/// Metres of extra cut and fill for a connection that can find no other way.
const EXTRA_EARTHWORK: f64 = 4.0;
/// The most starts that are tried for one connection.
const MAX_TRIES: usize = 60;
/// Spreads the tries over the starts: try `n` uses start `n + n * n / SKIP_DIVISOR`.
const SKIP_DIVISOR: usize = 12;
/// The cost of continuing from a node, relative to making a new junction.
const NODE_COST_FACTOR: f64 = 0.7;
/// The furthest that a start may be from its target, in metres.
const MAX_DISTANCE: f64 = 1.5 * CONNECTION_REACH;
/// Metres between a connection's bridge and any other.
const MIN_BRIDGE_SPACING: f64 = BRIDGE_SPACING / 3.0;
/// Metres that a connection may run beyond twice the straight distance.
const SPARE_LENGTH: f64 = 6.0 * STEP;

/// Roads that can all be reached from one another.
#[derive(Default)]
struct DraftComponent {
    roads: Vec<DraftRoadIndex>,
    /// Metres of the district's own streets.
    own_length: f64,
    /// Whether it has a road that was there before the district.
    has_existing: bool,
    /// Whether it has an existing road in or beside the area, or a nearby district that is still unconnected.
    needs_connection: bool,
}

/// The points at which a component may be joined.
type ConnectionTargets = RTree<GeomWithData<[f64; 2], ()>>;

/// Connects what it can. `unconnected` are the roads of neighbouring districts that found no road to join.
pub(super) fn connect_components(
    context: &DistrictContext,
    draft: &mut DraftNetwork,
    unconnected: &[DraftRoadIndex],
) {
    let mut components = components(context, draft, unconnected);
    // Everything connects to a road that touches the area, or else to the largest component.
    components.sort_by(|a, b| {
        b.needs_connection.cmp(&a.needs_connection).then(b.own_length.total_cmp(&a.own_length))
    });
    let has_streets = components.iter().any(|component| component.own_length > 0.0);
    let Some((main, others)) = components.split_first().filter(|_| has_streets) else {
        return;
    };
    let mut waiting: Vec<&DraftComponent> = others
        .iter()
        .filter(|component| component.needs_connection || component.own_length >= MIN_LENGTH)
        .collect();
    if !main.has_existing && waiting.iter().all(|component| !component.has_existing) {
        waiting.extend(nearest_road(context, draft, others));
    }
    if waiting.is_empty() {
        return;
    }
    let mut targets = ConnectionTargets::bulk_load(points(draft, main).collect());
    // A component that is out of reach at first may be within reach of one that was connected after it.
    loop {
        let before = waiting.len();
        waiting.retain(|component| {
            let is_connected = draft.component(component.roads[0]) == draft.component(main.roads[0])
                || connect(context, draft, component, &targets)
                || component.has_existing
                    && connect(
                        context,
                        draft,
                        main,
                        &ConnectionTargets::bulk_load(points(draft, component).collect()),
                    );
            if is_connected {
                points(draft, component).for_each(|point| targets.insert(point));
            }
            !is_connected
        });
        if waiting.len() == before {
            return;
        }
    }
}

fn components(
    context: &DistrictContext,
    draft: &DraftNetwork,
    unconnected: &[DraftRoadIndex],
) -> Vec<DraftComponent> {
    let mut components: BTreeMap<u32, DraftComponent> = BTreeMap::new();
    for (index, road) in draft.roads.iter().enumerate() {
        let (component, pieces) = (
            components.entry(draft.component(index.into())).or_default(),
            &draft.pieces[road.pieces.clone()],
        );
        component.roads.push(index.into());
        if road.is_existing {
            let reach = if unconnected.binary_search(&index.into()).is_ok() {
                CONNECTION_REACH / 2.0
            } else {
                TOUCH_DISTANCE
            };
            component.has_existing = true;
            component.needs_connection = component.needs_connection
                || pieces.iter().any(|piece| context.area.depth(piece.end) > -reach);
        } else {
            component.own_length += pieces.iter().map(|piece| piece.segment.length).sum::<f64>();
        }
    }
    components.into_values().collect()
}

/// The component with the existing road nearest to the area.
fn nearest_road<'a>(
    context: &DistrictContext,
    draft: &DraftNetwork,
    components: &'a [DraftComponent],
) -> Option<&'a DraftComponent> {
    let depth = |component: &DraftComponent| {
        points(draft, component)
            .map(|point| context.area.depth((*point.geom()).into()))
            .fold(f64::NEG_INFINITY, f64::max)
    };
    let roads = components
        .iter()
        .filter(|component| component.has_existing)
        .map(|component| (depth(component), component));
    roads
        .filter(|(depth, _)| *depth > -CONNECTION_REACH)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, component)| component)
}

/// The middle of each piece that may take a junction.
fn places<'a>(
    draft: &'a DraftNetwork,
    component: &'a DraftComponent,
) -> impl Iterator<Item = PiecePoint> + 'a {
    let pieces = component.roads.iter().flat_map(|&road| draft.roads[road].pieces.clone());
    pieces
        .filter(|&piece| draft.pieces[piece].road.is_some())
        .map(|piece| PiecePoint { piece: piece.into(), along: draft.pieces[piece].segment.length / 2.0 })
}

fn points<'a>(
    draft: &'a DraftNetwork,
    component: &'a DraftComponent,
) -> impl Iterator<Item = GeomWithData<[f64; 2], ()>> + 'a {
    places(draft, component).map(|place| GeomWithData::new(draft.pose(place).at.into(), ()))
}

/// Each place and direction in which a street can leave a component, with its nearest target, the cheapest first.
fn starts(
    draft: &DraftNetwork,
    component: &DraftComponent,
    targets: &ConnectionTargets,
) -> Vec<(Attachment, DVec2, DVec2)> {
    let sides = places(draft, component).flat_map(|place| {
        let Pose { at, direction } = draft.pose(place);
        [1.0, -1.0].map(|side| (Attachment::On(place), Pose { at, direction: direction.perp() * side }))
    });
    let nodes =
        component.roads.iter().flat_map(|&road| &draft.roads[road].stations).flat_map(|&(_, index)| {
            let node = &draft.nodes[index];
            let arms = node.arms.iter().filter(move |_| node.is_open && node.arms.len() < 3);
            arms.map(move |arm| (Attachment::Node(index), Pose { at: node.at, direction: -arm.direction }))
        });
    let mut starts: Vec<_> = sides
        .chain(nodes)
        .filter_map(|(attachment, pose)| {
            let target =
                DVec2::from(*targets.nearest_neighbor((pose.at + pose.direction * STEP).into())?.geom());
            let (toward, distance) = (target - pose.at).normalize_and_length();
            let is_side = matches!(attachment, Attachment::On(_));
            let cost = (distance + 2.0 * STEP)
                * (2.0 - toward.dot(pose.direction))
                * if is_side { 1.0 } else { NODE_COST_FACTOR };
            (distance < MAX_DISTANCE).then_some((cost, (attachment, pose.direction, target)))
        })
        .collect();
    starts.sort_by(|a, b| a.0.total_cmp(&b.0));
    starts.into_iter().map(|(_, start)| start).collect()
}

/// Adds one street from a component to any other. False if none could be found.
fn connect(
    context: &DistrictContext,
    draft: &mut DraftNetwork,
    component: &DraftComponent,
    targets: &ConnectionTargets,
) -> bool {
    let (own, starts) = (draft.component(component.roads[0]), starts(draft, component, targets));
    let mut random = context.spec.seed.of("link").stream();
    // The best starts lie side by side and may all fail for one reason, so later tries are spread out.
    let spread = (0..MAX_TRIES)
        .map(|attempt| attempt + attempt * attempt / SKIP_DIVISOR)
        .map_while(|attempt| starts.get(attempt));
    let is_major = component.own_length >= MAJOR_LENGTH || component.has_existing;
    let roles: &[StreetRole] =
        if is_major { &[StreetRole::Collector, StreetRole::Street] } else { &[StreetRole::Street] };
    let ordinary = spread.clone().flat_map(|start| roles.iter().map(move |&role| (role, 0.0, start)));
    // If those fail, a major component may take a cutting, and last a lane, which can be steeper.
    let with_cutting = [StreetRole::Street, StreetRole::Lane].into_iter().filter(|_| is_major);
    let with_cutting =
        with_cutting.flat_map(|role| spread.clone().map(move |start| (role, EXTRA_EARTHWORK, start)));
    for (role, extra_earthwork, &(attachment, direction, target)) in ordinary.chain(with_cutting) {
        let Some(mut candidate) =
            CandidateStreet::begin(context, draft, context.spec.class(role), attachment, direction)
        else {
            continue;
        };
        candidate.extra_earthwork = extra_earthwork;
        candidate.bridge_spacing = is_major.then_some(MIN_BRIDGE_SPACING);
        let goal = GrowthGoal {
            tier: &context.rules.tiers[0],
            length: 2.0 * candidate.start.at.distance(target) + SPARE_LENGTH,
            gap: 0.0,
            limit: GrowthLimit::Area(CONNECTION_REACH + STEP),
            joins: Some(JoinPlaces::Anywhere),
            target: Some(target),
        };
        let end = trace(context, draft, &mut candidate, &goal, &mut random);
        if let Some(end) =
            end.filter(|&end| draft.road_of(end).is_some_and(|road| draft.component(road) != own))
        {
            candidate.commit(draft, end);
            return true;
        }
    }
    false
}
