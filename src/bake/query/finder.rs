//! Finding junctions and roads by name and by place.

use std::sync::OnceLock;

use glam::DVec2;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::walk::WalkwaysByNode;
use crate::bake::{BakedJunction, JunctionIndex, Network, RoadIndex};
use crate::base::Name;
use crate::base::geometry::{Bounds, BoxIndex, polygon};
use crate::recipe::{JunctionRef, Selector};

/// Metres from a junction's point within which a point selects it, even if it has no outline.
const POINT_TOLERANCE: f64 = 1.0;

type JunctionList = SmallVec<[JunctionIndex; 2]>;
type RoadList = SmallVec<[RoadIndex; 4]>;

/// Whether a point is in a junction.
pub fn contains_point(junction: &BakedJunction, point: DVec2) -> bool {
    junction.at.distance(point) <= POINT_TOLERANCE || polygon::contains(&junction.outline, point)
}

/// What a point can lie in.
enum JunctionArea {
    Junction(JunctionIndex),
    /// A roundabout, island included: its name, centre and radius.
    Ring(Name, DVec2, f64),
}

/// Indexes a network, so that each question costs about as much as its answer. Each index is built on first use,
/// so every call must be given the same network.
#[derive(Default)]
pub struct NetworkIndex {
    by_id: OnceLock<FxHashMap<Name, JunctionList>>,
    by_name: OnceLock<FxHashMap<Name, RoadList>>,
    by_place: OnceLock<(BoxIndex, Vec<JunctionArea>)>,
    pub(super) walkways: OnceLock<WalkwaysByNode>,
}

impl NetworkIndex {
    /// The junction meant, or all those of a roundabout.
    pub fn junctions(&self, network: &Network, at: &JunctionRef) -> Vec<JunctionIndex> {
        match at {
            JunctionRef::Id(id) => self.named(network, id).to_vec(),
            JunctionRef::Point(point) => self.at_point(network, point.xy),
        }
    }

    /// The stretches of the road of that name, in order along it, or the one with that id.
    pub fn roads(&self, network: &Network, name: &str) -> &[RoadIndex] {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: FxHashMap<Name, RoadList> = FxHashMap::default();
            for (index, road) in network.roads.iter().enumerate() {
                by_name.entry(road.name.clone()).or_default().push(index.into());
            }
            for (index, road) in network.roads.iter().enumerate() {
                by_name.entry(road.id.as_str().into()).or_insert_with(|| smallvec![index.into()]);
            }
            by_name
        });
        by_name.get(name).map_or(&[], RoadList::as_slice)
    }

    /// The junctions at which a selector can match, in order.
    pub fn junctions_of<'a>(&self, network: &'a Network, selector: &Selector) -> Vec<&'a BakedJunction> {
        self.junction_indexes_of(network, selector)
            .into_iter()
            .map(|index| &network.junctions[index])
            .collect()
    }

    /// The indexes of [`Self::junctions_of`].
    pub fn junction_indexes_of(&self, network: &Network, selector: &Selector) -> Vec<JunctionIndex> {
        if let Some(at) = &selector.at {
            return self.junctions(network, at);
        }
        let named = [&selector.from, &selector.to].into_iter().flatten();
        let Some(roads) = named.map(|arm| self.roads(network, &arm.road)).min_by_key(|roads| roads.len())
        else {
            return (0..network.junctions.len()).map(JunctionIndex::from).collect();
        };
        let mut ends: Vec<_> =
            roads.iter().flat_map(|&road| [network.roads[road].from, network.roads[road].to]).collect();
        ends.sort_unstable();
        ends.dedup();
        ends
    }

    fn named(&self, network: &Network, id: &str) -> &[JunctionIndex] {
        let by_id = self.by_id.get_or_init(|| {
            let mut by_id: FxHashMap<Name, JunctionList> = FxHashMap::default();
            for (index, junction) in network.junctions.iter().enumerate() {
                let group = junction.group.iter().filter(|group| **group != junction.id);
                for name in group.chain([&junction.id]) {
                    by_id.entry(name.clone()).or_default().push(index.into());
                }
            }
            by_id
        });
        by_id.get(id).map_or(&[], JunctionList::as_slice)
    }

    /// The nearest junction that holds the point or, failing that, the roundabout that does.
    fn at_point(&self, network: &Network, point: DVec2) -> Vec<JunctionIndex> {
        let (boxes, areas) = self.by_place.get_or_init(|| {
            let (bounds, areas): (Vec<Bounds>, Vec<JunctionArea>) =
                self.footprints(network).into_iter().unzip();
            (BoxIndex::new(bounds), areas)
        });
        let areas = || boxes.touching(Bounds::of([point])).map(|position| &areas[position]);
        let holding = areas().filter_map(|area| {
            let &JunctionArea::Junction(index) = area else { return None };
            let junction = &network.junctions[index];
            contains_point(junction, point).then_some((junction.at.distance(point), index))
        });
        if let Some((_, index)) = holding.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))) {
            return vec![index];
        }
        let rings = areas().filter_map(|area| match area {
            JunctionArea::Ring(name, centre, radius) if centre.distance(point) <= *radius => Some(name),
            _ => None,
        });
        rings.min().map_or_else(Vec::new, |name| self.named(network, name).to_vec())
    }

    fn footprints(&self, network: &Network) -> Vec<(Bounds, JunctionArea)> {
        let mut footprints = Vec::with_capacity(network.junctions.len());
        for (index, junction) in network.junctions.iter().enumerate() {
            let bounds =
                Bounds::of(junction.outline.iter().copied().chain([junction.at])).grown(POINT_TOLERANCE);
            footprints.push((bounds, JunctionArea::Junction(index.into())));
            let leads = |group: &&Name| self.named(network, group)[0].get() == index;
            if let Some(group) = junction.group.as_ref().filter(leads)
                && let Some((centre, radius)) = self.ring(network, group)
            {
                let bounds = Bounds::round(centre, radius);
                footprints.push((bounds, JunctionArea::Ring(group.clone(), centre, radius)));
            }
        }
        footprints
    }

    /// The centre and outer radius of a roundabout, from an arc of its ring.
    fn ring(&self, network: &Network, group: &str) -> Option<(DVec2, f64)> {
        self.roads(network, group).iter().map(|&road| &network.roads[road]).find_map(|road| {
            let arc = road.line.segments().iter().find(|segment| !segment.is_line())?;
            Some((arc.centre(), 1.0 / arc.curvature.abs() + road.section.max_extent()))
        })
    }
}
