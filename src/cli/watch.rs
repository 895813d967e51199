//! `townwright watch`.

use crate::base::Result;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    pub recipe: super::args::RecipeArgs,
    #[command(flatten)]
    output: super::args::OutputArgs,
}

pub(super) fn run(args: &Args) -> Result<bool> {
    let _ = args;
    todo!()
}
