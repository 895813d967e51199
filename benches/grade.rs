//! The profile, the ground, the masks and the props: in the country, in a town, and on a large network.

#[path = "../tests/support/mod.rs"]
pub mod support;

use criterion::Criterion;
use townwright::dress::{self, DressSpec, Scene};
use townwright::grade;

const TOWN: &str = "town.world { size = 1200 } town.terrain { hills = 40, rivers = 1 }
    town.district { area = { at = { 600, 600 }, radius = 564 } } town.scatter {}";
const COUNTRY: &str = include_str!("peers/recipes/countryside.lua");
const LATTICE: &str = include_str!("peers/recipes/lattice.lua");

fn stages(criterion: &mut Criterion, name: &str, recipe: &str) {
    let town = support::dressed(recipe);
    let (Some(parcels), Some(ground), Some(masks)) = (&town.parcels, &town.ground, &town.masks) else {
        unreachable!("a dressed town has every stage")
    };
    let (land, network, profile) = (&*town.land, &*town.network, &*town.profile);
    let (scene, spec) = (Scene { land, network, profile, parcels, ground }, DressSpec::of(&town.recipe));
    let mut group = criterion.benchmark_group(format!("grade/{name}"));
    group.sample_size(10);
    group.bench_function("profile", |bench| bench.iter(|| grade::profile(&spec.grade, land, network)));
    group.bench_function("ground", |bench| {
        bench.iter(|| grade::ground(&spec.grade, land, network, profile, parcels))
    });
    group.bench_function("masks", |bench| bench.iter(|| dress::masks(&spec, scene)));
    group.bench_function("props", |bench| bench.iter(|| dress::props(&spec, scene, masks)));
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    stages(&mut criterion, "country", COUNTRY);
    stages(&mut criterion, "town", TOWN);
    stages(&mut criterion, "lattice", &format!("{LATTICE}\ntown.terrain {{ hills = 150 }}"));
    criterion.final_summary();
}
