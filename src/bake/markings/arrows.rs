//! The arrows that tell a driver where a lane leads.

use glam::DVec2;

use crate::bake::{BakedJunction, Direction, LaneIndex, Movement, Network, Turn};
use crate::base::geometry::angle_between;
use crate::recipe::{Drive, Mode, PathEnd};

/// Metres from an arrow's tail to the end of its lane.
const SETBACK: f64 = 11.0;

/// The right and left edge at each station, in metres ahead of the tail and to the left of it.
type ArrowShape = [[[f64; 2]; 2]];

const STRAIGHT: &ArrowShape = &[
    [[0.0, -0.1], [0.0, 0.1]],
    [[3.3, -0.1], [3.3, 0.1]],
    [[3.3, -0.35], [3.3, 0.35]],
    [[5.0, 0.0], [5.0, 0.0]],
];
const LEFT: &ArrowShape = &[
    [[0.0, -0.1], [0.0, 0.1]],
    [[1.9, -0.1], [1.6, 0.1]],
    [[2.6, 0.55], [2.1, 0.55]],
    [[3.2, 0.55], [1.5, 0.55]],
    [[2.6, 1.05], [2.6, 1.05]],
];

/// An arrow for one turn from a lane, where drivers have both lanes and exits to choose from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LaneArrow {
    /// Its lane.
    pub lane: LaneIndex,
    /// The turn that it shows; never a U-turn.
    pub turn: Turn,
    /// The direction of its lane.
    pub direction: Direction,
    /// Metres along the road's line at which its lane ends.
    pub lane_end: f64,
    /// Metres from the road's line to its tail, positive to the left.
    pub offset: f64,
}

impl LaneArrow {
    pub(super) fn of(network: &Network, lane: LaneIndex) -> impl Iterator<Item = Self> {
        let (road, direction, end) =
            (network.road_of(lane), network.lanes[lane].direction, network.lanes[lane].exit());
        let junction = &network.junctions[road.junction_at(end)];
        let roads =
            junction.arms.iter().filter(|arm| network.roads[arm.road].lanes_at(arm.side).is_motor_road());
        let (beside, own) = (road.lanes_at(end).driving_lanes(direction), &network.lanes[lane]);
        let has_choice =
            beside.len() > 1 && roads.count() > 2 && own.kind.is_motor() && !own.closes && !road.is_ring;
        let last = road
            .spans()
            .find(|span| span.along.contains(&road.station_of(end)) || span.along.end >= road.line.length());
        let is_marked = has_choice && last.is_some_and(|span| span.along.end - span.along.start >= SETBACK);
        let kerb_turn = if network.drive == Drive::Left { Turn::Left } else { Turn::Right };
        let is_made = move |&turn: &Turn| {
            let is_own = |movement: &&Movement| movement.from == lane && movement.mode == Mode::Drive;
            let mut turns = junction.movements.iter().filter(is_own).map(|movement| movement.turn);
            // Before a roundabout the arrows show the exits: the first from the kerb lane, and the last from the inner.
            is_marked
                && match turn {
                    _ if junction.group.is_none() => turns.any(|made| made == turn),
                    _ if !has_exit(network, junction, network.lane_line(lane).end().direction, turn) => false,
                    Turn::Straight => true,
                    _ => usize::from(own.index) == if turn == kerb_turn { 1 } else { beside.len() },
                }
        };
        [Turn::Left, Turn::Straight, Turn::Right].into_iter().filter(is_made).map(move |turn| {
            let lane_end = road.station_of(end);
            Self { lane, turn, direction, lane_end, offset: network.lane_spec(lane, lane_end).offset }
        })
    }

    /// Its right and left edge at each station from tail to tip. In each point, `x` is metres along the road's line
    /// and `y` is metres to the left of that line.
    pub fn edges(self) -> impl Iterator<Item = [DVec2; 2]> {
        let sign = if self.direction == Direction::Forward { 1.0 } else { -1.0 };
        let on_road = move |[ahead, left]: [f64; 2]| {
            DVec2::new(self.lane_end + sign * (ahead - SETBACK), self.offset + sign * left)
        };
        let shape = if self.turn == Turn::Straight { STRAIGHT } else { LEFT };
        shape.iter().map(move |&[right, left]| match self.turn {
            Turn::Right => [left, right].map(|[ahead, aside]| on_road([ahead, -aside])),
            _ => [right, left].map(on_road),
        })
    }
}

/// Whether the roundabout that a junction is part of has an exit that way, for a driver who enters with that heading.
fn has_exit(network: &Network, entry: &BakedJunction, heading: DVec2, turn: Turn) -> bool {
    let next = |junction: &&BakedJunction| {
        let onward =
            junction.arms.iter().find(|arm| network.roads[arm.road].is_ring && arm.side == PathEnd::Start)?;
        Some(&network.junctions[network.roads[onward.road].to]).filter(|next| next.id != entry.id)
    };
    let arms = std::iter::successors(Some(entry), next).skip(1).flat_map(|junction| &junction.arms);
    let mut exits = arms.filter(|arm| {
        !network.roads[arm.road].is_ring && network.roads[arm.road].lanes_in_and_out(arm.side).1 > 0
    });
    exits.any(|arm| Turn::of_bend(angle_between(heading, arm.mouth.direction)) == turn)
}
