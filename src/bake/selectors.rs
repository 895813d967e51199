//! Finds the candidates that each ban, force and closed median names.

use rayon::prelude::*;

use super::builder::{JunctionBuilder, LanePair};
use super::median::ClosedMedian;
use super::movements::TurnRestrictions;
use super::query::{NetworkIndex, selects};
use super::{BakeSpec, JunctionIndex, JunctionKind, Network, faults};
use crate::base::{Issue, Kind};
use crate::recipe::Selector;

/// How many unmatched selectors get a suggestion, each of which takes a search of the whole town.
const MAX_SUGGESTIONS: usize = 20;

/// The restrictions of each junction, and `selector_unmatched` for each selector that names no candidate.
pub(super) fn resolve(
    network: &Network,
    builders: &[JunctionBuilder],
    spec: &BakeSpec,
) -> (Vec<TurnRestrictions>, Vec<Issue>) {
    let finder = NetworkIndex::default();
    let matches = |selector: &Selector| -> Vec<(JunctionIndex, LanePair)> {
        let mut found = Vec::new();
        for index in finder.junction_indexes_of(network, selector) {
            let (junction, builder) = (&network.junctions[index], &builders[index.get()]);
            let is_named = |pair: &LanePair| {
                let [from, to] = builder.lanes_of(*pair);
                selects(
                    selector,
                    builder.mode(*pair),
                    (&junction.arms[pair.from], from.number),
                    (&junction.arms[pair.to], to.number),
                )
            };
            if junction.kind == JunctionKind::Junction && !builder.is_overcrowded() {
                found.extend(builder.candidates().filter(is_named).map(|pair| (index, pair)));
            }
        }
        found
    };
    let mut restrictions = vec![TurnRestrictions::default(); builders.len()];
    let mut issues = Vec::new();
    for (kind, selectors) in [(Kind::Ban, &spec.bans), (Kind::Force, &spec.forces)] {
        let found: Vec<_> = selectors.par_iter().map(|(_, selector)| matches(selector)).collect();
        for ((name, selector), found) in selectors.iter().zip(found) {
            if found.is_empty() {
                let suggests = issues.len() < MAX_SUGGESTIONS;
                issues.push(faults::unmatched(network, &finder, kind.named(name), selector, suggests));
            }
            for (junction, pair) in found {
                let TurnRestrictions { banned, forced } = &mut restrictions[junction.get()];
                (if kind == Kind::Ban { banned } else { forced }).push(pair);
            }
        }
    }
    for (builder, restrictions) in
        builders.iter().zip(&mut restrictions).filter(|(builder, _)| !builder.is_overcrowded())
    {
        if let Some(median) = ClosedMedian::of(builder) {
            restrictions.banned.extend(builder.candidates().filter(|&pair| median.blocks(builder, pair)));
        }
    }
    for list in restrictions.iter_mut().flat_map(|TurnRestrictions { banned, forced }| [banned, forced]) {
        list.sort_unstable();
        list.dedup();
    }
    (restrictions, issues)
}
