//! A display list of polygons, binned by the bands that they touch.

use std::ops::Range;

use glam::{DVec2, Vec2};

use super::MapWindow;
use super::band::{BAND_ROWS, PixelBand, bands_between};
use super::palette::{self, Rgb};
use super::surface::SurfaceShader;
use crate::base::geometry::Bounds;

/// What fills a polygon.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Brush<'a> {
    /// A colour and its opacity.
    Solid(Rgb, f32),
    /// A colour and its opacity, with half the hillshade of the ground beneath.
    Shaded(Rgb, f32),
    /// A road surface.
    Road(&'a SurfaceShader),
    /// Translucent water over a road, wherever the land is wet.
    Ford,
}

/// How much of a road shows through the water of a ford.
const FORD_TRANSPARENCY: f32 = 0.4;

/// Records polygons, to be drawn in order. Consecutive ones with the same fill are rasterised as one, without seams.
pub(super) struct Canvas<'a> {
    pub window: MapWindow,
    /// The corners of every polygon, in pixels.
    corners: Vec<Vec2>,
    /// For each band, the polygons that touch it: the index of the fill, and the range of `corners`.
    bands: Vec<Vec<(u32, Range<u32>)>>,
    brushes: Vec<Brush<'a>>,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(window: MapWindow) -> Self {
        let bands = vec![Vec::new(); window.height.div_ceil(BAND_ROWS)];
        Self { window, corners: Vec::new(), bands, brushes: Vec::new() }
    }

    /// Whether anything within `reach` metres of a box can show.
    pub(super) fn is_visible(&self, bounds: Bounds, reach: f64) -> bool {
        bounds.grown(reach + self.window.metres(2.0)).overlaps(self.window.bounds())
    }

    /// Adds a polygon: anticlockwise to fill, or clockwise to cut a hole in the one before.
    pub(super) fn fill(&mut self, brush: Brush<'a>, outline: impl IntoIterator<Item = DVec2>) {
        // A polygon outside the window still parts its neighbours, so that every window has the same seams.
        if self.brushes.last() != Some(&brush) {
            self.brushes.push(brush);
        }
        let first = self.corners.len();
        self.corners.extend(outline.into_iter().map(|point| self.window.pixel(point)));
        let extremes = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        let (min, max) =
            self.corners[first..].iter().fold(extremes, |(min, max), &at| (min.min(at), max.max(at)));
        let bands = bands_between(&self.window, min.y, max.y);
        if bands.is_empty() || max.x <= 0.0 || min.x >= self.window.width as f32 {
            return self.corners.truncate(first);
        }
        let polygon = (self.brushes.len() as u32 - 1, first as u32..self.corners.len() as u32);
        self.bands[bands].iter_mut().for_each(|band| band.push(polygon.clone()));
    }

    /// Adds a line, `width` metres across.
    pub(super) fn stroke(&mut self, brush: Brush<'a>, points: impl IntoIterator<Item = DVec2>, width: f64) {
        let mut points = points.into_iter();
        let Some(mut from) = points.next() else { return };
        for to in points {
            let left = (to - from).normalize_or_zero().perp() * width / 2.0;
            self.fill(brush, [from - left, to - left, to + left, from + left]);
            from = to;
        }
    }

    /// Adds a disc, or with a negative radius a round hole.
    pub(super) fn disc(&mut self, brush: Brush<'a>, centre: DVec2, radius: f64) {
        const SIDES: usize = 32;
        let turn = DVec2::from_angle(std::f64::consts::TAU.copysign(radius) / SIDES as f64);
        let radii = std::iter::successors(Some(DVec2::X * radius), |radial| Some(turn.rotate(*radial)));
        self.fill(brush, radii.take(SIDES).map(|radial| centre + radial));
    }

    /// Rasterises the polygons that touch a band.
    pub(super) fn draw(&self, band: &mut PixelBand) {
        for run in self.bands[band.number].chunk_by(|a, b| a.0 == b.0) {
            for (_, corners) in run {
                band.coverage.add(&self.corners[corners.start as usize..corners.end as usize]);
            }
            self.brushes[run[0].0 as usize].apply(band);
        }
    }
}

impl Brush<'_> {
    /// Blends into the pixels that the band's rasteriser has covered.
    fn apply(self, band: &mut PixelBand) {
        let PixelBand { window, pixels, light, wet, water, coverage, .. } = band;
        let width = window.width;
        let mut blend = |index: usize, colour: Rgb, fraction: f32| {
            let pixel = &mut pixels[index];
            *pixel += (colour - *pixel) * fraction;
        };
        match self {
            Self::Solid(colour, opacity) => {
                coverage.drain(|x, y, fraction| blend(y * width + x, colour, fraction * opacity))
            }
            Self::Shaded(colour, opacity) => coverage.drain(|x, y, fraction| {
                blend(
                    y * width + x,
                    palette::lit(colour, light[y * width + x].midpoint(1.0)),
                    fraction * opacity,
                );
            }),
            Self::Road(surface) => coverage.drain(|x, y, fraction| {
                blend(y * width + x, surface.colour(window.point(x, y), window.scale), fraction);
            }),
            Self::Ford => coverage.drain(|x, y, fraction| {
                blend(
                    y * width + x,
                    water[y * width + x],
                    fraction * wet[y * width + x] * (1.0 - FORD_TRANSPARENCY),
                );
            }),
        }
    }
}
