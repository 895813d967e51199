//! The road network while a district is generated: existing roads and the streets added so far, spatially indexed.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;
use petgraph::unionfind::UnionFind;
use smallvec::SmallVec;

use super::branch_points::BranchPoint;
use crate::base::geometry::{Bounds, NEGLIGIBLE, Pose, Segment, polygon};
use crate::base::{Name, SpatialHash, index_type};
use crate::plan::CrossSection;
use crate::plan::design_rules::{DesignRules, PlannedArm, ROAD_PER_JUNCTION_SIZE};
use crate::recipe::RoadClass;

/// The longest piece, in metres. Two roads cannot cross unseen between the ends of one.
pub(super) const STEP: f64 = 18.0;
/// The minimum cell size of the spatial hashes, in metres.
const MIN_CELL: f64 = 72.0;
/// Their cell size for large blocks, in blocks.
const CELL_PER_BLOCK: f64 = 0.7;

index_type!(
    /// A road of the [`DraftNetwork`].
    DraftRoadIndex, DraftRoad
);
index_type!(
    /// A piece of the [`DraftNetwork`].
    DraftPieceIndex, DraftPiece
);
index_type!(
    /// A node of the [`DraftNetwork`].
    DraftNodeIndex, DraftNode
);

/// A whole existing road, or one generated street.
pub struct DraftRoad {
    pub name: Name,
    /// The metre of its street at which it starts.
    pub station: f64,
    pub class: Arc<RoadClass>,
    /// Whether it was there before the district.
    pub is_existing: bool,
    /// Whether it was there before any street grew. What grows on one side of it does not affect the other.
    pub is_through: bool,
    /// Where grown streets may meet it, in order.
    pub branch_points: Vec<BranchPoint>,
    /// Its pieces, in order.
    pub pieces: Range<usize>,
    /// Its nodes with their metres along it, in no order.
    pub stations: SmallVec<[(f64, DraftNodeIndex); 4]>,
}

/// At most one [`STEP`] of a road, or else a disc that streets keep clear of.
pub struct DraftPiece {
    pub segment: Segment,
    /// The end of the segment, kept because every distance query needs it.
    pub end: DVec2,
    /// Metres from its line to the further edge of its paving, or the radius of the disc.
    pub half_width: f64,
    /// Its road, if a new junction may be put on it.
    pub road: Option<DraftRoadIndex>,
    /// Metres along its road at which it starts.
    pub along: f64,
    /// The height of the road at each end.
    pub heights: [f64; 2],
}

/// A junction, or the end of a road.
pub struct DraftNode {
    pub at: DVec2,
    pub height: f64,
    pub arms: SmallVec<[PlannedArm; 4]>,
    /// An estimate of the metres that the bake will trim from each arm.
    pub size: f64,
    /// One of the roads that meet here.
    pub road: DraftRoadIndex,
    /// Whether it may take another arm.
    pub is_open: bool,
}

/// A point on a piece.
#[derive(Clone, Copy, Debug)]
pub(super) struct PiecePoint {
    pub piece: DraftPieceIndex,
    /// Metres along the piece.
    pub along: f64,
}

/// Where an end of a new street is.
#[derive(Clone, Copy, Debug)]
pub(super) enum Attachment {
    /// On open ground.
    Free(DVec2),
    /// At a node.
    Node(DraftNodeIndex),
    /// Partway along a road, where it makes a new node.
    On(PiecePoint),
}

/// The piece whose paved edge is nearest to a point.
#[derive(Clone, Copy, Debug)]
pub(super) struct NearestRoad {
    pub piece: DraftPieceIndex,
    /// From the point to the middle of the road.
    pub offset: DVec2,
    /// The length of `offset`.
    pub distance: f64,
    /// Metres to the paved edge.
    pub clearance: f64,
}

/// The existing roads and the streets added so far.
pub(super) struct DraftNetwork {
    pub roads: Vec<DraftRoad>,
    pub pieces: Vec<DraftPiece>,
    pub nodes: Vec<DraftNode>,
    /// The middle of each crossing of water.
    pub bridges: Vec<DVec2>,
    pub design: DesignRules,
    /// The connected components of the roads.
    components: UnionFind<u32>,
    piece_index: SpatialHash<DraftPieceIndex>,
    node_index: SpatialHash<DraftNodeIndex>,
}

