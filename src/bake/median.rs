//! A median that runs through a junction.

use glam::DVec2;

use super::builder::{ArmBuilder, JunctionBuilder, LanePair};
use crate::base::geometry::{Pose, PoseGap, Side};
use crate::base::{Code, Issue};
use crate::recipe::MedianGap;

/// The two arms whose medians a junction joins, the lower index first.
#[derive(Clone, Copy)]
pub(super) struct ClosedMedian([usize; 2]);

impl ClosedMedian {
    /// Of the arms with a median, the two that face each other best. `None` unless the junction closes its median.
    pub fn of(builder: &JunctionBuilder) -> Option<Self> {
        builder.keys().filter(|keys| keys.median == MedianGap::Closed)?;
        let divided = || (0..builder.arms.len()).filter(|&arm| builder.arms[arm].section.median().is_some());
        let pairs = divided().flat_map(|second| {
            divided().take_while(move |&first| first < second).map(move |first| [first, second])
        });
        let standing = |pair: &[usize; 2]| {
            let [first, second] = pair.map(|arm| &builder.arms[arm]);
            let facing = -first.mouth().direction.dot(second.mouth().direction);
            (
                (facing * 10.0).round() as i8,
                first.class().rank.min(second.class().rank),
                std::cmp::Reverse(first.name().min(second.name())),
            )
        };
        pairs.max_by_key(standing).map(Self)
    }

    /// Whether a candidate would have to cross it.
    pub fn blocks(self, builder: &JunctionBuilder, pair: LanePair) -> bool {
        // The arms run anticlockwise, so those between its two lie to the left of the first, facing out.
        let is_between = |arm: usize, half: Side| match self.0 {
            [first, _] if arm == first => half == Side::Left,
            [_, second] if arm == second => half == Side::Right,
            [first, second] => (first..second).contains(&arm),
        };
        let outgoing = Side::of(builder.design.drive.kerb_sign());
        is_between(pair.from, outgoing.opposite()) != is_between(pair.to, outgoing)
    }

    /// Its right and left edge at each station from one mouth to the other.
    pub fn island(self, builder: &JunctionBuilder) -> Option<Vec<[DVec2; 2]>> {
        let middle =
            |arm: &ArmBuilder| (arm.divider_at_mouth(), arm.section.median().map_or(0.0, |it| it.width));
        let [(from, first), (to, last)] = self.0.map(|arm| middle(&builder.arms[arm]));
        let line = PoseGap::new(from.reversed(), to).join(builder.design.min_radius)?;
        let edges = |(along, pose): (f64, Pose)| {
            let half = (first + (last - first) * along / line.length()) / 2.0;
            [pose.aside(-half).at, pose.aside(half).at]
        };
        Some(line.vertices().map(edges).collect())
    }
}

/// `selector_unmatched`, if a junction closes a median and has none.
pub(super) fn unmatched(builder: &JunctionBuilder) -> Option<Issue> {
    let (name, _) = builder.declared.filter(|(_, site)| site.junction.median == MedianGap::Closed)?;
    ClosedMedian::of(builder).is_none().then(|| Issue {
        code: Code::SelectorUnmatched,
        subject: name.to_string(),
        at: builder.at,
        origin: builder.origin(),
        message: format!("junction `{name}` closes its `median`, and no two of its arms have one"),
        hint: "give the road's `section` a `median`, or ban the turns".into(),
    })
}
