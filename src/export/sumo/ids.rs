//! The ids of nodes and edges.

use super::parts::{SumoEdge, cuts};
use crate::bake::{BakedRoad, Direction, Movement, Network};
use crate::export::xml::{Element, Value};

/// One of our ids, percent-encoded as in a URL: SUMO forbids spaces and much punctuation, and splits lists of ids
/// by bytes.
#[derive(Clone, Copy)]
pub(super) struct EncodedId<'a>(pub &'a str);

impl Value for EncodedId<'_> {
    #[inline]
    fn write(self, bytes: &mut Vec<u8>) {
        const HEX: &[u8; 16] = b"0123456789ABCDEF";
        for byte in self.0.bytes() {
            if byte.is_ascii_alphanumeric() || matches!(byte, b'/' | b'_' | b'-' | b'.' | b'+') {
                bytes.push(byte);
            } else {
                bytes.extend([b'%', HEX[usize::from(byte >> 4)], HEX[usize::from(byte & 15)]]);
            }
        }
    }
}

/// The id of an edge: `road id/f` or `road id/b`, and for those after the first `#2` and so on.
impl Value for &SumoEdge<'_> {
    #[inline]
    fn write(self, bytes: &mut Vec<u8>) {
        (EncodedId(&self.road.id), if self.direction == Direction::Forward { "/f" } else { "/b" })
            .write(bytes);
        if self.number > 0 {
            ("#", self.number + 1).write(bytes);
        }
    }
}

/// The id of a node: that of a junction, or of a road with the number of a cut in it.
#[derive(Clone, Copy)]
pub(super) struct NodeId<'a>(&'a str, Option<usize>);

impl<'a> NodeId<'a> {
    /// The node at one of a road's [`cuts`].
    pub fn at_cut(network: &'a Network, road: &'a BakedRoad, cut: usize) -> Self {
        match cut {
            0 => Self(&network.junctions[road.from].id, None),
            _ if cut + 1 == cuts(road).len() => Self(&network.junctions[road.to].id, None),
            _ => Self(&road.id, Some(cut)),
        }
    }
}

impl Value for NodeId<'_> {
    fn write(self, bytes: &mut Vec<u8>) {
        EncodedId(self.0).write(bytes);
        self.1.into_iter().for_each(|cut| ("#", cut).write(bytes));
    }
}

/// Adds the attributes that say which movement a `connection` is.
pub(super) fn with_movement<'a>(element: Element<'a>, network: &Network, movement: &Movement) -> Element<'a> {
    let (from, to) = (SumoEdge::ending(network, movement.from), SumoEdge::starting(network, movement.to));
    element
        .with("from", &from)
        .with("to", &to)
        .with_optional("fromLane", from.index_of(movement.from))
        .with_optional("toLane", to.index_of(movement.to))
}
