//! The turning loop at the end of a road.

use std::f64::consts::PI;

use glam::DVec2;

use super::outline::trace;
use crate::bake::builder::{ArmBuilder, JunctionBuilder, LanePair};
use crate::bake::junction::{FULL_LOCK_ATTEMPT, NORMAL_ATTEMPT};
use crate::bake::movements::movement;
use crate::bake::road::inbound_direction;
use crate::bake::{Movement, Turn};
use crate::base::geometry::{Curve, Pose, Segment};
use crate::recipe::{Direction, LaneKind, LaneSpec};

/// The radius of the sharpest kerb at the neck of a loop, in metres.
const MIN_NECK_RADIUS: f64 = 2.0;
/// Metres by which a loop is moved back along its road at a time, in search of room.
const SETBACK_STEP: f64 = 1.0;
/// How many such steps are tried.
const MAX_SETBACK_STEPS: usize = 40;

/// A turning loop that has been given a place.
pub(in crate::bake) struct TurningLoop {
    /// Metres of the road that it takes.
    pub trim: f64,
    /// The attempt of its movements, which says whether it is tighter than `min_radius`.
    pub attempt: u8,
    pub outline: Vec<DVec2>,
    pub connectors: Vec<(LanePair, Curve)>,
}

/// The first loop for whose outline and trim `has_room` holds: centred on the road's end or moved back from it, and
/// shrunk toward the steering lock if need be.
pub(in crate::bake) fn fit(
    builder: &JunctionBuilder,
    has_room: impl Fn(&[DVec2], f64) -> bool,
) -> Option<TurningLoop> {
    let arm = builder.arms.first().filter(|arm| !arm.section.is_one_way())?;
    [(NORMAL_ATTEMPT, builder.design.min_radius), (FULL_LOCK_ATTEMPT, builder.design.lock_radius)]
        .into_iter()
        .find_map(|(attempt, radius)| {
            let bulb = LoopBulb::new(arm, radius, builder.design.drive.kerb_sign());
            let min_trim =
                builder.given_size().map_or(bulb.depth, |size| arm.trim_for(size)).min(arm.max_trim());
            let steps = if builder.given_size().is_some() { 0 } else { MAX_SETBACK_STEPS };
            let trims = (0..=steps)
                .map(|step| min_trim + SETBACK_STEP * step as f64)
                .take_while(|&trim| trim <= arm.max_trim());
            let mut places = trims.map(|trim| (trim, bulb.outline(arm.mouth_at(trim))));
            let (trim, outline) = places.find(|(trim, outline)| has_room(outline, *trim))?;
            Some(TurningLoop { trim, attempt, outline, connectors: bulb.connectors(arm.mouth_at(trim)) })
        })
}

/// Metres across the paving of the tightest loop that the vehicle can steer.
pub(in crate::bake) fn min_width(builder: &JunctionBuilder) -> f64 {
    2.0 * LoopBulb::new(&builder.arms[0], builder.design.lock_radius, builder.design.drive.kerb_sign())
        .edge()
        .radius
}

/// The paving of an end without a loop.
pub(in crate::bake) fn square_end(arm: &ArmBuilder) -> Vec<DVec2> {
    let [mouth_right, mouth_left] = arm.corners(arm.mouth());
    let [end_right, end_left] = arm.corners(arm.mouth().ahead(-arm.trim));
    vec![mouth_right, mouth_left, end_left, end_right]
}

/// The loop of a motor road that goes on only as cycleways and footpaths, with the index of that road's arm.
fn at_dead_end<'a>(builder: &'a JunctionBuilder<'a>) -> (usize, LoopBulb<'a>) {
    let index =
        builder.arms.iter().position(|arm| arm.section.is_motor_road()).expect("it is a motor road's end");
    (index, LoopBulb::new(&builder.arms[index], builder.design.min_radius, builder.design.drive.kerb_sign()))
}

