//! Grows new streets from those already there, tier by tier.
//!
//! As in Parish and Müller's street growth, a priority queue holds proposed starts, and each street that passes the
//! local constraints proposes more. Every choice, and the order of the queue, comes from the seed of a branch point.
//! No street crosses a through street, so the land between through streets fills up regardless of the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;
use rand::RngExt;

use super::branch_points::{BranchPoint, MAX_SKEW};
use super::candidate::{AddedStreet, CandidateStreet, GrowthLimit};
use super::context::DistrictContext;
use super::draft::{Attachment, DraftNetwork, DraftNodeIndex, DraftRoadIndex, STEP};
use super::layouts::StreetRole;
use super::trace::{GrowthGoal, JoinPlaces, trace};
use crate::base::geometry::{Pose, polygon};
use crate::base::random::Seed;
use crate::base::{Cancel, Result};

/// Metres between one bridge and the next.
pub(super) const BRIDGE_SPACING: f64 = 300.0;
/// Blocks from any road beyond which a new street starts on open ground.
const ISOLATION: f64 = 1.7;
/// The distance from any road at which ground counts as empty, relative to the last tier's `min_gap`.
const INFILL_DISTANCE_FACTOR: f64 = 1.15;
/// The most streets that are sent toward one empty place.
const MAX_INFILLS: usize = 3;
/// Streets tried between checks for cancellation.
const CANCEL_INTERVAL: usize = 128;
/// In a planned layout, streets grow freely only on ground steeper than this share of their `max_grade`.
const GENTLE_GRADE_SHARE: f64 = 0.6;
/// The minimum length of a dead end, relative to its gap from parallel streets.
const MIN_DEAD_END_GAPS: f64 = 0.8;
/// Metres across the squares that seed a street which starts at no branch point.
const SEED_SQUARE: f64 = 8.0;

/// Where a street may start.
#[derive(Clone, Copy)]
enum StartPlace {
    /// This many metres along a road, which may have a node there by the time that the street is tried.
    Branch(DraftRoadIndex, f64),
    At(Attachment),
}

/// A street that is waiting to be tried.
#[derive(Clone, Copy)]
struct StreetStart {
    place: StartPlace,
    direction: DVec2,
    /// An index into the layout's tiers.
    tier: usize,
    /// The metres left to a street that continues from here. `None` for a new branch.
    remaining: Option<f64>,
    /// The generated street that it is the next part of.
    before: Option<DraftRoadIndex>,
    seed: Seed,
}

/// Which starts of a tier are tried first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum StartOrder {
    Continuation,
    FromStreet,
    /// Roads are what designers move, and a street that ends on one changes less with it than one that starts there.
    FromRoad,
}

/// The growth of one district.
pub(super) struct StreetGrowth<'a> {
    context: &'a DistrictContext<'a>,
    draft: &'a mut DraftNetwork,
    seed: Seed,
    starts: Vec<StreetStart>,
    /// The tier, the order and a random rank within it, and the index of each waiting start.
    queue: BinaryHeap<Reverse<(u8, StartOrder, u64, u32)>>,
}

impl<'a> StreetGrowth<'a> {
    pub fn new(context: &'a DistrictContext<'a>, draft: &'a mut DraftNetwork) -> Self {
        let seed = context.spec.seed.of("growth");
        Self { context, draft, seed, starts: Vec::new(), queue: BinaryHeap::new() }
    }

    /// Grows from the roads that are there, and then fills in wherever that left buildable land empty.
    pub fn grow(mut self, loose_ends: &[DraftNodeIndex], probes: &[DVec2], cancel: &Cancel) -> Result<()> {
        let context = self.context;
        for &node in loose_ends {
            // A street along a guide line may have continued it already.
            if self.draft.nodes[node].arms.len() == 1 {
                let seed = self.seed.around(self.draft.nodes[node].at, SEED_SQUARE);
                self.enqueue(self.continuation(node, seed), StartOrder::Continuation, seed);
            }
        }
        (0..self.draft.roads.len()).for_each(|road| self.queue_branches(road.into(), 0));
        self.drain_queue(cancel)?;
        for &at in probes
            .iter()
            .filter(|&&at| context.is_built_up(at) && context.buildable_heights(at, 0.0).is_some())
        {
            cancel.check()?;
            for _ in 0..MAX_INFILLS {
                if !self.infill(at) {
                    break;
                }
                self.drain_queue(cancel)?;
            }
        }
        Ok(())
    }

