//! What holds at any junction, over random arms, angles, lanes and controls.

use std::collections::BTreeSet;

use crate::bake::control::{Light, VehicleBody, cross};
use crate::bake::drive::drive;
use crate::bake::{ArmIndex, BakedJunction, Movement, MovementIndex};
use crate::base::Cancel;
use crate::base::geometry::Pose;
use crate::pipeline::Town;
use glam::DVec2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::fixtures::x;
use crate::support::baked;

#[derive(Clone, Debug)]
struct ControlledStar {
    control: &'static str,
    /// Each arm's share of the circle, its lanes in and out, and its class.
    arms: Vec<(f64, (u8, u8), &'static str)>,
}

fn stars() -> impl Strategy<Value = ControlledStar> {
    let class = prop::sample::select(&["street", "main", "avenue", "rural", "lane", "track"][..]);
    let arm = (1.0..3.0, (1..=3u8, 1..=3u8), class);
    let control = prop::sample::select(&["auto", "none", "priority", "stop", "signals", "signals"][..]);
    (control, prop::collection::vec(arm, 2..=6)).prop_map(|(control, arms)| ControlledStar { control, arms })
}

impl ControlledStar {
    /// The town, turned by some degrees, and mirrored with its driving side.
    fn town(&self, turned: f64, mirrored: bool) -> Town {
        let (drive, sense) = if mirrored { ("left", -1.0) } else { ("right", 1.0) };
        let mut recipe = format!(
            "town.world {{ size = 640, cell = 16, drive = '{drive}' }}
             local x = town.junction {{ name = 'x', at = {{ 320, 320 }}, control = '{}' }}\n",
            self.control
        );
        let (all, mut share) = (self.arms.iter().map(|arm| arm.0).sum::<f64>(), 0.0);
        for (number, (own, (entering, leaving), class)) in self.arms.iter().enumerate() {
            share += own;
            let end = 320.0 + 300.0 * DVec2::from_angle((turned + sense * 360.0 * share / all).to_radians());
            recipe += &format!(
                "town.road {{ name = 'arm{number}', class = '{class}', lanes = {{ {entering}, {leaving} }},
                              ends = 'open', path = {{ {{ {}, {} }}, x }} }}\n",
                end.x, end.y
            );
        }
        baked(&recipe)
    }
}

fn pairs(junction: &BakedJunction) -> impl Iterator<Item = [(MovementIndex, &Movement); 2]> {
    let all = || junction.movements.iter().enumerate().map(|(index, movement)| (index.into(), movement));
    all().enumerate().flat_map(move |(place, first)| all().take(place).map(move |second| [first, second]))
}

/// Where the middle of the car's rear axle is, every few centimetres of a connector.
fn car_poses(movement: &Movement) -> Vec<Pose> {
    movement.line.vertices_within(0.1).map(|(_, pose)| pose).collect()
}

/// Whether two cars, each larger by `margin` all round, overlap in any two of their poses.
fn bodies_overlap(first: &[Pose], second: &[Pose], margin: f64) -> bool {
    let VehicleBody { front, rear, width } = VehicleBody::CAR;
    let half = DVec2::new(front + rear, width) / 2.0 + margin;
    let middle = |axle: &Pose| axle.ahead((front - rear) / 2.0);
    let is_separated_by = |a: Pose, b: Pose| {
        let local = |vector: DVec2| DVec2::new(a.direction.dot(vector), a.direction.perp_dot(vector)).abs();
        let reach = half + local(b.direction) * half.x + local(b.direction.perp()) * half.y;
        local(b.at - a.at).cmpgt(reach).any()
    };
    first.iter().map(middle).any(|a| {
        let mut near =
            second.iter().map(middle).filter(|b| a.at.distance_squared(b.at) < 4.0 * half.length_squared());
        near.any(|b| !is_separated_by(a, b) && !is_separated_by(b, a))
    })
}

/// The turns, as pairs of arms, that wait for themselves through the rights of way that `counts` picks.
pub fn deadlocked_turns(
    junction: &BakedJunction,
    counts: impl Fn(MovementIndex, MovementIndex) -> bool,
) -> BTreeSet<(ArmIndex, ArmIndex)> {
    let turn = |index: MovementIndex| (junction.movements[index].from_arm, junction.movements[index].to_arm);
    let waits: BTreeSet<_> = pairs(junction)
        .flat_map(|[a, b]| [(a, b.0), (b, a.0)])
        .filter(|&((index, own), first)| own.yields_to.contains(&first) && counts(index, first))
        .map(|((index, _), first)| (turn(index), turn(first)))
        .filter(|(waiting, first)| waiting != first)
        .collect();
    let waits_for_itself = |start: &(ArmIndex, ArmIndex)| {
        let (mut reached, mut open) = (BTreeSet::new(), vec![*start]);
        while let Some(from) = open.pop() {
            open.extend(
                waits.iter().filter(|wait| wait.0 == from && reached.insert(wait.1)).map(|wait| wait.1),
            );
        }
        reached.contains(start)
    };
    waits.iter().map(|wait| wait.0).filter(waits_for_itself).collect()
}

