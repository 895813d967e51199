//! Turns each roundabout of the plan into a ring of one-way links.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;

use super::size;
use crate::bake::builder::{JunctionBuilder, LENGTH_TOLERANCE, lanes_at};
use crate::bake::{BakeSpec, splitters};
use crate::base::geometry::{Pose, Segment, Side, angle_of};
use crate::plan::design_rules::MAX_TRIM_SHARE;
use crate::plan::graph::{GraphNode, Link, LinkEnd, LinkEnds, RoadGraph};
use crate::plan::{CrossSection, EndTreatment, Pin};
use crate::recipe::{Control, DesignVehicle, Direction, LaneSection, PathEnd, Radius, RoadClass};

/// The minimum metres across a lane of a ring, where cars sweep wider than on a straight.
const MIN_LANE_WIDTH: f64 = 4.0;
/// The most lanes in a ring.
const MAX_LANES: u8 = 3;
/// The speed limit on a ring, in km/h.
const MAX_SPEED: f64 = 30.0;
/// The minimum radius of the central island, in metres.
const MIN_ISLAND_RADIUS: f64 = 5.0;
/// Metres by which a computed radius grows at a time.
const RADIUS_STEP: f64 = 0.5;
/// How many times its minimum radius a ring grows to keep its entries apart. Closer arms share a junction.
const MAX_GROWTH: f64 = 2.5;
/// The same, to make room for splitter islands.
const MAX_SPLIT_GROWTH: f64 = 3.5;
/// The fewest metres of ring between two junctions with splitter islands, which hold one car.
const MIN_SPLIT_ARC: f64 = 6.0;
/// The fewest metres of road outside such a ring, for an entry, an island and its taper.
const MIN_SPLIT_ARM: f64 = 32.0;
/// The minimum metres of ring between two nodes.
const MIN_NODE_SPACING: f64 = 0.25;
/// Radians short of east within which an entry counts as the first, so that rounding cannot make it the last.
const EAST_TOLERANCE: f64 = 1e-9;

/// The roundabouts that could not be built as declared, by their indexes in the plan's sites.
#[derive(Default)]
pub(in crate::bake) struct RoundaboutFaults {
    /// Those whose ring would cover all their roads.
    pub without_ring: Vec<usize>,
    /// Those with a single entry.
    pub single_entry: Vec<usize>,
    /// Those whose given radius is too small to steer round, or for their entries.
    pub radius_too_small: BTreeMap<usize, LargerRing>,
    /// Those whose entries cannot stop within their given size, each with the metres that they need.
    pub size_too_small: Vec<(usize, f64)>,
}

/// How to give room to a roundabout whose given radius is too small.
#[derive(Clone, Copy)]
pub(in crate::bake) enum LargerRing {
    /// Giving it this radius.
    Radius(f64),
    /// Leaving its radius to be computed, since only then may entries that no ring keeps apart share a junction.
    Computed,
}

/// Replaces each roundabout's node with a ring. That node is left without its site, and without links.
pub(in crate::bake) fn insert_rings(plan: &mut RoadGraph, spec: &BakeSpec) -> RoundaboutFaults {
    let is_roundabout = |node: &GraphNode| {
        node.site.is_some_and(|site| plan.declared_junctions[site].1.junction.control == Control::Roundabout)
    };
    let centres: Vec<usize> =
        (0..plan.nodes.len()).filter(|&node| is_roundabout(&plan.nodes[node])).collect();
    if centres.is_empty() {
        return RoundaboutFaults::default();
    }
    let ends = plan.ends();
    let fitted: Vec<Option<RoundaboutRing>> =
        centres.par_iter().map(|&centre| RoundaboutRing::fit(plan, spec, &ends, centre)).collect();
    let unfit =
        centres.iter().zip(&fitted).filter(|(centre, ring)| ring.is_none() && !ends[**centre].is_empty());
    let without_ring = unfit.filter_map(|(&centre, _)| plan.nodes[centre].site).collect();
    let rings: Vec<RoundaboutRing> = fitted.into_iter().flatten().collect();
    let mut is_covered = vec![false; plan.links.len()];
    for ring in &rings {
        ring.covered.iter().for_each(|&link| is_covered[link] = true);
        plan.nodes[ring.node].site = None;
        ring.insert_into(plan);
    }
    let mut is_covered = is_covered.into_iter();
    plan.links.retain(|_| is_covered.next() != Some(true));
    let single_entry = rings.iter().filter(|ring| ring.entries.len() == 1);
    RoundaboutFaults {
        without_ring,
        single_entry: single_entry.map(|ring| ring.site).collect(),
        radius_too_small: rings.iter().filter_map(|ring| Some((ring.site, ring.larger?))).collect(),
        size_too_small: rings.iter().filter_map(|ring| Some((ring.site, ring.size_needed?))).collect(),
    }
}

