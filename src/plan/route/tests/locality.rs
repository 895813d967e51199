//! How much of a long route an edit leaves where it was.

use glam::DVec2;

use super::planned::PlannedRoutes;
use super::{at, point};
use crate::base::geometry::Pose;
use crate::plan::Way;
use crate::support::Dice;

/// Metres from an edit beyond which the route should stay, to within the tolerance.
const FAR: f64 = 200.0;
const TOLERANCE: f64 = 0.05;

/// Each edit, and the least share of the far road that it leaves on average.
const EDITS: [(&str, f64); 6] = [
    ("end by 1 cm", 0.95),
    ("end by 15 m", 0.7),
    ("middle by 1 cm", 0.9),
    ("middle by 15 m", 0.65),
    ("pond beside", 0.85),
    ("road beside", 0.6),
];

fn routed(seed: u64, places: &[DVec2], more: &str) -> Vec<Way> {
    let mut dice = Dice::new(seed);
    let (hills, class) = (dice.pick(&[25, 50, 90]), dice.pick(&["track", "rural", "main"]));
    let path: Vec<String> = places.iter().copied().map(point).collect();
    let routes = PlannedRoutes::found(&format!(
        "town.world {{ size = 2400, cell = 8, seed = {seed} }} town.terrain {{ hills = {hills}, scale = 600 }} {more}
        town.road {{ name = 'long', class = '{class}', route = true, path = {{ {} }} }}",
        path.join(", ")
    ));
    assert!(routes.issues.is_empty(), "seed {seed}: {:?}", routes.issues);
    routes.routed.into_iter().filter(|way| &*way.name == "long").collect()
}

fn places(seed: u64) -> [DVec2; 3] {
    let mut dice = Dice::new(!seed);
    [200.0, 1200.0, 2200.0].map(|x| at(x + dice.between(-50.0, 50.0), dice.between(700.0, 1700.0)))
}

fn pond(at: DVec2) -> String {
    format!("town.lake {{ area = {{ at = {}, radius = 15 }} }}", point(at))
}

fn road(from: Pose, keys: &str) -> String {
    format!("town.road {{ path = {{ {}, {} }}, {keys} }}", point(from.at), point(from.ahead(60.0).at))
}

fn share_kept(old: &[Way], new: &[Way], edit: DVec2) -> f64 {
    let points = old.iter().flat_map(|way| {
        (0..(way.line.length() / 5.0) as u32).map(|step| way.line.pose_at(5.0 * f64::from(step)).at)
    });
    let far: Vec<DVec2> = points.filter(|at| at.distance(edit) > FAR).collect();
    let is_kept = |at: &&DVec2| new.iter().any(|way| way.line.project(**at).distance <= TOLERANCE);
    far.iter().filter(is_kept).count() as f64 / far.len() as f64
}

/// The share that each of the [`EDITS`] leaves.
fn shares(seed: u64) -> [f64; 6] {
    let (places, mut dice) = (places(seed), Dice::new(seed + 1000));
    let old = routed(seed, &places, "");
    let (toward, end) = (DVec2::from_angle(dice.between(0.0, 6.0)), dice.pick(&[0, 2]));
    let moved = |place: usize, metres: f64| {
        let mut places = places;
        places[place] += toward * metres;
        share_kept(&old, &routed(seed, &places, ""), places[place])
    };
    let pose = old[0].line.pose_at(old[0].line.length() * dice.pick(&[0.25, 0.75]));
    let beside = pose.aside(50.0);
    let added = |more: String| share_kept(&old, &routed(seed, &places, &more), beside.at);
    [
        moved(end, 0.01),
        moved(end, 15.0),
        moved(1, 0.01),
        moved(1, 15.0),
        added(pond(beside.at)),
        added(road(beside, "")),
    ]
}

#[test]
fn an_edit_leaves_the_far_parts_of_a_route_alone() {
    let shares: Vec<[f64; 6]> = (1..=5).map(shares).collect();
    for (number, (edit, least)) in EDITS.into_iter().enumerate() {
        let mean = shares.iter().map(|shares| shares[number]).sum::<f64>() / shares.len() as f64;
        assert!(mean >= least, "{edit}: {mean}");
    }
}

#[test]
fn an_edit_far_from_a_route_leaves_it_exactly_as_it_was() {
    let lines = |ways: Vec<Way>| ways.into_iter().map(|way| way.line).collect::<Vec<_>>();
    for seed in 1..=4 {
        // The route has to cross this road, or share it.
        let across = "town.road { class = 'rural', path = { { 700, 300 }, { 900, 2100 } } }";
        let old = routed(seed, &places(seed), across);
        let clearance =
            |at: &DVec2| old.iter().map(|way| way.line.project(*at).distance).fold(f64::MAX, f64::min);
        let spots = (0..12).flat_map(|east| (0..12).map(move |north| 100.0 + 200.0 * at(east, north)));
        let far = spots.filter(|at| (at.x - 800.0).abs() > 400.0 && clearance(at) > 500.0);
        let far = Pose {
            at: far.min_by(|a, b| clearance(a).total_cmp(&clearance(b))).unwrap(),
            direction: DVec2::Y,
        };
        let first_route = road(far, "name = 'a', class = 'main', route = true");
        for edit in [pond(far.at), road(far, "name = 'a'"), first_route] {
            let new = routed(seed, &places(seed), &format!("{edit} {across}"));
            assert!(lines(new) == lines(old.clone()), "seed {seed}: {edit}");
        }
    }
}
