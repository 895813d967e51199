//! The materials of road surfaces: what a recipe declares, completed from the built-in ones.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::LazyLock;

use image::{DynamicImage, ImageFormat, RgbImage};
use serde::Deserialize;

use crate::bake::Network;
use crate::base::text::did_you_mean;
use crate::base::{Failure, Kind, Name, Result};
use crate::recipe::{Colour, Length, Pack, Recipe, Surface};

/// The surface that gives a new one the keys that it leaves out.
const DEFAULT_SURFACE: &str = "asphalt";
const WHITE: Colour = Colour([255; 3]);

/// The material of a road surface, with a value for every key.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct SurfaceMaterial {
    /// The four texture packs, the main one first.
    pub packs: [Pack; 4],
    /// Metres after which an image repeats.
    pub tile: f64,
    /// Multiplies every pack.
    #[serde(default = "white")]
    pub tint: Colour,
    /// Whether its edge frays, as gravel does.
    pub unpaved: bool,
    /// The average colour of each image, by its file's name.
    #[serde(skip)]
    averages: BTreeMap<String, Colour>,
}

impl SurfaceMaterial {
    /// The colour of each pack from afar, before the tint.
    pub fn colours(&self) -> [Colour; 4] {
        self.packs.each_ref().map(|pack| match pack {
            Pack::Colour(colour) => *colour,
            Pack::Image(file) => self.averages.get(&file.name).copied().unwrap_or(WHITE),
        })
    }
}

fn white() -> Colour {
    WHITE
}

static BUILT_IN: LazyLock<BTreeMap<Name, SurfaceMaterial>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../presets/data/surfaces.toml")).expect("the built-in surfaces are valid")
});

/// The paint of every surface, built in or declared, by name. It decodes each image, to refuse a broken one.
pub fn known_materials(declared: &BTreeMap<Name, Surface>) -> Result<BTreeMap<Name, SurfaceMaterial>> {
    let mut known = BUILT_IN.clone();
    for (name, surface) in declared {
        let mut surface = surface.clone();
        let averages = read_packs(&mut surface).map_err(|failure| failure.of(Kind::Surface.named(name)))?;
        let base = BUILT_IN.get(name).unwrap_or(&BUILT_IN[DEFAULT_SURFACE]);
        known.insert(name.clone(), SurfaceMaterial { averages, ..with_defaults(&surface, base) });
    }
    Ok(known)
}

/// Those of the `known` paints that the network and the reserved areas use.
pub fn used_materials(
    known: &BTreeMap<Name, SurfaceMaterial>,
    recipe: &Recipe,
    network: &Network,
) -> Result<BTreeMap<Name, SurfaceMaterial>> {
    let mut used = BTreeMap::new();
    let roads = network.roads.iter().map(|road| (&road.class.surface, road.origin.declaration.clone()));
    let areas =
        recipe.areas.iter().filter_map(|(name, area)| Some((area.surface.as_ref()?, Kind::Area.named(name))));
    for (name, user) in roads.chain(areas) {
        let paint = known.get(name).ok_or_else(|| {
            let by_class = recipe.classes.iter().find(|(_, class)| class.surface.as_ref() == Some(name));
            Failure::new(format!("there is no surface `{name}`"))
                .hint(did_you_mean(name, known.keys().map(|name| &**name)))
                .of(by_class.map_or(user, |(class, _)| Kind::Class.named(class)))
        })?;
        used.entry(name.clone()).or_insert_with(|| paint.clone());
    }
    Ok(used)
}

/// `base`, overridden by the keys that `surface` gives. The main pack fills in for any pack left out.
fn with_defaults(surface: &Surface, base: &SurfaceMaterial) -> SurfaceMaterial {
    let pack =
        |index: usize| surface.packs.get(index).or(surface.packs.first()).unwrap_or(&base.packs[index]);
    SurfaceMaterial {
        packs: std::array::from_fn(|index| pack(index).clone()),
        tile: surface.tile.map_or(base.tile, Length::get),
        tint: surface.tint.unwrap_or(base.tint),
        unpaved: surface.unpaved.unwrap_or(base.unpaved),
        averages: BTreeMap::new(),
    }
}

/// Checks the packs, and gives the average colour of each image. An OpenEXR image is replaced by a PNG, since glTF and
/// browsers take only PNG and JPEG.
fn read_packs(surface: &mut Surface) -> Result<BTreeMap<String, Colour>> {
    if surface.packs.len() > 4 {
        return Err(Failure::new(format!("`packs` has {} entries", surface.packs.len()))
            .hint("give at most four, the main one first"));
    }
    let mut averages = BTreeMap::new();
    for pack in &mut surface.packs {
        let Pack::Image(file) = pack else { continue };
        let image = image::load_from_memory(&file.bytes).map_err(|error| {
            Failure::new(format!("cannot read the image `{}`: {error}", file.name))
                .hint("give a PNG or JPEG file, or a colour as \"#rrggbb\"")
        })?;
        let image = if matches!(image::guess_format(&file.bytes), Ok(ImageFormat::OpenExr)) {
            let (image, mut png) = (to_srgb(image), Cursor::new(Vec::new()));
            image.write_to(&mut png, ImageFormat::Png).map_err(|error| Failure::new(error.to_string()))?;
            file.bytes = png.into_inner().into();
            image
        } else {
            image.into_rgb8()
        };
        averages.insert(file.name.clone(), average_colour(&image));
    }
    Ok(averages)
}

/// Encodes an image whose light is linear.
fn to_srgb(linear: DynamicImage) -> RgbImage {
    let mut image = linear.into_rgb32f();
    for light in image.iter_mut() {
        *light = if *light <= 0.003_130_8 {
            *light * 12.92
        } else {
            1.055 * libm::powf(*light, 1.0 / 2.4) - 0.055
        };
    }
    DynamicImage::from(image).into_rgb8()
}

fn average_colour(image: &RgbImage) -> Colour {
    let sum = |channel: usize| image.pixels().map(|pixel| u64::from(pixel[channel])).sum::<u64>();
    Colour(std::array::from_fn(|channel| (sum(channel) / image.pixels().len().max(1) as u64) as u8))
}
