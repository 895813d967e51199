//! Connects the parts that a cut has left apart, and gives each loose end room for a turning loop.

use glam::DVec2;

use super::joint_network::MIN_ROUNDABOUT_ARMS;
use super::stretches::StreetStretches;
use super::{FittedStreets, FittingSite};
use crate::base::Result;
use crate::base::geometry::{Bounds, PointSet, Segment, polygon};
use crate::plan::displaced::{Displacement, DisplacementCause};
use crate::plan::district::draft::DraftNetwork;
use crate::plan::district::existing::ExistingNetwork;
use crate::plan::district::street_graph::{StreetGraph, StreetLink};
use crate::plan::district::{connect, ways};
use crate::plan::graph::CAPTURE_DISTANCE;
use crate::plan::way_parts::WaySample;

/// Metres from a cut in a frozen street within which a frozen building may have to make way for the mend.
const MEND_REACH: f64 = 40.0;
/// Metres between the discs that stand for the edge of reserved ground, and their radius.
const EDGE_DISC_SPACING: f64 = 6.0;
const EDGE_DISC_RADIUS: f64 = 0.5;
/// The radius of the disc that keeps new streets from a fault.
const FAULT_RADIUS: f64 = 3.0;
/// Metres from a street that went within which the cause of a cut is taken for its own.
const CAUSE_REACH: f64 = 30.0;

/// What mending found.
pub(super) struct MendedStreets {
    pub is_joined: bool,
    pub dead_ends: Vec<DVec2>,
    pub displaced: Vec<Displacement>,
}

pub(super) fn streets(site: &FittingSite, streets: &mut FittedStreets) -> Result<MendedStreets> {
    let (context, district) = (&site.context, site.context.spec);
    let mut draft = DraftNetwork::new(district.design, district.block.max_element());
    let mut surroundings = site.surroundings.clone();
    surroundings.junctions.extend(streets.roundabouts.clone());
    let unconnected =
        ExistingNetwork::default().add_with(&mut draft, context, &surroundings, &streets.ways)?.unconnected;
    reserve_obstacles(site, streets, &mut draft);
    connect::connect_components(context, &mut draft, &unconnected);

    let mut graph = StreetGraph::new(context, &draft);
    graph.trim_dead_ends(|tip| streets.dead_ends.contains(tip));
    let stations = |link: &StreetLink| link.station..link.station + link.line.length();
    let has_road = !site.surroundings.split(context).0.ways.is_empty();
    let is_joined = graph.keep_connected(has_road, |link| {
        site.frozen.shared_length(&draft.roads[link.road].name, &stations(link))
    });

    let kept: StreetStretches =
        graph.kept().map(|(_, link)| (&draft.roads[link.road].name, stations(link))).collect();
    let mut displaced = displaced_streets(site, &kept, &streets.causes);
    streets.roundabouts.retain(|name, roundabout| {
        let node = draft.node_at(roundabout.junction.at.xy, CAPTURE_DISTANCE);
        let is_kept = node.is_some_and(|node| graph.degree(node) >= MIN_ROUNDABOUT_ARMS);
        displaced.extend(site.displaced_roundabout(name, DisplacementCause::NoStreet).filter(|_| !is_kept));
        is_kept
    });
    streets.ways = ways::assemble(&graph, &district.origin);
    Ok(MendedStreets { is_joined, dead_ends: graph.dead_ends(), displaced })
}

/// Keeps connections and turning loops off reserved ground, faults, dead ends and frozen buildings.
fn reserve_obstacles(site: &FittingSite, streets: &FittedStreets, draft: &mut DraftNetwork) {
    let reach = site.context.spec.reach();
    for (from, to) in
        site.spec.reservations.iter().flat_map(|reservation| polygon::edges(&reservation.outline))
    {
        let edge = Segment::line(from, to);
        let points = edge.steps((edge.length / EDGE_DISC_SPACING).ceil() as usize).map(|(_, pose)| pose.at);
        points.filter(|&at| reach.contains(at)).for_each(|at| draft.reserve(at, EDGE_DISC_RADIUS));
    }
    site.faults.iter().flatten().for_each(|fault| draft.reserve(fault.at, FAULT_RADIUS));
    for way in &streets.ways {
        let radius = draft.design.turning_loop_radius(&way.class.template);
        let tips = way.tips().into_iter().filter(|tip| streets.dead_ends.contains(tip.at));
        tips.for_each(|tip| draft.reserve(tip.at, radius));
    }
    let cuts = PointSet::new(streets.causes.iter().map(|(at, _)| *at).collect());
    for building in site.spec.frozen_plots.iter().flat_map(|frozen| frozen.buildings.values()) {
        if !building.outline.iter().any(|&corner| cuts.has_within(corner, MEND_REACH)) {
            let centre = Bounds::of(building.outline.iter().copied()).centre();
            draft.reserve(
                centre,
                building.outline.iter().map(|corner| corner.distance(centre)).fold(0.0, f64::max),
            );
        }
    }
}

/// Each run of a frozen street that is no longer there.
fn displaced_streets(
    site: &FittingSite,
    kept: &StreetStretches,
    causes: &[(DVec2, DisplacementCause)],
) -> Vec<Displacement> {
    let mut displaced = Vec::new();
    for way in &site.spec.frozen_ways {
        let samples: Vec<(WaySample, bool)> =
            way.samples().map(|sample| (sample, kept.contains(&way.name, sample.station()))).collect();
        for run in samples.chunk_by(|a, b| a.1 == b.1).filter(|run| !run[0].1) {
            let distance = |at: DVec2| {
                run.iter().map(|(sample, _)| sample.pose.at.distance(at)).fold(f64::INFINITY, f64::min)
            };
            let bounds = Bounds::of(run.iter().map(|(sample, _)| sample.pose.at)).grown(CAUSE_REACH);
            let near = causes
                .iter()
                .filter(|(at, _)| bounds.contains(*at))
                .map(|(at, cause)| (distance(*at), cause));
            let nearest = near.filter(|near| near.0 <= CAUSE_REACH).min_by(|a, b| a.0.total_cmp(&b.0));
            let (at, cause) = (
                run[run.len() / 2].0.pose.at,
                nearest.map_or(DisplacementCause::NoStreet, |near| near.1.clone()),
            );
            displaced.push(Displacement { what: "street section", id: way.name.to_string(), at, cause });
        }
    }
    displaced
}
