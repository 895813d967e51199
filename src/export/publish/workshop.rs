//! The hidden subfolder in which one build at a time makes its files.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

use super::failures::cannot;
use super::hashed;
use crate::base::{Cancel, Result};

const WORKSHOP: &str = ".townwright-work";
const LOCK: &str = ".townwright-work/lock";
/// Claims the files of a build while there is no manifest to do so.
pub(super) const JOURNAL: &str = ".townwright-work/journal.json";
const PART: &str = "part";
const RETRY: Duration = Duration::from_millis(5);

/// The right to write in an output folder. Dropping it clears up, and so does the next one after a kill.
pub(super) struct Workshop {
    folder: PathBuf,
    /// The system releases it when the process ends, however that happens.
    _lock: Handle,
}

impl Workshop {
    /// Waits until no other build is writing in the folder.
    pub fn enter(folder: &Path, cancel: &Cancel) -> Result<Self> {
        fs::create_dir_all(folder).map_err(|error| cannot("create", folder, error))?;
        loop {
            cancel.check()?;
            hashed::plain_file(folder, LOCK)?;
            match try_lock(folder) {
                Ok(Some(lock)) => {
                    let workshop = Self { folder: folder.into(), _lock: lock };
                    workshop.sweep();
                    return Ok(workshop);
                }
                // The other build was just clearing up.
                Err(error) if error.kind() == io::ErrorKind::NotFound && folder.is_dir() => {}
                Err(error) => return Err(cannot("write in", folder, error)),
                Ok(None) => {}
            }
            std::thread::sleep(RETRY);
        }
    }

    /// The output folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Where to stage a file.
    pub fn part(&self, name: impl Display) -> PathBuf {
        self.folder.join(WORKSHOP).join(format!("{name}.{PART}"))
    }

    /// Stages a small file.
    pub fn stage(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.part(name);
        let written = File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
        written.map(|()| path).map_err(|error| cannot("write in", &self.folder, error))
    }

    /// Removes staged files. One that will not go fails the build that next needs its name.
    fn sweep(&self) {
        let entries = fs::read_dir(self.folder.join(WORKSHOP)).into_iter().flatten().flatten();
        for path in entries.map(|entry| entry.path()).filter(|path| path.extension() == Some(PART.as_ref())) {
            fs::remove_file(path).ok();
        }
    }
}

impl Drop for Workshop {
    fn drop(&mut self) {
        self.sweep();
        fs::remove_file(self.folder.join(LOCK)).ok();
        // It refuses, and stays, if it holds a journal or the next build's lock.
        fs::remove_dir(self.folder.join(WORKSHOP)).ok();
    }
}

/// The lock, unless another build has it.
fn try_lock(folder: &Path) -> io::Result<Option<Handle>> {
    match fs::create_dir(folder.join(WORKSHOP)) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
        _ => {}
    }
    let path = folder.join(LOCK);
    let file = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => return Ok(None),
        // A file system without locks can still be built into, one build at a time.
        Err(TryLockError::Error(error)) if error.kind() != io::ErrorKind::Unsupported => return Err(error),
        _ => {}
    }
    // The last holder may have removed the file after it was opened here, and a lock on that keeps nobody out.
    let lock = Handle::from_file(file)?;
    Ok((lock == Handle::from_path(path)?).then_some(lock))
}
