//! A whole road, before it is cut at its junctions.

use std::sync::Arc;

use super::CrossSection;
use crate::base::geometry::Curve;
use crate::base::{Name, Origin};
use crate::recipe::RoadClass;

/// A whole road: hand-drawn, routed, or a district's street.
#[derive(Clone, Debug, PartialEq)]
pub struct Way {
    /// Its name. A district's streets are `district/street`.
    pub name: Name,
    /// Its class, with the road's own keys applied.
    pub class: Arc<RoadClass>,
    /// Its lanes, by metres along `line`.
    pub section: CrossSection,
    /// Its centre line. It is smooth, except where it passes through a junction.
    pub line: Curve,
    /// The metre of its street at which it starts, which gives its stretches their ids. Without one, it starts
    /// where the way of the same name before it ends.
    pub station: Option<f64>,
    /// Heights that it has to pass through, in order.
    pub pins: Vec<Pin>,
    /// What its start and its end become if they meet nothing.
    pub ends: [EndTreatment; 2],
    /// Ways on different layers cross without meeting. The ground is 0.
    pub layer: i8,
    /// Where it may meet other ways.
    pub joins: Joins,
    /// The road or district that made it.
    pub origin: Origin,
}

impl Way {
    /// A way on the ground with the lanes of its class, no pins, and a turning loop at each free end.
    pub fn new(name: Name, class: Arc<RoadClass>, line: Curve, origin: Origin) -> Self {
        Self {
            name,
            section: CrossSection::of(&class),
            class,
            line,
            station: None,
            pins: Vec::new(),
            ends: [EndTreatment::Loop, EndTreatment::Loop],
            layer: 0,
            joins: Joins::Geometric,
            origin,
        }
    }
}

/// Where a way may meet others. A declared junction takes the ways that pass it in either case.
#[derive(Clone, Debug, PartialEq)]
pub enum Joins {
    /// Wherever it crosses another on its layer, shares a point with one, or one ends on the other.
    Geometric,
    /// Only at these points, as in map data, where ways that share no node pass over each other. A geometric way
    /// can still end on it.
    #[cfg_attr(not(test), expect(dead_code, reason = "no call of a recipe gives such ways"))]
    Explicit(Vec<Join>),
}

/// A point at which a way meets every other that has the same `node`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Join {
    /// Metres along the way.
    pub along: f64,
    /// Any number that the ways agree on.
    pub node: i64,
}

/// A height that a road has to pass through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pin {
    /// Metres along the road's line.
    pub along: f64,
    /// The height there.
    pub z: f64,
}

/// What an end of a way becomes if it meets nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum EndTreatment {
    /// A turning loop, or a gate on the world's edge.
    Loop,
    /// A gate.
    Open,
    /// A gate, with the warning that this port is unconnected.
    Port(Name),
}
