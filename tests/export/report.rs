//! `report.json` and `report.md`.

use crate::support::Project;
use crate::{VILLAGE, built, refusal, try_build};

const CROSSROADS: &str = r#"town.world { size = 200, cell = 4 }
town.junction { name = "market", at = { 100, 100 } }
town.road { name = "high", class = "avenue", path = { { 0, 100 }, { 200, 100 } } }
town.road { name = "<img src=x> | *b* [c](d)\n# e", path = { { 100, 0 }, { 100, 200 } } }
town.ban { from = "high:start", to = "<img src=x> | *b* [c](d)\n# e:end" }
town.junction { name = "<script>`lone", at = { 30, 30 } }
"#;

fn page(project: &Project, file: &str) -> String {
    String::from_utf8(project.read(file)).unwrap()
}

#[test]
fn the_page_gives_missing_pairs_then_issues_then_removals() {
    let page = page(&built(CROSSROADS, &[]), "out/report.md");
    let places = [
        "**Built**",
        "## Missing",
        "| `market` | `high:start` |",
        "`town.lua:6`",
        "Hint:",
        "Routine lane",
        "### `market`",
        "## Figures",
    ]
    .map(|text| page.find(text).unwrap_or_else(|| panic!("no {text} in {page}")));
    assert!(places.is_sorted(), "{page}");
    assert!(!page.contains("| `lane_discipline` |"));
}

#[test]
fn names_stay_text() {
    let page = page(&built(CROSSROADS, &[]), "out/report.md");
    assert!(page.contains(r"&lt;img src=x&gt; \| \*b\* \[c\](d) \# e"), "{page}");
    assert!(!page.contains('<') && !page.contains("\n# e"), "{page}");
}

#[test]
fn strictness_is_in_the_verdict() {
    let project = Project::new(CROSSROADS);
    refusal(try_build(&project, &["--strict"]));
    assert_eq!(project.json("out/rejected/report.json")["ok"], false);
    assert!(page(&project, "out/rejected/report.md").contains("**Rejected** by `--strict`"));
}

#[test]
fn stats_of_skipped_stages_are_null() {
    let known = |exports| {
        let stats = &built(VILLAGE, &["--export", exports]).json("out/report.json")["stats"];
        ["bridges", "cut_volume", "trees"].map(|key| stats[key].as_f64().map(|figure| figure > 0.0))
    };
    assert_eq!(known("network"), [Some(true), None, None]);
    assert_eq!(known("height"), [Some(true), Some(true), None]);
    assert_eq!(known("objects"), [Some(true); 3]);
}

#[test]
fn streets_are_measured_for_the_town_and_each_district() {
    let recipe = "town.world { size = 700, cell = 4 }
        town.district { name = 'plan', layout = 'grid', irregularity = 0, area = { at = { 350, 350 }, radius = 280 } }";
    let project = built(recipe, &["--export", "network"]);
    let streets = &project.json("out/report.json")["streets"];
    assert!(streets["districts"]["plan"]["order"].as_f64().unwrap() > 0.8, "{streets}");
    assert!(page(&project, "out/report.md").contains(&format!("| `plan` | {} |", streets["town"]["nodes"])));
}
