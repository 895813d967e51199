//! Makes the network's roads, lanes and junctions from the sized junction builders.

use glam::DVec2;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::builder::{ArmBuilder, JunctionBuilder, MIN_TRIM};
use super::median::ClosedMedian;
use super::movements::{MovementSet, TurnRestrictions, select_movements};
use super::shape::outline::{self, EarlierOutlines};
use super::shape::turnaround;
use super::surface::SurfaceCache;
use super::tapers::TaperLayout;
use super::{
    Arm, BakeSpec, BakedJunction, BakedRoad, JunctionIndex, JunctionKind, Network, lanes, splitters,
};
use crate::base::Name;
use crate::base::geometry::Curve;
use crate::plan::design_rules::WORLD_EDGE_TOLERANCE;
use crate::plan::graph::{Link, RoadGraph};
use crate::plan::{CrossSection, EndTreatment, Pin};
use crate::recipe::{Control, PathEnd};

/// The network, with no movements or outlines yet. Each arm is told its road and lanes.
pub(super) fn skeleton(plan: &RoadGraph, builders: &mut [JunctionBuilder], spec: &BakeSpec) -> Network {
    let kinds: Vec<JunctionKind> = builders.iter_mut().map(|builder| classify(builder, plan.world)).collect();
    let mut ends: Vec<Option<[(JunctionIndex, f64); 2]>> = vec![None; plan.links.len()];
    for (junction, builder) in builders.iter().enumerate() {
        for ArmBuilder { end, trim, .. } in &builder.arms {
            ends[end.link].get_or_insert([(junction.into(), 0.0); 2])[end.side as usize] =
                (junction.into(), *trim);
        }
    }
    let mut roads = Vec::with_capacity(plan.links.len());
    let mut road_of = vec![0; plan.links.len()];
    let mut ids = UniqueIds::default();
    for (number, (link, ends)) in plan.links.iter().zip(ends).enumerate() {
        let Some([(from, start), (to, end)]) = ends else { continue };
        road_of[number] = roads.len();
        let (line, section, pins) = trimmed(link, [start, end]);
        let (name, class, origin) = (link.name.clone(), link.class.clone(), link.origin.clone());
        let id = ids.unique(&link.name, '/', link.station);
        roads.push(BakedRoad {
            id,
            name,
            class,
            section,
            from,
            to,
            line,
            pins,
            lanes: 0..0,
            is_ring: link.is_ring,
            origin,
        });
    }
    let by_road: Vec<_> =
        roads.par_iter().enumerate().map(|(at, road)| lanes::of_road(road, at.into())).collect();
    let mut lanes = Vec::with_capacity(by_road.iter().map(|own| own.len()).sum());
    for (road, own) in roads.iter_mut().zip(by_road) {
        road.lanes = lanes.len() as u32..(lanes.len() + own.len()) as u32;
        lanes.extend(own);
    }
    builders.par_iter_mut().flat_map_iter(|builder| &mut builder.arms).for_each(|arm| {
        arm.road = road_of[arm.end.link];
        arm.lane_indexes = lanes::of_arm(arm, &roads[arm.road], &lanes);
    });
    let ids = junction_ids(plan, builders);
    Network {
        drive: spec.design.drive,
        lock_radius: spec.design.lock_radius,
        lanes,
        roads,
        junctions: (builders.par_iter().zip(ids).zip(kinds))
            .map(|((builder, id), kind)| junction(builder, id, kind))
            .collect(),
        issues: Vec::new(),
    }
}

/// Gives a junction of two or more arms its movements and its outline.
pub(super) fn add_movements(
    junction: &mut BakedJunction,
    builder: &JunctionBuilder,
    restrictions: &TurnRestrictions,
    earlier: &EarlierOutlines,
) {
    if !builder.is_overcrowded() {
        MovementSet { movements: junction.movements, removed: junction.removed, missing: junction.missing } =
            select_movements(builder, restrictions);
    }
    if builder.is_motor_dead_end() {
        junction.movements.extend(turnaround::movements_at_mouth(builder));
    }
    junction.islands = splitters::islands(builder, &junction.movements);
    junction.islands.extend(ClosedMedian::of(builder).and_then(|median| median.island(builder)));
    junction.outline = earlier
        .of(builder, &junction.movements)
        .unwrap_or_else(|| outline::draw(builder, &junction.movements));
}

/// Updates a junction's arms and their roads after its builder's trims have changed.
pub(super) fn retrim(network: &mut Network, builders: &[JunctionBuilder], junction: JunctionIndex) {
    let builder = &builders[junction.get()];
    for arm in &builder.arms {
        let road = &mut network.roads[arm.road];
        let trim = |junction: JunctionIndex, side: PathEnd| {
            let here = builders[junction.get()]
                .arms
                .iter()
                .find(|other| other.road == arm.road && other.end.side == side);
            here.map_or(0.0, |here| here.trim)
        };
        (road.line, road.section, road.pins) =
            trimmed(arm.link, [trim(road.from, PathEnd::Start), trim(road.to, PathEnd::End)]);
    }
    let junction = &mut network.junctions[junction];
    (junction.arms, junction.size) = arms_and_size(builder);
}

