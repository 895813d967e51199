//! `town.junction`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ArmName, Point, Radius, Rank, Seconds, Selector};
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
