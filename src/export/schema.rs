//! Keeps the JSON Schemas in `schemas/` in step with the types that are written.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use super::json;
use super::manifest::Manifest;
use super::network::NetworkFile;
use super::objects::ObjectsFile;
use super::report::Report;
use crate::recipe::lock::LockEntry;
use crate::support::assert_current;

fn assert_schema_is_current<T: JsonSchema>(name: &str) {
    let schema = SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<T>();
    assert_current(&format!("schemas/{name}.schema.json"), &json::pretty(&schema));
}

#[test]
fn the_schemas_are_current() {
    assert_schema_is_current::<LockEntry>("lock");
    assert_schema_is_current::<Manifest>("manifest");
    assert_schema_is_current::<NetworkFile>("network");
    assert_schema_is_current::<ObjectsFile>("objects");
    assert_schema_is_current::<Report>("report");
}
