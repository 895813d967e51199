//! Faults in what a junction lets its traffic do.

use std::collections::BTreeSet;

use super::declared_junctions::too_few_arms;
use super::remedy::{Remedy, SizeSearch, larger_ring_hint};
use super::tenths::{tenths_down, tenths_up};
use crate::bake::builder::{JunctionBuilder, LENGTH_TOLERANCE};
use crate::bake::junction::{BEND_BACK_ATTEMPT, FULL_LOCK_ATTEMPT, NORMAL_ATTEMPT};
use crate::bake::movements::{MovementSet, TurnRestrictions, bend, is_way_back};
use crate::bake::shape::turnaround;
use crate::bake::vehicle::LongVehicle;
use crate::bake::{
    ArmIndex, BakedJunction, JunctionKind, Lane, LaneIndex, MissingMovement, Movement, RemovalReason,
    RemovedMovement,
};
use crate::base::text::count;
use crate::base::{Code, Issue, Kind, limits};
use crate::plan::EndTreatment;
use crate::recipe::{ArmChoice, Mode};

/// The faults of one junction. It also fills in the `size_needed` of its missing movements.
pub(in crate::bake) fn junction(
    junction: &mut BakedJunction,
    builder: &JunctionBuilder,
    restrictions: &TurnRestrictions,
    lanes: &[Lane],
) -> Vec<Issue> {
    let check = JunctionCheck { junction, builder, lanes, search: SizeSearch::new(builder, restrictions) };
    if check.junction.kind != JunctionKind::Junction {
        return check.end_faults();
    }
    if builder.is_overcrowded() {
        let message = format!(
            "junction `{}` has {} arms, over the limit of {}",
            junction.id,
            builder.arms.len(),
            limits::ARMS
        );
        return vec![check.issue(
            Code::JunctionNoMovements,
            message,
            "spread its roads over several junctions".into(),
        )];
    }
    if restrictions.is_over_limit() {
        let (id, forced) = (&junction.id, restrictions.forced.len());
        let message =
            format!("junction `{id}` has {forced} forced movements, over the limit of {}", limits::FORCED);
        return vec![check.issue(
            Code::JunctionNoMovements,
            message,
            "narrow the `town.force` with `from` and `to`".into(),
        )];
    }
    let remedy = |missing: &MissingMovement| {
        let joins = |movement: &Movement| {
            (movement.from_arm, movement.to_arm, movement.mode) == (missing.from, missing.to, Mode::Drive)
        };
        (missing.reason == RemovalReason::TooTight)
            .then(|| check.search.remedy(|selected| selected.movements.iter().any(joins)))?
    };
    let remedies: Vec<Option<Remedy>> = junction.missing.iter().map(remedy).collect();
    let missing = junction
        .missing
        .iter()
        .zip(&remedies)
        .filter_map(|(missing, remedy)| check.missing(missing, *remedy));
    let issues = check
        .stranded()
        .into_iter()
        .chain(missing)
        .chain(check.relaxed())
        .chain(check.unsteerable())
        .collect();
    junction
        .missing
        .iter_mut()
        .zip(remedies)
        .for_each(|(missing, remedy)| missing.size_needed = remedy.and_then(Remedy::size));
    issues
}

/// Finds the faults of one junction.
struct JunctionCheck<'a> {
    junction: &'a BakedJunction,
    builder: &'a JunctionBuilder<'a>,
    lanes: &'a [Lane],
    search: SizeSearch<'a>,
}

