//! The numbers to type into an engine's import dialog.

use schemars::JsonSchema;
use serde::Serialize;

use super::raster::{self, HeightRange, Window};
use crate::pipeline::Town;
use crate::recipe::Engine;

const CENTIMETRES: f64 = 100.0;
/// Metres from the lowest to the highest value of an Unreal landscape whose Z scale is 100.
const UNREAL_SPAN: f64 = 512.0;
/// Terrain3D has this many regions on each side of its origin.
const GODOT_REGIONS: usize = 16;
/// Its default region size, and its largest.
const GODOT_REGION_SIZES: (usize, usize) = (256, 2048);

/// The numbers for an engine's import dialog.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "engine", rename_all = "snake_case")]
pub(super) enum Import {
    /// For Import Raw in a terrain's settings: 16 bits, Windows byte order, not flipped.
    Unity {
        /// The file to choose.
        file: String,
        /// Samples a side.
        resolution: usize,
        /// Metres along Unity's X, Y and Z.
        terrain_size: [f64; 3],
        /// The terrain's position. A tile adds its origin to X and Z.
        position: [f64; 3],
    },
    /// For Import from File in Landscape mode.
    Unreal {
        /// The file to choose.
        file: String,
        /// Columns and rows of the whole landscape.
        resolution: [usize; 2],
        /// The landscape's scale.
        scale: [f64; 3],
        /// The landscape actor's location in centimetres, which puts the north-west corner at the origin.
        location: [f64; 3],
    },
    /// For the importer of Terrain3D.
    Godot {
        /// The file to choose.
        file: String,
        /// Metres between vertices.
        vertex_spacing: f64,
        /// Vertices along a region.
        region_size: usize,
        /// What heights are multiplied by.
        import_scale: f64,
        /// What is added to heights.
        height_offset: f64,
        /// The range to give if `height.r16` is imported instead.
        r16_range: [f64; 2],
        /// The size to give with it.
        r16_size: [usize; 2],
    },
}

impl Import {
    pub fn of(town: &Town, range: HeightRange) -> Option<Self> {
        let (engine, lattice) = (town.recipe.world.engine?, town.land.lattice());
        let first_tile = raster::tiles(town).into_iter().next();
        let file = |whole: &str| first_tile.as_ref().map_or_else(|| whole.into(), |tile| tile.path(whole));
        Some(match engine {
            Engine::Unity => {
                let resolution =
                    first_tile.as_ref().map_or(Window::whole(lattice), |tile| tile.window).columns;
                let side = (resolution - 1) as f64 * lattice.cell;
                // Unity divides a sample by 65536, where the file divides it by 65535.
                let terrain_size = [side, range.step() * 65536.0, side];
                Self::Unity {
                    file: file("height.r16"),
                    resolution,
                    terrain_size,
                    position: [0.0, range.min, 0.0],
                }
            }
            Engine::Unreal => Self::Unreal {
                file: file("height.png"),
                resolution: [lattice.columns, lattice.rows],
                scale: [lattice.cell, lattice.cell, (range.max - range.min) / UNREAL_SPAN]
                    .map(|m| m * CENTIMETRES),
                location: [0.0, 0.0, range.min.midpoint(range.max) * CENTIMETRES],
            },
            Engine::Godot => {
                let least = lattice.columns.max(lattice.rows).div_ceil(GODOT_REGIONS).next_power_of_two();
                Self::Godot {
                    file: "height.exr".into(),
                    vertex_spacing: lattice.cell,
                    region_size: least.clamp(GODOT_REGION_SIZES.0, GODOT_REGION_SIZES.1),
                    import_scale: 1.0,
                    height_offset: 0.0,
                    r16_range: [range.min, range.max],
                    r16_size: [lattice.columns, lattice.rows],
                }
            }
        })
    }

    /// Where the dialog is, and each of its fields with its value.
    pub fn dialog(&self) -> (&'static str, Vec<(&'static str, String)>) {
        let xyz = |[x, y, z]: &[f64; 3]| format!("X {x}, Y {y}, Z {z}");
        match self {
            Self::Unity { file, resolution, terrain_size, position } => (
                "Unity: Terrain Settings, Import Raw",
                vec![
                    ("File", file.clone()),
                    ("Depth", "Bit 16".into()),
                    ("Resolution", resolution.to_string()),
                    ("Byte Order", "Windows".into()),
                    ("Flip Vertically", "off".into()),
                    ("Terrain Size", xyz(terrain_size)),
                    ("Position, afterwards", xyz(position)),
                ],
            ),
            Self::Unreal { file, resolution: [columns, rows], scale, location } => (
                "Unreal: Landscape mode, Import from File",
                vec![
                    ("Heightmap File", file.clone()),
                    ("Flip Y Axis", "off".into()),
                    ("Overall Resolution", format!("{columns} by {rows}")),
                    ("Scale", xyz(scale)),
                    ("Location of the actor, afterwards", xyz(location)),
                ],
            ),
            Self::Godot { file, vertex_spacing, region_size, import_scale, height_offset, .. } => (
                "Godot: the Terrain3D importer",
                vec![
                    ("Height File Name", file.clone()),
                    ("Vertex Spacing", vertex_spacing.to_string()),
                    ("Region Size", region_size.to_string()),
                    ("Import Scale", import_scale.to_string()),
                    ("Height Offset", height_offset.to_string()),
                ],
            ),
        }
    }
}
