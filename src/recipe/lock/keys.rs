//! The keys of a declaration that decide what it generates.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::base::{DeclarationId, Kind};
use crate::recipe::{District, Lots, Pair, Place, Recipe, Road};

/// The keys that were given, by name. They are only ever compared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct FrozenKeys(BTreeMap<String, Value>);

impl FrozenKeys {
    fn new<const N: usize>(keys: [(&str, Value); N]) -> Self {
        Self(
            keys.into_iter()
                .filter(|(_, value)| !value.is_null())
                .map(|(key, value)| (key.into(), value))
                .collect(),
        )
    }

    /// Those of a district, a routed road or a `town.lots` that the recipe declares.
    pub fn of(owner: &DeclarationId, recipe: &Recipe) -> Self {
        match owner.kind {
            Kind::District => Self::of_district(&recipe.districts[&owner.name]),
            Kind::Lots => Self::of_lots(&recipe.lots[&owner.name]),
            _ => Self::of_route(&recipe.roads[&owner.name]),
        }
    }

    fn of_route(road: &Road) -> Self {
        let place = |place: &Place| match place {
            Place::Point(point) => json!(point.xy.to_array().into_iter().chain(point.z).collect::<Vec<_>>()),
            Place::Junction(name) | Place::Port(name) | Place::District(name) | Place::Road(name) => {
                json!(name)
            }
        };
        Self::new([("path", road.path.iter().map(place).collect())])
    }

    fn of_district(district: &District) -> Self {
        let District { layout, centre, seed, class, block, angle, irregularity, roundabouts, lots, .. } =
            district;
        Self::new([
            ("layout", json!(layout)),
            ("centre", json!(centre.map(|centre| centre.xy))),
            ("seed", json!(seed)),
            ("class", json!(class)),
            ("block", json!(block.map(Pair::get))),
            ("angle", json!(angle)),
            ("irregularity", json!(irregularity)),
            ("roundabouts", json!(roundabouts)),
            ("lots", json!(lots.as_ref().map(Self::of_lots))),
        ])
    }

    fn of_lots(Lots { frontage, depth, setback, uses, storeys, buildings, .. }: &Lots) -> Self {
        Self::new([
            ("frontage", json!(frontage.map(Pair::get))),
            ("depth", json!(depth.map(Pair::get))),
            ("setback", json!(setback)),
            ("uses", json!(uses)),
            ("storeys", json!(storeys.map(Pair::get))),
            ("buildings", json!(buildings)),
        ])
    }

    /// The names of the keys whose values differ.
    pub fn changed<'a>(&'a self, other: &'a Self) -> BTreeSet<&'a str> {
        let names = self.0.keys().chain(other.0.keys());
        names.filter(|name| self.0.get(*name) != other.0.get(*name)).map(String::as_str).collect()
    }
}
