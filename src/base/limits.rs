//! The most that a recipe may ask for. Each is checked before the memory is taken.

/// Samples in one raster: a little over 16,385 a side.
pub const SAMPLES: usize = 270_000_000;
/// Metres from the origin to any coordinate.
pub const COORDINATE: f64 = 1_000_000.0;
/// Lanes in one direction of one road.
pub const LANES: u8 = 8;
/// Strips on one side of a `section`.
pub const STRIPS: usize = 24;
/// `changes` of one road.
pub const CHANGES: usize = 200;
/// Seconds for one build, script included, unless `--time-limit` says otherwise.
pub const SECONDS: f64 = 120.0;
/// Seeds in one `--seeds` range.
pub const SEEDS: u64 = 1_000_000;
/// Pixels along one side of a picture.
pub const PICTURE_SIDE: i64 = 16_384;
/// Tiles that the rasters are cut into.
pub const TILES: usize = 4096;
/// Places that the scatters may try together: for each, its area over the square of its `spacing`.
pub const PROPS: usize = 20_000_000;
/// Arms of one junction.
pub const ARMS: usize = 32;
/// Forced movements at one junction.
pub const FORCED: usize = 2000;
/// Places where one road crosses another.
pub const CROSSINGS: usize = 500_000;
/// Places where roads meet in any square of 64 m, as in a grid 6.4 m apart.
pub const MEETING_DENSITY: usize = 100;
/// Kilometres of all the roads that are not routed.
pub const ROAD_KILOMETRES: f64 = 20_000.0;
/// Kilometres of all the declared rivers.
pub const RIVER_KILOMETRES: f64 = 2_000.0;
/// Metres of road in any square of 64 m: enough to pave it with the narrowest lanes.
pub const ROAD_DENSITY: f64 = 4096.0;
/// Declarations of one kind, such as roads or junctions, with those inside stamps.
pub const DECLARATIONS: usize = 250_000;
/// Stamps, with those inside other stamps.
pub const STAMPS: usize = 25_000;
/// Points in one path.
pub const PATH_POINTS: usize = 100_000;
/// Corners of one polygon.
pub const POLYGON_CORNERS: usize = 10_000;
/// Presets that stamp presets, one inside another.
pub const PRESET_NESTING: usize = 16;
/// Classes in a chain, each `like` the next.
pub const CLASS_CHAIN: usize = 32;
/// Parameters of one recipe.
pub const PARAMS: usize = 1000;
/// Tables inside one another in the keys of a call.
pub const TABLE_DEPTH: usize = 16;
/// Numbers, texts and tables in all of a recipe's declarations together.
pub const VALUES: usize = 10_000_000;
/// Bytes of a name, or of any other text given to a call.
pub const TEXT_BYTES: usize = 1024;
/// Bytes of a recipe, module or preset.
pub const SOURCE_BYTES: usize = 64 << 20;
/// Bytes of an elevation file or an image.
pub const FILE_BYTES: usize = 2 << 30;
/// Bytes of a zipped or gzipped elevation file, unpacked.
pub const UNPACKED_BYTES: usize = 512 << 20;
/// Bytes of a sidecar of an elevation file.
pub const SIDECAR_BYTES: usize = 64 << 20;
/// Bytes of a coordinate system in WKT.
pub const WKT_BYTES: usize = 32 << 10;
/// Bracketed elements of a coordinate system in WKT, whose parsers recurse.
pub const WKT_ELEMENTS: usize = 200;
/// Bytes that a script's own tables and texts may take.
pub const SCRIPT_MEMORY: usize = 1 << 30;
/// Height samples in the earlier snapshots that a script still holds when it builds again.
pub const HELD_SAMPLES: usize = 70_000_000;
/// Blocks in one district: its area over that of one block.
pub const BLOCKS: f64 = 200_000.0;
/// Metres between the streets of a district.
pub const BLOCK_SIDE: f64 = 10_000.0;
/// Bytes of a lock file.
pub const LOCK_BYTES: usize = 2 << 30;
/// Cells of 16 m by 16 m in a lock file: about 5,000 square kilometres of frozen district.
pub const FROZEN_CELLS: usize = 40_000_000;
/// Kilometres of the streets and routes in a lock file.
pub const FROZEN_KILOMETRES: f64 = 100_000.0;
/// Lots in one town.
pub const LOTS: f64 = 4_000_000.0;
