//! The lock file as stored data: old ones open, and damaged ones are named and left alone.

use townwright::freeze;
use townwright::pipeline::Depth;
use townwright::recipe::Lock;

use crate::parcels;
use crate::support::{Dice, Project, assert_says, build_file, repository};

/// It was written by the first version that had locks. Never write it again.
const FORMAT_1: &str = include_str!("format-1/town.lock");
const RECIPE: &str = include_str!("format-1/town.lua");

fn read(text: impl AsRef<[u8]>) -> Result<Lock, String> {
    Lock::read("town.lock", text.as_ref()).map_err(|failure| failure.to_string())
}

#[test]
fn a_lock_of_format_1_gives_the_town_that_it_holds() {
    let town = build_file(&repository("tests/editing/format-1/town.lua"), Depth::Parcels).unwrap();
    assert_eq!(town.issues().map(|issue| &issue.message).collect::<Vec<_>>(), [""; 0]);
    let rows: Vec<serde_json::Value> =
        FORMAT_1.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let rows = |kind: &'static str| rows.iter().filter_map(move |row| row.get(kind));
    for kind in ["frozen", "centre", "ground", "street", "roundabout", "frontage", "lot", "building"] {
        assert!(rows(kind).next().is_some(), "{kind}");
    }
    assert_eq!(parcels(&town).lots.len(), rows("lot").count());
    assert_eq!(parcels(&town).buildings.len(), rows("building").count());
    for row in rows("building") {
        let building = parcels(&town).buildings.iter().find(|building| row["id"] == building.id).unwrap();
        assert_eq!(
            (serde_json::json!(building.outline), building.max_height()),
            (row["outline"].clone(), row["height"].as_f64().unwrap())
        );
    }
    assert!(rows("street").all(|row| town.network.roads.iter().any(|road| row["name"] == *road.name)));
}

#[test]
fn a_lock_reads_the_same_however_it_was_saved() {
    let (clean, text) = (read(FORMAT_1).unwrap(), FORMAT_1.replace("\r\n", "\n"));
    for saved in [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        text.replace('\n', " \n\n"),
        text.trim_end().into(),
    ] {
        assert!(read(saved).unwrap() == clean);
    }
    assert!(read(clean.to_string()).unwrap() == clean);
}

#[test]
fn a_damaged_lock_is_an_error_with_its_line_and_is_never_overwritten() {
    let lines: Vec<&str> = FORMAT_1.lines().collect();
    let with = |index: usize, text: &str| [&lines[..index], &[text], &lines[index..]].concat().join("\n");
    let lot = lines.iter().position(|line| line.starts_with(r#"{"lot""#)).unwrap();
    for (text, line, words) in [
        (with(5, "<<<<<<< HEAD\n=======\n>>>>>>> theirs"), 6, "merge conflict"),
        (with(7, r#"{"lot":{"of""#), 8, "damaged"),
        (with(lot, lines[lot]), lot + 2, "the same thing"),
        (lines[..30].join("\n"), 30, "stops before its last line"),
        (String::new(), 1, "stops before its last line"),
        ("{\"format\":2}\n{\"tower\":{}}\n".into(), 1, "newer townwright"),
    ] {
        let project = Project::new(RECIPE);
        project.write("town.lock", &text);
        for command in ["check", "freeze", "thaw"] {
            assert_says(&project.refusal(&[command, "town.lua"]), &[&format!("town.lock:{line}"), words]);
        }
        assert!(project.read("town.lock") == text.as_bytes());
    }
}

#[test]
fn a_lock_with_any_number_changed_builds_or_is_refused() {
    let (project, mut dice) = (Project::new(RECIPE), Dice::new(1));
    let lines: Vec<&str> = FORMAT_1.lines().collect();
    let mut outcomes = [0, 0];
    for kind in ["centre", "ground", "street", "roundabout", "frontage", "lot", "building"].repeat(12) {
        let own: Vec<usize> = (0..lines.len()).filter(|&line| lines[line][2..].starts_with(kind)).collect();
        let line = dice.pick(&own);
        let starts: Vec<usize> = lines[line].match_indices(['[', ',', ':']).map(|(at, _)| at + 1).collect();
        let starts: Vec<usize> =
            starts.into_iter().filter(|&at| lines[line].as_bytes()[at].is_ascii_digit()).collect();
        let (before, rest) = lines[line].split_at(dice.pick(&starts));
        let number = dice.pick(&["0", "-7", "1e-9", "150", "99999", "1e300"]);
        let changed = format!(
            "{before}{number}{}",
            rest.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.')
        );
        project.write("town.lock", [&lines[..line], &[&*changed], &lines[line + 1..]].concat().join("\n"));
        outcomes[usize::from(project.build(Depth::Ground).is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 10), "{outcomes:?}");
}

#[test]
fn a_lock_that_changed_meanwhile_is_left_alone() {
    let project = Project::new(RECIPE);
    project.write("town.lock", FORMAT_1);
    let refusal = freeze::save(&project.path("town.lua"), &Lock::default(), &Lock::default()).unwrap_err();
    assert_says(&refusal.to_string(), &["changed meanwhile"]);
    assert!(project.read("town.lock") == FORMAT_1.as_bytes());
}

/// A file that is replaced by a rename is whole at every moment, so a kill cannot harm it.
#[cfg(unix)]
#[test]
fn the_file_is_replaced_whole_behind_its_link_and_keeps_its_permissions() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new(RECIPE);
    project.write("shared/real.lock", FORMAT_1);
    fs::set_permissions(project.path("shared/real.lock"), fs::Permissions::from_mode(0o664)).unwrap();
    fs::hard_link(project.path("shared/real.lock"), project.path("old")).unwrap();
    symlink("shared/real.lock", project.path("town.lock")).unwrap();
    project.lock("thaw", &["lane"]);
    assert!(
        project.read("old") == FORMAT_1.as_bytes() && project.read("shared/real.lock") != FORMAT_1.as_bytes()
    );
    assert!(project.path("town.lock").is_symlink());
    assert_eq!(fs::metadata(project.path("town.lock")).unwrap().permissions().mode() & 0o777, 0o664);
    assert_eq!(fs::read_dir(project.path("shared")).unwrap().count(), 1);
}
