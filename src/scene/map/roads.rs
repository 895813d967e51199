//! Roads and junctions, with their sidewalks, walls, bridges, fords and paint.

use std::collections::BTreeMap;

use glam::DVec2;
use rayon::prelude::*;

use super::canvas::{Brush, Canvas};
use super::surface::{SurfaceShader, roughened};
use super::{Layer, Layers, MapWindow, SHADOW_OFFSET, palette};
use crate::bake::{Arm, BakedJunction, BakedRoad, CornerSidewalk, RoadIndex, lane_borders};
use crate::base::Name;
use crate::base::geometry::{Bounds, Side};
use crate::grade::Ground;
use crate::pipeline::Town;
use crate::recipe::{Crossing, LaneKind, LaneSection};
use crate::scene::markings;
use crate::scene::strips::{StripFinish, cycle_crossings};

/// Metres beyond its paved edge that anything of a road is drawn.
const MAX_OVERDRAW: f64 = 6.0;
/// The fewest pixels across a road, an unpaved road's verge, a wall and a parapet, however small the scale.
const MIN_ROAD_PIXELS: f64 = 1.5;
const MIN_VERGE_PIXELS: f64 = 1.8;
const MIN_WALL_PIXELS: f64 = 0.7;
const MIN_PARAPET_PIXELS: f64 = 0.8;
/// The most metres that loose stones, and the worn ground beside them, spread from an unpaved road.
const GRAVEL_SPREAD: f64 = 0.8;
const VERGE_SPREAD: f64 = 1.5;
const WALL_WIDTH: f64 = 0.8;
const PARAPET_WIDTH: f64 = 0.5;
/// The height from which a bridge's shadow is cast.
const DECK_HEIGHT: f64 = 3.5;
/// Pixels for each metre from which sidewalks, paint and kerbs show.
const MIN_SIDEWALK_SCALE: f64 = 0.4;
const MIN_MARKING_SCALE: f64 = 1.2;
const MIN_KERB_SCALE: f64 = 3.0;
const KERB_WIDTH: f64 = 0.18;

/// The outlines of a junction's paving, or of a road.
struct PavingOutlines<'a> {
    surface: &'a Name,
    /// The outline with sidewalks. Empty if it has none, or they are too small to see.
    outer: Vec<DVec2>,
    carriageway: Vec<DVec2>,
}

pub(super) fn shapes<'a>(
    town: &Town,
    surfaces: &'a BTreeMap<Name, SurfaceShader>,
    window: MapWindow,
    layers: Layers,
) -> Canvas<'a> {
    let mut canvas = Canvas::new(window);
    if let Some(ground) = town.ground.as_ref().filter(|_| layers.has(Layer::Banks)) {
        walls(&mut canvas, ground);
    }
    if !layers.has(Layer::Roads) {
        return canvas;
    }
    let network = &town.network;
    let shown =
        |road: &BakedRoad| canvas.is_visible(road.line.bounds(), road.section.max_extent() + MAX_OVERDRAW);
    let roads: Vec<RoadIndex> =
        (0..network.roads.len()).map(RoadIndex::from).filter(|&road| shown(&network.roads[road])).collect();
    let junctions = network
        .junctions
        .iter()
        .filter(|junction| canvas.is_visible(Bounds::of(junction.outline.iter().copied()), MAX_OVERDRAW));
    let junctions: Vec<&BakedJunction> = junctions.collect();
    let pavings: Vec<PavingOutlines> =
        (roads.par_iter().map(|&road| road_paving(&network.roads[road], &window)))
            .chain(junctions.par_iter().map(|junction| junction_paving(town, junction, &window)))
            .collect();

    // A texture for the ground leaves out the water, and with it the bridges that stand over it.
    if layers.has(Layer::Water) {
        bridges(&mut canvas, town, &roads);
    }
    fill_paving(&mut canvas, &pavings, surfaces);
    if window.scale >= MIN_SIDEWALK_SCALE {
        fill_strips(&mut canvas, town, &roads, &junctions);
    }
    if layers.has(Layer::Markings) && window.scale >= MIN_MARKING_SCALE {
        let stripes: Vec<_> = roads.par_iter().flat_map_iter(|&road| markings::stripes(town, road)).collect();
        stripes.iter().for_each(|stripe| canvas.fill(Brush::Solid(palette::WHITE, 0.95), stripe.outline()));
    }
    if window.scale >= MIN_KERB_SCALE {
        kerbs(&mut canvas, town, &roads, &junctions);
    }
    fords(&mut canvas, town, &roads, &junctions);
    canvas
}