/// The metres from that loop's mouth to its centre, and from the road's end to the edge of its paving.
pub(super) fn size(builder: &JunctionBuilder) -> (f64, f64) {
    let (_, bulb) = at_dead_end(builder);
    (bulb.depth, bulb.edge().radius + bulb.arm.section.divider().abs())
}

/// The movements round that loop.
pub(in crate::bake) fn movements_at_mouth(builder: &JunctionBuilder) -> Vec<Movement> {
    let (arm, bulb) = at_dead_end(builder);
    let turn = |(pair, line)| {
        movement(builder, LanePair { from: arm, to: arm, ..pair }, Turn::UTurn, line, NORMAL_ATTEMPT)
    };
    bulb.connectors(bulb.arm.mouth()).into_iter().map(turn).collect()
}

fn inbound_and_outbound(arm: &ArmBuilder) -> [Direction; 2] {
    let inbound = inbound_direction(arm.end.side);
    [inbound, inbound.opposite()]
}

/// Concentric loops round a point that lies on the line between the two directions of traffic.
struct LoopBulb<'a> {
    arm: &'a ArmBuilder<'a>,
    /// The radius of the innermost loop.
    radius: f64,
    /// Metres between two loops.
    spacing: f64,
    /// The sign of a turn toward a driver's own kerb.
    kerb_sign: f64,
    /// How many loops there are.
    count: u8,
    /// Metres from the mouth to the centre.
    depth: f64,
}

/// One line round a bulb: a reverse curve outward, most of a circle, and a reverse curve back.
struct LoopPath {
    /// Metres from the dividing line on the way in, and on the way out.
    from_divider: [f64; 2],
    radius: f64,
    /// The radius of the two reverse curves.
    reverse_radius: f64,
}

impl LoopPath {
    /// The angle of each reverse curve, and the metres ahead that it covers with its share of the circle.
    fn reverse_curves(&self) -> [(f64, f64); 2] {
        let between = self.radius + self.reverse_radius;
        self.from_divider.map(|from_divider| {
            let angle = libm::acos(((self.reverse_radius + from_divider) / between).min(1.0));
            (angle, between * libm::sin(angle))
        })
    }
}

impl<'a> LoopBulb<'a> {
    fn new(arm: &'a ArmBuilder<'a>, radius: f64, kerb_sign: f64) -> Self {
        let motor = inbound_and_outbound(arm).map(|direction| arm.section.driving_lanes(direction));
        let spacing = motor.iter().copied().flatten().map(|lane| lane.width).fold(0.0, f64::max);
        let count = motor[0].len().max(motor[1].len()) as u8;
        let mut bulb = Self { arm, radius: radius.max(spacing / 2.0), spacing, kerb_sign, count, depth: 0.0 };
        // The loops have to reach round any median.
        let inner = bulb.path(0).from_divider;
        bulb.radius = bulb.radius.max(inner[0]).max(inner[1]);
        let paths = (0..count).map(|number| bulb.path(number)).chain([bulb.edge()]).chain(bulb.cycle_path());
        let depth = paths.flat_map(|path| path.reverse_curves()).map(|(_, ahead)| ahead).fold(0.0, f64::max);
        Self { depth, ..bulb }
    }

    /// The incoming and the outgoing lane of a loop. Loops are counted from the innermost, and those beyond a
    /// direction's kerb lane share that lane.
    fn lanes(&self, number: u8) -> [&LaneSpec; 2] {
        inbound_and_outbound(self.arm).map(|direction| {
            let lanes = self.arm.section.driving_lanes(direction);
            &lanes[(lanes.len() - 1).saturating_sub(number.into())]
        })
    }

    fn cycle_lanes(&self) -> Option<[&LaneSpec; 2]> {
        let [from, to] = [self.arm.all_incoming(), self.arm.all_outgoing()]
            .map(|lanes| lanes.last().filter(|lane| lane.kind == LaneKind::Cycle));
        let [kerb_from, kerb_to] = self.lanes(self.count - 1);
        from.or(to).map(|_| [from.unwrap_or(kerb_from), to.unwrap_or(kerb_to)])
    }

