//! The JSON Schemas, made from the types that are written.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use super::json;
use super::manifest::Manifest;
use super::network::NetworkFile;
use super::objects::ObjectsFile;
use super::report::Report;

/// The name and text of each JSON file's schema.
pub fn schemas() -> [(&'static str, String); 4] {
    [
        ("manifest.schema.json", schema::<Manifest>()),
        ("network.schema.json", schema::<NetworkFile>()),
        ("objects.schema.json", schema::<ObjectsFile>()),
        ("report.schema.json", schema::<Report>()),
    ]
}

fn schema<T: JsonSchema>() -> String {
    json::pretty(&SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<T>())
}
