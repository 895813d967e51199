//! Whether every lane can reach every other.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;

use super::DirectedRoad;
use crate::bake::{JunctionIndex, JunctionKind, LaneIndex, Network};
use crate::base::text::count;
use crate::base::{Code, Issue};
use crate::recipe::Mode;

/// `network_split` for each part of the network that cannot both reach the largest part and be reached from it.
/// All gates join through the world outside.
pub fn split_issues(network: &Network) -> Vec<Issue> {
    let mut directed_roads: Vec<DirectedRoad> = (0..network.lanes.len())
        .filter(|&lane| network.lanes[lane].kind.is_motor())
        .map(|lane| DirectedRoad::of(network, LaneIndex::from(lane)))
        .collect();
    directed_roads.dedup();
    let links = links(network, &directed_roads);
    let nodes = 2 * network.roads.len() + 1;
    let in_main = largest_component(network, &directed_roads, &links, nodes);

    // What is cut off is reported by connected piece, so that a one-way chain is one issue and not one a road.
    let mut pieces = UnionFind::<u32>::new(nodes);
    for &(from, to) in links.iter().filter(|(from, to)| !in_main[*from as usize] && !in_main[*to as usize]) {
        pieces.union(from, to);
    }
    let mut access = vec![PieceAccess::default(); nodes];
    for &(from, to) in &links {
        access[pieces.find_mut(to) as usize].way_in |= in_main[from as usize];
        access[pieces.find_mut(from) as usize].way_out |= in_main[to as usize];
    }
    let mut cut_off: Vec<(u32, DirectedRoad)> = directed_roads
        .iter()
        .filter(|directed| !in_main[directed.0 as usize])
        .map(|&directed| (pieces.find_mut(directed.0), directed))
        .collect();
    cut_off.sort_unstable();
    cut_off
        .chunk_by(|a, b| a.0 == b.0)
        .map(|piece| report(network, piece, access[piece[0].0 as usize]))
        .collect()
}

/// Whether a piece of the network can be entered from its largest part, and left for it.
#[derive(Clone, Copy, Default)]
struct PieceAccess {
    way_in: bool,
    way_out: bool,
}

/// The edges of the graph of [`DirectedRoad`]s. One more node, numbered after them, is the world outside.
fn links(network: &Network, directed_roads: &[DirectedRoad]) -> Vec<(u32, u32)> {
    let outside = 2 * network.roads.len() as u32;
    let movements = network
        .junctions
        .iter()
        .flat_map(|junction| &junction.movements)
        .filter(|movement| movement.mode == Mode::Drive);
    let mut links: Vec<_> = movements
        .map(|movement| {
            (DirectedRoad::of(network, movement.from).0, DirectedRoad::of(network, movement.to).0)
        })
        .collect();
    links.dedup();
    for directed in directed_roads {
        let (leaves, enters) = directed.ends(network);
        let is_gate = |junction: JunctionIndex| network.junctions[junction].kind == JunctionKind::Gate;
        links.extend(is_gate(leaves).then_some((outside, directed.0)));
        links.extend(is_gate(enters).then_some((directed.0, outside)));
    }
    links
}

/// Whether each node is in the strongly connected part with the most metres of road.
fn largest_component(
    network: &Network,
    directed_roads: &[DirectedRoad],
    links: &[(u32, u32)],
    nodes: usize,
) -> Vec<bool> {
    let mut graph = DiGraph::<f64, ()>::with_capacity(nodes, links.len());
    for _ in 0..nodes {
        graph.add_node(0.0);
    }
    for directed in directed_roads {
        graph[NodeIndex::from(directed.0)] = directed.road(network).line.length();
    }
    graph.extend_with_edges(links);
    // Kosaraju's algorithm does not recurse here, unlike Tarjan's, so a long chain of roads cannot overflow the
    // stack.
    let parts =
        kosaraju_scc(&graph).into_iter().map(|part| (part.iter().map(|&node| graph[node]).sum(), part));
    let largest = parts.max_by(|a: &(f64, _), b| a.0.total_cmp(&b.0));
    let mut in_main = vec![false; nodes];
    for node in largest.into_iter().flat_map(|(_, part)| part) {
        in_main[node.index()] = true;
    }
    in_main
}

fn report(network: &Network, piece: &[(u32, DirectedRoad)], access: PieceAccess) -> Issue {
    let road = piece[0].1.road(network);
    let others = piece.chunk_by(|a, b| a.1.0 / 2 == b.1.0 / 2).count() - 1;
    let name = &road.name;
    let what = match others {
        0 => format!("road `{name}`"),
        _ => format!("road `{name}`, with {} joined to it,", count(others, "more section")),
    };
    let (fault, hint) = match access {
        PieceAccess { way_in: true, way_out: false } => {
            ("has lanes with no way back to", "lead a road out of it")
        }
        PieceAccess { way_in: false, way_out: true } => {
            ("has lanes that cannot be reached from", "lead a road into it")
        }
        PieceAccess { way_in: true, way_out: true } => ("has lanes with no round trip to", "make it two-way"),
        PieceAccess { way_in: false, way_out: false } => {
            ("is cut off from", "join it to the rest with a road")
        }
    };
    Issue {
        code: Code::NetworkSplit,
        subject: name.to_string(),
        at: road.line.pose_at(road.line.length() / 2.0).at,
        origin: road.origin.declaration.clone(),
        message: format!("{what} {fault} the rest of the network"),
        hint: format!("{hint}, or lift a ban that closes the way"),
    }
}
