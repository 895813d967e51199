//! The paved surfaces, and the samples that lie near each.

use std::ops::Range;

use glam::DVec2;
use rayon::prelude::*;

use crate::bake::{JunctionIndex, Network, RoadIndex};
use crate::base::Band;
use crate::base::geometry::{Bounds, NEGLIGIBLE, Pose, Side, polygon};
use crate::grade::Profile;
use crate::parcel::Building;

/// Metres by which the ground under a deck keeps below its surface, so that it does not show through.
const DECK_RECESS: f64 = 0.04;

/// What carries a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PavingSupport {
    Ground,
    /// The bed under the very end of a bridge deck, which is still painted as road.
    DeckEnd,
    /// The rest of the bed under a bridge deck.
    Abutment,
    /// A bridge deck between its abutments.
    Deck,
    /// The bed of the water at a ford.
    Ford,
}

impl PavingSupport {
    /// Whether the ground is levelled under it.
    pub fn has_bed(self) -> bool {
        matches!(self, Self::Ground | Self::DeckEnd | Self::Abutment)
    }

    /// Whether the ground under it is painted as road.
    pub fn is_painted(self) -> bool {
        matches!(self, Self::Ground | Self::DeckEnd | Self::Ford)
    }

    /// Whether it is part of a bridge.
    pub fn is_bridge(self) -> bool {
        matches!(self, Self::DeckEnd | Self::Abutment | Self::Deck)
    }

    /// Whether it leaves a sample that is `gap` metres away to any other paving, however much further that is.
    #[inline]
    pub fn gives_way(self, gap: f64, cell: f64) -> bool {
        self == Self::Deck && gap > cell / 2.0
    }
}

/// A piece of paved surface.
#[derive(Clone, Copy)]
pub(super) enum PavedShape<'a> {
    Strip(RoadStrip),
    Polygon(PlanarPolygon<'a>),
}

/// A piece of road between two stations, along which its height and crossfall are linear.
#[derive(Clone, Copy)]
pub(super) struct RoadStrip {
    ends: [StripEnd; 2],
    /// Metres from the road's line to the left and right edges of the paving.
    edges: [f64; 2],
    support: PavingSupport,
    /// Whether each end is at a gate, where no junction follows and so the margin continues past it.
    is_open: [bool; 2],
}

/// The road's surface at one end of a [`RoadStrip`].
#[derive(Clone, Copy)]
struct StripEnd {
    /// Metres along the road.
    along: f64,
    pose: Pose,
    /// The height on the road's line.
    z: f64,
    /// The rise for each metre to the left.
    crossfall: f64,
}

/// A planar polygon, anticlockwise: a junction or a building's pad.
#[derive(Clone, Copy)]
pub(super) struct PlanarPolygon<'a> {
    outline: &'a [DVec2],
    /// The height of the first corner.
    z: f64,
    /// The rise for each metre east and north.
    tilt: DVec2,
}

/// A sample near a shape.
pub(super) struct NearbySample {
    pub column: usize,
    pub row: usize,
    /// Metres from the paving: 0 on it.
    pub gap: f64,
    /// The height of the surface, extended to the sample.
    pub z: f64,
}

/// The paving of every road and junction.
pub(super) fn of_network<'a>(network: &'a Network, profile: &Profile) -> Vec<PavedShape<'a>> {
    let roads = (0..network.roads.len()).into_par_iter();
    let mut shapes: Vec<_> = roads.flat_map_iter(|road| of_road(network, profile, road.into())).collect();
    shapes
        .extend((0..network.junctions.len()).filter_map(|index| of_junction(network, profile, index.into())));
    shapes
}

/// The paving of a junction. A gate has none.
pub(super) fn of_junction<'a>(
    network: &'a Network,
    profile: &Profile,
    index: JunctionIndex,
) -> Option<PavedShape<'a>> {
    let outline = &network.junctions[index].outline;
    let corner = *outline.first()?;
    let height = |shift| profile.junction_height(index, corner + shift);
    let z = height(DVec2::ZERO);
    let tilt = DVec2::new(height(DVec2::X) - z, height(DVec2::Y) - z);
    Some(PavedShape::Polygon(PlanarPolygon { outline, z, tilt }))
}

