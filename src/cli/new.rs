//! `townwright new`.

use crate::base::Result;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The folder to make
    dir: std::path::PathBuf,
}

pub(super) fn run(args: &Args) -> Result<bool> {
    let _ = args;
    todo!()
}