pub fn assert_safe_plan(junction: &BakedJunction) {
    let goes = |light| matches!(light, Light::Green | Light::Permitted);
    for phase in &junction.phases {
        let deadlocked = deadlocked_turns(junction, |a, b| goes(phase.light(a)) && goes(phase.light(b)));
        assert_eq!(deadlocked, BTreeSet::new());
    }
    for (number, crosswalk) in junction.crosswalks.iter().enumerate().filter(|(_, it)| it.marked) {
        let walks: Vec<_> = junction.phases.iter().filter(|phase| phase.walk.contains(&number)).collect();
        assert!(
            walks.iter().any(|phase| 1.2 * phase.seconds > crosswalk.kerbs[0] + crosswalk.kerbs[1]),
            "no walk"
        );
        for (phase, &over) in
            walks.iter().flat_map(|phase| crosswalk.conflicts.iter().map(move |over| (phase, over)))
        {
            let may_yield = junction.movements[over].from_arm != crosswalk.arm;
            assert!(phase.light(over) == Light::Red || (phase.light(over) == Light::Permitted && may_yield));
        }
    }
    for (index, movement) in junction.movements.iter().enumerate() {
        let lights: Vec<_> = junction.phases.iter().map(|phase| phase.light(index.into())).collect();
        assert!(lights.iter().copied().any(goes), "never green");
        for (number, phase) in junction.phases.iter().enumerate() {
            let (now, next) = (lights[number], lights[(number + 1) % lights.len()]);
            assert!(!goes(now) || next != Light::Red, "no yellow");
            assert!(now != Light::Yellow || next == Light::Red, "no red after yellow");
            assert!(
                now != Light::Green
                    || movement.yields_to.iter().all(|&first| phase.light(first) == Light::Red)
            );
            let starts = now == Light::Red && goes(next);
            assert!(!starts || phase.yellow.is_empty(), "no all-red");
        }
    }
}

/// Each right of way, by the arms and lanes of its two movements.
fn decisions(town: &Town) -> BTreeSet<String> {
    let junction = x(town);
    let id = |movement: &Movement| {
        let lane = |lane| (&town.network.road_of(lane).name, town.network.lanes[lane].index);
        format!("{:?} {:?} {:?}", lane(movement.from), lane(movement.to), movement.control)
    };
    let each = |own: &Movement| -> Vec<_> {
        own.yields_to
            .iter()
            .map(|&first| format!("{} yields to {}", id(own), id(&junction.movements[first])))
            .collect()
    };
    junction.movements.iter().flat_map(each).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 64, ..Default::default() })]

    #[test]
    fn conflicts_are_the_bodies_that_touch_and_one_of_each_pair_yields(star in stars()) {
        let town = star.town(0.0, false);
        let poses: Vec<_> = x(&town).movements.iter().map(car_poses).collect();
        for [(a, first), (b, second)] in pairs(x(&town)) {
            let listed = first.conflicts.contains(&b);
            prop_assert_eq!(listed, second.conflicts.contains(&a));
            let yielders = [first.yields_to.contains(&b), second.yields_to.contains(&a)];
            prop_assert_eq!(yielders.into_iter().filter(|&yields| yields).count(), usize::from(listed));
            let margin = if listed { 0.03 } else { -0.001 };
            let touch = first.from != second.from && bodies_overlap(&poses[a.get()], &poses[b.get()], margin);
            prop_assert_eq!(listed, touch, "{:?} and {:?}", first.line, second.line);
        }
    }

    #[test]
    fn passing_too_close_draws_no_turn_into_a_deadlock(star in stars()) {
        let town = ControlledStar { control: "none", ..star }.town(0.0, false);
        let movements = &x(&town).movements;
        let meet = |a: MovementIndex, b: MovementIndex| movements[a].to == movements[b].to || cross(&movements[a], &movements[b]);
        prop_assert_eq!(deadlocked_turns(x(&town), |_, _| true), deadlocked_turns(x(&town), meet));
    }

    #[test]
    fn generated_plans_are_safe(star in stars()) {
        let town = ControlledStar { control: "signals", ..star }.town(0.0, false);
        assert_safe_plan(x(&town));
        // At most one stage for each arm, with its yellow and all-red, and one for people.
        prop_assert!(x(&town).phases.len() <= 3 * x(&town).arms.len() + 1);
    }

    #[test]
    fn turning_or_mirroring_a_junction_changes_no_right_of_way(star in stars(), turned in 0.0..360.0) {
        let wanted = decisions(&star.town(0.0, false));
        for mirrored in [false, true] {
            let found = decisions(&star.town(turned, mirrored));
            prop_assert_eq!(found.symmetric_difference(&wanted).next(), None);
        }
    }

    #[test]
    fn a_car_can_drive_whatever_is_kept(star in stars()) {
        let town = star.town(0.0, false);
        let trials = drive(&town.network, town.recipe.bake.vehicle, &Cancel::default()).unwrap();
        prop_assert_eq!(trials.iter().find(|trial| trial.failed()), None);
    }
}
