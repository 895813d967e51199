//! Lets serde read the recipe's structs from [`Data`], with complaints in a recipe author's words.

use std::collections::btree_map;
use std::iter::{self, Enumerate};
use std::slice;

use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde::de::{DeserializeSeed, Error, IntoDeserializer, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::{Data, Misread, Step};
use crate::base::{Failure, Name};

type Result<T> = std::result::Result<T, Misread>;

/// Floats up to here hold every whole number exactly.
const EXACT_WHOLE: f64 = (1u64 << 53) as f64;

macro_rules! forward {
    ($target:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.$target(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for &Data {
    type Error = Misread;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self {
            Data::Nil => visitor.visit_unit(),
            Data::Flag(flag) => visitor.visit_bool(*flag),
            Data::Whole(number) => visitor.visit_i64(*number),
            Data::Number(number) => visitor.visit_f64(*number),
            Data::Text(text) => visitor.visit_str(text),
            Data::List(list) => visitor.visit_seq(Items(list.iter().enumerate())),
            Data::Keys(keys) => visitor.visit_map(Entries { rest: keys.iter(), current: None }),
            Data::Handle(origin) => {
                let entry = iter::once((origin.kind.word(), &*origin.name));
                visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(entry)))
            }
            Data::Function(_) => Err(Misread::invalid_type(Unexpected::Other("a function"), &visitor)),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self {
            Data::Flag(flag) => visitor.visit_bool(*flag),
            _ => Err(self.is_not("true or false")),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match *self {
            Data::Whole(number) => visitor.visit_f64(number as f64),
            Data::Number(number) => visitor.visit_f64(number),
            _ => Err(self.is_not("a number")),
        }
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match *self {
            Data::Whole(number) => visitor.visit_i64(number),
            Data::Number(number) if number.fract() == 0.0 && number.abs() <= EXACT_WHOLE => {
                visitor.visit_i64(number as i64)
            }
            _ => Err(self.is_not("a whole number")),
        }
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match u64::try_from(self.read::<i64>()?) {
            Ok(number) => visitor.visit_u64(number),
            Err(_) => Err(self.is_not("a whole number from 0 up")),
        }
    }

    /// A handle stands for its name.
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self {
            Data::Text(text) => visitor.visit_str(text),
            Data::Handle(origin) => visitor.visit_str(&origin.name),
            _ => Err(self.is_not("text in quotes")),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if matches!(self, Data::Nil) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    /// A unit struct stands for a function, which the host keeps.
    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        if matches!(self, Data::Function(_)) { visitor.visit_unit() } else { Err(self.is_not("a function")) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if matches!(self, Data::List(_)) { self.deserialize_any(visitor) } else { Err(self.is_not("a list")) }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        match self {
            Data::List(list) if list.len() == length => self.deserialize_any(visitor),
            Data::List(list) => Err(Misread::invalid_length(list.len(), &&*format!("a list of {length}"))),
            _ => Err(self.is_not(&format!("a list of {length}"))),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self {
            Data::Keys(_) => self.deserialize_any(visitor),
            Data::List(list) if list.is_empty() => visitor.visit_map(Entries::default()),
            _ => Err(self.is_not("a table of keys")),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, words: &[&str], visitor: V) -> Result<V::Value> {
        match self {
            Data::Text(word) => visitor.visit_enum((**word).into_deserializer()),
            _ => Err(self.is_not(&format!("one of \"{}\"", words.join("\", \"")))),
        }
    }

    forward!(deserialize_i64: deserialize_i8 deserialize_i16 deserialize_i32);
    forward!(deserialize_u64: deserialize_u8 deserialize_u16 deserialize_u32);
    forward!(deserialize_f64: deserialize_f32);
    forward!(deserialize_str: deserialize_string deserialize_identifier);
    forward_to_deserialize_any!(char bytes byte_buf unit tuple_struct ignored_any);
}

struct Items<'a>(Enumerate<slice::Iter<'a, Data>>);

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Misread;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let read =
            |(index, item)| seed.deserialize(item).map_err(|error: Misread| error.under(Step::Index(index)));
        self.0.next().map(read).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

#[derive(Default)]
struct Entries<'a> {
    rest: btree_map::Iter<'a, Name, Data>,
    current: Option<(&'a Name, &'a Data)>,
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Misread;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.current = self.rest.next();
        self.current.map(|(key, _)| seed.deserialize(&Data::Text(key.clone()))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let (key, value) = self.current.ok_or_else(|| Failure::new("a value was read before its key"))?;
        seed.deserialize(value).map_err(|error| error.under(Step::Key(key.clone())))
    }
}
