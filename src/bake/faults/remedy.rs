//! Finds the size that would remove a junction's fault, by selecting its movements again at other sizes.

use std::cell::OnceCell;

use super::tenths::tenths_up;
use crate::bake::builder::{JunctionBuilder, MIN_TRIM};
use crate::bake::movements::{MovementSet, TurnRestrictions, select_movements};
use crate::bake::shape::ring::LargerRing;
use crate::plan::design_rules::MAX_TRIM_SHARE;

/// The largest size tried, in metres.
const MAX_SIZE: f64 = 300.0;
/// The factor between two sizes tried before the search closes in.
const GROWTH_FACTOR: f64 = 1.2;

/// Tries other sizes of one junction.
pub(super) struct SizeSearch<'a> {
    pub builder: &'a JunctionBuilder<'a>,
    pub restrictions: &'a TurnRestrictions,
    /// A cluster's movements if its arms were long enough. It may have hundreds of faults, each of which asks for them.
    on_longer_arms: OnceCell<MovementSet>,
}

/// A change that removes a fault.
#[derive(Clone, Copy)]
pub(super) enum Remedy {
    /// Giving the junction this size.
    Size(f64),
    /// The same, once its arms are long enough to allow that trim.
    SizeOnLongerArms(f64),
    /// Making its arms long enough for the trims that they require.
    LongerArms,
}

impl<'a> SizeSearch<'a> {
    pub fn new(builder: &'a JunctionBuilder<'a>, restrictions: &'a TurnRestrictions) -> Self {
        Self { builder, restrictions, on_longer_arms: OnceCell::new() }
    }

    /// The smallest size, in tenths of a metre, that clears all the arms and whose movements satisfy `is_fixed`.
    pub fn remedy(&self, is_fixed: impl Fn(&MovementSet) -> bool) -> Option<Remedy> {
        // A junction on a ring has no size of its own.
        if self.builder.is_on_ring {
            return None;
        }
        // Giving a cluster a size would split it up, since a junction of given size is never merged.
        if !self.builder.is_simple() {
            self.builder.arms.iter().find(|arm| arm.is_too_short())?;
            let selected = self.on_longer_arms.get_or_init(|| {
                let mut builder = self.builder.clone();
                builder.arms.iter_mut().for_each(|arm| arm.trim = arm.trim.max(arm.required_trim));
                select_movements(&builder, self.restrictions)
            });
            return is_fixed(selected).then_some(Remedy::LongerArms);
        }
        let min_size = |limits_trim: bool| {
            let mut builder = self.builder.clone();
            min_working_size(self.builder, |size| {
                for arm in &mut builder.arms {
                    arm.trim =
                        arm.trim_for(size).min(if limits_trim { arm.max_trim() } else { f64::INFINITY });
                }
                is_fixed(&select_movements(&builder, self.restrictions))
            })
        };
        min_size(true).map(Remedy::Size).or_else(|| min_size(false).map(Remedy::SizeOnLongerArms))
    }
}

impl Remedy {
    /// What to do, as a clause that `would keep it` or the like can follow.
    pub fn advice(self, builder: &JunctionBuilder) -> String {
        let give = |size: f64| match builder.declared {
            Some(_) => format!("size {size}"),
            None => {
                format!(
                    "declaring a junction at {{ {:.1}, {:.1} }} with size {size}",
                    builder.at.x, builder.at.y
                )
            }
        };
        match self {
            Self::Size(size) => give(size),
            Self::SizeOnLongerArms(size) => {
                format!("{}, on arms at least {} m long,", give(size), (size / MAX_TRIM_SHARE).ceil())
            }
            Self::LongerArms => {
                let short = builder.arms.iter().filter(|arm| arm.is_too_short());
                let lengths: Vec<String> =
                    short.map(|arm| format!("`{}` {} m long", arm.name(), arm.sufficient_length())).collect();
                format!("making {}", lengths.join(" and "))
            }
        }
    }

    /// The size, if giving it is all that it takes.
    pub fn size(self) -> Option<f64> {
        if let Self::Size(size) = self { Some(size) } else { None }
    }
}

/// The remedy for any fault of a junction, or of a ring's road, on a roundabout whose given radius is too small.
pub(super) fn larger_ring_hint(builder: &JunctionBuilder) -> Option<String> {
    builder.larger_ring.map(|larger| match larger {
        LargerRing::Radius(radius) => format!("give the roundabout a `radius` of {radius}"),
        LargerRing::Computed => "leave the roundabout's `radius` out".into(),
    })
}

/// The smallest given size at which no two arms overlap.
pub(super) fn min_clear_size(builder: &JunctionBuilder) -> f64 {
    tenths_up(builder.arms.iter().map(|arm| arm.clearance_trim + arm.start_offset).fold(MIN_TRIM, f64::max))
}

/// The smallest size that works, by exponential search and then bisection.
fn min_working_size(builder: &JunctionBuilder, mut works: impl FnMut(f64) -> bool) -> Option<f64> {
    // Sizes are counted in tenths, so the one returned is exactly one that was tried.
    let mut high = (min_clear_size(builder) * 10.0).round();
    let mut low = high - 1.0;
    while !works(high / 10.0) {
        (low, high) = (high, (high * GROWTH_FACTOR).ceil());
        if high > MAX_SIZE * 10.0 {
            return None;
        }
    }
    while high - low > 1.0 {
        let middle = ((low + high) / 2.0).floor();
        *(if works(middle / 10.0) { &mut high } else { &mut low }) = middle;
    }
    Some(high / 10.0)
}
