//! Cuts one lot out of a face. It starts too large, and is clipped by the paving, its zone and earlier lots.

use glam::DVec2;
use smallvec::SmallVec;

use super::convex::ConvexPolygon;
use super::face::NetworkFace;
use super::kerbs::KerbIndex;
use super::obstacles::Obstacles;
use super::zone::Zone;
use crate::base::geometry::polygon::{self, EdgeIndex};
use crate::base::geometry::{Bounds, Pose};
use crate::base::{Kind, SpatialHash};
use crate::land::Land;

/// The cell size of the spatial hash, in metres.
const CELL: f64 = 48.0;
/// Metres behind the kerb at which a lot has its anchor, and a frontage is tested for its zone and for other lots.
pub(super) const ANCHOR_DEPTH: f64 = 2.0;
/// Metres kept between a lot and water.
const WATER_CLEARANCE: f64 = 2.0;
/// The most that a side of a lot leans out, for each metre of depth.
const MAX_LEAN_OUT: f64 = 0.6;
/// The most that it leans in.
const MAX_LEAN_IN: f64 = 0.25;

/// The most metres by which a lot widens to each side of its front.
const MAX_WIDENING: f64 = 8.0;
/// Metres by which an uncut lot overlaps the paving, so that the kerb becomes its front.
const FRONT_OVERLAP: f64 = 4.0;
/// A floor on the cosine between a lot's front and the street at its corner, which keeps the lean finite.
const MIN_END_COS: f64 = 0.1;
/// Terrain cells round a wet sample that may be wet too.
const WATER_SAMPLE_REACH: f64 = 0.75;
/// The sine of the angle below which an edge is seen end on from the anchor.
const MIN_FACING_SIN: f64 = 0.25;

/// The place and size of a lot, before it is cut to fit.
#[derive(Clone, Copy)]
pub(super) struct LotRequest {
    /// Its two front corners, each facing along the street, with the lot on the left.
    pub ends: [Pose; 2],
    /// A point just inside the middle of its front, which every cut keeps.
    pub anchor: DVec2,
    /// Metres from its front to its rear.
    pub depth: f64,
}

/// The ground of one face, and the lots cut from it so far.
pub(super) struct LotCutter<'a> {
    land: &'a Land,
    /// All the rings of the face, and the winding number that they give its open ground.
    rings: EdgeIndex,
    open_winding: i32,
    /// The edges of the paving that lots can reach.
    kerbs: KerbIndex,
    /// What else they have to keep off.
    obstacles: Vec<&'a Obstacles<'a, Kind>>,
    taken: Vec<(ConvexPolygon, Bounds)>,
    taken_index: SpatialHash<u32>,
}

impl LotRequest {
    /// The middle of the line between its front corners, facing along it.
    pub fn front(&self) -> Pose {
        let [from, to] = self.ends;
        Pose { at: from.at.midpoint(to.at), direction: (to.at - from.at).normalize_or(from.direction) }
    }

    /// Its outline before any cut.
    fn outline(&self) -> ConvexPolygon {
        let front = self.front();
        let bulge = front.lateral_offset(self.anchor);
        let (near, far) = (bulge.min(0.0) - FRONT_OVERLAP, (bulge - ANCHOR_DEPTH).max(0.0) + self.depth);
        let reach = self.ends[0].at.distance(front.at) + MAX_WIDENING;
        let corner = |along: f64, back: f64| front.aside(back).at + front.direction * along;
        let whole = ConvexPolygon::new([
            corner(-reach, near),
            corner(reach, near),
            corner(reach, far),
            corner(-reach, far),
        ]);
        // Neighbours share a side, which is perpendicular to the street at the corner between them.
        let side = |end: Pose, outward: f64| {
            let lean = -outward * front.direction.perp_dot(end.direction)
                / front.direction.dot(end.direction).max(MIN_END_COS);
            let back =
                front.direction.perp() + front.direction * outward * lean.clamp(-MAX_LEAN_IN, MAX_LEAN_OUT);
            Pose { at: end.at, direction: back.normalize() * outward }
        };
        whole.left_of(side(self.ends[0], -1.0)).left_of(side(self.ends[1], 1.0))
    }
}

