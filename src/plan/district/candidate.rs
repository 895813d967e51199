//! A street that is not yet part of the network. Every street of every layout passes these checks before it is added.

use std::sync::Arc;

use glam::DVec2;

use super::branch_points;
use super::context::{DistrictContext, WORLD_MARGIN};
use super::draft::{self, Attachment, DraftNetwork, DraftNodeIndex, DraftRoadIndex};
use super::ground::{HeightInterval, MAX_SPAN, SHORE_CLEARANCE, highest_water};
use super::spec::OVERSHOOT;
use crate::base::Name;
use crate::base::geometry::{Curve, Pose, Segment};
use crate::base::random::Seed;
use crate::plan::CrossSection;
use crate::plan::design_rules::{PlannedArm, ROAD_PER_JUNCTION_SIZE, STREET_CLEARANCE};
use crate::recipe::RoadClass;

/// Near its junction, a street keeps only this share of its distance from the junction clear of other roads.
pub(super) const CLEARANCE_TAPER: f64 = 0.72;
/// Metres by which a street may miss the height of a road that it joins.
const HEIGHT_TOLERANCE: f64 = 0.4;
/// The share of `max_grade` that a layout uses, since junctions and changes of grade need the rest.
pub(super) const GRADE_SHARE: f64 = 0.9;
/// Metres by which a road has to bend more gently than an approach, where a junction is put on it.
const JUNCTION_RADIUS_MARGIN: f64 = 1.0;
/// The most arms at one junction.
const MAX_ARMS: usize = 4;
/// Metres by which a junction may grow without its distance to its neighbours being checked again.
const SIZE_TOLERANCE: f64 = 1.0;

/// The longest bridge with its approaches, in metres.
const MAX_BRIDGE_LENGTH: f64 = MAX_SPAN + 4.0 * draft::STEP;
/// Metres along a street to the place that names it, which no other street from the same junction has.
pub(super) const NAME_OFFSET: f64 = 10.0;

/// Where a street may go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum GrowthLimit {
    /// Inside the built-up area.
    BuiltUp,
    /// Inside the area, or this many metres beyond it.
    Area(f64),
}

/// At most one [`draft::STEP`] of a candidate.
#[derive(Clone, Copy)]
struct CandidateStep {
    segment: Segment,
    end: Pose,
    /// The heights that its end can have, given the steps before it.
    heights: HeightInterval,
    /// The middle of the bridge that it is part of.
    bridge: Option<DVec2>,
}

/// What a junction needs once a new arm joins it.
#[derive(Clone)]
struct JunctionNeeds {
    /// An estimate of the metres that the bake will trim from each arm.
    size: f64,
    heights: HeightInterval,
}

/// A street that is being tried out.
#[derive(Clone)]
pub(super) struct CandidateStreet<'a> {
    context: &'a DistrictContext<'a>,
    pub class: &'a Arc<RoadClass>,
    /// Metres from its line to the further edge of its paving.
    pub half_width: f64,
    /// The minimum distance from a bridge of this street to any other. `None` keeps it off water.
    pub bridge_spacing: Option<f64>,
    /// Metres that it keeps between its paving and that of other roads.
    pub clearance: f64,
    /// Metres of cut and fill that it may take beyond the usual.
    pub extra_earthwork: f64,
    /// The seed of its branch points.
    pub seed: Seed,
    /// The street that it is part of, and the metre of it at which it starts. Default: one of its own.
    street: Option<(Name, f64)>,
    attachment: Attachment,
    pub start: Pose,
    start_needs: JunctionNeeds,
    steps: Vec<CandidateStep>,
}

/// A street that was added to the draft, with the nodes at its ends.
#[derive(Clone, Copy)]
pub(super) struct AddedStreet {
    pub road: DraftRoadIndex,
    pub start: DraftNodeIndex,
    pub end: DraftNodeIndex,
}

impl<'a> CandidateStreet<'a> {
    /// Starts a street, if one may leave that place in that direction.
    pub fn begin(
        context: &'a DistrictContext<'a>,
        draft: &DraftNetwork,
        class: &'a Arc<RoadClass>,
        attachment: Attachment,
        direction: DVec2,
    ) -> Option<Self> {
        let start_needs = junction_needs(context, draft, attachment, PlannedArm::new(direction, class))?;
        let (start, half_width) =
            (Pose { at: draft.position(attachment), direction }, class.template.max_extent());
        let steps = Vec::new();
        Some(Self {
            context,
            class,
            half_width,
            bridge_spacing: None,
            clearance: STREET_CLEARANCE,
            extra_earthwork: 0.0,
            seed: context.spec.seed,
            street: None,
            attachment,
            start,
            start_needs,
            steps,
        })
    }

