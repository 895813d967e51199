//! The most that a recipe may ask for. Each is checked before the memory is taken.

/// Samples in one raster: a little over 16,385 a side.
pub const SAMPLES: usize = 270_000_000;
/// Metres from the origin to any coordinate.
pub const COORDINATE: f64 = 1_000_000.0;
/// Lanes in one direction of one road.
pub const LANES: u8 = 8;
/// Seconds for one build, script included, unless `--time-limit` says otherwise.
pub const SECONDS: f64 = 120.0;
/// Seeds in one `--seeds` range.
pub const SEEDS: u64 = 1_000_000;
/// Pixels along one side of a picture.
pub const PICTURE_SIDE: i64 = 16_384;
/// Tiles that the rasters are cut into.
pub const TILES: usize = 4096;
/// Places that one `town.scatter` may try: its area over the square of its `spacing`.
pub const PROPS: usize = 20_000_000;
/// Arms of one junction.
pub const ARMS: usize = 32;
