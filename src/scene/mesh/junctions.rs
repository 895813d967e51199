//! The paving of junctions.

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::roads::{KERB_HEIGHT, PAINT_LIFT, add_roadside, add_sides, texture_paving};
use super::triangles::raised;
use super::{Material, Mesh, NamedMesh};
use crate::bake::{CornerSidewalk, JunctionIndex};
use crate::pipeline::Town;
use crate::scene::strips::{StripFinish, cycle_crossings};

/// One piece for each junction. That of a gate is empty.
pub fn junctions(town: &Town) -> Vec<NamedMesh<'static>> {
    let piece = |index: usize| {
        NamedMesh::in_world_space(&town.network.junctions[index].id, junction_mesh(town, index.into()))
    };
    (0..town.network.junctions.len()).into_par_iter().map(piece).collect()
}

fn junction_mesh(town: &Town, index: JunctionIndex) -> Mesh {
    let surface = town.network.surface(&town.network.junctions[index]);
    let (material, mut mesh) = (Material::Road(surface.paving.clone()), Mesh::default());
    let carriageway: Vec<DVec3> = surface.carriageway.iter().map(|&at| on_plane(town, index, at)).collect();
    mesh.of(&material).polygon(&carriageway, true);
    sidewalk_edges(town, index).for_each(|pairs| add_roadside(&pairs, &material, &mut mesh));
    let lifted = |edges: &[[DVec2; 2]], metres: f64| -> Vec<[DVec3; 2]> {
        edges.iter().map(|pair| pair.map(|at| raised(on_plane(town, index, at), metres))).collect()
    };
    let junction = &town.network.junctions[index];
    // Colour lies under the paint of a crosswalk, and each band a little above the last so that none flickers.
    for (number, edges) in cycle_crossings(&town.network, junction).enumerate() {
        let lift = PAINT_LIFT * (0.3 + 0.05 * (number % 8) as f64);
        mesh.of(&Material::of_strip(StripFinish::CycleLane, &material)).strip(lifted(&edges, lift));
    }
    for island in &junction.islands {
        let top = Material::of_strip(StripFinish::of_island(island), &material);
        mesh.of(&top).strip(lifted(island, KERB_HEIGHT));
        add_sides(&lifted(island, 0.0), KERB_HEIGHT, [0.0; 2], mesh.of(&Material::SIDEWALK));
    }
    texture_paving(town, &mut mesh);
    mesh
}

/// The outer edge and the kerb of the sidewalk after each arm, point for point.
pub(super) fn sidewalk_edges(town: &Town, index: JunctionIndex) -> impl Iterator<Item = Vec<[DVec3; 2]>> {
    let lift = move |CornerSidewalk { outer, kerb }: &CornerSidewalk| {
        outer
            .iter()
            .zip(kerb)
            .map(|(&outer, &kerb)| [outer, kerb].map(|at| on_plane(town, index, at)))
            .collect()
    };
    town.network.surface(&town.network.junctions[index]).sidewalks.iter().map(lift)
}

/// Lifts a point to the height of a junction's plane.
pub(super) fn on_plane(town: &Town, index: JunctionIndex, at: DVec2) -> DVec3 {
    at.extend(town.profile.junction_height(index, at))
}
