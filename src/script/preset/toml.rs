//! Reads a TOML preset into the same data as the calls of a Lua one.

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::base::text::did_you_mean;
use crate::base::{Failure, Kind, Name, Result, Source};
use crate::script::data::{Keys, PlainData};
use crate::script::encoding;

/// The calls that a TOML preset can make.
const KINDS: [Kind; 16] = [
    Kind::Class,
    Kind::Surface,
    Kind::Junction,
    Kind::Port,
    Kind::Road,
    Kind::Ban,
    Kind::Force,
    Kind::District,
    Kind::Lots,
    Kind::Street,
    Kind::Lot,
    Kind::Building,
    Kind::Area,
    Kind::Scatter,
    Kind::River,
    Kind::Lake,
];

/// One `[[table]]`, which stands for one call.
pub struct TomlCall {
    pub kind: Kind,
    pub keys: Keys,
    /// Its file, unless that is built in.
    file: Option<Arc<str>>,
    line: u32,
    /// The line of each top-level key.
    key_lines: Vec<(Name, u32)>,
}

impl TomlCall {
    /// Its file and line, unless the preset is built in.
    pub fn source(&self) -> Option<Source> {
        Some(Source { file: self.file.clone()?, line: self.line })
    }

    /// Gives a failure the line of the first key that its message names, or else the line of the table.
    pub fn locate_failure(&self, failure: Failure) -> Failure {
        let named = failure.message.split('`').nth(1).and_then(|path| path.split(['.', '[']).next());
        let line =
            self.key_lines.iter().find(|(key, _)| Some(&**key) == named).map_or(self.line, |(_, line)| *line);
        let failure = failure.during(format!("[[{}]]", self.kind.word()));
        match self.source() {
            Some(source) => failure.at(Source { line, ..source }),
            None => failure,
        }
    }
}

/// The tables of a file, in their order.
pub fn parse(file: &str, bytes: &[u8], is_built_in: bool) -> Result<Vec<TomlCall>> {
    encoding::check(file, bytes)?;
    let line_breaks =
        bytes.iter().enumerate().filter(|(_, byte)| **byte == b'\n').map(|(offset, _)| offset).collect();
    let reader = TomlReader { file: file.into(), line_breaks, is_built_in };
    let text = str::from_utf8(bytes).map_err(|error| {
        reader.fail(error.valid_up_to()..0, "the file is not UTF-8").hint("save it as UTF-8")
    })?;
    let document = DeTable::parse(text).map_err(|error| {
        encoding::explain_lookalike(reader.fail(error.span().unwrap_or(0..0), error.message()), bytes)
    })?;
    let mut tables = Vec::new();
    for (header, entries) in document.get_ref() {
        let (word, words) = (&**header.get_ref(), KINDS.map(Kind::word));
        let Some(index) = words.iter().position(|known| known == word) else {
            let hint = did_you_mean(word, words.iter().map(String::as_str));
            return Err(reader.fail(header.span(), format!("unknown table `{word}`")).hint(hint));
        };
        let not_a_list = || {
            reader
                .fail(header.span(), format!("`{word}` is no list of tables"))
                .hint(format!("start each with [[{word}]]"))
        };
        for entry in entries.get_ref().as_array().ok_or_else(not_a_list)? {
            tables.push(reader.table(
                KINDS[index],
                entry.span(),
                entry.get_ref().as_table().ok_or_else(not_a_list)?,
            )?);
        }
    }
    if tables.is_empty() {
        return Err(reader.fail(0..0, "the preset is empty").hint("add a [[road]] and a [[port]]"));
    }
    tables.sort_by_key(|table| table.line);
    Ok(tables)
}

/// Converts parsed TOML to [`PlainData`], and byte offsets to line numbers.
struct TomlReader {
    file: Arc<str>,
    /// The offset of each line break.
    line_breaks: Vec<usize>,
    is_built_in: bool,
}

impl TomlReader {
    fn line(&self, span: Range<usize>) -> u32 {
        self.line_breaks.partition_point(|&offset| offset < span.start) as u32 + 1
    }

    fn fail(&self, span: Range<usize>, message: impl Into<String>) -> Failure {
        Failure::new(message).at(Source { file: self.file.clone(), line: self.line(span) })
    }

    fn table(&self, kind: Kind, span: Range<usize>, table: &DeTable<'_>) -> Result<TomlCall> {
        Ok(TomlCall {
            kind,
            keys: self.keys(table)?,
            file: (!self.is_built_in).then(|| self.file.clone()),
            line: self.line(span),
            key_lines: table
                .keys()
                .map(|key| (Name::from(&**key.get_ref()), self.line(key.span())))
                .collect(),
        })
    }

    fn keys(&self, table: &DeTable<'_>) -> Result<Keys> {
        table.iter().map(|(key, value)| Ok((Name::from(&**key.get_ref()), self.value(value)?))).collect()
    }

    /// The parser bounds the depth of this recursion.
    fn value(&self, value: &Spanned<DeValue<'_>>) -> Result<PlainData> {
        let data = match value.get_ref() {
            DeValue::String(text) => Some(PlainData::Text(Name::from(&**text))),
            DeValue::Boolean(flag) => Some(PlainData::Boolean(*flag)),
            DeValue::Integer(number) => {
                i64::from_str_radix(number.as_str(), number.radix()).ok().map(PlainData::Integer)
            }
            DeValue::Float(number) => {
                number.as_str().parse().ok().filter(|number: &f64| number.is_finite()).map(PlainData::Float)
            }
            DeValue::Array(list) => {
                Some(PlainData::List(list.iter().map(|item| self.value(item)).collect::<Result<_>>()?))
            }
            DeValue::Table(table) => Some(PlainData::Keys(self.keys(table)?)),
            DeValue::Datetime(_) => None,
        };
        data.ok_or_else(|| self.fail(value.span(), "this is not a usable number"))
    }
}
