//! Laying out each kind of district, and dividing it into lots, at two sizes ten times apart.

#[path = "../tests/support/mod.rs"]
pub mod support;

use criterion::Criterion;
use townwright::base::Cancel;
use townwright::parcel::{self, ParcelSpec};
use townwright::plan::district::{self, DistrictSpec, Surroundings};

fn stages(criterion: &mut Criterion, layout: &str, square_kilometres: u32) {
    let radius = (f64::from(square_kilometres) / std::f64::consts::PI).sqrt() * 1000.0;
    let town = support::baked(&format!(
        "town.world {{ size = 4000, cell = 4 }} town.terrain {{ hills = 20 }}
        town.district {{ layout = '{layout}', area = {{ at = {{ 2000, 2000 }}, radius = {radius} }} }}"
    ));
    let (name, keys) = town.recipe.districts.first_key_value().expect("the recipe has a district");
    let spec = DistrictSpec::of(name, keys, &town.recipe).expect("the district was built");
    let lay_out = || district::lay_out(&spec, &town.land, &Surroundings::default(), &[], &Cancel::default());
    let hearts = [(name.clone(), lay_out().expect("nothing cancels it").heart)].into();
    let lots = ParcelSpec::of(&town.recipe, &hearts).expect("the default lots are valid");

    let mut group = criterion.benchmark_group(format!("towns/{layout}/{square_kilometres} km2"));
    group.sample_size(10);
    group.bench_function("streets", |bench| bench.iter(lay_out));
    group.bench_function("lots", |bench| bench.iter(|| parcel::divide(&lots, &town.land, &town.network)));
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for layout in ["grid", "radial", "organic", "suburb", "village"] {
        [1, 10].into_iter().for_each(|size| stages(&mut criterion, layout, size));
    }
    criterion.final_summary();
}
