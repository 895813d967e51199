//! `--seeds`: many builds of one recipe at once, and their summary.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::thread;

use super::args::RecipeArgs;
use super::progress::Progress;
use super::terminal;
use super::verdict::{Answer, Verdict};
use crate::base::text::count;
use crate::base::{Code, Result};

/// Runs `work` for each seed, and reports in the order of the seeds. True if every town was accepted.
pub(super) fn run(
    recipe: &RecipeArgs,
    seeds: RangeInclusive<u64>,
    verb: &str,
    json: bool,
    work: impl Fn(&RecipeArgs, u64) -> Result<Verdict> + Sync,
) -> bool {
    let total = seeds.end() - seeds.start() + 1;
    let (progress, taken, mut tally) = (Progress::of_builds(total), AtomicU64::new(0), Tally::default());
    let (done, outcomes) = mpsc::channel();
    // A build waits for its script's thread, which in turn waits for rayon. On rayon's own threads that would deadlock.
    thread::scope(|scope| {
        for done in vec![done; rayon::current_num_threads()] {
            let (taken, seeds, work) = (&taken, &seeds, &work);
            scope.spawn(move || {
                for index in std::iter::repeat_with(|| taken.fetch_add(1, Ordering::Relaxed))
                    .take_while(|&index| index < total)
                {
                    let (seed, mut recipe) = (seeds.start() + index, recipe.clone());
                    recipe.seed = Some(seed);
                    let _ = done.send((index, Outcome::of(seed, work(&recipe, seed), json)));
                }
            });
        }
        let mut early = BTreeMap::new();
        for (index, outcome) in outcomes {
            progress.advance();
            early.insert(index, outcome);
            while let Some(outcome) = early.remove(&tally.total()) {
                progress.above(|| tally.add(outcome));
            }
        }
    });
    drop(progress);
    tally.show(verb);
    tally.accepted == total
}

/// What is kept of one seed's build, so that memory does not grow with the batch.
struct Outcome {
    /// `None` if there was no town.
    accepted: Option<bool>,
    codes: BTreeSet<Code>,
    complaint: Option<String>,
    json: Option<String>,
}

impl Outcome {
    fn of(seed: u64, verdict: Result<Verdict>, json: bool) -> Self {
        let json = json.then(|| Answer::new(Some(seed), &verdict).to_json());
        match verdict {
            Ok(Verdict { town, accepted }) => {
                let worst = town.issues().min_by_key(|issue| issue.code.severity()).filter(|_| !accepted);
                let complaint = worst
                    .map(|issue| format!("seed {seed} rejected: {}: {}", issue.code.name(), issue.message));
                Self {
                    accepted: Some(accepted),
                    codes: town.issues().map(|issue| issue.code).collect(),
                    complaint,
                    json,
                }
            }
            Err(failure) => Self {
                accepted: None,
                codes: BTreeSet::new(),
                complaint: Some(format!("seed {seed} failed: {failure}")),
                json,
            },
        }
    }
}

#[derive(Default)]
struct Tally {
    accepted: u64,
    rejected: u64,
    failed: u64,
    seeds_with: BTreeMap<Code, usize>,
}

impl Tally {
    fn total(&self) -> u64 {
        self.accepted + self.rejected + self.failed
    }

    fn add(&mut self, outcome: Outcome) {
        *match outcome.accepted {
            Some(true) => &mut self.accepted,
            Some(false) => &mut self.rejected,
            None => &mut self.failed,
        } += 1;
        for code in outcome.codes {
            *self.seeds_with.entry(code).or_default() += 1;
        }
        outcome.complaint.into_iter().for_each(terminal::say);
        outcome.json.into_iter().for_each(terminal::answer);
    }

    fn show(&self, verb: &str) {
        for (code, seeds) in &self.seeds_with {
            terminal::say(format_args!("{} in {}", code.name(), count(*seeds, "seed")));
        }
        let Self { accepted, rejected, failed, .. } = self;
        let seeds = count(self.total() as usize, "seed");
        terminal::say(format_args!("{seeds}: {accepted} {verb}, {rejected} rejected, {failed} failed"));
    }
}
