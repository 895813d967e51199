//! Everything that the bake decided about one junction, as text.

use super::table::table;
use crate::bake::{
    ArmIndex, BakedJunction, Lane, LaneIndex, MissingMovement, Movement, MovementIndex, Network,
    RemovalReason, RemovedMovement,
};
use crate::base::geometry::angle_of;
use crate::base::text::{printable, word};

pub(super) fn explain(network: &Network, junction: &BakedJunction) -> String {
    let explanation = JunctionExplanation { network, junction };
    let BakedJunction { id, kind, at, size, min_radius, control, .. } = junction;
    let ring = junction.group.as_ref().map_or(String::new(), |group| format!(" of roundabout `{group}`"));
    let (kind, control) = (word(kind), word(control));
    let heading = format!(
        "{kind} `{id}`{ring} at {:.1}, {:.1}: size {size:.1} m, min_radius {min_radius} m, control {control}",
        at.x, at.y
    );
    [
        printable(&heading),
        explanation.arms(),
        explanation.movements(),
        explanation.missing(),
        explanation.removed(),
        explanation.phases(),
    ]
    .concat()
}

/// Formats the tables that describe one junction.
struct JunctionExplanation<'a> {
    network: &'a Network,
    junction: &'a BakedJunction,
}

impl JunctionExplanation<'_> {
    fn arms(&self) -> String {
        let rows = self.junction.arms.iter().map(|arm| {
            let (class, direction) = (&self.network.roads[arm.road].class, arm.mouth.direction);
            let (entering, leaving) = self.network.roads[arm.road].lanes_in_and_out(arm.side);
            [
                arm.name.to_string(),
                class.name.to_string(),
                format!("{:.0}", (angle_of(direction).to_degrees().round() + 360.0) % 360.0),
                format!("{entering} in, {leaving} out"),
                arm.rank.to_string(),
                format!("{:.1} m", arm.size),
            ]
        });
        table("Arms", ["arm", "class", "heading", "lanes", "rank", "size"], rows)
    }

    fn movements(&self) -> String {
        let rows = self.junction.movements.iter().enumerate().map(|(index, movement)| {
            [
                numbers(&[index.into()]),
                self.lane(movement.from_arm, movement.from, |lane| lane.index),
                self.lane(movement.to_arm, movement.to, |lane| lane.entry_index),
                word(&movement.turn),
                radius(Some(movement.line.tightest_radius())),
                word(&movement.control),
                numbers(&movement.yields_to),
                relaxation_note(movement).into(),
            ]
        });
        table("Movements", ["#", "from", "to", "turn", "radius", "control", "yields to", ""], rows)
    }

    fn missing(&self) -> String {
        let arm = |arm: ArmIndex| self.junction.arms[arm].name.to_string();
        let row = |missing: &MissingMovement| {
            [arm(missing.from), arm(missing.to), word(&missing.reason), remedy(missing)]
        };
        table(
            "Arms with no way between them",
            ["from", "to", "reason", "to restore it"],
            self.junction.missing.iter().map(row),
        )
    }

    fn removed(&self) -> String {
        let mut removed: Vec<&RemovedMovement> = self.junction.removed.iter().collect();
        // Removals for lane discipline are many and routine, so they go last.
        removed.sort_by_key(|removed| removed.reason == RemovalReason::LaneDiscipline);
        let rows = removed.into_iter().map(|removed| {
            [
                self.lane(removed.from_arm, removed.from, |lane| lane.index),
                self.lane(removed.to_arm, removed.to, |lane| lane.entry_index),
                word(&removed.reason),
                radius(removed.radius),
            ]
        });
        table("Removed", ["from", "to", "reason", "radius"], rows)
    }

    fn phases(&self) -> String {
        let rows = self.junction.phases.iter().map(|phase| {
            [
                phase.seconds.to_string(),
                numbers(&phase.green),
                numbers(&phase.permitted),
                numbers(&phase.yellow),
                phase
                    .walk
                    .iter()
                    .map(|&number| self.junction.arms[self.junction.crosswalks[number].arm].name.to_string())
                    .collect::<Vec<_>>()
                    .join(" "),
            ]
        });
        table("Phases", ["seconds", "green", "permitted", "yellow", "walk over"], rows)
    }

    fn lane(&self, arm: ArmIndex, lane: LaneIndex, number: fn(&Lane) -> u8) -> String {
        let lane = &self.network.lanes[lane];
        format!("{} {}", self.junction.arms[arm].name, lane.label(number(lane)))
    }
}

/// Which rule had to be relaxed to keep a movement, if any.
fn relaxation_note(movement: &Movement) -> &'static str {
    match movement.attempt {
        _ if movement.forced => "forced",
        2 => "kept beyond max_bend",
        3 => "kept down to the steering lock",
        _ => "",
    }
}

fn remedy(missing: &MissingMovement) -> String {
    match (missing.size_needed, missing.reason) {
        (_, RemovalReason::Banned) => "lift the ban".into(),
        (_, RemovalReason::Median) => "open the median".into(),
        (Some(size), _) => format!("size {size:.1} would keep it"),
        (None, RemovalReason::BendsBack) => "raise `max_bend`, or force it".into(),
        (None, RemovalReason::Crossing) => "allow `crossings`, or force it".into(),
        (None, RemovalReason::TooTight) => "lower `min_radius`, or widen the angle".into(),
        (None, RemovalReason::LaneDiscipline) => "force it".into(),
    }
}

/// Movements, by their numbers in the table.
fn numbers(movements: &[MovementIndex]) -> String {
    movements.iter().map(|movement| (movement.0 + 1).to_string()).collect::<Vec<_>>().join(" ")
}

fn radius(metres: Option<f64>) -> String {
    metres.filter(|metres| metres.is_finite()).map_or(String::new(), |metres| format!("{metres:.1} m"))
}
