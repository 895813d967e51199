//! What was wrong with a value, and under which key.

use std::fmt::{self, Display, Write};

use serde::de::{Expected, Unexpected};

use crate::base::text::did_you_mean;
use crate::base::{Failure, Name};

/// One step into a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Key(Name),
    /// A position in a list, from 0.
    Index(usize),
}

/// A value that could not be read.
#[derive(Debug)]
pub struct Misread {
    failure: Box<Failure>,
    /// The way to the value, innermost step first.
    path: Vec<Step>,
}

impl Misread {
    pub fn wrong_type(expected: &str, found: &str) -> Self {
        Failure::new(format!("expected {expected}, found {found}")).into()
    }

    /// Notes that the value lay one step further in.
    pub fn under(mut self, step: Step) -> Self {
        self.path.push(step);
        self
    }
}

impl From<Failure> for Misread {
    fn from(failure: Failure) -> Self {
        Self { failure: Box::new(failure), path: Vec::new() }
    }
}

impl From<Misread> for Failure {
    fn from(Misread { failure, path }: Misread) -> Self {
        let mut place = String::new();
        for step in path.iter().rev() {
            // Writing to a string cannot fail.
            let _ = match step {
                Step::Key(key) if place.is_empty() => write!(place, "{key}"),
                Step::Key(key) => write!(place, ".{key}"),
                Step::Index(index) => write!(place, "[{}]", index + 1),
            };
        }
        if place.is_empty() { *failure } else { failure.during(format_args!("`{place}`")) }
    }
}

impl Display for Misread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.failure.fmt(f)
    }
}

impl std::error::Error for Misread {}

impl serde::de::Error for Misread {
    /// Serde passes a [`Failure`] on as its text, in which the hint follows a semicolon.
    fn custom<T: Display>(text: T) -> Self {
        let text = text.to_string();
        match text.rsplit_once("; ") {
            Some((message, hint)) => Failure::new(message).hint(hint).into(),
            None => Failure::new(text).into(),
        }
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Bool(flag) => flag.to_string(),
            Unexpected::Signed(number) => format!("the number {number}"),
            Unexpected::Float(number) => format!("the number {number:?}"),
            Unexpected::Str(text) => format!("the text {text:?}"),
            Unexpected::Seq => "a list".into(),
            Unexpected::Map => "a table of keys".into(),
            Unexpected::Enum => {
                let failure = Failure::from(Self::wrong_type(&expected.to_string(), "a handle"));
                return failure.hint("where a point is wanted, use the handle's `.at`").into();
            }
            Unexpected::Unit => "nothing".into(),
            other => other.to_string(),
        };
        Self::wrong_type(&expected.to_string(), &found)
    }

    fn invalid_value(found: Unexpected<'_>, _: &dyn Expected) -> Self {
        Failure::new(format!("{found} is out of range")).into()
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Self::wrong_type(&expected.to_string(), &format!("a list of {length}"))
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        Failure::new(format!("unknown value `{word}`")).hint(did_you_mean(word, known.iter().copied())).into()
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Failure::new(format!("unknown key `{key}`")).hint(did_you_mean(key, known.iter().copied())).into()
    }

    fn missing_field(key: &'static str) -> Self {
        Failure::new(format!("the key `{key}` is missing")).into()
    }
}
