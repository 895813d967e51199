//! `town.junction`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ArmName, Delay, PocketLength, Point, Radius, Rank, Seconds, Selector};
use crate::base::Name;

/// Names a junction and sets its rules. It takes the roads that name it or pass within a metre of it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Junction {
    /// Its name.
    pub name: Option<Name>,
    /// Where it is.
    pub at: Point,
    /// Metres from `at` to where each arm stops. Default: the least that keeps every wanted turn.
    pub size: Option<Radius>,
    /// Who goes first. Default `"auto"`.
    #[serde(default)]
    pub control: Control,
    /// Metres from the centre of a roundabout to the middle of its ring. Default: the least that fits.
    pub radius: Option<Radius>,
    /// The tightest turn kept here. Default: that of `town.bake`.
    pub min_radius: Option<Radius>,
    /// False removes connectors until no two cross. Default true.
    pub crossings: Option<bool>,
    /// A rank for a road or one arm, in place of its class's.
    #[serde(default)]
    pub ranks: BTreeMap<ArmName, Rank>,
    /// A sign for a road or one arm.
    #[serde(default)]
    pub signs: BTreeMap<ArmName, Sign>,
    /// A signal plan, in place of the generated one. Yellow and all-red are added.
    #[serde(default)]
    pub phases: Vec<Phase>,
    /// A lane for the turn across traffic: true on every arm that has the turn, or `{ arm = metres }`.
    #[serde(default)]
    pub pockets: Pockets,
    /// Whether traffic may cross the median of a road that passes through. Default `"open"`.
    #[serde(default)]
    pub median: MedianGap,
    /// A turn back into the same road: true wherever it can be steered, or a list of roads and arms.
    #[serde(default)]
    pub u_turns: ArmChoice,
    /// Marked crossings: true, false, or a list of roads and arms. Default: at signals and roundabouts, over every
    /// arm with a sidewalk.
    pub crosswalks: Option<ArmChoice>,
    /// False leaves out a roundabout's splitter islands, for a smaller ring. Default true.
    pub splitters: Option<bool>,
    /// Seconds by which the signal plan starts late, for a green wave. Default 0.
    pub offset: Option<Delay>,
}

/// Marks a crossing for people between two junctions. It is a junction of two arms, with `crosswalks = true`.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Crosswalk")]
pub struct MidBlockCrosswalk {
    /// Its name.
    pub name: Option<Name>,
    /// A point within a metre of the road's middle line.
    pub at: Point,
    /// `"signals"` gives it traffic lights. Default: none, and traffic gives way to people.
    #[serde(default)]
    pub control: Control,
}

impl Junction {
    /// Each road and arm that a key names, with that key.
    pub fn named_arms(&self) -> impl Iterator<Item = (&'static str, &ArmName)> {
        let pockets = if let Pockets::Listed(arms) = &self.pockets { Some(arms.keys()) } else { None };
        (self.signs.keys().map(|arm| ("signs", arm)))
            .chain(self.ranks.keys().map(|arm| ("ranks", arm)))
            .chain(pockets.into_iter().flatten().map(|arm| ("pockets", arm)))
            .chain(self.u_turns.names().iter().map(|arm| ("u_turns", arm)))
            .chain(self.crosswalks.iter().flat_map(ArmChoice::names).map(|arm| ("crosswalks", arm)))
    }
}

/// Some arms of a junction.
#[derive(Clone, Debug, PartialEq, JsonSchema)]
#[schemars(untagged, inline)]
pub enum ArmChoice {
    /// All of them, or none.
    Every(bool),
    /// These roads and arms.
    Listed(Vec<ArmName>),
}

impl Default for ArmChoice {
    fn default() -> Self {
        Self::Every(false)
    }
}

impl ArmChoice {
    /// Whether an arm is chosen.
    pub fn covers(&self, arm: &ArmName) -> bool {
        *self == Self::Every(true) || self.names().iter().any(|name| name.covers(arm))
    }

    /// The roads and arms that it lists.
    pub fn names(&self) -> &[ArmName] {
        if let Self::Listed(names) = self { names } else { &[] }
    }
}

/// The arms of a junction that have a turn pocket.
#[derive(Clone, Debug, PartialEq, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Pockets {
    /// All that have the turn, or none.
    Every(bool),
    /// These roads and arms, each with its length.
    Listed(BTreeMap<ArmName, PocketLength>),
}

impl Default for Pockets {
    fn default() -> Self {
        Self::Every(false)
    }
}

/// What a median does at a junction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MedianGap {
    /// It stops, so that traffic can cross.
    #[default]
    Open,
    /// It runs through.
    Closed,
}

/// How a junction decides who goes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Control {
    /// Chosen from the ranks and lane counts.
    #[default]
    Auto,
    /// No signs: priority to the driving side.
    None,
    /// Lower ranks give way.
    Priority,
    /// Every arm stops.
    Stop,
    /// Traffic lights.
    Signals,
    /// A one-way ring whose entries give way.
    Roundabout,
}

/// A sign on an arm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Sign {
    Stop,
    GiveWay,
}

/// One step of a hand-written signal plan.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Phase {
    /// How long it lasts.
    pub seconds: Seconds,
    /// The movements that go.
    pub green: Vec<Selector>,
}
