//! What `town.bake` returns.

use std::rc::Rc;

use mlua::Value;
use schemars::JsonSchema;
use serde::Deserialize;

use super::member::{CallContext, LuaClass, Member, members};
use super::row::RowSubject;
use crate::bake::query::{NetworkIndex, PathStep, selects};
use crate::bake::{ArmIndex, BakedJunction, JunctionIndex, LaneIndex, Network, RemovedMovement};
use crate::base::{Code, Name, Result};
use crate::pipeline::{Depth, Town};
use crate::recipe::{ArmName, JunctionRef, Mode, Selector};
use crate::scene::rows::{IssueRow, Rows};
use crate::script::host::Snapshot;

/// A snapshot's road network, as Lua sees it.
pub struct LuaNetwork(pub Rc<Snapshot>);

/// Picks issues.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct IssueFilter {
    /// Their kind. Default: all.
    code: Option<Code>,
}

impl IssueFilter {
    pub fn rows(self, town: &Town) -> impl Iterator<Item = IssueRow<'_>> {
        let wanted = town.issues().filter(move |issue| self.code.is_none_or(|code| code == issue.code));
        wanted.map(|issue| IssueRow::of(issue, town))
    }
}

/// The two ends of a journey.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Journey")]
struct PathQuery {
    /// The road to start on.
    from: ArmName,
    /// The road to reach.
    to: ArmName,
    /// How to travel. Default `"drive"`.
    #[serde(default)]
    mode: Travel,
}

/// A way to travel.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Travel {
    /// By car.
    #[default]
    Drive,
    /// By bicycle.
    Cycle,
    /// On foot.
    Walk,
}

impl PathQuery {
    fn ids(&self, network: &Network, index: &NetworkIndex) -> Option<Vec<String>> {
        let mode = match self.mode {
            Travel::Drive => Mode::Drive,
            Travel::Cycle => Mode::Cycle,
            Travel::Walk => {
                let walkways = index.walk(network, &self.from.road, &self.to.road)?;
                return Some(
                    walkways.into_iter().map(|walkway| network.walkway_id(walkway).to_string()).collect(),
                );
            }
        };
        Some(
            index
                .path(network, &self.from, &self.to, mode)?
                .into_iter()
                .map(|step| step_id(network, step))
                .collect(),
        )
    }
}

