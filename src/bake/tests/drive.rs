use crate::bake::drive::{DriveResult, ForbiddenGround, drive};
use crate::bake::query::PathStep;
use crate::base::Cancel;
use crate::pipeline::{Depth, Town};
use crate::recipe::Vehicle;

use super::checks::star;
use super::fixtures::*;
use crate::support::{Dice, build_file, repository};

fn failures(town: &Town, vehicle: Vehicle) -> Vec<DriveResult> {
    drive(&town.network, vehicle, &Cancel::default())
        .unwrap()
        .into_iter()
        .filter(DriveResult::failed)
        .collect()
}

#[test]
fn a_forced_turn_well_below_the_lock_fails_and_nothing_else_does() {
    let town = accepted(&forced_turn());
    assert!(movement(&town, "west", "south").line.tightest_radius() < 2.5);
    let [DriveResult { step: PathStep::Movement(_, failed), drift, .. }] =
        failures(&town, Vehicle::default())[..]
    else {
        panic!()
    };
    assert_eq!(failed, index(&town, "west", "south"));
    // No path at full lock comes closer to this corner than 0.73 m.
    assert!(drift > 0.73, "{drift}");
}

#[test]
fn a_bus_that_can_steer_a_turn_still_fails_where_its_body_has_no_room() {
    let bus = "town.bake { min_radius = 10, vehicle = { wheelbase = 6, max_steer = 35 } }";
    let steerable = accepted(&(crossroads("", STREET, STREET) + bus));
    let vehicle = steerable.recipe.bake.vehicle;
    let failed = failures(&steerable, vehicle);
    assert!(failed.iter().all(|trial| trial.drift <= trial.room));
    for ground in [ForbiddenGround::OffCarriageway, ForbiddenGround::WaitingLane] {
        assert!(
            failed
                .iter()
                .flat_map(|trial| trial.encroachment)
                .any(|it| it.ground == ground && it.depth > 1.0)
        );
    }
    let for_buses = "'street', vehicle = 'bus'";
    assert_eq!(failures(&accepted(&(crossroads("", for_buses, for_buses) + bus)), vehicle), []);
    let for_cars = accepted(&crossroads("", STREET, STREET));
    assert!(failures(&for_cars, vehicle).iter().any(|trial| trial.drift > trial.room));
}

#[test]
fn a_design_vehicle_has_room_for_every_turn() {
    let mut dice = Dice::new(3);
    for _ in 0..24 {
        let vehicle = dice.pick(&["bus", "truck"]);
        let keys = ["street", "main", "avenue", "boulevard"]
            .map(|it| format!("class = '{it}', vehicle = '{vehicle}'"));
        let (count, side) = (dice.pick(&[3, 4]), dice.pick(&["right", "left"]));
        let arm =
            |arm| (f64::from(90 * arm) + dice.between(-12.0, 12.0), keys[dice.pick(&[0, 1, 2, 3])].as_str());
        let arms: Vec<_> = (0..count).map(arm).collect();
        let town = accepted(&format!(
            "town.world {{ size = 400, cell = 8, drive = '{side}' }}\n{}",
            star("", &arms)
        ));
        assert!(x(&town).missing.is_empty(), "{arms:?}");
        assert_eq!(failures(&town, Vehicle::default()), [], "{side} {arms:?}");
    }
}

#[test]
fn only_a_turn_between_two_roads_for_a_vehicle_is_sized_for_it() {
    let size = |minor: &str| x(&accepted(&tee("", "'main', vehicle = 'truck'", minor))).size;
    assert_eq!(size(MAIN), x(&accepted(&tee("", MAIN, MAIN))).size);
    assert!(size(MAIN) < size("'main', vehicle = 'bus'"));
    assert!(size("'main', vehicle = 'bus'") < size("'main', vehicle = 'truck'"));
}

#[test]
fn a_turning_loop_and_a_fast_narrow_road_can_be_driven() {
    let town = accepted(
        "town.world { size = 400, cell = 8 }
         town.road { class = 'track', speed = 300, path = { { 0, 100 }, { 300, 100 }, { 300, 300 } } }",
    );
    assert_eq!(town.network.junctions.iter().flat_map(|junction| &junction.movements).count(), 1);
    assert_eq!(failures(&town, Vehicle::default()), []);
}

#[test]
fn every_preset_can_be_driven_on_both_sides() {
    let mut driven = 0;
    for file in std::fs::read_dir(repository("presets")).unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        for side in ["right", "left"].into_iter().filter(|_| file.is_file()) {
            let town = accepted(&format!(
                "town.world {{ size = 640, cell = 8, drive = '{side}' }}
                 town.stamp {{ preset = '{name}', at = {{ 320, 320 }}, rotate = 25 }}"
            ));
            assert_eq!(failures(&town, Vehicle::default()), [], "{name}");
            driven += 1;
        }
    }
    assert!(driven >= 20);
}

#[test]
fn every_shipped_recipe_can_be_driven() {
    let files =
        ["scripts", "examples"].into_iter().flat_map(|folder| std::fs::read_dir(repository(folder)).unwrap());
    for file in
        files.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("lua".as_ref()))
    {
        let town = build_file(&file, Depth::Network).unwrap();
        assert_eq!(failures(&town, town.recipe.bake.vehicle), [], "{}", file.display());
    }
}

#[test]
fn a_loop_drawn_at_the_steering_lock_can_be_steered() {
    for options in ["min_radius = 0.5", "vehicle = { wheelbase = 6 }", "vehicle = { wheelbase = 12 }"] {
        for class in ["lane", "rural"] {
            let town = crate::support::baked(&format!(
                "town.world {{ size = 300, cell = 10 }} town.bake {{ {options} }}
                town.road {{ class = '{class}', radius = 250, path = {{ {{ 50, 120 }}, {{ 150, 160 }}, {{ 250, 120 }} }} }}"
            ));
            assert_eq!(town.network.junctions[0].movements.len(), 1);
            let failed = failures(&town, town.recipe.bake.vehicle);
            assert!(failed.iter().all(|trial| trial.drift <= trial.room), "{class}, {options}: {failed:?}");
        }
    }
}
