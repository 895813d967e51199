//! `townwright drive`.

use crate::base::Result;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    pub recipe: super::args::RecipeArgs,
}

pub(super) fn run(args: &Args) -> Result<bool> {
    let _ = args;
    todo!()
}
