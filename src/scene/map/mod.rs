//! Pictures of a town from above: `preview.png`, close-ups, ground textures and the viewer's tiles.
//!
//! Polygons are recorded first. Then bands of pixel rows are rasterised in parallel, bottom layer first.

mod annotations;
mod band;
mod buildings;
mod canvas;
mod coverage;
mod layers;
pub mod palette;
mod props;
mod resample;
mod roads;
mod scale_bar;
mod surface;
mod terrain;
mod trees;
mod window;

use std::collections::BTreeMap;

pub use annotations::removed_connector_line;
use band::{BAND_ROWS, PixelBand};
use glam::DVec2;
use image::RgbImage;
pub use layers::{Layer, Layers};
use rayon::prelude::*;
use surface::SurfaceShader;
use terrain::{HeightTints, TerrainPainter};
pub use trees::TREE;
use trees::TreeLayer;
pub use window::MapWindow;

use crate::base::geometry::Bounds;
use crate::base::{Grid, Name};
use crate::pipeline::Town;

/// The offset of a shadow for each metre of height.
const SHADOW_OFFSET: DVec2 = DVec2::new(0.36, -0.36);
/// The opacity of a highlighted mask.
const HIGHLIGHT_OPACITY: f32 = 0.75;
/// The fewest bands that a thread takes at once, so that its buffers are reused.
const MIN_BANDS_PER_TASK: usize = 4;

/// The whole map. That of a rejected town has its faults marked.
pub fn draw(town: &Town, accepted: bool) -> RgbImage {
    let faults = if town.is_ok() { Layer::Warnings } else { Layer::Errors };
    let layers = if accepted { Layers::MAP } else { Layers::MAP.with(faults) };
    Map::new(town).draw(MapWindow::whole(town.land.lattice().size()), layers)
}

/// Draws any part of one town at any scale. What the town's build left out is not drawn.
pub struct Map {
    town: Town,
    tints: HeightTints,
    surfaces: BTreeMap<Name, SurfaceShader>,
}

impl Map {
    /// Chooses the colours once, so that they are the same in every window.
    pub fn new(town: &Town) -> Self {
        let surfaces = town
            .surface_materials
            .iter()
            .map(|(name, paint)| (name.clone(), SurfaceShader::new(paint, town.masks.clone())));
        Self { town: town.clone(), tints: HeightTints::new(town), surfaces: surfaces.collect() }
    }

    /// Draws some layers of one window.
    pub fn draw(&self, window: MapWindow, layers: Layers) -> RgbImage {
        self.draw_with_mask(window, layers, None)
    }

    /// Draws some layers of one window, with a mask highlighted in a bright colour.
    pub fn draw_with_mask(&self, window: MapWindow, layers: Layers, mask: Option<&Grid<u8>>) -> RgbImage {
        let town = &self.town;
        let parcels = |layer| town.parcels.as_ref().filter(|_| layers.has(layer));
        let lots = parcels(Layer::Lots).map_or(&[][..], |parcels| &parcels.lots);
        let buildings = parcels(Layer::Buildings).map_or(&[][..], |parcels| &parcels.buildings);
        let props = town.props.as_ref().filter(|_| layers.has(Layer::Trees)).map_or(&[][..], |props| props);
        let ((roads, annotations), (lots, buildings, markers, trees)) = rayon::join(
            || {
                (
                    roads::shapes(town, &self.surfaces, window, layers),
                    annotations::shapes(town, window, layers),
                )
            },
            || {
                let (lots, buildings) =
                    (buildings::lots(lots, window), buildings::buildings(buildings, window));
                (lots, buildings, props::markers(props, window), TreeLayer::new(props, window))
            },
        );
        let areas = parcels(Layer::Lots).map_or(&[][..], |parcels| &parcels.areas);
        let areas = buildings::areas(areas, &town.surface_materials, window);
        let terrain = TerrainPainter::new(town, &self.tints, &window, layers);

        let mut image = RgbImage::new(window.width as u32, window.height as u32);
        let bands =
            image.par_chunks_mut(window.width * BAND_ROWS * 3).enumerate().with_min_len(MIN_BANDS_PER_TASK);
        bands.for_each_init(
            || PixelBand::new(window),
            |band, (number, bytes)| {
                band.start(window, number);
                terrain.draw(band);
                [&areas, &lots, &roads, &markers, &buildings]
                    .into_iter()
                    .for_each(|canvas| canvas.draw(band));
                trees.draw(band);
                if layers.has(Layer::Earthworks) {
                    terrain.earthworks(band);
                }
                mask.into_iter()
                    .for_each(|mask| terrain.blend_mask(band, mask, palette::MASK, HIGHLIGHT_OPACITY));
                if layers.has(Layer::Edge) {
                    self.crop_to_world(band);
                }
                annotations.draw(band);
                band.finish(bytes);
            },
        );
        image
    }

    /// Blanks the pixels that lie outside the world.
    fn crop_to_world(&self, band: &mut PixelBand) {
        let (world, window) =
            (Bounds { min: DVec2::ZERO, max: self.town.land.lattice().size() }, band.window);
        let world = world.grown(window.metres(0.5));
        for (y, row) in band.pixels.chunks_mut(window.width).enumerate() {
            let outside = |(x, _): &(usize, &mut palette::Rgb)| !world.contains(window.point(*x, y));
            row.iter_mut().enumerate().take_while(outside).for_each(|(_, pixel)| *pixel = palette::PAPER);
            row.iter_mut()
                .enumerate()
                .rev()
                .take_while(outside)
                .for_each(|(_, pixel)| *pixel = palette::PAPER);
        }
    }
}
