//! What `freeze` and `thaw` keep, and what they refuse.

use std::collections::BTreeMap;
use std::path::PathBuf;

use townwright::base::Code;

use crate::support::{Project, assert_says, at, contents};
use crate::{LAYOUTS, accepted, distance, frozen, lost, parcels, recipe, said, stretches};

const ROUTE: &str =
    "local lane = town.road { name = 'lane', route = true, path = { { 20, 20 }, { 780, 40 } } }";

fn output(project: &Project) -> BTreeMap<PathBuf, Vec<u8>> {
    assert!(project.run(&["build", "town.lua", "--export", "height,network,objects"]).status.success());
    contents(&project.path("output"))
}

#[test]
fn freezing_all_or_part_changes_no_output() {
    let more = format!(
        "{ROUTE} d:set {{ roundabouts = 0.2 }} town.lots {{ name = 'ribbon' }}
        town.river {{ path = {{ {{ 560, 800 }}, {{ 590, 0 }} }}, width = 10 }}"
    );
    for layout in LAYOUTS {
        let project = Project::new(&recipe(layout, &more));
        let generated = output(&project);
        let steps: [(&str, &[&str]); 4] = [
            ("freeze", &["--at", "300,500", "--radius", "150"]),
            ("freeze", &["lane", "ribbon"]),
            ("freeze", &[]),
            ("thaw", &["--at", "400,300", "--radius", "120"]),
        ];
        for (command, args) in steps {
            project.lock(command, args);
            assert!(output(&project) == generated, "{layout}: {command} {args:?}");
        }
    }
}

/// Among them are a curved bridge, a route 2 m long, and two districts that share a crowded junction.
#[test]
fn freezing_a_mixed_town_displaces_nothing() {
    for seed in ["1", "2", "63", "281", "460"] {
        let project = Project::new(include_str!("../towns/mixed.lua"));
        let report = || project.run(&["check", "town.lua", "--json", "--seed", seed]).stdout;
        let generated = report();
        project.lock("freeze", &["--seed", seed]);
        assert!(report() == generated, "{seed}");
    }
}

#[test]
fn freezing_twice_writes_the_same_file() {
    let (project, _) = frozen(&recipe("organic", ROUTE));
    let first = project.read("town.lock");
    project.lock("freeze", &[]);
    assert!(project.read("town.lock") == first);
}

#[test]
fn a_frozen_town_outlasts_its_seed_and_its_hills_until_it_is_thawed() {
    for layout in LAYOUTS {
        let (project, before) = frozen(&recipe(layout, ROUTE));
        let edited =
            recipe(layout, &format!("{ROUTE} town.world {{ seed = 99 }} town.terrain {{ hills = 11 }}"));
        let after = project.saved(&edited);
        assert_eq!((stretches(&after), &parcels(&after).lots), (stretches(&before), &parcels(&before).lots));
        assert!(lost(&before, &after).is_empty() && said(&after, Code::FrozenDisplaced).is_empty());
        project.lock("thaw", &[]);
        assert!(!project.path("town.lock").exists());
        assert_eq!(stretches(&project.saved(&edited)), stretches(&accepted(&edited)));
    }
}

#[test]
fn a_frozen_neighbourhood_stays_while_the_rest_is_generated_afresh() {
    for layout in LAYOUTS {
        let project = Project::new("");
        let before = project.saved(&recipe(layout, ""));
        project.lock("freeze", &["--at", "300,450", "--radius", "170"]);
        let after = project.saved(&recipe(layout, "town.world { seed = 4 }"));
        let lost = lost(&before, &after);
        assert!(lost.len() > 30, "{layout}");
        assert!(lost.iter().all(|building| distance(&building.outline, at(300, 450)) > 110.0), "{layout}");
    }
}

