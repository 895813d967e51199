//! Copies a preset's declarations into a recipe: moved, turned, mirrored and renamed.

use std::collections::BTreeMap;

use glam::DVec2;

use super::{
    Area, ArmChoice, ArmName, Class, Coordinate, Degrees, District, Junction, JunctionRef, Lake, LotOverride,
    Lots, Phase, Place, PlacedBuilding, Pockets, Point, Port, Recipe, ReservedArea, River, Road, Scatter,
    Selector, StreetOverride,
};
use crate::base::{Kind, Name, StampPath};

/// Where a preset's own coordinates lie.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    /// Where its origin goes. With a height, its junctions and ports are pinned there.
    pub at: Point,
    /// Degrees anticlockwise.
    pub rotate: f64,
    /// Swaps east and west, before the rotation.
    pub mirror: bool,
}

impl Placement {
    /// The placement that puts the preset's port `own` on, and facing, `other`.
    pub fn attaching(own: &Port, other: &Port, mirror: bool) -> Self {
        let unturned = Self { mirror, ..Self::default() };
        let rotate = (other.heading.get() + 180.0 - unturned.heading(own.heading).get()).rem_euclid(360.0);
        let turned = Self { rotate, ..unturned };
        let z = other.at.z.map(|z| z - own.at.z.unwrap_or(0.0));
        Self { at: Point { xy: other.at.xy - turned.xy(own.at.xy), z }, ..turned }
    }

    /// Where a port of the preset ends up.
    pub fn port(&self, port: &Port) -> Port {
        Port { at: self.pinned(port.at), heading: self.heading(port.heading), ..port.clone() }
    }

    fn xy(&self, own: DVec2) -> DVec2 {
        // Whole quarter turns are taken exactly, so that a stamp on a grid stays on it.
        let quarters = (self.rotate / 90.0).round();
        let rest = DVec2::from_angle((self.rotate - 90.0 * quarters).to_radians());
        let turn = (0..quarters.rem_euclid(4.0) as u8).fold(rest, |turn, _| turn.perp());
        self.at.xy + turn.rotate(if self.mirror { own.with_x(-own.x) } else { own })
    }

    fn heading(&self, own: Degrees) -> Degrees {
        Degrees((self.rotate + if self.mirror { 180.0 - own.get() } else { own.get() }).rem_euclid(360.0))
    }

    fn point(&self, own: Point) -> Point {
        Point { xy: self.xy(own.xy), z: own.z.map(|z| z + self.at.z.unwrap_or(0.0)) }
    }

    fn pinned(&self, own: Point) -> Point {
        let point = self.point(own);
        Point { z: point.z.or(self.at.z), ..point }
    }

    fn area(&self, own: &Area) -> Area {
        match own {
            Area::Circle { at, radius } => Area::Circle { at: self.xy(*at), radius: *radius },
            Area::Polygon(corners) => {
                let corners = corners.iter().map(|&corner| self.xy(corner));
                Area::Polygon(if self.mirror { corners.rev().collect() } else { corners.collect() })
            }
        }
    }
}