    /// Makes it part of the street of its class that is named after a place, starting at that metre.
    pub fn name_after(&mut self, place: DVec2, station: f64) {
        self.street = Some((self.context.name_at(&self.class.name, place), station));
    }

    /// Makes it the next part of the street that it goes on from, if that is of its class.
    pub fn continue_street(&mut self, draft: &DraftNetwork, before: DraftRoadIndex) {
        let road = &draft.roads[before];
        if road.class == *self.class {
            self.street = Some((road.name.clone(), road.station + draft.length(before)));
        }
    }

    /// Its line so far.
    pub fn line(&self) -> Option<Curve> {
        Curve::new(self.steps.iter().map(|step| step.segment))
    }

    /// Its end so far.
    pub fn tip(&self) -> Pose {
        self.pose_after(self.steps.len())
    }

    /// The end of its first `count` steps.
    pub fn pose_after(&self, count: usize) -> Pose {
        self.steps[..count].last().map_or(self.start, |step| step.end)
    }

    /// The least metres between the branch points of its district.
    pub fn branch_spacing(&self) -> f64 {
        self.context.branch_spacing
    }

    pub fn length(&self) -> f64 {
        self.steps.iter().map(|step| step.segment.length).sum()
    }

    /// The end of each step.
    pub fn points(&self) -> impl DoubleEndedIterator<Item = DVec2> + ExactSizeIterator {
        self.steps.iter().map(|step| step.end.at)
    }

    /// Its pose halfway along.
    pub fn middle(&self) -> Pose {
        let length = self.length();
        let mut starts = self
            .steps
            .iter()
            .scan(0.0, |along, step| Some((std::mem::replace(along, *along + step.segment.length), step)));
        let found = starts.find(|(start, step)| start + step.segment.length >= length / 2.0);
        found.map_or(self.start, |(start, step)| step.segment.pose_at(length / 2.0 - start))
    }

    /// Takes back all but the first `count` steps.
    pub fn truncate(&mut self, count: usize) {
        self.steps.truncate(count);
    }

    /// Extends it over dry land, if the terrain allows all of the segment. Other roads are not checked.
    pub fn extend(&mut self, segment: Segment, limit: GrowthLimit) -> bool {
        self.advance(segment, limit, None)
    }

    /// Extends it by land or by bridge, if the segment also keeps clear of other roads. `end` is a junction that it
    /// is heading for.
    pub fn extend_clear(
        &mut self,
        draft: &DraftNetwork,
        segment: Segment,
        limit: GrowthLimit,
        end: Option<DVec2>,
    ) -> bool {
        let is_clear = |(_, step): (f64, Segment)| {
            let at = step.end().at;
            let to_junction =
                at.distance(self.start.at).min(end.map_or(f64::INFINITY, |end| at.distance(end)));
            self.is_clear(draft, at, CLEARANCE_TAPER * to_junction)
        };
        if !draft::steps(&segment).all(is_clear) {
            return false;
        }
        if self.extend(segment, limit) {
            return true;
        }
        let bridge = self.bridge_spacing.filter(|_| self.context.land.water.is_some()).and_then(|spacing| {
            let own = self.steps.iter().filter_map(|step| step.bridge);
            let middle = self.context.bridge_along(&segment, self.half_width)?;
            draft
                .bridges
                .iter()
                .copied()
                .chain(own)
                .all(|other| other.distance(middle) >= spacing)
                .then_some(middle)
        });
        bridge.is_some() && self.advance(segment, limit, bridge)
    }

    /// Extends it by each of the segments in turn, as far as they keep clear of other roads. False if one does not.
    pub fn extend_all(&mut self, draft: &DraftNetwork, segments: [Segment; 2], limit: GrowthLimit) -> bool {
        segments.into_iter().all(|segment| self.extend_clear(draft, segment, limit, None))
    }

    /// Whether it may bridge, and there is water within `reach` ahead.
    pub fn faces_water(&self, reach: f64) -> bool {
        let ahead = self.tip().ahead(reach).at;
        self.bridge_spacing.is_some()
            && highest_water(self.context.land, ahead, self.half_width + SHORE_CLEARANCE).is_some()
    }