#[test]
fn new_land_is_built_on_round_a_frozen_district() {
    let small = "d:set { area = { at = { 400, 400 }, radius = 180 } }";
    let (project, before) = frozen(&recipe("grid", small));
    let after = project.saved(&recipe("grid", ""));
    assert!(lost(&before, &after).is_empty());
    assert!(parcels(&after).buildings.len() > 2 * parcels(&before).buildings.len());
    assert_eq!(said(&after, Code::NetworkSplit) + &said(&after, Code::FrozenIgnoresChange), "");
}

#[test]
fn the_ground_of_a_lake_that_has_gone_is_built_on() {
    let (project, before) =
        frozen(&recipe("grid", "town.lake { area = { at = { 400, 580 }, radius = 90 } }"));
    let on_lake =
        |town| parcels(town).buildings.iter().filter(|it| distance(&it.outline, at(400, 580)) < 80.0).count();
    let after = project.saved(&recipe("grid", ""));
    assert!(on_lake(&before) == 0 && on_lake(&after) > 5);
    assert!(lost(&before, &after).is_empty());
}

#[test]
fn a_change_that_it_cannot_follow_gives_the_thaw_command() {
    let (project, before) = frozen(&recipe("organic", ROUTE));
    for (edit, words) in [
        ("d:set { layout = 'grid', block = 70 }", "`block`, `layout`: run `townwright thaw town.lua d`"),
        ("d:set { area = { at = { 400, 400 }, radius = 200 } }", "`area`"),
        ("d:set { lots = { storeys = 9 } }", "`lots`"),
        ("lane:set { path = { { 20, 20 }, { 780, 25 } } }", "road `lane` is frozen"),
    ] {
        let after = project.saved(&recipe("organic", &format!("{ROUTE} {edit}")));
        assert_says(&said(&after, Code::FrozenIgnoresChange), &[words]);
        assert!(lost(&before, &after).is_empty(), "{edit}");
    }
}

#[test]
fn the_entry_of_a_district_that_has_gone_is_kept_and_not_built() {
    let named = |name: &str| recipe("village", "").replace("name = 'd'", &format!("name = \"{name}\""));
    let (project, before) = frozen(&named("Abbot's End; rm"));
    let renamed = project.saved(&named("other"));
    assert_says(
        &said(&renamed, Code::FrozenIgnoresChange),
        &["not built", r"town.lua 'Abbot'\''s End; rm'`"],
    );
    project.lock("freeze", &[]);
    assert!(lost(&before, &project.saved(&named("Abbot's End; rm"))).is_empty());
    project.lock("thaw", &["other"]);
    assert_eq!(said(&project.saved(&named("Abbot's End; rm")), Code::FrozenIgnoresChange), "");
}

#[test]
fn the_seed_on_the_command_line_is_the_one_that_is_frozen() {
    let project = Project::new(&recipe("suburb", ""));
    project.lock("freeze", &["--seed", "12"]);
    let wanted = accepted(&recipe("suburb", "town.world { seed = 12 }"));
    assert!(lost(&wanted, &project.saved(&recipe("suburb", ""))).is_empty());
}

#[test]
fn what_cannot_be_frozen_is_refused_and_nothing_is_written() {
    let project = Project::new(&recipe(
        "village",
        "town.district { name = 'hamlet', area = { at = { 60, 60 }, radius = 50 } }",
    ));
    for (args, words) in [
        (&["freeze", "town.lua", "hamlot"][..], "did you mean `hamlet`"),
        (&["freeze", "town.lua", "high"], "is drawn"),
        (&["freeze", "town.lua", "--at", "790,790", "--radius", "5"], "nothing to freeze"),
        (&["thaw", "town.lua", "d"], "nothing called `d` is frozen"),
        (&["thaw", "twon.lua"], "there is no file"),
    ] {
        assert_says(&project.refusal(args), &[words]);
    }
    project.write("town.lua", recipe("village", "town.ban { from = 'nowhere' }"));
    assert_says(&project.refusal(&["freeze", "town.lua"]), &["selector_unmatched", "cannot be frozen"]);
    assert_eq!(contents(&project.path("")).len(), 1);
}
