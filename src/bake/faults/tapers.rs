//! Tapers and pockets that do not fit their road.

use super::tenths::tenths_up;
use crate::bake::builder::{JunctionBuilder, LENGTH_TOLERANCE};
use crate::bake::tapers::{TaperLayout, arms_of};
use crate::bake::{BakedRoad, Network};
use crate::base::{Code, Issue};
use crate::plan::graph::Link;
use crate::recipe::PocketLength;

/// `pocket_no_room`, `taper_no_room` and `taper_moved`.
pub(in crate::bake) fn tapers(network: &Network, builders: &[JunctionBuilder]) -> Vec<Issue> {
    let of_road = |(index, road): (usize, &BakedRoad)| {
        let [start, end] = arms_of(network, builders, index);
        fault(road, start.link, &TaperLayout::of(start.link, [start.trim, end.trim])?)
    };
    network
        .roads
        .iter()
        .enumerate()
        .filter(|(_, road)| !road.section.is_uniform())
        .filter_map(of_road)
        .collect()
}

fn fault(road: &BakedRoad, link: &Link, layout: &TaperLayout) -> Option<Issue> {
    let (name, length) = (&road.name, road.line.length());
    let issue = |code: Code, message: String, hint: String| {
        let (at, origin) = (road.line.pose_at(length / 2.0).at, road.origin.declaration.clone());
        Issue { code, subject: road.id.clone(), at, origin, message, hint }
    };
    let lacks = layout.needed - length;
    if lacks <= LENGTH_TOLERANCE {
        let [asked, given] = layout.moved?.map(|along| link.station + along);
        let given = if given > asked { given.ceil() } else { given.floor() };
        let message = format!("road `{name}` has no room for the taper of its change at {asked:.0} m");
        return Some(issue(
            Code::TaperMoved,
            message,
            format!("it changes at {given} m instead; write that"),
        ));
    }
    let room = format!("needs {} m, has {length:.1} m", tenths_up(layout.needed));
    let longer = format!("make the road {} m longer", lacks.ceil());
    let pockets =
        link.flares.iter().flatten().filter_map(|it| Some((it.pocket_of.as_ref()?, *it.length.start())));
    let Some((junction, metres)) = pockets.max_by(|a, b| a.1.total_cmp(&b.1)) else {
        let message = format!("road `{name}` is too short for the tapers of its `changes`");
        let hint = format!("{room}; {longer}, lower its speed, or let the change start or end at a junction");
        return Some(issue(Code::TaperNoRoom, message, hint));
    };
    let remedy = match PocketLength::try_from((metres - lacks).floor()) {
        Ok(fits) => format!("a pocket of {} m would fit", fits.get()),
        Err(_) => format!("{longer}, or list only the other arms in `pockets`"),
    };
    let message = format!("road `{name}` is too short for a pocket at junction `{}`", junction.name);
    Some(Issue {
        origin: junction.clone(),
        ..issue(Code::PocketNoRoom, message, format!("{room}; {remedy}"))
    })
}