impl Recipe {
    /// Adds what a preset declared, with each name turned into `stamp/name`.
    pub fn add_stamp(&mut self, stamp: &Name, preset: &Self, placement: Placement) {
        let to = StampCopier { stamp, preset, placement };
        to.copy(&preset.roads, &mut self.roads, |road| to.road(road));
        to.copy(&preset.junctions, &mut self.junctions, |junction| to.junction(junction));
        to.copy(&preset.ports, &mut self.ports, |port| placement.port(port));
        to.copy(&preset.bans, &mut self.bans, |ban| to.confined(ban));
        to.copy(&preset.forces, &mut self.forces, |force| to.confined(force));
        to.copy(&preset.districts, &mut self.districts, |district| to.district(district));
        to.copy(&preset.lots, &mut self.lots, |lots| to.lots(lots));
        to.copy(&preset.street_overrides, &mut self.street_overrides, |street| to.street_override(street));
        to.copy(&preset.lot_overrides, &mut self.lot_overrides, |lot| LotOverride {
            at: placement.point(lot.at),
            ..lot.clone()
        });
        to.copy(&preset.buildings, &mut self.buildings, |building| to.building(building));
        to.copy(&preset.areas, &mut self.areas, |reserved| ReservedArea {
            area: placement.area(&reserved.area),
            surface: to.own_or_shared(&reserved.surface, &preset.surfaces),
            ..reserved.clone()
        });
        to.copy(&preset.scatters, &mut self.scatters, |scatter| to.scatter(scatter));
        to.copy(&preset.surfaces, &mut self.surfaces, Clone::clone);
        to.copy(&preset.classes, &mut self.classes, |class| to.class(class));
        to.copy(&preset.rivers, &mut self.rivers, |river| River {
            path: river.path.iter().map(|&point| placement.point(point)).collect(),
            ..river.clone()
        });
        to.copy(&preset.lakes, &mut self.lakes, |lake| Lake {
            area: placement.area(&lake.area),
            ..lake.clone()
        });
        let declared = [
            (Kind::Road, preset.roads.keys().collect::<Vec<_>>()),
            (Kind::Junction, preset.junctions.keys().collect()),
            (Kind::Port, preset.ports.keys().collect()),
            (Kind::District, preset.districts.keys().collect()),
        ];
        for (kind, names) in declared {
            let path = |name| preset.origin(kind.named(name)).stamp.inside(stamp);
            self.stamped.extend(names.into_iter().map(|name| (kind.named(&to.name(name)), path(name))));
        }
        for (origin, source) in &preset.sources {
            self.sources.insert(origin.kind.named(&to.name(&origin.name)), source.clone());
        }
    }
}

/// Copies the declarations of one preset, renamed and placed for one stamp.
struct StampCopier<'a> {
    stamp: &'a Name,
    preset: &'a Recipe,
    placement: Placement,
}