impl DraftPiece {
    /// From a point to the nearest point of the chord.
    #[inline]
    pub fn offset_from(&self, point: DVec2) -> DVec2 {
        polygon::nearest_on_edge(self.segment.start.at, self.end, point) - point
    }
}

impl DraftNetwork {
    /// An empty draft for streets about `block` metres apart.
    pub fn new(design: DesignRules, block: f64) -> Self {
        let cell = MIN_CELL.max(CELL_PER_BLOCK * block);
        Self {
            roads: Vec::new(),
            pieces: Vec::new(),
            nodes: Vec::new(),
            bridges: Vec::new(),
            design,
            components: UnionFind::new(0),
            piece_index: SpatialHash::new(cell),
            node_index: SpatialHash::new(cell),
        }
    }

    /// Adds a road from its steps, each with the heights of its ends. It meets nothing until it is attached to nodes.
    pub fn add_road(
        &mut self,
        (name, station): (Name, f64),
        class: &Arc<RoadClass>,
        section: &CrossSection,
        steps: impl IntoIterator<Item = (Segment, [f64; 2])>,
    ) -> DraftRoadIndex {
        let (road, first, mut along) = (DraftRoadIndex(self.components.new_set()), self.pieces.len(), 0.0);
        for (segment, heights) in steps {
            let half_width = section.at(along).max_extent();
            self.add_piece(DraftPiece {
                segment,
                end: segment.end().at,
                half_width,
                road: Some(road),
                along,
                heights,
            });
            along += segment.length;
        }
        let pieces = first..self.pieces.len();
        self.roads.push(DraftRoad {
            name,
            station,
            class: class.clone(),
            is_existing: false,
            is_through: false,
            branch_points: Vec::new(),
            pieces,
            stations: SmallVec::new(),
        });
        road
    }

    /// Keeps new streets off a disc.
    pub fn reserve(&mut self, at: DVec2, radius: f64) {
        let segment = Segment { start: Pose { at, direction: DVec2::X }, length: 0.0, curvature: 0.0 };
        self.add_piece(DraftPiece {
            segment,
            end: at,
            half_width: radius,
            road: None,
            along: 0.0,
            heights: [0.0; 2],
        });
    }

    fn add_piece(&mut self, piece: DraftPiece) {
        let bounds = Bounds::of([piece.segment.start.at, piece.end]).grown(piece.half_width);
        self.piece_index.insert(bounds, self.pieces.len().into());
        self.pieces.push(piece);
    }

    /// The node at an attachment, which is made if need be. One on open ground belongs to `road`, at that height.
    pub fn ensure_node(
        &mut self,
        attachment: Attachment,
        road: DraftRoadIndex,
        height: f64,
    ) -> DraftNodeIndex {
        if let Attachment::Node(node) = attachment {
            return node;
        }
        let (at, height) = (self.position(attachment), self.height(attachment).unwrap_or(height));
        let road = self.road_of(attachment).unwrap_or(road);
        let node = self.add_node(at, height, road);
        if let Attachment::On(place) = attachment {
            self.attach(node, road, self.pieces[place.piece].along + place.along, &self.arms(attachment));
        }
        node
    }

    /// Adds a node on a road. It has no arms until roads are attached to it.
    pub fn add_node(&mut self, at: DVec2, height: f64, road: DraftRoadIndex) -> DraftNodeIndex {
        self.nodes.push(DraftNode { at, height, arms: SmallVec::new(), size: 0.0, road, is_open: true });
        (self.nodes.len() - 1).into()
    }

    /// Records that a road meets a node `along` metres from its start, with these arms.
    pub fn attach(&mut self, node: DraftNodeIndex, road: DraftRoadIndex, along: f64, arms: &[PlannedArm]) {
        self.roads[road].stations.push((along, node));
        self.components.union(road.0, self.nodes[node].road.0);
        let mut size = 0.0;
        for &arm in arms {
            let others = self.nodes[node].arms.iter().map(|&other| self.design.junction_size(other, arm));
            size = others
                .fold(
                    self.design.junction_size(arm, PlannedArm { direction: arm.direction.perp(), ..arm }),
                    f64::max,
                )
                .max(size);
            self.nodes[node].arms.push(arm);
        }
        self.enlarge(node, size);
    }

