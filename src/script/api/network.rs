//! What `town.bake` returns.

use std::rc::Rc;

use mlua::Value;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::member::{Class, Context, Member, members};
use crate::bake::query::{Step, selects};
use crate::bake::{ArmIndex, Junction, JunctionIndex, LaneIndex, Network};
use crate::base::{Code, Name, Result};
use crate::export::rows::{IssueRow, Rows};
use crate::pipeline::{Depth, Town};
use crate::recipe::{ArmName, JunctionRef, Selector};
use crate::script::host::Snapshot;

pub struct NetworkView(pub Rc<Snapshot>);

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

/// The two ends of a drive.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Journey {
    /// The road to start on.
    from: ArmName,
    /// The road to reach.
    to: ArmName,
}

impl Class for NetworkView {
    const NAME: &str = "Network";
    const ABOUT: &str = "The roads, lanes and junctions of what had been declared when `town.bake` was called. \
        A town with errors can be asked too. A filter that is left out matches everything.";
    const MEMBERS: &[Member<Self>] = members! { |this, context|
        /// Whether the town has no errors.
        ok -> "boolean" { context.pack(this.town(context)?.is_ok()) }
        /// Every junction, turnaround and gate.
        junctions() -> "town.JunctionRow[]" {
            let town = this.town(context)?;
            context.rows((0..town.network.junctions.len()).map(|index| Rows::of(&town).junction(index.into())))
        }
        /// The junction with that handle or id, or at that point. For a roundabout, the first of its ring.
        junction(at: JunctionRef) -> "town.JunctionRow?" {
            let town = this.town(context)?;
            let found = this.0.finder.junctions(&town.network, &at);
            context.row(&found.first().map(|&index| Rows::of(&town).junction(index)))
        }
        /// The stretches between junctions of one road, in order along it, or of every road.
        roads(name: Option<Name>) -> "town.RoadRow[]" {
            let town = this.town(context)?;
            let rows = Rows::of(&town);
            match name {
                Some(name) => context.rows(this.0.finder.roads(&town.network, &name).iter().map(|&road| rows.road(road))),
                None => context.rows((0..town.network.roads.len()).map(|index| rows.road(index.into()))),
            }
        }
        /// The movements that were kept.
        movements(selector: Option<Selector>) -> "town.MovementRow[]" {
            let town = this.town(context)?;
            this.select(context, &town.network, selector, |at| {
                let kept = at.junction.movements.iter();
                kept.filter(|it| at.picks((it.from_arm, it.from), (it.to_arm, it.to)))
                    .map(|it| Rows::of(&town).movement(at.index, it))
                    .collect()
            })
        }
        /// The candidates that were removed, each with its reason.
        removed(selector: Option<Selector>) -> "town.RemovedRow[]" {
            let town = this.town(context)?;
            this.select(context, &town.network, selector, |at| {
                let removed = at.junction.removed.iter();
                removed.filter(|it| at.picks((it.from_arm, it.from), (it.to_arm, it.to)))
                    .map(|it| Rows::of(&town).removed(it))
                    .collect()
            })
        }
        /// The pairs of arms that had candidates and kept no movement, banned ones too.
        missing(selector: Option<Selector>) -> "town.MissingRow[]" {
            let town = this.town(context)?;
            this.select(context, &town.network, selector, |at| {
                let missing = at.junction.missing.iter();
                missing.filter(|it| at.picks_removed(it.from, it.to))
                    .map(|it| Rows::of(&town).missing(at.junction, it))
                    .collect()
            })
        }
        /// The errors and warnings of the land, the roads and their profiles.
        issues(filter: Option<IssueFilter>) -> "town.IssueRow[]" {
            context.rows(filter.unwrap_or_default().rows(&*this.town(context)?))
        }
        /// The ids of the lanes and movements of the shortest drive within the world, or nil if there is none.
        path(ends: Journey) -> "string[]?" {
            let town = this.town(context)?;
            let steps = this.0.finder.path(&town.network, &ends.from, &ends.to);
            steps.map_or(Ok(Value::Nil), |steps| context.rows(steps.into_iter().map(|step| id(&town.network, step))))
        }
    };
}

impl NetworkView {
    fn town(&self, context: &Context<'_>) -> Result<Rc<Town>> {
        context.host.town(context.vm, &self.0, Depth::Network)
    }

    /// The rows that `pick` finds at each junction where the selector can match.
    fn select<'a, R: Serialize>(
        &self,
        context: &Context<'_>,
        network: &'a Network,
        selector: Option<Selector>,
        pick: impl Fn(Search<'a, '_>) -> Vec<R>,
    ) -> Result<Value> {
        let selector = &selector.unwrap_or_default();
        let search = |index| Search { network, index, junction: &network.junctions[index], selector };
        context.rows(self.0.finder.indexes_of(network, selector).into_iter().map(search).flat_map(pick))
    }
}

/// A selector, held against one junction.
struct Search<'a, 's> {
    network: &'a Network,
    index: JunctionIndex,
    junction: &'a Junction,
    selector: &'s Selector,
}

impl Search<'_, '_> {
    fn picks(&self, from: (ArmIndex, LaneIndex), to: (ArmIndex, LaneIndex)) -> bool {
        let end =
            |(arm, lane): (ArmIndex, LaneIndex)| (&self.junction.arms[arm], self.network.lanes[lane].index);
        selects(self.selector, end(from), end(to))
    }

    /// Whether it picks any removed candidate between the two arms.
    fn picks_removed(&self, from: ArmIndex, to: ArmIndex) -> bool {
        let mut between = self.junction.removed.iter().filter(|it| (it.from_arm, it.to_arm) == (from, to));
        between.any(|it| self.picks((from, it.from), (to, it.to)))
    }
}

fn id(network: &Network, step: Step) -> String {
    match step {
        Step::Lane(lane) => network.lanes[lane].id.clone(),
        Step::Movement(junction, movement) => {
            network.movement_id(&network.junctions[junction].movements[movement]).to_string()
        }
    }
}
