//! Which metres of which streets are meant.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::Name;
use crate::plan::way_parts::SAME_STATION;

/// Ranges of stations, by the name of their street.
pub(super) struct StreetStretches(FxHashMap<Name, Vec<Range<f64>>>);

impl<'a> FromIterator<(&'a Name, Range<f64>)> for StreetStretches {
    fn from_iter<I: IntoIterator<Item = (&'a Name, Range<f64>)>>(stretches: I) -> Self {
        let mut by_name = FxHashMap::<Name, Vec<Range<f64>>>::default();
        stretches
            .into_iter()
            .for_each(|(name, stations)| by_name.entry(name.clone()).or_default().push(stations));
        Self(by_name)
    }
}

impl StreetStretches {
    pub fn contains(&self, name: &Name, station: f64) -> bool {
        self.0.get(name).is_some_and(|all| all.iter().any(|stations| stations.contains(&station)))
    }

    /// Metres that they share with a stretch, if that is more than rounding.
    pub fn shared_length(&self, name: &Name, stations: &Range<f64>) -> f64 {
        let own = self.0.get(name).into_iter().flatten();
        let shared = own.map(|own| own.end.min(stations.end) - own.start.max(stations.start));
        shared.filter(|&length| length > SAME_STATION).sum()
    }
}
