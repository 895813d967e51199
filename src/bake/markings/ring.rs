//! The paint inside the junctions of a roundabout: its lane lines, and the edge of its ring across each entry.

use glam::DVec2;

use super::lines::DashPattern;
use super::{BAR_WIDTH, LINE_WIDTH};
use crate::bake::{ArmIndex, BakedJunction, Movement, Network};
use crate::base::geometry::Curve;
use crate::recipe::Mode;

impl Network {
    /// The right and left edge, at each station, of each dash in a junction. Only those of a roundabout have any.
    pub fn ring_dashes(&self, junction: &BakedJunction) -> Vec<Vec<[DVec2; 2]>> {
        let is_ring = |arm: ArmIndex| self.roads[junction.arms[arm].road].is_ring;
        let half_width = |movement: &Movement| self.lane_spec(movement.to, 0.0).width / 2.0;
        // Behind a crosswalk, an entry's own give-way line is far from the ring.
        let is_set_back = |movement: &&Movement| {
            let mut crosswalks = junction.crosswalks.iter().filter(|it| it.marked && it.refuge.is_some());
            movement.mode == Mode::Drive && crosswalks.any(|crosswalk| crosswalk.arm == movement.from_arm)
        };
        let is_in_entry = |dash: &Curve| {
            let at = dash.pose_at(dash.length() / 2.0).at;
            junction
                .movements
                .iter()
                .filter(is_set_back)
                .any(|it| it.line.project(at).distance < half_width(it) - BAR_WIDTH / 2.0)
        };
        let mut dashes = Vec::new();
        for round in junction.movements.iter().filter(|it| is_ring(it.from_arm) && is_ring(it.to_arm)) {
            let is_outermost = self.lanes[round.from].index == 1;
            let (pattern, width, beyond) = if is_outermost {
                (DashPattern::GIVE_WAY, BAR_WIDTH, BAR_WIDTH / 2.0)
            } else {
                (DashPattern::RING, LINE_WIDTH, 0.0)
            };
            let border = round.line.offset(self.drive.kerb_sign() * (half_width(round) + beyond));
            let own = pattern.over(0.0..border.length()).map(|dash| border.slice(dash.start, dash.end));
            dashes.extend(own.filter(|dash| !is_outermost || is_in_entry(dash)).map(|dash| {
                dash.vertices().map(|(_, pose)| [-0.5, 0.5].map(|side| pose.aside(side * width).at)).collect()
            }));
        }
        dashes
    }
}
