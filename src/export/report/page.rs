//! `report.md`, the report for people.

use std::io::{self, Write};

use super::figures;
use super::markdown::{EscapedMessage, InlineCode, table};
use crate::bake::{BakedJunction, Network, RemovalReason};
use crate::base::Issue;
use crate::base::text::{count, word};
use crate::export::context::{ExportContext, Output};
use crate::pipeline::Town;

pub(in crate::export) fn write_markdown(context: &ExportContext, out: &mut dyn Output) -> io::Result<()> {
    let town = context.town;
    verdict(context, out)?;
    missing_pairs(&town.network, out)?;
    issues(town, out)?;
    removed_movements(&town.network, out)?;
    figures::write(context, out)
}

fn verdict(context: &ExportContext, out: &mut dyn Write) -> io::Result<()> {
    let ExportContext { town, accepted, .. } = *context;
    let errors = town.issues().filter(|issue| issue.is_error()).count();
    let faults =
        format!("{} and {}", count(errors, "error"), count(town.issues().count() - errors, "warning"));
    writeln!(out, "# Report on {}, seed {}\n", InlineCode(&town.recipe.file_name), town.recipe.world.seed)?;
    match (accepted, errors) {
        (true, _) => writeln!(out, "**Built**, with {faults}."),
        (false, 0) => {
            writeln!(out, "**Rejected** by `--strict`, with {faults}. Earlier output is untouched.")
        }
        (false, _) => writeln!(out, "**Rejected**, with {faults}. Earlier output is untouched."),
    }
}

fn missing_pairs(network: &Network, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "\n## Missing arm pairs")?;
    let mut pairs: Vec<_> = network
        .junctions
        .iter()
        .flat_map(|junction| junction.missing.iter().map(move |pair| (junction, pair)))
        .collect();
    if pairs.is_empty() {
        return writeln!(out, "\nNone: at every junction, each way in leads to each way out.");
    }
    // Bans come last, since the recipe asked for them.
    pairs.sort_by_key(|(_, pair)| pair.reason == RemovalReason::Banned);
    writeln!(out, "\nNo movement leads from the one arm to the other.")?;
    table(out, &["Junction", "From", "To", "Reason", "Size that would keep it"])?;
    pairs.into_iter().try_for_each(|(junction, pair)| {
        let [from, to] = [pair.from, pair.to].map(|arm| InlineCode(&junction.arms[arm].name));
        let (reason, size) = (InlineCode(word(&pair.reason)), metres(pair.size_needed));
        writeln!(out, "| {} | {from} | {to} | {reason} | {size} |", InlineCode(&junction.id))
    })
}

fn issues(town: &Town, out: &mut dyn Write) -> io::Result<()> {
    for (heading, is_error) in [("Errors", true), ("Warnings", false)] {
        let mut listed = town.issues().filter(|issue| issue.is_error() == is_error).peekable();
        if listed.peek().is_some() {
            writeln!(out, "\n## {heading}\n")?;
        }
        for issue in listed {
            let Issue { code, subject, at, message, hint, .. } = issue;
            write!(out, "- **`{}`** at {} ({:.0}, {:.0})", code.name(), InlineCode(subject), at.x, at.y)?;
            town.source(issue).iter().try_for_each(|source| write!(out, ", from {}", InlineCode(source)))?;
            writeln!(out, ": {}\n  - Hint: {}", EscapedMessage(message), EscapedMessage(hint))?;
        }
    }
    Ok(())
}

fn removed_movements(network: &Network, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "\n## Removed movements\n")?;
    let routine = || network.junctions.iter().map(routine_removals).filter(|&removals| removals > 0);
    let is_notable = |junction: &&BakedJunction| junction.removed.len() > routine_removals(junction);
    let mut notable = network.junctions.iter().filter(is_notable).peekable();
    match routine().sum() {
        0 if notable.peek().is_none() => writeln!(out, "None.")?,
        0 => writeln!(out, "Each is a pair of lanes with no connector.")?,
        total => writeln!(
            out,
            "Routine lane discipline removed {} at {}, where another lane serves the same exit. \
             `network.json` lists them.",
            count(total, "candidate"),
            count(routine().count(), "junction")
        )?,
    }
    notable.try_for_each(|junction| removed_at(network, junction, out))
}

fn removed_at(network: &Network, junction: &BakedJunction, out: &mut dyn Write) -> io::Result<()> {
    let BakedJunction { id, at, size, min_radius, movements, removed, .. } = junction;
    writeln!(out, "\n### {} ({:.0}, {:.0})\n", InlineCode(id), at.x, at.y)?;
    write!(
        out,
        "Size {size:.1} m, least radius {min_radius:.1} m, {} kept",
        count(movements.len(), "movement")
    )?;
    match routine_removals(junction) {
        0 => writeln!(out, ".")?,
        routine => writeln!(out, ", {routine} left to other lanes by lane discipline.")?,
    }
    table(out, &["From", "To", "Reason", "Radius"])?;
    removed.iter().filter(|removed| removed.reason != RemovalReason::LaneDiscipline).try_for_each(|removed| {
        let ([leaves, enters], _) = network.selector_keys(removed.from, removed.to);
        let [from, to] = [(removed.from_arm, removed.from, leaves), (removed.to_arm, removed.to, enters)]
            .map(|(arm, lane, number)| {
                format!("{} {}", InlineCode(&junction.arms[arm].name), network.lanes[lane].label(number))
            });
        writeln!(
            out,
            "| {from} | {to} | {} | {} |",
            InlineCode(word(&removed.reason)),
            metres(removed.radius)
        )
    })
}

/// How many movements lane discipline removed. They are too many and too ordinary to list.
fn routine_removals(junction: &BakedJunction) -> usize {
    junction.removed.iter().filter(|removed| removed.reason == RemovalReason::LaneDiscipline).count()
}

/// A table cell, which is empty unless the length is finite.
fn metres(length: Option<f64>) -> String {
    length.filter(|length| length.is_finite()).map(|length| format!("{length:.1} m")).unwrap_or_default()
}
