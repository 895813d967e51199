//! `town.street`, `town.lot`, `town.building`, `town.area` and `town.parcels`.

use townwright::base::Code;
use townwright::pipeline::{Depth, Town};

use crate::support::{Project, assert_says, at, built, dressed, failure, issues};
use crate::{LAYOUTS, accepted, distance, frozen, lost, parcels, recipe, said, street_distance, stretches};

/// Streets at 140, 220, 300, 380 and 460 m, both ways.
const GRID: &str = "town.world { size = 600, cell = 4 }
    town.district { name = 'd', layout = 'grid', area = { min = { 100, 100 }, max = { 500, 500 } }, block = 80, irregularity = 0 }";

/// The grid before and after an override: once generated, and once frozen.
fn edited(more: &str) -> [(Town, Town); 2] {
    let (project, before) = frozen(GRID);
    let recipe = format!("{GRID}\n{more}");
    [(before.clone(), accepted(&recipe)), (before, project.saved(&recipe))]
}

#[test]
fn a_removed_street_goes_and_no_other() {
    for (before, after) in edited("town.street { at = { 260, 225 }, remove = true }") {
        assert!(street_distance(&before, at(260, 220)) < 0.0 && street_distance(&after, at(260, 220)) > 20.0);
        assert_eq!(after.network.roads.len(), before.network.roads.len() - 1);
        assert!(lost(&before, &after).iter().all(|it| distance(&it.outline, at(260, 220)) < 110.0));
        assert!(parcels(&after).lots.iter().any(|lot| distance(&lot.outline, at(235, 220)) == 0.0));
    }
}

#[test]
fn the_end_that_a_removed_street_leaves_gets_a_turning_loop() {
    let removals = "for _, at in ipairs { { 260, 220 }, { 340, 220 }, { 300, 180 } } do town.street { at = at, remove = true } end";
    for (_, after) in edited(removals) {
        let end = after
            .network
            .junctions
            .iter()
            .find(|junction| junction.at.distance(at(300, 220)) < 20.0)
            .unwrap();
        assert_eq!((end.arms.len(), end.movements.is_empty()), (1, false));
    }
}

#[test]
fn a_stretch_takes_a_name_and_class_keys_that_a_ban_can_use() {
    let more = "town.street { at = { 260, 220 }, name = 'Row', speed = 20 } town.street { at = { 340, 220 }, name = 'Row' }
        town.street { at = { 250, 221 }, surface = 'cobbles' } town.ban { from = 'Row', to = 'Row' }";
    for (before, after) in edited(more) {
        let row: Vec<_> = after.network.roads.iter().filter(|road| &*road.name == "Row").collect();
        let keys: Vec<_> = row.iter().map(|road| (road.class.speed == 20.0, &*road.class.surface)).collect();
        assert_eq!(keys, [(true, "cobbles"), (false, "asphalt")]);
        assert_eq!(stretches(&before).difference(&stretches(&after)).count(), 2);
        assert!(lost(&before, &after).is_empty());
    }
}

#[test]
fn a_lot_changes_and_no_other() {
    for (before, after) in
        edited("town.lot { at = { 260, 232 }, use = 'hotel', storeys = 11, model = 'ritz' }")
    {
        let changed = lost(&after, &before);
        assert_eq!((changed.len(), lost(&before, &after).len()), (1, 1));
        assert_eq!(
            (&*changed[0].usage, changed[0].main_mass().storeys, changed[0].model.as_deref()),
            ("hotel", 11, Some("ritz"))
        );
    }
}

#[test]
fn taking_an_override_out_undoes_it_even_after_freezing() {
    let (project, _) = frozen(&format!(
        "{GRID} town.lot {{ at = {{ 260, 232 }}, building = false }} town.street {{ at = {{ 340, 220 }}, name = 'Row' }}"
    ));
    let (plain, undone) = (accepted(GRID), project.saved(GRID));
    assert_eq!((stretches(&undone), lost(&plain, &undone).len()), (stretches(&plain), 0));
}

#[test]
fn an_override_that_finds_nothing_is_an_error_whatever_is_exported() {
    for (call, words) in [
        ("town.street { at = { 10, 10 }, remove = true }", "no generated street within 15 m"),
        ("town.street { at = { 750, 418 }, remove = true }", "`high` is a declared road"),
        ("town.lot { at = { 10, 10 }, use = 'park' }", "no lot within 15 m"),
    ] {
        let town = built(&recipe("village", call).replace("radius = 330", "radius = 200"), Depth::Network);
        assert_says(&said(&town, Code::SelectorUnmatched), &[words]);
        assert_eq!(town.source(issues(&town, Code::SelectorUnmatched)[0]).unwrap().line, 4);
    }
    assert_says(
        &failure(&format!("{GRID}\ntown.street {{ at = {{ 260, 220 }}, class = 'mian' }}")),
        &["town.lua:3", "`main`"],
    );
}

