//! What the map shows, and where.

use crate::pipeline::{Depth, Town};
use crate::scene::map::{self, Layer, Layers, Map, MapWindow, palette};
use glam::DVec2;
use image::RgbImage;

use super::CROSSROADS;
use crate::support::{Project, baked, dressed};

const VALLEY: &str = r#"
town.world { size = 400 }
town.terrain { hills = 10 }
town.lake { area = { at = { 320, 320 }, radius = 40 }, depth = 4 }
town.road { name = "high", class = "main", path = { { 0, 100 }, { 400, 100 } } }
town.road { name = "track", class = "track", path = { { 100, 100 }, { 100, 400 } } }
town.lots { area = { min = { 150, 40 }, max = { 380, 160 } } }
town.scatter { name = "woods" }
"#;

fn colour_at(town: &Town, at: DVec2, layers: Layers) -> palette::Rgb {
    let picture = Map::new(town).draw(MapWindow::around(at, 4.5, 9), layers);
    palette::Rgb::from_array(picture[(4, 4)].0.map(f32::from))
}

#[track_caller]
fn assert_near(found: palette::Rgb, wanted: palette::Rgb, within: f32) {
    assert!(found.abs_diff_eq(wanted, within), "{found} is not {wanted}");
}

fn count(picture: &RgbImage, colour: palette::Rgb) -> usize {
    picture.pixels().filter(|pixel| pixel.0.map(f32::from) == colour.to_array()).count()
}

#[test]
fn things_are_drawn_where_they_are() {
    let town = dressed(VALLEY);
    let at = |x: f64, y: f64| colour_at(&town, DVec2::new(x, y), Layers::MAP);
    assert_near(at(50.0, 102.0), palette::packs(&town.surface_materials["asphalt"])[0], 15.0);
    assert_near(at(50.0, 104.5), palette::SIDEWALK, 1.0);
    assert_near(at(100.0, 250.0), palette::packs(&town.surface_materials["gravel"])[0], 40.0);
    assert!(at(320.0, 320.0).z > at(320.0, 320.0).x + 50.0, "the lake is blue");
    assert_near(at(-20.0, 50.0), palette::PAPER, 0.0);
    let building = &town.parcels.as_ref().unwrap().buildings[0];
    let middle = building.outline.iter().sum::<DVec2>() / 4.0;
    assert_near(colour_at(&town, middle, Layers::MAP.without(Layer::Trees)), palette::roof(building), 45.0);
    let tree = town.props.as_ref().unwrap().iter().find(|props| &*props.name == "woods").unwrap().points[0];
    assert_near(at(tree.at.x, tree.at.y), palette::FOLIAGE[0], 35.0);
}

#[test]
fn a_road_meets_its_junction_without_a_seam() {
    let town = baked(&CROSSROADS.replace("{ 0, 100 }, { 200, 100 }", "{ 0, 63 }, { 200, 137 }"));
    let (window, asphalt) = (
        MapWindow::around(DVec2::splat(100.0), 30.0, 137),
        palette::packs(&town.surface_materials["asphalt"])[0],
    );
    let picture = Map::new(&town).draw(window, Layers::GROUND);
    for step in -50..50 {
        let pixel = window.pixel(DVec2::splat(100.0) + DVec2::new(1.0, 0.37) * f64::from(step) / 2.0);
        assert_eq!(picture[(pixel.x as u32, pixel.y as u32)].0.map(f32::from), asphalt.to_array());
    }
}

#[test]
fn a_window_shows_the_same_as_that_part_of_a_larger_one() {
    let map = Map::new(&dressed(VALLEY));
    let whole = map.draw(
        MapWindow { corner: DVec2::new(0.0, 400.0), scale: 2.0, width: 800, height: 800 },
        Layers::MAP.without(Layer::Scale),
    );
    let part = map.draw(
        MapWindow { corner: DVec2::new(90.5, 170.5), scale: 2.0, width: 301, height: 203 },
        Layers::MAP.without(Layer::Scale),
    );
    for (x, y, pixel) in part.enumerate_pixels() {
        let same =
            pixel.0.iter().zip(whole[(x + 181, y + 459)].0).all(|(own, other)| own.abs_diff(other) <= 2);
        assert!(same, "at {x}, {y}: {pixel:?} against {:?}", whole[(x + 181, y + 459)]);
    }
}

#[test]
fn gravel_frays_and_asphalt_does_not() {
    let widths = |surface: &str| {
        let road = format!(
            "town.road {{ class = 'track', surface = '{surface}', path = {{ {{ 0, 50 }}, {{ 100, 50 }} }} }}"
        );
        let town = baked(&format!("town.world {{ size = 100 }} {road}"));
        let picture = Map::new(&town).draw(MapWindow::around(DVec2::splat(50.0), 10.0, 200), Layers::GROUND);
        let width = |x| (0..200).filter(|&y| picture[(x, y)] != picture[(0, 0)]).count();
        (0..200).map(width).collect::<std::collections::BTreeSet<_>>().len()
    };
    assert_eq!(widths("asphalt"), 1);
    assert!(widths("gravel") > 5);
}

#[test]
fn a_rejected_town_has_its_faults_marked() {
    let town = baked(&format!("{CROSSROADS} town.ban {{ from = 'high:start' }}"));
    assert!(!town.is_ok());
    assert!(count(&map::draw(&town, false), palette::ERROR) > 100);
    assert_eq!(count(&map::draw(&baked(CROSSROADS), true), palette::ERROR), 0);
}

#[test]
fn any_world_gets_a_picture_of_a_sensible_size() {
    for (world, size) in [
        ("size = 10, cell = 10", (1024, 1024)),
        ("size = 1000, cell = 10", (1500, 1500)),
        ("size = { 40000, 10000 }, cell = 100", (2048, 512)),
        ("size = { 2, 9000 }, cell = 2", (1, 2048)),
    ] {
        let town = Project::new(&format!("town.world {{ {world} }}")).build(Depth::Dressing).unwrap();
        assert_eq!(map::draw(&town, true).dimensions(), size);
    }
}

#[test]
fn the_scale_bar_is_as_long_as_it_says() {
    let picture =
        Map::new(&baked(CROSSROADS)).draw(MapWindow::around(DVec2::splat(50.0), 40.0, 1040), Layers::MAP);
    let inked = |y| (0..520).filter(|&x| picture[(x, y)][1] < 110).count();
    // Ten metres are 130 pixels.
    assert!((129..=133).contains(&(1000..1040).map(inked).max().unwrap()));
}

#[test]
fn a_pack_that_is_an_image_is_drawn_in_its_average_colour_with_the_tint() {
    let project = Project::new(&format!(
        "{CROSSROADS} town.surface {{ name = 'asphalt', packs = {{ 'tile.png' }}, tint = '#ff8000' }}"
    ));
    RgbImage::from_fn(2, 1, |x, _| image::Rgb([100 + 100 * x as u8, 200, 200]))
        .save(project.path("tile.png"))
        .unwrap();
    let town = project.build(Depth::Network).unwrap();
    assert_near(
        colour_at(&town, DVec2::splat(100.0), Layers::GROUND),
        palette::Rgb::new(150.0, 100.0, 0.0),
        1.0,
    );
}
