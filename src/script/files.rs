//! The files that a recipe may read.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use crate::base::text::closest;
use crate::base::{Failure, Result, limits};
use crate::pipeline::Job;
use crate::recipe::{FileData, Lock, Sidecar};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The folder of a recipe. Every file asked for is reported to the job, so that it can be watched.
pub struct RecipeFolder {
    path: PathBuf,
    job: Job,
}

impl RecipeFolder {
    pub fn new(path: &Path, job: Job) -> Self {
        Self { path: path.to_owned(), job }
    }

    /// The recipe itself, which may be a link to anywhere.
    pub fn read_recipe(&self, file: &Path) -> Result<Vec<u8>> {
        self.read(file, limits::SOURCE_BYTES)?.map(strip_byte_order_mark).ok_or_else(|| self.not_found(file))
    }

    /// A module or preset, if there is one. It has to lie inside the folder.
    pub fn read_source(&self, file: &str) -> Result<Option<Vec<u8>>> {
        let real = (fs::canonicalize(self.path.join(file)), fs::canonicalize(self.path.join(".")));
        if let (Ok(real), Ok(folder)) = real
            && !real.starts_with(folder)
        {
            return Err(Failure::new(format!("`{file}` leads outside the recipe's folder"))
                .hint("copy it into the folder"));
        }
        Ok(self.read(file.as_ref(), limits::SOURCE_BYTES)?.map(strip_byte_order_mark))
    }

    /// What is frozen of the recipe in that file. Nothing is, if it has no lock file.
    pub fn read_lock(&self, recipe: &Path) -> Result<Lock> {
        let file = Lock::path_of(recipe);
        let bytes = self.read(&file, limits::LOCK_BYTES)?;
        bytes.map_or(Ok(Lock::default()), |bytes| Lock::read(&file.to_string_lossy(), &bytes))
    }

    /// An elevation file or an image, which may lie anywhere.
    pub fn read_data(&self, file: &str) -> Result<FileData> {
        let bytes =
            self.read(file.as_ref(), limits::FILE_BYTES)?.ok_or_else(|| self.not_found(file.as_ref()))?;
        Ok(FileData { name: file.into(), bytes: Arc::new(bytes) })
    }

    /// The files beside an elevation file that describe it. Those that might yet be added are dependencies too.
    pub fn read_sidecars(&self, file: &str) -> Result<Vec<FileData>> {
        let path = Path::new(file);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let neighbours = self.list(path.parent().unwrap_or(Path::new("")));
        let mut sidecars = Vec::new();
        for kind in Sidecar::ALL {
            kind.names(&name).iter().for_each(|usual| self.record_dependency(&path.with_file_name(usual)));
            if let Some(found) = kind.find(&name, neighbours.iter().map(String::as_str))
                && let Some(bytes) = self.read(&path.with_file_name(found), limits::SIDECAR_BYTES)?
            {
                let folder = file.strip_suffix(&*name).unwrap_or_default();
                sidecars.push(FileData { name: format!("{folder}{found}"), bytes: Arc::new(bytes) });
            }
        }
        Ok(sidecars)
    }

    /// The names of the files in a subfolder, in order.
    pub fn list(&self, subfolder: &Path) -> Vec<String> {
        let entries = fs::read_dir(self.path.join(".").join(subfolder)).into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }

    /// Records that the recipe depends on a file, whether or not it exists.
    pub fn record_dependency(&self, file: &Path) {
        self.job.will_read(&self.path.join(file));
    }

    /// `None` if the file does not exist. `limit` is in bytes.
    fn read(&self, file: &Path, limit: usize) -> Result<Option<Vec<u8>>> {
        let path = self.path.join(file);
        self.record_dependency(file);
        let unreadable =
            |error: io::Error| Failure::new(format!("cannot read `{}`: {error}", file.display()));
        // Opening a pipe would block, so look before opening.
        let metadata = match fs::metadata(&path) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            other => other.map_err(unreadable)?,
        };
        if !metadata.is_file() {
            return Err(Failure::new(format!("`{}` is not a regular file", file.display())));
        }
        if metadata.len() > limit as u64 {
            let what = format!("`{}` is too large", file.display());
            return Err(Failure::over_limit(what, format!("{} MiB", limit >> 20)));
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(metadata.len() as usize).map_err(|error| unreadable(error.into()))?;
        let read = fs::File::open(&path).and_then(|open| open.take(metadata.len()).read_to_end(&mut bytes));
        read.map_err(unreadable)?;
        Ok(Some(bytes))
    }

    /// The failure for a file that does not exist, with the closest name as a hint.
    pub fn not_found(&self, file: &Path) -> Failure {
        let failure = Failure::new(format!("there is no file `{}`", file.display()));
        let neighbours = self.list(file.parent().unwrap_or(Path::new("")));
        let typed = file.file_name().unwrap_or_default().to_string_lossy();
        match closest(&typed, neighbours.iter().map(String::as_str)) {
            Some(name) => failure.hint(format!("did you mean `{}`?", file.with_file_name(name).display())),
            None => failure.hint(format!("it was looked for at `{}`", self.path.join(file).display())),
        }
    }
}

fn strip_byte_order_mark(mut bytes: Vec<u8>) -> Vec<u8> {
    if bytes.starts_with(BYTE_ORDER_MARK) {
        bytes.drain(..BYTE_ORDER_MARK.len());
    }
    bytes
}
