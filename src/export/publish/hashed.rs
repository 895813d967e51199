//! The content hashes of files, as they are written and as they are found.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::SystemTime;

use xxhash_rust::xxh3::Xxh3Default;

use super::failures::{cannot, foreign};
use crate::base::{Cancel, Result};

/// What a file holds, and what shows without reading it that it still does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fingerprint {
    pub hash: String,
    pub bytes: u64,
    modified: SystemTime,
}

impl Fingerprint {
    fn new(hash: String, metadata: &Metadata) -> io::Result<Self> {
        Ok(Self { hash, bytes: metadata.len(), modified: metadata.modified()? })
    }

    fn fits(&self, metadata: &Metadata) -> bool {
        self.bytes == metadata.len() && metadata.modified().is_ok_and(|modified| modified == self.modified)
    }
}

/// A new file that hashes what is written to it, and fails once the build is cancelled.
pub(super) struct Hashed<'a> {
    file: File,
    /// `None` once a writer has sought back, after which the file has to be read again.
    hasher: Option<Xxh3Default>,
    cancel: &'a Cancel,
}

impl<'a> Hashed<'a> {
    pub fn create(path: &Path, cancel: &'a Cancel) -> io::Result<Self> {
        Ok(Self { file: File::create_new(path)?, hasher: Some(Xxh3Default::new()), cancel })
    }

    pub fn finish(&mut self) -> io::Result<Fingerprint> {
        let hash = match &self.hasher {
            Some(hasher) => hexadecimal(hasher),
            None => self.file.rewind().and_then(|()| hash_of(&self.file))?,
        };
        Fingerprint::new(hash, &self.file.metadata()?)
    }
}

impl Write for Hashed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.cancel.check().map_err(io::Error::other)?;
        let count = self.file.write(bytes)?;
        self.hasher.iter_mut().for_each(|hasher| hasher.update(&bytes[..count]));
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for Hashed<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.hasher = None;
        self.file.seek(to)
    }
}

fn hash_of(mut file: &File) -> io::Result<String> {
    let (mut hasher, mut buffer) = (Xxh3Default::new(), vec![0; 1 << 17]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hexadecimal(&hasher)),
            count => hasher.update(&buffer[..count]),
        }
    }
}

fn hexadecimal(hasher: &Xxh3Default) -> String {
    format!("{:032x}", hasher.digest128())
}

/// The plain file at `path` in `folder`, if there is one. Anything else there or on the way, such as a link
/// that could lead out of the folder, is in the way.
pub(super) fn plain_file(folder: &Path, path: &str) -> Result<Option<Metadata>> {
    let (mut reached, mut steps) = (folder.to_path_buf(), path.split('/').peekable());
    while let Some(step) = steps.next() {
        reached.push(step);
        let metadata = match fs::symlink_metadata(&reached) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => break,
            found => found.map_err(|error| cannot("read", &reached, error))?,
        };
        match steps.peek() {
            Some(_) if metadata.is_dir() => {}
            None if metadata.is_file() => return Ok(Some(metadata)),
            _ => return Err(foreign(&reached)),
        }
    }
    Ok(None)
}

/// The fingerprint of the file at `path`, if there is one. It is not read if the `known` one fits it.
pub(super) fn inspect(folder: &Path, path: &str, known: Option<&Fingerprint>) -> Result<Option<Fingerprint>> {
    let target = folder.join(path);
    let read = |metadata: Metadata| match known.filter(|known| known.fits(&metadata)) {
        Some(known) => Ok(known.clone()),
        None => Fingerprint::new(hash_of(&File::open(&target)?)?, &metadata),
    };
    plain_file(folder, path)?.map(read).transpose().map_err(|error| cannot("read", &target, error))
}
