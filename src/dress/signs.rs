//! Where stop signs, give-way signs and signal heads stand.

use super::{DressInputs, Prop, Props};
use crate::bake::{ArmIndex, JunctionIndex, MovementControl, Network, RoadIndex};
use crate::base::geometry::Pose;
use crate::recipe::{Direction, PathEnd};

/// Metres from the mouth of an arm back to its first post, and from each post to the next.
const SETBACK: f64 = 1.0;
/// Metres from the kerb to a post.
const CLEARANCE: f64 = 0.6;

/// The props that show one rule.
struct SignGroup {
    rule: MovementControl,
    /// The name of the group of props.
    name: &'static str,
    /// The kind of each prop.
    kind: &'static str,
}

/// Each rule that has a post, in the order that the posts stand back from the junction.
const SIGN_GROUPS: [SignGroup; 3] = [
    SignGroup { rule: MovementControl::Signal, name: "signals", kind: "signal" },
    SignGroup { rule: MovementControl::Stop, name: "stop signs", kind: "stop_sign" },
    SignGroup { rule: MovementControl::GiveWay, name: "give way signs", kind: "give_way_sign" },
];

/// A sign or signal head. It applies to the movements from its arm that have its rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Signpost {
    /// What it shows; never [`MovementControl::Free`].
    pub rule: MovementControl,
    /// The arm that it governs.
    pub arm: ArmIndex,
    /// That arm's road.
    pub road: RoadIndex,
    /// Metres along the road's line.
    pub along: f64,
    /// Metres to the left of that line.
    pub left: f64,
    /// Its base, facing the approaching drivers.
    pub pose: Pose,
}

/// The posts of a junction, arm by arm, on the kerb beside the lanes that enter it.
pub fn signs(network: &Network, junction: JunctionIndex) -> Vec<Signpost> {
    let junction = &network.junctions[junction];
    let mut posts = Vec::new();
    for (index, arm) in junction.arms.iter().enumerate() {
        let (road, index) = (&network.roads[arm.road], ArmIndex::from(index));
        let is_used = |rule: &MovementControl| {
            junction.movements.iter().any(|it| it.from_arm == index && it.control == *rule)
        };
        for (earlier, rule) in SIGN_GROUPS.map(|group| group.rule).into_iter().filter(is_used).enumerate() {
            let back = (SETBACK * (earlier + 1) as f64).min(road.line.length());
            // Traffic that enters at the end of a road runs along its line.
            let (along, travel) = match arm.side {
                PathEnd::End => (road.line.length() - back, Direction::Forward),
                PathEnd::Start => (back, Direction::Backward),
            };
            let side = network.drive.side_of(travel);
            let left = side.sign() * (road.section.at(along).kerb(side) + CLEARANCE);
            let Pose { at, direction } = road.line.pose_at(along).aside(left);
            let pose =
                Pose { at, direction: if travel == Direction::Forward { -direction } else { direction } };
            posts.push(Signpost { rule, arm: index, road: arm.road, along, left, pose });
        }
    }
    posts
}

/// A group of props for each kind of post that the network has.
pub(super) fn props(scene: DressInputs) -> impl Iterator<Item = Props> {
    let posts: Vec<_> =
        (0..scene.network.junctions.len()).flat_map(|index| signs(scene.network, index.into())).collect();
    SIGN_GROUPS.into_iter().filter_map(move |SignGroup { rule, name, kind }| {
        let prop = |post: &Signpost| Prop {
            at: post.pose.at.extend(scene.profile.road_height(post.road, post.along, post.left)),
            heading: super::heading(post.pose.direction),
            scale: 1.0,
        };
        let points: Vec<_> = posts.iter().filter(|post| post.rule == rule).map(prop).collect();
        (!points.is_empty()).then(|| Props { name: name.into(), kind: kind.into(), points })
    })
}
