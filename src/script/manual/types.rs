//! Reads the JSON Schemas of the recipe's structs and the snapshots' rows as LuaLS types.

use std::collections::BTreeMap;

use serde_json::Value;

/// A key of a table, or an argument.
pub struct FieldDoc {
    pub name: String,
    /// A LuaLS type.
    pub lua_type: String,
    pub is_optional: bool,
    /// Its description, with its range if it has one.
    pub about: String,
}

/// A type with a name of its own.
pub struct TypeDoc {
    pub about: String,
    pub shape: TypeShape,
}

/// What a named type consists of.
pub enum TypeShape {
    Table(Vec<FieldDoc>),
    /// Each allowed string, and what it means.
    Enum(Vec<(String, String)>),
    /// A LuaLS type.
    Alias(String),
}

/// Whether a recipe writes the values or reads them.
#[derive(Clone, Copy, PartialEq)]
pub enum DataFlow {
    Input,
    Output,
}

/// The schemas that one generator collected.
pub struct SchemaSet {
    pub flow: DataFlow,
    pub definitions: serde_json::Map<String, Value>,
}

impl SchemaSet {
    /// Each definition, by its LuaLS name.
    pub fn definitions(&self) -> BTreeMap<String, TypeDoc> {
        let define = |(name, schema): (&String, &Value)| {
            (self.name(name), TypeDoc { about: description(schema), shape: self.shape(schema) })
        };
        self.definitions.iter().map(define).collect()
    }

    pub fn field(&self, name: &str, schema: &Value, is_required: bool) -> FieldDoc {
        let is_optional = !is_required
            || alternatives(schema).iter().any(|alternative| types(alternative).contains(&"null"));
        let range = range(schema).filter(|_| self.flow == DataFlow::Input);
        let about = [description(schema), range.unwrap_or_default()].join(" ").trim().into();
        FieldDoc { name: name.into(), lua_type: self.lua_type(schema), is_optional, about }
    }

    /// Returned tables get the suffix `Row`, so that `RoadRow` does not clash with the keys of `town.road`.
    fn name(&self, definition: &str) -> String {
        let is_row =
            self.flow == DataFlow::Output && self.definitions[definition].get("properties").is_some();
        format!("town.{definition}{}", if is_row { "Row" } else { "" })
    }

    fn shape(&self, schema: &Value) -> TypeShape {
        if let Some(properties) = schema["properties"].as_object() {
            let is_required = |key: &str| items(&schema["required"]).iter().any(|required| required == key);
            return TypeShape::Table(
                properties.iter().map(|(key, it)| self.field(key, it, is_required(key))).collect(),
            );
        }
        let mut words = Vec::new();
        for alternative in alternatives(schema) {
            let listed = items(&alternative["enum"]).iter().map(|word| (word.to_string(), String::new()));
            words
                .extend(listed.chain(
                    alternative.get("const").map(|word| (word.to_string(), description(alternative))),
                ));
        }
        if words.is_empty() { TypeShape::Alias(self.lua_type(schema)) } else { TypeShape::Enum(words) }
    }

    fn lua_type(&self, schema: &Value) -> String {
        let mut lua_types: Vec<String> = alternatives(schema)
            .into_iter()
            .filter_map(|alternative| self.single_lua_type(alternative))
            .collect();
        lua_types.dedup();
        lua_types.join("|")
    }

    fn single_lua_type(&self, schema: &Value) -> Option<String> {
        if let Some(lua) = schema["x-lua"].as_str() {
            return Some(lua.into());
        }
        if let Some((_, definition)) = schema["$ref"].as_str().and_then(|path| path.rsplit_once('/')) {
            return Some(self.name(definition));
        }
        Some(match (types(schema).first().copied(), self.flow) {
            (Some("null"), _) => return None,
            (Some("array"), _) => {
                let mut kinds: Vec<String> =
                    items(&schema["prefixItems"]).iter().map(|item| self.lua_type(item)).collect();
                kinds.dedup();
                let item = if kinds.is_empty() { self.lua_type(&schema["items"]) } else { kinds.join("|") };
                if item.contains('|') { format!("({item})[]") } else { format!("{item}[]") }
            }
            (Some("object"), _) => {
                let named = schema["properties"].as_object().and_then(|keys| keys.values().next());
                format!("table<string, {}>", self.lua_type(named.unwrap_or(&schema["additionalProperties"])))
            }
            // A whole float is accepted as an integer, and a handle as a name.
            (Some("integer"), DataFlow::Input) => "number".into(),
            (Some("string"), DataFlow::Input) => TEXT_TYPE.into(),
            (Some(plain), _) => plain.into(),
            (None, _) => "any".into(),
        })
    }
}

/// The type of any text that a recipe gives.
pub const TEXT_TYPE: &str = "town.Text";

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The alternatives of a union, or the schema itself.
fn alternatives(schema: &Value) -> Vec<&Value> {
    match schema.get("anyOf").or(schema.get("oneOf")) {
        Some(list) => items(list).iter().flat_map(alternatives).collect(),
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
    alternatives(schema).into_iter().find_map(|alternative| {
        let number = items(&alternative["prefixItems"]).first().unwrap_or(alternative);
        let (low, high) = (number["minimum"].as_f64()?, number["maximum"].as_f64()?);
        Some(format!("From {low} to {high}."))
    })
}
