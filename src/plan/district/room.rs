//! How much ground the bake will want, so that a layout can leave it free.

use glam::DVec2;

use crate::recipe::{BakeOptions, RoadClass};

/// Metres kept between the paved edges of two roads away from their junction.
pub(super) const VERGE: f64 = 11.0;
/// Metres of road for each metre of a junction's size: the bake lets no end take over 45%.
pub(super) const ROAD_PER_SIZE: f64 = 2.35;
/// The cosine of the least angle between two arms, which is 56 degrees.
const SHARPEST: f64 = 0.56;
/// Metres by which a kerb is tighter than the lane beside it, at the least.
const KERB_INSET: f64 = 1.0;

/// A road as it leaves a junction.
#[derive(Clone, Copy, Debug)]
pub struct Arm {
    /// The unit vector out of the junction.
    pub direction: DVec2,
    /// Half its paved width.
    pub half: f64,
    pub rank: u8,
}

impl Arm {
    pub fn new(direction: DVec2, class: &RoadClass) -> Self {
        Self { direction, half: class.width() / 2.0, rank: class.rank }
    }
}

/// The sizes that follow from the tightest turn kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Room {
    turn: f64,
}

impl Room {
    pub fn of(options: &BakeOptions) -> Self {
        Self { turn: options.min_radius.get().max(options.vehicle.lock_radius()) }
    }

    /// The size that two arms ask of their junction.
    pub fn between(self, a: Arm, b: Arm) -> f64 {
        let cos = a.direction.dot(b.direction).min(SHARPEST);
        let sin = (1.0 - cos.max(0.0) * cos.max(0.0)).sqrt();
        let (wide, narrow) = (a.half.max(b.half), a.half.min(b.half));
        (wide + narrow * cos.max(0.0)) / sin + (self.turn - KERB_INSET) * (1.0 + cos) / sin
    }

    /// The size of a junction once `new` joins its arms. `None` if it would make too sharp an angle.
    pub fn size_with(self, arms: &[Arm], new: Arm) -> Option<f64> {
        arms.iter().try_fold(new.half + self.turn, |size, &arm| {
            (arm.direction.dot(new.direction) <= SHARPEST).then(|| size.max(self.between(arm, new)))
        })
    }

    /// The radius of the paved ground of a turning loop.
    pub fn turning_loop(self, class: &RoadClass) -> f64 {
        1.1 * self.turn + class.width() / 2.0
    }

    /// The radius of the paved ground of a roundabout whose widest arm has this half width.
    pub fn roundabout(self, half: f64) -> f64 {
        2.0 * self.turn + 2.4 * half
    }

    /// The tightest bend in a street.
    pub fn least_radius(self, class: &RoadClass) -> f64 {
        class.radius.max(1.3 * self.turn + class.width() / 2.0)
    }

    /// The least distance between two crossroads.
    pub fn least_block(self, class: &RoadClass) -> f64 {
        (ROAD_PER_SIZE * (class.width() / 2.0 + self.turn)).max(class.width() + VERGE) + 2.0
    }
}
