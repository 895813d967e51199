//! From the road graph to the [`Network`]: junction sizes, lanes, movements, control, markings and validation, all in
//! 2D.

mod assemble;
mod builder;
pub mod control;
mod crosswalks;
pub mod drive;
mod faults;
mod indexes;
mod junction;
mod lanes;
mod markings;
mod median;
mod movements;
mod network;
mod paving;
mod pockets;
pub mod query;
mod road;
mod selectors;
mod shape;
mod splitters;
pub mod statistics;
mod surface;
mod tapers;
#[cfg(test)]
mod tests;
mod vehicle;
mod walkways;

use std::collections::BTreeMap;

use glam::DVec2;
use rayon::prelude::*;

pub use self::crosswalks::Crosswalk;
pub use self::indexes::{ArmIndex, JunctionIndex, LaneIndex, MovementIndex, RoadIndex};
pub use self::junction::{
    Arm, BakedJunction, JunctionKind, MissingMovement, Movement, MovementControl, RemovalReason,
    RemovedMovement, SignalPhase, Turn,
};
pub use self::markings::{
    LINE_WIDTH, LaneArrow, LaneBorder, LaneLine, LineStyle, PaintedRect, ParkingBay, RoadMarkings, StopLine,
    StopLineKind, lane_borders,
};
pub use self::network::Network;
pub use self::road::{BakedRoad, Lane};
pub use self::surface::{CornerSidewalk, JunctionSurface};
pub use self::walkways::{WalkLabel, WalkNode, Walkway, WalkwayKind, walking_strip};
pub use crate::recipe::Direction;

use self::builder::JunctionBuilder;
use self::movements::TurnRestrictions;
use self::paving::{PavingIndex, PavingOverlap};
use self::shape::cluster::SizedClusters;
use self::shape::outline::EarlierOutlines;
use self::shape::repair::OverlapRepairs;
use self::shape::ring::RoundaboutFaults;
use self::shape::turnaround::{self, TurningLoop};
use self::shape::{cluster, repair, ring, size};
use crate::base::geometry::Bounds;
use crate::base::{Issue, Name};
use crate::plan::DesignRules;
use crate::plan::graph::RoadGraph;
use crate::recipe::{self, PathEnd, Recipe, Selector};

/// How many times a network with overlaps is drafted again, with larger or merged junctions, before they are
/// reported.
const MAX_REPAIR_ROUNDS: usize = 4;

/// The part of a recipe that decides the bake, beside the plan.
#[derive(Clone, Debug, PartialEq)]
pub struct BakeSpec {
    /// The limits that every road and movement keeps to.
    pub design: DesignRules,
    /// The movements to remove, by the name of each ban.
    pub bans: BTreeMap<Name, Selector>,
    /// The movements to keep whatever the rules say, by the name of each `town.force` declaration.
    pub forces: BTreeMap<Name, Selector>,
}

impl BakeSpec {
    /// Picks it out of a recipe.
    pub fn of(recipe: &Recipe) -> Self {
        Self { design: DesignRules::of(recipe), bans: recipe.bans.clone(), forces: recipe.forces.clone() }
    }
}

/// Bakes the plan: turns roundabouts into rings, sizes the junctions, selects their movements, repairs overlaps, adds
/// turning loops, assigns control and reports what is still wrong.
pub fn bake(mut plan: RoadGraph, spec: &BakeSpec) -> Network {
    let roundabouts = ring::insert_rings(&mut plan, spec);
    let mut issues = faults::roundabouts(&plan, &roundabouts);
    tapers::snap_to_junctions(&mut plan);
    issues.extend(pockets::add(&mut plan, spec));
    let draft = loop {
        let draft = NetworkDraft::repaired(&plan, spec, &roundabouts);
        let cramped = splitters::without_room(&draft.network, &draft.builders);
        if cramped.is_empty() {
            break draft;
        }
        drop(draft);
        cramped.into_iter().for_each(|end| plan.links[end.link].flares[end.side as usize] = None);
    };
    let NetworkDraft { mut network, mut builders, restrictions, mut paving, overlaps } = draft;
    issues.append(&mut network.issues);
    issues.extend(faults::overlaps(&network, &builders, &overlaps));
    add_turning_loops(&mut network, &mut builders, &mut paving, plan.world);
    issues.extend(faults::roads(&network, &plan, &builders, spec));
    issues.extend(faults::tapers(&network, &builders));
    issues.extend(assign_control(&mut network, &builders, &restrictions));
    issues.extend(query::split_issues(&network));
    Network { issues, ..network }
}

