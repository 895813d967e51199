//! Runs the stages in order, and reuses each whose inputs did not change.

mod budget;
mod district_stage;
mod job;
mod memo;
mod planned_roads;
mod road_stages;
mod route_stage;
mod town;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

pub use job::{Job, Timing};
use memo::{ByIdentity, Memo};
pub use town::{Depth, Town};

use crate::bake::Network;
use crate::base::{Name, Result};
use crate::dress::{self, DressInputs, DressSpec, Masks, Props, SurfaceMaterial};
use crate::grade::{self, Ground, Profile};
use crate::land::{self, Land, LandSpec};
use crate::parcel::{self, ParcelSpec, Parcels};
use crate::plan::district::DistrictSpec;
use crate::recipe::{Check, GradeOptions, Recipe, Surface};

/// How long a cancelled stage has to stop by itself.
const CANCEL_GRACE: Duration = Duration::from_millis(200);
/// The bytes for each sample of the rasters that a stage holds while it makes heights.
const HEIGHT_BYTES: &[usize] = &[4, 4, 4];
/// The same for the masks, and for writing them.
const MASK_BYTES: &[usize] = &[4, 1, 1, 1, 1, 1, 1, 1, 1, 1, 4, 2];

/// Builds towns, and remembers the last result of each stage. A fresh one makes a cold build.
#[derive(Default)]
pub struct Pipeline(Arc<StageMemos>);

/// The last inputs and result of each stage.
#[derive(Default)]
struct StageMemos {
    land: Memo<LandSpec, Land>,
    roads: road_stages::RoadStages,
    profile: Memo<(GradeOptions, ByIdentity<Land>, ByIdentity<Network>), Profile>,
    parcels: Memo<(ParcelSpec, ByIdentity<Land>, ByIdentity<Network>), Parcels>,
    ground: Memo<(ByIdentity<Profile>, ByIdentity<Parcels>), Ground>,
    surfaces: Memo<BTreeMap<Name, Surface>, BTreeMap<Name, SurfaceMaterial>>,
    masks: Memo<(DressSpec, ByIdentity<Ground>), Masks>,
    props: Memo<ByIdentity<Masks>, Vec<Props>>,
}

impl Pipeline {
    /// The land alone.
    pub fn land(&self, recipe: &Recipe, job: &Job) -> Result<Arc<Land>> {
        self.0.land(recipe, job).map_err(|failure| failure.located(&recipe.sources))
    }

    /// The town, as far as `depth`. A town with errors is still returned. It returns soon after the job is
    /// cancelled, whichever stage is running.
    pub fn build(&self, recipe: Arc<Recipe>, depth: Depth, job: &Job) -> Result<Town> {
        let stages = self.0.clone();
        job.abandonable(CANCEL_GRACE, move |job| {
            stages.run(&recipe, depth, job).map_err(|failure| failure.located(&recipe.sources))
        })
    }
}

impl StageMemos {
    fn land(&self, recipe: &Recipe, job: &Job) -> Result<Arc<Land>> {
        self.land.run(job, "land", LandSpec::of(recipe), |spec| {
            budget::check_rivers(recipe)?;
            budget::check_memory(spec.world.lattice()?, HEIGHT_BYTES)?;
            land::shape(spec)
        })
    }

    fn run(&self, recipe: &Arc<Recipe>, depth: Depth, job: &Job) -> Result<Town> {
        recipe.check()?;
        // Whatever can be refused without the land is refused before its memory is taken.
        dress::check_areas(recipe, recipe.world.lattice()?)?;
        for (name, district) in &recipe.districts {
            DistrictSpec::of(name, district, recipe)?;
        }
        budget::check_roads(recipe)?;
        let land = self.land(recipe, job)?;
        let mut town = self.roads.build(recipe, &land, job, |network| {
            let key = (recipe.grade.clone(), ByIdentity::new(&land), ByIdentity::new(network));
            self.profile.run(job, "profile", key, |_| Ok(grade::profile(&recipe.grade, &land, network)))
        })?;
        dress::check_roadsides(recipe, &town.network)?;
        let surfaces = self.surfaces.run(job, "surfaces", recipe.surfaces.clone(), dress::known_materials)?;
        town.surface_materials = dress::used_materials(&surfaces, recipe, &town.network)?;
        let lots = town.parcel_spec()?;
        lots.check(&town.network)?;
        if depth >= Depth::Parcels || lots.can_reject() {
            self.build_on_roads(&mut town, lots, depth, job)?;
        }
        Ok(town)
    }

    fn build_on_roads(&self, town: &mut Town, lots: ParcelSpec, depth: Depth, job: &Job) -> Result<()> {
        let Town { recipe, land, network, profile, .. } = town;
        let key = (lots, ByIdentity::new(land), ByIdentity::new(network));
        let parcels =
            self.parcels.run(job, "parcels", key, |(spec, ..)| Ok(parcel::divide(spec, land, network)))?;
        let parcels = town.parcels.insert(parcels);
        if depth < Depth::Ground {
            return Ok(());
        }
        let key = (ByIdentity::new(profile), ByIdentity::new(parcels));
        let ground = self.ground.run(job, "ground", key, |_| {
            budget::check_memory(land.lattice(), HEIGHT_BYTES)?;
            Ok(grade::ground(&recipe.grade, land, network, profile, parcels))
        })?;
        let ground = town.ground.insert(ground);
        if depth < Depth::Dressing {
            return Ok(());
        }
        let (spec, scene) = (DressSpec::of(recipe), DressInputs { land, network, profile, parcels, ground });
        let masks = self.masks.run(job, "masks", (spec.clone(), ByIdentity::new(ground)), |_| {
            budget::check_memory(land.lattice(), MASK_BYTES)?;
            Ok(dress::masks(&spec, scene))
        })?;
        town.props = Some(
            self.props
                .run(job, "props", ByIdentity::new(&masks), |_| Ok(dress::props(&spec, scene, &masks)))?,
        );
        town.masks = Some(masks);
        Ok(())
    }
}
