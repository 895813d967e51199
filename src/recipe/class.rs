//! `town.class`: what a kind of road is like.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::section::{SectionKeys, SectionValues};
use super::{
    Distance, Drive, Grade, LaneCount, LaneSection, LaneWidth, Margin, Rank, Recipe, Road, Section, Speed,
    StreetOverride,
};
use crate::base::text::did_you_mean;
use crate::base::{Failure, Kind, Name, Result, limits};

/// Declares a struct with its own keys and every class key, which `deny_unknown_fields` rules out flattening.
macro_rules! with_class_keys {
    ($(#[$meta:meta])* pub struct $name:ident { $($own:tt)* }) => {
        $(#[$meta])*
        pub struct $name {
            $($own)*
            /// `{ forward, backward }`; 0 one way makes the road one-way.
            pub lanes: Option<(LaneCount, LaneCount)>,
            /// Metres across each lane.
            pub lane_width: Option<LaneWidth>,
            /// Metres of sidewalk on each side.
            pub sidewalk: Option<Margin>,
            /// Every strip across the road, in place of `lanes`.
            pub section: Option<Section>,
            /// The speed limit in km/h.
            pub speed: Option<Speed>,
            /// Rounds the corners of a path. It shrinks where there is no room.
            pub radius: Option<Distance>,
            /// The steepest rise for each metre along.
            pub max_grade: Option<Grade>,
            /// The higher rank has priority at a junction.
            pub rank: Option<Rank>,
            /// The name of a surface.
            pub surface: Option<Name>,
            /// How the road crosses water.
            pub water: Option<Crossing>,
            /// The largest that has to turn between two such roads. Default `"car"`.
            pub vehicle: Option<DesignVehicle>,
            /// Whether trees stand on its verges and its median. Default false.
            pub trees: Option<bool>,
        }

        impl $name {
            pub(super) fn section_keys(&self) -> SectionKeys<'_> {
                SectionKeys::new(&self.section, self.lanes, self.lane_width, self.sidewalk)
            }

            /// `base`, with the class keys given here in place of its own.
            pub(super) fn over(&self, base: ClassValues) -> ClassValues {
                ClassValues {
                    strips: base.strips.with(self.section_keys()),
                    speed: self.speed.map_or(base.speed, Speed::get),
                    radius: self.radius.map_or(base.radius, Distance::get),
                    max_grade: self.max_grade.map_or(base.max_grade, Grade::get),
                    rank: self.rank.map_or(base.rank, Rank::get),
                    surface: self.surface.clone().unwrap_or(base.surface),
                    water: self.water.unwrap_or(base.water),
                    vehicle: self.vehicle.unwrap_or(base.vehicle),
                    trees: self.trees.unwrap_or(base.trees),
                    name: base.name,
                }
            }
        }
    };
}
pub(super) use with_class_keys;

with_class_keys! {
    /// Defines a kind of road, or changes a built-in one.
    #[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
    #[serde(deny_unknown_fields)]
    pub struct Class {
        /// Its name.
        pub name: Option<Name>,
        /// The class that gives the keys left out. Default: the built-in class of this name, or `"street"`.
        pub like: Option<Name>,
    }
}

/// How a road crosses water.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Crossing {
    Bridge,
    Ford,
}

/// The vehicle that a junction is shaped for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DesignVehicle {
    /// 4.5 m long.
    #[default]
    Car,
    /// 12 m long.
    Bus,
    /// 16.5 m long, and articulated.
    Truck,
}

/// A value for every key of a [`Class`].
#[derive(Clone, Deserialize)]
pub(super) struct ClassValues {
    pub name: Name,
    #[serde(flatten)]
    pub strips: SectionValues,
    pub speed: f64,
    pub radius: f64,
    pub max_grade: f64,
    pub rank: u8,
    pub surface: Name,
    pub water: Crossing,
    #[serde(default)]
    pub vehicle: DesignVehicle,
    #[serde(default)]
    pub trees: bool,
}

impl ClassValues {
    fn into_class(self, drive: Drive) -> RoadClass {
        let Self { name, strips, speed, radius, max_grade, rank, surface, water, vehicle, trees } = self;
        let template = Arc::new(strips.laid_out(drive));
        RoadClass {
            name,
            template,
            has_section: strips.is_listed(),
            vehicle,
            trees,
            speed,
            radius,
            max_grade,
            rank,
            surface,
            water,
        }
    }
}

