//! One road's heights between the planes of its junctions.

use std::ops::Range;

use super::corridor::{self, Corridor};
use super::crossing::{self, WaterCrossing};
use super::planes::Plane;
use super::survey::Survey;
use super::{RoadProfile, Span};
use crate::base::geometry::Pose;
use crate::recipe::GradeOptions;

/// Metres by which the straight grades between knots may stray from the stations.
pub(super) const STRAY: f64 = 0.008;
/// The radius, in metres, of the vertical curve by which a road leaves a junction or a pin.
const VERTICAL_RADIUS: f64 = 100.0;
/// The least such radius in stations, since a coarse heightmap can only follow a long curve.
const VERTICAL_STATIONS: f64 = 25.0;
/// The variance, in square metres, of the blur that rounds other changes of grade.
const ROUNDING: f64 = 6.0;
/// A deck goes on over dry land while the road is this many metres above it.
const VIADUCT: f64 = 3.0;

/// Each end of a road with the plane that it meets.
fn ends<'a>(survey: &Survey, planes: &'a [Plane]) -> [(Pose, &'a Plane); 2] {
    let road = survey.road;
    [(road.line.start(), &planes[road.from.get()]), (road.line.end(), &planes[road.to.get()])]
}

/// The height at each station.
pub(super) fn heights(corridor: &Corridor, planes: &[Plane]) -> Vec<f64> {
    let (survey, stations) = (corridor.survey, corridor.survey.stations());
    let ends = ends(survey, planes);
    let [start, end] = ends.map(|(pose, plane)| plane.height(pose.at));
    let [first, last] = corridor.ends();
    let (mut floor, mut ceiling) = (corridor.floor.clone(), corridor.ceiling.clone());
    for ((floor, ceiling), along) in floor.iter_mut().zip(&mut ceiling).zip(&survey.along) {
        let (back, ahead) = (stations.grade * along, stations.grade * (survey.along[last] - along));
        *floor = floor.max(start - back).max(end - ahead);
        *ceiling = ceiling.min(start + back).min(end + ahead);
    }
    let mut heights = corridor.wish.clone();
    corridor::hold(&mut heights, &floor, &ceiling);

    let mouths = ends.into_iter().zip([first, last]).filter(|((_, plane), _)| !plane.is_gate);
    let mouths = mouths.map(|((pose, plane), station)| (station, plane.tilt.dot(pose.direction)));
    let pins =
        survey.pins.iter().filter(|(station, _)| (first + 1..last).contains(station)).map(|&(station, _)| {
            let (before, after) = (station - 1, station + 1);
            (station, (heights[after] - heights[before]) / (survey.along[after] - survey.along[before]))
        });
    let tangents: Vec<_> = mouths.chain(pins).collect();
    curve_away(survey, &mut heights, &tangents);
    corridor::hold(&mut heights, &floor, &ceiling);
    stations.blur(&mut heights, ROUNDING.max(survey.spacing * survey.spacing / 2.0));
    corridor::hold(&mut heights, &floor, &ceiling);
    heights
}

/// Makes the road leave each of those stations at its grade, on a vertical curve.
fn curve_away(survey: &Survey, heights: &mut [f64], tangents: &[(usize, f64)]) {
    let stations = survey.stations();
    let radius = VERTICAL_RADIUS.max(VERTICAL_STATIONS * survey.spacing);
    let longest = 2.0 * stations.grade * radius;
    let (mut low, mut high) = (vec![f64::NEG_INFINITY; heights.len()], vec![f64::INFINITY; heights.len()]);
    for &(from, grade) in tangents {
        let start = survey.along[from];
        for station in survey.within(&(start - longest..start + longest)) {
            let run = survey.along[station] - start;
            let (straight, bend) = (heights[from] + grade * run, run * run / (2.0 * radius));
            (low[station], high[station]) =
                (low[station].max(straight - bend), high[station].min(straight + bend));
        }
    }
    stations.raise(&mut low);
    stations.lower(&mut high);
    // Where two curves have no room to meet, the road keeps halfway between them.
    for ((height, low), high) in heights.iter_mut().zip(low).zip(high) {
        *height = height.max(low).min(high).midpoint(height.min(high).max(low));
    }
}

/// What is kept of a road: its knots, its crossfalls and its crossings.
pub(super) fn road(
    survey: &Survey,
    heights: &[f64],
    planes: &[Plane],
    options: &GradeOptions,
) -> RoadProfile {
    let mut road = RoadProfile {
        crossfalls: ends(survey, planes).map(|(pose, plane)| plane.tilt.dot(pose.direction.perp())),
        ..RoadProfile::default()
    };
    let approach = crossing::approach(survey.cell);
    let (length, ramp) = (survey.road.line.length(), corridor::ramp_length(survey, options));
    for (index, crossing) in survey.crossings.iter().enumerate() {
        // Neighbouring crossings share the road between them.
        let halfway =
            |before: &WaterCrossing, after: &WaterCrossing| before.deck.end.midpoint(after.deck.start);
        let start = survey.crossings[..index].last().map_or(0.0, |before| halfway(before, crossing));
        let end = survey.crossings.get(index + 1).map_or(length, |after| halfway(crossing, after));
        let (wet, beyond) = match crossing.ford() {
            Some(wade) => {
                road.fords.push(wade.along.clone());
                (wade.along.clone(), ramp + approach)
            }
            None => {
                let reach = options.reach.get();
                let room = start.max(crossing.deck.start - reach)..end.min(crossing.deck.end + reach);
                let deck = viaduct(survey, heights, &crossing.deck, room);
                road.decks.push(deck.clone());
                (deck, approach)
            }
        };
        road.spans.push(Span {
            kind: crossing.kind,
            start: start.max(wet.start - beyond),
            end: end.min(wet.end + beyond),
        });
    }
    let is_pinned = |station| survey.pins.binary_search_by_key(&station, |&(pinned, _)| pinned).is_ok();
    road.knots = survey.stations().knots(heights, STRAY, is_pinned);
    road
}

/// A deck, carried on within `room` for as long as the road is high above the ground.
fn viaduct(survey: &Survey, heights: &[f64], deck: &Range<f64>, room: Range<f64>) -> Range<f64> {
    let is_high = |station: &usize| {
        (room.start..=room.end).contains(&survey.along[*station])
            && heights[*station] - survey.ground[*station].highest > VIADUCT
    };
    let (first, last) = survey.within(deck).into_inner();
    let first = (0..first).rev().take_while(is_high).last().unwrap_or(first);
    let last = (last + 1..heights.len()).take_while(is_high).last().unwrap_or(last);
    survey.along[first]..survey.along[last]
}