/// A network whose junctions have movements and outlines, but which has no turning loops or control yet.
struct NetworkDraft<'a> {
    network: Network,
    /// One for each junction.
    builders: Vec<JunctionBuilder<'a>>,
    /// One for each junction.
    restrictions: Vec<TurnRestrictions>,
    paving: PavingIndex,
    overlaps: Vec<PavingOverlap>,
}

impl<'a> NetworkDraft<'a> {
    /// The draft that is left when its overlaps have been repaired as far as they can be.
    fn repaired(plan: &'a RoadGraph, spec: &'a BakeSpec, roundabouts: &RoundaboutFaults) -> Self {
        let (mut repairs, clusters) = (OverlapRepairs::default(), SizedClusters::default());
        let mut draft = Self::of(plan, spec, roundabouts, &repairs, &clusters, &EarlierOutlines::default());
        for _ in 0..MAX_REPAIR_ROUNDS {
            if !repairs.add_for(&draft.network, &draft.builders, &draft.overlaps) {
                break;
            }
            let earlier = EarlierOutlines::new(&draft.builders, &draft.network.junctions);
            draft = Self::of(plan, spec, roundabouts, &repairs, &clusters, &earlier);
        }
        draft
    }

    fn of(
        plan: &'a RoadGraph,
        spec: &'a BakeSpec,
        roundabouts: &RoundaboutFaults,
        repairs: &OverlapRepairs,
        clusters: &SizedClusters<'a>,
        earlier: &EarlierOutlines,
    ) -> Self {
        let mut builders = cluster::merge_nodes(plan, spec, repairs, clusters);
        for builder in &mut builders {
            builder.larger_ring =
                builder.site.and_then(|site| roundabouts.radius_too_small.get(&site).copied());
        }
        let unreached = builders.extract_if(.., |builder| builder.arms.is_empty());
        let issues = unreached.flat_map(|builder| faults::without_arms(&builder)).collect();
        let mut network = Network { issues, ..assemble::skeleton(plan, &mut builders, spec) };
        repair::sketch_if_tangled(&network, &mut builders);
        add_movements(
            &mut network,
            &builders,
            &vec![TurnRestrictions::default(); builders.len()],
            earlier,
            |_| true,
        );
        // A selector may name a junction by its id or by a point in it, so it can only be read on a baked network.
        let (restrictions, unmatched) = selectors::resolve(&network, &builders, spec);
        network.issues.extend(unmatched);
        apply_restrictions(&mut network, &mut builders, &restrictions, earlier);
        let paving = PavingIndex::of(&network);
        Self { overlaps: paving.overlaps(&network), network, builders, restrictions, paving }
    }
}

/// Gives movements and an outline to the junctions of two or more arms whose restrictions are `chosen`.
fn add_movements(
    network: &mut Network,
    builders: &[JunctionBuilder],
    restrictions: &[TurnRestrictions],
    earlier: &EarlierOutlines,
    chosen: impl Fn(&TurnRestrictions) -> bool + Sync,
) {
    (network.junctions.par_iter_mut().zip(builders).zip(restrictions))
        .filter(|((junction, _), restrictions)| {
            junction.kind == JunctionKind::Junction && chosen(restrictions)
        })
        .for_each(|((junction, builder), restrictions)| {
            assemble::add_movements(junction, builder, restrictions, earlier)
        });
}