    /// Makes a node at least this large.
    pub fn enlarge(&mut self, node: DraftNodeIndex, size: f64) {
        if size > self.nodes[node].size {
            self.nodes[node].size = size;
            self.node_index
                .insert(Bounds::of([self.nodes[node].at]).grown(ROAD_PER_JUNCTION_SIZE * size), node);
        }
    }

    /// Metres from the start of a road to its end.
    pub fn length(&self, road: DraftRoadIndex) -> f64 {
        let last = &self.pieces[self.roads[road].pieces.end - 1];
        last.along + last.segment.length
    }

    /// The id of a road's connected component.
    pub fn component(&self, road: DraftRoadIndex) -> u32 {
        self.components.find(road.0)
    }

    pub fn pose(&self, place: PiecePoint) -> Pose {
        self.pieces[place.piece].segment.pose_at(place.along)
    }

    pub fn position(&self, attachment: Attachment) -> DVec2 {
        match attachment {
            Attachment::Free(at) => at,
            Attachment::Node(node) => self.nodes[node].at,
            Attachment::On(place) => self.pose(place).at,
        }
    }

    /// The height of the road at an attachment, if there is one.
    pub fn height(&self, attachment: Attachment) -> Option<f64> {
        match attachment {
            Attachment::Free(_) => None,
            Attachment::Node(node) => Some(self.nodes[node].height),
            Attachment::On(place) => Some(self.height_at(place)),
        }
    }

    /// The height of the road at a point.
    pub fn height_at(&self, place: PiecePoint) -> f64 {
        let DraftPiece { heights: [from, to], segment, .. } = &self.pieces[place.piece];
        from + (to - from) * place.along / segment.length
    }

    pub fn road_of(&self, attachment: Attachment) -> Option<DraftRoadIndex> {
        match attachment {
            Attachment::Free(_) => None,
            Attachment::Node(node) => Some(self.nodes[node].road),
            Attachment::On(place) => self.pieces[place.piece].road,
        }
    }

    /// The arms that already leave an attachment.
    pub fn arms(&self, attachment: Attachment) -> SmallVec<[PlannedArm; 4]> {
        match (attachment, self.road_of(attachment)) {
            (Attachment::Node(node), _) => self.nodes[node].arms.clone(),
            (Attachment::On(place), Some(road)) => {
                let (direction, half_width) =
                    (self.pose(place).direction, self.pieces[place.piece].half_width);
                let ahead = PlannedArm { half_width, ..PlannedArm::new(direction, &self.roads[road].class) };
                smallvec::smallvec![ahead, PlannedArm { direction: -direction, ..ahead }]
            }
            _ => SmallVec::new(),
        }
    }

    /// The point `shift` metres further along the same road, if the road goes that far.
    pub fn shifted(&self, place: PiecePoint, shift: f64) -> Option<PiecePoint> {
        let DraftPiece { road, along, .. } = self.pieces[place.piece];
        let found = self.point_at(road?, along + place.along + shift);
        (0.0..=self.pieces[found.piece].segment.length).contains(&found.along).then_some(found)
    }

    /// The point `station` metres along a road. Past an end of the road, it is past the end of its piece.
    pub fn point_at(&self, road: DraftRoadIndex, station: f64) -> PiecePoint {
        let pieces = self.roads[road].pieces.clone();
        let piece = pieces.start + self.pieces[pieces][1..].partition_point(|piece| piece.along <= station);
        PiecePoint { piece: piece.into(), along: station - self.pieces[piece].along }
    }

    /// The node that is `along` metres along a road, or else that point of the road. Also the road's pose there.
    pub fn attachment_at(&self, road: DraftRoadIndex, along: f64) -> (Attachment, Pose) {
        /// Metres within which a node is at a point.
        const SAME_PLACE: f64 = 0.01;
        let place = self.point_at(road, along);
        let node = self.roads[road].stations.iter().find(|(station, _)| (station - along).abs() < SAME_PLACE);
        (node.map_or(Attachment::On(place), |&(_, node)| Attachment::Node(node)), self.pose(place))
    }

