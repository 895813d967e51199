//! Reads the JSON Schemas of the recipe's structs and the snapshots' rows as LuaLS types.

use std::collections::BTreeMap;

use serde_json::Value;

/// A key of a table, or an argument.
pub struct Field {
    pub name: String,
    /// A LuaLS type.
    pub kind: String,
    pub is_optional: bool,
    /// What it is, with its range if it has one.
    pub about: String,
}

/// A type with a name of its own.
pub struct Definition {
    pub about: String,
    pub shape: Shape,
}

pub enum Shape {
    Table(Vec<Field>),
    /// Each word, and what it means.
    Words(Vec<(String, String)>),
    /// A LuaLS type.
    Alias(String),
}

/// Whether a recipe writes the values or reads them.
#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Given,
    Returned,
}

/// The schemas that one generator collected.
pub struct Schemas {
    pub flow: Flow,
    pub definitions: serde_json::Map<String, Value>,
}

impl Schemas {
    /// Each definition, by its LuaLS name.
    pub fn definitions(&self) -> BTreeMap<String, Definition> {
        let define = |(name, schema): (&String, &Value)| {
            (self.name(name), Definition { about: description(schema), shape: self.shape(schema) })
        };
        self.definitions.iter().map(define).collect()
    }

    pub fn field(&self, name: &str, schema: &Value, is_required: bool) -> Field {
        let is_optional =
            !is_required || choices(schema).iter().any(|choice| types(choice).contains(&"null"));
        let range = range(schema).filter(|_| self.flow == Flow::Given);
        let about = [description(schema), range.unwrap_or_default()].join(" ").trim().into();
        Field { name: name.into(), kind: self.kind(schema), is_optional, about }
    }

    /// A row is named apart from the call that declares such a thing.
    fn name(&self, definition: &str) -> String {
        let is_row = self.flow == Flow::Returned && self.definitions[definition].get("properties").is_some();
        format!("town.{definition}{}", if is_row { "Row" } else { "" })
    }

    fn shape(&self, schema: &Value) -> Shape {
        if let Some(properties) = schema["properties"].as_object() {
            let is_required = |key: &str| items(&schema["required"]).iter().any(|required| required == key);
            return Shape::Table(
                properties.iter().map(|(key, it)| self.field(key, it, is_required(key))).collect(),
            );
        }
        let mut words = Vec::new();
        for choice in choices(schema) {
            let listed = items(&choice["enum"]).iter().map(|word| (word.to_string(), String::new()));
            words.extend(
                listed.chain(choice.get("const").map(|word| (word.to_string(), description(choice)))),
            );
        }
        if words.is_empty() { Shape::Alias(self.kind(schema)) } else { Shape::Words(words) }
    }

    fn kind(&self, schema: &Value) -> String {
        let mut kinds: Vec<String> =
            choices(schema).into_iter().filter_map(|choice| self.one_kind(choice)).collect();
        kinds.dedup();
        kinds.join("|")
    }

    fn one_kind(&self, schema: &Value) -> Option<String> {
        if let Some(lua) = schema["x-lua"].as_str() {
            return Some(lua.into());
        }
        if let Some((_, definition)) = schema["$ref"].as_str().and_then(|path| path.rsplit_once('/')) {
            return Some(self.name(definition));
        }
        Some(match (types(schema).first().copied(), self.flow) {
            (Some("null"), _) => return None,
            (Some("array"), _) => {
                let item = self.kind(items(&schema["prefixItems"]).first().unwrap_or(&schema["items"]));
                if item.contains('|') { format!("({item})[]") } else { format!("{item}[]") }
            }
            (Some("object"), _) => {
                let named = schema["properties"].as_object().and_then(|keys| keys.values().next());
                format!("table<string, {}>", self.kind(named.unwrap_or(&schema["additionalProperties"])))
            }
            // A whole float does for an integer, and a handle for its name.
            (Some("integer"), Flow::Given) => "number".into(),
            (Some("string"), Flow::Given) => TEXT.into(),
            (Some(plain), _) => plain.into(),
            (None, _) => "any".into(),
        })
    }
}

/// The type of any text that a recipe gives.
pub const TEXT: &str = "town.Text";

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The alternatives of a union, or the schema itself.
fn choices(schema: &Value) -> Vec<&Value> {
    match schema.get("anyOf").or(schema.get("oneOf")) {
        Some(list) => items(list).iter().flat_map(choices).collect(),
        None => vec![schema],
    }
}

fn types(schema: &Value) -> Vec<&str> {
    items(&schema["type"]).iter().chain([&schema["type"]]).filter_map(Value::as_str).collect()
}

fn description(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn range(schema: &Value) -> Option<String> {
    choices(schema).into_iter().find_map(|choice| {
        let number = items(&choice["prefixItems"]).first().unwrap_or(choice);
        let (low, high) = (number["minimum"].as_f64()?, number["maximum"].as_f64()?);
        Some(format!("From {low} to {high}."))
    })
}
