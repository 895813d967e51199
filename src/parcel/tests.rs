//! Blocks, lots and buildings.

use std::collections::BTreeSet;
use std::f64::consts::{PI, TAU};

use super::Lot;
use crate::base::Code;
use crate::base::geometry::{Bounds, BoxIndex, polygon};
use crate::pipeline::Town;
use glam::DVec2;

use crate::plan::district::tests::{LAYOUTS, district, parcelled, parcels};
use crate::support::{Dice, at, issues};

/// Lots with these keys along one straight street, whose paving spans y = 95.5 to 104.5.
fn ribbon(keys: &str, more: &str) -> Town {
    parcelled(&format!(
        "town.world {{ size = {{ 2000, 200 }}, cell = 4 }} {more}
        town.road {{ path = {{ {{ 0, 100 }}, {{ 2000, 100 }} }} }}
        town.lots {{ name = 'l', area = {{ min = {{ 100, 0 }}, max = {{ 1900, 200 }} }}, {keys} }}"
    ))
}

fn bounds(outline: &[DVec2]) -> Bounds {
    Bounds::of(outline.iter().copied())
}

/// Each lot is simple even when rounded for export, dry, beside the road that it names, and clear of other lots and
/// of paving. Each building is inside its lot.
fn assert_lots_are_sound(town: &Town, what: &str) {
    let (network, lots) = (&town.network, &parcels(town).lots);
    assert_eq!(lots.iter().map(|lot| &lot.id).collect::<BTreeSet<_>>().len(), lots.len(), "{what}");
    let shapes: Vec<Vec<DVec2>> = (lots.iter().map(|lot| lot.outline.clone()))
        .chain((0..network.roads.len()).map(|road| network.paving(road.into())))
        .chain(network.junctions.iter().map(|junction| junction.outline.clone()))
        .collect();
    let index = BoxIndex::new(shapes.iter().map(|shape| bounds(shape)));
    let gap = |a: &[DVec2], b: &[DVec2]| {
        let gaps = [(a, b), (b, a)].into_iter().flat_map(|(corners, other)| {
            corners.iter().map(move |&corner| polygon::edge_distance(other, corner))
        });
        gaps.fold(f64::INFINITY, f64::min)
    };
    for (number, Lot { id, road, outline, .. }) in lots.iter().enumerate() {
        let rounded: Vec<DVec2> = outline.iter().map(|corner| (corner * 1000.0).round() / 1000.0).collect();
        assert!(polygon::is_simple(&rounded) && polygon::signed_area(outline) > 20.0, "{id}: {what}");
        assert!(outline.iter().all(|&corner| town.land.water_level(corner).is_none()), "{id}: {what}");
        let others = || index.touching(bounds(outline).grown(1.0)).filter(|&other| other != number);
        for other in others() {
            let shared = polygon::shared_area(outline, &shapes[other]);
            assert!(shared < 0.1, "{id} shares {shared}: {what}");
        }
        let mut paving = others().filter(|&other| other >= lots.len());
        assert!(paving.any(|other| gap(outline, &shapes[other]) < 1.0), "{id} has no paving: {what}");
        assert!(gap(outline, &shapes[lots.len() + road.get()]) < 24.0, "{id} is far from its road: {what}");
    }
    for building in &parcels(town).buildings {
        let Lot { id, outline, .. } = &lots[building.lot.unwrap().get()];
        assert!(building.outline.iter().all(|&corner| polygon::contains(outline, corner)), "{id}: {what}");
    }
}

#[test]
fn lots_touch_their_road_and_overlap_nothing() {
    let more = "town.terrain { hills = 20 }
        town.river { path = { { 300, 1000 }, { 380, 500 }, { 280, 0 } }, width = 20 }
        town.road { class = 'main', path = { { 0, 420 }, { 500, 520 }, { 1000, 480 } } }";
    for layout in LAYOUTS {
        let town = parcelled(&district(layout, "roundabouts = 0.3", more));
        assert!(parcels(&town).lots.len() > 100, "{layout}");
        assert_lots_are_sound(&town, layout);
    }
}

/// Roads that cross at shallow angles make long junctions, with straight kerbs and with seams along their arms.
#[test]
fn lots_are_sound_among_roads_that_cross_at_any_angle() {
    let mut accepted = 0;
    for seed in 0..120 {
        let mut dice = Dice::new(seed);
        let drive = dice.pick(&["left", "right"]);
        let mut recipe = format!("town.world {{ size = 500, cell = 4, seed = {seed}, drive = '{drive}' }}");
        let mut heading = dice.between(0.0, TAU);
        for _ in 0..3 {
            let class = dice.pick(&["avenue", "main", "rural", "street", "lane"]);
            let middle = at(dice.between(235.0, 265.0), dice.between(235.0, 265.0));
            let [from, to] =
                [PI, dice.between(-0.2, 0.2)].map(|turn| middle + DVec2::from_angle(heading + turn) * 220.0);
            let path = [from, middle, to].map(|DVec2 { x, y }| format!("{{ {x}, {y} }}")).join(", ");
            recipe += &format!(" town.road {{ class = '{class}', path = {{ {path} }} }}");
            heading += dice.between(0.15, 1.2);
        }
        recipe += dice.pick(&[
            " town.lots {}",
            " town.lots { frontage = 8 }",
            " town.lots { uses = { park = 1 } }",
        ]);
        let town = parcelled(&recipe);
        if town.parcels.is_some() {
            accepted += 1;
            assert_lots_are_sound(&town, &recipe);
        }
    }
    assert!(accepted > 60, "{accepted}");
}

