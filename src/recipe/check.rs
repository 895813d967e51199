//! Rules that span several keys of a declaration, or several declarations.

use std::collections::BTreeMap;

use super::change::check_changes;
use super::{
    ArmChoice, Class, Control, District, Junction, Lake, LotOverride, Lots, MedianGap, Pair, Place,
    PlacedBuilding, Pockets, Port, Recipe, ReservedArea, River, Road, RoofKind, Scatter, Selector,
    StreetOverride, Surface, Terrain,
};
use crate::base::geometry::polygon;
use crate::base::text::did_you_mean;
use crate::base::{Failure, Kind, Name, Result, limits};

/// The packs that fit in the channels of the surface mask.
const MAX_PACKS: usize = 4;

/// A declaration whose keys may each be right and still not agree.
pub trait Check {
    /// Fails if the keys contradict one another.
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

impl Check for Lake {}
impl Check for Port {}
impl Check for ReservedArea {}
impl Check for Selector {}

impl Check for Class {
    fn check(&self) -> Result<()> {
        self.section_keys().check()
    }
}

impl Check for Road {
    fn check(&self) -> Result<()> {
        self.section_keys().check()?;
        check_changes(self)?;
        check_path(self.path.len())
    }
}

impl Check for River {
    fn check(&self) -> Result<()> {
        check_path(self.path.len())
    }
}

fn check_path(points: usize) -> Result<()> {
    match points {
        0 | 1 => Err(Failure::new("`path` needs two or more points").hint("write { { x, y }, { x, y } }")),
        2..=limits::PATH_POINTS => Ok(()),
        _ => Err(Failure::over_limit(format!("`path` has {points} points"), limits::PATH_POINTS)),
    }
}

impl Check for Junction {
    fn check(&self) -> Result<()> {
        if self.splitters.is_some() && self.control != Control::Roundabout {
            return Err(Failure::new("`splitters` are the islands of a roundabout")
                .hint("add control = \"roundabout\", or leave `splitters` out"));
        }
        if self.radius.is_some() && self.control != Control::Roundabout {
            return Err(Failure::new("`radius` is that of a roundabout")
                .hint("add control = \"roundabout\", or use `size` or `min_radius`"));
        }
        let lane_keys = [
            ("pockets", self.pockets != Pockets::default()),
            ("median", self.median != MedianGap::Open),
            ("u_turns", self.u_turns != ArmChoice::default()),
        ];
        if let Some(key) = first_given(lane_keys).filter(|_| self.control == Control::Roundabout) {
            return Err(Failure::new(format!(
                "a roundabout has no turn across traffic, so it takes no `{key}`"
            ))
            .hint(format!("leave `{key}` out")));
        }
        if !matches!(self.control, Control::Auto | Control::Signals) {
            let keys =
                [("`phases` need", !self.phases.is_empty()), ("`offset` needs", self.offset.is_some())];
            if let Some(needs) = first_given(keys) {
                return Err(Failure::new(format!("{needs} traffic lights")).hint("set control = \"signals\""));
            }
        }
        Ok(())
    }
}

impl Check for Terrain {
    fn check(&self) -> Result<()> {
        let file_key = [
            ("range", self.range.is_some()),
            ("at", self.at.is_some()),
            ("unit", self.unit.is_some()),
            ("byte_order", self.byte_order.is_some()),
        ];
        if let (None, Some(key)) = (&self.file, first_given(file_key)) {
            return Err(Failure::new(format!("`{key}` describes a `file`, and there is none"))
                .hint(format!("add `file`, or leave `{key}` out")));
        }
        if self.range.is_some() && self.unit.is_some() {
            return Err(Failure::new("`range` and `unit` contradict each other")
                .hint("give `range` in metres, and leave `unit` out"));
        }
        let noise_key = first_given([
            ("hills", self.hills.is_some()),
            ("base", self.base.is_some()),
            ("scale", self.scale.is_some()),
            ("octaves", self.octaves.is_some()),
            ("coast", self.coast.is_some()),
        ]);
        let sources = [self.file.as_ref().map(|_| "file"), self.height.map(|_| "height"), noise_key];
        match sources.into_iter().flatten().collect::<Vec<_>>()[..] {
            [first, second, ..] => Err(Failure::new(format!(
                "`{first}` and `{second}` contradict each other"
            ))
            .hint("the ground comes from one of noise, a `file` and a `height` function, so leave one out")),
            _ => Ok(()),
        }
    }
}

fn first_given<const N: usize>(keys: [(&str, bool); N]) -> Option<&str> {
    keys.into_iter().find_map(|(key, given)| given.then_some(key))
}

impl Check for District {
    fn check(&self) -> Result<()> {
        self.lots.as_ref().map_or(Ok(()), Lots::check)
    }
}

impl Check for Lots {
    fn check(&self) -> Result<()> {
        fn backwards<T: Copy + PartialOrd>(range: Option<Pair<T>>) -> bool {
            range.map(Pair::get).is_some_and(|(min, max)| min > max)
        }
        let key = first_given([
            ("frontage", backwards(self.frontage)),
            ("depth", backwards(self.depth)),
            ("storeys", backwards(self.storeys)),
        ]);
        key.map_or(Ok(()), |key| {
            Err(Failure::new(format!("`{key}` runs backwards")).hint("write { min, max }"))
        })
    }
}

impl Check for StreetOverride {
    fn check(&self) -> Result<()> {
        self.section_keys().check()?;
        let is_restyled = *self != Self { at: self.at, remove: self.remove, ..Self::default() };
        match (self.remove, is_restyled) {
            (true, true) => Err(Failure::new("a street that is removed takes no other key")
                .hint("keep only `at` and `remove`, or leave `remove` out")),
            (false, false) => Err(Failure::new("this changes nothing about the street")
                .hint("add remove = true, a `name`, a `class` or a class key")),
            _ => Ok(()),
        }
    }
}

impl Check for LotOverride {
    fn check(&self) -> Result<()> {
        let building_key = first_given([
            ("storeys", self.storeys.is_some()),
            ("roof", self.roof.is_some()),
            ("model", self.model.is_some()),
        ]);
        match (building_key, self.building, &self.usage) {
            (Some(key), Some(false), _) => {
                Err(Failure::new(format!("`{key}` describes a building, and there is none"))
                    .hint(format!("leave out `{key}`, or building = false")))
            }
            (None, None, None) => Err(Failure::new("this changes nothing about the lot")
                .hint("add `use`, `storeys`, `roof`, `model` or `building`")),
            _ => Ok(()),
        }
    }
}

impl Check for PlacedBuilding {
    fn check(&self) -> Result<()> {
        if self.at.iter().chain(self.outline.iter().flatten()).any(|point| point.z.is_some()) {
            return Err(Failure::new("a building stands on the ground, so its points take no height")
                .hint("write { x, y }"));
        }
        if polygon::rectangle(&self.footprint()?).is_none()
            && self.roof.is_some_and(|roof| roof != RoofKind::Flat)
        {
            return Err(Failure::new("only a rectangle can have a pitched `roof`")
                .hint("leave `roof` out, or make the building of several rectangles"));
        }
        Ok(())
    }
}

impl Check for Scatter {
    fn check(&self) -> Result<()> {
        if self.offset.is_some() && self.along.is_none() {
            return Err(Failure::new("`offset` is measured from a road").hint("name the road with `along`"));
        }
        Ok(())
    }
}

impl Check for Surface {
    fn check(&self) -> Result<()> {
        match self.packs.len() {
            0..=MAX_PACKS => Ok(()),
            packs => Err(Failure::over_limit(format!("there are {packs} `packs`"), MAX_PACKS)),
        }
    }
}

impl Check for Recipe {
    fn check(&self) -> Result<()> {
        fn each<T: Check>(kind: Kind, declarations: &BTreeMap<Name, T>) -> Result<()> {
            declarations
                .iter()
                .try_for_each(|(name, it)| it.check().map_err(|failure| failure.of(kind.named(name))))
        }
        self.terrain.check().map_err(|failure| failure.of(Kind::Terrain.only()))?;
        each(Kind::River, &self.rivers)?;
        each(Kind::Class, &self.classes)?;
        each(Kind::Road, &self.roads)?;
        each(Kind::Junction, &self.junctions)?;
        each(Kind::District, &self.districts)?;
        each(Kind::Lots, &self.lots)?;
        each(Kind::Street, &self.street_overrides)?;
        each(Kind::Lot, &self.lot_overrides)?;
        each(Kind::Building, &self.buildings)?;
        each(Kind::Scatter, &self.scatters)?;
        each(Kind::Surface, &self.surfaces)?;
        // A class that no road uses yet would otherwise keep its fault hidden.
        self.classes.keys().try_for_each(|name| self.class(name).map(drop))
    }
}

impl Recipe {
    /// Resolves whether each name in a path is a junction, a port, a district or a road, in that order, and fails if
    /// it is none.
    pub fn link_places(&mut self) -> Result<()> {
        let Self { roads, junctions, ports, districts, .. } = self;
        let road_names: Vec<Name> = roads.keys().cloned().collect();
        for (road, place) in
            roads.iter_mut().flat_map(|(name, road)| road.path.iter_mut().map(move |place| (name, place)))
        {
            *place = match &*place {
                Place::Point(_) => continue,
                Place::Junction(name) if junctions.contains_key(name) => continue,
                Place::Junction(name) | Place::Port(name) if ports.contains_key(name) => {
                    Place::Port(name.clone())
                }
                Place::Junction(name) | Place::District(name) if districts.contains_key(name) => {
                    Place::District(name.clone())
                }
                Place::Junction(name) | Place::Road(name) if road_names.binary_search(name).is_ok() => {
                    Place::Road(name.clone())
                }
                Place::Junction(name) | Place::Port(name) | Place::District(name) | Place::Road(name) => {
                    let known =
                        junctions.keys().chain(ports.keys()).chain(districts.keys()).chain(&road_names);
                    let message = format!(
                        "the `path` of road `{road}` names `{name}`, which is no junction, port, district or road"
                    );
                    let hint = did_you_mean(name, known.map(|name| &**name));
                    return Err(Failure::new(message).hint(hint).of(Kind::Road.named(road)));
                }
            };
        }
        Ok(())
    }
}