impl LuaClass for LuaNetwork {
    const NAME: &str = "Network";
    const ABOUT: &str = "The roads, lanes and junctions of what had been declared when `town.bake` was called. \
        A town with errors can be asked too. A filter that is left out matches everything.";
    const MEMBERS: &[Member<Self>] = members! { |this, context|
        /// Whether the town has no errors.
        ok -> "boolean" { context.pack(this.town(context)?.is_ok()) }
        /// Every junction, turnaround and gate.
        junctions() -> "town.JunctionRow[]" {
            let town = this.town(context)?;
            context.list((0..town.network.junctions.len()).map(|index| RowSubject::Junction(index.into()).row(&town, context)))
        }
        /// The junction with that handle or id, or at that point. For a roundabout, the first of its ring.
        junction(at: JunctionRef) -> "town.JunctionRow?" {
            let town = this.town(context)?;
            let found = this.0.network_index.junctions(&town.network, &at);
            found.first().map_or(Ok(Value::Nil), |&index| RowSubject::Junction(index).row(&town, context))
        }
        /// The stretches between junctions of one road, in order along it, or of every road.
        roads(name: Option<Name>) -> "town.RoadRow[]" {
            let town = this.town(context)?;
            let roads = this.0.roads(&town, name.as_deref());
            context.list(roads.into_iter().filter(|&road| !town.network.roads[road].is_path()).map(|road| RowSubject::Road(road).row(&town, context)))
        }
        /// The lanes of one road, stretch by stretch, or of every road.
        lanes(road: Option<Name>) -> "town.LaneRow[]" {
            let town = this.town(context)?;
            let roads = this.0.roads(&town, road.as_deref());
            let lanes = roads.into_iter().flat_map(|road| town.network.roads[road].lanes());
            context.rows(lanes.map(|lane| Rows::of(&town).lane(lane)))
        }
        /// Every sidewalk, corner, crosswalk and footpath.
        walkways() -> "town.WalkwayRow[]" {
            let town = this.town(context)?;
            context.rows(town.network.walkways().into_iter().map(|walkway| Rows::of(&town).walkway(walkway)))
        }
        /// The movements that were kept.
        movements(selector: Option<Selector>) -> "town.MovementRow[]" {
            let (town, selector) = (&this.town(context)?, selector.unwrap_or_default());
            context.list(this.matchers(town, &selector).flat_map(|at| {
                let kept = at.junction.movements.iter().enumerate();
                kept.filter(move |(_, it)| at.matches((it.from_arm, it.from), (it.to_arm, it.to)))
                    .map(move |(index, _)| RowSubject::Movement(at.index, index.into()).row(town, context))
            }))
        }
        /// The candidates that were removed, each with its reason.
        removed(selector: Option<Selector>) -> "town.RemovedRow[]" {
            let (town, selector) = (&this.town(context)?, selector.unwrap_or_default());
            let removed = this.matchers(town, &selector).flat_map(JunctionMatcher::removed);
            context.rows(removed.map(|removed| Rows::of(town).removed(removed)))
        }
        /// The pairs of arms that had candidates and kept no movement, banned ones too.
        missing(selector: Option<Selector>) -> "town.MissingRow[]" {
            let (town, selector) = (&this.town(context)?, selector.unwrap_or_default());
            context.rows(this.matchers(town, &selector).flat_map(|at| {
                let missing = at.junction.missing.iter();
                missing.filter(move |pair| at.removed().any(|it| (it.from_arm, it.to_arm) == (pair.from, pair.to)))
                    .map(move |pair| Rows::of(town).missing(at.junction, pair))
            }))
        }
        /// The errors and warnings of the land, the roads and their profiles.
        issues(filter: Option<IssueFilter>) -> "town.IssueRow[]" {
            context.rows(filter.unwrap_or_default().rows(&*this.town(context)?))
        }
        /// The ids of the lanes and movements of the shortest drive or ride within the world, or those of the
        /// walkways of the shortest walk. Nil if there is none.
        path(ends: PathQuery) -> "string[]?" {
            let town = this.town(context)?;
            ends.ids(&town.network, &this.0.network_index).map_or(Ok(Value::Nil), |ids| context.rows(ids.into_iter()))
        }
    };
}

impl LuaNetwork {
    fn town(&self, context: &CallContext<'_>) -> Result<Rc<Town>> {
        context.host.town(context.vm, &self.0, Depth::Network)
    }

    /// The junctions at which the selector can match.
    fn matchers<'a>(
        &self,
        town: &'a Town,
        selector: &'a Selector,
    ) -> impl Iterator<Item = JunctionMatcher<'a>> {
        let network = &*town.network;
        let matcher =
            move |index| JunctionMatcher { network, index, junction: &network.junctions[index], selector };
        self.0.network_index.junction_indexes_of(network, selector).into_iter().map(matcher)
    }
}

/// Tests the movements of one junction against a selector.
#[derive(Clone, Copy)]
struct JunctionMatcher<'a> {
    network: &'a Network,
    index: JunctionIndex,
    junction: &'a BakedJunction,
    selector: &'a Selector,
}

impl<'a> JunctionMatcher<'a> {
    fn matches(self, from: (ArmIndex, LaneIndex), to: (ArmIndex, LaneIndex)) -> bool {
        let (arms, ([leaves, enters], mode)) =
            (&self.junction.arms, self.network.selector_keys(from.1, to.1));
        selects(self.selector, mode, (&arms[from.0], leaves), (&arms[to.0], enters))
    }

    fn removed(self) -> impl Iterator<Item = &'a RemovedMovement> {
        self.junction
            .removed
            .iter()
            .filter(move |it| self.matches((it.from_arm, it.from), (it.to_arm, it.to)))
    }
}

fn step_id(network: &Network, step: PathStep) -> String {
    match step {
        PathStep::Lane(lane) => network.lanes[lane].id.clone(),
        PathStep::Movement(junction, movement) => {
            network.movement_id(&network.junctions[junction].movements[movement]).to_string()
        }
    }
}
