//! Between ways and the streets of a lock file.

use std::sync::Arc;

use super::route::RouteSpec;
use super::{EndTreatment, Pin, Way};
use crate::base::Origin;
use crate::recipe::lock::{Frozen, FrozenStreet};
use crate::recipe::{Ends, RoadClass};

impl Way {
    /// The way that was frozen, with its class as it is now.
    pub(crate) fn of_frozen(street: &FrozenStreet, class: Arc<RoadClass>, origin: Origin) -> Self {
        Self {
            station: Some(street.station),
            pins: street.pins.iter().map(|&[along, z]| Pin { along, z }).collect(),
            ..Self::new(street.name.clone(), class, street.line.clone(), origin)
        }
    }

    /// What a lock file keeps of it.
    pub(crate) fn to_frozen(&self, dead_ends: [bool; 2]) -> FrozenStreet {
        FrozenStreet {
            name: self.name.clone(),
            class: self.class.name.clone(),
            station: self.stations().start,
            dead_ends,
            line: self.line.clone(),
            pins: self.pins.iter().map(|pin| [pin.along, pin.z]).collect(),
        }
    }
}

impl RouteSpec {
    /// The ways of this route that were frozen, with its class and its ends as they are now.
    pub(crate) fn frozen_ways(&self, frozen: &Frozen) -> Vec<Way> {
        let end = if self.ends == Ends::Open { EndTreatment::Open } else { EndTreatment::Loop };
        let ways =
            frozen.streets.iter().map(|part| Way::of_frozen(part, self.class.clone(), self.origin.clone()));
        ways.map(|way| Way {
            name: self.name.clone(),
            station: None,
            ends: [end.clone(), end.clone()],
            ..way
        })
        .collect()
    }
}
