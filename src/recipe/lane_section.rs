//! The lanes across a road at one place.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Drive, LaneKind};
use crate::base::geometry::Side;

/// Which way a lane runs along its road's line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    /// Forward, then backward.
    pub const BOTH: [Self; 2] = [Self::Forward, Self::Backward];

    /// The other direction.
    #[inline]
    pub fn opposite(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }
}

/// One strip along a road.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LaneSpec {
    /// What it is for.
    pub kind: LaneKind,
    /// The direction of its traffic or, if it has none, of the half of the road that it belongs to. A median belongs
    /// to the backward half.
    pub direction: Direction,
    /// Metres across; 0 where a strip of a baked road is absent.
    pub width: f64,
    /// Metres from the road's line to its middle, positive to the left.
    pub offset: f64,
    /// Whether it is a turn pocket.
    pub is_pocket: bool,
    /// A motor lane's number, from 1 at the kerb. A cycle lane has 1, and any other strip 0.
    pub number: u8,
}

impl LaneSpec {
    /// The lateral offset of one of its edges, positive to the left of the road's line.
    #[inline]
    pub fn border(&self, side: Side) -> f64 {
        self.offset + side.sign() * self.width / 2.0
    }

    /// The same strip, a share of the way to another place and width.
    pub fn blended(self, other: Self, share: f64) -> Self {
        let blend = |from: f64, to: f64| from + (to - from) * share;
        Self { width: blend(self.width, other.width), offset: blend(self.offset, other.offset), ..self }
    }
}

/// The lanes across a road at one place. Left and right are as seen along the road's line, which is the middle of
/// the carriageway that its class gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct LaneSection {
    drive: Drive,
    /// From left to right.
    lanes: Vec<LaneSpec>,
    /// The lanes of each direction. The bake asks for these in its inner loops.
    traffic: [DirectionLanes; 2],
    /// Metres from the road's line, on the left and on the right.
    kerbs: [f64; 2],
    level_edges: [f64; 2],
    edges: [f64; 2],
}

/// The lanes that run one way, in two orders.
#[derive(Clone, Debug, PartialEq)]
struct DirectionLanes {
    /// The motor lanes, from the kerb inwards.
    motor: Vec<LaneSpec>,
    /// The general lanes from the kerb inwards, then the bus lanes likewise, then any cycle lane.
    by_use: Vec<LaneSpec>,
    /// How many are general lanes.
    general: usize,
}

impl DirectionLanes {
    /// From one half of a road, listed outwards. Its lanes are given their numbers.
    fn of(half: &mut [LaneSpec]) -> Self {
        let (mut motor, mut cycle) = (Vec::new(), None);
        for strip in half.iter_mut().rev() {
            strip.number = match strip.kind {
                _ if strip.width == 0.0 => 0,
                LaneKind::Drive | LaneKind::Bus => motor.len() as u8 + 1,
                kind => u8::from(kind == LaneKind::Cycle),
            };
            match strip.kind {
                _ if strip.number == 0 => {}
                LaneKind::Cycle => cycle = Some(*strip),
                _ => motor.push(*strip),
            }
        }
        let bus = motor.iter().position(|lane| lane.kind == LaneKind::Drive).unwrap_or(0);
        let by_use = motor[bus..].iter().chain(&motor[..bus]).copied().chain(cycle).collect();
        Self { general: motor.len() - bus, motor, by_use }
    }
}

