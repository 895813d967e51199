//! The winding lines along which a grown layout's through streets are wanted.
//!
//! They depend only on the district's seed and centre. Long lines run out from the centre, or side by side, and short
//! ones link each to its neighbour at staggered places.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::ops::Range;

use glam::DVec2;

use super::context::DistrictContext;
use super::layouts::{StreetRole, ThroughPattern};
use crate::base::geometry::{Bounds, Pose, Segment, biarc};
use crate::base::noise::Noise;
use crate::base::random::Seed;

/// The share of the spacing by which a line may be out of place, at the default irregularity.
const JITTER: f64 = 0.2;
/// The relative irregularity beyond which lines get no more unruly.
const MAX_IRREGULARITY: f64 = 1.3;
/// The radius of the first links round the centre, in spacings.
const FIRST_RING: f64 = 0.8;
/// Spacings along a link beyond which a new line runs outward from its middle.
const MAX_SECTOR_WIDTH: f64 = 1.0;

/// One line, as a chain of arcs that each start at a branch point.
pub(super) struct ThroughLine {
    pub arcs: Vec<Segment>,
    /// The number of the first arc. Arc 0 starts at the place that names the street.
    pub first_number: i64,
    /// The arcs that are wanted. Those beyond are there to reach a road that lies a little further on.
    pub wanted: Range<usize>,
    pub role: StreetRole,
    /// Whether it goes on past the built-up area, to the edge of the district.
    pub reaches_edge: bool,
    pub seed: Seed,
}

/// The lines of a district, the long ones first.
pub(super) fn of(context: &DistrictContext, pattern: &ThroughPattern) -> Vec<ThroughLine> {
    let (block, irregularity) = (context.spec.block, context.irregularity.min(MAX_IRREGULARITY));
    let seed = context.spec.seed.of("through streets");
    let drawer = LineDrawer {
        context,
        pattern,
        // A whole number of branch points apart, a perfect pattern's streets meet without a bend.
        spacing: (pattern.spacing * block / context.branch_spacing).round().max(DVec2::splat(4.0))
            * context.branch_spacing,
        jitter: JITTER * irregularity,
        amplitude: pattern.amplitude * block.min_element() * irregularity,
        noise: Noise::new(seed, pattern.wavelength * block.max_element(), 2),
        seed,
    };
    if context.is_concentric() { drawer.spokes_and_links() } else { drawer.parallels_and_links() }
}

struct LineDrawer<'a> {
    context: &'a DistrictContext<'a>,
    pattern: &'a ThroughPattern,
    /// Metres between lines: along the district's axis, and across it.
    spacing: DVec2,
    jitter: f64,
    /// The most metres by which a line winds to each side.
    amplitude: f64,
    noise: Noise,
    seed: Seed,
}