    /// Starts a street toward a point that is far from any, or else at it. False if none is needed or none fits.
    fn infill(&mut self, at: DVec2) -> bool {
        let (context, tiers) = (self.context, self.context.rules.tiers);
        let block = context.street_spacing(Pose { at, ..context.centre });
        let Some(road) = self.draft.nearest(at, ISOLATION * block) else { return self.start_isolated(at) };
        let is_served = road.distance < INFILL_DISTANCE_FACTOR * tiers[tiers.len() - 1].min_gap * block;
        if is_served || self.is_left_to_guides(at) {
            return false;
        }
        let foot = self.draft.project(road.piece, at);
        let places: Vec<_> = self.draft.meeting_places(foot, context.branch_spacing).collect();
        let minor = (0..tiers.len()).filter(|&tier| tiers[tier].role != StreetRole::Collector);
        let mut tries = minor.flat_map(|tier| places.iter().map(move |&place| (tier, place)));
        let has_branched = tries.any(|(tier, (attachment, road))| {
            let direction = road.direction.perp() * road.lateral_offset(at).signum();
            let seed = self.seed.around(road.at + direction * STEP, SEED_SQUARE).nth(tier as u64);
            let place = StartPlace::At(attachment);
            self.start_street(StreetStart { place, direction, tier, remaining: None, before: None, seed })
                .is_some()
        });
        has_branched || road.distance > block && self.start_isolated(at)
    }

    /// Whether a planned layout leaves this ground to its guide lines, so that no street grows there.
    fn is_left_to_guides(&self, at: DVec2) -> bool {
        let (context, gentle) =
            (self.context, GENTLE_GRADE_SHARE * self.context.spec.class(StreetRole::Street).max_grade);
        context.rules.is_planned() && (context.irregularity == 0.0 || context.gradient(at).length() < gentle)
    }

    /// Tries every queued start, and those that they add.
    fn drain_queue(&mut self, cancel: &Cancel) -> Result<()> {
        for count in 1.. {
            let Some(Reverse((.., number))) = self.queue.pop() else { break };
            self.start_street(self.starts[number as usize]);
            if count % CANCEL_INTERVAL == 0 {
                cancel.check()?;
            }
        }
        self.starts.clear();
        Ok(())
    }

    /// Starts a street on open ground, of the first tier that fits in any direction of the orientation field.
    fn start_isolated(&mut self, at: DVec2) -> bool {
        let pose = Pose { at, ..self.context.centre };
        let axis = DVec2::from_angle(self.context.turn_to_field(pose)).rotate(pose.direction);
        let directions = [axis, axis.perp(), -axis, -axis.perp()];
        let mut tries = (0..self.context.rules.tiers.len())
            .flat_map(|tier| directions.map(|direction| (tier, direction)));
        tries.any(|(tier, direction)| {
            let seed = self.seed.around(at + direction * STEP, SEED_SQUARE).nth(tier as u64);
            let (place, remaining) = (StartPlace::At(Attachment::Free(at)), Some(f64::INFINITY));
            self.start_street(StreetStart { place, direction, tier, remaining, before: None, seed }).is_some()
        })
    }

    fn enqueue(&mut self, start: StreetStart, order: StartOrder, rank: Seed) {
        self.queue.push(Reverse((start.tier as u8, order, rank.0, self.starts.len() as u32)));
        self.starts.push(start);
    }

    /// Queues branches along both sides of a road, for `first_tier` and each later tier.
    fn queue_branches(&mut self, road: DraftRoadIndex, first_tier: usize) {
        let context = self.context;
        let order =
            if self.draft.roads[road].is_existing { StartOrder::FromRoad } else { StartOrder::FromStreet };
        for BranchPoint { along, seed } in self.draft.roads[road].branch_points.clone() {
            let pose = self.draft.pose(self.draft.point_at(road, along));
            if context.area.depth(pose.at) < -STEP || self.is_left_to_guides(pose.at) {
                continue;
            }
            for (tier, rules) in context.rules.tiers.iter().enumerate().skip(first_tier) {
                let chance =
                    context.branch_spacing / (rules.branch_spacing * context.spec.block.min_element());
                let seed = seed.nth(tier as u64);
                for (side, own) in [(1.0, seed.nth(0)), (-1.0, seed.nth(1))] {
                    // Two sides that make the same choices make a crossroads, without waiting for each other.
                    let choices = if seed.unit() < rules.cross_chance { seed.nth(2) } else { own };
                    if choices.unit() < chance {
                        let skew = MAX_SKEW * context.irregularity.min(1.0) * choices.nth(0).signed();
                        let direction = DVec2::from_angle(skew).rotate(pose.direction.perp() * side);
                        let place = StartPlace::Branch(road, along);
                        let start = StreetStart {
                            place,
                            direction,
                            tier,
                            remaining: None,
                            before: None,
                            seed: own.of("street"),
                        };
                        self.enqueue(start, order, choices.nth(1));
                    }
                }
            }
        }
    }

    /// The street of the first tier that goes on from a node, opposite its newest arm.
    fn continuation(&self, node: DraftNodeIndex, seed: Seed) -> StreetStart {
        let arms = &self.draft.nodes[node].arms;
        let (place, direction) = (StartPlace::At(Attachment::Node(node)), -arms[arms.len() - 1].direction);
        StreetStart { place, direction, tier: 0, remaining: Some(f64::INFINITY), before: None, seed }
    }

    fn attachment(&self, place: StartPlace) -> Attachment {
        match place {
            StartPlace::Branch(road, along) => self.draft.attachment_at(road, along).0,
            StartPlace::At(attachment) => attachment,
        }
    }

    fn is_dead_end(&self, attachment: Attachment) -> bool {
        matches!(attachment, Attachment::Node(node) if self.draft.nodes[node].arms.len() == 1)
    }

