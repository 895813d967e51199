//! Reads the values that may be written in several ways. Serde's untagged enums would read them too, but
//! could not say what is wrong with a bad one.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{EnumAccess, Error, IntoDeserializer, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{ArmChoice, JunctionRef, LaneKind, Pair, Place, Pockets, Point, Strip};
use crate::base::Name;

/// Reads a `T` from whichever of its forms comes.
struct ShorthandVisitor<T>(PhantomData<T>);

macro_rules! read_by_form {
    ($($type:ty $(where $inner:ident)?),*) => {$(
        impl<'de, $($inner: Deserialize<'de>)?> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(ShorthandVisitor::<Self>(PhantomData))
            }
        }
    )*};
}
read_by_form!(Point, Place, JunctionRef, Strip, ArmChoice, Pockets, Pair<T> where T, KeysOrFlag<T> where T);

/// A handle arrives as an enum: the call that made it, and its name.
fn handle<'de, A: EnumAccess<'de>>(handle: A) -> Result<(String, Name), A::Error> {
    let (call, name) = handle.variant()?;
    Ok((call, name.newtype_variant()?))
}

fn point<'de, A: SeqAccess<'de>>(numbers: A) -> Result<Point, A::Error> {
    Point::try_from(Vec::deserialize(SeqAccessDeserializer::new(numbers))?).map_err(Error::custom)
}

impl<'de> Visitor<'de> for ShorthandVisitor<Point> {
    type Value = Point;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a point such as { 100, 200 }")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, numbers: A) -> Result<Point, A::Error> {
        point(numbers)
    }
}

impl<'de> Visitor<'de> for ShorthandVisitor<Place> {
    type Value = Place;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a point such as { 100, 200 }, a junction, a port, a district or a road")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, numbers: A) -> Result<Place, A::Error> {
        point(numbers).map(Place::Point)
    }

    /// What a bare name stands for is resolved by [`Recipe::link_places`](super::Recipe::link_places).
    fn visit_str<E: Error>(self, name: &str) -> Result<Place, E> {
        Ok(Place::Junction(name.into()))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, value: A) -> Result<Place, A::Error> {
        let (call, name) = handle(value)?;
        match &*call {
            "junction" => Ok(Place::Junction(name)),
            "port" => Ok(Place::Port(name)),
            "district" => Ok(Place::District(name)),
            "road" => Ok(Place::Road(name)),
            "stamp" => Err(Error::custom(format!("stamp `{name}` is no place; use one of its `ports`"))),
            _ => Err(Error::custom(format!(
                "{call} `{name}` is no place; use a point, a junction, a port, a district or a road"
            ))),
        }
    }
}

impl<'de> Visitor<'de> for ShorthandVisitor<JunctionRef> {
    type Value = JunctionRef;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a junction, its id, or a point in it")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, numbers: A) -> Result<JunctionRef, A::Error> {
        point(numbers).map(JunctionRef::Point)
    }

    fn visit_str<E: Error>(self, id: &str) -> Result<JunctionRef, E> {
        Ok(JunctionRef::Id(id.into()))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, value: A) -> Result<JunctionRef, A::Error> {
        match handle(value)? {
            (call, name) if call == "junction" => Ok(JunctionRef::Id(name)),
            (call, name) => Err(Error::custom(format!(
                "{call} `{name}` is no junction; use a junction's id or a point in it"
            ))),
        }
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for ShorthandVisitor<Pair<T>> {
    type Value = Pair<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, or a list of two")
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Pair<T>, E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Pair<T>, E> {
        T::deserialize(number.into_deserializer()).map(Pair::Both)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, numbers: A) -> Result<Pair<T>, A::Error> {
        match <[T; 2]>::try_from(Vec::deserialize(SeqAccessDeserializer::new(numbers))?) {
            Ok([first, second]) => Ok(Pair::Each(first, second)),
            Err(numbers) => Err(Error::invalid_length(numbers.len(), &self)),
        }
    }

    /// The manual's `{ min, max }` and `{ w, h }` can as well be read as keys.
    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<Pair<T>, A::Error> {
        let mut keys = BTreeMap::<String, T>::deserialize(MapAccessDeserializer::new(keys))?;
        let [first, second] = if keys.contains_key("w") { ["w", "h"] } else { ["min", "max"] };
        match (keys.remove(first), keys.remove(second)) {
            (Some(first), Some(second)) if keys.is_empty() => Ok(Pair::Each(first, second)),
            _ => Err(Error::invalid_type(serde::de::Unexpected::Map, &self)),
        }
    }
}

impl<'de> Visitor<'de> for ShorthandVisitor<Strip> {
    type Value = Strip;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a strip such as \"drive\" or { \"sidewalk\", 3 }")
    }

    fn visit_str<E: Error>(self, kind: &str) -> Result<Strip, E> {
        LaneKind::deserialize(kind.into_deserializer()).map(Strip::Usual)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Strip, A::Error> {
        let length = list.size_hint().unwrap_or(0);
        match (list.next_element()?, list.next_element()?) {
            (Some(kind), Some(width)) if length <= 2 => Ok(Strip::Sized(kind, width)),
            (Some(kind), None) => Ok(Strip::Usual(kind)),
            _ => Err(Error::invalid_length(length, &self)),
        }
    }
}

impl<'de> Visitor<'de> for ShorthandVisitor<ArmChoice> {
    type Value = ArmChoice;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("true, false, or a list of roads and arms")
    }

    fn visit_bool<E: Error>(self, every: bool) -> Result<ArmChoice, E> {
        Ok(ArmChoice::Every(every))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, arms: A) -> Result<ArmChoice, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(arms)).map(ArmChoice::Listed)
    }
}

impl<'de> Visitor<'de> for ShorthandVisitor<Pockets> {
    type Value = Pockets;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("true, false, or lengths by road or arm, such as { high = 40 }")
    }

    fn visit_bool<E: Error>(self, every: bool) -> Result<Pockets, E> {
        Ok(Pockets::Every(every))
    }

    fn visit_map<A: MapAccess<'de>>(self, arms: A) -> Result<Pockets, A::Error> {
        BTreeMap::deserialize(MapAccessDeserializer::new(arms)).map(Pockets::Listed)
    }

    /// Lua cannot tell an empty list from an empty table of keys.
    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Pockets, A::Error> {
        match list.size_hint() {
            Some(0) => Ok(Pockets::default()),
            _ => Err(Error::invalid_type(serde::de::Unexpected::Seq, &self)),
        }
    }
}

/// A table of keys, true for their defaults, or false for nothing.
#[derive(JsonSchema)]
#[schemars(untagged, inline)]
pub(super) enum KeysOrFlag<T> {
    Keys(T),
    Flag(bool),
}

/// Reads a [`KeysOrFlag`] into an option.
pub(super) fn keys_or_flag<'de, T: Deserialize<'de> + Default, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    Ok(match KeysOrFlag::deserialize(deserializer)? {
        KeysOrFlag::Keys(keys) => Some(keys),
        KeysOrFlag::Flag(wanted) => wanted.then(T::default),
    })
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for ShorthandVisitor<KeysOrFlag<T>> {
    type Value = KeysOrFlag<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table of keys, true or false")
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<Self::Value, E> {
        Ok(KeysOrFlag::Flag(flag))
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(keys)).map(KeysOrFlag::Keys)
    }

    /// Lua cannot tell an empty list from an empty table of keys.
    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        match list.size_hint() {
            Some(0) => Ok(KeysOrFlag::Flag(true)),
            _ => Err(Error::invalid_type(serde::de::Unexpected::Seq, &self)),
        }
    }
}
