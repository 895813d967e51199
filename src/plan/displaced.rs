//! Frozen things that had to go, and the warnings that list them.

use std::collections::BTreeMap;

use glam::DVec2;

use crate::base::text::count;
use crate::base::{Code, DeclarationId, Issue, Kind};

/// The most things that one warning names.
const MAX_NAMED: usize = 12;

/// Why something frozen went.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DisplacementCause {
    /// A road, a junction, a building or an area, or the streets of a district.
    Declared(DeclarationId),
    Water,
    WorldEdge,
    /// A `town.street` took out the street in front of it.
    RemovedStreet,
    /// The street that it fronted or joined is no longer there.
    NoStreet,
    /// The bake found an error there.
    Fault,
}

/// One frozen thing that went.
#[derive(Clone, Debug)]
pub struct Displacement {
    /// What it was: `lot`, `building` and so on.
    pub what: &'static str,
    pub id: String,
    pub at: DVec2,
    pub cause: DisplacementCause,
}

/// `frozen_displaced`, for what went of one owner: some things of one kind and one cause to each.
pub fn warnings(owner: &DeclarationId, displaced: Vec<Displacement>) -> Vec<Issue> {
    let mut groups: BTreeMap<(DisplacementCause, &str), Vec<Displacement>> = BTreeMap::new();
    for gone in displaced {
        groups.entry((gone.cause.clone(), gone.what)).or_default().push(gone);
    }
    let warning = |listed: &[Displacement]| {
        let Displacement { what, at, cause, .. } = &listed[0];
        let why = match cause {
            DisplacementCause::Declared(DeclarationId { kind: Kind::District, name }) => {
                format!("made way for the streets of `{name}`")
            }
            DisplacementCause::Declared(DeclarationId { kind, name }) => {
                format!("made way for {} `{name}`", kind.word())
            }
            DisplacementCause::Water => "would lie in water".into(),
            DisplacementCause::WorldEdge => "would lie outside the world".into(),
            DisplacementCause::RemovedStreet => "went with a removed street".into(),
            DisplacementCause::NoStreet => "would no longer reach a street".into(),
            DisplacementCause::Fault => "would leave a junction that cannot be driven".into(),
        };
        let ids: Vec<String> = listed.iter().map(|gone| format!("`{}`", gone.id)).collect();
        Issue {
            code: Code::FrozenDisplaced,
            subject: owner.name.to_string(),
            at: *at,
            origin: owner.clone(),
            message: format!("{} {why}: {}", count(listed.len(), &format!("frozen {what}")), ids.join(", ")),
            hint:
                "run `townwright freeze` again to accept this; until then, undoing the edit brings them back"
                    .into(),
        }
    };
    groups.values().flat_map(|group| group.chunks(MAX_NAMED)).map(warning).collect()
}
