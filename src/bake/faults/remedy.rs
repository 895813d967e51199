//! Finds the size that would cure a junction, by baking it again at that size.

use super::tenths_up;
use crate::bake::Road;
use crate::bake::hub::{GUARD, Hub, Spoke};
use crate::bake::subtract::{Orders, Verdict, subtract};

/// The largest size tried, in metres.
const LARGEST: f64 = 300.0;
/// The factor between two sizes tried before the search closes in.
const GROWTH: f64 = 1.2;

/// Tries other sizes of one junction.
pub(super) struct Trial<'a> {
    pub hub: &'a Hub<'a>,
    pub orders: &'a Orders,
    pub roads: &'a [Road],
}

/// A size at which a fault is gone.
pub(super) struct Cure<'a> {
    pub size: f64,
    /// The arm too short for that size, if the guard would stand in the way.
    pub short: Option<&'a Spoke<'a>>,
}

impl<'a> Trial<'a> {
    /// The least size, in tenths of a metre, that clears all the arms and of whose verdict `is_cured` holds.
    pub fn cure(&self, is_cured: impl Fn(&Verdict) -> bool) -> Option<Cure<'a>> {
        let least = |is_guarded: bool| {
            let mut hub = self.hub.clone();
            least_size(self.hub, |size| {
                for spoke in &mut hub.spokes {
                    spoke.trim =
                        spoke.trim_for(size).min(if is_guarded { spoke.guard() } else { f64::INFINITY });
                }
                is_cured(&subtract(&hub, self.orders, self.roads))
            })
        };
        if let Some(size) = least(true) {
            return Some(Cure { size, short: None });
        }
        let size = least(false)?;
        let excess = |spoke: &Spoke| spoke.trim_for(size) - spoke.guard();
        Some(Cure { size, short: self.hub.spokes.iter().max_by(|a, b| excess(a).total_cmp(&excess(b))) })
    }
}

impl Cure<'_> {
    /// What to do, as a clause that `would keep it` or the like can follow.
    pub fn advice(&self, hub: &Hub) -> String {
        let size = self.size;
        if let Some(spoke) = self.short {
            let length = (spoke.trim_for(size) / GUARD).ceil();
            format!("size {size}, with {length} m of `{}` before its next junction or end,", spoke.link.name)
        } else if hub.is_on_ring {
            "a larger `radius` for the roundabout".into()
        } else if hub.declared.is_some() {
            format!("size {size}")
        } else {
            format!("declaring a junction at {{ {:.1}, {:.1} }} with size {size}", hub.at.x, hub.at.y)
        }
    }
}

/// The least given size at which no two arms overlap.
pub(super) fn clear_size(hub: &Hub) -> f64 {
    tenths_up(hub.spokes.iter().map(|spoke| spoke.clear + spoke.lead).fold(0.5, f64::max))
}

fn least_size(hub: &Hub, mut works: impl FnMut(f64) -> bool) -> Option<f64> {
    // Sizes are counted in tenths, so the one returned is exactly one that was tried.
    let mut high = (clear_size(hub) * 10.0).round();
    let mut low = high - 1.0;
    while !works(high / 10.0) {
        (low, high) = (high, (high * GROWTH).ceil());
        if high > LARGEST * 10.0 {
            return None;
        }
    }
    while high - low > 1.0 {
        let middle = ((low + high) / 2.0).floor();
        *(if works(middle / 10.0) { &mut high } else { &mut low }) = middle;
    }
    Some(high / 10.0)
}
