//! The named faults of the plan and the bake, each with a remedy.

mod ground;
mod movements;
mod remedy;
mod selectors;

pub(super) use ground::{overlaps, roads};
pub(super) use movements::junction;
pub(super) use selectors::unmatched;

use super::hub::{GUARD, Hub};
use crate::base::{Code, Issue, Name};
use crate::plan::graph::{Link, Site};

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
    let (has, lead) =
        if arms == 0 { ("no road", "a road through") } else { ("only one arm", "another road to") };
    Issue {
        code: Code::JunctionOneRoad,
        subject: name.to_string(),
        at,
        origin: site.origin.clone(),
        message: format!("junction `{name}` has {has}"),
        hint: format!("lead {lead} {{ {}, {} }}, or remove the junction", at.x, at.y),
    }
}

/// `road_swallowed` for a roundabout that no road reaches out of.
pub(super) fn ringless((name, site): &(Name, Site)) -> Issue {
    Issue {
        code: Code::RoadSwallowed,
        subject: name.to_string(),
        at: site.junction.at.xy,
        origin: site.origin.clone(),
        message: format!("the ring of `{name}` would cover all its roads, so it is a plain junction"),
        hint: "make its roads longer, or its `radius` smaller".into(),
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