    /// The branch points and the ends of a road within about `spacing` of a point on it, the nearest first.
    pub fn meeting_places(
        &self,
        place: PiecePoint,
        spacing: f64,
    ) -> impl Iterator<Item = (Attachment, Pose)> {
        /// Enough spacings to take in the next branch point but one.
        const REACH: f64 = 1.4;
        let DraftPiece { road, along, .. } = self.pieces[place.piece];
        let from_place = move |station: &f64| (station - along - place.along).abs();
        road.into_iter().flat_map(move |index| {
            let road = &self.roads[index];
            let first =
                road.branch_points.partition_point(|point| point.along < along - 2.0 * REACH * spacing);
            let points = road.branch_points[first..].iter().map(|point| point.along);
            let points = points.take_while(|&station| station < along + 2.0 * REACH * spacing);
            let mut near: SmallVec<[f64; 6]> = (points.chain([0.0, self.length(index)]))
                .filter(|station| from_place(station) < REACH * spacing)
                .collect();
            near.sort_by(|a, b| from_place(a).total_cmp(&from_place(b)));
            near.into_iter().map(move |station| self.attachment_at(index, station))
        })
    }

    /// The point of a piece nearest to `point`.
    pub fn project(&self, piece: DraftPieceIndex, point: DVec2) -> PiecePoint {
        PiecePoint { piece, along: self.pieces[piece].segment.nearest(point) }
    }

    /// Every piece paved within `reach` of a point, and some others. A piece may come more than once.
    #[inline]
    pub fn pieces_near(
        &self,
        point: DVec2,
        reach: f64,
    ) -> impl Iterator<Item = (DraftPieceIndex, &DraftPiece)> {
        self.piece_index.near(Bounds::round(point, reach)).map(|index| (index, &self.pieces[index]))
    }

    /// Every node whose junction needs road within `reach` of a point, and some others.
    #[inline]
    pub fn nodes_near(&self, point: DVec2, reach: f64) -> impl Iterator<Item = (DraftNodeIndex, &DraftNode)> {
        self.node_index.near(Bounds::round(point, reach)).map(|index| (index, &self.nodes[index]))
    }

    /// The node within `reach` of a point.
    pub fn node_at(&self, point: DVec2, reach: f64) -> Option<DraftNodeIndex> {
        self.nodes_near(point, reach)
            .find(|(_, node)| node.at.distance(point) <= reach)
            .map(|(index, _)| index)
    }

    /// The nearest paved edge within `reach`.
    pub fn nearest(&self, point: DVec2, reach: f64) -> Option<NearestRoad> {
        let (mut best, mut clearance) = (None, reach);
        for (index, piece) in self.pieces_near(point, reach) {
            let offset = piece.offset_from(point);
            let within = clearance + piece.half_width;
            if within > 0.0 && offset.length_squared() < within * within {
                let distance = offset.length();
                clearance = distance - piece.half_width;
                best = Some(NearestRoad { piece: index, offset, distance, clearance });
            }
        }
        best
    }

    /// The first road within `reach` straight ahead of a pose, apart from one that the pose is on.
    pub fn road_ahead(&self, start: Pose, reach: f64) -> Option<PiecePoint> {
        /// A crossing within this many metres is with the road that `start` is on, and is ignored.
        const MIN_DISTANCE: f64 = 1.0;
        let crossings = self.crossings(&Segment { start, length: reach, curvature: 0.0 });
        crossings.into_iter().find(|(along, _)| *along > MIN_DISTANCE).map(|(_, place)| place)
    }

    /// Where a segment crosses the roads, in order: metres along it, and the point on the road.
    pub fn crossings(&self, segment: &Segment) -> Vec<(f64, PiecePoint)> {
        let mut found: Vec<(f64, PiecePoint)> = Vec::new();
        for (from, step) in steps(segment) {
            let middle = step.pose_at(step.length / 2.0).at;
            for (index, piece) in self.pieces_near(middle, step.length / 2.0) {
                let place = |(own, along)| (from + own, PiecePoint { piece: index, along });
                if piece.segment.length > 0.0 && piece.offset_from(middle).length() <= step.length {
                    found.extend(step.crossings(&piece.segment).map(place));
                }
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.dedup_by(|a, b| a.1.piece == b.1.piece);
        found
    }
}

/// A segment in equal parts of at most [`STEP`], each with the metres before it.
pub(super) fn steps(segment: &Segment) -> impl Iterator<Item = (f64, Segment)> + use<> {
    // The tolerance keeps rounding error from splitting a segment that is exactly one step long.
    segment.parts(STEP + NEGLIGIBLE)
}
