//! `townwright drive`.

use super::args::RecipeArgs;
use super::{diagnostics, terminal};
use crate::bake::Network;
use crate::bake::drive::{DriveResult, Encroachment, ForbiddenGround, drive};
use crate::bake::query::PathStep;
use crate::base::Result;
use crate::base::text::count;
use crate::pipeline::Depth;

/// How many failures are listed, the worst first.
const MAX_LISTED: usize = 10;

/// The arguments of `townwright drive`.
#[derive(clap::Args)]
pub(super) struct DriveArgs {
    #[command(flatten)]
    pub recipe: RecipeArgs,
}

pub(super) fn run(args: &DriveArgs) -> Result<bool> {
    let (town, trials) = args.recipe.with_progress(|job| -> Result<_> {
        let town = args.recipe.build_town(job, |_| Depth::Network)?;
        let trials = job.time("drive", || drive(&town.network, town.recipe.bake.vehicle, &job.cancel))?;
        Ok((town, trials))
    })?;
    diagnostics::print_issues(&args.recipe.path, &town, town.issues().filter(|issue| issue.is_error()));

    let network = &*town.network;
    let lanes = trials.iter().filter(|trial| matches!(trial.step, PathStep::Lane(_))).count();
    let movements = trials.len() - lanes;
    terminal::print_result(format_args!(
        "drove {} and {}",
        count(lanes, "lane"),
        count(movements, "movement")
    ));
    if let Some(worst) = trials.iter().max_by(|a, b| a.drift.total_cmp(&b.drift)) {
        terminal::print_result(format_args!("largest drift: {}", describe(network, worst)));
    }
    let mut failures: Vec<&DriveResult> = trials.iter().filter(|trial| trial.drift > trial.room).collect();
    failures.sort_by(|a, b| b.drift.total_cmp(&a.drift));
    for trial in failures.iter().take(MAX_LISTED) {
        terminal::print_message(format_args!(
            "left its lane: {}{}",
            describe(network, trial),
            cause(network, trial)
        ));
    }
    let strayed = print_encroachments(network, &trials);
    if strayed > 0 {
        terminal::print_message(format_args!(
            "failed: the body strays in {}; a class's `vehicle` gives it room between two such roads",
            count(strayed, "movement")
        ));
    }
    if !failures.is_empty() {
        terminal::print_message(format_args!("failed: {} left the lane", count(failures.len(), "car")));
    } else if !town.is_ok() {
        terminal::print_message("failed: the town is rejected");
    }
    Ok(!trials.iter().any(DriveResult::failed) && town.is_ok())
}

/// Lists the worst places where a body strayed, and gives the number of movements in which one did.
fn print_encroachments(network: &Network, trials: &[DriveResult]) -> usize {
    let mut strays: Vec<_> =
        trials.iter().filter_map(|trial| Some((trial.step, trial.encroachment?))).collect();
    strays.sort_by(|a, b| b.1.depth.total_cmp(&a.1.depth));
    for &(step, Encroachment { ground, depth, at }) in strays.iter().take(MAX_LISTED) {
        let what = match ground {
            ForbiddenGround::OffCarriageway => "left the carriageway",
            ForbiddenGround::WaitingLane => "entered a waiting lane",
        };
        terminal::print_message(format_args!(
            "the body {what}: by {depth:.2} m, at {:.1}, {:.1} {}",
            at.x,
            at.y,
            place(network, step)
        ));
    }
    strays.len()
}

fn place(network: &Network, step: PathStep) -> String {
    match step {
        PathStep::Lane(lane) => format!("on lane `{}`", network.lanes[lane].id),
        PathStep::Movement(junction, movement) => {
            let junction = &network.junctions[junction];
            format!(
                "in `{}` of junction `{}`",
                network.movement_id(&junction.movements[movement]),
                junction.id
            )
        }
    }
}

fn describe(network: &Network, trial: &DriveResult) -> String {
    let what = place(network, trial.step);
    let DriveResult { drift, room, at, .. } = trial;
    format!("{drift:.2} m of the {room:.2} m allowed, at {:.1}, {:.1} {what}", at.x, at.y)
}

/// Explains a failure whose curve is tighter than the car's turning radius.
fn cause(network: &Network, trial: &DriveResult) -> String {
    let radius = match trial.step {
        PathStep::Lane(lane) => network.lane_line(lane).tightest_radius(),
        PathStep::Movement(junction, movement) => {
            network.junctions[junction].movements[movement].line.tightest_radius()
        }
    };
    if radius < network.lock_radius {
        format!("; it bends at {radius:.2} m, and the car needs {:.2} m", network.lock_radius)
    } else {
        String::new()
    }
}