/// A class with every key resolved. The undocumented fields are those of [`Class`].
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct RoadClass {
    pub name: Name,
    /// The lanes that a road of this class starts from. Ask a road that has been laid for its own cross-section.
    pub template: Arc<LaneSection>,
    /// Whether they come from a `section`.
    pub has_section: bool,
    pub speed: f64,
    pub radius: f64,
    pub max_grade: f64,
    pub rank: u8,
    pub surface: Name,
    pub water: Crossing,
    pub vehicle: DesignVehicle,
    pub trees: bool,
}

/// One metre a second, in the km/h of a speed limit.
pub(crate) const KMH_PER_METRE_A_SECOND: f64 = 3.6;

const DEFAULT_CLASS: &str = "street";

static BUILT_IN: LazyLock<BTreeMap<Name, ClassValues>> = LazyLock::new(|| {
    let file: BTreeMap<String, Vec<ClassValues>> =
        toml::from_str(include_str!("../../presets/data/classes.toml"))
            .expect("the built-in classes are valid");
    file.into_values().flatten().map(|class| (class.name.clone(), class)).collect()
});

impl Class {
    pub(super) fn is_built_in(name: &str) -> bool {
        BUILT_IN.contains_key(name)
    }
}

impl Recipe {
    /// The class of that name, declared or built in.
    pub fn class(&self, name: &str) -> Result<RoadClass> {
        Ok(self.class_values(name)?.into_class(self.world.drive))
    }

    fn class_values(&self, name: &str) -> Result<ClassValues> {
        let mut chain: Vec<(&Name, &Class)> = Vec::new();
        let mut wanted = name;
        // A class that changes a built-in one names itself, and then means the built-in one.
        while let Some(link) =
            self.classes.get_key_value(wanted).filter(|(own, _)| chain.iter().all(|(seen, _)| seen != own))
        {
            if chain.len() == limits::CLASS_CHAIN {
                let failure =
                    Failure::over_limit("too many classes are each `like` the next", limits::CLASS_CHAIN);
                return Err(failure.of(Kind::Class.named(link.0)));
            }
            chain.push(link);
            wanted = link.1.like.as_deref().unwrap_or(if BUILT_IN.contains_key(wanted) {
                wanted
            } else {
                DEFAULT_CLASS
            });
        }
        let Some(base) = BUILT_IN.get(wanted) else {
            let failure = if self.classes.contains_key(wanted) {
                Failure::new(format!("class `{wanted}` is `like` itself"))
                    .hint("make it like a built-in class")
            } else {
                let known = self.classes.keys().chain(BUILT_IN.keys()).map(|name| &**name);
                Failure::new(format!("there is no class `{wanted}`")).hint(did_you_mean(wanted, known))
            };
            return Err(Failure { origin: chain.last().map(|(name, _)| Kind::Class.named(name)), ..failure });
        };
        let class = chain.iter().rev().fold(base.clone(), |class, (_, keys)| keys.over(class));
        Ok(ClassValues { name: chain.first().map_or(&base.name, |(name, _)| name).clone(), ..class })
    }

    /// The class of a road, with the road's own keys applied.
    pub fn class_of(&self, name: &Name, road: &Road) -> Result<RoadClass> {
        let class = self.class_values_of(name, road)?;
        self.with_lanes(class, &format!("road `{name}`"))
            .map_err(|failure| failure.of(Kind::Road.named(name)))
    }

    /// The class of a generated street, once each `town.street` that picks it has changed it.
    pub(crate) fn restyled<'a>(
        &self,
        class: &RoadClass,
        overrides: impl Iterator<Item = &'a StreetOverride> + Clone,
    ) -> Result<RoadClass> {
        let name = overrides.clone().filter_map(|keys| keys.class.as_ref()).last().unwrap_or(&class.name);
        self.with_lanes(
            overrides.fold(self.class_values(name)?, |class, keys| keys.over(class)),
            "the street",
        )
    }

    fn with_lanes(&self, class: ClassValues, what: &str) -> Result<RoadClass> {
        let class = class.into_class(self.world.drive);
        if class.template.is_path() && !(class.has_section && class.template.has_sidewalk()) {
            let hint = if class.has_section {
                "give its `section` a `drive` strip"
            } else {
                "give it at least { 1, 0 }"
            };
            return Err(Failure::new(format!("{what} has no `lanes`")).hint(hint));
        }
        Ok(class)
    }

    pub(super) fn class_values_of(&self, name: &Name, road: &Road) -> Result<ClassValues> {
        let blame = |failure: Failure| failure.of(Kind::Road.named(name));
        Ok(road.over(self.class_values(road.class.as_deref().unwrap_or(DEFAULT_CLASS)).map_err(blame)?))
    }
}