impl LaneSection {
    /// Lays out the strips of each direction, which are listed from the middle of the road outwards as a kind and a
    /// width. A median is the first of the backward ones.
    pub fn new(drive: Drive, forward: &[(LaneKind, f64)], backward: &[(LaneKind, f64)]) -> Self {
        let inside_kerb = |strips: &[(LaneKind, f64)]| {
            strips.iter().take_while(|(kind, _)| !ends_carriageway(*kind)).count()
        };
        let between_kerbs = [forward, backward].into_iter().flat_map(|strips| &strips[..inside_kerb(strips)]);
        let carriageway = between_kerbs.fold(0.0, |sum, (_, width)| sum + width);
        let half = |direction: Direction, strips: &[(LaneKind, f64)]| {
            // Both parts are measured from the kerb, so that the two halves of a road mirror each other exactly.
            let place = |outwards: f64| {
                move |from_kerb: &mut f64, &(kind, width): &(LaneKind, f64)| {
                    let from_line = carriageway / 2.0 + outwards * (*from_kerb + width / 2.0);
                    *from_kerb += width;
                    let offset = drive.side_of(direction).sign() * from_line;
                    Some(LaneSpec { kind, direction, width, offset, is_pocket: false, number: 0 })
                }
            };
            let (inner, outer) = strips.split_at(inside_kerb(strips));
            let mut half: Vec<LaneSpec> = inner.iter().rev().scan(0.0, place(-1.0)).collect();
            half.reverse();
            half.extend(outer.iter().scan(0.0, place(1.0)));
            half
        };
        Self::of_halves(drive, half(Direction::Forward, forward), half(Direction::Backward, backward))
    }

    /// From strips that have their places, listed from the middle of the road outwards.
    pub(super) fn of_halves(drive: Drive, forward: Vec<LaneSpec>, backward: Vec<LaneSpec>) -> Self {
        let mut halves = [forward, backward];
        let traffic = halves.each_mut().map(|half| DirectionLanes::of(half));
        if drive.side_of(Direction::Forward) == Side::Right {
            halves.reverse();
        }
        let [left, right] = &halves;
        let middle = left.first().map(|strip| strip.border(Side::Right));
        let middle = middle.or(right.first().map(|strip| strip.border(Side::Left))).unwrap_or(0.0);
        // Metres to the outer border of the strips of each half, up to the one that `count` picks.
        let reach = |count: &dyn Fn(&[LaneSpec]) -> usize| {
            Side::BOTH.map(|side| {
                let half = &halves[side as usize];
                side.sign() * half[..count(half)].last().map_or(middle, |strip| strip.border(side))
            })
        };
        let is_level = |strip: &LaneSpec| strip.width > 0.0 && !ends_carriageway(strip.kind);
        Self {
            drive,
            lanes: left.iter().rev().chain(right).copied().collect(),
            traffic,
            kerbs: reach(&|half| {
                half.iter().take_while(|strip| strip.width == 0.0 || is_level(strip)).count()
            }),
            level_edges: reach(&|half| half.iter().rposition(is_level).map_or(0, |last| last + 1)),
            edges: reach(&|half| half.len()),
        }
    }

    /// Driving lanes of one width, forward and backward, with the same sidewalk on each side.
    pub fn uniform(drive: Drive, lanes: [u8; 2], lane_width: f64, sidewalk: f64) -> Self {
        let [forward, backward] = lanes.map(|count| {
            let driving = std::iter::repeat_n((LaneKind::Drive, lane_width), count.into());
            driving.chain((sidewalk > 0.0).then_some((LaneKind::Sidewalk, sidewalk))).collect::<Vec<_>>()
        });
        Self::new(drive, &forward, &backward)
    }

    /// The strips of one direction's half of the road, from the middle outwards.
    pub fn outwards(&self, direction: Direction) -> Vec<LaneSpec> {
        let half = self.lanes.iter().copied().filter(|strip| strip.direction == direction);
        if self.drive.side_of(direction) == Side::Left { half.rev().collect() } else { half.collect() }
    }

    /// The same strips, moved to the left.
    pub fn shifted(&self, left: f64) -> Self {
        self.with_each(|_, strip| LaneSpec { offset: strip.offset + left, ..strip })
    }

    /// A share of the way to another section with the same list of strips.
    pub fn blended(&self, other: &Self, share: f64) -> Self {
        self.with_each(|place, strip| strip.blended(other.lanes[place], share))
    }

    fn with_each(&self, change: impl Fn(usize, LaneSpec) -> LaneSpec) -> Self {
        let lanes = self.lanes.iter().enumerate().map(|(place, &strip)| change(place, strip)).collect();
        let changed = Self { lanes, ..self.clone() };
        Self::of_halves(
            self.drive,
            changed.outwards(Direction::Forward),
            changed.outwards(Direction::Backward),
        )
    }

