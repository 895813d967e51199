//! What has to hold of every network, and ways to look into one.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::bake::{BakedJunction, BakedRoad, Direction, JunctionKind, LaneIndex, Movement, Network};
use crate::base::geometry::{Bounds, Pose, polygon};
use crate::base::{Code, Issue};
use crate::recipe::Mode;

use crate::support;

/// The checked network of some declarations, in a world 400 m across.
pub fn bake(declarations: &str) -> Arc<Network> {
    bake_driving("right", declarations)
}

pub fn bake_driving(side: &str, declarations: &str) -> Arc<Network> {
    let recipe = format!("town.world {{ size = 400, cell = 8, drive = '{side}' }}\n{declarations}");
    let network = support::baked(&recipe).network;
    if let Err(fault) = check(&network) {
        panic!("{fault}, in\n{recipe}");
    }
    network
}

/// Two roads of a class that cross at junction `x`, which has the given keys.
pub fn crossroads(class: &str, keys: &str) -> String {
    format!(
        "town.junction {{ name = 'x', at = {{ 200, 200 }}, {keys} }}
        town.road {{ name = 'ew', class = '{class}', path = {{ {{ 0, 200 }}, {{ 400, 200 }} }} }}
        town.road {{ name = 'ns', class = '{class}', path = {{ {{ 200, 400 }}, {{ 200, 0 }} }} }}\n"
    )
}

/// Roads `a0`, `a1` and so on, each with its keys, that leave junction `x` at the given degrees.
pub fn star(keys: &str, arms: &[(f64, &str)]) -> String {
    let arm = |(number, (degrees, keys)): (usize, &(f64, &str))| {
        let end = 200.0 + 190.0 * glam::DVec2::from_angle(degrees.to_radians());
        format!(
            "town.road {{ name = 'a{number}', ends = 'open', path = {{ x, {{ {}, {} }} }}, {keys} }}\n",
            end.x, end.y
        )
    };
    let roads: String = arms.iter().enumerate().map(arm).collect();
    format!("local x = town.junction {{ name = 'x', at = {{ 200, 200 }}, {keys} }}\n{roads}")
}

pub fn junction<'a>(network: &'a Network, id: &str) -> &'a BakedJunction {
    network
        .junctions
        .iter()
        .find(|junction| &*junction.id == id)
        .unwrap_or_else(|| panic!("no junction {id}"))
}

pub fn of_kind(network: &Network, kind: JunctionKind) -> Vec<&BakedJunction> {
    network.junctions.iter().filter(|junction| junction.kind == kind).collect()
}

pub fn codes(network: &Network) -> BTreeSet<Code> {
    network.issues.iter().map(|issue| issue.code).collect()
}

pub fn issue(network: &Network, code: Code) -> &Issue {
    let found = network.issues.iter().find(|issue| issue.code == code);
    found.unwrap_or_else(|| panic!("no {code:?} among {:#?}", network.issues))
}

/// The number that follows some words in a hint.
pub fn number_after(words: &str, hint: &str) -> Option<f64> {
    hint.split_once(words)?.1.split([' ', ',']).next()?.parse().ok()
}

pub fn is_accepted(network: &Network) -> bool {
    !network.issues.iter().any(Issue::is_error)
}

/// The lane numbers of the movements between two arms.
pub fn lanes(network: &Network, junction: &BakedJunction, from: &str, to: &str) -> Vec<(u8, u8)> {
    let numbers =
        |movement: &Movement| (network.lanes[movement.from].index, network.lanes[movement.to].index);
    between(junction, from, to).map(numbers).collect()
}

/// The movements between two arms, or roads.
pub fn between<'a>(
    junction: &'a BakedJunction,
    from: &'a str,
    to: &'a str,
) -> impl Iterator<Item = &'a Movement> {
    junction.movements.iter().filter(move |movement| {
        let [start, end] =
            [movement.from_arm, movement.to_arm].map(|arm| junction.arms[arm].name.to_string());
        start.starts_with(from) && end.starts_with(to)
    })
}

