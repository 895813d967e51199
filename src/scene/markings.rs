//! The bake's road markings, lifted to the height of the paving.

use glam::{DVec2, DVec3};

use crate::bake::{Crosswalk, LaneArrow, PaintedRect, RoadIndex};
use crate::base::geometry::Pose;
use crate::pipeline::Town;
use crate::recipe::PathEnd;
use crate::scene::view::NetworkView;

/// The most metres between the stations of a stripe: close enough to follow changes of grade.
const STATION_SPACING: f64 = 4.0;
/// The same, for a stripe that curves sideways in a taper.
const TAPER_SPACING: f64 = 1.0;

/// One painted shape: its right and left edge at each station, in order.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Stripe(pub Vec<[DVec3; 2]>);

impl Stripe {
    /// Its corners in plan, anticlockwise.
    pub fn outline(&self) -> impl Iterator<Item = DVec2> {
        let right = self.0.iter().map(|[right, _]| right.truncate());
        right.chain(self.0.iter().rev().map(|[_, left]| left.truncate()))
    }
}

/// Every stripe of a road, with the crosswalks at its ends, and on a ring the lines of the junction ahead.
/// An unpaved road has none.
pub(super) fn stripes(town: &Town, index: RoadIndex) -> Vec<Stripe> {
    let (Town { network, profile, .. }, road) = (town, &town.network.roads[index]);
    if !NetworkView::of(town).is_paved(road) {
        return Vec::new();
    }
    let lift = |along: f64, pose: Pose, left: f64| {
        pose.aside(left).at.extend(profile.road_height(index, along, left))
    };
    let lift_rect = |PaintedRect { along, left, shift }| {
        let line = road.line.slice(along.start, along.end);
        let span = road.section.span_at(along.start.midpoint(along.end));
        let edges = |(further, pose)| {
            let along = along.start + further;
            [left.start, left.end].map(|left| lift(along, pose, left + shift * span.share(along)))
        };
        Stripe(
            line.vertices_within(if shift == 0.0 { STATION_SPACING } else { TAPER_SPACING })
                .map(edges)
                .collect(),
        )
    };
    let lift_arrow = |arrow: &LaneArrow| {
        Stripe(arrow.edges().map(|edges| edges.map(|at| lift(at.x, road.line.pose_at(at.x), at.y))).collect())
    };
    let markings = network.markings(index);
    let on_road = markings.rects().map(lift_rect).chain(markings.arrows.iter().map(lift_arrow));
    let crosswalks = [PathEnd::Start, PathEnd::End].into_iter().flat_map(|end| {
        let lift = move |at: DVec2| at.extend(profile.junction_height(road.junction_at(end), at));
        let bars = network.crosswalk_at(index, end).into_iter().flat_map(Crosswalk::bars);
        bars.map(move |bar| Stripe(bar.map(|corners| corners.map(lift)).into()))
    });
    let onward = if road.is_ring { network.ring_dashes(&network.junctions[road.to]) } else { Vec::new() };
    let lift_dash = |dash: Vec<[DVec2; 2]>| {
        Stripe(
            dash.iter()
                .map(|edges| edges.map(|at| at.extend(profile.junction_height(road.to, at))))
                .collect(),
        )
    };
    on_road.chain(crosswalks).chain(onward.into_iter().map(lift_dash)).collect()
}
