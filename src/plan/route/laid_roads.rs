//! The roads, declared junctions and reservations that come before a route, found by where they lie.

use std::sync::Arc;

use glam::DVec2;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::Route;
use super::laid_way::LaidWay;
use super::reserved_ground::ReservedGround;
use crate::base::geometry::{Bounds, BoxIndex};
use crate::plan::design_rules::declared_junction_radius;
use crate::plan::{Reservation, Way};
use crate::recipe::Junction;

/// The ground that a junction or a turning loop needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ReservedDisc {
    pub centre: DVec2,
    pub radius: f64,
}

/// The roads, declared junctions and reservations that come before a route. Each route is added once it is found.
#[derive(Default)]
pub struct LaidRoads {
    ways: Vec<Arc<LaidWay>>,
    tree: RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>,
    junctions: Vec<ReservedDisc>,
    junction_index: BoxIndex,
    pub(super) reserved: ReservedGround,
}

/// All of the [`LaidRoads`] within a box.
#[derive(Debug)]
pub(super) struct RouteSurroundings {
    pub bounds: Bounds,
    ways: Vec<Arc<LaidWay>>,
    junctions: Vec<ReservedDisc>,
    reservations: Vec<Reservation>,
}

impl LaidRoads {
    /// The drawn roads, the declared junctions and the reserved ground.
    pub fn new<'a>(
        ways: &[Way],
        junctions: impl IntoIterator<Item = &'a Junction>,
        reservations: Vec<Reservation>,
    ) -> Self {
        let disc = |junction: &Junction| ReservedDisc {
            centre: junction.at.xy,
            radius: declared_junction_radius(junction),
        };
        let junctions: Vec<_> = junctions.into_iter().map(disc).collect();
        let ways: Vec<_> = ways.iter().map(|way| Arc::new(LaidWay::new(way.clone()))).collect();
        Self {
            tree: RTree::bulk_load(ways.iter().enumerate().map(|(number, way)| entry(way, number)).collect()),
            junction_index: BoxIndex::new(
                junctions.iter().map(|disc| Bounds::round(disc.centre, disc.radius)),
            ),
            ways,
            junctions,
            reserved: ReservedGround::new(reservations),
        }
    }

    /// Adds the new road of a route.
    pub fn add_route(&mut self, route: &Route) {
        route.ways.iter().for_each(|way| self.add(way.clone()));
    }

    /// Adds a way that no search has just found.
    pub fn add_drawn(&mut self, way: Way) {
        self.add(Arc::new(LaidWay::new(way)));
    }

    pub(super) fn add(&mut self, way: Arc<LaidWay>) {
        self.tree.insert(entry(&way, self.ways.len()));
        self.ways.push(way);
    }

    pub(super) fn into_ways(self) -> Vec<Arc<LaidWay>> {
        self.ways
    }

    /// The ways whose boxes touch a box, in the order in which they were laid.
    pub(super) fn ways_within(&self, bounds: Bounds) -> impl Iterator<Item = &Arc<LaidWay>> {
        // An envelope orders its corners, which would turn the empty box into the whole plane.
        let envelope = (bounds != Bounds::EMPTY).then(|| bounds.envelope());
        let found =
            envelope.into_iter().flat_map(|envelope| self.tree.locate_in_envelope_intersecting(envelope));
        in_order(found.map(|entry| entry.data)).map(|number| &self.ways[number])
    }

    /// The declared junctions that touch a box, in order.
    pub(super) fn junctions_within(&self, bounds: Bounds) -> impl Iterator<Item = ReservedDisc> {
        in_order(self.junction_index.touching(bounds)).map(|number| self.junctions[number])
    }

    pub(super) fn surroundings(&self, bounds: Bounds) -> RouteSurroundings {
        let (ways, junctions) = (self.ways_within(bounds).cloned(), self.junctions_within(bounds));
        let reservations = self.reserved.within(bounds).cloned().collect();
        RouteSurroundings { bounds, ways: ways.collect(), junctions: junctions.collect(), reservations }
    }
}

impl RouteSurroundings {
    /// Whether the same box holds just the same in `laid`.
    pub fn is_same_in(&self, laid: &LaidRoads) -> bool {
        let now = laid.surroundings(self.bounds);
        now.junctions == self.junctions
            && now.reservations == self.reservations
            && now.ways.len() == self.ways.len()
            && now.ways.iter().zip(&self.ways).all(|(a, b)| Arc::ptr_eq(a, b) || a.way == b.way)
    }
}

fn entry(way: &LaidWay, number: usize) -> GeomWithData<Rectangle<[f64; 2]>, usize> {
    GeomWithData::new(Rectangle::from_aabb(way.bounds.envelope()), number)
}

fn in_order(numbers: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
    let mut numbers: Vec<usize> = numbers.collect();
    numbers.sort_unstable();
    numbers.into_iter()
}
