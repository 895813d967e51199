//! Replaces a lock file in one step.

use std::io::{self, Write};
use std::path::Path;
use std::{fs, path};

use super::load;
use crate::base::{Failure, Result, limits};
use crate::recipe::Lock;

/// Writes the lock of the recipe at that path, or removes its file if nothing is frozen. `before` is what the file held
/// when it was read: if it has changed since, or is damaged, it is left alone.
pub fn save(recipe: &Path, before: &Lock, lock: &Lock) -> Result<()> {
    let (file, text) = (Lock::path_of(recipe), lock.to_string());
    if text.len() > limits::LOCK_BYTES {
        let limit = format!("{} MiB", limits::LOCK_BYTES >> 20);
        return Err(
            Failure::over_limit("the lock file would be too large", limit).hint("freeze fewer districts")
        );
    }
    // A file that could not be read back would stop every later build.
    Lock::read("", text.as_bytes()).map_err(|failure| {
        Failure::new(format!("this town cannot be frozen, since {}", failure.message))
            .hint("freeze a smaller part of it")
    })?;
    if load(recipe)? != *before {
        return Err(
            Failure::new(format!("`{}` was changed meanwhile", file.display())).hint("run the command again")
        );
    }
    let written = match (lock == before, lock.is_empty() && !file.is_symlink()) {
        (true, _) => Ok(()),
        (false, true) => fs::remove_file(&file),
        (false, false) => replace(&file, text.as_bytes()),
    };
    written.map_err(|error| {
        Failure::new(format!("cannot write `{}`: {error}", file.display()))
            .hint("check that it and its folder may be written")
    })
}

/// Writes beside the file and renames, so that a kill leaves the old one whole. Links and permissions are kept.
fn replace(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let file = fs::canonicalize(file).or_else(|_| path::absolute(file))?;
    let permissions = fs::metadata(&file).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    // Made as any new file is, and not for its owner alone as a temporary one would be.
    let mut draft = tempfile::Builder::new()
        .prefix(".townwright-lock-")
        .make_in(file.parent().unwrap_or(Path::new(".")), |path| fs::File::create_new(path))?;
    draft.write_all(bytes)?;
    permissions.into_iter().try_for_each(|old| draft.as_file().set_permissions(old))?;
    draft.as_file().sync_all()?;
    draft.persist(&file).map(drop).map_err(|error| error.error)
}
