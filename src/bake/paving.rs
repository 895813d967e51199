//! A spatial index of the paved ground, to find what overlaps.

use std::collections::BTreeMap;

use glam::DVec2;
use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::{BakedRoad, JunctionIndex, Network, RoadIndex};
use crate::base::geometry::{Bounds, BoxIndex, Segment, Side, polygon};

/// Metres by which a road is narrowed at each side, so that touching is not overlapping.
pub(super) const EDGE_MARGIN: f64 = 0.13;
/// Square metres that two pavings may share.
const MAX_SHARED_AREA: f64 = 0.45;
/// Metres of road in one entry of the index, so that a long diagonal does not get a huge bounding box.
const MAX_PATCH_LENGTH: f64 = 150.0;

/// Square metres that are rounding error.
const NEGLIGIBLE_AREA: f64 = 1e-3;
/// The most overlaps listed for one patch, so that many stacked roads do not take quadratic time.
const MAX_OVERLAPS_PER_PATCH: usize = 32;

/// A road or a junction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum PavedItem {
    Road(RoadIndex),
    Junction(JunctionIndex),
}

/// Two things that share ground, the lesser first.
pub(super) struct PavingOverlap {
    pub between: [PavedItem; 2],
    /// The middle of the largest part that they share.
    pub at: DVec2,
}

/// A piece of a road, or a whole junction.
#[derive(Clone, Copy)]
enum PavedPatch {
    /// `middle` starts `along` metres into the road, and `edges` are the metres paved to its left and right.
    Road {
        road: RoadIndex,
        along: f64,
        middle: Segment,
        edges: [f64; 2],
    },
    Junction(JunctionIndex),
}

/// The roads and junctions of a network, by place. It holds their boxes, and is given the network again.
pub(super) struct PavingIndex {
    patches: Vec<(PavedPatch, Bounds)>,
    index: BoxIndex,
    /// The turning loops, which are added one by one after `index` is built.
    loops: RTree<GeomWithData<Rectangle<[f64; 2]>, JunctionIndex>>,
}

impl PavingIndex {
    pub(super) fn of(network: &Network) -> Self {
        let roads =
            network.roads.par_iter().enumerate().flat_map_iter(|(road, BakedRoad { line, section, .. })| {
                let parts = line.pieces().flat_map(|(start, &segment)| {
                    let end = start + segment.length;
                    let cuts = section
                        .breaks()
                        .filter(move |&cut| start < cut && cut < end)
                        .map(move |cut| cut - start);
                    let uniform = cuts.chain([segment.length]).scan(0.0, move |from, to| {
                        Some((start + *from, segment.slice(std::mem::replace(from, to), to)))
                    });
                    uniform.flat_map(|(start, piece)| {
                        piece.parts(MAX_PATCH_LENGTH).map(move |(from, part)| (start + from, part))
                    })
                });
                parts.map(move |(along, middle)| {
                    let edges @ [left, right] =
                        Side::BOTH.map(|side| section.edge(side, along + middle.length / 2.0) - EDGE_MARGIN);
                    let bounds = middle.offset(left).bounds().union(middle.offset(-right).bounds());
                    (PavedPatch::Road { road: road.into(), along, middle, edges }, bounds)
                })
            });
        let junctions = (network.junctions.par_iter().enumerate()).map(|(at, junction)| {
            (PavedPatch::Junction(at.into()), Bounds::of(junction.outline.iter().copied()))
        });
        let patches: Vec<(PavedPatch, Bounds)> = roads.chain(junctions).collect();
        Self { index: BoxIndex::new(patches.iter().map(|(_, bounds)| *bounds)), patches, loops: RTree::new() }
    }

    /// Adds a junction whose outline has just been drawn.
    pub(super) fn add(&mut self, network: &Network, junction: JunctionIndex) {
        let bounds = Bounds::of(network.junctions[junction].outline.iter().copied());
        self.loops.insert(GeomWithData::new(bounds.envelope().into(), junction));
    }