macro_rules! ensure {
    ($holds:expr, $($message:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($message)*));
        }
    };
}

/// The first broken promise. A rejected town answers only for its connectors and its accounts.
pub fn check(network: &Network) -> Result<(), String> {
    let ids = network.roads.iter().map(|road| &*road.id).collect::<BTreeSet<_>>();
    ensure!(ids.len() == network.roads.len(), "two roads share an id");
    let ids = network.junctions.iter().map(|junction| &junction.id).collect::<BTreeSet<_>>();
    ensure!(ids.len() == network.junctions.len(), "two junctions share an id");
    for issue in &network.issues {
        let words = format!("{} {}", issue.message, issue.hint);
        ensure!(issue.at.is_finite() && !words.contains("NaN") && !words.contains(" inf"), "{issue:?}");
    }
    for junction in &network.junctions {
        connectors(network, junction)?;
        accounts(network, junction)?;
    }
    if is_accepted(network) {
        network.junctions.iter().try_for_each(|junction| outline(network, junction))?;
        network.roads.iter().try_for_each(|road| steerable(network, road))?;
        no_overlaps(network)?;
    }
    Ok(())
}

fn meet(first: Pose, second: Pose) -> bool {
    first.at.distance(second.at) < 1e-3 && first.direction.distance(second.direction) < 2e-3
}

fn connectors(network: &Network, junction: &BakedJunction) -> Result<(), String> {
    for movement in &junction.movements {
        let (id, line) = (network.movement_id(movement), &movement.line);
        let least = match (movement.mode, movement.attempt) {
            (Mode::Cycle, _) => 2.0,
            (_, 3) => network.lock_radius,
            _ => junction.min_radius,
        };
        ensure!(movement.forced || line.tightest_radius() > least - 1e-3, "{id} is too tight");
        ensure!(meet(network.lane_line(movement.from).end(), line.start()), "{id} misses its first lane");
        ensure!(meet(line.end(), network.lane_line(movement.to).start()), "{id} misses its second lane");
        ensure!(line.segments().windows(2).all(|pair| meet(pair[0].end(), pair[1].start)), "{id} is broken");
    }
    Ok(())
}

/// The motor lanes that enter, or leave, a junction, each with its arm.
fn flows(network: &Network, junction: &BakedJunction, entering: bool) -> Vec<(usize, LaneIndex)> {
    let of_arm = |(number, arm): (usize, &crate::bake::Arm)| {
        let is_forward = (arm.side == crate::recipe::PathEnd::End) == entering;
        let runs = move |lane: &LaneIndex| {
            let lane = &network.lanes[*lane];
            let is_there = if entering { !lane.closes } else { !lane.opens };
            (lane.direction == Direction::Forward) == is_forward && lane.kind.is_motor() && is_there
        };
        network.roads[arm.road].lanes().filter(runs).map(move |lane| (number, lane))
    };
    junction.arms.iter().enumerate().flat_map(of_arm).collect()
}