impl StampCopier<'_> {
    fn copy<T>(&self, from: &BTreeMap<Name, T>, into: &mut BTreeMap<Name, T>, place: impl Fn(&T) -> T) {
        into.extend(from.iter().map(|(name, thing)| (self.name(name), place(thing))));
    }

    fn name(&self, own: &str) -> Name {
        format!("{}/{own}", self.stamp).into()
    }

    /// A class or surface is the preset's own if it declared one of that name, and otherwise the recipe's.
    fn own_or_shared<T>(&self, name: &Option<Name>, own: &BTreeMap<Name, T>) -> Option<Name> {
        name.as_ref().map(|name| if own.contains_key(name) { self.name(name) } else { name.clone() })
    }

    fn arm(&self, arm: &ArmName) -> ArmName {
        ArmName { road: self.name(&arm.road), toward: arm.toward }
    }

    fn arms(&self, choice: &ArmChoice) -> ArmChoice {
        match choice {
            ArmChoice::Listed(arms) => ArmChoice::Listed(arms.iter().map(|arm| self.arm(arm)).collect()),
            every => every.clone(),
        }
    }

    fn class(&self, class: &Class) -> Class {
        let (own, like) = (class.name.as_ref(), class.like.as_ref());
        Class {
            // A class named after one of the recipe's starts from that one.
            like: match like {
                None => own.filter(|own| Class::is_built_in(own)).cloned(),
                Some(_) if like == own => like.cloned(),
                Some(_) => self.own_or_shared(&class.like, &self.preset.classes),
            },
            surface: self.own_or_shared(&class.surface, &self.preset.surfaces),
            ..class.clone()
        }
    }

    fn road(&self, road: &Road) -> Road {
        let place = |place: &Place| match place {
            Place::Point(point) => Place::Point(self.placement.point(*point)),
            Place::Junction(name) => Place::Junction(self.name(name)),
            Place::Port(name) => Place::Port(self.name(name)),
            Place::District(name) => Place::District(self.name(name)),
            Place::Road(name) => Place::Road(self.name(name)),
        };
        Road {
            path: road.path.iter().map(place).collect(),
            class: self.own_or_shared(&road.class, &self.preset.classes),
            surface: self.own_or_shared(&road.surface, &self.preset.surfaces),
            ..road.clone()
        }
    }

    fn junction(&self, junction: &Junction) -> Junction {
        let phase = |phase: &Phase| Phase {
            green: phase.green.iter().map(|green| self.selector(green)).collect(),
            ..phase.clone()
        };
        Junction {
            at: self.placement.pinned(junction.at),
            ranks: junction.ranks.iter().map(|(arm, &rank)| (self.arm(arm), rank)).collect(),
            signs: junction.signs.iter().map(|(arm, &sign)| (self.arm(arm), sign)).collect(),
            phases: junction.phases.iter().map(phase).collect(),
            pockets: match &junction.pockets {
                Pockets::Listed(arms) => {
                    Pockets::Listed(arms.iter().map(|(arm, &metres)| (self.arm(arm), metres)).collect())
                }
                every => every.clone(),
            },
            crosswalks: junction.crosswalks.as_ref().map(|arms| self.arms(arms)),
            u_turns: self.arms(&junction.u_turns),
            ..junction.clone()
        }
    }

    fn selector(&self, selector: &Selector) -> Selector {
        Selector {
            at: selector.at.as_ref().map(|at| match at {
                JunctionRef::Id(id) => JunctionRef::Id(self.name(id)),
                JunctionRef::Point(point) => JunctionRef::Point(self.placement.point(*point)),
            }),
            from: selector.from.as_ref().map(|arm| self.arm(arm)),
            to: selector.to.as_ref().map(|arm| self.arm(arm)),
            ..selector.clone()
        }
    }

    /// A rule that names no junction must not reach the roads that join the stamp.
    fn confined(&self, rule: &Selector) -> Selector {
        let within = if rule.at.is_none() { rule.within.inside(self.stamp) } else { StampPath::default() };
        Selector { within, ..self.selector(rule) }
    }

    fn district(&self, district: &District) -> District {
        District {
            area: self.placement.area(&district.area),
            class: self.own_or_shared(&district.class, &self.preset.classes),
            centre: district.centre.map(|centre| self.placement.point(centre)),
            angle: district.angle.map(|angle| self.placement.heading(angle)),
            lots: district.lots.as_ref().map(|lots| self.lots(lots)),
            ..district.clone()
        }
    }

    fn lots(&self, lots: &Lots) -> Lots {
        Lots { area: lots.area.as_ref().map(|area| self.placement.area(area)), ..lots.clone() }
    }

    fn street_override(&self, street: &StreetOverride) -> StreetOverride {
        StreetOverride {
            at: self.placement.point(street.at),
            name: street.name.as_ref().map(|name| self.name(name)),
            class: self.own_or_shared(&street.class, &self.preset.classes),
            surface: self.own_or_shared(&street.surface, &self.preset.surfaces),
            ..street.clone()
        }
    }

    fn building(&self, building: &PlacedBuilding) -> PlacedBuilding {
        let place = |&point: &Point| self.placement.point(point);
        // The front is on the right of `rotate`, and a mirror would put it on the left.
        let about_face = if self.placement.mirror { 180.0 } else { 0.0 };
        let rotate = Degrees(building.rotate.map_or(0.0, Degrees::get) + about_face);
        PlacedBuilding {
            at: building.at.as_ref().map(place),
            rotate: building.at.map(|_| self.placement.heading(rotate)),
            outline: building.outline.as_ref().map(|corners| corners.iter().map(place).collect()),
            ..building.clone()
        }
    }

    fn scatter(&self, scatter: &Scatter) -> Scatter {
        let side = if self.placement.mirror { -1.0 } else { 1.0 };
        Scatter {
            area: scatter.area.as_ref().map(|area| self.placement.area(area)),
            along: scatter.along.as_ref().map(|road| self.name(road)),
            offset: scatter.offset.map(|offset| Coordinate(side * offset.get())),
            ..scatter.clone()
        }
    }
}