impl LineDrawer<'_> {
    /// Lines across the district's axis, the axis itself, and links parallel to it.
    fn parallels_and_links(&self) -> Vec<ThroughLine> {
        let (centre, spacing) = (self.context.centre, self.spacing);
        let Bounds { min, max } = Bounds::of(self.context.corners_in_frame(centre));
        let numbers = |axis: usize| {
            (min[axis] / spacing[axis]).floor() as i64..=(max[axis] / spacing[axis]).ceil() as i64
        };
        let column =
            |number: i64| (number as f64 + self.jitter * self.seed.at(number, 0).signed()) * spacing.x;
        let mut lines = vec![self.long_line(centre, min.x..max.x, self.seed.of("axis"))];
        for number in numbers(0) {
            let start = Pose { at: centre.ahead(column(number)).at, direction: centre.direction.perp() };
            lines.push(self.long_line(start, min.y..max.y, self.seed.at(number, 0)));
        }
        for (number, row) in numbers(0).flat_map(|number| numbers(1).map(move |row| (number, row))) {
            let (seed, from) = (self.seed.at(number, row), column(number));
            if row != 0 {
                let start = centre.ahead(from).aside((row as f64 + self.jitter * seed.signed()) * spacing.y);
                lines.push(
                    self.link(Segment { start, length: column(number + 1) - from, curvature: 0.0 }, seed),
                );
            }
        }
        lines
    }

    /// Two lines that cross at the centre, links round it, and more lines outward as the links grow long.
    fn spokes_and_links(&self) -> Vec<ThroughLine> {
        let (centre, spacing) = (self.context.centre, self.spacing);
        let outer = self.context.corners_in_frame(centre).into_iter().map(DVec2::length).fold(0.0, f64::max);
        let outward = |angle: f64, radius: f64| {
            Pose { direction: DVec2::from_angle(angle).rotate(centre.direction), ..centre }.ahead(radius)
        };
        let across = FRAC_PI_2 + self.jitter * self.seed.of("across").signed();
        let mut lines: Vec<ThroughLine> = [(0.0, "axis"), (across, "across")]
            .map(|(angle, name)| self.long_line(outward(angle, 0.0), -outer..outer, self.seed.of(name)))
            .into();
        let mut angles = vec![0.0, across, TAU / 2.0, TAU / 2.0 + across, TAU];
        for ring in (0..).take_while(|&ring| (FIRST_RING + ring as f64 - self.jitter) * spacing.y < outer) {
            let (mut spokes, mut halfway) = (Vec::new(), Vec::new());
            for (sector, ends) in (0..).zip(angles.windows(2)) {
                let (seed, sweep) = (self.seed.at(ring, sector), ends[1] - ends[0]);
                let radius = (FIRST_RING + ring as f64 + self.jitter * seed.signed()) * spacing.y;
                let start = outward(ends[0], radius);
                let start = Pose { direction: start.direction.perp(), ..start };
                lines.push(
                    self.link(Segment { start, length: sweep * radius, curvature: 1.0 / radius }, seed),
                );
                if sweep * radius > MAX_SECTOR_WIDTH * spacing.x {
                    let angle = ends[0] + sweep * (1.0 + self.jitter * seed.of("spoke").signed()) / 2.0;
                    let base = Segment { start: outward(angle, radius), length: 0.0, curvature: 0.0 };
                    spokes.push(self.wind(
                        base,
                        0.0..outer - radius,
                        StreetRole::Collector,
                        true,
                        seed.of("spoke"),
                    ));
                    halfway.push(angle);
                }
            }
            // The next ring's links run between these, so they have to be there first.
            lines.append(&mut spokes);
            angles.append(&mut halfway);
            angles.sort_by(f64::total_cmp);
        }
        lines
    }

    fn long_line(&self, start: Pose, wanted: Range<f64>, seed: Seed) -> ThroughLine {
        self.wind(Segment { start, length: 0.0, curvature: 0.0 }, wanted, StreetRole::Collector, true, seed)
    }

    fn link(&self, base: Segment, seed: Seed) -> ThroughLine {
        self.wind(base, 0.0..base.length, self.pattern.link_role, false, seed)
    }

    /// The line that winds about a range of a line or an arc, which goes on past its ends.
    fn wind(
        &self,
        base: Segment,
        wanted: Range<f64>,
        role: StreetRole,
        reaches_edge: bool,
        seed: Seed,
    ) -> ThroughLine {
        let centre = self.context.centre.at;
        // A line that winds toward the middle of its arc is shortened, and its branch points must not be.
        let pitch = 2.0 * self.context.branch_spacing * (1.0 + self.amplitude * base.curvature / 2.0);
        let spare = (self.amplitude / pitch).ceil() as i64 + 1;
        let (first, last) = ((wanted.start / pitch).floor() as i64, (wanted.end / pitch).round() as i64);
        let point = |number: i64| {
            let pose = base.pose_at(number as f64 * pitch);
            // The lines through the centre have to stay on it.
            let share = (pose.at.distance(centre) / self.spacing.min_element()).min(1.0);
            pose.aside(self.amplitude * share * self.noise.at(pose.at)).at
        };
        let points: Vec<DVec2> = (first - spare - 1..=last + spare + 1).map(point).collect();
        let poses: Vec<Pose> = points
            .windows(3)
            .map(|near| Pose { at: near[1], direction: (near[2] - near[0]).normalize() })
            .collect();
        let arcs: Vec<Segment> =
            poses.windows(2).map_while(|pair| biarc(pair[0], pair[1], 0.0)).flatten().collect();
        let wanted = (2 * spare as usize).min(arcs.len())..arcs.len().saturating_sub(2 * spare as usize);
        ThroughLine { arcs, first_number: 2 * (first - spare), wanted, role, reaches_edge, seed }
    }
}
