//! The sidewalks round the corners of a junction.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::OpenDriveWriter;
use super::connector::ConnectingRoad;
use super::lanes::sidewalk_id;
use crate::bake::{ArmIndex, BakedJunction, Direction};
use crate::base::geometry::{PoseGap, Segment, polygon};
use crate::recipe::{Drive, LaneKind, PathEnd};

impl OpenDriveWriter<'_> {
    /// A connecting road from each sidewalk to that of the next arm, in the direction of the traffic beside it. A
    /// corner is left out if no lines and arcs between its two ends stay on its sidewalk.
    pub(super) fn corner_sidewalks(&self, junction: &BakedJunction) -> SmallVec<[ConnectingRoad<'_>; 4]> {
        // A road is linked to a junction only where it has a movement.
        let is_linked =
            |&arm: &ArmIndex| junction.movements.iter().any(|it| it.from_arm == arm || it.to_arm == arm);
        let mut arms: SmallVec<[ArmIndex; 6]> =
            (0..junction.arms.len()).map(ArmIndex::from).filter(is_linked).collect();
        if self.network.drive == Drive::Left {
            arms.reverse();
        }
        let corners = arms.iter().zip(arms.iter().cycle().skip(1)).filter(|(from, to)| from != to);
        corners.filter_map(|(&from, &to)| self.corner_sidewalk(junction, [from, to])).collect()
    }

    fn corner_sidewalk(&self, junction: &BakedJunction, arms: [ArmIndex; 2]) -> Option<ConnectingRoad<'_>> {
        // The middle of an arm's sidewalk at its mouth, facing out, with its id and its width.
        let end = |arm: ArmIndex, is_incoming: bool| {
            let (arm, road) = (&junction.arms[arm], &self.network.roads[junction.arms[arm].road]);
            let is_forward = (arm.side == PathEnd::End) == is_incoming;
            let side =
                self.network.drive.side_of(if is_forward { Direction::Forward } else { Direction::Backward });
            let strip = road.lanes_at(arm.side).sidewalk(side).filter(|_| road.is_walked(side))?;
            let id = sidewalk_id(&road.section.span_at(road.station_of(arm.side)), side)?;
            let left = if arm.side == PathEnd::Start { strip.offset } else { -strip.offset };
            Some((arm.mouth.aside(left), id, strip.width))
        };
        let (from, to) = (end(arms[0], true)?, end(arms[1], false)?);
        let line = PoseGap::new(from.0.reversed(), to.0).join(0.0)?;
        let is_on_sidewalk = |segment: &Segment| {
            let middle = segment.pose_at(segment.length / 2.0).at;
            polygon::contains(&junction.outline, middle)
                && !polygon::contains(&self.network.surface(junction).carriageway, middle)
                && segment.curvature.abs() * from.2.max(to.2) < 2.0
        };
        line.segments().iter().all(is_on_sidewalk).then(|| ConnectingRoad {
            id: self.ids.sidewalk(&junction.arms[arms[0]]),
            arms,
            lanes: [from.1, to.1],
            widths: [from.2, to.2],
            kind: LaneKind::Sidewalk,
            line: Cow::Owned(line),
        })
    }
}
