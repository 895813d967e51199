//! `town.street`: removes, names or restyles single stretches, after every district is laid out.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;

use super::graph::{JunctionDecl, RoadGraph};
use super::{CrossSection, Way, way_parts};
use crate::base::geometry::{Bounds, BoxIndex};
use crate::base::{Code, Issue, Kind, Name, Result};
use crate::recipe::{OVERRIDE_REACH, Recipe, StreetOverride};

/// The town's ways with the overrides applied.
pub struct OverriddenWays {
    /// All the ways that are left.
    pub ways: Vec<Way>,
    /// The stretches that were taken out.
    pub removed: Vec<Way>,
    /// The overrides that match nothing.
    pub issues: Vec<Issue>,
}

/// The overrides of one way, by the number of the stretch that each picks.
type StretchOverrides<'a> = BTreeMap<usize, Vec<(&'a Name, &'a StreetOverride)>>;

/// Applies the recipe's overrides. Each picks its stretch before any is applied, so none affects another's choice.
pub fn apply(
    recipe: &Recipe,
    ways: &[Way],
    junctions: &BTreeMap<Name, JunctionDecl>,
) -> Result<OverriddenWays> {
    let graph = RoadGraph::new(ways, junctions, recipe.world.extent())?;
    let index = BoxIndex::new(ways.iter().map(|way| way.line.bounds()));
    let (mut picked, mut issues) = (BTreeMap::<usize, StretchOverrides>::new(), Vec::new());
    for (name, keys) in &recipe.street_overrides {
        let near = index.touching(Bounds::round(keys.at.xy, OVERRIDE_REACH));
        let near: Vec<_> = near.map(|way| (way, ways[way].line.project(keys.at.xy))).collect();
        let nearest = |is_generated: bool| {
            let near = near.iter().filter(|(way, foot)| {
                foot.distance <= OVERRIDE_REACH && ways[*way].origin.district().is_some() == is_generated
            });
            near.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance).then(a.0.cmp(&b.0)))
        };
        // A point on a declared road's paving means that road, and not a street that joins it nearby.
        let declared = nearest(false);
        let is_meant = |distance: f64| {
            declared.is_none_or(|(way, foot)| foot.distance >= distance.min(ways[*way].section.max_extent()))
        };
        match nearest(true).filter(|(_, foot)| is_meant(foot.distance)) {
            Some(&(way, foot)) => {
                let cuts = graph.nodes_along(way).skip(1).filter(|&(along, _)| along < foot.along).count();
                let stretch = cuts.min(graph.nodes_along(way).count() - 2);
                picked.entry(way).or_default().entry(stretch).or_default().push((name, keys));
            }
            None => issues.push(unmatched(name, keys.at.xy, declared.map(|(way, _)| &ways[*way]))),
        }
    }
    let mut result = OverriddenWays { ways: Vec::with_capacity(ways.len()), removed: Vec::new(), issues };
    let mut renamed = BTreeMap::<&Name, Vec<Way>>::new();
    for (number, way) in ways.iter().enumerate() {
        let Some(overrides) = picked.get(&number) else {
            result.ways.push(way.clone());
            continue;
        };
        let stations: Vec<f64> =
            graph.nodes_along(number).map(|(along, _)| way.stations().start + along).collect();
        let mut kept = Vec::new();
        for (stretch, ends) in stations.windows(2).enumerate() {
            let own = overrides.get(&stretch).map_or(&[][..], Vec::as_slice);
            let part = restyled(way, ends[0]..ends[1], own, recipe)?;
            match own.iter().rev().find_map(|(_, keys)| keys.name.as_ref()) {
                _ if own.iter().any(|(_, keys)| keys.remove) => result.removed.push(part),
                Some(name) => renamed.entry(name).or_default().push(part),
                None => kept.push(part),
            }
        }
        result.ways.extend(way_parts::merge(kept));
    }
    for (name, parts) in renamed {
        // Without a station, each part starts where the one of that name before it ends.
        let named = |part: Way| Way { name: name.clone(), station: None, ..part };
        result.ways.extend(way_parts::merge(parts).into_iter().map(named));
    }
    Ok(result)
}

/// One stretch of a way, with the class keys of its overrides.
fn restyled(
    way: &Way,
    stations: Range<f64>,
    overrides: &[(&Name, &StreetOverride)],
    recipe: &Recipe,
) -> Result<Way> {
    let mut part = way.part(stations);
    if let Some((name, _)) = overrides.last() {
        let class = recipe.restyled(&way.class, overrides.iter().map(|(_, keys)| *keys));
        part.class = Arc::new(class.map_err(|failure| failure.of(Kind::Street.named(name)))?);
        part.section = CrossSection::of(&part.class);
    }
    Ok(part)
}

/// `declared` is the road that is there instead, if there is one.
fn unmatched(name: &Name, at: DVec2, declared: Option<&Way>) -> Issue {
    let (why, hint) = match declared {
        Some(way) => (
            format!("`{}` is a declared road, and no generated street", way.name),
            "change that road's own keys, or move `at` onto a district's street",
        ),
        None => (
            format!("there is no generated street within {OVERRIDE_REACH} m"),
            "move `at` onto the street, or remove the call",
        ),
    };
    let (origin, message) = (Kind::Street.named(name), format!("this `town.street` matches nothing: {why}"));
    Issue { code: Code::SelectorUnmatched, subject: name.to_string(), at, origin, message, hint: hint.into() }
}
