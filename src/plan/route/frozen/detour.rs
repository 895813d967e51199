//! Finds a new line for an obstructed stretch of a frozen way, and joins it to the rest.

use std::ops::Range;

use super::super::attempts::SearchEffort;
use super::super::endpoint::service_distance;
use super::super::laid_way::LaidWay;
use super::FrozenRoute;
use super::obstruction::Obstruction;
use super::way_ends::FrozenEnd;
use crate::base::Issue;
use crate::plan::{Pin, Way, Waypoint};

/// Metres before and after an obstruction that are found afresh at first.
const FIRST_MARGIN: f64 = 50.0;
/// How many times more are taken when those do not leave room.
const WIDENING: f64 = 1.6;
/// The fewest metres that are worth keeping at the end of a way.
const MIN_KEPT: f64 = 20.0;

/// What a way becomes.
pub(super) struct Detour {
    /// The metres along it that are new.
    pub replaced: Range<f64>,
    /// The first starts with all that came before those metres.
    pub ways: Vec<Way>,
}

impl FrozenRoute<'_> {
    /// The shortest detour round the last of a way's obstructions, and round any others near it.
    pub(super) fn detour(&self, number: usize, obstructions: &[Obstruction]) -> Result<Detour, Issue> {
        let (way, mut margin) = (LaidWay::new(self.ways[number].clone()), FIRST_MARGIN);
        loop {
            let replaced = widened(obstructions, margin, way.length);
            let is_whole = replaced == (0.0..way.length);
            match self.replace(number, &way, &replaced, is_whole) {
                Ok(Some(ways)) => return Ok(Detour { replaced, ways }),
                Err(issue) if is_whole || self.cancel.is_cancelled() => return Err(issue),
                _ => margin *= WIDENING,
            }
        }
    }

    /// The way with a stretch found afresh. `None` if the new road does not go on from the parts that are kept.
    fn replace(
        &self,
        number: usize,
        way: &LaidWay,
        replaced: &Range<f64>,
        is_whole: bool,
    ) -> Result<Option<Vec<Way>>, Issue> {
        let (before, after) = (kept(way, 0.0..replaced.start), kept(way, replaced.end..way.length));
        let goal = |side: usize| self.goal(FrozenEnd { way: number, side });
        let from = before.as_ref().map_or_else(|| goal(0), |kept| self.spec.passing(kept.line.end()));
        let to =
            after.as_ref().map_or_else(|| goal(1), |kept| self.spec.passing(kept.line.start().reversed()));
        let places = [vec![from], self.places_along(way, replaced), vec![to]].concat();

        let others = self.ways.iter().enumerate().filter(|(other, _)| *other != number).map(|(_, way)| way);
        let mut builder = self.reader.branch(others.chain(&before).chain(&after));
        let effort = if is_whole { SearchEffort::Thorough } else { SearchEffort::Quick };
        let found = builder.lay(&places, self.land, &(self.terrain)(), effort, self.cancel);
        let mut ways = self.reader.merge(builder);
        found?;
        if let Some(before) = before {
            let Some(first) = ways.first().and_then(|first| joined(&before, first)) else { return Ok(None) };
            ways[0] = first;
        }
        if let Some(after) = after {
            let Some(last) = ways.pop().and_then(|last| joined(&last, &after)) else { return Ok(None) };
            ways.push(last);
        }
        Ok(Some(ways))
    }

    /// The route's places that lie within a stretch, other than at the ends of the way.
    fn places_along(&self, way: &LaidWay, stretch: &Range<f64>) -> Vec<Waypoint> {
        let half_width = way.way.section.max_extent();
        let is_passed = |place: &&Waypoint| {
            let foot = way.way.line.project(place.at);
            foot.distance <= service_distance(half_width, half_width)
                && stretch.start < foot.along
                && foot.along < stretch.end
        };
        let middle = self.spec.waypoints.iter().take(self.spec.waypoints.len().saturating_sub(1)).skip(1);
        middle.filter(is_passed).cloned().collect()
    }
}

/// The last obstruction with a margin at each end, and with each other one whose margin that reaches.
fn widened(obstructions: &[Obstruction], margin: f64, length: f64) -> Range<f64> {
    let mut stretches =
        obstructions.iter().rev().map(|it| it.stretch.start - margin..it.stretch.end + margin);
    let mut whole = stretches.next().unwrap_or(0.0..length);
    for stretch in stretches {
        if stretch.end + MIN_KEPT > whole.start {
            whole.start = whole.start.min(stretch.start);
        }
    }
    let start = if whole.start < MIN_KEPT { 0.0 } else { whole.start };
    start..if whole.end > length - MIN_KEPT { length } else { whole.end }
}

/// A stretch of a way with its pins. `None` if it has no length.
fn kept(way: &LaidWay, stretch: Range<f64>) -> Option<Way> {
    let pins = way.way.pins.iter().filter(|pin| (stretch.start..=stretch.end).contains(&pin.along));
    let pins = pins.map(|pin| Pin { along: pin.along - stretch.start, ..*pin }).collect();
    let part = way.slice(stretch.start, stretch.end).filter(|_| !stretch.is_empty())?;
    Some(Way { pins, ends: way.way.ends.clone(), ..part })
}

/// Two ways as one, if the second goes straight on from the first.
fn joined(first: &Way, second: &Way) -> Option<Way> {
    let mut both = Some(LaidWay::new(first.clone())).filter(|first| first.leads_into(&second.line))?;
    let start = both.length;
    both.extend(&second.line);
    both.way.pins.extend(second.pins.iter().map(|pin| Pin { along: start + pin.along, ..*pin }));
    Some(both.way)
}
