//! Issues and statistics.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Milli, Xy, xy};
use crate::bake::{JunctionKind, RemovalReason};
use crate::base::{Code, Issue, Severity};
use crate::grade::Earthworks;
use crate::pipeline::Town;
use crate::recipe::Crossing;
use crate::scene::map::TREE;

/// A fault, with its place and remedy.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Issue")]
pub struct IssueRow<'a> {
    /// Its kind.
    pub code: Code,
    /// Whether it rejects the town.
    pub severity: Severity,
    /// The junction, road, port or district concerned.
    pub subject: &'a str,
    /// Where it is.
    pub at: Xy,
    /// The line to change, as `file:line`.
    pub source: Option<String>,
    /// What is wrong.
    pub message: &'a str,
    /// What to do.
    pub hint: &'a str,
}

impl<'a> IssueRow<'a> {
    /// The row of one of the town's issues.
    pub fn of(issue: &'a Issue, town: &Town) -> Self {
        Self {
            code: issue.code,
            severity: issue.code.severity(),
            subject: &issue.subject,
            at: xy(issue.at),
            source: town.source(issue).map(ToString::to_string),
            message: &issue.message,
            hint: &issue.hint,
        }
    }
}

/// A town in figures. Those of stages that did not run are null.
#[derive(Serialize, JsonSchema)]
pub struct Stats {
    /// Junctions of two or more arms.
    pub junctions: usize,
    /// Stretches of road.
    pub roads: usize,
    /// Metres of road between junction outlines.
    pub road_length: Milli,
    /// Movements kept.
    pub movements: usize,
    /// Candidates removed, by reason.
    pub removed: BTreeMap<RemovalReason, usize>,
    /// Arm pairs with candidates and no movement, banned ones too.
    pub missing: usize,
    /// Cubic metres dug out.
    pub cut_volume: Option<Milli>,
    /// Cubic metres filled in.
    pub fill_volume: Option<Milli>,
    /// Metres of the deepest cut.
    pub max_cut: Option<Milli>,
    /// Metres of the highest fill.
    pub max_fill: Option<Milli>,
    /// The steepest rise along any road.
    pub max_grade: Milli,
    /// Metres of retaining wall.
    pub wall_length: Option<Milli>,
    /// How many bridges there are.
    pub bridges: usize,
    /// How many fords there are.
    pub fords: usize,
    /// How many lots there are.
    pub lots: Option<usize>,
    /// How many buildings there are.
    pub buildings: Option<usize>,
    /// How many trees there are.
    pub trees: Option<usize>,
}

impl Stats {
    /// Counts the town.
    pub fn of(town: &Town) -> Self {
        let Town { network, profile, parcels, ground, props, .. } = town;
        let junctions = network.junctions.iter();
        let earth = |figure: fn(&Earthworks) -> f64| Some(Milli(figure(&ground.as_ref()?.earthworks)));
        let spans = |kind: Crossing| {
            let all = (0..network.roads.len()).flat_map(|road| profile.spans(road.into()));
            all.filter(|span| span.kind == kind).count()
        };
        Self {
            junctions: junctions.clone().filter(|junction| junction.kind == JunctionKind::Junction).count(),
            roads: network.roads_with_lanes().count(),
            road_length: Milli(
                network.roads_with_lanes().map(|road| network.roads[road].line.length()).sum(),
            ),
            movements: junctions.clone().map(|junction| junction.movements.len()).sum(),
            removed: removed_by_reason(town),
            missing: junctions.map(|junction| junction.missing.len()).sum(),
            cut_volume: earth(|earth| earth.cut_volume),
            fill_volume: earth(|earth| earth.fill_volume),
            max_cut: earth(|earth| earth.max_cut),
            max_fill: earth(|earth| earth.max_fill),
            max_grade: Milli(profile.max_grade),
            wall_length: earth(|earth| earth.wall_length),
            bridges: spans(Crossing::Bridge),
            fords: spans(Crossing::Ford),
            lots: parcels.as_ref().map(|parcels| parcels.lots.len()),
            buildings: parcels.as_ref().map(|parcels| parcels.buildings.len()),
            trees: props.as_ref().map(|props| {
                props.iter().filter(|group| &*group.kind == TREE).map(|group| group.points.len()).sum()
            }),
        }
    }
}

fn removed_by_reason(town: &Town) -> BTreeMap<RemovalReason, usize> {
    use RemovalReason::*;
    let mut counts = BTreeMap::from([Banned, BendsBack, LaneDiscipline, TooTight, Crossing].map(|r| (r, 0)));
    for removed in town.network.junctions.iter().flat_map(|junction| &junction.removed) {
        *counts.entry(removed.reason).or_default() += 1;
    }
    counts
}