fn accounts(network: &Network, junction: &BakedJunction) -> Result<(), String> {
    let (entering, leaving) = (flows(network, junction, true), flows(network, junction, false));
    let is_dead_end = junction.kind == JunctionKind::Turnaround && codes(network).contains(&Code::DeadEnd);
    if is_accepted(network) && junction.kind != JunctionKind::Gate && !is_dead_end {
        let has_exit =
            |(_, lane): &(usize, LaneIndex)| junction.movements.iter().any(|movement| movement.from == *lane);
        ensure!(entering.iter().all(has_exit), "a lane has no exit at {}", junction.id);
    }
    if junction.kind != JunctionKind::Junction {
        return Ok(());
    }
    let pairs = || {
        entering
            .iter()
            .flat_map(|from| leaving.iter().map(move |to| (from, to)))
            .filter(|(from, to)| from.0 != to.0)
    };
    let mut candidates: Vec<_> = pairs().map(|(from, to)| (from.1, to.1)).collect();
    let kept = junction.movements.iter().map(|movement| (movement.from, movement.to));
    let mut listed: Vec<_> = kept.chain(junction.removed.iter().map(|gone| (gone.from, gone.to))).collect();
    // Bicycles and U-turns have candidates of their own.
    listed.retain(|&(from, to)| {
        let turns_back = |arm: usize| entering.contains(&(arm, from)) && leaving.contains(&(arm, to));
        network.selector_keys(from, to).1 == Mode::Drive && !(0..junction.arms.len()).any(turns_back)
    });
    candidates.sort();
    listed.sort();
    ensure!(candidates == listed, "the kept and removed of {} are not its candidates", junction.id);
    let served: BTreeSet<_> = junction
        .movements
        .iter()
        .filter(|kept| kept.mode == Mode::Drive)
        .map(|kept| (kept.from_arm.get(), kept.to_arm.get()))
        .collect();
    let unserved: BTreeSet<_> =
        pairs().map(|(from, to)| (from.0, to.0)).filter(|pair| !served.contains(pair)).collect();
    let missing = junction
        .missing
        .iter()
        .map(|it| (it.from.get(), it.to.get()))
        .filter(|(from, to)| from != to)
        .collect();
    ensure!(unserved == missing, "the missing pairs of {} are wrong", junction.id);
    Ok(())
}

fn outline(network: &Network, junction: &BakedJunction) -> Result<(), String> {
    let (id, outline) = (&junction.id, &junction.outline);
    if junction.kind == JunctionKind::Gate {
        ensure!(outline.is_empty() && junction.movements.is_empty(), "gate {id} is paved");
        return Ok(());
    }
    ensure!(
        polygon::is_simple(outline) && polygon::signed_area(outline) > 0.0,
        "the outline of {id} is tangled"
    );
    for movement in &junction.movements {
        let lanes = junction
            .arms
            .iter()
            .map(|arm| network.roads[arm.road].lanes_at(arm.side).narrowest_lane() / 2.0 - 0.1);
        let room = lanes.fold(if movement.mode == Mode::Cycle { 0.4 } else { 0.85 }, f64::min);
        let track = movement
            .line
            .vertices_within(0.5)
            .flat_map(|(_, pose)| [-room, 0.0, room].map(|left| pose.aside(left).at));
        let mut outside = track.filter(|&point| !polygon::contains(outline, point));
        let is_steerable = movement.line.tightest_radius() > room;
        ensure!(
            !is_steerable || outside.all(|point| polygon::edge_distance(outline, point) < 0.03),
            "{} leaves {id}",
            network.movement_id(movement)
        );
    }
    Ok(())
}

fn steerable(network: &Network, road: &BakedRoad) -> Result<(), String> {
    ensure!(road.line.kinks().next().is_none() && road.line.length() > 0.0, "{} is not smooth", road.id);
    let tightest = road
        .lanes()
        .filter(|&lane| network.lanes[lane].kind.is_motor())
        .map(|lane| network.lane_line(lane).tightest_radius())
        .fold(f64::MAX, f64::min);
    ensure!(tightest > network.lock_radius - 1e-3, "a lane of {} is too tight", road.id);
    Ok(())
}

fn no_overlaps(network: &Network) -> Result<(), String> {
    let roads = network.roads.iter().map(|road| {
        (&*road.id, road.outline(0.0..road.line.length(), |lanes, side| lanes.edge(side) - 0.15))
    });
    let junctions = network.junctions.iter().map(|junction| (&*junction.id, junction.outline.clone()));
    let paved: Vec<_> =
        roads.chain(junctions).map(|(id, outline)| (id, Bounds::of(outline.clone()), outline)).collect();
    for (at, (first, bounds, outline)) in paved.iter().enumerate() {
        for (second, _, other) in paved[..at].iter().filter(|(_, other, _)| other.overlaps(*bounds)) {
            ensure!(polygon::shared_area(outline, other) < 0.5, "{first} overlaps {second}");
        }
    }
    Ok(())
}
