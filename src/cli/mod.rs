//! Commands and terminal output.

mod args;
mod batch;
mod build;
mod diagnostics;
mod drive;
mod explain;
mod freeze;
mod new;
mod output_folder;
mod parse;
mod picture;
mod presets;
mod progress;
mod result;
mod terminal;
mod watch;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::base::Result;

/// Turns a Lua recipe into a town: drivable junctions, graded ground, heightmaps, masks and road networks.
#[derive(Parser)]
#[command(name = "townwright", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
To begin:
  townwright new my-town
  townwright watch my-town/town.lua

Exit status: 0 built, 1 the recipe failed or the town was rejected, 2 wrong usage.";

// The subcommands. Their doc comments are the help text.
#[derive(Subcommand)]
enum Command {
    /// Build a recipe and write its files
    Build(build::BuildArgs),
    /// Build on every save, and show the town in the browser
    Watch(watch::WatchArgs),
    /// Validate a recipe without writing anything
    Check(build::CheckArgs),
    /// Keep the generated streets, routes, lots and buildings as they are, in the recipe's lock file
    Freeze(freeze::FreezeArgs),
    /// Let what was frozen be generated afresh
    Thaw(freeze::ThawArgs),
    /// Show a junction's arms and movements, what was removed, and why
    Explain(explain::ExplainArgs),
    /// Steer a simulated car through every lane and movement
    Drive(drive::DriveArgs),
    /// Draw a close-up of any place, or the whole map at any size
    Picture(picture::PictureArgs),
    /// List the presets with their ports and parameters
    Presets(presets::PresetsArgs),
    /// Make a starter recipe, with editor completion set up
    New(new::NewArgs),
    /// Print the completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let command = Cli::parse().command;
    let succeeded = command.run().unwrap_or_else(|failure| {
        diagnostics::print_failure(command.recipe(), &failure);
        false
    });
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

impl Command {
    /// `Ok(false)` means that it failed and has already printed why.
    fn run(&self) -> Result<bool> {
        match self {
            Self::Build(args) => build::build(args),
            Self::Watch(args) => watch::run(args),
            Self::Check(args) => build::check(args),
            Self::Freeze(args) => freeze::freeze(args),
            Self::Thaw(args) => freeze::thaw(args),
            Self::Explain(args) => explain::run(args),
            Self::Drive(args) => drive::run(args),
            Self::Picture(args) => picture::run(args),
            Self::Presets(args) => presets::run(args),
            Self::New(args) => new::run(args),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Cli::command(), "townwright", &mut script);
                // It holds no text of the user's, and its tabs have to stay. A closed pipe is no error.
                let _ = std::io::stdout().write_all(&script);
                Ok(true)
            }
        }
    }

    fn recipe(&self) -> Option<&Path> {
        match self {
            Self::Build(build::BuildArgs { recipe, .. })
            | Self::Watch(watch::WatchArgs { recipe, .. })
            | Self::Check(build::CheckArgs { recipe, .. })
            | Self::Freeze(freeze::FreezeArgs { recipe, .. })
            | Self::Picture(picture::PictureArgs { recipe, .. })
            | Self::Explain(explain::ExplainArgs { recipe, .. })
            | Self::Drive(drive::DriveArgs { recipe, .. }) => Some(&recipe.path),
            Self::Thaw(args) => Some(&args.path),
            Self::Presets(_) | Self::New(_) | Self::Completions { .. } => None,
        }
    }
}