#[test]
fn an_area_of_many_corners_holds_its_lots() {
    let town = parcelled(
        "town.world { size = 600, cell = 4 }
        local ring = {}
        for n = 1, 2000 do
          local angle = n * math.pi / 1000
          local radius = 240 + 30 * math.sin(9 * angle)
          ring[n] = { 300 + radius * math.cos(angle), 300 + radius * math.sin(angle) }
        end
        town.district { name = 'd', layout = 'grid', area = { polygon = ring } }",
    );
    let (area, lots) = (&town.recipe.districts["d"].area, &parcels(&town).lots);
    assert!(lots.len() > 100);
    assert!(lots.iter().flat_map(|lot| &lot.outline).all(|&corner| area.depth(corner) > -0.01));
    assert_lots_are_sound(&town, "many corners");
}

#[test]
fn an_old_core_is_dense_and_a_suburb_is_not() {
    let built_share = |layout: &str| {
        let town = parcelled(&district(layout, "", ""));
        let is_central = |outline: &[DVec2]| outline[0].distance(DVec2::splat(500.0)) < 150.0;
        let area = |outline: &[DVec2]| if is_central(outline) { polygon::signed_area(outline) } else { 0.0 };
        let built: f64 = parcels(&town).buildings.iter().map(|building| area(&building.outline)).sum();
        let uses: BTreeSet<&str> = parcels(&town).lots.iter().map(|lot| &*lot.usage).collect();
        assert!(uses.contains("house") && uses.contains("square") == (layout != "suburb"), "{uses:?}");
        assert!(!parcels(&town).blocks.is_empty());
        built / parcels(&town).lots.iter().map(|lot| area(&lot.outline)).sum::<f64>()
    };
    assert!(built_share("organic") > 0.4 && built_share("suburb") < 0.25);
}

#[test]
fn frontage_depth_setback_and_storeys_are_obeyed() {
    let town = ribbon(
        "frontage = { 14, 20 }, depth = 30, setback = 7, storeys = { 2, 4 }, uses = { house = 1 }",
        "",
    );
    let lots = &parcels(&town).lots;
    let sizes: Vec<DVec2> = lots.iter().map(|lot| bounds(&lot.outline)).map(|it| it.max - it.min).collect();
    assert!(
        sizes.iter().all(|size| (13.99..=20.01).contains(&size.x) && (size.y - 30.0).abs() < 0.01),
        "{sizes:?}"
    );
    assert!((sizes.iter().map(|size| size.x).sum::<f64>() - 3600.0).abs() < 0.1, "both sides are filled");
    assert_eq!(parcels(&town).buildings.len(), lots.len());
    for building in &parcels(&town).buildings {
        let from_kerb: Vec<f64> =
            building.outline.iter().map(|corner| (corner.y - 100.0).abs() - 4.5).collect();
        assert!((from_kerb[0] - 7.0).abs() < 0.05 && (from_kerb[1] - 7.0).abs() < 0.05, "{from_kerb:?}");
    }
    let storeys: BTreeSet<u8> =
        parcels(&town).buildings.iter().map(|building| building.main_mass().storeys).collect();
    assert_eq!(storeys, BTreeSet::from([2, 3, 4]));
}

#[test]
fn uses_follow_their_weights_and_open_ones_have_no_building() {
    let town = ribbon("frontage = 8, uses = { house = 6, shop = 2, park = 2, mill = 0 }", "");
    let lots = &parcels(&town).lots;
    for (usage, wanted) in [("house", 0.6), ("shop", 0.2), ("park", 0.2)] {
        let share = lots.iter().filter(|lot| &*lot.usage == usage).count() as f64 / lots.len() as f64;
        assert!((share - wanted).abs() < 0.07, "{usage}: {share}");
    }
    assert!(lots.iter().all(|lot| &*lot.usage != "mill"));
    assert!(
        parcels(&town).buildings.iter().all(|building| &*lots[building.lot.unwrap().get()].usage != "park")
    );
}

#[test]
fn lots_stay_empty_on_request_and_on_steep_ground() {
    let empty = ribbon("buildings = false", "");
    assert!(parcels(&empty).lots.len() > 100 && parcels(&empty).buildings.is_empty());
    assert!(issues(&empty, Code::AreaUnbuildable).is_empty());
    let steep = ribbon("", "town.terrain { height = function(x, y) return 0.8 * y end }");
    assert!(parcels(&steep).buildings.is_empty());
    assert_eq!(issues(&steep, Code::AreaUnbuildable).len(), 1);
}

#[test]
fn lots_without_a_road_or_room_to_build_say_so() {
    let roadless = parcelled("town.world { size = 200 } town.lots {}");
    assert!(issues(&roadless, Code::AreaUnbuildable)[0].message.contains("has no lots"));
    let crowded = ribbon("depth = 10, setback = 9", "");
    assert!(issues(&crowded, Code::AreaUnbuildable)[0].message.contains("no building fits"));
}

#[test]
fn a_block_that_can_only_be_a_square_is_one_lot() {
    let town =
        parcelled("town.world { size = 300 } town.stamp { preset = 'town_square', at = { 150, 150 } }");
    let ([lot], [block]) = (&parcels(&town).lots[..], &parcels(&town).blocks[..]) else {
        panic!("one of each")
    };
    assert_eq!((&*lot.usage, &lot.outline), ("square", &block.outline));
}

#[test]
fn a_use_has_the_colour_of_its_style_and_a_made_up_one_has_none() {
    let town = ribbon("uses = { park = 1, mill = 1 }", "");
    let colours: BTreeSet<_> =
        parcels(&town).lots.iter().map(|lot| (&*lot.usage, lot.colour().map(|it| it.0))).collect();
    assert_eq!(colours, BTreeSet::from([("mill", None), ("park", Some([0x8d, 0xc2, 0x71]))]));
}
