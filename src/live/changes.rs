//! What one build changed from the one before.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::BuildHasher;
use std::sync::Arc;

use glam::DVec2;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::bake::{BakedJunction, BakedRoad, Network};
use crate::base::text::count;
use crate::base::{Code, Issue};
use crate::parcel::Building;
use crate::pipeline::Town;
use crate::recipe::ArmName;

/// The difference between two towns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BuildChanges {
    /// How many stretches of road are new, gone or moved.
    pub streets: usize,
    /// The same for buildings, if both towns were built that far.
    pub buildings: usize,
    /// Each movement that is new, in words.
    pub gained: Vec<String>,
    /// Each movement that has gone, in words.
    pub lost: Vec<String>,
    /// Issues that are new.
    pub raised: Vec<Issue>,
    /// Issues that have gone.
    pub cleared: Vec<Issue>,
}

impl BuildChanges {
    /// Compares two towns. A movement or an issue that has only shifted a little is no change.
    pub fn between(before: &Town, after: &Town) -> Self {
        let (raised, cleared) = (issues_only_in(after, before), issues_only_in(before, after));
        let parcels =
            before.parcels.as_ref().zip(after.parcels.as_ref()).filter(|(old, new)| !Arc::ptr_eq(old, new));
        let buildings =
            parcels.map_or(0, |(old, new)| count_changed(&old.buildings, &new.buildings, building_key));
        if Arc::ptr_eq(&before.network, &after.network) {
            return Self { buildings, raised, cleared, ..Self::default() };
        }
        let (gained, lost) = rayon::join(
            || movements_only_in(&after.network, &before.network),
            || movements_only_in(&before.network, &after.network),
        );
        let streets = count_changed(&before.network.roads, &after.network.roads, street_key);
        Self { streets, buildings, gained, lost, raised, cleared }
    }
}

impl fmt::Display for BuildChanges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figures = [
            (self.streets, "street", "changed"),
            (self.buildings, "building", "changed"),
            (self.gained.len(), "movement", "gained"),
            (self.lost.len(), "movement", "lost"),
            (self.raised.len(), "issue", "new"),
            (self.cleared.len(), "issue", "cleared"),
        ];
        let parts: Vec<String> = (figures.into_iter().filter(|&(number, ..)| number > 0))
            .map(|(number, noun, verb)| format!("{} {verb}", count(number, noun)))
            .collect();
        if parts.is_empty() {
            f.write_str("same streets, buildings, movements and issues")
        } else {
            f.write_str(&parts.join(", "))
        }
    }
}

/// How many things differ between two lists. One that was replaced by another counts once.
fn count_changed<T>(before: &[T], after: &[T], key: fn(&T) -> u64) -> usize {
    let old: FxHashSet<u64> = before.iter().map(key).collect();
    let kept = after.iter().filter(|thing| old.contains(&key(thing))).count();
    before.len().max(after.len()).saturating_sub(kept)
}

/// A point to the centimetre, so that rounding is no change.
fn centimetres(point: DVec2) -> [i64; 2] {
    (point * 100.0).round().to_array().map(|axis| axis as i64)
}

fn street_key(road: &BakedRoad) -> u64 {
    let places = [0.0, 0.5, 1.0].map(|share| centimetres(road.line.pose_at(share * road.line.length()).at));
    FxBuildHasher.hash_one((places, road.section.max_width().to_bits(), &road.class.name))
}

fn building_key(building: &Building) -> u64 {
    let corners: Vec<_> = building.outline.iter().copied().map(centimetres).collect();
    let mass = building.main_mass();
    FxBuildHasher.hash_one((
        corners,
        mass.height.to_bits(),
        mass.roof as u8,
        &building.usage,
        &building.model,
    ))
}

/// The arm and lane number at both ends of each movement. Lane ids would change when a junction slides along its road.
fn movement_keys<'a>(
    network: &Network,
    junction: &'a BakedJunction,
) -> impl Iterator<Item = [(&'a ArmName, u8); 2]> {
    junction.movements.iter().map(|movement| {
        [(movement.from_arm, movement.from), (movement.to_arm, movement.to)]
            .map(|(arm, lane)| (&junction.arms[arm].name, network.lanes[lane].index))
    })
}

/// Describes the movements of `network` that `other` lacks.
fn movements_only_in(network: &Network, other: &Network) -> Vec<String> {
    // Junctions are matched by id, which survives a move, or else by position, which survives a rename.
    let place = |junction: &BakedJunction| junction.at.round().to_array().map(|metres| metres as i64);
    let by_id: FxHashMap<_, _> = other.junctions.iter().map(|junction| (&junction.id, junction)).collect();
    let by_place: FxHashMap<_, _> =
        other.junctions.iter().map(|junction| (place(junction), junction)).collect();
    let mut only = Vec::new();
    for junction in &network.junctions {
        let counterpart = by_id.get(&junction.id).or_else(|| by_place.get(&place(junction)));
        let their_keys = |junction| movement_keys(other, junction).collect::<Vec<_>>();
        let mut theirs = counterpart.copied().map(their_keys).unwrap_or_default();
        for own in movement_keys(network, junction) {
            if let Some(index) = theirs.iter().position(|their| *their == own) {
                theirs.remove(index);
            } else {
                let [(from, from_lane), (to, to_lane)] = own;
                only.push(format!("{from} lane {from_lane} to {to} lane {to_lane} at {}", junction.id));
            }
        }
    }
    only
}

/// Finds the issues of `town` that `other` lacks, ignoring the numbers in their messages.
fn issues_only_in(town: &Town, other: &Town) -> Vec<Issue> {
    fn key(issue: &Issue) -> (Code, &str, String) {
        (
            issue.code,
            &issue.subject,
            issue.message.replace(|letter: char| letter.is_ascii_digit() || letter == '.', ""),
        )
    }
    let mut theirs: BTreeMap<_, usize> = BTreeMap::new();
    other.issues().for_each(|issue| *theirs.entry(key(issue)).or_default() += 1);
    let mut only = Vec::new();
    for issue in town.issues() {
        match theirs.get_mut(&key(issue)) {
            Some(left @ 1..) => *left -= 1,
            _ => only.push(issue.clone()),
        }
    }
    only
}
