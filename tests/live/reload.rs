//! `townwright watch` notices every save, and nothing else.

use std::fs;

use crate::support::{Project, contents};
use crate::watching::{CROSSROADS, Watching};

const BAN: &str = r#"town.ban { from = "high:start", to = "cross:end" }"#;

#[test]
fn a_save_says_what_changed() {
    let watching = Watching::built(CROSSROADS);
    watching.project.write("town.lua", format!("{CROSSROADS}{BAN}"));
    watching.until("1 movement lost");
    assert!(watching.message("lost").contains("high:start lane 1 to cross:end lane 1 at x"));
    watching.project.write("town.lua", CROSSROADS);
    watching.until("1 movement gained");
}

#[test]
fn naming_a_junction_loses_only_the_turns_that_went() {
    let roads = "town.world { size = 100 }
        town.road { path = { { 0, 50 }, { 100, 50 } } } town.road { path = { { 50, 0 }, { 50, 100 } } }";
    let watching = Watching::built(roads);
    watching
        .project
        .write("town.lua", format!("{roads} town.junction {{ name = 'x', at = {{ 50, 50 }}, size = 5.5 }}"));
    let line = watching.until("4 movements lost");
    assert!(!line.contains("gained"), "{line}");
}

#[test]
fn issues_are_reported_as_new_and_cleared() {
    let watching = Watching::built(CROSSROADS);
    watching.project.write("town.lua", format!("{CROSSROADS} town.ban {{ from = 'nowhere' }}"));
    assert!(watching.until("1 issue new").starts_with("failed"));
    watching.project.write("town.lua", CROSSROADS);
    assert!(watching.until("1 issue cleared").starts_with("built"));
}

#[test]
fn it_never_triggers_itself() {
    let watching = Watching::start(Project::new(CROSSROADS), &["-o", "."]);
    watching.expect("built");
    watching.project.write("notes.txt", "unrelated");
    watching.project.read("town.lua");
    watching.expect_quiet();
}

#[test]
fn a_recipe_that_reads_its_own_output_fails_once_and_keeps_the_file() {
    let project = Project::new("town.world { size = 64 } town.terrain { hills = 5 }");
    assert!(project.run(&["build", "town.lua"]).status.success());
    project.write(
        "town.lua",
        "town.world { size = 64 } town.terrain { file = 'output/town/height.png', range = { 0, 9 } }",
    );
    let before = contents(&project.path("output"));
    let watching = Watching::start(project, &[]);
    assert!(watching.expect("failed").contains("the recipe reads it"));
    watching.expect_quiet();
    assert!(contents(&watching.project.path("output")) == before);
}

#[test]
fn the_output_of_another_recipe_is_left_alone() {
    for (flags, outcome) in [(&[][..], "built"), (&["-o", "output/town"], "failed")] {
        let project = Project::new(CROSSROADS);
        project.write("other/town.lua", "town.world { size = 32 }");
        assert!(project.run(&["build", "other/town.lua"]).status.success());
        let before = contents(&project.path("output/town"));
        let watching = Watching::start(project, flags);
        watching.expect(outcome);
        assert!(contents(&watching.project.path("output/town")) == before);
    }
}

/// A write through a hard link in another folder raises no event in this one, just as on a network share.
#[test]
fn a_save_that_raises_no_event_is_found_by_polling() {
    let project = Project::new(CROSSROADS);
    fs::create_dir(project.path("remote")).unwrap();
    fs::hard_link(project.path("town.lua"), project.path("remote/town.lua")).unwrap();
    let watching = Watching::start(project, &[]);
    watching.expect("built");
    watching.project.write("remote/town.lua", format!("{CROSSROADS}{BAN}"));
    watching.until("11 movements");
    watching.project.write("remote/town.lua", CROSSROADS);
    watching.until("12 movements");
}

#[test]
fn saving_by_rename_works_every_time() {
    let watching = Watching::built(CROSSROADS);
    for (extra, change) in [(BAN, "lost"), ("", "gained"), (BAN, "lost")] {
        watching.project.write(".town.lua.tmp", format!("{CROSSROADS}{extra}"));
        fs::rename(watching.project.path(".town.lua.tmp"), watching.project.path("town.lua")).unwrap();
        watching.until(change);
    }
}

#[test]
fn a_module_is_awaited_in_folders_that_do_not_exist_yet() {
    let watching = Watching::start(Project::new(&format!("{CROSSROADS} require 'parts.rules.bans'")), &[]);
    watching.expect("failed");
    watching.project.write("parts/rules/bans.lua", BAN);
    watching.until("11 movements");
    fs::remove_dir_all(watching.project.path("parts")).unwrap();
    watching.until("failed");
    watching.project.write("parts/rules/bans.lua", "return 1");
    watching.until("12 movements");
    watching.project.write("parts/rules/bans.lua", BAN);
    watching.until("11 movements");
}