/// Bakes the junctions with bans or forces again. They grow if the turns now wanted need it, and never shrink.
fn apply_restrictions(
    network: &mut Network,
    builders: &mut [JunctionBuilder],
    restrictions: &[TurnRestrictions],
    earlier: &EarlierOutlines,
) {
    let is_applied =
        |restrictions: &TurnRestrictions| !restrictions.is_empty() && !restrictions.is_over_limit();
    for junction in (0..builders.len()).filter(|&junction| is_applied(&restrictions[junction])) {
        if builders[junction].given_size().is_none() {
            size::grow(&mut builders[junction], &restrictions[junction]);
            assemble::retrim(network, builders, junction.into());
        }
    }
    add_movements(network, builders, restrictions, earlier, is_applied);
}

/// Gives each turnaround a turning loop, where one fits beside all that is paved already.
fn add_turning_loops(
    network: &mut Network,
    builders: &mut [JunctionBuilder],
    paving: &mut PavingIndex,
    world: DVec2,
) {
    let world = Bounds { min: DVec2::ZERO, max: world };
    // The index keeps each road as it was before the loop at either end shortened it.
    let lengths: Vec<f64> = network.roads.iter().map(|road| road.line.length()).collect();
    for index in (0..builders.len()).map(JunctionIndex::from) {
        if network.junctions[index].kind != JunctionKind::Turnaround {
            continue;
        }
        let (builder, arm) = (&builders[index.get()], &builders[index.get()].arms[0]);
        let has_room = |outline: &[DVec2], trim: f64| {
            let (taken, length) = (trim - arm.trim, lengths[arm.road]);
            let remaining =
                if arm.end.side == PathEnd::Start { [taken, length] } else { [0.0, length - taken] };
            outline.iter().all(|&corner| world.contains(corner))
                && paving.is_free(network, outline, arm.road.into(), remaining)
        };
        let Some(TurningLoop { trim, attempt, outline, connectors }) = turnaround::fit(builder, has_room)
        else {
            network.junctions[index].outline = turnaround::square_end(arm);
            continue;
        };
        let movement = |(pair, line)| movements::movement(builder, pair, Turn::UTurn, line, attempt);
        let movements = connectors.into_iter().map(movement).collect();
        (network.junctions[index].outline, network.junctions[index].movements) = (outline, movements);
        builders[index.get()].arms[0].trim = trim;
        assemble::retrim(network, builders, index);
        paving.add(network, index);
    }
}

/// Assigns control and right of way at every junction, and reports each one's faults.
fn assign_control(
    network: &mut Network,
    builders: &[JunctionBuilder],
    restrictions: &[TurnRestrictions],
) -> Vec<Issue> {
    let Network { drive, junctions, roads, lanes, .. } = network;
    let context = control::ControlContext { drive: *drive, roads, lanes };
    let of_junction =
        |((junction, builder), restrictions): ((&mut BakedJunction, &JunctionBuilder), &TurnRestrictions)| {
            let mut issues = faults::junction(junction, builder, restrictions, lanes);
            issues.extend(median::unmatched(builder));
            issues.extend(control::assign(junction, builder.keys(), context));
            issues
        };
    let mut issues: Vec<Issue> =
        junctions.par_iter_mut().zip(builders).zip(restrictions).flat_map_iter(of_junction).collect();
    control::coordinate(
        junctions,
        |index| builders[index].keys().is_none_or(|keys| keys.phases.is_empty()),
        context,
    );
    let mut rings: BTreeMap<&Name, (&recipe::Junction, Vec<&BakedJunction>)> = BTreeMap::new();
    for (junction, builder) in junctions.iter().zip(builders) {
        if let Some((group, keys)) = junction.group.as_ref().zip(builder.keys()) {
            rings.entry(group).or_insert((keys, Vec::new())).1.push(junction);
        }
    }
    issues.extend(rings.values().flat_map(|(keys, members)| control::unmatched(members, keys)));
    issues
}