    fn divider_distances(&self, lanes: [&LaneSpec; 2]) -> [f64; 2] {
        lanes.map(|lane| (lane.offset - self.arm.section.divider()).abs())
    }

    /// The loop for bicycles, which runs parallel to the edge.
    fn cycle_path(&self) -> Option<LoopPath> {
        let (edge, from_divider) = (self.edge(), self.divider_distances(self.cycle_lanes()?));
        let inset = (edge.from_divider[0] - from_divider[0]).min(edge.from_divider[1] - from_divider[1]);
        Some(LoopPath {
            from_divider,
            radius: edge.radius - inset,
            reverse_radius: edge.reverse_radius + inset,
        })
    }

    fn path(&self, number: u8) -> LoopPath {
        LoopPath {
            from_divider: self.divider_distances(self.lanes(number)),
            radius: self.radius + f64::from(number) * self.spacing,
            reverse_radius: self.radius + f64::from(self.count - 1 - number) * self.spacing,
        }
    }

    /// The edge of the paving.
    fn edge(&self) -> LoopPath {
        let outer = self.path(self.count - 1);
        let [margin_in, margin_out] = self.lanes(self.count - 1).map(|lane| {
            let side = self.arm.section.drive().side_of(lane.direction);
            self.arm.section.edge(side) - side.sign() * lane.offset
        });
        let margin = margin_in.max(margin_out);
        LoopPath {
            from_divider: [outer.from_divider[0] + margin_in, outer.from_divider[1] + margin_out],
            radius: outer.radius + margin,
            reverse_radius: (outer.reverse_radius - margin).max(MIN_NECK_RADIUS),
        }
    }

    fn line(&self, mouth: Pose, path: &LoopPath) -> Curve {
        // Metres from the road's line to the divider, toward the kerb of the incoming traffic.
        let inbound = self.arm.section.drive().side_of(inbound_and_outbound(self.arm)[0]);
        let divider = inbound.sign() * self.arm.section.divider();
        let [(out, out_ahead), (back, back_ahead)] = path.reverse_curves();
        let reverse = self.kerb_sign / path.reverse_radius;
        let parts = [
            (self.depth - out_ahead, 0.0),
            (out * path.reverse_radius, reverse),
            ((PI + out + back) * path.radius, -self.kerb_sign / path.radius),
            (back * path.reverse_radius, reverse),
            (self.depth - back_ahead, 0.0),
        ];
        let start = mouth.reversed().aside(self.kerb_sign * (divider + path.from_divider[0]));
        let segments = parts.into_iter().scan(start, |pose, (length, curvature)| {
            let segment = Segment { start: *pose, length, curvature };
            *pose = segment.end();
            Some(segment)
        });
        Curve::new(segments).expect("a loop has a length")
    }

    fn outline(&self, mouth: Pose) -> Vec<DVec2> {
        let edge = self.line(mouth, &self.edge());
        let mut outline = self.arm.corners(mouth).to_vec();
        trace(&if self.kerb_sign < 0.0 { edge } else { edge.reversed() }, &mut outline);
        outline
    }

    fn connectors(&self, mouth: Pose) -> Vec<(LanePair, Curve)> {
        let connector = |([from, to], path): ([&LaneSpec; 2], LoopPath)| {
            let place =
                |lanes: &[LaneSpec], lane| lanes.iter().position(|other| other == lane).unwrap_or(0) as u8;
            let (from_lane, to_lane) =
                (place(self.arm.all_incoming(), from), place(self.arm.all_outgoing(), to));
            (LanePair { from: 0, from_lane, to: 0, to_lane }, self.line(mouth, &path))
        };
        let motor = (0..self.count).rev().map(|number| (self.lanes(number), self.path(number)));
        motor.chain(self.cycle_lanes().zip(self.cycle_path())).map(connector).collect()
    }
}
