//! `townwright new`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::terminal::say;
use crate::base::{Failure, Result};
use crate::script;

const RECIPE: &str = "town.lua";
const STUBS: &str = ".townwright/stubs.lua";

#[derive(clap::Args)]
pub(super) struct Args {
    /// The folder to make. Files that are already in it are kept
    dir: PathBuf,
}

pub(super) fn run(Args { dir }: &Args) -> Result<bool> {
    let files =
        [(RECIPE, include_str!("starter.lua").into()), (".luarc.json", settings()), (STUBS, script::stubs())];
    let mut wrote_any = false;
    for (name, text) in files {
        let path = dir.join(name);
        let wrote = create(&path, &text)
            .map_err(|error| Failure::new(format!("cannot write `{}`: {error}", path.display())))?;
        say(format_args!("{} {}", if wrote { "wrote" } else { "kept " }, path.display()));
        wrote_any |= wrote;
    }
    if !wrote_any {
        return Err(Failure::new(format!("`{}` already holds a recipe", dir.display()))
            .hint(format!("choose another folder, or delete `{STUBS}` there to have it written afresh")));
    }
    say(format_args!("next: townwright watch {}", dir.join(RECIPE).display()));
    Ok(true)
}

/// What the Lua language server needs to know of a recipe's folder.
fn settings() -> String {
    let settings = serde_json::json!({
        "runtime.version": "Lua 5.4",
        "runtime.builtin": { "io": "disable", "os": "disable", "debug": "disable" },
        "workspace.library": [STUBS],
        "workspace.ignoreDir": ["output"],
        "workspace.checkThirdParty": false,
    });
    format!("{settings:#}\n")
}

/// Writes a file, unless something has that name already.
fn create(path: &Path, text: &str) -> io::Result<bool> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let mut file = match std::fs::File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(false),
        other => other?,
    };
    // Half a file would pass for the user's own the next time.
    file.write_all(text.as_bytes()).map(|()| true).inspect_err(|_| drop(std::fs::remove_file(path)))
}
