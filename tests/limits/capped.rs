//! Going past each limit with little memory. Of the Unix systems, only Linux enforces `ulimit -v`.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::assert_fails;
use crate::support::Project;

/// Its heights alone would not fit under the cap, so what is refused in it is refused before the land is made.
const VAST: &str = "town.world { size = 16000 }";

/// Builds each recipe in 2 GiB, and expects its second line to be refused with these words.
fn assert_refused(first_line: &str, cases: &[(&str, &str)]) {
    for (line, words) in cases {
        let project = Project::new(&format!("{first_line}\n{line}"));
        for level in 0..20 {
            let stamp = format!("town.stamp {{ preset = 'a{}', at = {{ 0, 0 }} }}", level + 1);
            project.write(
                &format!("presets/a{level}.lua"),
                format!("\nreturn {{ build = function() {stamp} end }}"),
            );
        }
        let output = Command::new("sh")
            .args(["-c", "ulimit -v 2097152 && exec \"$0\" build town.lua", env!("CARGO_BIN_EXE_townwright")])
            .env("RAYON_NUM_THREADS", "2")
            .current_dir(project.path(""))
            .output()
            .unwrap();
        assert_fails(&output, &[".lua:2", words], line);
        assert!(!project.path("output").exists(), "{line}");
    }
}

#[test]
fn too_much_town_is_refused_before_the_land_is_made() {
    assert_refused(
        VAST,
        &[
            ("town.world { size = 1e5 }", "limit of 270000000"),
            ("town.road { lanes = { 9, 1 }, path = { { 0, 0 }, { 99, 0 } } }", "0 to 8"),
            ("for i = 1, 1e9 do town.param('p' .. i, 0) end", "limit is 1000"),
            ("town.scatter { spacing = 0.01 }", "limit is 20000000"),
            ("for _ = 1, 6 do town.scatter {} end", "limit is 20000000"),
            (
                "town.district { block = 30, area = { at = { 8000, 8000 }, radius = 8000 } }",
                "limit of 200000",
            ),
            ("for y = 1, 11 do town.road { path = { { -1e6, y }, { 1e6, y } } } end", "limit is 20000 km"),
            ("town.river { path = { { 0, 0 }, { 1e6, 0 }, { 0, 9 }, { 1e6, 9 } } }", "limit is 2000 km"),
            ("town.stamp { preset = 'a0', at = { 0, 0 } }", "limit is 16"),
        ],
    );
}

#[test]
fn heaps_of_roads_are_refused() {
    let heap = "limit is 4096 m of road";
    assert_refused(
        VAST,
        &[
            ("for _ = 1, 3000 do town.road { path = { { 0, 0 }, { 400, 0 } } } end", heap),
            ("for y = 1, 3000 do town.road { path = { { 0, y / 10 }, { 400, y / 10 } } } end", heap),
            (
                "for i = 1, 3000 do town.road { path = { { 0, 0 }, { 99 * math.cos(i), 99 * math.sin(i) } } } end",
                heap,
            ),
            (
                "for i = 1, 2000 do town.stamp { preset = 'roundabout', at = { 99, 99 }, rotate = i } end",
                heap,
            ),
        ],
    );
}

#[test]
fn too_many_lots_are_refused() {
    assert_refused(
        "town.world { size = 1e6, cell = 1e4 }",
        &[(
            "for y = 1, 9 do town.road { path = { { 0, y * 99 }, { 1e6, y * 99 } } } end town.lots { frontage = 4 }",
            "limit of 4000000",
        )],
    );
}

#[test]
fn forcing_thousands_of_movements_is_an_error() {
    let star = "for i = 1, 7 do town.road { lanes = { 8, 8 }, path = { { 512, 512 }, \
        { 512 + 400 * math.cos(0.9 * i), 512 + 400 * math.sin(0.9 * i) } } } end town.force {}";
    assert_fails(&Project::new(star).run(&["check", "town.lua"]), &["limit of 2000"], star);
}

#[test]
fn a_world_that_the_system_has_no_room_for_is_refused() {
    assert_refused("", &[(VAST, "over the system's limit")]);
}

#[test]
fn a_file_that_the_system_has_no_room_for_is_refused() {
    let folder = Project::new("");
    std::fs::File::create(folder.path("big.r16")).unwrap().set_len(2 << 30).unwrap();
    assert_refused(
        "",
        &[(&format!("town.terrain {{ file = {:?} }}", folder.path("big.r16")), "out of memory")],
    );
}

#[test]
fn memory_bombs_are_stopped() {
    assert_refused(
        "local t, s = {}, ('x'):rep(1e6)",
        &[
            ("while true do s = s .. s end", "limit is 1024 MiB"),
            ("s:gsub('.', s)", "limit is 1024 MiB"),
            (
                "for i = 1, 1e9 do town.world { seed = i, size = 4096 } t[i] = town.land() end",
                "too many snapshots",
            ),
        ],
    );
}