    /// Goes straight over the water to the first buildable ground beyond.
    pub fn bridge(&mut self, draft: &DraftNetwork, limit: GrowthLimit) -> bool {
        let start = self.tip();
        let is_buildable =
            |length: &f64| self.context.buildable_heights(start.ahead(*length).at, self.half_width).is_some();
        let lengths = (1..)
            .map(|steps| f64::from(steps) * draft::STEP)
            .take_while(|&length| length < MAX_BRIDGE_LENGTH);
        let landing = lengths.skip_while(is_buildable).find(is_buildable);
        landing.is_some_and(|length| {
            self.extend_clear(draft, Segment { start, length, curvature: 0.0 }, limit, None)
        })
    }

    /// Extends it by the segment and ends it at the attachment, if every rule allows that.
    pub fn end_at(
        &mut self,
        draft: &DraftNetwork,
        segment: Segment,
        limit: GrowthLimit,
        attachment: Attachment,
    ) -> bool {
        let (count, end) = (self.steps.len(), segment.end());
        let junction = (!matches!(attachment, Attachment::Free(_))).then_some(end.at);
        let Some(needs) =
            junction_needs(self.context, draft, attachment, PlannedArm::new(-end.direction, self.class))
        else {
            return false;
        };
        let has_ended = self.extend_clear(draft, segment, limit, junction) && self.end_with(needs);
        if !has_ended {
            self.truncate(count);
        }
        has_ended
    }

    /// Shortens it until it can end on open ground, and gives that end.
    pub fn end_in_open(&mut self, draft: &DraftNetwork) -> Option<Attachment> {
        while let Some(&CandidateStep { end, .. }) = self.steps.last() {
            let (attachment, arm) = (Attachment::Free(end.at), PlannedArm::new(-end.direction, self.class));
            if junction_needs(self.context, draft, attachment, arm).is_some_and(|needs| self.end_with(needs))
            {
                return Some(attachment);
            }
            self.steps.pop();
        }
        None
    }

    /// Adds it to the draft, with the end that was found for it.
    pub fn commit(self, draft: &mut DraftNetwork, end: Attachment) -> AddedStreet {
        let heights = self.profile();
        let steps =
            self.steps.iter().zip(heights.windows(2)).map(|(step, pair)| (step.segment, [pair[0], pair[1]]));
        let own_street = || (self.context.name_at(&self.class.name, self.start.ahead(NAME_OFFSET).at), 0.0);
        let street = self.street.clone().unwrap_or_else(own_street);
        let road = draft.add_road(street, self.class, &CrossSection::of(self.class), steps);
        draft.roads[road].branch_points = branch_points::from_start(self.context, self.length(), self.seed);
        draft.bridges.extend(self.steps.iter().filter_map(|step| step.bridge));
        let start = draft.ensure_node(self.attachment, road, heights[0]);
        draft.attach(start, road, 0.0, &[PlannedArm::new(self.start.direction, self.class)]);
        let end = draft.ensure_node(end, road, heights[self.steps.len()]);
        draft.attach(end, road, self.length(), &[PlannedArm::new(-self.tip().direction, self.class)]);
        AddedStreet { road, start, end }
    }

    /// Whether a point keeps its clearance from every road, or at least `enough` metres from that road's line.
    fn is_clear(&self, draft: &DraftNetwork, point: DVec2, enough: f64) -> bool {
        /// Metres by which a chord may stray from its arc.
        const CHORD_TOLERANCE: f64 = 0.5;
        draft.pieces_near(point, self.half_width + self.clearance).all(|(_, piece)| {
            let needed = (piece.half_width + self.half_width + self.clearance).min(enough) - CHORD_TOLERANCE;
            needed <= 0.0 || piece.offset_from(point).length_squared() >= needed * needed
        })
    }

    /// Adds all the steps of a segment, or none.
    fn advance(&mut self, segment: Segment, limit: GrowthLimit, bridge: Option<DVec2>) -> bool {
        let count = self.steps.len();
        for (_, segment) in draft::steps(&segment) {
            let Some(step) = self.step(segment, limit, bridge) else {
                self.truncate(count);
                return false;
            };
            self.steps.push(step);
        }
        true
    }

