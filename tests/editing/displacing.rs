//! Declared things win over frozen ones, and take out only what they touch.

use townwright::base::Code;
use townwright::base::geometry::{Curve, Segment};
use townwright::pipeline::Town;

use crate::support::{Project, assert_says, at};
use crate::{LAYOUTS, distance, frozen, lost, parcels, recipe, said, street_distance, stretches};

#[test]
fn a_new_road_takes_only_what_it_touches_and_lists_it() {
    let line = Curve::from(Segment::line(at(230, 0), at(330, 800)));
    for layout in LAYOUTS {
        let (project, before) = frozen(&recipe(layout, ""));
        let after =
            project.saved(&recipe(layout, "town.road { name = 'cut', path = { { 230, 0 }, { 330, 800 } } }"));
        let (gone, listed) = (lost(&before, &after), said(&after, Code::FrozenDisplaced));
        assert!(!gone.is_empty(), "{layout}");
        for building in gone {
            assert!(building.outline.iter().any(|&corner| line.project(corner).distance < 60.0), "{layout}");
            assert_says(&listed, &[&format!("`{}`", building.id), "road `cut`"]);
        }
        assert!(after.network.roads.iter().filter(|road| &*road.name == "cut").count() > 3, "{layout}");
        assert_eq!(said(&after, Code::NetworkSplit) + &said(&after, Code::DeadEnd), "", "{layout}");
        assert!(!lost(&after, &before).is_empty(), "{layout}: nothing was built along the new road");
        // Undoing the edit brings everything back.
        assert_eq!(stretches(&project.saved(&recipe(layout, ""))), stretches(&before));
    }
}

#[test]
fn freezing_again_accepts_what_was_displaced() {
    let edited = recipe("organic", "town.road { path = { { 230, 0 }, { 330, 800 } } }");
    let (project, _) = frozen(&recipe("organic", ""));
    let before = project.saved(&edited);
    project.lock("freeze", &[]);
    let after = project.saved(&edited);
    assert_eq!(said(&after, Code::FrozenDisplaced), "");
    assert_eq!((stretches(&after), lost(&before, &after).len()), (stretches(&before), 0));
}

#[test]
fn streets_follow_a_road_that_has_moved() {
    for layout in LAYOUTS {
        let (project, before) = frozen(&recipe(layout, ""));
        let after = project.saved(&recipe(layout, "high:set { path = { { 0, 402 }, { 800, 432 } } }"));
        let arms = |town: &Town| town.network.roads.iter().filter(|road| &*road.name == "high").count();
        assert!(4 * arms(&after) >= 3 * arms(&before), "{layout}: {} of {}", arms(&after), arms(&before));
        assert_eq!(said(&after, Code::NetworkSplit), "", "{layout}");
        assert!(lost(&before, &after).iter().all(|it| (it.outline[0].y - 415.0).abs() < 90.0), "{layout}");
    }
}

#[test]
fn what_now_lies_in_water_is_reported_and_not_built() {
    for layout in LAYOUTS {
        let (project, _) = frozen(&recipe(layout, ""));
        let after = project.saved(&recipe(layout, "town.lake { area = { at = { 420, 560 }, radius = 70 } }"));
        assert_says(&said(&after, Code::FrozenDisplaced), &["street section", "would lie in water"]);
        assert!(street_distance(&after, at(420, 560)) > 65.0, "{layout}");
        assert!(
            parcels(&after).buildings.iter().all(|it| distance(&it.outline, at(420, 560)) > 65.0),
            "{layout}"
        );
    }
}

#[test]
fn a_street_bridges_a_new_river() {
    let (project, _) = frozen(&recipe("grid", ""));
    let after =
        project.saved(&recipe("grid", "town.river { path = { { 455, 800 }, { 480, 0 } }, width = 8 }"));
    let bridged = (0..after.network.roads.len()).filter(|&road| !after.profile.spans(road.into()).is_empty());
    assert!(bridged.count() > 2);
}

#[test]
fn what_now_lies_outside_the_world_is_reported_and_not_built() {
    let (project, _) = frozen(&recipe("organic", ""));
    let smaller = "town.world { size = { 600, 800 } } high:set { path = { { 0, 390 }, { 600, 412.5 } } }";
    let after = project.saved(&recipe("organic", smaller));
    assert_says(
        &said(&after, Code::FrozenDisplaced),
        &["buildings would lie outside the world", "street section"],
    );
    assert!(parcels(&after).lots.iter().flat_map(|lot| &lot.outline).all(|corner| corner.x <= 600.1));
}

#[test]
fn a_neighbour_that_is_generated_afresh_keeps_off_a_frozen_district() {
    let neighbour = |seed: u32| {
        format!(
            "town.district {{ name = 'a', seed = {seed}, area = {{ at = {{ 150, 420 }}, radius = 260 }} }}"
        )
    };
    let project = Project::new("");
    let before = project.saved(&recipe("organic", &neighbour(1)));
    project.lock("freeze", &["d"]);
    let after = project.saved(&recipe("organic", &neighbour(2)));
    let own: Vec<_> = lost(&before, &after).into_iter().filter(|it| it.id.starts_with("d/")).collect();
    let length = |town: &Town| -> f64 {
        let own = town.network.roads.iter().filter(|road| road.name.starts_with("d/"));
        own.map(|road| road.line.length()).sum()
    };
    // A stub that only linked two of the neighbour's old streets may go with them.
    assert!(
        own.is_empty() && length(&after) > 0.97 * length(&before),
        "{}",
        said(&after, Code::FrozenDisplaced)
    );
}

#[test]
fn a_lot_far_beyond_the_end_of_a_shortened_road_goes() {
    let street = |end: u32| {
        format!(
            "town.world {{ size = {{ 500, 200 }}, cell = 4 }} town.lots {{ frontage = 6 }}
            town.road {{ class = 'boulevard', path = {{ {{ 0, 100 }}, {{ {end}, 100 }} }} }}"
        )
    };
    let (project, _) = frozen(&street(500));
    let after = project.saved(&street(250));
    assert_says(&said(&after, Code::FrozenDisplaced), &["lots would no longer reach a street"]);
    let end = after.network.roads[0].line.end().at.x;
    assert!(parcels(&after).lots.iter().all(|lot| lot.outline.iter().any(|corner| corner.x < end + 22.0)));
}
