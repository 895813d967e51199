//! One file for each format, and publishing to disk.

mod catalogue;
mod engine;
mod geojson;
mod gltf;
mod heights;
mod json;
mod manifest;
pub mod markings;
pub mod mesh;
mod network;
mod objects;
mod opendrive;
pub mod preview;
mod publish;
pub mod raster;
mod report;
mod request;
pub mod rows;
mod schema;
mod stream;
mod subject;
mod sumo;
mod xml;

pub(crate) use catalogue::is_known;
pub use publish::{Published, Publisher, REJECTED, publish};
pub use report::Report;
pub use request::Request;
pub use schema::schemas;
