use crate::fixtures::*;
use crate::support::Project;

/// The exit status, and all that was said, with runs of spaces closed up.
fn explain(recipe: &str, junction: &str) -> (i32, String) {
    let output = Project::new(recipe).run(&["explain", "town.lua", junction]);
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), said.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[test]
fn it_lists_arms_movements_removals_and_phases() {
    let (status, said) = explain(
        &(tee("control = 'signals'", AVENUE, MAIN) + "town.ban { from = 'south', to = 'west' }"),
        "x",
    );
    assert_eq!(status, 0);
    for words in [
        "junction `x` at 200.0, 200.0",
        "control signals",
        "south:start main 270 1 in, 1 out 3",
        "west:start lane 1 south:start lane 1 right",
        "south:start west:start banned lift the ban",
        "west:start lane 2 south:start lane 1 lane_discipline",
        "Phases seconds green permitted yellow",
    ] {
        assert!(said.contains(words), "`{words}` is not in: {said}");
    }
}

#[test]
fn the_size_that_it_names_restores_the_turn() {
    let (_, said) = explain(&crossroads("size = 6", MAIN, MAIN), "x");
    let size = said.split("too_tight size ").nth(1).unwrap().split(' ').next().unwrap();
    assert!(x(&accepted(&crossroads(&format!("size = {size}"), MAIN, MAIN))).missing.is_empty());
}

#[test]
fn a_point_or_a_roundabout_will_do() {
    assert!(explain(&tee("", MAIN, MAIN), "202,199").1.starts_with("junction `x`"));
    assert_eq!(
        explain(&tee("control = 'roundabout'", MAIN, MAIN), "x").1.matches("of roundabout `x`").count(),
        3
    );
}

#[test]
fn a_rejected_town_is_explained_with_its_fault() {
    let (status, said) = explain(&tee("phases = { { seconds = 9, green = { {} } } }", MAIN, MAIN), "x");
    assert!(status == 0 && said.contains("Movements") && said.contains("signal_conflict"), "{said}");
}

#[test]
fn an_unknown_junction_gets_a_suggestion() {
    let recipe = tee("", MAIN, MAIN).replace("'x'", "'market'");
    for (typed, hint) in [("markte", "did you mean `market`?"), ("150,150", "the nearest is `market`")] {
        let (status, said) = explain(&recipe, typed);
        assert!(status == 1 && said.contains(hint), "{said}");
    }
}

#[test]
fn it_draws_a_close_up() {
    let project = Project::new(&tee("", MAIN, MAIN));
    assert!(project.run(&["explain", "town.lua", "x", "--picture", "x.png"]).status.success());
    let picture = image::load_from_memory(&project.read("x.png")).unwrap().to_rgb8();
    assert_eq!(picture.width().max(picture.height()), 900);
    assert_ne!(picture.get_pixel(450, picture.height() / 3), picture.get_pixel(0, 0));
}