/// The kind of a junction. A gate's arm loses its trim, and a turnaround's keeps the minimum until it has a loop.
fn classify(builder: &mut JunctionBuilder, world: DVec2) -> JunctionKind {
    let [arm] = &mut builder.arms[..] else { return JunctionKind::Junction };
    let end = arm.line.start().at;
    let is_on_edge = end.min(world - end).min_element() <= WORLD_EDGE_TOLERANCE;
    if is_on_edge || arm.link.ends[arm.end.side as usize] != EndTreatment::Loop {
        (arm.trim, arm.required_trim) = (0.0, 0.0);
        JunctionKind::Gate
    } else {
        arm.trim = MIN_TRIM.min(arm.max_trim());
        JunctionKind::Turnaround
    }
}

/// A link's line, lanes and pins, without the metres that its two junctions take.
fn trimmed(link: &Link, [start, end]: [f64; 2]) -> (Curve, CrossSection, Vec<Pin>) {
    let pins = link.pins.iter().map(|pin| Pin { along: pin.along - start, ..*pin });
    let section =
        TaperLayout::of(link, [start, end]).map_or_else(|| link.section.clone(), TaperLayout::into_section);
    (link.line.slice(start, link.line.length() - end), section, pins.collect())
}

fn arms_and_size(builder: &JunctionBuilder) -> (Vec<Arm>, f64) {
    let bake_arm = |arm: &ArmBuilder| Arm {
        name: arm.name(),
        road: arm.road.into(),
        side: arm.end.side,
        mouth: arm.mouth(),
        stamp: arm.link.origin.stamp.clone(),
        rank: arm.class().rank,
        size: if builder.given_size().is_some() && arm.trim > 0.0 {
            arm.trim + arm.start_offset
        } else {
            arm.trim
        },
    };
    let arms: Vec<Arm> = builder.arms.iter().map(bake_arm).collect();
    let size = arms.iter().map(|arm| arm.size).fold(0.0, f64::max);
    (arms, size)
}

fn junction(builder: &JunctionBuilder, id: Name, kind: JunctionKind) -> BakedJunction {
    let (arms, size) = arms_and_size(builder);
    let inner_pin = builder.inner.iter().flat_map(|link| &link.pins).map(|pin| pin.z).reduce(f64::max);
    BakedJunction {
        id,
        kind,
        group: builder.declared.filter(|_| builder.is_on_ring).map(|(name, _)| name.clone()),
        at: builder.at,
        pin: builder.keys().and_then(|keys| keys.at.z).or(inner_pin),
        size,
        min_radius: builder.design.min_radius,
        control: Control::None,
        outline: Vec::new(),
        arms,
        movements: Vec::new(),
        removed: Vec::new(),
        missing: Vec::new(),
        phases: Vec::new(),
        offset: 0.0,
        crosswalks: Vec::new(),
        islands: Vec::new(),
        origin: builder.origin(),
        surface: SurfaceCache::default(),
    }
}

/// A junction that has no name of its own is called after the metre at which the first of its roads passes it.
fn junction_ids(plan: &RoadGraph, builders: &[JunctionBuilder]) -> Vec<Name> {
    let reserved = plan.declared_junctions.iter().map(|(name, _)| name).filter(|name| name.contains('@'));
    let mut ids = UniqueIds(reserved.map(|name| name.to_string()).collect());
    let id = |builder: &JunctionBuilder| {
        if let Some((name, _)) = builder.declared.filter(|_| !builder.is_on_ring) {
            return name.clone();
        }
        let stations = builder.arms.iter().filter(|arm| arm.link.is_ring == builder.is_on_ring).map(|arm| {
            let is_end = arm.end.side == PathEnd::End;
            (&arm.link.name, is_end, arm.link.station + if is_end { arm.length } else { 0.0 })
        });
        let first = stations.min_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(a.2.total_cmp(&b.2)));
        let (name, _, station) = first.expect("a junction has an arm");
        ids.unique(name, '@', station).into()
    };
    builders.iter().map(id).collect()
}

/// The ids given out so far.
#[derive(Default)]
struct UniqueIds(FxHashSet<String>);

impl UniqueIds {
    /// A name and a whole metre, with a number after it if that is taken.
    fn unique(&mut self, name: &str, mark: char, station: f64) -> String {
        let id = [name, mark.encode_utf8(&mut [0; 4]), itoa::Buffer::new().format(station.round() as i64)]
            .concat();
        let others = (2..).map(|number| format!("{id}.{number}"));
        let id = if self.0.contains(&id) {
            others.into_iter().find(|id| !self.0.contains(id)).unwrap_or_default()
        } else {
            id
        };
        self.0.insert(id.clone());
        id
    }
}