/// A roundabout of a certain radius.
struct RoundaboutRing {
    /// The plan's node at its centre.
    node: usize,
    /// Its index in the plan's sites.
    site: usize,
    centre: DVec2,
    radius: f64,
    /// Whether its entries have splitter islands.
    is_split: bool,
    /// The remedy, if its given radius is too small.
    larger: Option<LargerRing>,
    /// The metres from the centre at which its entries stop, if that is beyond its given size.
    size_needed: Option<f64>,
    /// 1 where traffic goes round anticlockwise, and -1 where it goes clockwise.
    turn_sign: f64,
    class: Arc<RoadClass>,
    /// The links that reach the ring, in the order of its traffic.
    entries: Vec<RingEntry>,
    /// The links under the island.
    covered: Vec<usize>,
}

/// A link that reaches a ring.
struct RingEntry {
    end: LinkEnd,
    /// Metres of the link that lie inside the ring.
    cut: f64,
    /// Radians round the ring from east, with its traffic.
    angle: f64,
}

/// How many link ends are too short for their junctions on a ring. Those of arms count before those of the ring.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct ShortLinkCount {
    short_arms: usize,
    short_arcs: usize,
}

impl RoundaboutRing {
    fn fit(plan: &RoadGraph, spec: &BakeSpec, ends: &[LinkEnds], node: usize) -> Option<Self> {
        let keys = &plan.declared_junctions[plan.nodes[node].site?].1.junction;
        let class = Arc::new(ring_class(plan, spec, &ends[node])?);
        let ring = |radius: f64| Self::new(plan, ends, node, radius, -spec.design.drive.kerb_sign(), &class);
        let island_side = spec.design.drive.side_of(Direction::Forward).opposite();
        let steerable = class.template.min_centre_radius(spec.design.at_junction(keys).min_radius);
        let whole_steps = |radius: f64| (radius / RADIUS_STEP).ceil() * RADIUS_STEP;
        let min_radius = whole_steps(steerable.max(MIN_ISLAND_RADIUS + class.template.edge(island_side)));
        let rings_within = |from: f64, growth: f64| {
            let radii = (0..).map(move |step| from + RADIUS_STEP * f64::from(step));
            radii.take_while(move |radius| *radius <= growth * min_radius).map_while(ring)
        };
        let rings = |from: f64| rings_within(from, MAX_GROWTH);
        let roomy = || rings_within(min_radius, MAX_SPLIT_GROWTH);
        let size = keys.size.map(Radius::get);
        // Splitter islands need a larger ring, and are left out where there is no room for one.
        let with_islands = |ring: Self| ring.with_islands(plan, spec, size);
        let split = match (keys.radius, size) {
            _ if keys.splitters == Some(false) => None,
            (Some(radius), _) => {
                ring(radius.get()).filter(|ring| ring.radius >= min_radius).and_then(with_islands)
            }
            (None, Some(size)) => {
                roomy().take_while(|ring| ring.radius < size).filter_map(with_islands).last()
            }
            (None, None) => roomy().take_while(|ring| ring.covered.is_empty()).find_map(with_islands),
        };
        if split.is_some() {
            return split;
        }
        let mut fitted = if let Some(radius) = keys.radius {
            // No ring can be drawn with its inner kerb past the centre. This one is still reported as too tight.
            let given = ring(radius.get().max(class.template.max_kerb()))?;
            let has_room = |ring: &Self| ring.assess(plan, spec).0 == ShortLinkCount::default();
            let is_too_small =
                given.radius < steerable - LENGTH_TOLERANCE || given.assess(plan, spec).0.short_arcs > 0;
            let larger = is_too_small.then(|| {
                let sufficient = rings(whole_steps(given.radius).max(min_radius)).find(has_room);
                sufficient.map_or(LargerRing::Computed, |ring| LargerRing::Radius(ring.radius))
            });
            Self { larger, ..given }
        } else {
            let within = size.and_then(|size| Self::largest_within(rings(min_radius), size, plan, spec));
            within.or_else(|| Self::smallest(rings(min_radius), plan, spec))?
        };
        fitted.size_needed = size.and_then(|size| {
            Some(fitted.assess(plan, spec).1).filter(|&reach| reach > size + LENGTH_TOLERANCE)
        });
        Some(fitted)
    }

    /// The same ring with splitter islands, if it and its roads have room for them, within any given size.
    fn with_islands(self, plan: &RoadGraph, spec: &BakeSpec, size: Option<f64>) -> Option<Self> {
        let links = || self.entries.iter().map(|entry| (&plan.links[entry.end.link], entry));
        let is_wanted = links().any(|(link, entry)| {
            splitters::flare(link, entry.end.side).is_some()
                || lanes_at(link, entry.end.side).median().is_some()
        });
        if !is_wanted || links().any(|(link, entry)| link.line.length() - entry.cut < MIN_SPLIT_ARM) {
            return None;
        }
        let split = Self { is_split: true, ..self };
        let (short_links, reach) = split.assess(plan, spec);
        (short_links == ShortLinkCount::default() && size.is_none_or(|size| reach <= size + LENGTH_TOLERANCE))
            .then_some(split)
    }

