//! Cuts the ways where they meet, and joins the cuts into nodes.

use std::collections::BTreeMap;

use glam::DVec2;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::density::check_density;
use super::road_graph::{GraphNode, JunctionDecl, Link, RoadGraph};
use super::way_index::{Intersection, WayIndex, WayStation};
use super::{CAPTURE_DISTANCE, SNAP_DISTANCE};
use crate::base::geometry::{Bounds, BoxIndex};
use crate::base::{Name, Result};
use crate::plan::{EndTreatment, Pin, Way};
use crate::recipe::Control;

impl RoadGraph {
    /// Joins the ways where they meet, and to the declared junctions that they pass.
    pub fn new<'a>(
        ways: impl IntoIterator<Item = &'a Way>,
        junctions: &BTreeMap<Name, JunctionDecl>,
        world: DVec2,
    ) -> Result<Self> {
        let mut sorted: Vec<(usize, &Way)> = ways.into_iter().enumerate().collect();
        sorted.sort_by(|a, b| a.1.name.cmp(&b.1.name));
        let (positions, ways): (Vec<usize>, Vec<&Way>) = sorted.into_iter().unzip();
        let declared_junctions: Vec<_> =
            junctions.iter().map(|(name, site)| (name.clone(), site.clone())).collect();
        let index = WayIndex::of(&ways);
        let intersections = outside_given_sizes(index.intersections()?, &declared_junctions, &index);
        let captured: Vec<(usize, WayStation)> = (declared_junctions.par_iter().enumerate())
            .flat_map_iter(|(site, (_, JunctionDecl { junction, .. }))| {
                let approaches =
                    index.approaches(junction.at.xy, CAPTURE_DISTANCE, |_, _, _| CAPTURE_DISTANCE);
                approaches.into_iter().map(move |approach| (site, approach.station))
            })
            .collect();
        let stations = intersections.iter().flat_map(|intersection| intersection.stations);
        let stations = stations.chain(captured.iter().map(|&(_, station)| station));
        let mut cuts = WayCuts::of(&index.lengths, &positions, stations);
        let mut nodes = cuts.merge_into_nodes(&declared_junctions, &captured, &intersections);
        let links = cuts.links(&ways);
        place_nodes(&mut nodes, &links);
        check_density(&nodes, &links)?;
        Ok(Self { world, declared_junctions, nodes, links, cuts })
    }
}

/// Drops the crossings inside a junction's given size: they make no junction of their own.
fn outside_given_sizes(
    mut intersections: Vec<Intersection>,
    declared_junctions: &[(Name, JunctionDecl)],
    ways: &WayIndex,
) -> Vec<Intersection> {
    let sized = declared_junctions
        .iter()
        .map(|(_, site)| &site.junction)
        .filter(|junction| junction.control != Control::Roundabout);
    let discs: Vec<(DVec2, f64)> =
        sized.filter_map(|junction| Some((junction.at.xy, junction.size?.get()))).collect();
    let index = BoxIndex::new(discs.iter().map(|&(centre, size)| Bounds::round(centre, size)));
    intersections.retain(|Intersection { stations, at }| {
        let holds = |disc: usize| discs[disc].0.distance(*at) < discs[disc].1;
        stations.iter().all(|&station| ways.is_end(station))
            || !index.touching(Bounds::round(*at, 0.0)).any(holds)
    });
    intersections
}

/// Where each way is cut, both its ends included. Ways are numbered in the order of their names.
#[derive(Debug, Default)]
pub struct WayCuts {
    /// Metres along, rising within each way.
    alongs: Vec<f64>,
    /// Where each way's cuts begin, and then their number.
    starts: Vec<usize>,
    /// The node of each cut.
    node_of: Vec<usize>,
    /// The number of each way, by its position in the list that the graph was made from.
    numbers: Vec<usize>,
}

impl WayCuts {
    fn of(lengths: &[f64], positions: &[usize], stations: impl Iterator<Item = WayStation>) -> Self {
        let inner = |station: &WayStation| {
            station.along >= SNAP_DISTANCE && station.along <= lengths[station.way] - SNAP_DISTANCE
        };
        let mut stations: Vec<WayStation> = stations.filter(inner).collect();
        stations.par_sort_unstable_by(|a, b| a.way.cmp(&b.way).then(a.along.total_cmp(&b.along)));
        stations.dedup_by(|later, kept| later.way == kept.way && later.along - kept.along < SNAP_DISTANCE);
        let mut stations = stations.into_iter().peekable();
        let mut cuts = Self { starts: vec![0], numbers: vec![0; positions.len()], ..Self::default() };
        for (way, &length) in lengths.iter().enumerate() {
            cuts.numbers[positions[way]] = way;
            cuts.alongs.push(0.0);
            while let Some(station) = stations.next_if(|station| station.way == way) {
                cuts.alongs.push(station.along);
            }
            cuts.alongs.push(length);
            cuts.starts.push(cuts.alongs.len());
        }
        cuts
    }

