//! The ground that a vehicle's body covers as it follows a connector.

use std::cell::OnceCell;

use glam::DVec2;

use super::piece::{ConnectorPiece, ConnectorPieces, intersect, pieces, touch};
use crate::base::geometry::{Curve, Pose};

/// A rigid vehicle from above, measured in metres from the middle of its rear axle, which follows the line.
#[derive(Clone, Copy, Debug)]
pub(in crate::bake) struct VehicleBody {
    /// To its front.
    pub front: f64,
    /// To its back.
    pub rear: f64,
    /// From side to side.
    pub width: f64,
}

impl VehicleBody {
    /// The design car, 4.5 m long.
    pub const CAR: Self = Self { front: 3.6, rear: 0.9, width: 1.8 };

    /// A bicycle and its rider.
    pub const BICYCLE: Self = Self { front: 1.3, rear: 0.4, width: 0.7 };

    /// Metres from the line to the outer front corner, in a steady turn of this curvature.
    fn outer_reach(self, curvature: f64) -> f64 {
        // The corner's radius less the line's, in a form that holds on a straight too.
        let (half_width, corner) = (self.width / 2.0, DVec2::new(self.front, self.width / 2.0));
        let beyond = 2.0 * half_width + curvature * corner.length_squared();
        beyond / (1.0 + (1.0 + curvature * beyond).sqrt())
    }
}

/// A connector with the body that follows it.
pub(super) struct SweptPath {
    body: VehicleBody,
    line: ConnectorPieces,
    /// At its start, facing its end.
    chord: Pose,
    /// The least and the most metres that the body lies to the left of the chord.
    lateral_range: (f64, f64),
    /// The most metres between the body and the line.
    reach: f64,
    /// Built when first needed, since most pairs of paths plainly cross or are plainly apart.
    outline: OnceCell<Vec<ConnectorPiece>>,
}

impl SweptPath {
    pub fn new(connector: &Curve, body: VehicleBody) -> Self {
        let line = pieces(connector);
        let start = connector.start();
        let across = line.last().map_or(DVec2::ZERO, |last| last.end.at - start.at);
        let chord = Pose { direction: across.normalize_or(start.direction), ..start };
        let curvatures = line.iter().map(|piece| piece.segment.curvature);
        let right = body.outer_reach(curvatures.clone().fold(0.0, f64::max));
        let left = body.outer_reach(-curvatures.fold(0.0, f64::min));
        let (least, most) = lateral_range(&line, chord);
        let lateral_range = (least - right, most + left);
        Self { body, line, chord, lateral_range, reach: left.max(right), outline: OnceCell::new() }
    }

    /// A quick test along one separating axis: whether the other's body keeps to one side of this one's.
    #[inline]
    pub fn is_clear_of(&self, other: &Self) -> bool {
        let (least, most) = lateral_range(&other.line, self.chord);
        most + other.reach < self.lateral_range.0 || least - other.reach > self.lateral_range.1
    }

    /// Whether the two connectors cross.
    #[inline]
    pub fn crosses(&self, other: &Self) -> bool {
        touch(&self.line, &other.line)
    }

    /// Whether the two bodies cover any of the same ground.
    pub fn overlaps(&self, other: &Self) -> bool {
        intersect(self.outline(), other.outline())
    }

    /// Lines and arcs on the swept ground, which include the whole of its edge.
    fn outline(&self) -> &[ConnectorPiece] {
        /// The outline's initial capacity: enough for a connector of one line and one arc.
        const USUAL_PIECES: usize = 11;
        self.outline.get_or_init(|| {
            let VehicleBody { front, rear, width } = self.body;
            let sides = |axle: Pose, travel: f64| {
                [width / 2.0, -width / 2.0]
                    .map(|left| ConnectorPiece::line(axle.ahead(-rear).aside(left), rear + travel + front))
            };
            let bumper = |middle: Pose| {
                let right = middle.aside(-width / 2.0);
                ConnectorPiece::line(Pose { direction: right.direction.perp(), ..right }, width)
            };
            let mut outline = Vec::with_capacity(USUAL_PIECES);
            let mut follows_line = false;
            for ConnectorPiece { segment, .. } in &self.line {
                if segment.is_line() {
                    outline.extend(sides(segment.start, segment.length));
                } else if !follows_line {
                    outline.extend(sides(segment.start, 0.0));
                }
                follows_line = segment.is_line();
            }
            // In a turn the rear wheel runs furthest inside, and the corners swing out.
            for arc in self.line.iter().filter(|piece| !piece.segment.is_line()) {
                let inside = (width / 2.0).copysign(arc.segment.curvature);
                let extremes = [(0.0, inside), (front, -inside), (-rear, -inside)];
                outline.extend(extremes.map(|(ahead, left)| arc.traced_by(ahead, left)));
            }
            if let Some((first, last)) = self.line.first().zip(self.line.last()) {
                if !follows_line {
                    outline.extend(sides(last.end, 0.0));
                }
                outline.extend([first.segment.start.ahead(-rear), last.end.ahead(front)].map(bumper));
            }
            outline
        })
    }
}

/// The least and the most metres that a connector lies to the left of a line.
#[inline]
fn lateral_range(connector: &[ConnectorPiece], line: Pose) -> (f64, f64) {
    let ranges = connector.iter().map(|piece| piece.lateral_range(line));
    ranges.fold((f64::INFINITY, f64::NEG_INFINITY), |a, b| (a.0.min(b.0), a.1.max(b.1)))
}
