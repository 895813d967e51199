//! The `changes` of a road: other lanes or another speed, along part of it.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::section::SectionKeys;
use super::{Direction, Distance, LaneCount, LaneSection, LaneWidth, Margin, Recipe, Road, Section, Speed};
use crate::base::{Failure, Kind, Name, Result, limits};

/// Sets keys of a road between two distances along its path. The tapers lie outside that part.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Change")]
pub struct RoadChange {
    /// Metres along the road at which it starts. Default 0.
    pub from: Option<Distance>,
    /// Metres along the road at which it ends. Default: the road's end.
    pub to: Option<Distance>,
    /// `{ forward, backward }`. Lanes open and close at the kerb.
    pub lanes: Option<(LaneCount, LaneCount)>,
    /// Metres across each lane.
    pub lane_width: Option<LaneWidth>,
    /// Metres of sidewalk on each side.
    pub sidewalk: Option<Margin>,
    /// Every strip across the road, in place of `lanes`.
    pub section: Option<Section>,
    /// The speed limit in km/h.
    pub speed: Option<Speed>,
}

/// A [`RoadChange`] with every key resolved.
#[derive(Clone, Debug, PartialEq)]
pub struct ChangedPart {
    /// Metres along the road. The end may be infinite.
    pub along: std::ops::Range<f64>,
    /// Its strips, placed so that the line between the two directions stays where it was.
    pub lanes: Arc<LaneSection>,
    /// The speed limit in km/h.
    pub speed: f64,
}

impl RoadChange {
    fn along(&self) -> std::ops::Range<f64> {
        self.from.map_or(0.0, Distance::get)..self.to.map_or(f64::INFINITY, Distance::get)
    }

    fn section_keys(&self) -> SectionKeys<'_> {
        SectionKeys::new(&self.section, self.lanes, self.lane_width, self.sidewalk)
    }
}

/// Some changes in order along their road, each with its number in the recipe.
fn in_order(changes: &[RoadChange]) -> Vec<(usize, &RoadChange)> {
    let mut numbered: Vec<_> = (1..).zip(changes).collect();
    numbered.sort_by(|a, b| a.1.along().start.total_cmp(&b.1.along().start));
    numbered
}

/// Fails if a road's changes contradict themselves or one another.
pub(super) fn check_changes(road: &Road) -> Result<()> {
    if road.changes.len() > limits::CHANGES {
        return Err(Failure::over_limit(
            format!("there are {} `changes`", road.changes.len()),
            limits::CHANGES,
        ));
    }
    if road.route && !road.changes.is_empty() {
        return Err(Failure::new("`changes` are measured along a drawn path, and this road has `route`")
            .hint("draw the part that changes as a road of its own"));
    }
    let changes = in_order(&road.changes);
    for &(number, change) in &changes {
        change.section_keys().check()?;
        if change.along().is_empty() {
            return Err(Failure::new(format!("change {number} ends before it starts"))
                .hint(format!("make its `to` more than {}", change.along().start)));
        }
        if *change == (RoadChange { from: change.from, to: change.to, ..RoadChange::default() }) {
            return Err(Failure::new(format!("change {number} changes nothing"))
                .hint("give it `lanes`, `lane_width`, `sidewalk`, `section` or `speed`"));
        }
    }
    match changes.windows(2).find(|pair| pair[1].1.along().start < pair[0].1.along().end) {
        Some(&[(first, _), (second, later)]) => {
            Err(Failure::new(format!("`changes` {first} and {second} overlap")).hint(format!(
                "end change {first} by {} m, and give the part that they share a change of its own",
                later.along().start
            )))
        }
        _ => Ok(()),
    }
}

impl Recipe {
    /// The changes of a road, in order along it.
    pub fn changes_of(&self, name: &Name, road: &Road) -> Result<Vec<ChangedPart>> {
        if road.changes.is_empty() {
            return Ok(Vec::new());
        }
        let (class, drive) = (self.class_values_of(name, road)?, self.world.drive);
        let usual = class.strips.laid_out(drive);
        let traffic = |lanes: &LaneSection| {
            (
                Direction::BOTH.map(|way| lanes.general_lanes(way).first().map(|lane| lane.kind)),
                lanes.is_path(),
            )
        };
        let resolve = |(number, change): (usize, &RoadChange)| {
            let lanes = class.strips.clone().with(change.section_keys()).laid_out(drive);
            if traffic(&lanes) != traffic(&usual) || lanes.lanes().is_empty() {
                let message = format!("change {number} of road `{name}` opens or closes a whole direction");
                let hint =
                    "traffic cannot turn round there; end the road at a junction, and go on with another";
                return Err(Failure::new(message).hint(hint).of(Kind::Road.named(name)));
            }
            Ok(ChangedPart {
                along: change.along(),
                lanes: Arc::new(lanes.shifted(usual.divider() - lanes.divider())),
                speed: change.speed.map_or(class.speed, Speed::get),
            })
        };
        in_order(&road.changes).into_iter().map(resolve).collect()
    }
}