/// Those of one road's strips that touch a part of it.
pub(super) fn strips_within<'s, 'a>(strips: &'s [PavedShape<'a>], along: Range<f64>) -> &'s [PavedShape<'a>] {
    let count_before = |end: usize, along: f64| {
        strips.partition_point(
            |shape| matches!(shape, PavedShape::Strip(strip) if strip.ends[end].along < along),
        )
    };
    &strips[count_before(1, along.start)..count_before(0, along.end)]
}

/// The strips of a road, in order.
pub(super) fn of_road<'a>(
    network: &Network,
    profile: &Profile,
    index: RoadIndex,
) -> impl Iterator<Item = PavedShape<'a>> {
    let (road, breaks) = (&network.roads[index], profile.break_poses(network, index));
    let is_gate = [road.from, road.to].map(|junction| network.junctions[junction].outline.is_empty());
    (1..breaks.len()).map(move |next| {
        let pair = [breaks[next - 1], breaks[next]];
        let middle = pair[0].0.midpoint(pair[1].0);
        let parts = [
            (profile.clear_spans(index), PavingSupport::Deck),
            (profile.unpainted(index), PavingSupport::Abutment),
            (profile.decks(index), PavingSupport::DeckEnd),
            (profile.fords(index), PavingSupport::Ford),
        ];
        let support = parts.into_iter().find(|(parts, _)| parts.iter().any(|part| part.contains(&middle)));
        let support = support.map_or(PavingSupport::Ground, |(_, support)| support);
        let recess = if support.is_bridge() { DECK_RECESS } else { 0.0 };
        PavedShape::Strip(RoadStrip {
            ends: pair.map(|(along, pose)| StripEnd {
                along,
                pose,
                z: profile.road_height(index, along, 0.0) - recess,
                crossfall: profile.crossfall(index, along),
            }),
            edges: Side::BOTH
                .map(|side| road.section.edge(side, pair[0].0).max(road.section.edge(side, pair[1].0))),
            support,
            is_open: [is_gate[0] && next == 1, is_gate[1] && next + 1 == breaks.len()],
        })
    })
}

impl<'a> PavedShape<'a> {
    /// A building's level pad.
    pub fn pad(building: &'a Building, z: f64) -> Self {
        Self::Polygon(PlanarPolygon { outline: &building.outline, z, tilt: DVec2::ZERO })
    }

    pub fn support(&self) -> PavingSupport {
        match self {
            Self::Strip(strip) => strip.support,
            Self::Polygon(_) => PavingSupport::Ground,
        }
    }

    /// A box that holds everything within `reach` of it.
    pub fn bounds(&self, reach: f64) -> Bounds {
        match self {
            Self::Strip(strip) => strip.bounds(reach),
            Self::Polygon(planar) => Bounds::of(planar.outline.iter().copied()).grown(reach),
        }
    }

    /// How far a point is from it, and the height of its surface extended to there. A strip has no say beyond its ends.
    pub fn measure(&self, point: DVec2) -> Option<(f64, f64)> {
        match self {
            Self::Strip(strip) => strip.is_alongside(point).then(|| strip.project(point)),
            Self::Polygon(planar) => {
                let is_inside = polygon::contains(planar.outline, point);
                let gap = if is_inside { 0.0 } else { polygon::edge_distance(planar.outline, point) };
                Some((gap, planar.height(point)))
            }
        }
    }

    /// Visits each sample of the band within `reach` of it, perhaps more than once.
    #[inline]
    pub fn visit(&self, band: &Band, reach: f64, visit: impl FnMut(NearbySample)) {
        match self {
            Self::Strip(strip) => strip.visit(band, reach, visit),
            Self::Polygon(planar) => planar.visit(band, reach, visit),
        }
    }
}

impl RoadStrip {
    /// The most metres by which an arc bulges from the chord between two cross-sections, with room to spare.
    const MAX_SAGITTA: f64 = 0.25;

    fn bounds(&self, reach: f64) -> Bounds {
        let [left, right] = self.edges;
        Bounds::of(self.ends.map(|end| end.pose.at)).grown(left.max(right) + reach + Self::MAX_SAGITTA)
    }

    fn is_alongside(&self, point: DVec2) -> bool {
        let [past_start, past_end] = self.ends.map(|end| end.pose.direction.dot(point - end.pose.at));
        (self.is_open[0] || past_start >= -NEGLIGIBLE) && (self.is_open[1] || past_end <= NEGLIGIBLE)
    }

