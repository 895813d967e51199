//! Markdown in which users' text stays text.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write};

/// A name: as code if that cannot be broken out of, and escaped otherwise.
pub(super) struct Code<T>(pub T);

impl<T: Display> Display for Code<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.0.to_string();
        let is_risky = |letter: char| letter.is_control() || "`|<>&\\[".contains(letter);
        if text.trim().is_empty() || text.contains(is_risky) {
            escape(&text, f)
        } else {
            write!(f, "`{text}`")
        }
    }
}

/// A message, which has its names between backticks.
pub(super) struct Prose<'a>(pub &'a str);

impl Display for Prose<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A backtick in a name would pair up the wrong ones.
        if self.0.matches('`').count() % 2 == 1 || self.0.contains("``") {
            return escape(self.0, f);
        }
        let mut parts = self.0.split('`').enumerate();
        parts.try_for_each(|(index, part)| if index % 2 == 0 { escape(part, f) } else { Code(part).fmt(f) })
    }
}

fn escape(text: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    text.chars().try_for_each(|letter| match letter {
        '<' => f.write_str("&lt;"),
        '>' => f.write_str("&gt;"),
        '&' => f.write_str("&amp;"),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => write!(f, "\\{letter}"),
        _ if letter.is_control() => f.write_char(' '),
        _ => f.write_char(letter),
    })
}

/// Starts a table.
pub(super) fn table(out: &mut dyn Write, headings: &[&str]) -> io::Result<()> {
    writeln!(out, "\n| {} |\n|{}", headings.join(" | "), "---|".repeat(headings.len()))
}
