//! What is cleared round the faults of layouts that were rejected.

use glam::DVec2;

use super::FittingSite;
use crate::plan::Way;
use crate::plan::displaced::DisplacementCause;

/// Metres from a fault within which a street may be its cause.
pub const FAULT_REACH: f64 = 40.0;
/// Metres by which each further attempt widens the clearing round a fault.
const FAULT_GROWTH: f64 = 6.0;

/// A place at which a district's streets have to give way.
#[derive(Clone, Debug, PartialEq)]
pub struct LayoutFault {
    /// Where it is.
    pub at: DVec2,
    /// An error of the bake, or the reserved ground that a kerb or a turning loop reached onto.
    pub cause: DisplacementCause,
}

/// A disc that is cut out of one street.
pub(super) struct FaultClearing<'a> {
    pub fault: &'a LayoutFault,
    pub radius: f64,
}

/// The clearings of each way: at first only of the least street at a fault, and then of all in a growing radius.
pub(super) fn clearings<'a>(site: &FittingSite<'a>, ways: &[Way]) -> Vec<Vec<FaultClearing<'a>>> {
    let mut clearings: Vec<Vec<FaultClearing>> = ways.iter().map(|_| Vec::new()).collect();
    for (attempt, faults) in site.faults.iter().enumerate() {
        for fault in faults {
            let near = ways
                .iter()
                .enumerate()
                .filter(|(_, way)| way.line.bounds().grown(FAULT_REACH).contains(fault.at));
            let mut near: Vec<_> = near.map(|(number, way)| (number, way.line.project(fault.at))).collect();
            let nearest = near.iter().map(|(_, foot)| foot.distance).fold(FAULT_REACH, f64::min);
            let radius = nearest + FAULT_GROWTH * (1 + attempt) as f64;
            near.retain(|(_, foot)| foot.distance < radius);
            near.sort_by_key(|&(number, foot)| {
                let way = &ways[number];
                let is_frozen = site.frozen.contains(&way.name, way.stations().start + foot.along);
                (is_frozen, way.class.rank, way.line.length() as u64)
            });
            near.truncate(if attempt == 0 { 1 } else { near.len() });
            near.into_iter().for_each(|(number, _)| clearings[number].push(FaultClearing { fault, radius }));
        }
    }
    clearings
}
