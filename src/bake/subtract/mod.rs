//! From every candidate to the movements kept, with a reason for each of the others.

mod crossing;
mod discipline;
mod select;

use smallvec::SmallVec;

use self::select::{Kept, Selection};
use super::hub::{Hub, Pair, SLACK, Spoke};
use super::{ArmIndex, LaneIndex, Missing, Movement, Reason, Removed, Road, Rule, Turn};
use crate::base::geometry::{Curve, Gap, Pose};
use crate::base::limits;
use crate::recipe::Side;

/// Radians of bend up to which a movement goes straight on.
const STRAIGHT: f64 = 40.0_f64.to_radians();
/// Radians of bend from which a movement is a U-turn.
const U_TURN: f64 = 170.0_f64.to_radians();

/// The candidates of one junction that the author named, each list in rising order.
#[derive(Clone, Default)]
pub(super) struct Orders {
    pub banned: Vec<Pair>,
    pub forced: Vec<Pair>,
}

impl Orders {
    pub fn is_empty(&self) -> bool {
        self.banned.is_empty() && self.forced.is_empty()
    }

    /// Whether so many are forced that none is followed: each would be held against every other.
    pub fn is_over_limit(&self) -> bool {
        self.forced.len() > limits::FORCED
    }

    pub fn bans(&self, pair: Pair) -> bool {
        self.banned.binary_search(&pair).is_ok()
    }

    fn forces(&self, pair: Pair) -> bool {
        self.forced.binary_search(&pair).is_ok()
    }
}

/// What became of a junction's candidates.
#[derive(Default)]
pub(super) struct Verdict {
    pub movements: Vec<Movement>,
    pub removed: Vec<Removed>,
    pub missing: Vec<Missing>,
}

/// The movements that a junction would keep if none were too tight: those that its size has to allow for.
pub(super) fn wanted(hub: &Hub, orders: &Orders) -> SmallVec<[Pair; 16]> {
    let bends = Bends::of(hub);
    let kept = Selection { hub, orders, bends: &bends, radius: |_| f64::INFINITY }.run();
    let pairs = kept.iter().map(|kept| kept.pair);
    pairs.chain(orders.forced.iter().copied().filter(|&pair| !bends.bends_back(pair))).collect()
}

/// Keeps or removes every candidate.
pub(super) fn subtract(hub: &Hub, orders: &Orders, roads: &[Road]) -> Verdict {
    let (bends, mut connectors) = (Bends::of(hub), Connectors::new(hub));
    let mut kept = Selection { hub, orders, bends: &bends, radius: |pair| connectors.radius(pair) }.run();
    kept.extend(orders.forced.iter().map(|&pair| Kept { pair, attempt: 1 }));
    kept.sort_unstable();
    kept.dedup_by_key(|kept| kept.pair);
    let mut maker = Maker { hub, orders, roads, bends: &bends, connectors };
    let mut movements: Vec<(Pair, Movement)> = Vec::with_capacity(kept.len());
    movements.extend(kept.iter().filter_map(|&kept| Some((kept.pair, maker.movement(kept)?))));
    let forbids_crossings = hub.rules().is_some_and(|rules| rules.crossings == Some(false));
    let crossed = if forbids_crossings { crossing::untangle(&mut maker, &mut movements) } else { Vec::new() };
    let mut kept = movements.iter().map(|(pair, _)| *pair).peekable();
    let lost = hub.candidates().filter(|pair| kept.next_if_eq(pair).is_none());
    let removed: Vec<Removed> = lost.map(|pair| maker.removed(pair, crossed.contains(&pair))).collect();
    let movements: Vec<Movement> = movements.into_iter().map(|(_, movement)| movement).collect();
    Verdict { missing: missing(hub.spokes.len(), &movements, &removed), movements, removed }
}

/// Each arm pair with candidates and no movement, with the reason that says most about it.
fn missing(arms: usize, movements: &[Movement], removed: &[Removed]) -> Vec<Missing> {
    const TELLING: [Reason; 5] =
        [Reason::Crossing, Reason::TooTight, Reason::BendsBack, Reason::Banned, Reason::LaneDiscipline];
    let mut reasons: SmallVec<[Option<Reason>; 36]> = smallvec::smallvec![None; arms * arms];
    for gone in removed {
        let reason = &mut reasons[gone.from_arm.get() * arms + gone.to_arm.get()];
        *reason = TELLING.into_iter().find(|&telling| telling == gone.reason || Some(telling) == *reason);
    }
    movements.iter().for_each(|kept| reasons[kept.from_arm.get() * arms + kept.to_arm.get()] = None);
    let row = |(at, reason): (usize, &Option<Reason>)| {
        Some(Missing {
            from: (at / arms).into(),
            to: (at % arms).into(),
            reason: (*reason)?,
            size_needed: None,
        })
    };
    reasons.iter().enumerate().filter_map(row).collect()
}

/// The change of heading from each arm to each other, in radians to the left.
struct Bends {
    arms: usize,
    bends: SmallVec<[f64; 36]>,
    max_bend: f64,
}

impl Bends {
    fn of(hub: &Hub) -> Self {
        // A ring goes straight on however far it curves, so its heading is taken at its node.
        let facing =
            |(spoke, mouth): (&Spoke, Pose)| if spoke.link.is_ring { spoke.line.start() } else { mouth };
        let poses: SmallVec<[Pose; 6]> = hub.spokes.iter().zip(hub.mouths()).map(facing).collect();
        let arms = poses.len();
        let mut bends: SmallVec<[f64; 36]> = smallvec::smallvec![0.0; arms * arms];
        for (from, to) in (0..arms).flat_map(|from| (0..from).map(move |to| (from, to))) {
            let is_round = hub.spokes[from].link.is_ring && hub.spokes[to].link.is_ring;
            let bend = if is_round { 0.0 } else { Gap::new(poses[from].reversed(), poses[to]).bend() };
            (bends[from * arms + to], bends[to * arms + from]) = (bend, -bend);
        }
        Self { arms, bends, max_bend: hub.limits.max_bend }
    }