    /// Of some growing rings, the first with the fewest short links.
    fn smallest(rings: impl Iterator<Item = Self>, plan: &RoadGraph, spec: &BakeSpec) -> Option<Self> {
        let mut best: Option<(Self, ShortLinkCount)> = None;
        for ring in rings {
            let (short_links, _) = ring.assess(plan, spec);
            if best.as_ref().is_none_or(|(_, fewest)| short_links < *fewest) {
                best = Some((ring, short_links));
            }
            if short_links == ShortLinkCount::default() {
                break;
            }
        }
        best.map(|(ring, _)| ring)
    }

    /// Of some growing rings whose entries stop within a size, the last with the fewest short links.
    fn largest_within(
        rings: impl Iterator<Item = Self>,
        size: f64,
        plan: &RoadGraph,
        spec: &BakeSpec,
    ) -> Option<Self> {
        let assessed =
            rings.take_while(|ring| ring.radius < size).map(|ring| (ring.assess(plan, spec), ring));
        let within = assessed.filter(|((_, reach), _)| *reach <= size + LENGTH_TOLERANCE);
        within.max_by_key(|((short_links, _), _)| Reverse(*short_links)).map(|(_, ring)| ring)
    }

    fn new(
        plan: &RoadGraph,
        ends: &[LinkEnds],
        node: usize,
        radius: f64,
        turn_sign: f64,
        class: &Arc<RoadClass>,
    ) -> Option<Self> {
        let (site, centre) = (plan.nodes[node].site?, plan.nodes[node].at);
        let mut ring = Self {
            node,
            site,
            centre,
            radius,
            is_split: false,
            larger: None,
            size_needed: None,
            turn_sign,
            class: class.clone(),
            entries: vec![],
            covered: vec![],
        };
        let mut inside = vec![node];
        let mut visited = 0;
        while let Some(&node) = inside.get(visited) {
            visited += 1;
            for &end in &ends[node] {
                let far = end.opposite().node(plan);
                let entry = ring.entry(plan, end);
                // A declared junction is never covered by the island; the ring's overlap with it is reported instead.
                if entry.cut < plan.links[end.link].line.length()
                    || (plan.nodes[far].site.is_some() && far != ring.node)
                {
                    ring.entries.push(entry);
                } else {
                    ring.covered.push(end.link);
                    inside.extend((!inside.contains(&far)).then_some(far));
                }
            }
        }
        ring.entries.sort_by(|a, b| a.angle.total_cmp(&b.angle));
        (!ring.entries.is_empty()).then_some(ring)
    }

    fn circle(&self) -> Segment {
        let start = Pose { at: self.centre + DVec2::X * self.radius, direction: DVec2::Y * self.turn_sign };
        Segment { start, length: TAU * self.radius, curvature: self.turn_sign / self.radius }
    }

    /// Where a link first reaches the ring; its far end, if it never does.
    fn entry(&self, plan: &RoadGraph, end: LinkEnd) -> RingEntry {
        let line = &plan.links[end.link].line;
        let line = if end.side == PathEnd::Start { line.clone() } else { line.reversed() };
        let halves = [0.0, 0.5]
            .map(|from| self.circle().slice(from * TAU * self.radius, (from + 0.5) * TAU * self.radius));
        let crossing = line.pieces().find_map(|(start, segment)| {
            let crossings = halves.iter().flat_map(|half| segment.crossings(half));
            crossings.map(|(along, _)| start + along).min_by(f64::total_cmp)
        });
        let cut = crossing.unwrap_or(line.length());
        let out = line.pose_at(cut).at - self.centre;
        RingEntry {
            end,
            cut,
            angle: (self.turn_sign * angle_of(out) + EAST_TOLERANCE).rem_euclid(TAU) - EAST_TOLERANCE,
        }
    }