    /// The most metres that a border of a chosen strip moves, to another section with the same list of strips.
    pub fn largest_shift(&self, other: &Self, is_chosen: impl Fn(&LaneSpec) -> bool) -> f64 {
        let pairs = self.lanes.iter().zip(&other.lanes).filter(|(strip, _)| is_chosen(strip));
        let shifts = pairs.flat_map(|(a, b)| Side::BOTH.map(|side| (a.border(side) - b.border(side)).abs()));
        shifts.fold(0.0, f64::max)
    }

    /// The side that traffic keeps to.
    pub fn drive(&self) -> Drive {
        self.drive
    }

    /// Every strip, from left to right.
    #[inline]
    pub fn lanes(&self) -> &[LaneSpec] {
        &self.lanes
    }

    /// The motor lanes of one direction, from the kerb inwards.
    #[inline]
    pub fn driving_lanes(&self, direction: Direction) -> &[LaneSpec] {
        &self.traffic[direction as usize].motor
    }

    /// The motor lanes of one direction without its bus lanes, unless it has no others.
    #[inline]
    pub fn general_lanes(&self, direction: Direction) -> &[LaneSpec] {
        let lanes = &self.traffic[direction as usize];
        &lanes.by_use[..lanes.general]
    }

    /// Every lane of one direction: [`Self::general_lanes`], then the bus lanes beside them, then any cycle lane.
    #[inline]
    pub fn lanes_by_use(&self, direction: Direction) -> &[LaneSpec] {
        &self.traffic[direction as usize].by_use
    }

    /// Whether motor traffic does not run both ways.
    #[inline]
    pub fn is_one_way(&self) -> bool {
        self.traffic.iter().any(|lanes| lanes.motor.is_empty())
    }

    /// Whether it has any motor lane.
    #[inline]
    pub fn is_motor_road(&self) -> bool {
        self.traffic.iter().any(|lanes| !lanes.motor.is_empty())
    }

    /// Whether it has no lanes, and is only for walking.
    #[inline]
    pub fn is_path(&self) -> bool {
        self.traffic.iter().all(|lanes| lanes.by_use.is_empty())
    }

    /// Metres across the narrowest motor lane.
    pub fn narrowest_lane(&self) -> f64 {
        self.traffic
            .iter()
            .flat_map(|lanes| &lanes.motor)
            .map(|lane| lane.width)
            .fold(f64::INFINITY, f64::min)
    }

    /// The median, if there is one.
    pub fn median(&self) -> Option<&LaneSpec> {
        self.lanes.iter().find(|strip| strip.kind == LaneKind::Median && strip.width > 0.0)
    }

    /// The sidewalk on one side, if there is one.
    pub fn sidewalk(&self, side: Side) -> Option<&LaneSpec> {
        let is_there = |strip: &&LaneSpec| strip.width > 0.0 && self.drive.side_of(strip.direction) == side;
        self.lanes.iter().filter(is_there).find(|strip| strip.kind == LaneKind::Sidewalk)
    }

    /// The lateral offset of the border between the forward half and the backward one.
    pub fn centre_line(&self) -> f64 {
        let first_right = self.lanes.iter().find(|strip| self.drive.side_of(strip.direction) == Side::Right);
        first_right.map_or(-self.edge(Side::Right), |strip| strip.border(Side::Left))
    }

    /// The lateral offset of the middle of the median or, without one, of the centre line.
    pub fn divider(&self) -> f64 {
        self.median().map_or_else(|| self.centre_line(), |median| median.offset)
    }

    /// Metres from kerb to kerb, any median included.
    #[inline]
    pub fn carriageway(&self) -> f64 {
        self.kerbs[0] + self.kerbs[1]
    }

    /// Metres from the road's line to the first kerb on one side, or to the edge of the paving if there is none.
    #[inline]
    pub fn kerb(&self, side: Side) -> f64 {
        self.kerbs[side as usize]
    }

