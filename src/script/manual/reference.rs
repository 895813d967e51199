//! The reference page, in Markdown.

use std::collections::BTreeMap;

use super::types::{Definition, Field, Shape, TEXT};
use super::{Entry, Manual, Object};

/// The text of `docs/reference.md`.
pub fn reference() -> String {
    let Manual { town, objects, types } = Manual::new();
    let mut page = Page { types: &types, anchors: BTreeMap::new(), blocks: Vec::new() };
    // The keys of a call are shown under it, and not again among the types.
    for entry in &town.members {
        if let Some((kind, _)) = page.keys_of(entry) {
            page.anchors.entry(kind.into()).or_insert(format!("town{}", entry.name));
        }
    }
    let others: Vec<_> = types.iter().filter(|(name, _)| !page.anchors.contains_key(*name)).collect();
    let named = others.iter().map(|(name, _)| short(name)).chain(objects.iter().map(|object| object.name));
    page.anchors.extend(named.map(|name| (format!("town.{name}"), name.to_lowercase())));

    page.blocks.push(include_str!("introduction.md").trim_end().into());
    let links = town.members.iter().map(|entry| format!("[{0}](#town{0})", entry.name));
    page.blocks.push(format!("## Calls\n\n{}\n\n{}", town.about, links.collect::<Vec<_>>().join(" · ")));
    town.members.iter().for_each(|entry| page.call(entry));
    page.blocks.push("## What the calls return".into());
    objects.iter().for_each(|object| page.object(object));
    page.blocks.push("## Types".into());
    others.into_iter().for_each(|(name, definition)| page.definition(name, definition));
    page.blocks.join("\n\n") + "\n"
}

struct Page<'a> {
    types: &'a BTreeMap<String, Definition>,
    /// Where each type is described.
    anchors: BTreeMap<String, String>,
    blocks: Vec<String>,
}

impl<'a> Page<'a> {
    /// The type and keys of a call that takes one table.
    fn keys_of(&self, entry: &Entry) -> Option<(&'a str, &'a [Field])> {
        let [only] = entry.parameters.as_deref()? else { return None };
        match self.types.get_key_value(&only.kind)? {
            (kind, Definition { shape: Shape::Table(keys), .. }) => Some((kind, keys)),
            _ => None,
        }
    }

    fn call(&mut self, entry: &Entry) {
        let mut heading =
            format!("### town.{}\n\n`town.{0}({})`: {}", entry.name, entry.argument_list(), entry.about);
        if !entry.returns.is_empty() {
            heading += &format!(" Result: {}.", self.linked(entry.returns));
        }
        self.blocks.push(heading);
        match self.keys_of(entry) {
            Some((_, keys)) => self.fields("Key", keys),
            None => self.fields("Argument", entry.parameters.as_deref().unwrap_or_default()),
        }
    }

    fn object(&mut self, object: &Object) {
        self.blocks.push(format!("### {}\n\n{}", object.name, object.about));
        let rows = object.members.iter().map(|entry| {
            let (form, takes) = match &entry.parameters {
                None => (format!("`.{}`", entry.name), Vec::new()),
                Some(parameters) => (
                    format!("`:{}({})`", entry.name, entry.argument_list()),
                    parameters
                        .iter()
                        .map(|it| self.linked(&it.kind) + if it.is_optional { "?" } else { "" })
                        .collect(),
                ),
            };
            vec![form, takes.join(", "), self.linked(entry.returns), entry.about.clone()]
        });
        self.table(&["Member", "Takes", "Gives", "Meaning"], rows.collect());
    }

    fn definition(&mut self, name: &str, Definition { about, shape }: &Definition) {
        self.blocks.push(format!("### {}\n\n{about}", short(name)));
        match shape {
            Shape::Alias(_) if name == TEXT => {}
            Shape::Alias(kind) => self.blocks.push(format!("Type: {}.", self.linked(kind))),
            Shape::Table(fields) => self.fields("Key", fields),
            Shape::Words(words) if words.iter().all(|(_, meaning)| meaning.is_empty()) => {
                let words: Vec<_> = words.iter().map(|(word, _)| format!("`{word}`")).collect();
                self.blocks.push(format!("One of {}.", words.join(", ")));
            }
            Shape::Words(words) => {
                let rows = words.iter().map(|(word, meaning)| vec![format!("`{word}`"), meaning.clone()]);
                self.table(&["Value", "Meaning"], rows.collect());
            }
        }
    }

    fn fields(&mut self, title: &str, fields: &[Field]) {
        let rows = fields.iter().map(|field| {
            let name = format!("`{}`{}", field.name, if field.is_optional { "?" } else { "" });
            vec![name, self.linked(&field.kind), field.about.clone()]
        });
        self.table(&[title, "Type", "Meaning"], rows.collect());
    }

    fn table(&mut self, titles: &[&str], rows: Vec<Vec<String>>) {
        if rows.is_empty() {
            return;
        }
        let mut lines =
            vec![format!("| {} |", titles.join(" | ")), format!("|{}", "---|".repeat(titles.len()))];
        for row in rows {
            let cells: Vec<_> = row.iter().map(|cell| cell.replace('|', "\\|")).collect();
            lines.push(format!("| {} |", cells.join(" | ")));
        }
        self.blocks.push(lines.join("\n"));
    }

    /// A LuaLS type as Markdown, with a link on each named type.
    fn linked(&self, kind: &str) -> String {
        let is_word = |character: char| character.is_alphanumeric() || character == '.';
        let parts = kind.split_inclusive(|character| !is_word(character)).map(|part| {
            let word = part.trim_end_matches(|character| !is_word(character));
            let mark = match &part[word.len()..] {
                "|" => " or ",
                "<" => "&lt;",
                "[" => "\\[",
                other => other,
            };
            match self.anchors.get(word) {
                Some(anchor) => format!("[{}](#{anchor}){mark}", short(word)),
                None => format!("{word}{mark}"),
            }
        });
        parts.collect()
    }
}

fn short(name: &str) -> &str {
    name.trim_start_matches("town.")
}
