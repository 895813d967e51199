//! Where people cross the arms of a junction.

use glam::DVec2;
use smallvec::SmallVec;

use super::markings::{BAR_WIDTH, bar_offsets};
use super::road::side_along_road;
use super::walkways::{has_corner, walking_strip};
use super::{Arm, ArmIndex, BakedJunction, BakedRoad, JunctionKind, Movement, MovementIndex, Network};
use crate::base::geometry::{Bounds, Pose, Segment, Side};
use crate::recipe::{ArmChoice, Control};

/// Metres from a stop line to the crosswalk in front of it.
const STOP_LINE_GAP: f64 = 0.7;
/// Metres from the mouth to the middle of an unmarked crosswalk. Further in, the kerbs curve away and traffic turns.
pub(super) const UNMARKED_DEPTH: f64 = 0.1;
/// Metres from the mouth to the middle of a marked one.
pub(super) const CROSSWALK_DEPTH: f64 = STOP_LINE_GAP + Crosswalk::WIDTH / 2.0;
/// Metres from the mouth to its far edge.
pub(super) const CROSSWALK_REACH: f64 = STOP_LINE_GAP + Crosswalk::WIDTH;
/// Metres a second at which the slowest people cross.
const WALKING_SPEED: f64 = 1.2;

/// A way across an arm. It lies just inside its junction, so that the stop line behind it is at the lanes' end.
#[derive(Clone, Debug, PartialEq)]
pub struct Crosswalk {
    /// The arm that it crosses.
    pub arm: ArmIndex,
    /// Whether it is painted, and people have priority on it.
    pub marked: bool,
    /// Its middle on the road's line, facing into the junction.
    pub inward: Pose,
    /// Metres from there back to the mouth.
    pub depth: f64,
    /// Metres from there to the last kerb on the left and on the right, facing in.
    pub kerbs: [f64; 2],
    /// Likewise to the lines that people walk on.
    pub sidewalks: [f64; 2],
    /// The right and left edge of a splitter island that it crosses, in metres to the left of `inward`.
    pub refuge: Option<[f64; 2]>,
    /// The movements that pass over it, in order.
    pub conflicts: SmallVec<[MovementIndex; 8]>,
}

impl Crosswalk {
    /// Metres across every crosswalk, in the direction of the traffic.
    pub const WIDTH: f64 = 2.3;

    /// Seconds to walk from kerb to kerb.
    pub fn seconds_to_cross(&self) -> f64 {
        (self.kerbs[0] + self.kerbs[1]) / WALKING_SPEED
    }

    /// From the end of one sidewalk, up to the crossing and over it, to the end of the other.
    pub fn line(&self) -> [DVec2; 4] {
        let [left, right] = [self.sidewalks[0], -self.sidewalks[1]].map(|left| self.inward.aside(left));
        [left.ahead(-self.depth), left, right, right.ahead(-self.depth)].map(|pose| pose.at)
    }

    /// Each bar in plan: its right and left corner at the end nearer the road, then at the further end.
    pub fn bars(&self) -> impl Iterator<Item = [[DVec2; 2]; 2]> {
        let [left, right] = self.kerbs;
        let corner = move |ahead: f64, aside: f64| self.inward.aside(aside).ahead(ahead).at;
        let parts = match self.refuge {
            Some([near, far]) => [Some([-right, near]), Some([far, left])],
            None => [Some([-right, left]), None],
        };
        let middles = parts
            .into_iter()
            .flatten()
            .filter(|_| self.marked)
            .flat_map(|[from, to]| bar_offsets(to - from).map(move |offset| from.midpoint(to) + offset));
        middles.map(move |middle| {
            [-Self::WIDTH / 2.0, Self::WIDTH / 2.0].map(|ahead| {
                [corner(ahead, middle - BAR_WIDTH / 2.0), corner(ahead, middle + BAR_WIDTH / 2.0)]
            })
        })
    }

