//! What is pushed to the viewer whenever a build starts or ends.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use super::scene::Scene;
use crate::base::{Failure, Source};
use crate::script::{self, Overrides, Param};

/// Lines shown before and after the one at fault.
const CONTEXT_LINES: u32 = 3;

/// The state of the session.
#[derive(Clone, Default, Serialize)]
pub(super) struct Status {
    /// The recipe's file name.
    pub recipe: String,
    /// Tells one run of the program from the next, whose revisions start again.
    pub process: u32,
    pub building: bool,
    /// The town to show, which is stale if there is a failure.
    #[serde(rename = "town", serialize_with = "headline")]
    pub scene: Option<Arc<Scene>>,
    pub failure: Option<FailureView>,
    /// What the last build changed, in words.
    pub changes: Option<String>,
    pub milliseconds: u64,
    pub params: Vec<Param>,
    pub settings: Settings,
}

fn headline<S: Serializer>(scene: &Option<Arc<Scene>>, serializer: S) -> Result<S::Ok, S::Error> {
    let headline = scene.as_deref().map(|Scene { revision, accepted, built, .. }| {
        serde_json::json!({
            "revision": revision,
            "accepted": accepted,
            "size": built.land.lattice().size(),
            "seed": built.recipe.world.seed.to_string(),
        })
    });
    headline.serialize(serializer)
}

/// The overrides, as typed. A seed is text because JavaScript's numbers cannot hold every one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Settings {
    seed: Option<String>,
    params: BTreeMap<String, String>,
}

impl From<Overrides> for Settings {
    fn from(Overrides { seed, params }: Overrides) -> Self {
        Self { seed: seed.map(|seed| seed.to_string()), params }
    }
}

impl TryFrom<Settings> for Overrides {
    type Error = Failure;

    fn try_from(Settings { seed, params }: Settings) -> Result<Self, Failure> {
        let seed = seed.map(|seed| seed.parse()).transpose();
        Ok(Self { seed: seed.map_err(|_| Failure::new("a seed is a whole number from 0 up"))?, params })
    }
}

/// Why the last build left no town.
#[derive(Clone, Serialize)]
pub(super) struct FailureView {
    message: String,
    hint: Option<String>,
    source: Option<Excerpt>,
}

impl FailureView {
    pub(super) fn of(failure: &Failure, recipe: &Path) -> Self {
        let source = failure.source.as_ref().map(|source| Excerpt::of(source, recipe));
        Self { message: failure.message.clone(), hint: failure.hint.clone(), source }
    }
}

/// A source line with its neighbours.
#[derive(Clone, Serialize)]
struct Excerpt {
    file: Arc<str>,
    line: u32,
    /// The number and text of each.
    lines: Vec<(u32, String)>,
}

impl Excerpt {
    fn of(Source { file, line }: &Source, recipe: &Path) -> Self {
        let text = script::source_text(recipe, file).unwrap_or_default();
        let near = (1..).zip(text.lines()).filter(|(number, _)| line.abs_diff(*number) <= CONTEXT_LINES);
        Self {
            file: file.clone(),
            line: *line,
            lines: near.map(|(number, text)| (number, text.into())).collect(),
        }
    }
}
