//! Finds, cheaply, the few pieces of paving whose lanes may be off the ground.
//!
//! The ground under a lane comes from the corners of its cell. It is exact on a plane, so it can be wrong only where
//! the road's own surface is curved, or where a corner is nearer to other paving at another height.

use std::f64::consts::SQRT_2;

use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::pieces::{PavingPiece, PavingPieces, RoadPiece, outer_stretch};
use super::{MAX_RESIDUAL, tolerance};
use crate::bake::JunctionIndex;
use crate::base::Lattice;
use crate::base::geometry::{NEGLIGIBLE, Projection, Side, polygon};

/// The share of the greatest error that is left for other paving. The rest is for the road's own curvature.
const NEIGHBOUR_SHARE: f64 = 0.4;
/// The fewest metres between the points at which a neighbour's height is compared.
const MIN_PROBE_SPACING: f64 = 2.0;

/// The pieces to check point by point, in order.
pub(super) fn suspects(pieces: &PavingPieces, lattice: Lattice) -> Vec<usize> {
    let sections = pieces.network.roads.iter().flat_map(|road| road.section.sections());
    let lanes = sections.flat_map(|(_, section)| section.lanes()).filter(|lane| lane.kind.is_lane());
    let inset = lanes.map(|lane| lane.width / 2.0).filter(|&inset| inset > 0.0).fold(f64::INFINITY, f64::min);
    let screen =
        LaneScreen { pieces, cell: lattice.cell, inset, max_error: MAX_RESIDUAL * tolerance(lattice) };
    let all = (0..pieces.pieces.len()).into_par_iter();
    let mut suspects: Vec<_> = all.flat_map_iter(|piece| screen.suspects_from(piece)).collect();
    suspects.sort_unstable();
    suspects.dedup();
    suspects
}

/// Upper estimates of the error under the lanes.
struct LaneScreen<'a> {
    pieces: &'a PavingPieces<'a>,
    cell: f64,
    /// The fewest metres from the middle of a lane to the paved edge.
    inset: f64,
    /// The greatest error that is no fault.
    max_error: f64,
}

