//! Gives the arms of declared junctions their turn pockets.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::BakeSpec;
use super::builder::{JunctionBuilder, lanes_at};
use super::movements::has_turn_across;
use super::road::inbound_direction;
use super::shape::size;
use crate::base::{Code, Issue, limits};
use crate::plan::graph::{Flare, LinkEnd, RoadGraph};
use crate::recipe::{LaneKind, Pockets};

/// The fewest metres of a pocket at full width, which hold two cars, and those that it has where there is room.
const USUAL_LENGTH: RangeInclusive<f64> = 12.0..=40.0;

/// Adds the pockets to the plan's links, and gives `pocket_no_room` for each listed arm that cannot have one.
pub(super) fn add(plan: &mut RoadGraph, spec: &BakeSpec) -> Vec<Issue> {
    let wants_pockets = |&node: &usize| {
        plan.nodes[node]
            .site
            .is_some_and(|site| plan.declared_junctions[site].1.junction.pockets != Pockets::default())
    };
    let nodes: Vec<usize> = (0..plan.nodes.len()).filter(wants_pockets).collect();
    if nodes.is_empty() {
        return Vec::new();
    }
    let (ends, mut pockets, mut issues) = (plan.ends(), Vec::new(), Vec::new());
    for node in nodes {
        let mut builder = JunctionBuilder::new(plan, spec, &[node], &ends[node], Vec::new());
        size::fit(&mut builder);
        pockets.extend(of_junction(&builder, &mut issues));
    }
    for (end, pocket) in pockets {
        plan.links[end.link].flares[end.side as usize] = Some(pocket);
    }
    issues
}

fn of_junction(builder: &JunctionBuilder, issues: &mut Vec<Issue>) -> Vec<(LinkEnd, Flare)> {
    let Some((name, site)) = builder.declared.filter(|_| !builder.is_overcrowded()) else {
        return Vec::new();
    };
    let can_have = |index: usize| {
        let arm = &builder.arms[index];
        let lanes = arm.section.driving_lanes(inbound_direction(arm.end.side));
        lanes.last().is_some_and(|lane| lane.kind == LaneKind::Drive)
            && lanes.len() < limits::LANES.into()
            && has_turn_across(builder, index)
    };
    let able: Vec<_> =
        (0..builder.arms.len()).filter(|&index| can_have(index)).map(|index| &builder.arms[index]).collect();
    let listed = if let Pockets::Listed(listed) = &site.junction.pockets { Some(listed) } else { None };
    for wanted in listed.into_iter().flat_map(|listed| listed.keys()) {
        // A name that is no arm at all is reported with those of the other keys.
        if builder.arms.iter().any(|arm| wanted.covers(&arm.name()))
            && !able.iter().any(|arm| wanted.covers(&arm.name()))
        {
            issues.push(Issue {
                code: Code::PocketNoRoom,
                subject: name.to_string(),
                at: builder.at,
                origin: builder.origin(),
                message: format!("`{wanted}` cannot have a pocket at junction `{name}`"),
                hint: format!(
                    "a pocket needs another exit beside a turn across traffic or a U-turn of `min_radius`, and fewer than {} lanes; leave it out",
                    limits::LANES
                ),
            });
        }
    }
    let pockets = able.into_iter().filter_map(|arm| {
        // An arm sorts after its road, so its own length wins.
        let length = match listed {
            Some(listed) => {
                let metres = listed.iter().rev().find(|(wanted, _)| wanted.covers(&arm.name()))?.1.get();
                metres..=metres
            }
            None => USUAL_LENGTH,
        };
        let lanes = Arc::new(lanes_at(arm.link, arm.end.side).with_pocket(inbound_direction(arm.end.side)));
        Some((arm.end, Flare { lanes, length, pocket_of: Some(builder.origin()) }))
    });
    pockets.collect()
}