impl<'a> LotCutter<'a> {
    /// A cutter for the part of a face within `bounds`.
    pub fn new(face: &NetworkFace, land: &'a Land, bounds: Bounds) -> Self {
        Self {
            land,
            rings: EdgeIndex::new(face.rings.iter().flat_map(|ring| polygon::edges(&ring.points))),
            open_winding: face.is_block.into(),
            kerbs: KerbIndex::new(std::slice::from_ref(face), bounds),
            obstacles: Vec::new(),
            taken: Vec::new(),
            taken_index: SpatialHash::new(CELL),
        }
    }

    /// A cutter for the same ground that has cut nothing yet, and keeps off these obstacles.
    pub fn around<'b>(self, obstacles: [&'b Obstacles<'b, Kind>; 3]) -> LotCutter<'b>
    where
        'a: 'b,
    {
        LotCutter {
            obstacles: obstacles.into(),
            taken: Vec::new(),
            taken_index: SpatialHash::new(CELL),
            ..self
        }
    }

    /// Keeps later lots off this one.
    pub fn take(&mut self, lot: &ConvexPolygon) {
        self.taken_index.insert(lot.bounds(), self.taken.len() as u32);
        self.taken.push((lot.clone(), lot.bounds()));
    }

    pub fn is_taken(&self, point: DVec2) -> bool {
        self.lots_near(Bounds::of([point])).any(|lot| lot.contains(point, 0.0))
            || self.obstacles.iter().any(|obstacles| obstacles.contains(point))
    }

    /// Metres from a point straight back to the paving, and to another lot, where they are within `reach`.
    pub fn cast_ray(&self, from: Pose, reach: f64) -> [Option<f64>; 2] {
        let ray = (from.at, from.aside(reach).at);
        let bounds = Bounds::of([ray.0, ray.1]);
        let kerbs = self.kerbs_near(bounds).filter_map(|kerb| Some(polygon::edges_meet(ray, kerb)?.0));
        let obstacles =
            self.obstacle_edges(bounds).filter_map(|edge| Some(polygon::edges_meet(ray, edge)?.0));
        let lots = self.lots_near(bounds).filter_map(|lot| lot.entry(ray.0, ray.1)).chain(obstacles);
        [kerbs.reduce(f64::min), lots.reduce(f64::min)].map(|share| share.map(|share| share * reach))
    }

    /// What is left of a request once it is cut to fit. `None` if it is paved or wet, or has lost its anchor.
    pub fn cut(&self, request: &LotRequest, zone: &Zone) -> Option<ConvexPolygon> {
        // Where two roads almost touch, or a junction runs beside a road, what lies behind a kerb is more paving.
        if self.rings.winding_number(request.anchor) < self.open_winding
            || self.obstacles.iter().any(|obstacles| obstacles.contains(request.anchor))
        {
            return None;
        }
        let mut lot = request.outline();
        let kerbs = intruding_edges(
            &lot,
            request.anchor,
            self.kerbs_near(lot.bounds()).chain(self.obstacle_edges(lot.bounds())),
        );
        lot = cut_by_edges(lot, request.anchor, &kerbs);
        if !lot.corners().iter().all(|&corner| zone.area.contains(corner)) || zone.is_concave {
            let boundary = intruding_edges(&lot, request.anchor, zone.boundary.edges_near(lot.bounds()));
            lot = cut_by_edges(lot, request.anchor, &boundary);
        }
        let world = self.land.lattice().size();
        if !lot.corners().iter().all(|&corner| corner.min(world - corner).min_element() >= 0.0) {
            let corners = [DVec2::ZERO, world.with_y(0.0), world, world.with_x(0.0)];
            lot = ConvexPolygon::new(corners).sides().fold(lot, |lot, side| lot.left_of(side));
        }
        for other in self.lots_near(lot.bounds()) {
            lot = cut_by_lot(lot, request.anchor, other)?;
        }
        let clearance = self.water_clearance();
        let is_wet = || {
            self.land.wet_samples(lot.bounds().grown(clearance)).any(|point| lot.contains(point, clearance))
        };
        (lot.corners().len() > 2 && !is_wet()).then_some(lot)
    }

