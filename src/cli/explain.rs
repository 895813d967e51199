//! `townwright explain`.

use crate::base::Result;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    pub recipe: super::args::RecipeArgs,
    /// The junction's id, or a point in it as x,y
    junction: String,
}

pub(super) fn run(args: &Args) -> Result<bool> {
    let _ = args;
    todo!()
}
