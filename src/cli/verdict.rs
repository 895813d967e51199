//! What `build` and `check` make of one run of a recipe.

use serde::Serialize;

use crate::base::Result;
use crate::export::Report;
use crate::pipeline::Town;

/// A town, and whether it was good enough.
pub(super) struct Verdict {
    pub town: Town,
    pub accepted: bool,
}

/// What `check --json` prints: the report, or why there is none.
#[derive(Serialize)]
pub(super) struct Answer<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(flatten)]
    outcome: Outcome<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Outcome<'a> {
    Town(Box<Report<'a>>),
    NoTown { ok: bool, failure: FailureRow<'a> },
}

#[derive(Serialize)]
struct FailureRow<'a> {
    source: Option<String>,
    message: &'a str,
    hint: Option<&'a str>,
}

impl<'a> Answer<'a> {
    pub(super) fn new(seed: Option<u64>, verdict: &'a Result<Verdict>) -> Self {
        let outcome = match verdict {
            Ok(Verdict { town, accepted }) => Outcome::Town(Box::new(Report::new(town, *accepted))),
            Err(failure) => {
                let source = failure.source.as_ref().map(ToString::to_string);
                let failure = FailureRow { source, message: &failure.message, hint: failure.hint.as_deref() };
                Outcome::NoTown { ok: false, failure }
            }
        };
        Self { seed, outcome }
    }

    /// One line of JSON.
    pub(super) fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every key is text")
    }
}
