//! Carriageways, sidewalks and markings. The carriageway lies at the heights of `network.json`.

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::road_surface::{MeshStation, RoadSurface};
use super::triangles::raised;
use super::{Material, Mesh, NamedMesh, Triangles};
use crate::bake::RoadIndex;
use crate::base::geometry::Side;
use crate::pipeline::Town;
use crate::plan::SectionSpan;
use crate::scene::markings;
use crate::scene::strips::StripFinish;

/// Metres from the carriageway up to the sidewalk.
pub(super) const KERB_HEIGHT: f64 = 0.12;
/// Metres that paint lies above the carriageway: enough for the error of both meshes, and to avoid z-fighting.
pub(super) const PAINT_LIFT: f64 = 0.025;
/// Metres that the edge of the paving reaches down, to meet the terrain.
const SKIRT_DEPTH: f64 = 0.6;

/// One piece for each named road, with all its stretches.
pub fn roads(town: &Town) -> Vec<NamedMesh<'static>> {
    let indices: Vec<RoadIndex> = (0..town.network.roads.len()).map(RoadIndex::from).collect();
    let name = |index: RoadIndex| &town.network.roads[index].name;
    let piece = |stretches: &[RoadIndex]| {
        let mut mesh = Mesh::default();
        stretches.iter().for_each(|&road| add_road(RoadSurface { town, road }, &mut mesh));
        texture_paving(town, &mut mesh);
        NamedMesh::in_world_space(name(stretches[0]), mesh)
    };
    indices.par_chunk_by(|&a, &b| name(a) == name(b)).map(piece).collect()
}

fn add_road(surface: RoadSurface, mesh: &mut Mesh) {
    let road = &surface.town.network.roads[surface.road];
    let (material, mut stations) = (Material::Road(road.class.surface.clone()), Vec::new());
    for span in road.spans() {
        let first = stations.len();
        stations.extend(surface.stations(span.along.clone()));
        add_strips(surface, &span, &stations[first..], &material, mesh);
    }
    for stripe in markings::stripes(surface.town, surface.road) {
        let pairs = surface.resample(stripe, &stations).into_iter();
        mesh.of(&Material::MARKING).strip(pairs.map(|pair| pair.map(|point| raised(point, PAINT_LIFT))));
    }
}

/// Adds each strip of a span, with the kerbs between them and a skirt at each edge.
fn add_strips(
    surface: RoadSurface,
    span: &SectionSpan,
    stations: &[MeshStation],
    paving: &Material,
    mesh: &mut Mesh,
) {
    let is_raised = |strip: usize| span.ends[0].lanes()[strip].kind.is_raised();
    let top = |strip: Option<&usize>| {
        strip.map_or(-SKIRT_DEPTH, |&strip| if is_raised(strip) { KERB_HEIGHT } else { 0.0 })
    };
    let strips: Vec<usize> = span.strips().rev().collect();
    // A mesh strip for each lane follows the twist near a junction, which one wide strip would cut across.
    for (place, &strip) in strips.iter().enumerate() {
        let edges = |&station: &MeshStation| {
            [Side::Right, Side::Left].map(|side| {
                surface.point(station, span.measure(station.0, |lanes| lanes.lanes()[strip].border(side)))
            })
        };
        let (edges, height): (Vec<[DVec3; 2]>, f64) =
            (stations.iter().map(edges).collect(), top(Some(&strip)));
        mesh.of(&Material::of_strip(StripFinish::of(span, strip), paving))
            .strip(edges.iter().map(|pair| pair.map(|at| raised(at, height))));
        let sides = mesh.of(if is_raised(strip) { &Material::SIDEWALK } else { paving });
        add_sides(&edges, height, [top(strips[..place].last()), top(strips.get(place + 1))], sides);
        // A sidewalk goes on round the junction's corner, but an island ends there.
        let is_inside = |others: &[usize]| others.iter().any(|&other| !is_raised(other));
        if is_raised(strip) && is_inside(&strips[..place]) && is_inside(&strips[place + 1..]) {
            let ([first_right, first_left], [last_right, last_left]) = (edges[0], edges[edges.len() - 1]);
            for [from, to] in [[first_left, first_right], [last_right, last_left]] {
                sides.face(&[from, to, raised(to, height), raised(from, height)]);
            }
        }
    }
}

/// Adds the faces from a strip's top down to whatever is lower on its right and on its left.
pub(super) fn add_sides(
    edges: &[[DVec3; 2]],
    top: f64,
    [on_right, on_left]: [f64; 2],
    triangles: &mut Triangles,
) {
    if on_right < top {
        triangles.strip(edges.iter().map(|&[right, _]| [raised(right, on_right), raised(right, top)]));
    }
    if on_left < top {
        triangles.strip(edges.iter().map(|&[_, left]| [raised(left, top), raised(left, on_left)]));
    }
}

/// Adds a skirt, and any sidewalk. Each pair is the outer edge of the paving and then the kerb, to its left.
pub(super) fn add_roadside(pairs: &[[DVec3; 2]], surface: &Material, mesh: &mut Mesh) {
    let has_sidewalk = pairs.iter().any(|[outer, inner]| outer.distance(*inner) > KERB_HEIGHT);
    let (material, top) = if has_sidewalk { (&Material::SIDEWALK, KERB_HEIGHT) } else { (surface, 0.0) };
    let triangles = mesh.of(material);
    triangles.strip(pairs.iter().map(|&[outer, _]| [raised(outer, -SKIRT_DEPTH), raised(outer, top)]));
    if has_sidewalk {
        triangles.strip(pairs.iter().map(|pair| pair.map(|point| raised(point, KERB_HEIGHT))));
        triangles.strip(pairs.iter().map(|&[_, inner]| [raised(inner, KERB_HEIGHT), inner]));
    }
}

/// Gives road surfaces texture coordinates that run on from one piece to the next.
pub(super) fn texture_paving(town: &Town, mesh: &mut Mesh) {
    let used: Vec<Material> = mesh.parts().map(|(material, _)| material.clone()).collect();
    for material in &used {
        if let Material::Road(name) = material {
            mesh.of(material).project_uvs(
                DVec2::ZERO,
                DVec2::splat(town.surface_materials.get(name).map_or(1.0, |paint| paint.tile)),
            );
        }
    }
}