fn walls(canvas: &mut Canvas, ground: &Ground) {
    let width = WALL_WIDTH.max(canvas.window.metres(MIN_WALL_PIXELS));
    for wall in &ground.walls {
        canvas.stroke(Brush::Solid(palette::WALL, 0.9), wall.points.iter().map(|point| point.at), width);
    }
}

/// Draws the water again over the roads and junctions that ford it.
fn fords(canvas: &mut Canvas, town: &Town, roads: &[RoadIndex], junctions: &[&BakedJunction]) {
    for &road in roads {
        let BakedRoad { line, section, .. } = &town.network.roads[road];
        for ford in town.profile.spans(road).iter().filter(|span| span.kind == Crossing::Ford) {
            canvas.fill(
                Brush::Ford,
                line.slice(ford.start, ford.end).strip(section.max_extent() + MAX_OVERDRAW),
            );
        }
    }
    let is_fording = |arm: &Arm| town.network.roads[arm.road].class.water == Crossing::Ford;
    for junction in junctions.iter().filter(|junction| junction.arms.iter().all(is_fording)) {
        canvas.fill(Brush::Ford, junction.outline.iter().copied());
    }
}

fn road_paving<'a>(road: &'a BakedRoad, window: &MapWindow) -> PavingOutlines<'a> {
    let (surface, whole) = (&road.class.surface, 0.0..road.line.length());
    let has_roadside =
        road.section.sections().any(|(_, lanes)| Side::BOTH.iter().any(|&side| lanes.roadside(side) > 0.0));
    if window.scale >= MIN_SIDEWALK_SCALE && has_roadside {
        let outer = road.outline(whole.clone(), LaneSection::edge);
        return PavingOutlines { surface, outer, carriageway: road.outline(whole, LaneSection::outer_kerb) };
    }
    let least = if road.is_path() { 0.0 } else { window.metres(MIN_ROAD_PIXELS) / 2.0 };
    PavingOutlines {
        surface,
        outer: Vec::new(),
        carriageway: road.outline(whole, |lanes, side| lanes.edge(side).max(least)),
    }
}

/// Fills the medians, verges, and cycle and bus lanes, over the paving.
fn fill_strips(canvas: &mut Canvas, town: &Town, roads: &[RoadIndex], junctions: &[&BakedJunction]) {
    let mut shapes: Vec<(StripFinish, Vec<DVec2>)> = Vec::new();
    for road in roads.iter().map(|&road| &town.network.roads[road]) {
        for span in road.spans() {
            for strip in span.strips().filter(|&strip| span.ends[0].lanes()[strip].kind != LaneKind::Sidewalk)
            {
                let (finish, reach) = (StripFinish::of(&span, strip), |lanes: &LaneSection, side: Side| {
                    side.sign() * lanes.lanes()[strip].border(side)
                });
                shapes.extend(
                    (finish != StripFinish::Road).then(|| (finish, road.outline(span.along.clone(), reach))),
                );
            }
        }
    }
    for junction in junctions {
        shapes.extend(
            cycle_crossings(&town.network, junction).map(|edges| (StripFinish::CycleLane, band(&edges))),
        );
        shapes.extend(junction.islands.iter().map(|island| (StripFinish::of_island(island), band(island))));
    }
    for (finish, colour) in [
        (StripFinish::BusLane, palette::BUS_LANE),
        (StripFinish::CycleLane, palette::CYCLE_LANE),
        (StripFinish::Sidewalk, palette::SIDEWALK),
        (StripFinish::Grass, palette::GRASS),
    ] {
        let own = shapes.iter().filter(|(own, outline)| *own == finish && !outline.is_empty());
        own.for_each(|(_, outline)| canvas.fill(Brush::Solid(colour, 1.0), outline.iter().copied()));
    }
}

/// The corners, anticlockwise, of a shape that is given by its right and left edges.
fn band(edges: &[[DVec2; 2]]) -> Vec<DVec2> {
    edges.iter().map(|[right, _]| *right).chain(edges.iter().rev().map(|[_, left]| *left)).collect()
}

