//! A district that cannot reach its road is generated again from another seed.

use crate::base::Cancel;
use crate::base::random::Seed;
use crate::pipeline::Depth;
use crate::plan::district::{self, DistrictSpec, DistrictSurroundings};
use crate::plan::drawn_ways;
use crate::support::{build_file, repository};

#[test]
fn a_town_that_cannot_get_off_its_plateau_is_grown_again() {
    let town = build_file(&repository("tests/towns/plateau.lua"), Depth::Network).unwrap();
    let (recipe, land, cancel) = (&town.recipe, &town.land, Cancel::default());
    let surroundings =
        DistrictSurroundings { ways: drawn_ways(recipe).unwrap(), ..DistrictSurroundings::default() };
    let (name, keys) = recipe.districts.first_key_value().unwrap();
    let mut outcomes = Vec::new();
    for seed in 0..16 {
        let mut spec = DistrictSpec::of(name, keys, recipe).unwrap();
        spec.seed = Seed(seed).of("plateau");
        let first = district::generate(&spec, land, &surroundings, &cancel).unwrap();
        let kept = district::lay_out(&spec, land, &surroundings, &cancel).unwrap();
        assert!(kept.length() > first.length() / 2.0, "seed {seed} lost most of its town");
        // The first attempt is replaced only by one that is joined, and only if it was not.
        assert_eq!(kept.ways != first.ways, kept.is_joined && !first.is_joined, "seed {seed}");
        outcomes.push((first.is_joined, kept.is_joined));
    }
    println!("{outcomes:?}");
    assert!(outcomes.contains(&(false, true)), "no seed was grown again: {outcomes:?}");
}
