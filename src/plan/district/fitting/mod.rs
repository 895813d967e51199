//! Fits a district's streets to what outranks them.
//!
//! Streets are generated without regard to placed buildings, reserved areas, frozen streets or earlier faults, so that
//! none of those can move a street far away. Here the frozen streets take the place of the generated ones, ends that
//! have lost their road reach for it, whatever is in the way is cut out, and the cuts are mended.

mod clearance;
mod combine;
mod faults;
mod joint_network;
mod loose_ends;
mod mend;
mod obstruction;
mod spec;
mod stretches;

use std::collections::BTreeMap;

use glam::DVec2;

use self::clearance::RoadClearance;
use self::combine::FrozenPlots;
pub use self::faults::{FAULT_REACH, LayoutFault};
use self::joint_network::JointNetwork;
use self::obstruction::{CutStreets, Obstructions};
pub use self::spec::FittingSpec;
use self::stretches::StreetStretches;
use super::context::DistrictContext;
use super::{DistrictSpec, DistrictStreets, DistrictSurroundings};
use crate::base::geometry::PointSet;
use crate::base::{Cancel, Name, Result};
use crate::land::Land;
use crate::plan::displaced::{Displacement, DisplacementCause, warnings};
use crate::plan::graph::JunctionDecl;
use crate::plan::{ReservedGround, Way, way_parts};
use crate::recipe::lock::FrozenCells;

/// What holds for every step of fitting one district.
struct FittingSite<'a> {
    context: DistrictContext<'a>,
    spec: &'a FittingSpec,
    /// The earlier roads, with the frozen streets of later districts.
    surroundings: DistrictSurroundings,
    reserved: ReservedGround,
    /// Where no new street goes.
    frozen_ground: FrozenCells,
    frozen: StreetStretches,
    plots: FrozenPlots<'a>,
    /// For each rejected layout, its faults.
    faults: &'a [Vec<LayoutFault>],
}

/// The district's streets and roundabouts, as they pass from step to step.
struct FittedStreets {
    ways: Vec<Way>,
    roundabouts: BTreeMap<Name, JunctionDecl>,
    /// The ends that are meant to meet nothing. Any other that does is loose, and has to be mended.
    dead_ends: PointSet,
    /// Where frozen streets were cut or lost their road, and why.
    causes: Vec<(DVec2, DisplacementCause)>,
}

/// The district's final streets. `generated` is `None` if all its ground is frozen.
pub fn fit(
    (district, spec): (&DistrictSpec, &FittingSpec),
    generated: Option<&DistrictStreets>,
    land: &Land,
    surroundings: &DistrictSurroundings,
    faults: &[Vec<LayoutFault>],
    cancel: &Cancel,
) -> Result<DistrictStreets> {
    let reserved = ReservedGround::new(spec.reservations.clone());
    let mut site = FittingSite {
        context: DistrictContext::new(district, land, &surroundings.ways),
        spec,
        surroundings: surroundings.clone(),
        frozen_ground: spec.frozen_ground(land, &reserved),
        reserved,
        frozen: spec.frozen_ways.iter().map(|way| (&way.name, way.stations())).collect(),
        plots: FrozenPlots::new(spec),
        faults,
    };
    site.surroundings.ways.extend_from_slice(&spec.later_ways);

    let mut streets = combine::frozen_and_generated(&site, generated);
    let mut displaced = obstruction::clear_roundabouts(&site, &mut streets);
    let mut network = JointNetwork::new(&site, &streets)?;
    let cores: Vec<_> = streets.ways.iter().map(Way::stations).collect();
    let has_loose_ends = loose_ends::extend(&site, &network, &mut streets);
    if has_loose_ends {
        network = JointNetwork::new(&site, &streets)?;
    }
    cancel.check()?;
    let clearance = RoadClearance::new(&site, &network, &streets.ways, &cores);
    let cut = Obstructions { site: &site, network: &network, clearance }.cut(&streets);
    let was_cut = cut.is_some();
    if let Some(CutStreets { parts, causes }) = cut {
        streets.ways = parts;
        streets.causes.extend(causes);
    }
    let centre = spec.frozen.as_ref().and_then(|frozen| frozen.centre);
    let mut is_joined = generated.map_or(centre.is_some_and(|it| it.is_joined), |streets| streets.is_joined);
    let mut dead_ends = streets.dead_ends.points().to_vec();
    if has_loose_ends || was_cut || network.has_bare_roundabout(&streets) {
        let mended = mend::streets(&site, &mut streets)?;
        displaced.extend(mended.displaced);
        (is_joined, dead_ends) = (mended.is_joined, mended.dead_ends);
    }
    way_parts::restore(&mut streets.ways, &spec.frozen_ways);
    way_parts::restore(&mut streets.ways, generated.map_or(&[], |generated| &generated.ways));

    let mut issues = generated.map_or(Vec::new(), |generated| generated.issues.clone());
    issues.extend(warnings(&district.origin.declaration, displaced));
    let centre = site.context.district_centre();
    Ok(DistrictStreets {
        ways: streets.ways,
        declared_junctions: streets.roundabouts,
        dead_ends,
        centre,
        is_joined,
        issues,
    })
}

impl FittingSite<'_> {
    /// The report of a roundabout that went, if it was frozen.
    fn displaced_roundabout(&self, name: &Name, cause: DisplacementCause) -> Option<Displacement> {
        let at = *self.spec.frozen.as_ref()?.roundabouts.get(name)?;
        Some(Displacement { what: "roundabout", id: name.to_string(), at, cause })
    }
}