    pub(super) fn nodes_along(&self, position: usize) -> impl Iterator<Item = (f64, usize)> {
        let way = self.numbers[position];
        self.on(way).iter().copied().zip(self.node_of[self.starts[way]..].iter().copied())
    }

    fn on(&self, way: usize) -> &[f64] {
        &self.alongs[self.starts[way]..self.starts[way + 1]]
    }

    /// The cut nearest to a station.
    fn at(&self, WayStation { way, along }: WayStation) -> usize {
        let cuts = self.on(way);
        let after = cuts.partition_point(|&cut| cut < along).clamp(1, cuts.len() - 1);
        self.starts[way] + after - usize::from(along - cuts[after - 1] < cuts[after] - along)
    }

    /// Gives each cut a node, by union-find. Every declared junction has a node, and no two share one.
    fn merge_into_nodes(
        &mut self,
        declared_junctions: &[(Name, JunctionDecl)],
        captured: &[(usize, WayStation)],
        intersections: &[Intersection],
    ) -> Vec<GraphNode> {
        // Declared junctions come first, so a set holds one exactly if its smallest member is one.
        let mut sets = UnionFind::<usize>::new(declared_junctions.len() + self.alongs.len());
        let mut smallest: Vec<usize> = (0..sets.len()).collect();
        let member = |station: WayStation| declared_junctions.len() + self.at(station);
        let declared = captured.iter().map(|&(site, station)| [site, member(station)]);
        for pair in declared.chain(intersections.iter().map(|intersection| intersection.stations.map(member)))
        {
            let [a, b] = pair.map(|member| smallest[sets.find_mut(member)]);
            if a.max(b) >= declared_junctions.len() && sets.union(a, b) {
                smallest[sets.find_mut(a)] = a.min(b);
            }
        }
        let site = |(site, (_, JunctionDecl { junction, .. })): (usize, &(Name, JunctionDecl))| {
            GraphNode::new(junction.at.xy, Some(site))
        };
        let mut nodes: Vec<GraphNode> = declared_junctions.iter().enumerate().map(site).collect();
        let mut node_of: Vec<usize> = (0..declared_junctions.len()).collect();
        for member in declared_junctions.len()..smallest.len() {
            let first = smallest[sets.find_mut(member)];
            node_of.push(if first == member { nodes.len() } else { node_of[first] });
            nodes.extend((first == member).then_some(GraphNode::new(DVec2::ZERO, None)));
        }
        self.node_of = node_of.split_off(declared_junctions.len());
        nodes
    }

    fn links(&self, ways: &[&Way]) -> Vec<Link> {
        let mut offsets = vec![0.0; ways.len()];
        for way in (1..ways.len()).filter(|&way| ways[way].name == ways[way - 1].name) {
            offsets[way] = offsets[way - 1] + ways[way - 1].line.length();
        }
        let links = ways.par_iter().zip(offsets).enumerate().flat_map_iter(|(number, (way, offset))| {
            let (cuts, nodes) = (self.on(number), &self.node_of[self.starts[number]..]);
            way.line.split(cuts).into_iter().enumerate().map(move |(part, line)| {
                let (from, to) = (cuts[part], cuts[part + 1]);
                let pins =
                    way.pins[way.pins.partition_point(|pin| pin.along < from - SNAP_DISTANCE)..].iter();
                let end = |is_last: bool, end: &EndTreatment| {
                    if is_last { end.clone() } else { EndTreatment::Loop }
                };
                Link {
                    name: way.name.clone(),
                    class: way.class.clone(),
                    section: way.section.slice(from, to),
                    flares: [None, None],
                    line,
                    station: way.station.unwrap_or(offset) + from,
                    nodes: [nodes[part], nodes[part + 1]],
                    ends: [end(part == 0, &way.ends[0]), end(part + 2 == cuts.len(), &way.ends[1])],
                    pins: (pins.take_while(|pin| pin.along <= to + SNAP_DISTANCE))
                        .map(|pin| Pin { along: pin.along - from, z: pin.z })
                        .collect(),
                    is_ring: false,
                    origin: way.origin.clone(),
                }
            })
        });
        links.collect()
    }
}

/// Puts each undeclared node on the link end nearest to the middle of them all, so a through road decides.
fn place_nodes(nodes: &mut [GraphNode], links: &[Link]) {
    let ends = || {
        links.iter().flat_map(|link| link.nodes.into_iter().zip([link.line.start().at, link.line.end().at]))
    };
    let mut sums = vec![(DVec2::ZERO, 0.0); nodes.len()];
    for (node, at) in ends() {
        sums[node] = (sums[node].0 + at, sums[node].1 + 1.0);
    }
    let mut misses = vec![f64::INFINITY; nodes.len()];
    for (node, at) in ends() {
        let miss = at.distance_squared(sums[node].0 / sums[node].1);
        if nodes[node].site.is_none() && miss < misses[node] {
            (misses[node], nodes[node].at) = (miss, at);
        }
    }
}
