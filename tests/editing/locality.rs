//! With nothing frozen, an edit changes only what is near it.

use townwright::base::Code;
use townwright::pipeline::Depth;

use crate::support::{assert_says, at, built, issues};
use crate::{LAYOUTS, accepted, distance, lost, parcels, recipe, said, stretches};

#[test]
fn most_distant_buildings_outlast_an_edit() {
    let edits = [
        ("high:set { path = { { 0, 390.01 }, { 800, 420 } } }", at(-500, 0)),
        ("town.lake { area = { at = { 230, 560 }, radius = 20 } }", at(230, 560)),
        ("town.road { path = { { 600, 412.5 }, { 605, 330 } } }", at(600, 370)),
    ];
    for layout in LAYOUTS {
        let before = accepted(&recipe(layout, ""));
        for (edit, place) in edits {
            let after = accepted(&recipe(layout, edit));
            let is_far = |outline: &[_]| distance(outline, place) > 250.0;
            let far = parcels(&before).buildings.iter().filter(|it| is_far(&it.outline)).count();
            let changed = lost(&before, &after).iter().filter(|it| is_far(&it.outline)).count();
            assert!(far > 50 && changed * 10 < far, "{layout}, {edit}: {changed} of {far}");
        }
    }
}

#[test]
fn a_stretch_that_did_not_move_keeps_its_id() {
    let before = stretches(&accepted(&recipe("organic", "")));
    let after =
        stretches(&accepted(&recipe("organic", "town.road { path = { { 200, 397.5 }, { 200, 340 } } }")));
    let line = |stretch: &String| stretch.split_once(' ').unwrap().1.to_owned();
    let unmoved: Vec<_> =
        before.iter().filter(|old| after.iter().any(|new| line(new) == line(old))).collect();
    let renamed = unmoved.iter().filter(|old| !after.contains(**old)).count();
    assert!(unmoved.len() > 50 && renamed * 20 <= unmoved.len(), "{renamed} of {}", unmoved.len());
}

#[test]
fn a_district_with_its_own_seed_keeps_its_town_when_it_is_renamed() {
    let town = |name: &str| accepted(&recipe("suburb", "d:set { seed = 7 }").replace("name = 'd'", name));
    assert!(lost(&town("name = 'east'"), &town("name = 'west'")).is_empty());
}

#[test]
fn a_ban_that_strands_a_lane_does_not_lay_the_district_out_again() {
    let ban = "for _, junction in ipairs(town.bake({}):junctions()) do
        if #junction.arms == 3 then town.ban { at = junction.id, from = junction.arms[1].name } break end end";
    let town = built(&recipe("suburb", ban), Depth::Network);
    assert_eq!(stretches(&town), stretches(&accepted(&recipe("suburb", ""))));
    assert!(
        !issues(&town, Code::LaneStranded).is_empty() && issues(&town, Code::SelectorUnmatched).is_empty()
    );
}

#[test]
fn a_numbered_street_name_is_told_of_the_new_names() {
    let town = built(&recipe("grid", "town.ban { from = 'd/street-3' }"), Depth::Network);
    assert_says(&said(&town, Code::SelectorUnmatched), &["named by place", "`d/", "town.street"]);
}

#[test]
fn a_small_zone_wins_and_changes_only_the_lots_that_it_touches() {
    let street = "town.world { size = { 700, 200 } } town.road { path = { { 0, 100 }, { 700, 100 } } }
        town.lots { name = 'houses', frontage = 20, area = { min = { 0, 0 }, max = { 700, 200 } } }";
    let wide = "town.lots { name = 'wide', frontage = 40, uses = { barn = 1 }, area = { min = { 300, 100 }, max = { 342, 160 } } }";
    let (before, after) = (accepted(street), accepted(&format!("{street} {wide}")));
    assert_eq!(parcels(&after).lots.iter().filter(|lot| &*lot.usage == "barn").count(), 1);
    assert!((1..=4).contains(&lost(&before, &after).len()));
}

#[test]
fn a_stamped_square_is_the_only_square_of_its_district() {
    let town = accepted(
        "town.world { size = 800, cell = 4 } town.stamp { name = 'market', preset = 'town_square', at = { 400, 400 } }
        town.district { layout = 'organic', area = { at = { 400, 400 }, radius = 330 } }",
    );
    let squares: Vec<_> = parcels(&town).lots.iter().filter(|lot| &*lot.usage == "square").collect();
    assert!(!squares.is_empty() && squares.iter().all(|lot| lot.id.starts_with("market/")));
}

#[test]
fn a_given_centre_holds_when_the_area_is_redrawn() {
    let town = |east: u32| {
        accepted(&format!(
            "town.world {{ size = 1100, cell = 4 }}
            town.district {{ layout = 'radial', centre = {{ 300, 400 }}, area = {{ min = {{ 50, 50 }}, max = {{ {east}, 750 }} }} }}"
        ))
    };
    let (before, after) = (town(800), town(900));
    let square = parcels(&before).lots.iter().find(|lot| &*lot.usage == "square").unwrap();
    assert_eq!(distance(&square.outline, at(300, 400)), 0.0);
    assert!(lost(&before, &after).iter().all(|building| building.outline[0].x > 550.0));
}
