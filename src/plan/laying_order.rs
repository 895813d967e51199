//! The order in which roads are laid, when some have another as a place of their path.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::base::{Failure, Kind, Name, Result};
use crate::recipe::{Recipe, Road};

/// The most roads of a cycle that its error names.
const MAX_NAMED: usize = 6;

/// The roads whose lines are not known from their own paths: routes, and drawn roads that name other roads. Each comes
/// after those that it names.
pub struct LayingOrder<'a> {
    /// The drawn roads that depend on no route.
    pub before_routes: Vec<&'a Name>,
    /// The routes, by descending rank and then by name, with each other drawn road as early as it can be.
    pub from_first_route: Vec<&'a Name>,
}

impl<'a> LayingOrder<'a> {
    /// A topological sort (Kahn). Fails if roads name one another in a circle.
    pub fn of(recipe: &'a Recipe) -> Result<Self> {
        let is_late = |road: &Road| road.route || road.named_roads().next().is_some();
        let mut waits_for: BTreeMap<&Name, BTreeSet<&Name>> = BTreeMap::new();
        let mut followers: BTreeMap<&Name, Vec<&Name>> = BTreeMap::new();
        let priority = |name: &'a Name| -> Result<_> {
            let road = &recipe.roads[name];
            Ok((if road.route { Some(Reverse(recipe.class_of(name, road)?.rank)) } else { None }, name))
        };
        let mut ready = BTreeSet::new();
        for (name, road) in recipe.roads.iter().filter(|(_, road)| is_late(road)) {
            let awaited: BTreeSet<&Name> =
                road.named_roads().filter(|other| recipe.roads.get(*other).is_some_and(is_late)).collect();
            awaited.iter().for_each(|other| followers.entry(other).or_default().push(name));
            if awaited.is_empty() {
                ready.insert(priority(name)?);
            } else {
                waits_for.insert(name, awaited);
            }
        }
        let mut order = Vec::new();
        while let Some((_, name)) = ready.pop_first() {
            order.push(name);
            for follower in followers.remove(name).unwrap_or_default() {
                let awaited = waits_for.entry(follower).or_default();
                awaited.remove(name);
                if awaited.is_empty() {
                    waits_for.remove(follower);
                    ready.insert(priority(follower)?);
                }
            }
        }
        if !waits_for.is_empty() {
            return Err(cycle(&waits_for));
        }
        let first_route = order.iter().position(|name| recipe.roads[*name].route).unwrap_or(order.len());
        Ok(Self { from_first_route: order.split_off(first_route), before_routes: order })
    }
}

/// The error for roads that all wait for others among them.
fn cycle(waits_for: &BTreeMap<&Name, BTreeSet<&Name>>) -> Failure {
    let next = |name: &&Name| waits_for[*name].first().copied();
    let mut seen = BTreeSet::new();
    let first = std::iter::successors(waits_for.keys().next().copied(), next)
        .find(|name| !seen.insert(*name))
        .expect("each of them waits for another");
    let others: Vec<&Name> =
        std::iter::successors(next(&first), next).take_while(|name| *name != first).collect();
    let failure = if others.is_empty() {
        Failure::new(format!("the `path` of road `{first}` names that road itself"))
            .hint("to make it meet itself, repeat one of its points")
    } else {
        let named: Vec<String> =
            others.iter().take(MAX_NAMED).map(|name| format!("`{name}`, which names ")).collect();
        let rest = if others.len() > MAX_NAMED { "more roads, and in the end " } else { "" };
        Failure::new(format!("the `path` of road `{first}` names {}{rest}`{first}`", named.concat()))
            .hint("one of them has to be laid first: give it a point or a junction in place of the road")
    };
    failure.of(Kind::Road.named(first))
}
