//! The editor stubs and the reference page, both made from the definitions that the binding uses.

// The page is a file in the repository, which a test keeps current.
#[cfg(test)]
mod reference;
mod stubs;
mod types;

use std::collections::BTreeMap;

use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;

#[cfg(test)]
pub use self::reference::reference;
pub use self::stubs::stubs;
use self::types::{DataFlow, FieldDoc, SchemaSet, TEXT_TYPE, TypeDoc, TypeShape};
use super::api::{self, Signature};
use crate::scene::rows::{
    AreaRow, BuildingRow, IssueRow, JunctionRow, LaneRow, LotRow, RoadRow, Stats, WalkwayRow,
};

/// Everything that a recipe can call or be given.
struct Manual {
    town: ClassDoc,
    /// What the calls of `town` return.
    objects: Vec<ClassDoc>,
    /// By LuaLS name.
    types: BTreeMap<String, TypeDoc>,
}

/// The documentation of `town`, or of a class of objects that its calls return.
struct ClassDoc {
    name: &'static str,
    about: &'static str,
    members: Vec<MemberDoc>,
}

/// The documentation of a call, method or field.
struct MemberDoc {
    name: &'static str,
    about: String,
    /// `None` for a field.
    parameters: Option<Vec<FieldDoc>>,
    returns: &'static str,
}

impl Manual {
    fn new() -> Self {
        let class_signatures = api::class_signatures();
        let mut generator = SchemaGenerator::default();
        for (_, schema_of) in
            class_signatures.iter().flat_map(|it| &it.members).flat_map(|it| it.parameters).flatten()
        {
            schema_of(&mut generator);
        }
        let inputs = SchemaSet { flow: DataFlow::Input, definitions: generator.definitions().clone() };
        let mut types = output_schemas().definitions();
        types.extend(inputs.definitions());
        let about = "Text. Where it names something, that thing's handle does as well.".into();
        types.insert(
            TEXT_TYPE.into(),
            TypeDoc { about, shape: TypeShape::Alias("string|town.Handle".into()) },
        );
        let mut objects = class_signatures.into_iter().map(|class| ClassDoc {
            name: class.name,
            about: class.about,
            members: class
                .members
                .iter()
                .map(|it| MemberDoc::new(it, &inputs, &types, &mut generator))
                .collect(),
        });
        let town = objects.next().expect("`town` comes first");
        Self { town, objects: objects.collect(), types }
    }
}

/// The schemas of the rows that queries return.
fn output_schemas() -> SchemaSet {
    let mut generator = SchemaSettings::default().for_serialize().into_generator();
    generator
        .subschema_for::<(JunctionRow<'_>, RoadRow<'_>, LaneRow<'_>, WalkwayRow<'_>, IssueRow<'_>, Stats)>();
    generator.subschema_for::<(LotRow<'_>, BuildingRow<'_>, AreaRow<'_>)>();
    SchemaSet { flow: DataFlow::Output, definitions: generator.take_definitions(false) }
}

impl MemberDoc {
    fn new(
        signature: &Signature,
        inputs: &SchemaSet,
        types: &BTreeMap<String, TypeDoc>,
        generator: &mut SchemaGenerator,
    ) -> Self {
        let parameters: Option<Vec<FieldDoc>> = signature.parameters.map(|parameters| {
            let fields = parameters
                .iter()
                .map(|(name, schema_of)| inputs.field(name, schema_of(generator).as_value(), true));
            fields.collect()
        });
        let keys = parameters.iter().flatten().find_map(|parameter| types.get(&parameter.lua_type));
        let about = match (signature.about.trim(), keys) {
            ("", Some(keys)) => keys.about.clone(),
            (own, _) => own.into(),
        };
        Self { name: signature.name, about, parameters, returns: signature.returns }
    }

    /// Its arguments, as they stand between the brackets.
    fn argument_list(&self) -> String {
        self.parameters.iter().flatten().map(|parameter| &*parameter.name).collect::<Vec<_>>().join(", ")
    }
}