    /// Every pair that shares more than a sliver, in rising order.
    pub(super) fn overlaps(&self, network: &Network) -> Vec<PavingOverlap> {
        let found = self.patches.par_iter().enumerate().flat_map_iter(|(first, (patch, bounds))| {
            let later = self.index.touching(*bounds).filter(move |&other| other > first);
            let shared = later.filter_map(move |second| {
                let (other, other_bounds) = &self.patches[second];
                let between = [patch.owner(), other.owner()];
                // Two pieces of a road that follow each other only touch.
                if between[0] == between[1] && second == first + 1 {
                    return None;
                }
                let common =
                    Bounds { min: bounds.min.max(other_bounds.min), max: bounds.max.min(other_bounds.max) };
                let (area, at) = patch.shared(other, common, network);
                (area > NEGLIGIBLE_AREA).then_some((between, area, at))
            });
            shared.take(MAX_OVERLAPS_PER_PATCH)
        });
        let mut totals: BTreeMap<[PavedItem; 2], (f64, f64, DVec2)> = BTreeMap::new();
        for (between, area, at) in found.collect::<Vec<_>>() {
            let (total, worst, place) = totals.entry(between).or_default();
            *total += area;
            if area > *worst {
                (*worst, *place) = (area, at);
            }
        }
        let serious = totals.into_iter().filter(|(_, (total, ..))| *total > MAX_SHARED_AREA);
        serious.map(|(between, (.., at))| PavingOverlap { between, at }).collect()
    }

    /// Whether an outline overlaps no paving, given the span of its own road that will remain.
    pub(super) fn is_free(
        &self,
        network: &Network,
        outline: &[DVec2],
        own: RoadIndex,
        remaining: [f64; 2],
    ) -> bool {
        let bounds = Bounds::of(outline.iter().copied());
        let loops = self
            .loops
            .locate_in_envelope_intersecting(bounds.envelope())
            .map(|found| PavedPatch::Junction(found.data));
        self.index.touching(bounds).map(|patch| self.patches[patch].0).chain(loops).all(|patch| {
            let shared = match patch {
                PavedPatch::Junction(junction) => {
                    polygon::shared_area(outline, &network.junctions[junction].outline)
                }
                PavedPatch::Road { road, along, middle, edges } => {
                    let [from, to] = if road == own {
                        remaining.map(|end| (end - along).clamp(0.0, middle.length))
                    } else {
                        [0.0, middle.length]
                    };
                    let quads = quads(middle.slice(from, to), edges.map(|edge| edge + EDGE_MARGIN), bounds)
                        .filter(|_| to > from);
                    quads.map(|quad| polygon::area_within(outline, &quad)).sum()
                }
            };
            shared < NEGLIGIBLE_AREA
        })
    }
}

impl PavedPatch {
    fn owner(&self) -> PavedItem {
        match *self {
            Self::Road { road, .. } => PavedItem::Road(road),
            Self::Junction(junction) => PavedItem::Junction(junction),
        }
    }

    /// The area shared with a later patch, all of which lies in `common`, and a point at it.
    fn shared(&self, other: &Self, common: Bounds, network: &Network) -> (f64, DVec2) {
        let outline = |junction: JunctionIndex| &network.junctions[junction].outline;
        let within = |polygon: &[DVec2], middle: Segment, edges: [f64; 2]| -> f64 {
            quads(middle, edges, common).map(|quad| polygon::area_within(polygon, &quad)).sum()
        };
        let area = match (self, other) {
            (&Self::Road { middle, edges, .. }, &Self::Road { middle: other, edges: other_edges, .. }) => {
                quads(middle, edges, common).map(|quad| within(&quad, other, other_edges)).sum()
            }
            (&Self::Road { middle, edges, .. }, &Self::Junction(junction))
            | (&Self::Junction(junction), &Self::Road { middle, edges, .. }) => {
                within(outline(junction), middle, edges)
            }
            (&Self::Junction(first), &Self::Junction(second)) => {
                polygon::shared_area(outline(first), outline(second))
            }
        };
        match *self {
            Self::Road { middle, .. } if area > 0.0 => {
                (area, middle.pose_at(middle.nearest(common.centre())).at)
            }
            _ => (area, common.centre()),
        }
    }
}

/// The convex parts of a strip that touch a box, each anticlockwise.
fn quads(middle: Segment, [left, right]: [f64; 2], bounds: Bounds) -> impl Iterator<Item = [DVec2; 4]> {
    let quads = middle.steps(middle.chords()).scan(middle.start, move |from, (_, to)| {
        let from = std::mem::replace(from, to);
        Some([from.aside(-right).at, to.aside(-right).at, to.aside(left).at, from.aside(left).at])
    });
    quads.filter(move |quad| Bounds::of(*quad).overlaps(bounds))
}
