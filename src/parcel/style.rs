//! The styles of lots and buildings, which are read once from `presets/styles/`. Those files describe each field.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::recipe::{Colour, RoofKind};

pub(super) static STYLES: LazyLock<LotStyles> =
    LazyLock::new(|| parse(include_str!("../../presets/styles/lots.toml")));
static FORMS: LazyLock<BTreeMap<String, BuiltForm>> =
    LazyLock::new(|| parse(include_str!("../../presets/styles/forms.toml")));
pub(super) static USES: LazyLock<LandUses> =
    LazyLock::new(|| parse(include_str!("../../presets/styles/uses.toml")));

fn parse<T: DeserializeOwned>(text: &str) -> T {
    toml::from_str(text).expect("the built-in styles are valid")
}

/// A closed range of values.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(super) struct MinMax {
    pub min: f64,
    pub max: f64,
}

impl MinMax {
    /// The value this share of the way from the minimum to the maximum.
    pub fn lerp(self, share: f64) -> f64 {
        self.min + (self.max - self.min) * share
    }
}

/// The contents of `lots.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LotStyles {
    /// The name of the style of lots outside any district.
    pub default: String,
    #[serde(rename = "style")]
    pub by_name: BTreeMap<String, LotStyle>,
    pub square: PublicLot,
    pub landmark: Landmark,
    pub park: ParkRules,
}

/// Which form is built at each distance from a centre, and which blocks may be public.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LotStyle {
    #[serde(default)]
    bands: Vec<FormBand>,
    #[serde(deserialize_with = "form_by_name")]
    outer: &'static BuiltForm,
    small: Option<SmallAreaBands>,
    pub max_square_area: f64,
    pub max_park_area: f64,
}

/// A form, and the remoteness up to which it is built.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct FormBand {
    #[serde(deserialize_with = "form_by_name")]
    form: &'static BuiltForm,
    until: f64,
}

/// The bands that replace a style's own in a small area.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct SmallAreaBands {
    below_radius: f64,
    bands: Vec<FormBand>,
}

impl LotStyle {
    /// The form at some remoteness, from 0 at the centre to about 1 at the edge of an area with this radius.
    pub fn form(&self, radius: f64, remoteness: f64) -> &'static BuiltForm {
        let small = self.small.as_ref().filter(|small| radius < small.below_radius);
        let bands = small.map_or(&self.bands, |small| &small.bands);
        bands.iter().find(|band| remoteness < band.until).map_or(self.outer, |band| band.form)
    }
}

fn form_by_name<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<&'static BuiltForm, D::Error> {
    let name = String::deserialize(deserializer)?;
    FORMS.get(&name).ok_or_else(|| serde::de::Error::custom(format!("no form is called `{name}`")))
}

/// One way of building along a street, from `forms.toml`.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BuiltForm {
    pub frontage: MinMax,
    pub depth: MinMax,
    pub max_stretch: f64,
    pub setback: MinMax,
    pub side_gap: f64,
    pub building_width: MinMax,
    pub building_depth: MinMax,
    pub storeys: MinMax,
    pub vacancy: f64,
    pub skew: f64,
    pub uses: Vec<WeightedUse>,
    pub roofs: Vec<RoofKind>,
}

impl BuiltForm {
    /// Whether its buildings stand wall to wall.
    pub fn is_attached(&self) -> bool {
        self.side_gap == 0.0
    }
}

/// A use, and its relative chance of being chosen.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WeightedUse {
    pub name: String,
    pub weight: f64,
}

/// The use and size of a public lot, in metres.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PublicLot {
    #[serde(rename = "use")]
    pub usage: String,
    pub frontage: f64,
    pub depth: f64,
}

/// The public building beside a square.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Landmark {
    pub lot: PublicLot,
    pub footprint: FootprintRequest,
    pub height: f64,
    pub storeys: u8,
    pub roof: RoofKind,
}

/// The size and position that a building has if its lot allows, in metres.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FootprintRequest {
    pub width: f64,
    pub depth: f64,
    pub setback: f64,
    pub side_gap: f64,
}

/// How often a whole block is left as a park.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ParkRules {
    #[serde(rename = "use")]
    pub usage: String,
    pub share: f64,
    pub small_area: f64,
    pub small_share: f64,
}

/// The contents of `uses.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LandUses {
    pub fallback: String,
    #[serde(rename = "use")]
    uses: Vec<LandUse>,
}

/// What a lot is used for, and the type of building that it gets.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct LandUse {
    name: String,
    pub colour: Option<Colour>,
    pub is_open: bool,
    pub is_central: bool,
    pub tree_density: Option<f64>,
    pub storey_height: f64,
    pub max_compact_storeys: Option<u8>,
}

impl LandUse {
    /// The rules of a use that a recipe made up, which also fill in what the file leaves out.
    const OTHER: &Self = &Self {
        name: String::new(),
        colour: None,
        is_open: false,
        is_central: false,
        tree_density: None,
        storey_height: 3.3,
        max_compact_storeys: None,
    };

    /// The rules of the use with that name.
    pub fn named(name: &str) -> &'static Self {
        USES.uses.iter().find(|usage| usage.name == name).unwrap_or(Self::OTHER)
    }
}

#[allow(clippy::derivable_impls, reason = "a derived default would have storeys of no height")]
impl Default for LandUse {
    fn default() -> Self {
        Self { name: String::new(), ..*Self::OTHER }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_styles_name_only_uses_that_exist() {
        let public = [&STYLES.square.usage, &STYLES.landmark.lot.usage, &STYLES.park.usage, &USES.fallback];
        for name in FORMS.values().flat_map(|form| &form.uses).map(|usage| &usage.name).chain(public) {
            assert_eq!(&LandUse::named(name).name, name);
        }
    }
}
