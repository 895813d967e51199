//! The named faults of the plan and the bake, each with a remedy.

mod ground;
mod movements;
mod remedy;

use std::collections::BTreeSet;

use glam::DVec2;
pub(super) use ground::{overlaps, roads};
pub(super) use movements::junction;

use super::Network;
use super::hub::{GUARD, Hub};
use super::query::Finder;
use crate::base::text::did_you_mean;
use crate::base::{Code, Issue, Kind, Name, Origin};
use crate::plan::graph::{Link, Site};
use crate::recipe::{ArmName, JunctionRef, Selector};

/// Rounds a length up to the tenth of a metre, so that a hint is never short of what it promises.
fn tenths_up(metres: f64) -> f64 {
    (metres * 10.0 - 1e-4).ceil() / 10.0
}

/// Rounds a length down to the tenth of a metre, so that a shortfall never reads as enough.
fn tenths_down(metres: f64) -> f64 {
    (metres * 10.0 + 1e-4).floor() / 10.0
}

/// `junction_one_road`.
pub(super) fn lonely((name, site): &(Name, Site), arms: usize) -> Issue {
    let at = site.junction.at.xy;
    Issue {
        code: Code::JunctionOneRoad,
        subject: name.to_string(),
        at,
        origin: site.origin.clone(),
        message: format!("junction `{name}` has {}", if arms == 0 { "no road" } else { "only one arm" }),
        hint: format!("lead a road to within 1 m of {{ {}, {} }}, or remove the junction", at.x, at.y),
    }
}

/// The faults of a junction that no road leaves: it had none, or it swallowed them all.
pub(super) fn armless(hub: &Hub) -> impl Iterator<Item = Issue> + use<> {
    let lost = hub.inner.first().map(|link| vanished(link, hub));
    hub.declared.map(|declared| lonely(declared, 0)).into_iter().chain(lost)
}

/// `road_swallowed` for a link of which nothing is left.
fn vanished(link: &Link, hub: &Hub) -> Issue {
    let needed = hub.spokes.iter().map(|spoke| spoke.need).fold(link.class.width(), f64::max) / GUARD;
    Issue {
        code: Code::RoadSwallowed,
        subject: link.name.to_string(),
        at: link.line.pose_at(link.line.length() / 2.0).at,
        origin: link.origin.clone(),
        message: format!(
            "{:.1} m at the end of road `{}` lie inside a junction, and are no road",
            link.line.length(),
            link.name
        ),
        hint: format!(
            "make that part {} m long, or end the road at the junction",
            tenths_up(needed.max(2.0 * link.line.length()))
        ),
    }
}

/// `selector_unmatched` for a ban or a force.
pub(super) fn unmatched(network: &Network, finder: &Finder, origin: Origin, selector: &Selector) -> Issue {
    let junctions = finder.junctions_of(network, selector);
    let named = || [&selector.from, &selector.to].into_iter().flatten();
    let (why, hint) = if let Some(arm) = named().find(|arm| finder.roads(network, &arm.road).is_empty()) {
        let known: BTreeSet<&str> = network.roads.iter().map(|road| &*road.name).collect();
        (format!("there is no road `{}`", arm.road), did_you_mean(&arm.road, known.iter().copied()))
    } else if let (Some(at), []) = (&selector.at, &junctions[..]) {
        match at {
            JunctionRef::Id(id) => {
                let known = network
                    .junctions
                    .iter()
                    .map(|junction| &**junction.group.as_ref().unwrap_or(&junction.id));
                (format!("there is no junction `{id}`"), did_you_mean(id, known))
            }
            JunctionRef::Point(point) => {
                let distance = |junction: &&super::Junction| junction.at.distance(point.xy);
                let nearest = network.junctions.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
                let hint = nearest.map_or("remove it".into(), |near| {
                    format!("the nearest is `{}`, at {{ {:.1}, {:.1} }}", near.id, near.at.x, near.at.y)
                });
                ("no junction holds its point".into(), hint)
            }
        }
    } else {
        let has = |junction: &super::Junction, name: &ArmName| {
            junction.arms.iter().any(|arm| name.covers(&arm.name))
        };
        if junctions.iter().any(|junction| named().all(|name| has(junction, name))) {
            let hint = "check the lane numbers and the direction of one-way roads; lane 1 is at the kerb";
            ("no lane that it names leads into another".into(), hint.into())
        } else {
            let names: Vec<String> = named().map(|name| format!("`{name}`")).collect();
            let place = if selector.at.is_some() { "its junction lacks" } else { "no junction has" };
            let why =
                format!("{place} {}{}", if names.len() > 1 { "both " } else { "" }, names.join(" and "));
            (why, "name roads that meet, or remove it".into())
        }
    };
    let at = match &selector.at {
        Some(JunctionRef::Point(point)) => point.xy,
        _ => junctions.first().map_or(DVec2::ZERO, |junction| junction.at),
    };
    let kind = if origin.kind == Kind::Ban { "ban" } else { "force" };
    let message = format!("this {kind} matches nothing: {why}");
    Issue {
        code: Code::SelectorUnmatched,
        subject: format!("{kind} {}", origin.name),
        at,
        origin,
        message,
        hint,
    }
}
