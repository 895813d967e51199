use townwright::script;

use crate::declared;
use crate::support::{Project, assert_current};

#[test]
fn the_reference_page_is_current() {
    assert_current("docs/reference.md", &script::reference());
}

#[test]
fn the_stubs_are_lua_that_defines_every_call_and_every_type_that_they_use() {
    let stubs = script::stubs();
    declared(&format!(
        "local editor = {{}} assert(load([==[{stubs}]==], 'stubs', 't', editor))()
        for name in pairs(town) do assert(editor.town[name], name) end"
    ));
    let annotations = stubs.lines().filter(|line| line.starts_with("---@"));
    let words =
        annotations.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '.'));
    for name in words
        .filter(|word| word.strip_prefix("town.").is_some_and(|rest| rest.starts_with(char::is_uppercase)))
    {
        let forms = ["class", "class (exact)", "alias"];
        assert!(
            forms.iter().any(|form| stubs.contains(&format!("---@{form} {name}"))),
            "{name} is not defined"
        );
    }
}

#[test]
fn a_new_folder_builds_without_a_warning_and_is_never_overwritten() {
    let project = Project::new("");
    assert!(project.run(&["new", "my town"]).status.success());
    let checked = project.run(&["check", "my town/town.lua", "--strict"]);
    assert!(checked.status.success(), "{}", String::from_utf8_lossy(&checked.stderr));
    let stubs = project.json("my town/.luarc.json")["workspace.library"][0].as_str().unwrap().to_owned();
    assert_eq!(project.read(&format!("my town/{stubs}")), script::stubs().as_bytes());

    project.write("my town/town.lua", "-- mine");
    assert_eq!(project.run(&["new", "my town"]).status.code(), Some(1));
    std::fs::remove_file(project.path("my town/.luarc.json")).unwrap();
    assert!(
        project.run(&["new", "my town"]).status.success() && project.path("my town/.luarc.json").exists()
    );
    assert_eq!(project.read("my town/town.lua"), b"-- mine");
}