    /// Builds the ring in a scratch plan and sizes its junctions. Also gives the metres from the centre to the
    /// farthest mouth.
    fn assess(&self, plan: &RoadGraph, spec: &BakeSpec) -> (ShortLinkCount, f64) {
        let mut scratch = RoadGraph {
            declared_junctions: vec![plan.declared_junctions[self.site].clone()],
            ..RoadGraph::default()
        };
        // The first node stands for the far ends of all the arms.
        scratch.nodes.push(GraphNode::new(self.centre, None));
        let copy = |(link, entry): (usize, &RingEntry)| {
            scratch.links.push(Link { nodes: [0; 2], ..plan.links[entry.end.link].clone() });
            RingEntry { end: LinkEnd { link, ..entry.end }, ..*entry }
        };
        let entries = self.entries.iter().enumerate().map(copy).collect();
        Self { site: 0, entries, class: self.class.clone(), covered: Vec::new(), ..*self }
            .insert_into(&mut scratch);
        let (mut short_links, mut reach) = (ShortLinkCount::default(), 0.0_f64);
        for (node, ends) in scratch.ends().iter().enumerate().skip(1) {
            let mut builder = JunctionBuilder::new(&scratch, spec, &[node], ends, Vec::new());
            size::fit(&mut builder);
            for arm in &builder.arms {
                let is_too_short = usize::from(arm.required_trim > arm.max_usable_trim());
                if arm.link.is_ring {
                    let holds_car = 2.0 * arm.required_trim + MIN_SPLIT_ARC <= arm.length;
                    short_links.short_arcs += is_too_short.max(usize::from(self.is_split && !holds_car));
                } else {
                    (short_links.short_arms, reach) =
                        (short_links.short_arms + is_too_short, reach.max(self.radius + arm.required_trim));
                }
            }
        }
        (short_links, reach)
    }

    /// Cuts the arms back to the ring, and adds its nodes and links.
    fn insert_into(&self, plan: &mut RoadGraph) {
        let (first, circle) = (plan.nodes.len(), self.circle());
        let mut stations: Vec<f64> = Vec::new();
        for entry in &self.entries {
            let station = entry.angle * self.radius;
            if stations.last().is_none_or(|last| station - last > MIN_NODE_SPACING) {
                stations.push(station);
                plan.nodes.push(GraphNode::new(circle.pose_at(station).at, Some(self.site)));
            }
            let link = &mut plan.links[entry.end.link];
            cut_back(link, entry, plan.nodes.len() - 1);
            link.flares[entry.end.side as usize] =
                splitters::flare(link, entry.end.side).filter(|_| self.is_split);
        }
        let (name, site) = &plan.declared_junctions[self.site];
        for (number, &station) in stations.iter().enumerate() {
            let next = stations.get(number + 1).copied().unwrap_or(stations[0] + circle.length);
            plan.links.push(Link {
                name: name.clone(),
                class: self.class.clone(),
                section: CrossSection::of(&self.class),
                flares: [None, None],
                line: circle.slice(station, next).into(),
                station: station.max(0.0),
                nodes: [first + number, first + (number + 1) % stations.len()],
                ends: [EndTreatment::Loop, EndTreatment::Loop],
                pins: Vec::new(),
                is_ring: true,
                origin: site.origin.clone(),
            });
        }
    }
}

/// Shortens a link at one end, and moves that end to a node of the ring.
fn cut_back(link: &mut Link, entry: &RingEntry, node: usize) {
    let length = link.line.length();
    let cut = if entry.cut < length - MIN_NODE_SPACING { entry.cut } else { MAX_TRIM_SHARE * length };
    let (from, to) = if entry.end.side == PathEnd::Start { (cut, length) } else { (0.0, length - cut) };
    link.line = link.line.slice(from, to);
    link.section = link.section.slice(from, to);
    link.station += from;
    link.nodes[entry.end.side as usize] = node;
    // A pin under the island moves out to the ring.
    link.pins.iter_mut().for_each(|pin| *pin = Pin { along: pin.along.clamp(from, to) - from, ..*pin });
}

/// The class of a ring: that of its highest-ranking arm, one-way, with as many lanes as its widest entry.
fn ring_class(plan: &RoadGraph, spec: &BakeSpec, ends: &[LinkEnd]) -> Option<RoadClass> {
    let arms =
        || ends.iter().map(|end| (&plan.links[end.link].class, lanes_at(&plan.links[end.link], end.side)));
    let (class, section) =
        arms().max_by(|a, b| a.0.rank.cmp(&b.0.rank).then(a.1.width().total_cmp(&b.1.width())))?;
    let flows = arms()
        .flat_map(|(_, section)| Direction::BOTH.map(|direction| section.general_lanes(direction).len()));
    let lanes = (flows.max()? as u8).clamp(1, MAX_LANES);
    let lane_width =
        Some(section.narrowest_lane()).filter(|width| width.is_finite()).unwrap_or(0.0).max(MIN_LANE_WIDTH);
    let sidewalk = Side::BOTH
        .into_iter()
        .filter_map(|side| section.sidewalk(side))
        .map(|it| it.width)
        .fold(0.0, f64::max);
    Some(RoadClass {
        template: Arc::new(LaneSection::uniform(spec.design.drive, [lanes, 0], lane_width, sidewalk)),
        has_section: false,
        vehicle: DesignVehicle::Car,
        speed: class.speed.min(MAX_SPEED),
        ..RoadClass::clone(class)
    })
}
