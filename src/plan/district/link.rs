//! Joins the separate parts of a district to one another, and to the roads and neighbours round it.

use std::collections::BTreeMap;

use glam::DVec2;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::grow::BRIDGE_SPACING;
use super::rules::Role;
use super::setting::{Setting, TOUCHING};
use super::sketch::{Anchor, RunIndex, STEP, Sketch, Spot};
use super::spec::LINK_REACH;
use super::trail::{Range, Trail};
use super::walk::{Errand, walk};
use crate::base::geometry::Pose;

/// Metres of streets that are worth a link, and that are worth a bridge.
const WORTH: (f64, f64) = (120.0, 500.0);
/// Metres of extra cut and fill for a link that can find no other way.
const DIGGING: f64 = 4.0;
/// The most starts that are tried for one link.
const TRIES: usize = 60;

/// Roads that can all be reached from one another.
#[derive(Default)]
struct Part {
    runs: Vec<RunIndex>,
    /// Metres of the district's own streets.
    own: f64,
    has_given: bool,
    /// Whether it has a road in the area or beside it, or one that is waiting for a link.
    is_wanted: bool,
}

type Targets = RTree<GeomWithData<[f64; 2], ()>>;

/// Links what it can. `strays` are the runs of neighbours that found no road to join.
pub(super) fn join_parts(setting: &Setting, sketch: &mut Sketch, strays: &[RunIndex]) {
    let mut parts = parts(setting, sketch, strays);
    // Everything makes for a road that touches the area, or else for the largest part.
    parts.sort_by(|a, b| b.is_wanted.cmp(&a.is_wanted).then(b.own.total_cmp(&a.own)));
    let has_streets = parts.iter().any(|part| part.own > 0.0);
    let Some((main, others)) = parts.split_first().filter(|_| has_streets) else {
        return;
    };
    let mut waiting: Vec<&Part> =
        others.iter().filter(|part| part.is_wanted || part.own >= WORTH.0).collect();
    if !main.has_given && waiting.iter().all(|part| !part.has_given) {
        waiting.extend(nearest_road(setting, sketch, others));
    }
    if waiting.is_empty() {
        return;
    }
    let mut targets = Targets::bulk_load(points(sketch, main).collect());
    // A part that is out of reach at first may be within reach of one that was linked after it.
    loop {
        let before = waiting.len();
        waiting.retain(|part| {
            let is_linked = sketch.part(part.runs[0]) == sketch.part(main.runs[0])
                || link(setting, sketch, part, &targets)
                || part.has_given
                    && link(setting, sketch, main, &Targets::bulk_load(points(sketch, part).collect()));
            if is_linked {
                points(sketch, part).for_each(|point| targets.insert(point));
            }
            !is_linked
        });
        if waiting.len() == before {
            return;
        }
    }
}

fn parts(setting: &Setting, sketch: &Sketch, strays: &[RunIndex]) -> Vec<Part> {
    let mut parts: BTreeMap<u32, Part> = BTreeMap::new();
    for (index, run) in sketch.runs.iter().enumerate() {
        let (part, pieces) =
            (parts.entry(sketch.part(index.into())).or_default(), &sketch.pieces[run.pieces.clone()]);
        part.runs.push(index.into());
        if run.is_given {
            let reach = if strays.binary_search(&index.into()).is_ok() { LINK_REACH / 2.0 } else { TOUCHING };
            part.has_given = true;
            part.is_wanted =
                part.is_wanted || pieces.iter().any(|piece| setting.area.depth(piece.end) > -reach);
        } else {
            part.own += pieces.iter().map(|piece| piece.segment.length).sum::<f64>();
        }
    }
    parts.into_values().collect()
}

/// The part with the road nearest to the area.
fn nearest_road<'a>(setting: &Setting, sketch: &Sketch, parts: &'a [Part]) -> Option<&'a Part> {
    let depth = |part: &Part| {
        points(sketch, part)
            .map(|point| setting.area.depth((*point.geom()).into()))
            .fold(f64::NEG_INFINITY, f64::max)
    };
    let roads = parts.iter().filter(|part| part.has_given).map(|part| (depth(part), part));
    roads.filter(|(depth, _)| *depth > -LINK_REACH).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, part)| part)
}