impl JunctionCheck<'_> {
    fn issue(&self, code: Code, message: String, hint: String) -> Issue {
        Issue {
            code,
            subject: self.junction.id.to_string(),
            at: self.junction.at,
            origin: self.builder.responsible(),
            message,
            hint: larger_ring_hint(self.builder).unwrap_or(hint),
        }
    }

    /// The size that makes `is_fixed` hold, in words, or else the fallback.
    fn advise(&self, is_fixed: impl Fn(&MovementSet) -> bool, outcome: &str, fallback: &str) -> String {
        self.search
            .remedy(is_fixed)
            .map_or(fallback.into(), |remedy| format!("{} would {outcome}", remedy.advice(self.builder)))
    }

    /// The whole degrees that `max_bend` has to allow between two arms.
    fn degrees(&self, from: ArmIndex, to: ArmIndex) -> f64 {
        /// Differences of angle below this many degrees are rounding error.
        const TOLERANCE: f64 = 1e-8;
        (bend(self.builder, from.get(), to.get()).abs().to_degrees() - TOLERANCE).ceil()
    }

    /// The radius needed, and that of the widest of some removed candidates, in words.
    fn shortfall<'a>(&self, removed: impl Iterator<Item = &'a RemovedMovement> + Clone) -> String {
        let vehicle = |it: &RemovedMovement| {
            let [from, to] = [it.from_arm, it.to_arm].map(|arm| self.builder.arms[arm.get()].class().vehicle);
            LongVehicle::of(from.min(to))
        };
        let needs = removed
            .clone()
            .filter_map(vehicle)
            .map(|it| it.turning_radius)
            .fold(self.junction.min_radius, f64::max);
        let widest = removed
            .filter(|candidate| candidate.reason != RemovalReason::Banned)
            .filter_map(|candidate| candidate.radius);
        let has = widest.filter(|&radius| radius < needs).fold(0.0, f64::max);
        format!("needs {} m, has {} m", tenths_up(needs), tenths_down(has))
    }

    /// The faults of a turnaround or a gate.
    fn end_faults(&self) -> Vec<Issue> {
        let (arm, junction) = (&self.builder.arms[0], self.junction);
        let mut issues: Vec<Issue> =
            self.builder.declared.iter().map(|declared| too_few_arms(declared, 1)).collect();
        let name = &arm.link.name;
        if let EndTreatment::Port(port) = &arm.link.ends[arm.end.side as usize] {
            let hint = format!(
                "end a road at {{ {:.1}, {:.1} }}, or attach a stamp there",
                junction.at.x, junction.at.y
            );
            let issue = self.issue(Code::PortUnconnected, format!("nothing meets port `{port}`"), hint);
            issues.push(Issue { subject: port.to_string(), origin: Kind::Port.named(port), ..issue });
        }
        if junction.kind == JunctionKind::Turnaround
            && junction.movements.is_empty()
            && arm.section.is_motor_road()
        {
            let (message, room) = if arm.section.is_one_way() {
                (
                    format!("one-way road `{name}` ends without meeting another"),
                    "give it a lane each way".into(),
                )
            } else {
                let width = tenths_up(turnaround::min_width(self.builder));
                (
                    format!("no turning loop fits at the end of road `{name}`"),
                    format!("leave a circle {width} m across free there"),
                )
            };
            issues.push(self.issue(
                Code::DeadEnd,
                message,
                format!("{room}, join it to a road, or set `ends = \"open\"`"),
            ));
        }
        if junction.movements.iter().any(|movement| movement.attempt > NORMAL_ATTEMPT) {
            let (needs, has) = (junction.min_radius, self.builder.design.lock_radius);
            let message =
                format!("the turning loop of road `{name}` is at the steering lock, for want of room");
            let hint = format!(
                "needs {} m, has {} m; leave {} m more room round it",
                tenths_up(needs),
                tenths_down(has),
                tenths_up(2.0 * (needs - has))
            );
            issues.push(self.issue(Code::JunctionRelaxed, message, hint));
        }
        issues
    }

    /// `junction_no_movements` and `lane_stranded`.
    fn stranded(&self) -> Vec<Issue> {
        let BakedJunction { id, movements, removed, .. } = self.junction;
        let has_exit = |movements: &[Movement], lane: LaneIndex| {
            movements.iter().any(|movement| movement.from == lane && movement.mode == Mode::Drive)
        };
        let incoming = || {
            self.builder.arms.iter().flat_map(|arm| {
                (0..)
                    .zip(arm.all_incoming())
                    .filter(|(_, spec)| spec.kind.is_motor())
                    .map(|(lane, _)| arm.incoming_index(lane))
            })
        };
        let stranded: Vec<LaneIndex> = incoming().filter(|&lane| !has_exit(movements, lane)).collect();
        let Some(first) = stranded.first() else { return Vec::new() };
        let lost = || removed.iter().filter(|candidate| stranded.contains(&candidate.from));
        let is_for_room = lost()
            .any(|candidate| matches!(candidate.reason, RemovalReason::TooTight | RemovalReason::BendsBack));
        let is_banned = |candidate: &&RemovedMovement| candidate.reason == RemovalReason::Banned;
        let lift_ban = format!("lift a ban: {} banned", count(lost().filter(is_banned).count(), "exit"));
        let has_ban = lost().any(|candidate| is_banned(&candidate));
        let hint = if lost().any(|candidate| candidate.reason == RemovalReason::Crossing) {
            "allow `crossings`, or give the lane an exit on its kerb side".into()
        } else if lost().all(|candidate| candidate.reason == RemovalReason::Median) && lost().next().is_some()
        {
            "open the `median`, or lead the road in from its other side".into()
        } else if lost().any(|candidate| candidate.reason == RemovalReason::LaneDiscipline) && has_ban {
            format!("{lift_ban}, and the rest would cross the lane beside it")
        } else if is_for_room {
            let is_fixed =
                |selected: &MovementSet| incoming().all(|lane| has_exit(&selected.movements, lane));
            let advice = self.advise(is_fixed, "give every lane an exit", "widen the angle between its arms");
            format!("{}; {advice}", self.shortfall(lost()))
        } else if lost().any(|candidate| candidate.from == *first) {
            lift_ban
        } else {
            let inbound = self.builder.arms.iter().filter(|arm| arm.lanes_out == 0 && arm.lanes_in > 0);
            let roads: BTreeSet<String> = inbound.map(|arm| format!("`{}`", arm.link.name)).collect();
            let roads = Vec::from_iter(roads).join(" and ");
            format!("no other road leads away from here; add a one-way exit, or make {roads} two-way")
        };
        let names: Vec<String> =
            stranded.iter().map(|lane| format!("`{}`", self.lanes[lane.get()].id)).collect();
        let message = format!("at junction `{id}` there is no exit from {}", names.join(", "));
        let none = format!("no movement survives at junction `{id}`");
        let none = movements.is_empty().then(|| self.issue(Code::JunctionNoMovements, none, hint.clone()));
        none.into_iter().chain([self.issue(Code::LaneStranded, message, hint)]).collect()
    }

    fn missing(&self, missing: &MissingMovement, remedy: Option<Remedy>) -> Option<Issue> {
        let (from, to) = (&self.junction.arms[missing.from], &self.junction.arms[missing.to]);
        let ban = "ban the turn to accept its loss";
        let (why, hint) = match missing.reason {
            RemovalReason::Banned | RemovalReason::Median | RemovalReason::LaneDiscipline => return None,
            // Nobody expects to turn from one half of a dual carriageway into the other.
            RemovalReason::BendsBack if is_way_back(self.builder, missing.from.get(), missing.to.get()) => {
                return None;
            }
            RemovalReason::TooTight
                if is_way_back(self.builder, missing.from.get(), missing.to.get())
                    && self.builder.keys().is_some_and(|keys| keys.u_turns == ArmChoice::Every(true)) =>
            {
                return None;
            }
            RemovalReason::Crossing => {
                ("it would cross other traffic", format!("allow `crossings`, or {ban}"))
            }
            RemovalReason::BendsBack => {
                let bend = self.degrees(missing.from, missing.to);
                let remedy = if bend <= 180.0 { "raise that, or " } else { "" };
                let limit = self.builder.design.max_bend.to_degrees().round();
                (
                    "it bends back",
                    format!("it turns by {bend} degrees and `max_bend` is {limit}; {remedy}{ban}"),
                )
            }
            RemovalReason::TooTight => {
                let own = |candidate: &&RemovedMovement| {
                    (candidate.from_arm, candidate.to_arm) == (missing.from, missing.to)
                };
                let advice = remedy
                    .map_or(format!("no size would keep it; move the roads, or {ban}"), |remedy| {
                        format!("{} would keep it", remedy.advice(self.builder))
                    });
                (
                    "it is too tight",
                    format!("{}; {advice}", self.shortfall(self.junction.removed.iter().filter(own))),
                )
            }
        };
        let message = format!(
            "junction `{}` has no turn from `{}` to `{}`: {why}",
            self.junction.id, from.name, to.name
        );
        Some(self.issue(Code::MissingMovement, message, hint))
    }

    /// `junction_relaxed`, for the movement that needed the loosest rules.
    fn relaxed(&self) -> Option<Issue> {
        let worst = self
            .junction
            .movements
            .iter()
            .filter(|movement| movement.attempt > NORMAL_ATTEMPT)
            .max_by_key(|movement| movement.attempt)?;
        let (how, hint) = if worst.attempt == BEND_BACK_ATTEMPT {
            let bend = self.degrees(worst.from_arm, worst.to_arm);
            (
                "bending back",
                format!("widen the angle between the arms, or raise `max_bend` to {}", bend.min(180.0)),
            )
        } else {
            let is_fixed = |selected: &MovementSet| {
                let mut own = selected.movements.iter().filter(|movement| movement.from == worst.from);
                own.next().is_some()
                    && selected.movements.iter().all(|movement| movement.attempt < FULL_LOCK_ATTEMPT)
            };
            let (needs, has) =
                (tenths_up(self.junction.min_radius), tenths_down(worst.line.tightest_radius()));
            (
                "steering near the lock",
                format!(
                    "needs {needs} m, has {has} m; {}",
                    self.advise(is_fixed, "give that", "move the roads apart")
                ),
            )
        };
        let message = format!(
            "lane `{}` keeps an exit at junction `{}` only by {how}",
            self.lanes[worst.from.get()].id,
            self.junction.id
        );
        Some(self.issue(Code::JunctionRelaxed, message, hint))
    }

    /// One `forced_unsteerable` for each pair of arms.
    fn unsteerable(&self) -> Vec<Issue> {
        let lock = self.builder.design.lock_radius;
        let is_unsteerable = |movement: &&Movement| {
            movement.forced && movement.line.tightest_radius() < lock - LENGTH_TOLERANCE
        };
        let mut tight: Vec<&Movement> = self.junction.movements.iter().filter(is_unsteerable).collect();
        let arms = |movement: &Movement| (movement.from_arm, movement.to_arm);
        tight.sort_by(|a, b| {
            arms(a).cmp(&arms(b)).then(a.line.tightest_radius().total_cmp(&b.line.tightest_radius()))
        });
        tight.dedup_by_key(|movement| arms(movement));
        let issue = |worst: &Movement| {
            let is_fixed = |selected: &MovementSet| {
                !selected.movements.iter().filter(is_unsteerable).any(|other| arms(other) == arms(worst))
            };
            let (from, to) =
                (&self.junction.arms[worst.from_arm].name, &self.junction.arms[worst.to_arm].name);
            let message = format!(
                "the forced turn from `{from}` to `{to}` at junction `{}` is tighter than the steering lock",
                self.junction.id
            );
            let (needs, has) = (tenths_up(lock), tenths_down(worst.line.tightest_radius()));
            let hint = format!(
                "needs {needs} m, has {has} m; {}",
                self.advise(is_fixed, "let a car steer it", "remove the force")
            );
            self.issue(Code::ForcedUnsteerable, message, hint)
        };
        tight.into_iter().map(issue).collect()
    }
}
