//! The part of a lock's entry that lies inside or outside a disc, and putting two such parts together.
//!
//! Whole cells are inside or outside, so that a street, a lot and the ground under them are frozen together.

use std::sync::Arc;

use glam::DVec2;

use super::Disc;
use crate::base::geometry::{Bounds, PointSet};
use crate::base::{DeclarationId, Kind, Origin, StampPath};
use crate::plan::{Way, way_parts};
use crate::recipe::lock::{Cell, Frozen, FrozenStreet};
use crate::recipe::{Recipe, RoadClass};

impl Disc {
    fn has_cell(self, cell: Cell) -> bool {
        cell == Cell::of(self.at) || cell.centre().distance(self.at) <= self.radius
    }
}

/// What lies inside the disc, or else what lies outside. A route that enters the disc is inside as a whole.
pub(super) fn part(owner: &DeclarationId, frozen: &Frozen, disc: Disc, is_inside: bool) -> Frozen {
    let keeps = |at: DVec2| disc.has_cell(Cell::of(at)) == is_inside;
    let mut part = frozen.clone();
    if owner.kind == Kind::Road {
        let enters = frozen.streets.iter().any(|street| street.line.project(disc.at).distance <= disc.radius);
        part.streets.retain(|_| enters == is_inside);
        return part;
    }
    part.ground.0.retain(|cell, _| keeps(cell.centre()));
    part.frontage.0.retain(|cell, _| keeps(cell.centre()));
    part.roundabouts.retain(|_, at| keeps(*at));
    part.lots.retain(|_, lot| keeps(lot.front));
    part.buildings.retain(|_, building| {
        let lot = building.lot.as_ref().and_then(|lot| frozen.lots.get(lot));
        keeps(lot.map_or_else(|| Bounds::of(building.outline.iter().copied()).centre(), |lot| lot.front))
    });
    part.streets = as_ways(owner, &frozen.streets, |ways| {
        ways.iter().flat_map(|way| way.parts_where(|sample| keeps(sample.pose.at))).collect()
    });
    part
}

/// What was frozen before, with what is frozen now. The older keys stay, since the older part still ignores changes.
pub(super) fn union(owner: &DeclarationId, older: Option<Frozen>, newer: Frozen) -> Frozen {
    let Some(mut frozen) = older else { return newer };
    frozen.ground.0.extend(newer.ground.0);
    frozen.frontage.0.extend(newer.frontage.0);
    frozen.roundabouts.extend(newer.roundabouts);
    frozen.lots.extend(newer.lots);
    frozen.buildings.extend(newer.buildings);
    frozen.streets.extend(newer.streets);
    frozen.streets = as_ways(owner, &frozen.streets, way_parts::merge);
    frozen
}

/// Cuts or joins stored streets as ways. Their classes matter only by name.
fn as_ways(
    owner: &DeclarationId,
    streets: &[FrozenStreet],
    change: impl FnOnce(Vec<Way>) -> Vec<Way>,
) -> Vec<FrozenStreet> {
    let any_class = Recipe::default().class("street").expect("the default class is built in");
    let origin = Origin { declaration: owner.clone(), stamp: StampPath::default() };
    let way = |street: &FrozenStreet| {
        Way::of_frozen(
            street,
            Arc::new(RoadClass { name: street.class.clone(), ..any_class.clone() }),
            origin.clone(),
        )
    };
    let dead_ends = PointSet::new(streets.iter().flat_map(FrozenStreet::dead_end_tips).collect());
    let changed = change(streets.iter().map(way).collect());
    changed.iter().map(|way| way.to_frozen(way.tips().map(|tip| dead_ends.contains(tip.at)))).collect()
}