/// The middle of each piece that may take a junction.
fn spots<'a>(sketch: &'a Sketch, part: &'a Part) -> impl Iterator<Item = Spot> + 'a {
    let pieces = part.runs.iter().flat_map(|&run| sketch.runs[run].pieces.clone());
    pieces
        .filter(|&piece| sketch.pieces[piece].run.is_some())
        .map(|piece| Spot { piece: piece.into(), along: sketch.pieces[piece].segment.length / 2.0 })
}

fn points<'a>(sketch: &'a Sketch, part: &'a Part) -> impl Iterator<Item = GeomWithData<[f64; 2], ()>> + 'a {
    spots(sketch, part).map(|spot| GeomWithData::new(sketch.pose(spot).at.into(), ()))
}

/// Each way of leaving a part toward the targets, with the target, the most promising first.
fn starts(sketch: &Sketch, part: &Part, targets: &Targets) -> Vec<(Anchor, DVec2, DVec2)> {
    let sides = spots(sketch, part).flat_map(|spot| {
        let Pose { at, direction } = sketch.pose(spot);
        [1.0, -1.0].map(|side| (Anchor::On(spot), Pose { at, direction: direction.perp() * side }))
    });
    let nodes = part.runs.iter().flat_map(|&run| &sketch.runs[run].marks).flat_map(|&(_, index)| {
        let node = &sketch.nodes[index];
        let arms = node.arms.iter().filter(move |_| node.is_open && node.arms.len() < 3);
        arms.map(move |arm| (Anchor::Node(index), Pose { at: node.at, direction: -arm.direction }))
    });
    let mut starts: Vec<_> = sides
        .chain(nodes)
        .filter_map(|(anchor, pose)| {
            let target =
                DVec2::from(*targets.nearest_neighbor((pose.at + pose.direction * STEP).into())?.geom());
            let (toward, distance) = (target - pose.at).normalize_and_length();
            let is_side = matches!(anchor, Anchor::On(_));
            let cost = (distance + 2.0 * STEP)
                * (2.0 - toward.dot(pose.direction))
                * if is_side { 1.0 } else { 0.7 };
            (distance < 1.5 * LINK_REACH).then_some((cost, (anchor, pose.direction, target)))
        })
        .collect();
    starts.sort_by(|a, b| a.0.total_cmp(&b.0));
    starts.into_iter().map(|(_, start)| start).collect()
}

/// Draws one street from a part to any other. False if none could be found.
fn link(setting: &Setting, sketch: &mut Sketch, part: &Part, targets: &Targets) -> bool {
    let (own, starts) = (sketch.part(part.runs[0]), starts(sketch, part, targets));
    let mut random = setting.spec.seed.of("link").stream();
    // The best starts lie side by side and may all fail for one reason, so later tries are spread out.
    let spread = (0..TRIES).map(|turn| turn + turn * turn / 12).map_while(|turn| starts.get(turn));
    let is_major = part.own >= WORTH.1 || part.has_given;
    let roles: &[Role] = if is_major { &[Role::Through, Role::Street] } else { &[Role::Street] };
    let gentle = spread.clone().flat_map(|start| roles.iter().map(move |&role| (role, 0.0, start)));
    // A town on a plateau is worth a cutting, and in the end a steep lane.
    let bold = [Role::Street, Role::Lane].into_iter().filter(|_| is_major);
    let bold = bold.flat_map(|role| spread.clone().map(move |start| (role, DIGGING, start)));
    for (role, digging, &(anchor, direction, target)) in gentle.chain(bold) {
        let Some(mut trail) = Trail::begin(setting, sketch, setting.spec.class(role), anchor, direction)
        else {
            continue;
        };
        trail.digging = digging;
        trail.bridge_spacing = is_major.then_some(BRIDGE_SPACING / 3.0);
        let errand = Errand {
            tier: &setting.rules.tiers[0],
            length: 2.0 * trail.start.at.distance(target) + 6.0 * STEP,
            gap: 0.0,
            range: Range::Area(LINK_REACH + STEP),
            joins: true,
            target: Some(target),
        };
        let end = walk(setting, sketch, &mut trail, &errand, &mut random);
        if let Some(end) = end.filter(|&end| sketch.run_of(end).is_some_and(|run| sketch.part(run) != own)) {
            trail.draw(sketch, end);
            return true;
        }
    }
    false
}
