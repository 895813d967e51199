//! Annotations for the Lua language server.

use super::types::{Definition, Field, Shape};
use super::{Entry, Manual, Object};

/// The file that gives editors completion, checks and hover docs for recipes.
pub fn stubs() -> String {
    let Manual { town, objects, types } = Manual::new();
    let mut blocks =
        vec!["---@meta\n-- Written by `townwright new`, for editors. It is never run.".to_owned()];
    blocks.extend(object(&town, "town", "town", '.'));
    for it in &objects {
        blocks.extend(object(it, &format!("town.{}", it.name), &format!("local {}", it.name), ':'));
    }
    blocks.extend(types.iter().map(|(name, it)| definition(name, it)));
    blocks.join("\n\n") + "\n"
}

fn object(object: &Object, class: &str, variable: &str, separator: char) -> Vec<String> {
    let (functions, fields): (Vec<_>, Vec<_>) = object.members.iter().partition(|it| it.parameters.is_some());
    let mut head = vec![format!("---{}", object.about), format!("---@class {class}")];
    head.extend(
        fields.iter().map(|field| format!("---@field {} {} {}", field.name, field.returns, field.about)),
    );
    head.push(format!("{variable} = {{}}"));
    let functions = functions.into_iter().map(|entry| function(entry, object.name, separator));
    [head.join("\n")].into_iter().chain(functions).collect()
}

fn function(entry: &Entry, owner: &str, separator: char) -> String {
    let mut lines = vec![format!("---{}", entry.about)];
    lines.extend(entry.parameters.iter().flatten().map(|parameter| annotation("param", parameter)));
    lines.extend((!entry.returns.is_empty()).then(|| format!("---@return {}", entry.returns)));
    lines.push(format!("function {owner}{separator}{}({}) end", entry.name, entry.argument_list()));
    lines.join("\n")
}

fn annotation(tag: &str, Field { name, kind, is_optional, about }: &Field) -> String {
    // A keyword such as `end` has to be quoted, and a function type closed before the comment.
    let name = if name == "end" { "[\"end\"]" } else { name };
    let kind = if kind.starts_with("fun(") { &format!("({kind})") } else { kind };
    format!("---@{tag} {name}{} {kind} {about}", if *is_optional { "?" } else { "" }).trim_end().into()
}

fn definition(name: &str, Definition { about, shape }: &Definition) -> String {
    let mut lines = vec![format!("---{about}")];
    match shape {
        Shape::Alias(kind) => lines.push(format!("---@alias {name} {kind}")),
        Shape::Table(fields) => {
            lines.push(format!("---@class (exact) {name}"));
            lines.extend(fields.iter().map(|field| annotation("field", field)));
        }
        Shape::Words(words) => {
            lines.push(format!("---@alias {name}"));
            lines.extend(words.iter().map(|(word, meaning)| match &**meaning {
                "" => format!("---| {word}"),
                _ => format!("---| {word} # {meaning}"),
            }));
        }
    }
    lines.join("\n")
}
