//! Swapping a build's staged files into its folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::failures::cannot;
use super::hashed::{self, Fingerprint};
use super::ledger::{Ledger, REJECTED_INDEX};
use super::workshop::{JOURNAL, Workshop};
use crate::base::Result;
use crate::export::json;

/// One of a build's files.
pub(super) struct Made {
    pub fingerprint: Fingerprint,
    /// Where it waits; `None` if the folder has it already.
    pub staged: Option<PathBuf>,
}

/// Everything that a build will do to its folder, checked and with all its bytes on disk.
pub(super) struct Change<'a> {
    folder: &'a Path,
    ledger: &'a Ledger,
    /// Each staged file and its place.
    arrivals: Vec<(&'a Path, &'a str)>,
    departures: Vec<&'a str>,
    /// The staged journal, unless the folder is right as it is, and the staged index, unless that is.
    records: Option<(PathBuf, Option<PathBuf>)>,
}

impl<'a> Change<'a> {
    pub fn prepare(
        workshop: &'a Workshop,
        ledger: &'a Ledger,
        made: &'a BTreeMap<String, Made>,
        index: &str,
    ) -> Result<Self> {
        let folder = workshop.folder();
        let arrivals: Vec<_> =
            made.iter().filter_map(|(path, made)| Some((made.staged.as_deref()?, path.as_str()))).collect();
        let mut departures = Vec::new();
        for path in ledger.superseded().filter(|path| !made.contains_key(*path)) {
            ledger.check_ownership(path, hashed::inspect(folder, path, None)?)?;
            departures.push(path.as_str());
        }
        if ledger.accepted && ledger.indexes.contains_key(REJECTED_INDEX) {
            departures.push(REJECTED_INDEX);
        }
        let mut change = Self { folder, ledger, arrivals, departures, records: None };
        if change.alters_listed_files(index) || !change.departures.is_empty() {
            let mut claims = ledger.claims.clone();
            for (path, made) in made {
                claims.entry(path.clone()).or_default().insert(made.fingerprint.hash.clone());
            }
            let index =
                change.alters_listed_files(index).then(|| workshop.stage("index", index)).transpose()?;
            change.records = Some((workshop.stage("journal", &json::pretty(&claims))?, index));
        }
        Ok(change)
    }

    /// Whether the index that is there would be wrong, even for a moment.
    fn alters_listed_files(&self, index: &str) -> bool {
        let old_index = self.ledger.indexes.get(self.ledger.index());
        !self.arrivals.is_empty() || old_index.is_none_or(|old| old != index.as_bytes())
    }

    pub fn commit(self) -> Result<()> {
        if let Some((journal, index)) = &self.records {
            self.check_subfolders()?;
            self.put(journal, JOURNAL)?;
            for path in subfolders(self.arrivals.iter().map(|(_, path)| *path)) {
                let subfolder = self.folder.join(path);
                fs::create_dir_all(&subfolder).map_err(|error| cannot("create", &subfolder, error))?;
            }
            if index.is_some() {
                self.remove(self.ledger.index())?;
            }
            self.arrivals.iter().try_for_each(|(staged, path)| self.put(staged, path))?;
            self.departures.iter().try_for_each(|path| self.remove(path))?;
            self.prune_subfolders();
            index.iter().try_for_each(|staged| self.put(staged, self.ledger.index()))?;
        }
        // A rejected town does not mend the files of a good one that was interrupted.
        if self.ledger.accepted || !self.ledger.interrupted { self.remove(JOURNAL) } else { Ok(()) }
    }

    /// Finds out that a subfolder is read-only while the old output is still whole.
    fn check_subfolders(&self) -> Result<()> {
        let touched = self.arrivals.iter().map(|(_, path)| *path).chain(self.departures.iter().copied());
        let present =
            subfolders(touched).into_iter().map(|path| self.folder.join(path)).filter(|path| path.is_dir());
        for subfolder in present {
            tempfile::tempfile_in(&subfolder).map_err(|error| cannot("write in", &subfolder, error))?;
        }
        Ok(())
    }

    fn prune_subfolders(&self) {
        for path in subfolders(self.departures.iter().copied()).into_iter().rev() {
            // One that is not empty refuses, and so stays.
            fs::remove_dir(self.folder.join(path)).ok();
        }
    }

    fn put(&self, staged: &Path, path: &str) -> Result<()> {
        let target = self.folder.join(path);
        fs::rename(staged, &target).map_err(|error| cannot("replace", &target, error))
    }

    fn remove(&self, path: &str) -> Result<()> {
        let target = self.folder.join(path);
        match fs::remove_file(&target) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(cannot("remove", &target, error)),
            _ => Ok(()),
        }
    }
}

/// Every folder on the way to these files, parents first.
fn subfolders<'a>(paths: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    paths.flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end])).collect()
}