    /// Metres that a lot keeps from a wet sample.
    fn water_clearance(&self) -> f64 {
        WATER_CLEARANCE.max(WATER_SAMPLE_REACH * self.land.lattice().cell)
    }

    fn kerbs_near(&self, bounds: Bounds) -> impl Iterator<Item = (DVec2, DVec2)> {
        self.kerbs.near(bounds).map(|kerb| (kerb.from, kerb.to))
    }

    /// The edges of the obstacles near a box, each with open ground on its left.
    fn obstacle_edges(&self, bounds: Bounds) -> impl Iterator<Item = (DVec2, DVec2)> {
        let outlines = self.obstacles.iter().flat_map(move |obstacles| obstacles.near(bounds));
        outlines.flat_map(|(outline, _)| polygon::edges(outline)).map(|(from, to)| (to, from))
    }

    fn lots_near(&self, bounds: Bounds) -> impl Iterator<Item = &ConvexPolygon> {
        let near = self.taken_index.near(bounds).map(|index| &self.taken[index as usize]);
        near.filter(move |(_, own)| own.overlaps(bounds)).map(|(lot, _)| lot)
    }
}

/// An edge that enters a lot.
#[derive(Clone, Copy)]
struct IntrudingEdge {
    from: DVec2,
    to: DVec2,
    /// Its nearest point to the lot's anchor.
    nearest: DVec2,
}

/// The edges that enter a lot, the nearest to the anchor first.
fn intruding_edges(
    lot: &ConvexPolygon,
    anchor: DVec2,
    edges: impl Iterator<Item = (DVec2, DVec2)>,
) -> SmallVec<[IntrudingEdge; 24]> {
    let edges = edges.filter(|&(from, to)| lot.entry(from, to).is_some());
    let mut edges: SmallVec<[IntrudingEdge; 24]> = edges
        .map(|(from, to)| IntrudingEdge { from, to, nearest: polygon::nearest_on_edge(from, to, anchor) })
        .collect();
    edges.sort_by(|a, b| a.nearest.distance_squared(anchor).total_cmp(&b.nearest.distance_squared(anchor)));
    edges
}

/// Cuts a lot until none of the edges enters it. The nearer ones often leave the rest outside.
fn cut_by_edges(mut lot: ConvexPolygon, anchor: DVec2, edges: &[IntrudingEdge]) -> ConvexPolygon {
    for &IntrudingEdge { from, to, nearest } in edges {
        if lot.entry(from, to).is_some() {
            let along = Pose { at: from, direction: (to - from).normalize() };
            let across =
                Pose { at: nearest, direction: (nearest - anchor).normalize_or(along.direction).perp() };
            // An edge that is seen end on would slice through the middle of the lot.
            let is_facing = along.lateral_offset(anchor) > MIN_FACING_SIN * nearest.distance(anchor);
            lot = lot.left_of(if is_facing { along } else { across });
        }
    }
    lot
}

/// Cuts a lot along whichever side of another leaves it the most area, unless a separating axis shows them apart.
fn cut_by_lot(lot: ConvexPolygon, anchor: DVec2, other: &ConvexPolygon) -> Option<ConvexPolygon> {
    if other.sides().any(|side| lot.is_right_of(side)) || lot.sides().any(|side| other.is_right_of(side)) {
        return Some(lot);
    }
    let cuts = other
        .sides()
        .filter(|&side| side.lateral_offset(anchor) < 0.0)
        .map(|side| lot.left_of(side.reversed()));
    cuts.map(|cut| (cut.area(), cut)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, cut)| cut)
}
