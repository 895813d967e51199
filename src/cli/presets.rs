//! `townwright presets`.

use crate::base::Result;

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(args: &Args) -> Result<bool> {
    let _ = args;
    todo!()
}
