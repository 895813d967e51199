//! Generates a district's streets.
//!
//! The existing roads are copied into a draft network. A planned layout adds streets along its guide lines, more
//! streets branch from those already there, and separate components are connected. Each street is first a candidate,
//! checked against the angles, spacings and grades that the bake and the grading need. Last, the result is pruned
//! and named, and then fitted to what is frozen or reserved.

mod approach;
mod branch_points;
mod candidate;
mod centre;
mod connect;
mod context;
mod coverage;
mod draft;
mod existing;
mod fitting;
mod ground;
mod grow;
mod guides;
mod layouts;
mod roundabouts;
mod spec;
mod square_streets;
mod street_graph;
mod stubs;
#[cfg(test)]
pub(crate) mod tests;
mod through_lines;
mod through_streets;
mod trace;
mod ways;

use std::collections::{BTreeMap, BTreeSet};

pub use centre::{rounded_middle, rounded_radius};
pub use fitting::{FAULT_REACH, FittingSpec, LayoutFault, fit};
use glam::DVec2;
pub use layouts::lot_style;
pub use spec::DistrictSpec;

use super::Way;
use super::design_rules::STREET_CLEARANCE;
use super::graph::JunctionDecl;
use crate::base::{Cancel, Issue, Name, Result};
use crate::land::Land;
use context::DistrictContext;
use draft::DraftNetwork;
use existing::{ExistingEnds, ExistingNetwork};
use grow::StreetGrowth;
use layouts::MainStreets;
use street_graph::StreetGraph;

/// The roads and junctions that exist before a district, within its reach.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DistrictSurroundings {
    /// Roads, and the streets of other districts.
    pub ways: Vec<Way>,
    /// Declared junctions, and the roundabouts of other districts.
    pub junctions: BTreeMap<Name, JunctionDecl>,
    /// The districts that found no road to join.
    pub unconnected: BTreeSet<Name>,
}

/// The centre of a district, from which the density of its lots falls off.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DistrictCentre {
    /// Where the buildings are densest.
    pub centre: DVec2,
    /// The unit vector along its main axis.
    pub axis: DVec2,
    /// A point in each block that is to have a square.
    pub squares: Vec<DVec2>,
}

/// What a district adds to the town.
#[derive(Debug, Default)]
pub struct DistrictStreets {
    /// Its streets.
    pub ways: Vec<Way>,
    /// Its roundabouts.
    pub declared_junctions: BTreeMap<Name, JunctionDecl>,
    /// The ends of its streets that meet nothing.
    pub dead_ends: Vec<DVec2>,
    /// Its centre and squares.
    pub centre: DistrictCentre,
    /// Whether it is joined to a road that was there before it.
    pub is_joined: bool,
    /// What the user should know.
    pub issues: Vec<Issue>,
}

impl DistrictStreets {
    fn length(&self) -> f64 {
        self.ways.iter().map(|way| way.line.length()).sum()
    }
}

/// Generates the district's streets.
pub fn lay_out(
    spec: &DistrictSpec,
    land: &Land,
    surroundings: &DistrictSurroundings,
    cancel: &Cancel,
) -> Result<DistrictStreets> {
    /// How many other seeds are tried when the first cannot reach the road that touches the area.
    const REROLLS: u64 = 6;
    let first = generate(spec, land, surroundings, cancel)?;
    let has_road =
        || !surroundings.split(&DistrictContext::new(spec, land, &surroundings.ways)).0.ways.is_empty();
    if first.is_joined || first.ways.is_empty() || !has_road() {
        return Ok(first);
    }
    for reroll in 0..REROLLS {
        let mut rerolled = spec.clone();
        rerolled.seed = spec.seed.of("reroll").nth(reroll);
        let streets = generate(&rerolled, land, surroundings, cancel)?;
        // A few streets beside the road count as joined too, so the new attempt must also be of a similar size.
        if streets.is_joined && streets.length() > first.length() / 2.0 {
            return Ok(streets);
        }
    }
    Ok(first)
}

/// One attempt, from the spec's seed.
fn generate(
    spec: &DistrictSpec,
    land: &Land,
    surroundings: &DistrictSurroundings,
    cancel: &Cancel,
) -> Result<DistrictStreets> {
    let context = DistrictContext::new(spec, land, &surroundings.ways);
    let mut draft = DraftNetwork::new(spec.design, spec.block.max_element());
    let (near, far) = surroundings.split(&context);
    let mut existing = ExistingNetwork::default();
    let ExistingEnds { dead_ends: mut loose_ends, ports, .. } = existing.add(&mut draft, &context, &near)?;
    loose_ends.extend(ports.into_iter().map(|port| stubs::extend_port(&context, &mut draft, port)));
    if !context.has_inner_ring() {
        guides::add_streets(
            &context,
            &mut draft,
            square_streets::guide_lines(&context),
            STREET_CLEARANCE,
            cancel,
        )?;
    }
    match &context.rules.main_streets {
        MainStreets::Planned(lines) => {
            guides::add_streets(
                &context,
                &mut draft,
                lines(&context),
                guides::layout_clearance(&context),
                cancel,
            )?;
            stubs::extend_corners(&context, &mut draft);
        }
        MainStreets::Through(pattern) => {
            loose_ends.extend(through_streets::add(&context, &mut draft, pattern, cancel)?)
        }
    }
    let probes = coverage::probes(&context);
    StreetGrowth::new(&context, &mut draft).grow(&loose_ends, &probes, cancel)?;
    // Roads that do not touch the area are added only now, so that editing them can change only a connecting street.
    let unconnected = existing.add(&mut draft, &context, &far)?.unconnected;
    connect::connect_components(&context, &mut draft, &unconnected);

    let mut graph = StreetGraph::new(&context, &draft);
    if context.rules.is_planned() {
        graph.remove_random_links();
    }
    graph.trim_dead_ends(|_| false);
    let is_joined = graph.keep_connected(!near.ways.is_empty(), |_| 0.0);
    Ok(DistrictStreets {
        ways: ways::assemble(&graph, &spec.origin),
        declared_junctions: roundabouts::choose(&context, &graph),
        dead_ends: graph.dead_ends(),
        centre: context.district_centre(),
        is_joined,
        issues: coverage::warning(&context, &graph, &probes).into_iter().collect(),
    })
}
