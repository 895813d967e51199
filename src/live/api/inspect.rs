//! Picking on the map, and the details of one junction or road.

use axum::Json;
use glam::DVec2;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::bake::{JunctionIndex, Network, RoadIndex, Walkway};
use crate::base::DeclarationId;
use crate::base::geometry::{Side, polygon};
use crate::live::revision::TownRevision;
use crate::pipeline::Town;
use crate::recipe::Direction;
use crate::scene::map::removed_connector_line;
use crate::scene::rows::{Milli, Rows, xy};

/// The most stations in a road's profile.
const MAX_STATIONS: f64 = 400.0;
/// The fewest metres between them.
const MIN_STATION_SPACING: f64 = 0.5;

/// A junction or a road, by its id.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", content = "id", rename_all = "snake_case")]
pub(in crate::live) enum PickedObject {
    Junction(String),
    Road(String),
}

/// A point, and how many metres the pointer may miss by.
#[derive(Deserialize)]
pub(in crate::live) struct PickRequest {
    at: DVec2,
    tolerance: f64,
}

/// The heights at a point, and what stands there.
pub(in crate::live) fn probe(
    revision: &TownRevision,
    PickRequest { at, tolerance }: PickRequest,
) -> Json<Value> {
    let Town { land, network, .. } = revision.town();
    Json(json!({
        "height": Milli(revision.town().heights().sample(at)),
        "natural": Milli(land.height(at)),
        "water": land.water_level(at).map(Milli),
        "thing": pick(network, at, tolerance),
    }))
}

/// The nearest junction within the tolerance, or else the nearest road. Junctions are harder to hit from afar.
fn pick(network: &Network, at: DVec2, tolerance: f64) -> Option<PickedObject> {
    fn nearest<T>(misses: impl Iterator<Item = (f64, T)>, tolerance: f64) -> Option<T> {
        misses.filter(|(miss, _)| *miss <= tolerance).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }
    let junctions = network.junctions.iter().map(|junction| {
        (if polygon::contains(&junction.outline, at) { 0.0 } else { junction.at.distance(at) }, &junction.id)
    });
    let roads = network.roads.iter().map(|road| {
        let nearest = road.line.project(at);
        let side = Side::of(nearest.pose.lateral_offset(at));
        (nearest.distance - road.section.edge(side, nearest.along), &road.id)
    });
    let junction = nearest(junctions, tolerance).map(|id| PickedObject::Junction(id.to_string()));
    junction.or_else(|| nearest(roads, tolerance).cloned().map(PickedObject::Road))
}

/// Everything about a junction or a road; null if this town has none with that id.
pub(in crate::live) fn inspect(revision: &TownRevision, object: PickedObject) -> Json<Option<Value>> {
    let town = revision.town();
    let Network { junctions, roads, .. } = &*town.network;
    Json(match object {
        PickedObject::Junction(id) => {
            junctions.iter().position(|junction| *junction.id == id).map(|index| junction(town, index.into()))
        }
        PickedObject::Road(id) => {
            roads.iter().position(|road| road.id == id).map(|index| road(town, index.into()))
        }
    })
}

fn junction(town: &Town, index: JunctionIndex) -> Value {
    let (network, junction) = (&town.network, &town.network.junctions[index]);
    let kept = junction.movements.iter().map(|kept| [(kept.from_arm, kept.from), (kept.to_arm, kept.to)]);
    let removed = junction
        .removed
        .iter()
        .map(|removed| [(removed.from_arm, removed.from), (removed.to_arm, removed.to)]);
    let ends: Vec<_> = (kept.chain(removed))
        .map(|ends| {
            let (numbers, _) = network.selector_keys(ends[0].1, ends[1].1);
            [0, 1].map(|end| {
                let (arm, lane) = ends[end];
                json!({ "arm": junction.arms[arm].name.to_string(), "lane": numbers[end], "kind": network.lanes[lane].kind })
            })
        })
        .collect();
    let (kept, removed) = ends.split_at(junction.movements.len());
    let mouths: Vec<_> = junction
        .arms
        .iter()
        .map(|arm| json!({ "at": xy(arm.mouth.at), "direction": arm.mouth.direction }))
        .collect();
    let crosswalks: Vec<_> = (junction.crosswalks.iter().enumerate())
        .map(|(number, crosswalk)| {
            let (id, arm) =
                (network.walkway_id(Walkway::Crosswalk(index, number)), &junction.arms[crosswalk.arm].name);
            json!({ "id": id, "arm": arm.to_string(), "marked": crosswalk.marked })
        })
        .collect();
    let removed_lines: Vec<_> =
        junction.removed.iter().map(|removed| removed_connector_line(network, removed)).collect();
    json!({
        "junction": Rows::of(town).junction(index),
        "source": source(town, &junction.origin),
        "mouths": mouths,
        "crosswalks": crosswalks,
        "movement_ends": kept,
        "removed_ends": removed,
        "removed_lines": removed_lines,
    })
}

fn road(town: &Town, index: RoadIndex) -> Value {
    let road = &town.network.roads[index];
    let spacing = (road.line.length() / MAX_STATIONS).max(MIN_STATION_SPACING);
    let stations = road.line.vertices_within(spacing).map(|(along, pose)| {
        json!({
            "along": Milli(along),
            "at": xy(pose.at),
            "road": Milli(town.profile.road_height(index, along, 0.0)),
            "natural": Milli(town.land.height(pose.at)),
            "water": town.land.water_level(pose.at).map(Milli),
        })
    });
    json!({
        "road": Rows::of(town).road(index),
        "source": source(town, &road.origin.declaration),
        "lanes": Direction::BOTH.map(|direction| road.section.at(road.line.length() / 2.0).driving_lanes(direction).len()),
        "outline": town.network.paving(index),
        "profile": stations.collect::<Value>(),
    })
}

fn source(town: &Town, origin: &DeclarationId) -> Option<String> {
    town.recipe.sources.get(origin).map(ToString::to_string)
}
