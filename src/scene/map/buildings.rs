//! Lots, reserved areas, and buildings with their roofs and shadows.

use std::collections::BTreeMap;

use glam::DVec2;

use super::canvas::{Brush, Canvas};
use super::palette::Rgb;
use super::{MapWindow, SHADOW_OFFSET, palette};
use crate::base::Name;
use crate::base::geometry::{Bounds, polygon};
use crate::dress::SurfaceMaterial;
use crate::parcel::{Building, Lot, Mass, OpenArea, RoofShape};

/// Pixels for each metre from which the edges of lots, and the faces of roofs, show.
const DETAIL_SCALE: f64 = 0.6;
/// Metres across the line round a lot.
const HEDGE_WIDTH: f64 = 0.3;
/// How much lighter a roof is for facing the sun squarely.
const ROOF_CONTRAST: f64 = 0.2;
/// Metres across the darker edge of a flat roof.
const PARAPET_WIDTH: f64 = 0.6;
/// The brightness of that edge, and of the seams between a roof's faces.
const PARAPET_SHADE: f32 = 0.78;
/// The opacity of a lot's colour over the ground.
const LOT_OPACITY: f32 = 0.8;
/// The opacity of the line round a lot.
const HEDGE_OPACITY: f32 = 0.45;
/// The opacity of a building's shadow.
const SHADOW_OPACITY: f32 = 0.3;

pub(super) fn areas(
    areas: &[OpenArea],
    paints: &BTreeMap<Name, SurfaceMaterial>,
    window: MapWindow,
) -> Canvas<'static> {
    let mut canvas = Canvas::new(window);
    for area in areas {
        let brush = match area.surface.as_ref().and_then(|surface| paints.get(surface)) {
            Some(paint) => Brush::Shaded(palette::packs(paint)[0], 1.0),
            None => Brush::Shaded(palette::land_use(area.colour(), &area.usage), LOT_OPACITY),
        };
        if canvas.is_visible(Bounds::of(area.outline.iter().copied()), 0.0) {
            canvas.fill(brush, area.outline.iter().copied());
        }
    }
    canvas
}

pub(super) fn lots(lots: &[Lot], window: MapWindow) -> Canvas<'static> {
    let mut canvas = Canvas::new(window);
    let mut shown: Vec<&Lot> = lots
        .iter()
        .filter(|lot| canvas.is_visible(Bounds::of(lot.outline.iter().copied()), HEDGE_WIDTH))
        .collect();
    shown.sort_by_key(|lot| &lot.usage);
    for lot in &shown {
        let colour = palette::land_use(lot.colour(), &lot.usage);
        canvas.fill(Brush::Shaded(colour, LOT_OPACITY), lot.outline.iter().copied());
    }
    if window.scale >= DETAIL_SCALE {
        let brush = Brush::Solid(palette::HEDGE, HEDGE_OPACITY);
        for Lot { outline, .. } in shown {
            canvas.stroke(brush, outline.iter().chain(outline.first()).copied(), HEDGE_WIDTH);
        }
    }
    canvas
}

pub(super) fn buildings(buildings: &[Building], window: MapWindow) -> Canvas<'static> {
    let mut canvas = Canvas::new(window);
    let shown: Vec<&Building> = buildings
        .iter()
        .filter(|building| {
            canvas.is_visible(Bounds::of(building.outline.iter().copied()), building.max_height())
        })
        .collect();
    for mass in shown.iter().flat_map(|building| &building.masses) {
        canvas.fill(Brush::Solid(palette::SHADOW, SHADOW_OPACITY), shadow(mass));
    }
    for building in shown {
        building.masses.iter().for_each(|mass| roof(&mut canvas, mass, palette::roof(building)));
    }
    canvas
}

/// The footprint, swept away from the sun.
fn shadow(mass: &Mass) -> impl Iterator<Item = DVec2> {
    let fall = SHADOW_OFFSET * mass.height;
    polygon::edges(&mass.footprint).flat_map(move |(from, to)| {
        let shift = if (to - from).perp_dot(fall) < 0.0 { fall } else { DVec2::ZERO };
        [from + shift, to + shift]
    })
}

fn roof(canvas: &mut Canvas, mass: &Mass, colour: Rgb) {
    let footprint = mass.footprint.iter().copied();
    if canvas.window.scale < DETAIL_SCALE {
        return canvas.fill(Brush::Solid(colour, 1.0), footprint);
    }
    canvas.fill(Brush::Solid(colour * PARAPET_SHADE, 1.0), footprint);
    let RoofShape::Pitched(faces) = mass.roof_shape(0.0) else {
        return canvas.fill(Brush::Solid(colour, 1.0), mass.roof_deck(PARAPET_WIDTH));
    };
    for face in faces.iter().filter(|face| !face.is_gable) {
        let light = 1.0 - ROOF_CONTRAST * face.outward.dot(SHADOW_OFFSET.normalize());
        canvas.fill(
            Brush::Solid(colour * light as f32, 1.0),
            face.corners.iter().map(|corner| corner.truncate()),
        );
    }
}