    /// Scan-converts the quadrilateral that holds everything within `reach` of the strip.
    #[inline]
    fn visit(&self, band: &Band, reach: f64, mut visit: impl FnMut(NearbySample)) {
        let [start, end] = self.ends;
        let across = (start.pose.direction + end.pose.direction).normalize_or_zero().perp();
        let [left, right] = self.edges.map(|edge| edge + reach + Self::MAX_SAGITTA);
        let [back, ahead] = self.is_open.map(|is_open| if is_open { reach } else { NEGLIGIBLE });
        // Each side is the half-plane in which `normal.dot(point) <= limit`.
        let sides = [
            (-start.pose.direction, back - start.pose.direction.dot(start.pose.at)),
            (end.pose.direction, ahead + end.pose.direction.dot(end.pose.at)),
            (across, left + across.dot(start.pose.at)),
            (-across, right - across.dot(start.pose.at)),
        ];
        let bounds = self.bounds(reach);
        for row in band.window(bounds).1 {
            let y = row as f64 * band.lattice.cell;
            let (west, east) =
                sides.iter().fold((bounds.min.x, bounds.max.x), |(west, east), (normal, limit)| {
                    let room = limit - normal.y * y;
                    if normal.x > 0.0 {
                        (west, east.min(room / normal.x))
                    } else if normal.x < 0.0 {
                        (west.max(room / normal.x), east)
                    } else {
                        (west, if room < 0.0 { f64::NEG_INFINITY } else { east })
                    }
                });
            for column in band.columns(west, east) {
                let (gap, z) = self.project(band.lattice.position(column, row));
                if gap <= reach {
                    visit(NearbySample { column, row, gap, z });
                }
            }
        }
    }

    /// How far a point is from the paving, and the height of the cross-section through it.
    #[inline]
    fn project(&self, point: DVec2) -> (f64, f64) {
        let [start, end] = self.ends;
        let (from_start, from_end) = (point - start.pose.at, point - end.pose.at);
        let (past_start, before_end) =
            (start.pose.direction.dot(from_start), -end.pose.direction.dot(from_end));
        let share = past_start / (past_start + before_end).max(NEGLIGIBLE);
        let within = share.clamp(0.0, 1.0);
        let lerp = |from: f64, to: f64| from + (to - from) * within;
        let left = lerp(start.pose.direction.perp_dot(from_start), end.pose.direction.perp_dot(from_end));
        let beyond = -past_start.min(before_end).min(0.0);
        let [left_edge, right_edge] = self.edges;
        let gap = DVec2::new((left - left_edge).max(-left - right_edge).max(0.0), beyond).length();
        let z = lerp(start.z, end.z) + left * lerp(start.crossfall, end.crossfall);
        if beyond <= NEGLIGIBLE {
            return (gap, z);
        }
        let grade = (end.z - start.z) / start.pose.at.distance(end.pose.at).max(NEGLIGIBLE);
        (gap, z + grade * beyond.copysign(past_start))
    }
}

impl PlanarPolygon<'_> {
    #[inline]
    fn height(&self, point: DVec2) -> f64 {
        self.z + self.tilt.dot(point - self.outline[0])
    }

    #[inline]
    fn visit(&self, band: &Band, reach: f64, mut visit: impl FnMut(NearbySample)) {
        let mut visit = |column, row, gap| {
            let z = self.height(band.lattice.position(column, row));
            visit(NearbySample { column, row, gap, z });
        };
        band.fill(self.outline, |row, columns| columns.for_each(|column| visit(column, row, 0.0)));
        for (from, to) in polygon::edges(self.outline) {
            let (columns, rows) = band.window(Bounds::of([from, to]).grown(reach));
            for row in rows {
                for column in columns.clone() {
                    let point = band.lattice.position(column, row);
                    // A sample outside the polygon is on the outer side of its nearest edge, so the inner side is
                    // skipped.
                    if (to - from).perp_dot(point - from) <= NEGLIGIBLE {
                        let gap = polygon::nearest_on_edge(from, to, point).distance_squared(point);
                        if gap <= reach * reach {
                            visit(column, row, gap.sqrt());
                        }
                    }
                }
            }
        }
    }
}
