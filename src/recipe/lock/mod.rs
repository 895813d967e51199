//! What `townwright freeze` has recorded in a recipe's lock file.

mod cells;
mod entry;
mod keys;
mod read;
mod write;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec2;

pub(crate) use self::cells::{Cell, FrozenCells};
#[cfg(test)]
pub(crate) use self::entry::LockEntry;
pub(crate) use self::keys::FrozenKeys;
use super::{Recipe, RoofKind};
use crate::base::geometry::{Curve, Pose};
use crate::base::{DeclarationId, Kind, Name};

/// The frozen streets, routes, lots and buildings of a recipe. [`Lock::read`] and `to_string` turn it from and into
/// the text of its file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lock(pub(crate) BTreeMap<DeclarationId, Arc<Frozen>>);

impl Lock {
    /// The lock file of a recipe: `harbour.lock` for `harbour.lua`.
    pub fn path_of(recipe: &Path) -> PathBuf {
        recipe.with_extension("lock")
    }

    /// Whether nothing is frozen.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What is frozen of a district, a road or a `town.lots`.
    pub(crate) fn of(&self, owner: &DeclarationId) -> Option<&Arc<Frozen>> {
        self.0.get(owner)
    }

    /// Replaces an entry. An empty one is left out.
    pub(crate) fn put(&mut self, owner: DeclarationId, frozen: Frozen) {
        self.0.remove(&owner);
        self.0.extend((!frozen.is_empty()).then(|| (owner, Arc::new(frozen))));
    }
}

impl Recipe {
    /// Whether it declares something that can be frozen under this name.
    pub(crate) fn can_freeze(&self, owner: &DeclarationId) -> bool {
        match owner.kind {
            Kind::District => self.districts.contains_key(&owner.name),
            Kind::Lots => self.lots.contains_key(&owner.name),
            kind => kind == Kind::Road && self.roads.get(&owner.name).is_some_and(|road| road.route),
        }
    }

    /// The entries of its lock whose owners it still declares.
    pub(crate) fn frozen(&self) -> impl Iterator<Item = (&DeclarationId, &Arc<Frozen>)> {
        self.lock.0.iter().filter(|(owner, _)| self.can_freeze(owner))
    }
}

/// What is frozen of one district, routed road or `town.lots`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Frozen {
    /// Its keys at the time, by which a change that it cannot follow is noticed.
    pub keys: FrozenKeys,
    pub centre: Option<FrozenCentre>,
    /// Where a district lays no new streets.
    pub ground: FrozenCells,
    /// Where the edge of the paving gets no new lots.
    pub frontage: FrozenCells,
    /// A district's streets, or the parts of a route.
    pub streets: Vec<FrozenStreet>,
    pub roundabouts: BTreeMap<Name, DVec2>,
    pub lots: BTreeMap<Name, FrozenLot>,
    pub buildings: BTreeMap<Name, FrozenBuilding>,
}

impl Frozen {
    /// Whether it holds nothing but its keys.
    pub fn is_empty(&self) -> bool {
        self.streets.is_empty()
            && self.lots.is_empty()
            && self.buildings.is_empty()
            && self.ground.is_empty()
            && self.frontage.is_empty()
    }
}

/// What a district was laid out from. Streets on land that is not frozen go on in the same pattern.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FrozenCentre {
    pub pose: Pose,
    /// Whether its streets joined a road that was there before them.
    pub is_joined: bool,
}

/// A street, a part of one, or a part of a route.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FrozenStreet {
    pub name: Name,
    pub class: Name,
    /// The metre of its street at which it starts.
    pub station: f64,
    /// Whether its start, and its end, met nothing. Any other end has to be joined to something, or cut back.
    pub dead_ends: [bool; 2],
    pub line: Curve,
    /// Metres along it, each with a pinned height.
    pub pins: Vec<[f64; 2]>,
}

impl FrozenStreet {
    /// Those of its ends that met nothing.
    pub fn dead_end_tips(&self) -> impl Iterator<Item = DVec2> {
        let ends = [self.line.start().at, self.line.end().at].into_iter().zip(self.dead_ends);
        ends.filter_map(|(at, is_dead_end)| is_dead_end.then_some(at))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FrozenLot {
    /// The id that the stretch in front of it had.
    pub road: Name,
    pub usage: Name,
    /// The point of the paving's edge at the middle of its front.
    pub front: DVec2,
    pub outline: Vec<DVec2>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FrozenBuilding {
    /// The id of its lot, unless that had gone.
    pub lot: Option<Name>,
    pub usage: Name,
    pub outline: Vec<DVec2>,
    pub height: f64,
    pub storeys: u8,
    pub roof: RoofKind,
}
