//! Parts opposing turns across traffic that would pass behind each other, as over a wide median.

use crate::bake::builder::{JunctionBuilder, LanePair};
use crate::bake::control::cross;
use crate::bake::{Movement, Turn};
use crate::base::geometry::PoseGap;
use crate::recipe::{DesignVehicle, Drive};

/// Where two such turns cross, both cut the corner instead, if they then pass in front of each other.
pub(super) fn part(builder: &JunctionBuilder, movements: &mut [(LanePair, Movement)]) {
    let across = if builder.design.drive == Drive::Right { Turn::Left } else { Turn::Right };
    let may_cut = |movement: &Movement| movement.turn == across && movement.vehicle == DesignVehicle::Car;
    for second in 0..movements.len() {
        let (earlier, rest) = movements.split_at_mut(second);
        let (pair, later) = &mut rest[0];
        if !may_cut(later) {
            continue;
        }
        for (other, first) in
            earlier.iter_mut().filter(|(_, first)| may_cut(first) && first.mode == later.mode)
        {
            let mut arms = [pair.from, pair.to, other.from, other.to];
            arms.sort_unstable();
            if arms.windows(2).any(|two| two[0] == two[1]) || !cross(first, later) {
                continue;
            }
            let cut = |it: &Movement| {
                PoseGap::new(it.line.start(), it.line.end()).diagonal(builder.design.min_radius)
            };
            let Some((one, another)) = cut(first).zip(cut(later)) else { continue };
            let arcs = (std::mem::replace(&mut first.line, one), std::mem::replace(&mut later.line, another));
            if cross(first, later) {
                (first.line, later.line) = arcs;
            }
        }
    }
}
