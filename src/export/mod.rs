//! One file for each format, and publishing to disk.

pub mod markings;
pub mod preview;
pub mod rows;

use std::collections::BTreeSet;
use std::path::Path;

use crate::base::Result;
use crate::pipeline::{Depth, Job, Town};
use crate::recipe::Export;

/// What to write, and how to judge it.
#[derive(Clone, Debug)]
pub struct Request {
    /// The groups of files.
    pub exports: BTreeSet<Export>,
    /// Whether warnings reject the town too.
    pub strict: bool,
}

impl Request {
    /// How far a build has to go for these files.
    pub fn depth(&self) -> Depth {
        Depth::Dressing
    }

    /// Whether the town goes to the output folder, and not to `rejected/`.
    pub fn accepts(&self, town: &Town) -> bool {
        if self.strict { town.issues().next().is_none() } else { town.is_ok() }
    }
}

/// Writes the town into `folder`, or its report into `rejected/` there.
pub fn publish(town: &Town, request: &Request, folder: &Path, job: &Job) -> Result<()> {
    let _ = (town, request, folder, job);
    todo!()
}