#[test]
fn a_new_preset_takes_the_place_of_the_built_in_one() {
    let watching =
        Watching::built("town.world { size = 200 } town.stamp { preset = 'crossroads', at = { 100, 100 } }");
    watching.project.write("presets/crossroads.toml", "not toml");
    watching.until("crossroads.toml");
}

#[test]
fn an_elevation_file_is_watched() {
    let heights =
        |z: u8| format!("ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 100\n{z} {z}\n{z} {z}\n");
    let project = Project::new(
        "town.world { size = 64 } town.terrain { file = 'dem.asc' } error(town.land():height(9, 9) .. ' m')",
    );
    project.write("dem.asc", heights(10));
    let watching = Watching::start(project, &[]);
    watching.until("10.0 m");
    watching.project.write("dem.asc", heights(30));
    watching.until("30.0 m");
}

#[cfg(unix)]
#[test]
fn a_linked_recipe_is_watched_where_it_really_is() {
    let project = Project::new("");
    project.write("elsewhere/real.lua", CROSSROADS);
    fs::remove_file(project.path("town.lua")).unwrap();
    std::os::unix::fs::symlink("elsewhere/real.lua", project.path("town.lua")).unwrap();
    let watching = Watching::start(project, &[]);
    watching.expect("built");
    watching.project.write("elsewhere/real.lua", format!("{CROSSROADS}{BAN}"));
    watching.until("lost");
}

#[test]
fn a_save_cancels_an_endless_loop_in_a_module_not_seen_before() {
    let watching = Watching::built(CROSSROADS);
    watching.project.write("slow.lua", "print('looping') while true do end");
    watching.project.write("town.lua", format!("{CROSSROADS} require 'slow'"));
    watching.message("looping");
    watching.project.write("slow.lua", BAN);
    assert!(watching.until("lost").starts_with("built"));
}

#[test]
fn the_last_of_a_burst_of_saves_is_built() {
    let watching = Watching::built(CROSSROADS);
    for seed in 1..=40 {
        watching.project.write("town.lua", format!("{CROSSROADS} town.terrain {{ hills = {seed} / 10 }}"));
        std::thread::sleep(std::time::Duration::from_millis(seed % 9));
    }
    watching.project.write("town.lua", format!("{CROSSROADS}{BAN}"));
    watching.until("11 movements");
}

#[test]
fn an_error_keeps_the_last_good_town_and_takes_one_line() {
    let watching = Watching::built(CROSSROADS);
    let before = contents(&watching.project.path("output"));
    watching.project.write("town.lua", "\nerror('two\\nlines')");
    assert!(watching.until("failed").contains("town.lua:2: two lines"));
    assert!(contents(&watching.project.path("output")) == before);
    let status = watching.status();
    assert_eq!(status["town"]["accepted"], true);
    assert_eq!(status["failure"]["source"]["lines"][1][1], "error('two\\nlines')");
}

#[test]
fn the_time_limit_fails_one_build_and_not_the_next() {
    let watching = Watching::start(Project::new("while true do end"), &["--time-limit", "2"]);
    assert!(watching.expect("failed").contains("time limit"));
    watching.project.write("town.lua", "town.world { size = 16 } town.export {}");
    watching.until("built");
}

#[test]
fn a_comment_reuses_every_stage() {
    let watching = Watching::start(Project::new(CROSSROADS), &["--timings"]);
    watching.expect("built");
    watching.project.write("town.lua", format!("-- A comment.\n{CROSSROADS}"));
    for stage in ["land", "bake", "ground", "masks"] {
        watching.message(&format!("reused  {stage}"));
    }
}

#[test]
fn a_save_counts_the_streets_and_buildings_that_changed() {
    let street = "town.world { size = 200 } town.road { path = { { 0, 100 }, { 200, 100 } } } town.lots { frontage = 20 }";
    let watching = Watching::built(street);
    let taller = format!("{street} town.lot {{ at = {{ 90, 115 }}, storeys = 9 }}");
    watching.project.write("town.lua", &taller);
    assert!(watching.until("changed").ends_with("; 1 building changed"));
    assert_eq!(watching.status()["changes"], "1 building changed");
    watching
        .project
        .write("town.lua", format!("{taller} town.road {{ path = {{ {{ 0, 10 }}, {{ 200, 10 }} }} }}"));
    watching.until("1 street changed");
}

#[test]
fn the_lock_is_followed() {
    let recipe = |seed: u32| {
        format!(
            "town.world {{ size = 200, seed = {seed} }} town.road {{ path = {{ {{ 0, 100 }}, {{ 200, 100 }} }} }} town.lots {{}}"
        )
    };
    let watching = Watching::built(&recipe(1));
    assert!(watching.project.run(&["freeze", "town.lua"]).status.success());
    watching.until("same streets, buildings");
    watching.project.write("town.lua", recipe(2));
    watching.until("same streets, buildings");
    assert!(watching.project.run(&["thaw", "town.lua"]).status.success());
    watching.until("buildings changed");
}