#[test]
fn a_placed_building_stands_there_and_its_neighbourhood_makes_room() {
    for (before, after) in edited(
        "town.building { name = 'hall', at = { 260, 220 }, size = { 30, 18 }, rotate = 90, storeys = 5 }",
    ) {
        let hall = parcels(&after).buildings.iter().find(|building| building.id == "hall").unwrap();
        assert!(hall.lot.is_none() && hall.main_mass().storeys == 5);
        assert!(hall.outline.iter().all(|corner| (*corner - at(260, 220)).abs().distance(at(9, 15)) < 1e-6));
        assert!(street_distance(&after, at(260, 220)) > 9.0);
        assert!(lost(&before, &after).iter().all(|it| distance(&it.outline, at(260, 220)) < 110.0));
    }
}

#[test]
fn a_building_on_a_declared_road_is_an_error() {
    let town = built(
        &recipe("village", "town.building { name = 'inn', at = { 400, 410 }, size = 12 }"),
        Depth::Network,
    );
    assert_says(&said(&town, Code::BuildingObstructed), &["`inn`", "road `high`"]);
}

#[test]
fn nothing_generated_enters_an_area() {
    let areas =
        "town.scatter { spacing = 6 } town.area { name = 'arena', area = { at = { 480, 560 }, radius = 50 } }
        town.area { name = 'copse', use = 'wood', area = { at = { 250, 250 }, radius = 30 } }";
    for layout in LAYOUTS {
        let town = dressed(&recipe(layout, areas));
        let trees = town.props.iter().flat_map(|props| props.iter()).filter(|group| &*group.kind == "tree");
        let trees: Vec<_> = trees.flat_map(|group| &group.points).map(|tree| tree.at.truncate()).collect();
        assert!(town.is_ok() && street_distance(&town, at(480, 560)) > 49.0, "{layout}");
        assert!(
            parcels(&town).lots.iter().all(|lot| distance(&lot.outline, at(480, 560)) > 49.0),
            "{layout}"
        );
        assert_eq!(town.masks.as_ref().unwrap().clear.nearest(at(480, 560)), 255);
        assert!(trees.iter().all(|tree| tree.distance(at(480, 560)) > 49.0), "{layout}");
        assert!(trees.iter().filter(|tree| tree.distance(at(250, 250)) < 30.0).count() > 20, "{layout}");
        assert_eq!(said(&town, Code::NetworkSplit) + &said(&town, Code::DeadEnd), "", "{layout}");
    }
}

#[test]
fn a_square_near_the_middle_has_streets_round_it() {
    for area in ["{ min = { 370, 470 }, max = { 440, 520 } }", "{ at = { 405, 495 }, radius = 30 }"] {
        for layout in LAYOUTS {
            let town = accepted(&recipe(layout, &format!("town.area {{ use = 'square', area = {area} }}")));
            let sides = [at(-38, 0), at(38, 0), at(0, 30), at(0, -30)]
                .map(|side| street_distance(&town, at(405, 495) + side));
            assert!(sides.iter().all(|&gap| gap < 22.0), "{layout}, {area}: {sides:?}");
            assert!(parcels(&town).lots.iter().all(|lot| &*lot.usage != "square"), "{layout}");
        }
    }
}

#[test]
fn overrides_move_with_their_preset() {
    let project = Project::new("");
    project.write(
        "presets/quarter.lua",
        "return { build = function()
            town.district { layout = 'grid', area = { min = { -200, -200 }, max = { 200, 200 } }, angle = 0, block = 80, irregularity = 0 }
            town.street { at = { 40, 80 }, remove = true }
            town.building { name = 'hall', at = { -40, -40 }, size = 14 }
        end }",
    );
    let town = project.saved("town.world { size = 600, cell = 4 } town.stamp { name = 'q', preset = 'quarter', at = { 300, 300 }, rotate = 90 }");
    assert!(street_distance(&town, at(220, 340)) > 20.0 && street_distance(&town, at(220, 260)) < 0.0);
    let hall = parcels(&town).buildings.iter().find(|building| building.id == "q/hall").unwrap();
    assert_eq!(distance(&hall.outline, at(340, 260)), 0.0);
}

#[test]
fn a_recipe_gets_the_rows_of_objects_json() {
    let project = Project::new(&format!(
        "{GRID} town.building {{ name = 'hall', at = {{ 50, 50 }}, size = 10 }}
        town.area {{ name = 'green', use = 'park', area = {{ min = {{ 10, 500 }}, max = {{ 60, 560 }} }} }}
        local parcels = town.parcels()
        local hall, lot = parcels:building {{ 52, 52 }}, parcels:lot {{ 320, 320 }}
        assert(hall.id == 'hall' and hall.lot == nil and hall.z ~= nil and parcels:lot {{ 50, 50 }} == nil)
        assert(parcels:areas()[1].use == 'park' and #parcels:areas()[1].outline == 4)
        print(#parcels:lots(), #parcels:buildings(), lot.id)"
    ));
    let output = project.run(&["build", "town.lua", "--export", "objects"]);
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{printed}");
    let objects = project.json("output/town/objects.json");
    let [lots, buildings] = ["lots", "buildings"].map(|list| objects[list].as_array().unwrap());
    assert_says(&printed, &[&format!("{}\t{}\td/lot@", lots.len(), buildings.len())]);
    assert!(buildings.iter().any(|row| row["id"] == "hall" && row["lot"].is_null()));
    assert_eq!((&objects["areas"][0]["id"], &objects["areas"][0]["use"]), (&"green".into(), &"park".into()));
}