    fn over(junction: &BakedJunction, index: usize, road: &BakedRoad, marked: bool) -> Self {
        let arm = &junction.arms[index];
        let sides = [Side::Right, Side::Left].map(|outward| side_along_road(arm.side, outward));
        let (lanes, depth) = (road.lanes_at(arm.side), if marked { CROSSWALK_DEPTH } else { UNMARKED_DEPTH });
        let mut crosswalk = Self {
            arm: index.into(),
            marked,
            inward: arm.mouth.reversed().ahead(depth),
            depth,
            kerbs: sides.map(|side| lanes.outer_kerb(side)),
            sidewalks: sides.map(|side| side.sign() * walking_strip(lanes, side).0),
            refuge: lanes
                .median()
                .filter(|_| junction.group.is_some())
                .map(|median| [sides[1], sides[0]].map(|side| sides[0].sign() * median.border(side))),
            conflicts: SmallVec::new(),
        };
        // The line is tested a little further in, since a connector that is written may stray from its curve.
        let line =
            Self { inward: crosswalk.inward.ahead(0.1), depth: depth + 0.1, ..crosswalk.clone() }.line();
        let bounds = Bounds::of(line);
        let passes_over = |movement: &Movement| {
            let crosses = |piece: &Segment| {
                line.windows(2).any(|leg| Segment::line(leg[0], leg[1]).crossings(piece).next().is_some())
            };
            [movement.from_arm, movement.to_arm].contains(&crosswalk.arm)
                || movement.line.segments().iter().any(|piece| may_touch(piece, bounds) && crosses(piece))
        };
        let over = junction.movements.iter().enumerate().filter(|(_, movement)| passes_over(movement));
        crosswalk.conflicts = over.map(|(number, _)| number.into()).collect();
        crosswalk
    }
}

/// A quick test without trigonometry: whether a segment's whole line or circle comes near a box.
fn may_touch(segment: &Segment, bounds: Bounds) -> bool {
    let side = |corner: DVec2| {
        let to = corner - segment.start.at;
        segment.start.direction.perp_dot(to) - segment.curvature / 2.0 * to.length_squared()
    };
    let corners = [bounds.min, bounds.max, bounds.min.with_x(bounds.max.x), bounds.max.with_x(bounds.min.x)];
    let bulge = segment.curvature.abs() * (bounds.max - bounds.min).length_squared() / 8.0;
    let sides = corners.map(side);
    sides.iter().any(|&side| side <= bulge) && sides.iter().any(|&side| side >= -bulge)
}

/// The crosswalks of a junction whose control has been chosen. `chosen` is its `crosswalks` key.
pub(super) fn of_junction(
    junction: &BakedJunction,
    chosen: Option<&ArmChoice>,
    roads: &[BakedRoad],
) -> Vec<Crosswalk> {
    let (count, road) = (junction.arms.len(), |arm: &Arm| &roads[arm.road.get()]);
    // People walk round the end of a road that goes on only as footpaths.
    let streets = junction.arms.iter().filter(|arm| !road(arm).is_path()).count();
    if junction.kind != JunctionKind::Junction || streets < 2 {
        return Vec::new();
    }
    let is_marked = |arm: &Arm| match chosen {
        Some(chosen) => chosen.covers(&arm.name),
        None => {
            matches!(junction.control, Control::Signals | Control::Roundabout)
                && road(arm).lanes_at(arm.side).has_sidewalk()
        }
    };
    let crossable = (0..count).filter(|&index| {
        let road = road(&junction.arms[index]);
        !road.is_path()
            && !road.is_ring
            && [index + count - 1, index].iter().all(|arm| has_corner(roads, junction, arm % count))
    });
    let mut crossed: SmallVec<[usize; 6]> = crossable.collect();
    // One road that only passes through needs one crossing at most: where it is marked, or a walkway ends.
    if streets == 2 {
        let ends_walkway =
            |arm: &Arm| road(arm).is_path() || !Side::BOTH.iter().all(|&side| road(arm).is_walked(side));
        let is_needed = junction.arms.iter().any(ends_walkway);
        crossed.retain(|index| is_needed || is_marked(&junction.arms[*index]));
        crossed.sort_by_key(|&index| (!is_marked(&junction.arms[index]), &junction.arms[index].name));
        crossed.truncate(1);
    }
    let over = |index: usize| {
        Crosswalk::over(junction, index, road(&junction.arms[index]), is_marked(&junction.arms[index]))
    };
    crossed.into_iter().map(over).collect()
}

impl Network {
    /// The crosswalk at one end of a road, if there is one.
    pub fn crosswalk_at(&self, road: super::RoadIndex, end: crate::recipe::PathEnd) -> Option<&Crosswalk> {
        let junction = &self.junctions[self.roads[road].junction_at(end)];
        junction
            .crosswalks
            .iter()
            .find(|it| (junction.arms[it.arm].road, junction.arms[it.arm].side) == (road, end))
    }
}