    fn between(&self, from: usize, to: usize) -> f64 {
        self.bends[from * self.arms + to]
    }

    fn bends_back(&self, pair: Pair) -> bool {
        self.is_beyond(self.between(pair.from, pair.to))
    }

    fn is_beyond(&self, bend: f64) -> bool {
        bend.abs() > self.max_bend + 1e-9
    }

    fn turn(&self, pair: Pair) -> Turn {
        match self.between(pair.from, pair.to) {
            bend if bend.abs() <= STRAIGHT => Turn::Straight,
            bend if bend.abs() >= U_TURN => Turn::UTurn,
            bend if bend > 0.0 => Turn::Left,
            _ => Turn::Right,
        }
    }
}

/// The connectors built so far, in rising order. A candidate that no curve joins has `None`.
struct Connectors<'a> {
    hub: &'a Hub<'a>,
    mouths: SmallVec<[Pose; 6]>,
    built: Vec<(Pair, Option<Curve>)>,
}

impl<'a> Connectors<'a> {
    fn new(hub: &'a Hub<'a>) -> Self {
        Self { hub, mouths: hub.mouths(), built: Vec::with_capacity(4 * hub.spokes.len()) }
    }

    fn gap(&self, pair: Pair) -> Gap {
        self.hub.gap(pair, self.mouths[pair.from], self.mouths[pair.to])
    }

    fn find(&self, pair: Pair) -> Result<usize, usize> {
        self.built.binary_search_by_key(&pair, |(pair, _)| *pair)
    }

    fn line(&mut self, pair: Pair) -> Option<&Curve> {
        let at = self.find(pair).unwrap_or_else(|at| {
            self.built.insert(at, (pair, self.gap(pair).join(self.hub.limits.min_radius - SLACK)));
            at
        });
        self.built[at].1.as_ref()
    }

    fn radius(&mut self, pair: Pair) -> f64 {
        self.line(pair).map_or(0.0, Curve::tightest_radius)
    }
}

/// Makes the rows of kept and removed candidates.
struct Maker<'a> {
    hub: &'a Hub<'a>,
    orders: &'a Orders,
    roads: &'a [Road],
    bends: &'a Bends,
    connectors: Connectors<'a>,
}

impl Maker<'_> {
    fn movement(&mut self, Kept { pair, attempt }: Kept) -> Option<Movement> {
        let forced = self.orders.forces(pair);
        let line = self.connectors.line(pair).cloned().or_else(|| self.connectors.gap(pair).s_curve())?;
        Some(Movement {
            forced,
            ..movement(self.hub, self.roads, pair, self.bends.turn(pair), line, attempt)
        })
    }

    fn removed(&self, pair: Pair, has_crossed: bool) -> Removed {
        let built = self.connectors.find(pair).ok().map(|at| &self.connectors.built[at].1);
        let radius = built.map(|line| line.as_ref().map_or(0.0, Curve::tightest_radius));
        let reason = if has_crossed {
            Reason::Crossing
        } else if self.orders.bans(pair) {
            Reason::Banned
        } else if self.bends.bends_back(pair) {
            Reason::BendsBack
        } else if radius.is_some_and(|radius| radius < self.hub.limits.min_radius - SLACK) {
            Reason::TooTight
        } else {
            Reason::LaneDiscipline
        };
        let [from, to] = lanes(self.hub, self.roads, pair);
        let radius = radius.filter(|radius| radius.is_normal());
        Removed { from, to, from_arm: pair.from.into(), to_arm: pair.to.into(), reason, radius }
    }
}

/// A movement whose control is still to be settled.
pub(super) fn movement(
    hub: &Hub,
    roads: &[Road],
    pair: Pair,
    turn: Turn,
    line: Curve,
    attempt: u8,
) -> Movement {
    let [from, to] = lanes(hub, roads, pair);
    Movement {
        from,
        to,
        from_arm: ArmIndex::from(pair.from),
        to_arm: ArmIndex::from(pair.to),
        turn,
        line,
        attempt,
        forced: false,
        rank: 0,
        control: Rule::Free,
        conflicts: SmallVec::new(),
        yields_to: SmallVec::new(),
    }
}

/// The change of heading from one arm to another, in radians to the left.
pub(super) fn bend(hub: &Hub, from: usize, to: usize) -> f64 {
    Bends::of(hub).between(from, to)
}

/// The network's lanes that enter a junction by an arm, from the kerb.
pub(super) fn lanes_in(spoke: &Spoke, roads: &[Road]) -> impl Iterator<Item = LaneIndex> {
    (0..spoke.lanes_in).map(|number| lane(spoke, roads, number, Side::End))
}

/// The network's lanes at the two ends of a candidate.
fn lanes(hub: &Hub, roads: &[Road], pair: Pair) -> [LaneIndex; 2] {
    [
        lane(&hub.spokes[pair.from], roads, pair.from_lane, Side::End),
        lane(&hub.spokes[pair.to], roads, pair.to_lane, Side::Start),
    ]
}

/// The lane of an arm that has the given side of its own at the junction.
fn lane(spoke: &Spoke, roads: &[Road], number: u8, side: Side) -> LaneIndex {
    let skipped = if spoke.end.side == side { 0 } else { spoke.class().lanes.forward };
    LaneIndex(roads[spoke.road].lanes.start + u32::from(skipped + number))
}
