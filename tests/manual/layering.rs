use crate::support::repository;
use crate::{files, read};

fn modules() -> Vec<String> {
    let root = read(&repository("src/lib.rs"));
    root.lines().filter_map(|line| Some(line.strip_prefix("pub mod ")?.strip_suffix(';')?.into())).collect()
}

fn assert_never_names(module: &str, word: &str) {
    for file in files(&repository("src").join(module), "rs") {
        let text = read(&file);
        let mut code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        assert!(!code.any(|line| line.contains(word)), "{} names {word}", file.display());
    }
}

#[test]
fn a_module_uses_only_those_above_it() {
    let modules = modules();
    assert_eq!(modules.first().map(String::as_str), Some("base"));
    for (position, module) in modules.iter().enumerate() {
        for below in &modules[position + 1..] {
            assert_never_names(module, &format!("crate::{below}"));
        }
    }
}

#[test]
fn only_script_names_the_lua_crate() {
    for module in modules().iter().filter(|module| *module != "script") {
        assert_never_names(module, "mlua");
    }
}
