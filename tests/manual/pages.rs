use std::path::PathBuf;

use townwright::pipeline::Depth;

use crate::support::{Project, repository};
use crate::{files, read};

fn pages() -> Vec<PathBuf> {
    [files(&repository("docs"), "md"), vec![repository("README.md")]].concat()
}

/// The language and text of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// The file that a block stands for, if its first line is a comment that names one.
fn file_name(text: &str) -> Option<&str> {
    let name = text.lines().next()?.trim_start_matches(['-', '#', ' ']);
    (!name.contains(' ') && (name.ends_with(".lua") || name.ends_with(".toml"))).then_some(name)
}

/// A block is a whole recipe, unless its first line names a file for later blocks, or is `-- fails`, or is
/// `-- add` for lines that go on the end of the last recipe.
#[test]
fn every_snippet_builds() {
    let mut recipes = 0;
    for page in pages() {
        let (project, mut recipe) = (Project::new(""), String::new());
        for (language, text) in blocks(&read(&page)) {
            if let Some(name) = file_name(text) {
                project.write(name, text);
            } else if language == "lua" {
                let fails = text.starts_with("-- fails");
                let whole =
                    if text.starts_with("-- add") { format!("{recipe}\n{text}") } else { text.into() };
                project.write("town.lua", &whole);
                let outcome = project
                    .build(Depth::Dressing)
                    .map(|town| town.issues().find(|issue| issue.is_error()).cloned());
                assert_eq!(outcome == Ok(None), !fails, "{}: {outcome:?} from\n{whole}", page.display());
                recipe = if fails { recipe } else { whole };
                recipes += 1;
            }
        }
    }
    assert!(recipes > 10);
}

#[test]
fn every_link_leads_to_a_file() {
    for page in pages() {
        let text = read(&page);
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(page.parent().unwrap().join(target).exists(), "{}: {target}", page.display());
        }
    }
}

#[test]
fn the_readme_lists_every_page() {
    let readme = read(&repository("README.md"));
    for page in files(&repository("docs"), "md") {
        let link = format!("(docs/{})", page.file_name().unwrap().display());
        assert!(readme.contains(&link), "{link}");
    }
}
