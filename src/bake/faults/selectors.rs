//! Bans and forces that match nothing.

use std::collections::BTreeSet;

use glam::DVec2;

use crate::bake::query::NetworkIndex;
use crate::bake::{BakedJunction, BakedRoad, JunctionKind, Network};
use crate::base::text::did_you_mean;
use crate::base::{Code, DeclarationId, Issue, Kind, Name};
use crate::recipe::{ArmName, JunctionRef, Selector};

/// `selector_unmatched`. Its hint suggests a similar name only if `suggests`.
pub(in crate::bake) fn unmatched(
    network: &Network,
    finder: &NetworkIndex,
    origin: DeclarationId,
    selector: &Selector,
    suggests: bool,
) -> Issue {
    let junctions = finder.junctions_of(network, selector);
    let or_remove =
        |suggest: &dyn Fn() -> String| if suggests { suggest() } else { "correct it, or remove it".into() };
    let (why, hint) =
        if let Some(arm) = arms(selector).find(|arm| finder.roads(network, &arm.road).is_empty()) {
            (format!("there is no road `{}`", arm.road), or_remove(&|| likely_road(network, arm)))
        } else if let (Some(at), []) = (&selector.at, &junctions[..]) {
            let why = match at {
                JunctionRef::Id(id) => format!("there is no junction `{id}`"),
                JunctionRef::Point(_) => "no junction holds its point".into(),
            };
            (why, or_remove(&|| likely_junction(network, at)))
        } else {
            no_candidate(network, finder, selector, &junctions)
        };
    let at = match &selector.at {
        Some(JunctionRef::Point(point)) => point.xy,
        _ => junctions.first().map_or(DVec2::ZERO, |junction| junction.at),
    };
    let kind = if origin.kind == Kind::Ban { "ban" } else { "force" };
    let message = format!("this {kind} matches nothing: {why}");
    Issue { code: Code::SelectorUnmatched, subject: origin.name.to_string(), at, origin, message, hint }
}

fn arms(selector: &Selector) -> impl Iterator<Item = &ArmName> {
    [&selector.from, &selector.to].into_iter().flatten()
}

/// Whether a selector's `from` and `to` can be two different arms of a junction.
fn names_two_arms(selector: &Selector, junction: &BakedJunction) -> bool {
    let fits = |name: &Option<ArmName>, arm: usize| {
        name.as_ref().is_none_or(|name| name.covers(&junction.arms[arm].name))
    };
    let arms = || 0..junction.arms.len();
    arms().any(|from| fits(&selector.from, from) && arms().any(|to| to != from && fits(&selector.to, to)))
}

fn likely_road(network: &Network, typed: &ArmName) -> String {
    // Release 0.1 numbered a district's streets, as in `centre/lane-3`.
    let numbered = typed.road.rsplit_once('-').filter(|(_, number)| number.parse::<u32>().is_ok());
    let district = numbered.and_then(|(street, _)| street.rsplit_once('/')).map(|(district, _)| district);
    let is_there = |road: &&BakedRoad| road.origin.district().is_some_and(|name| Some(&**name) == district);
    if let Some(example) = network.roads.iter().find(is_there) {
        return format!(
            "generated streets are named by place, as in `{}`; find this one's name in the viewer, or give it one with `town.street`",
            example.name
        );
    }
    let known: BTreeSet<&str> = network.roads.iter().map(|road| &*road.name).collect();
    did_you_mean(&typed.road, known.iter().copied())
}

fn likely_junction(network: &Network, typed: &JunctionRef) -> String {
    match typed {
        JunctionRef::Id(id) => did_you_mean(id, network.junctions.iter().map(BakedJunction::label)),
        JunctionRef::Point(point) => network.nearest_junction(point.xy).map_or(
            "remove it".into(),
            |BakedJunction { id, at, .. }| {
                format!("the nearest is `{id}`, at {{ {:.1}, {:.1} }}", at.x, at.y)
            },
        ),
    }
}

/// The reason and the remedy, when all that a selector names exists.
fn no_candidate(
    network: &Network,
    finder: &NetworkIndex,
    selector: &Selector,
    junctions: &[&BakedJunction],
) -> (String, String) {
    let has =
        |junction: &BakedJunction, name: &ArmName| junction.arms.iter().any(|arm| name.covers(&arm.name));
    let named = || junctions.iter().filter(|junction| arms(selector).all(|name| has(junction, name)));
    if let Some(end) = named().find(|junction| junction.kind == JunctionKind::Turnaround)
        && !named().any(|junction| names_two_arms(selector, junction))
    {
        let why = format!("it names only the turning loop `{}`, which takes no ban or force", end.id);
        return (why, "remove it; `ends = \"open\"` on the road leaves the loop out".into());
    }
    if named().next().is_some() {
        let hint = "check the lane numbers and the direction of one-way roads; lane 1 is at the kerb";
        return ("no lane that it names leads into another".into(), hint.into());
    }
    let at_ring = |group: &&Name| {
        let members = finder.junctions(network, &JunctionRef::Id(Name::clone(group)));
        arms(selector).all(|name| members.iter().any(|&member| has(&network.junctions[member], name)))
    };
    if let Some(group) = junctions.iter().filter_map(|junction| junction.group.as_ref()).find(at_ring) {
        let hint = format!("name the ring, `{group}`, as `from` or as `to`");
        return (format!("at roundabout `{group}` every movement enters, follows or leaves the ring"), hint);
    }
    let names: Vec<String> = arms(selector).map(|name| format!("`{name}`")).collect();
    let why = match (&selector.at, &names[..]) {
        (None, []) => "the town has no junction".into(),
        (None, _) => format!("no junction has {}", names.join(" and ")),
        (Some(_), _) => format!("its junction does not have {}", names.join(" and ")),
    };
    (why, "name roads that meet, or remove it".into())
}
