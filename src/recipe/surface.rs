//! `town.surface`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{FileData, Length};
use crate::base::{Failure, Name};

/// Defines how a road surface looks, or changes a built-in one.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Surface {
    /// Its name.
    pub name: Option<Name>,
    /// Up to four colours or image files, the main one first.
    pub packs: Vec<Pack>,
    /// Metres after which an image repeats.
    pub tile: Option<Length>,
    /// A colour that multiplies every pack.
    pub tint: Option<Colour>,
    /// True frays its edges, as gravel does.
    pub unpaved: Option<bool>,
}

/// A colour, as `"#rrggbb"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Colour(pub [u8; 3]);

impl TryFrom<String> for Colour {
    type Error = Failure;

    fn try_from(text: String) -> Result<Self, Failure> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        match digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(u32::to_be_bytes) {
            Some([_, red, green, blue]) => Ok(Self([red, green, blue])),
            None => Err(Failure::new(format!("`{text}` is no colour")).hint("write it as \"#rrggbb\"")),
        }
    }
}

/// A colour as `"#rrggbb"`, or the path of a PNG or JPEG file.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub enum Pack {
    /// A plain colour, which is drawn with procedural grain.
    Colour(Colour),
    /// An image. The script host reads its bytes.
    Image(FileData),
}

impl TryFrom<String> for Pack {
    type Error = Failure;

    fn try_from(text: String) -> Result<Self, Failure> {
        if text.starts_with('#') {
            Colour::try_from(text).map(Self::Colour)
        } else {
            Ok(Self::Image(FileData { name: text, bytes: Default::default() }))
        }
    }
}
