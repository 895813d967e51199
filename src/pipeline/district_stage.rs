//! Generates each district's streets, fits them to what outranks them, and tells each the faults that it caused.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec2;

use super::Job;
use super::memo::{ByIdentity, MemosByName};
use super::planned_roads::PlannedRoads;
use crate::bake::Network;
use crate::base::{Code, DeclarationId, Issue, Kind, Name, Result, text};
use crate::land::Land;
use crate::plan::displaced::DisplacementCause;
use crate::plan::district::{
    self, DistrictSpec, DistrictStreets, DistrictSurroundings, FittingSpec, LayoutFault,
};
use crate::plan::{Reservation, ReservedGround, Way};
use crate::recipe::Recipe;

/// What decides one district, beside the land and the roads round it.
#[derive(Clone, PartialEq)]
pub(super) struct PlannedDistrict {
    spec: DistrictSpec,
    fitting: FittingSpec,
    /// For each rejected layout, its faults.
    faults: Vec<Vec<LayoutFault>>,
}

/// The remembered streets of each district, before and after they are fitted.
#[derive(Default)]
pub(super) struct DistrictStage {
    generated: MemosByName<(DistrictSpec, ByIdentity<Land>, DistrictSurroundings), DistrictStreets>,
    fitted: MemosByName<(PlannedDistrict, ByIdentity<Land>, DistrictSurroundings), DistrictStreets>,
}

impl DistrictStage {
    pub fn run(
        &self,
        districts: &[PlannedDistrict],
        land: &Arc<Land>,
        job: &Job,
        planned: &mut PlannedRoads,
    ) -> Result<()> {
        let is_declared = |name: &Name| districts.iter().any(|district| district.spec.name == *name);
        self.generated.retain(is_declared);
        self.fitted.retain(is_declared);
        let mut unconnected = BTreeSet::new();
        for district in districts {
            let streets =
                self.lay_out(district, land, job, surroundings(planned, &district.spec, &unconnected))?;
            planned.ways.extend_from_slice(&streets.ways);
            planned.declared_junctions.extend(streets.declared_junctions.clone());
            planned.issues.extend_from_slice(&streets.issues);
            if !streets.is_joined {
                unconnected.insert(district.spec.name.clone());
            }
            planned.generated.districts.insert(district.spec.name.clone(), streets);
        }
        Ok(())
    }

    fn lay_out(
        &self,
        district: &PlannedDistrict,
        land: &Arc<Land>,
        job: &Job,
        around: DistrictSurroundings,
    ) -> Result<Arc<DistrictStreets>> {
        let PlannedDistrict { spec, fitting, faults } = district;
        let generate = |around: DistrictSurroundings| {
            let inputs = (spec.clone(), ByIdentity::new(land), around);
            self.generated.of(&spec.name).run(
                job,
                &format!("district {}", spec.name),
                inputs,
                |(_, _, around)| district::lay_out(spec, land, around, &job.cancel),
            )
        };
        if fitting.is_empty() && faults.is_empty() {
            return generate(around);
        }
        let generated = (!fitting.covers(spec, land)).then(|| generate(around.clone())).transpose()?;
        let inputs = (district.clone(), ByIdentity::new(land), around);
        self.fitted.of(&spec.name).run(job, &format!("fit {}", spec.name), inputs, |(_, _, around)| {
            district::fit((spec, fitting), generated.as_deref(), land, around, faults, &job.cancel)
        })
    }
}

/// The part of the planned roads that can affect a district.
fn surroundings(
    planned: &PlannedRoads,
    spec: &DistrictSpec,
    unconnected: &BTreeSet<Name>,
) -> DistrictSurroundings {
    let reach = spec.reach();
    let ways: Vec<Way> =
        planned.ways.iter().filter(|way| way.line.bounds().overlaps(reach)).cloned().collect();
    let junctions = planned.declared_junctions.iter().filter(|(_, site)| reach.contains(site.junction.at.xy));
    let is_near = |name: &&Name| ways.iter().any(|way| way.origin.district() == Some(*name));
    DistrictSurroundings {
        junctions: junctions.map(|(name, site)| (name.clone(), site.clone())).collect(),
        unconnected: unconnected.iter().filter(is_near).cloned().collect(),
        ways,
    }
}

impl PlannedDistrict {
    /// The districts of a recipe, in the order in which they are laid out.
    pub fn all(recipe: &Recipe, reservations: &[Reservation]) -> Result<Vec<Self>> {
        let specs = recipe.districts.iter().map(|(name, district)| DistrictSpec::of(name, district, recipe));
        let specs: Vec<DistrictSpec> = specs.collect::<Result<_>>()?;
        let fittings = FittingSpec::all(&specs, recipe, &ReservedGround::new(reservations.to_vec()));
        Ok(specs
            .into_iter()
            .zip(fittings)
            .map(|(spec, fitting)| Self { spec, fitting, faults: Vec::new() })
            .collect())
    }

    /// Records the errors near its streets, and where its paving is on reserved ground. False if there are none.
    pub fn blame(
        &mut self,
        network: &Network,
        errors: &[&Issue],
        trespasses: &[(&DeclarationId, LayoutFault)],
    ) -> bool {
        let own = Kind::District.named(&self.spec.name);
        let roads = || network.roads.iter().filter(|road| road.origin.declaration == own);
        let is_near = |at: DVec2| roads().any(|road| road.line.project(at).distance < district::FAULT_REACH);
        let caused = errors.iter().filter(|issue| issue.origin == own || is_near(issue.at));
        let caused = caused.map(|issue| LayoutFault { at: issue.at, cause: DisplacementCause::Fault });
        let trespasses = trespasses.iter().filter(|(origin, _)| **origin == own);
        let faults: Vec<LayoutFault> = caused.chain(trespasses.map(|(_, fault)| fault.clone())).collect();
        let is_blamed = !faults.is_empty();
        self.faults.extend(is_blamed.then_some(faults));
        is_blamed
    }

    /// The warning that the bake rejected its streets. What a frozen district loses is reported as displaced.
    pub fn relaid_warning(&self) -> Option<Issue> {
        let first_error = |faults: &Vec<LayoutFault>| {
            Some(faults.iter().find(|fault| fault.cause == DisplacementCause::Fault)?.at)
        };
        let rejected: Vec<DVec2> = self.faults.iter().filter_map(first_error).collect();
        let name = &self.spec.name;
        Some(Issue {
            code: Code::DistrictRelaid,
            subject: name.to_string(),
            at: *rejected.first().filter(|_| !self.fitting.is_frozen())?,
            origin: Kind::District.named(name),
            message: format!(
                "district `{name}` was laid out again near the faults of {}",
                text::count(rejected.len(), "rejected layout")
            ),
            hint: "nothing needs doing; another `seed` for the district gives a fresh layout".into(),
        })
    }
}
