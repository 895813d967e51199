//! The places of a road's path.

use std::collections::BTreeMap;

use glam::DVec2;

use crate::base::text::did_you_mean;
use crate::base::{Failure, Kind, Name, Result};
use crate::recipe::{Place, Recipe, Road};

/// A place of a path, with its name looked up.
#[derive(Clone, Debug, PartialEq)]
pub struct Waypoint {
    /// Where it is.
    pub at: DVec2,
    /// Its pinned height.
    pub z: Option<f64>,
    /// At a port: its name, and the unit vector out of its stamp.
    pub port: Option<(Name, DVec2)>,
    /// The road that it lies on, where the path names one. [`NamedRoads`](super::NamedRoads) gives it its position.
    pub road: Option<Name>,
}

impl Waypoint {
    /// A plain point.
    pub fn at(at: DVec2) -> Self {
        Self { at, z: None, port: None, road: None }
    }

    /// Looks up the places of a road. Those on other roads have no position yet.
    pub(super) fn of_path(name: &Name, road: &Road, recipe: &Recipe) -> Result<Vec<Self>> {
        let waypoint = |place: &Place| match place {
            Place::Road(other) if recipe.roads.contains_key(other) => {
                Ok(Self { road: Some(other.clone()), ..Self::at(DVec2::ZERO) })
            }
            _ => Self::of(place, recipe).map_err(|failure| failure.of(Kind::Road.named(name))),
        };
        road.path.iter().map(waypoint).collect()
    }

    /// Looks up a place whose position the recipe gives, which that on a road is not.
    pub fn of(place: &Place, recipe: &Recipe) -> Result<Self> {
        fn find<'a, T>(kind: &str, name: &Name, known: &'a BTreeMap<Name, T>) -> Result<&'a T> {
            known.get(name).ok_or_else(|| {
                Failure::new(format!("there is no {kind} `{name}`"))
                    .hint(did_you_mean(name, known.keys().map(|name| &**name)))
            })
        }
        let (point, port) = match place {
            Place::Point(point) => (*point, None),
            Place::Junction(name) => (find("junction", name, &recipe.junctions)?.at, None),
            Place::Port(name) => {
                let port = find("port", name, &recipe.ports)?;
                (port.at, Some((name.clone(), DVec2::from_angle(port.heading.get().to_radians()))))
            }
            Place::District(name) => {
                let at = find("district", name, &recipe.districts)?.middle();
                return Ok(Self::at(at));
            }
            Place::Road(name) => {
                find("road", name, &recipe.roads)?;
                return Err(Failure::new(format!("road `{name}` is a place only in a path")));
            }
        };
        Ok(Self { at: point.xy, z: point.z, port, road: None })
    }
}