fn junction_paving<'a>(town: &'a Town, junction: &BakedJunction, window: &MapWindow) -> PavingOutlines<'a> {
    let (surface, outline) = (town.network.paving_name(junction), junction.outline.clone());
    if window.scale < MIN_SIDEWALK_SCALE {
        return PavingOutlines { surface, outer: Vec::new(), carriageway: outline };
    }
    PavingOutlines {
        surface,
        outer: outline,
        carriageway: town.network.surface(junction).carriageway.clone(),
    }
}

/// Fills unpaved roads, then sidewalks, then paved roads, so that each covers the edge of the one before.
fn fill_paving<'a>(
    canvas: &mut Canvas<'a>,
    pavings: &[PavingOutlines],
    surfaces: &'a BTreeMap<Name, SurfaceShader>,
) {
    let scale = canvas.window.scale;
    let paved_with = |name: &'a Name| pavings.iter().filter(move |paving| paving.surface == name);
    for (name, surface) in surfaces.iter().filter(|(_, surface)| surface.unpaved) {
        let unpaved: Vec<_> = paved_with(name).collect();
        let verge =
            (VERGE_SPREAD.max(canvas.window.metres(MIN_VERGE_PIXELS)), Brush::Solid(palette::VERGE, 0.7));
        for (spread, brush) in [verge, (GRAVEL_SPREAD, Brush::Road(surface))] {
            let outlines: Vec<_> =
                unpaved.par_iter().map(|paving| roughened(&paving.carriageway, spread, scale)).collect();
            outlines.into_iter().for_each(|outline| canvas.fill(brush, outline));
        }
    }
    // Sidewalks are rings, so that they do not show through where two surfaces meet.
    for paving in pavings.iter().filter(|paving| !paving.outer.is_empty()) {
        let ring = paving.outer.iter().chain(&paving.outer[..1]).chain(paving.carriageway.first());
        let ring = ring.chain(paving.carriageway.iter().rev()).chain(&paving.outer[..1]);
        canvas.fill(Brush::Solid(palette::SIDEWALK, 1.0), ring.copied());
    }
    for (name, surface) in surfaces.iter().filter(|(_, surface)| !surface.unpaved) {
        paved_with(name)
            .for_each(|paving| canvas.fill(Brush::Road(surface), paving.carriageway.iter().copied()));
    }
}

fn bridges(canvas: &mut Canvas, town: &Town, roads: &[RoadIndex]) {
    let (pixel, parapet) =
        (canvas.window.metres(1.0), PARAPET_WIDTH.max(canvas.window.metres(MIN_PARAPET_PIXELS)));
    for &index in roads {
        let road = &town.network.roads[index];
        for deck in town.profile.decks(index) {
            let widened = |metres: f64| road.outline(deck.clone(), |lanes, side| lanes.edge(side) + metres);
            let shadow = widened(parapet).into_iter().map(|corner| corner + SHADOW_OFFSET * DECK_HEIGHT);
            canvas.fill(Brush::Solid(palette::SHADOW, 0.3), shadow);
            canvas.fill(Brush::Solid(palette::WALL, 1.0), widened(parapet + pixel));
            canvas.fill(Brush::Solid(palette::PARAPET, 1.0), widened(parapet));
            canvas.fill(Brush::Solid(palette::KERB, 1.0), widened(pixel / 2.0));
        }
    }
}

fn kerbs(canvas: &mut Canvas, town: &Town, roads: &[RoadIndex], junctions: &[&BakedJunction]) {
    let (network, brush) = (&town.network, Brush::Solid(palette::KERB, 0.9));
    for road in roads.iter().map(|&road| &network.roads[road]) {
        for span in road.spans() {
            let borders = lane_borders(&span);
            for (strip, _) in span
                .strips()
                .zip(borders)
                .filter(|(_, border)| border.is_kerb)
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
            {
                let kerb = road.parallel(span.along.clone(), |lanes| lanes.lanes()[strip].border(Side::Left));
                canvas.stroke(brush, kerb.points(), KERB_WIDTH);
            }
        }
    }
    for outline in junctions.iter().flat_map(|junction| &junction.islands).map(|island| band(island)) {
        canvas.stroke(brush, outline.iter().chain(&outline[..1]).copied(), KERB_WIDTH);
    }
    for CornerSidewalk { outer, kerb } in
        junctions.iter().flat_map(|junction| &network.surface(junction).sidewalks)
    {
        if kerb.iter().zip(outer).any(|(kerb, outer)| kerb.distance(*outer) > KERB_WIDTH) {
            canvas.stroke(brush, kerb.iter().copied(), KERB_WIDTH);
        }
    }
}