    /// Grows one street. If it was to continue a dead end and does not fit, the next tier is queued to try.
    fn start_street(&mut self, start: StreetStart) -> Option<AddedStreet> {
        let added = self.try_street(start);
        if added.is_none()
            && self.is_dead_end(self.attachment(start.place))
            && start.tier + 1 < self.context.rules.tiers.len()
        {
            // A more minor street may fit where this one did not.
            self.enqueue(StreetStart { tier: start.tier + 1, ..start }, StartOrder::Continuation, start.seed);
        }
        added
    }

    /// Grows one street up to the first road that it meets, and queues its branches and continuations.
    fn try_street(&mut self, start: StreetStart) -> Option<AddedStreet> {
        let (context, tiers, attachment) =
            (self.context, self.context.rules.tiers, self.attachment(start.place));
        let pose = Pose { at: self.draft.position(attachment), direction: start.direction };
        let (tier, block, is_dead_end) =
            (&tiers[start.tier], context.street_spacing(pose), self.is_dead_end(attachment));
        if !is_dead_end && self.has_parallel(pose, tier.min_gap * block) {
            return None;
        }
        let is_outer_lane = tier.role == StreetRole::Lane
            && context.blocks_from_centre(pose.at) >= context.rules.lanes_within;
        let class = context.spec.class(if is_outer_lane { StreetRole::Street } else { tier.role });
        let mut candidate = CandidateStreet::begin(context, self.draft, class, attachment, pose.direction)?;
        (candidate.bridge_spacing, candidate.seed) = (tier.may_bridge.then_some(BRIDGE_SPACING), start.seed);
        start.before.into_iter().for_each(|before| candidate.continue_street(self.draft, before));

        // Each choice has a seed of its own, so that a change of course leaves the others as they were.
        let happens = |choice: &str, chance: f64| start.seed.of(choice).unit() < chance;
        let mut random = start.seed.stream();
        let length = block * random.random_range(tier.length.clone());
        let goal = GrowthGoal {
            tier,
            length: start.remaining.map_or(length, |left| left.min(length)),
            gap: tier.min_gap * block,
            limit: if start.tier == 0 { GrowthLimit::Area(0.0) } else { GrowthLimit::BuiltUp },
            joins: (is_dead_end || happens("joins", tier.join_chance)).then_some(JoinPlaces::BranchPoints),
            target: None,
        };
        let joined = trace(context, self.draft, &mut candidate, &goal, &mut random);
        let end = joined.or_else(|| candidate.end_in_open(self.draft))?;
        let length = candidate.length();
        let is_worthwhile =
            length >= (MIN_DEAD_END_GAPS * goal.gap).max(2.0 * STEP) && happens("ends", tier.dead_end_chance);
        if joined.is_none() && !is_worthwhile {
            return None;
        }
        if !is_dead_end && self.makes_sliver(candidate.middle(), tier.min_block_depth * block) {
            return None;
        }
        let may_cross = self.draft.road_of(end).is_some_and(|road| !self.draft.roads[road].is_through);
        let added = candidate.commit(self.draft, end);
        self.queue_branches(added.road, start.tier);
        let onward =
            StreetStart { before: Some(added.road), ..self.continuation(added.end, start.seed.of("onward")) };
        let mut continuations = Vec::new();
        if matches!(attachment, Attachment::Free(_)) {
            continuations.push(StreetStart {
                tier: start.tier,
                ..self.continuation(added.start, start.seed.of("back"))
            });
        }
        if may_cross && goal.length - length > STEP && happens("crosses", tier.cross_chance) {
            continuations.push(StreetStart {
                tier: start.tier,
                remaining: Some(goal.length - length),
                ..onward
            });
        } else if joined.is_none() && start.tier + 1 < tiers.len() {
            continuations.push(StreetStart { tier: start.tier + 1, ..onward });
        }
        continuations.into_iter().for_each(|next| self.enqueue(next, StartOrder::Continuation, next.seed));
        Some(added)
    }

    /// Whether a road lies within `depth` to either side, so that the block between would be a sliver.
    fn makes_sliver(&self, pose: Pose, depth: f64) -> bool {
        let across = (pose.aside(-depth).at, pose.aside(depth).at);
        let mut pieces = self.draft.pieces_near(pose.at, depth);
        pieces.any(|(_, piece)| polygon::edges_meet(across, (piece.segment.start.at, piece.end)).is_some())
    }

    /// Whether a street already leaves in the same direction from within `gap`. What lies behind is beyond a road.
    fn has_parallel(&self, pose: Pose, gap: f64) -> bool {
        /// The cosine of the angle within which two streets count as parallel.
        const PARALLEL_COS: f64 = 0.8;
        self.draft.nodes_near(pose.at, gap).any(|(_, node)| {
            let offset = node.at - pose.at;
            offset.length_squared() < gap * gap
                && (-STEP..gap / 2.0).contains(&offset.dot(pose.direction))
                && node.arms.iter().any(|arm| arm.direction.dot(pose.direction) > PARALLEL_COS)
        })
    }
}