impl LaneScreen<'_> {
    /// Metres beyond the paved edge at which the corner of a lane's cell can lie.
    fn overhang(&self) -> f64 {
        SQRT_2 * self.cell - self.inset
    }

    fn probe_spacing(&self) -> f64 {
        self.cell.max(MIN_PROBE_SPACING)
    }

    /// The pieces that one puts in doubt, itself included.
    fn suspects_from(&self, piece: usize) -> Vec<usize> {
        let mut suspects = self.clashing_neighbours(piece);
        if let PavingPiece::Road(part) = &self.pieces.pieces[piece]
            && self.curvature_error(part) > (1.0 - NEIGHBOUR_SHARE) * self.max_error
        {
            suspects.push(piece);
            suspects.extend(self.junctions_beside(part).map(|(junction, _)| junction.get()));
        }
        if !suspects.is_empty() {
            suspects.push(piece);
        }
        suspects
    }

    /// The junctions within a cell's diagonal of a piece along its road, each with the road's direction there.
    fn junctions_beside(&self, part: &RoadPiece) -> impl Iterator<Item = (JunctionIndex, DVec2)> {
        let (road, along) = (&self.pieces.network.roads[part.road], part.along(SQRT_2 * self.cell));
        let length = self.pieces.profile.knots(part.road).last().map_or(0.0, |knot| knot.along);
        let start = (along.start < 0.0).then(|| (road.from, road.line.start().direction));
        start.into_iter().chain((along.end > length).then(|| (road.to, road.line.end().direction)))
    }

    /// The error that changes of grade, crossfall and heading can cause.
    fn curvature_error(&self, part: &RoadPiece) -> f64 {
        let PavingPieces { network, profile, .. } = self.pieces;
        let (along, knots) = (part.along(SQRT_2 * self.cell), profile.knots(part.road));
        let first = knots.partition_point(|knot| knot.along <= along.start).saturating_sub(1);
        let pairs = knots[first..].windows(2).take_while(|pair| pair[0].along < along.end);
        let grades = pairs.map(|pair| (pair[1].z - pair[0].z) / (pair[1].along - pair[0].along));
        let tilts = self.junctions_beside(part).map(|(junction, direction)| {
            profile.junction_height(junction, direction) - profile.junction_height(junction, DVec2::ZERO)
        });
        let (least, most) = (grades.chain(tilts))
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), it| (least.min(it), most.max(it)));
        let extent = network.roads[part.road].section.at(part.start.midpoint(along.end)).max_extent();
        let twist = extent * profile.max_crossfall_change(part.road, &along);
        let radius = part.line.tightest_radius();
        let bend = if radius.is_infinite() {
            0.0
        } else {
            // A road that is level across climbs faster on the inside of a bend, as a spiral stair does.
            let inner_lane = (radius - extent).max(0.0) + self.inset;
            (most.max(-least) + twist) * radius * self.cell / (inner_lane * inner_lane)
        };
        // A chord misses a change of grade by at most a quarter of it, times the chord's length.
        (most - least + twist + bend) * self.cell / 4.0
    }

    /// The pieces that can claim the corner of a cell under one of this piece's lanes, and give it a wrong height.
    fn clashing_neighbours(&self, piece: usize) -> Vec<usize> {
        let overhang = self.overhang();
        if overhang <= 0.0 {
            return Vec::new();
        }
        let PavingPieces { pieces, bounds, .. } = self.pieces;
        let reach = overhang + self.probe_spacing() / 2.0;
        // Such corners weigh at most the overhang's share of the diagonal.
        let max_step = NEIGHBOUR_SHARE * self.max_error * SQRT_2 * self.cell / overhang;
        let mut others = self.pieces.touching(bounds[piece].grown(overhang + reach));
        // A road looks for junctions, so a junction need not look for roads.
        let is_junction = |piece: usize| matches!(pieces[piece], PavingPiece::Junction(_));
        others.retain(|&other| other != piece && (is_junction(other) || !is_junction(piece)));
        if !others.is_empty() {
            let probes = self.probes(&pieces[piece]);
            others.retain(|&other| {
                let within = bounds[other].grown(reach);
                let mut near = probes.iter().filter(|probe| within.contains(probe.xy()));
                near.any(|&probe| self.clashes(&pieces[other], probe, reach, max_step))
            });
        }
        others
    }

    /// Points of a piece's surface, extended to the overhang beyond its edges.
    fn probes(&self, piece: &PavingPiece) -> Vec<DVec3> {
        let PavingPieces { network, profile, .. } = self.pieces;
        let steps = |length: f64| (length / self.probe_spacing()).ceil().max(1.0) as usize;
        let mut probes = Vec::new();
        match *piece {
            PavingPiece::Junction(junction) => {
                for (from, to) in polygon::edges(&network.junctions[junction].outline) {
                    let outward = -(to - from).normalize_or_zero().perp() * self.overhang();
                    let count = steps(from.distance(to));
                    let points = (0..=count).map(|step| from.lerp(to, step as f64 / count as f64) + outward);
                    probes.extend(points.map(|at| at.extend(profile.junction_height(junction, at))));
                }
            }
            PavingPiece::Road(RoadPiece { road, start, ref line }) => {
                let offset = network.roads[road].section.at(start).max_extent() + self.overhang();
                let (length, count) = (line.length(), steps(line.length() * outer_stretch(line, offset)));
                for along in (0..=count).map(|step| length * step as f64 / count as f64) {
                    let pose = line.pose_at(along);
                    let section = network.roads[road].section.at(start + along);
                    let lefts = Side::BOTH.map(|side| side.sign() * (section.edge(side) + self.overhang()));
                    probes.extend(lefts.map(|left| {
                        pose.aside(left).at.extend(profile.road_height(road, start + along, left))
                    }));
                }
            }
        }
        probes
    }

    /// Whether a piece is within `reach` of a point, and its surface misses the point by over `max_step`.
    fn clashes(&self, piece: &PavingPiece, point: DVec3, reach: f64, max_step: f64) -> bool {
        let (PavingPieces { network, profile, .. }, at) = (self.pieces, point.xy());
        match *piece {
            PavingPiece::Junction(junction) => {
                let outline = &network.junctions[junction].outline;
                !outline.is_empty()
                    && (profile.junction_height(junction, at) - point.z).abs() > max_step
                    && (polygon::edge_distance(outline, at) <= reach || polygon::contains(outline, at))
            }
            PavingPiece::Road(RoadPiece { road, start, ref line }) => {
                let Projection { along, pose, .. } = line.project(at);
                let (left, beyond) = (pose.lateral_offset(at), pose.direction.dot(at - pose.at));
                let edge = network.roads[road].section.edge(Side::of(left), start + along);
                beyond.abs() <= self.probe_spacing() / 2.0 + NEGLIGIBLE
                    && left.abs() - edge <= reach
                    && (profile.road_height(road, start + along + beyond, left) - point.z).abs() > max_step
            }
        }
    }
}