    /// Metres from the road's line to the further of its two kerbs.
    #[inline]
    pub fn max_kerb(&self) -> f64 {
        self.kerbs[0].max(self.kerbs[1])
    }

    /// Metres from the road's line to the last kerb on one side, which lies beyond any cycle track.
    #[inline]
    pub fn outer_kerb(&self, side: Side) -> f64 {
        self.level_edges[side as usize]
    }

    /// Metres of sidewalk and verge behind the last kerb on one side.
    #[inline]
    pub fn roadside(&self, side: Side) -> f64 {
        self.edge(side) - self.outer_kerb(side)
    }

    /// Whether there is a sidewalk on either side.
    pub fn has_sidewalk(&self) -> bool {
        self.lanes.iter().any(|lane| lane.kind == LaneKind::Sidewalk && lane.width > 0.0)
    }

    /// Metres from the road's line to the edge of the paving on one side.
    #[inline]
    pub fn edge(&self, side: Side) -> f64 {
        self.edges[side as usize]
    }

    /// Metres from the road's line to the further edge of the paving.
    #[inline]
    pub fn max_extent(&self) -> f64 {
        self.edge(Side::Left).max(self.edge(Side::Right))
    }

    /// Metres across all the paving.
    #[inline]
    pub fn width(&self) -> f64 {
        self.edge(Side::Left) + self.edge(Side::Right)
    }

    /// The tightest radius of the road's line that leaves every motor lane `lane_radius`, and folds no paving.
    pub fn min_centre_radius(&self, lane_radius: f64) -> f64 {
        let lanes = self.traffic.iter().flat_map(|lanes| &lanes.motor);
        lanes.map(|lane| lane_radius + lane.offset.abs()).fold(self.max_extent(), f64::max)
    }
}

/// Whether a strip of this kind lies beyond the carriageway's kerb.
fn ends_carriageway(kind: LaneKind) -> bool {
    kind.is_raised() && kind != LaneKind::Median
}

#[cfg(test)]
mod tests {
    use super::LaneKind::{Drive as Lane, Sidewalk};
    use super::*;

    fn lopsided(drive: Drive) -> LaneSection {
        LaneSection::new(drive, &[(Lane, 3.0), (Lane, 4.0), (Sidewalk, 2.0)], &[(Lane, 3.0)])
    }

    #[test]
    fn strips_lie_side_by_side_about_the_middle_of_the_carriageway() {
        let section = lopsided(Drive::Right);
        let borders: Vec<_> =
            section.lanes().iter().map(|lane| Side::BOTH.map(|side| lane.border(side))).collect();
        assert_eq!(borders, [[5.0, 2.0], [2.0, -1.0], [-1.0, -5.0], [-5.0, -7.0]]);
        assert_eq!(Side::BOTH.map(|side| section.edge(side)), [5.0, 7.0]);
        assert_eq!((section.carriageway(), section.width(), section.max_extent()), (10.0, 12.0, 7.0));
        assert_eq!(section.min_centre_radius(5.0), 8.5);
    }

    #[test]
    fn driving_lanes_count_from_the_kerb_on_both_driving_sides() {
        for (drive, sign) in [(Drive::Right, -1.0), (Drive::Left, 1.0)] {
            let section = lopsided(drive);
            let offsets = |direction| -> Vec<f64> {
                section.driving_lanes(direction).iter().map(|lane| sign * lane.offset).collect()
            };
            assert_eq!(Direction::BOTH.map(offsets), [vec![3.0, -0.5], vec![-3.5]]);
            assert_eq!(section.roadside(Side::of(sign)), 2.0);
        }
    }

    #[test]
    fn a_one_way_road_keeps_both_sidewalks() {
        let section = LaneSection::uniform(Drive::Right, [2, 0], 3.0, 1.5);
        assert!(section.is_one_way());
        assert_eq!(Side::BOTH.map(|side| section.edge(side)), [4.5, 4.5]);
    }
}