    /// The next step, if it stays within the limit and can keep to the grade.
    fn step(&self, segment: Segment, limit: GrowthLimit, bridge: Option<DVec2>) -> Option<CandidateStep> {
        let (context, end) = (self.context, segment.end());
        let is_in_range = match limit {
            GrowthLimit::BuiltUp => context.is_built_up(end.at),
            GrowthLimit::Area(beyond) => context.area.depth(end.at) >= -beyond,
        };
        // A street that is on its way to another road may go as near to the world's edge as that road does.
        let is_joining = matches!(limit, GrowthLimit::Area(beyond) if beyond >= OVERSHOOT);
        if !is_in_range
            || !context.is_in_world(end.at, self.half_width - if is_joining { WORLD_MARGIN } else { 0.0 })
        {
            return None;
        }
        let allowed = context
            .buildable_heights(end.at, self.half_width)
            .or_else(|| bridge.map(|_| context.deck_heights(end.at, self.half_width)))?;
        let before = self.steps.last().map_or(self.start_needs.heights, |step| step.heights);
        let heights =
            before.widened(self.max_climb(&segment)).intersection(allowed.widened(self.extra_earthwork))?;
        Some(CandidateStep { segment, end, heights, bridge })
    }

    /// The most metres that it may rise or fall along a segment.
    fn max_climb(&self, segment: &Segment) -> f64 {
        GRADE_SHARE * self.class.max_grade * segment.length
    }

    /// Narrows the last step to a junction's heights. False if the street is too short for it, or cannot reach them.
    fn end_with(&mut self, JunctionNeeds { size, heights }: JunctionNeeds) -> bool {
        let has_room =
            self.tip().at.distance(self.start.at) >= ROAD_PER_JUNCTION_SIZE * size.max(self.start_needs.size);
        let Some(last) = self.steps.last_mut().filter(|_| has_room) else { return false };
        last.heights.intersection(heights).map(|both| last.heights = both).is_some()
    }

    /// The height at the start and at the end of each step, as near to the ground as the grade allows.
    fn profile(&self) -> Vec<f64> {
        let mut heights = vec![0.0; self.steps.len() + 1];
        let mut reachable = HeightInterval::ANY;
        for (index, step) in self.steps.iter().enumerate().rev() {
            heights[index + 1] =
                step.heights.nearest(reachable.nearest(self.context.land.height(step.end.at)));
            reachable = HeightInterval::around(heights[index + 1], self.max_climb(&step.segment));
        }
        heights[0] =
            self.start_needs.heights.nearest(reachable.nearest(self.context.land.height(self.start.at)));
        heights
    }
}

/// What the junction would need if a new arm joined it. `None` if there is no room for that.
fn junction_needs(
    context: &DistrictContext,
    draft: &DraftNetwork,
    attachment: Attachment,
    arm: PlannedArm,
) -> Option<JunctionNeeds> {
    let (own, is_open) = match attachment {
        Attachment::Free(_) => (None, true),
        Attachment::Node(node) => {
            (Some(node), draft.nodes[node].is_open && draft.nodes[node].arms.len() < MAX_ARMS)
        }
        Attachment::On(place) => {
            let radius = draft.design.min_approach_radius();
            let is_gentle = |piece: &draft::DraftPiece| {
                piece.segment.curvature.abs() * (radius + JUNCTION_RADIUS_MARGIN) <= 1.0
            };
            // A junction reaches about this far along the road.
            let beside = [-1.0, 1.0].into_iter().filter_map(|side| draft.shifted(place, side * radius / 3.0));
            let is_open = draft.pieces[place.piece].road.is_some();
            (None, is_open && beside.chain([place]).all(|place| is_gentle(&draft.pieces[place.piece])))
        }
    };
    if !is_open {
        return None;
    }
    let (at, size) =
        (draft.position(attachment), draft.design.junction_size_with(&draft.arms(attachment), arm)?);
    // A junction that does not grow needs no more room from its neighbours.
    let is_crowded = own.is_none_or(|node| size > draft.nodes[node].size + SIZE_TOLERANCE)
        && draft.nodes_near(at, ROAD_PER_JUNCTION_SIZE * size).any(|(index, node)| {
            Some(index) != own
                && node.at.distance_squared(at) < (ROAD_PER_JUNCTION_SIZE * size.max(node.size)).powi(2)
        });
    if is_crowded || matches!(attachment, Attachment::Free(_)) && !context.is_in_world(at, size) {
        return None;
    }
    let buildable_heights = context.buildable_heights(at, arm.half_width.max(size / 2.0))?;
    let heights = draft
        .height(attachment)
        .map_or(HeightInterval::ANY, |height| HeightInterval::around(height, HEIGHT_TOLERANCE));
    Some(JunctionNeeds { size, heights: buildable_heights.intersection(heights)? })
}
