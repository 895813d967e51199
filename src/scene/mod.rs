//! A built town in the forms that exporters, recipes and the viewer share: rows of data, meshes and the map.

pub mod map;
mod markings;
pub mod mesh;
pub mod rows;
mod strips;
#[cfg(test)]
mod tests;
pub mod view;
