//! Lengthens the streets whose road has moved away, or whose next part has gone.

use super::joint_network::JointNetwork;
use super::{FittedStreets, FittingSite};
use crate::base::DeclarationId;
use crate::base::geometry::{BoxIndex, Curve, Pose, Segment};
use crate::plan::displaced::DisplacementCause;
use crate::plan::{CrossSection, Way};

/// The furthest that a street goes straight on to reach a road, in metres.
const MAX_EXTENSION: f64 = 60.0;
/// The same for a frozen street that has no road to reach.
const LOOP_EXTENSION: f64 = 36.0;
/// Metres beyond a road within which an end has only overshot it.
const MAX_OVERSHOOT: f64 = 30.0;
/// Metres between the points of an extension that are tested.
const TEST_SPACING: f64 = 3.0;

/// Extends the loose ends. False if no end is loose.
pub(super) fn extend(site: &FittingSite, network: &JointNetwork, streets: &mut FittedStreets) -> bool {
    let mut loose = Vec::new();
    for (number, way) in streets.ways.iter().enumerate() {
        for (side, (tip, node)) in way.tips().into_iter().zip(network.tips(number)).enumerate() {
            if network.degree(node) == 1 && !streets.dead_ends.contains(tip.at) {
                loose.push((number, side, tip));
            }
        }
    }
    if loose.is_empty() {
        return false;
    }
    let all: Vec<&Way> = streets.ways.iter().chain(&site.surroundings.ways).collect();
    let index = BoxIndex::new(all.iter().map(|way| way.line.bounds()));
    let mut extensions = Vec::new();
    for (number, side, tip) in loose {
        let (way, stations) = (all[number], all[number].stations());
        let is_frozen = site.frozen.contains(&way.name, [stations.start + 1.0, stations.end - 1.0][side]);
        let ray = Segment { start: tip, length: MAX_EXTENSION, curvature: 0.0 };
        let ahead = first_crossing(&ray, index.touching(ray.bounds()).map(|other| all[other]));
        // At the rim of frozen ground a street has lost only its next part, and no house may go for that.
        let is_at_rim =
            !site.frozen_ground.contains(tip.ahead(TEST_SPACING).at) && site.context.area.contains(tip.at);
        let passed = overshot_road(site, network, number, side);
        let is_declared = |road: &&Way| road.origin != way.origin;
        if is_frozen && !is_at_rim {
            let road = passed.clone().or(ahead
                .map(|(_, road)| road)
                .filter(is_declared)
                .map(|road| road.origin.declaration.clone()));
            streets
                .causes
                .push((tip.at, road.map_or(DisplacementCause::NoStreet, DisplacementCause::Declared)));
        }
        let mut lengths =
            (1..).map(|step| f64::from(step) * TEST_SPACING).take_while(|&it| it <= MAX_EXTENSION);
        let is_built = |length: &f64| site.plots.meet(tip.ahead(*length), way.section.max_extent());
        let free = lengths.find(is_built).map_or(MAX_EXTENSION, |length| length - TEST_SPACING);
        let length = match ahead {
            _ if passed.is_some() => None,
            Some((length, road)) if length <= free || is_frozen && is_declared(&road) => Some(length),
            // This makes room for a turning loop beyond the frozen lots.
            _ => Some(free.min(LOOP_EXTENSION)).filter(|&length| is_frozen && length > 0.0),
        };
        extensions.extend(length.map(|length| (number, side, Segment { length, ..ray })));
    }
    for (number, side, extension) in extensions {
        lengthen(&mut streets.ways[number], side, extension);
    }
    true
}

/// Metres along a ray to the first way that it crosses, and that way.
fn first_crossing<'a>(ray: &Segment, ways: impl Iterator<Item = &'a Way>) -> Option<(f64, &'a Way)> {
    /// A crossing within this many metres is with the street that the ray leaves.
    const MIN_DISTANCE: f64 = 0.01;
    let crossings = ways.flat_map(|way| {
        way.line
            .segments()
            .iter()
            .flat_map(|segment| ray.crossings(segment))
            .map(move |(along, _)| (along, way))
    });
    crossings
        .filter(|(along, _)| *along > MIN_DISTANCE)
        .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.name.cmp(&b.1.name)))
}

/// The road, other than the district's own, that an end of a way lies just beyond.
fn overshot_road(
    site: &FittingSite,
    network: &JointNetwork,
    way: usize,
    side: usize,
) -> Option<DeclarationId> {
    let nodes: Vec<(f64, usize)> = network.nodes_along(way).collect();
    let (tip, root) =
        if side == 0 { (nodes[0], nodes[1]) } else { (nodes[nodes.len() - 1], nodes[nodes.len() - 2]) };
    let road = network.links_at(root.1).find(|link| link.origin != site.context.spec.origin)?;
    ((tip.0 - root.0).abs() < MAX_OVERSHOOT).then(|| road.origin.declaration.clone())
}

/// Adds a segment that leaves one end of a way.
fn lengthen(way: &mut Way, side: usize, extension: Segment) {
    let own = way.line.segments().iter().copied();
    let line = if side == 0 {
        way.station = Some(way.stations().start - extension.length);
        let start = Pose { at: extension.end().at, direction: -extension.start.direction };
        Curve::joined([Segment { start, ..extension }].into_iter().chain(own))
    } else {
        Curve::joined(own.chain([extension]))
    };
    way.line = line.expect("a way has length");
    way.section = CrossSection::of(&way.class);
}
