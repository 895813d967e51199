//! The declarations of a recipe or of one stamp, while they can still change.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

use super::counts::DeclarationCounts;
use super::stamps::StampSet;
use crate::base::{DeclarationId, Failure, Kind, Name, Result, Source};
use crate::recipe::{Check, Drive, Recipe};
use crate::script::data::{Keys, PlainData};

/// Keys whose value is a table of options. `:set` merges into these tables, and replaces any other value.
const OPTION_TABLES: [&str; 2] = ["vehicle", "params"];

/// The declarations of a recipe or of one stamp.
pub struct Scope {
    /// Distinguishes its handles from those of other scopes.
    pub id: usize,
    /// The side that traffic keeps to in its own coordinates, which a mirror swaps.
    pub drive: Drive,
    /// Everything but the stamps.
    pub recipe: Recipe,
    pub stamps: StampSet,
    /// How much it holds, for the limits.
    pub counts: DeclarationCounts,
    /// The keys as they were given, for `:set` to add to.
    keys: BTreeMap<DeclarationId, PlainData>,
    /// The last number given to an unnamed declaration of each kind.
    unnamed_counts: BTreeMap<Kind, usize>,
}

impl Scope {
    pub fn new(id: usize, drive: Drive) -> Self {
        let (recipe, stamps, counts, keys, unnamed_counts) = Default::default();
        Self { id, drive, recipe, stamps, counts, keys, unnamed_counts }
    }

    pub fn keys(&self, id: &DeclarationId) -> Option<&PlainData> {
        self.keys.get(id)
    }

    /// The identity of a new declaration: its `name`, or the next number.
    pub fn assign_name(&mut self, kind: Kind, keys: &Keys) -> Result<DeclarationId> {
        let name = keys.get("name").map(read_name).transpose()?;
        let Some(name) = name.filter(|_| kind.is_identified_by_name()) else {
            let number = self.unnamed_counts.entry(kind).or_default();
            loop {
                *number += 1;
                let id = kind.named(&format!("{}#{number}", kind.word()).into());
                if !self.keys.contains_key(&id) {
                    return Ok(id);
                }
            }
        };
        let id = kind.named(&name);
        if self.keys.contains_key(&id) {
            let first =
                self.recipe.sources.get(&id).map(|first| format!(", from {first}")).unwrap_or_default();
            return Err(Failure::new(format!("there is already a {} named `{name}`{first}", kind.word()))
                .hint("choose another `name`, or change the first with `:set`"));
        }
        Ok(id)
    }

    /// The keys that a declaration would have after `:set(changes)`.
    pub fn merged_keys(&self, id: &DeclarationId, changes: Keys) -> Result<Keys> {
        let mut keys = self.keys(id).cloned().unwrap_or(PlainData::Nil).into_keys()?;
        // A stamp is placed in one of two ways, and the later one wins.
        if id.kind == Kind::Stamp && changes.contains_key("attach") {
            keys.retain(|key, _| !matches!(&**key, "at" | "rotate"));
        } else if id.kind == Kind::Stamp && changes.contains_key("at") {
            keys.remove("attach");
        }
        if changes.get("preset").is_some_and(|preset| keys.get("preset") != Some(preset)) {
            keys.remove("params");
        }
        for (key, value) in changes {
            match (keys.get_mut(&key).filter(|_| OPTION_TABLES.contains(&&*key)), value) {
                (Some(PlainData::Keys(old)), PlainData::Keys(new)) => old.extend(new),
                (Some(PlainData::Keys(_)), PlainData::List(new)) if new.is_empty() => {}
                (_, value) => drop(keys.insert(key, value)),
            }
        }
        Ok(keys)
    }

    /// Fails if giving a declaration these keys would pass a limit.
    pub fn check_limits(&self, id: &DeclarationId, keys: &PlainData) -> Result<()> {
        match self.keys(id) {
            None => self.counts.check_limits(&DeclarationCounts::one(id.kind, keys)),
            Some(old) => self.counts.check_limits(&DeclarationCounts::values(
                keys.value_count().saturating_sub(old.value_count()),
            )),
        }
    }

    /// Records a declaration's keys and line, or removes them if `keys` is `None`.
    pub fn record(&mut self, id: &DeclarationId, keys: Option<PlainData>, source: Option<Source>) {
        if let Some(old) = self.keys.remove(id) {
            self.counts.subtract(&DeclarationCounts::one(id.kind, &old));
        }
        let Some(keys) = keys else {
            self.recipe.sources.remove(id);
            return;
        };
        self.counts.add(&DeclarationCounts::one(id.kind, &keys));
        self.keys.insert(id.clone(), keys);
        self.recipe.sources.extend(source.map(|source| (id.clone(), source)));
    }

    /// All of it as one recipe, with the stamps in their places.
    pub fn with_stamps(&self) -> Result<Recipe> {
        let mut recipe = self.recipe.clone();
        self.stamps.add_to(&mut recipe).map_err(|failure| failure.located(&recipe.sources))?;
        Ok(recipe)
    }

    /// As [`Self::with_stamps`], with the names in roads' paths resolved.
    pub fn flatten(&self) -> Result<Recipe> {
        let mut recipe = self.with_stamps()?;
        recipe.link_places().map_err(|failure| failure.located(&recipe.sources))?;
        Ok(recipe)
    }
}

/// Reads the value of a `name` key. Selectors and stamps give `:` and `/` a meaning of their own.
pub fn read_name(value: &PlainData) -> Result<Name> {
    let name: Name = value.read().map_err(|error| Failure::from(error).during("`name`"))?;
    if name.is_empty() || name.contains([':', '/']) {
        return Err(
            Failure::new(format!("`name`: {name:?} is no name")).hint("use some text without `:` or `/`")
        );
    }
    Ok(name)
}

/// Reads a named declaration into its map, or removes it if `keys` is `None`.
pub fn store_named<T: DeserializeOwned + Check>(
    map: &mut BTreeMap<Name, T>,
    name: &Name,
    keys: Option<&PlainData>,
) -> Result<()> {
    match keys {
        Some(keys) => drop(map.insert(name.clone(), read_checked(keys)?)),
        None => drop(map.remove(name)),
    }
    Ok(())
}

/// Reads a declaration, and checks that its keys agree with one another.
pub fn read_checked<T: DeserializeOwned + Check>(keys: &PlainData) -> Result<T> {
    let declaration: T = keys.read()?;
    declaration.check()?;
    Ok(declaration)
}
