//! `town.geojson`: one collection of features, each with a `layer` to filter by.

mod projection;

use std::io;

use glam::{DVec2, DVec3};
use projection::GeoJsonCoordinates;
use serde::Serialize;
use serde_json::{Value, json};

use super::context::Output;
use super::json::JsonObjectWriter;
use crate::bake::{JunctionIndex, Movement, RoadIndex, Walkway};
use crate::dress::Props;
use crate::parcel::{Block, Lot, OpenArea};
use crate::scene::rows::{AreaRow, BuildingRow, LotRow, Milli, Xy, Xyz, xy, xyz};
use crate::scene::view::{DressedView, NetworkView};

pub(super) fn write(view: DressedView, out: &mut dyn Output) -> io::Result<()> {
    let DressedView { roads, parcels, ground, props, .. } = view;
    let network = roads.network;
    let buildings = parcels.buildings.iter().zip(&ground.pads);
    let buildings: Vec<_> =
        buildings.map(|(building, &pad)| BuildingRow::of(building, pad, parcels)).collect();
    let movements = network.junctions.iter().enumerate().flat_map(|(index, junction)| {
        junction.movements.iter().map(move |movement| FeatureSource::Movement(index.into(), movement))
    });
    // From the ground up, so that a map that draws them in order hides nothing.
    let sources: Vec<FeatureSource> = (parcels.blocks.iter().map(FeatureSource::Block))
        .chain(parcels.areas.iter().map(FeatureSource::Area))
        .chain(parcels.lots.iter().map(FeatureSource::Lot))
        .chain(buildings.iter().map(FeatureSource::Building))
        .chain((0..network.junctions.len()).map(FeatureSource::Junction))
        .chain(network.roads_with_lanes().map(FeatureSource::Road))
        .chain((0..network.lanes.len()).map(FeatureSource::Lane))
        .chain(movements)
        .chain(network.walkways().into_iter().map(FeatureSource::Walkway))
        .chain(props.iter().filter(|group| !group.points.is_empty()).map(FeatureSource::Props))
        .collect();
    let features =
        FeatureBuilder { roads, projection: GeoJsonCoordinates::new(roads.land.georeference.as_ref()) };
    let mut file = JsonObjectWriter::open(out, "type", "FeatureCollection")?;
    features.projection.crs().iter().try_for_each(|crs| file.field("crs", crs))?;
    file.rows("features", sources.len(), |index| features.of(sources[index]))?;
    file.close()
}

/// The part of a town that one feature stands for.
#[derive(Clone, Copy)]
enum FeatureSource<'a> {
    Block(&'a Block),
    Area(&'a OpenArea),
    Lot(&'a Lot),
    Building(&'a BuildingRow<'a>),
    Junction(usize),
    Road(RoadIndex),
    Walkway(Walkway),
    Lane(usize),
    Movement(JunctionIndex, &'a Movement),
    Props(&'a Props),
}

/// A GeoJSON feature. Its name here is the `type` that is written.
#[derive(Serialize)]
#[serde(tag = "type")]
struct Feature {
    properties: Value,
    geometry: FeatureGeometry,
}

/// A GeoJSON geometry, in the file's coordinates.
#[derive(Serialize)]
#[serde(tag = "type", content = "coordinates")]
enum FeatureGeometry {
    Point([f64; 3]),
    MultiPoint(Vec<[f64; 3]>),
    LineString(Vec<[f64; 3]>),
    Polygon([Vec<[f64; 2]>; 1]),
}

/// Makes features, projecting their coordinates.
struct FeatureBuilder<'a> {
    roads: NetworkView<'a>,
    projection: GeoJsonCoordinates<'a>,
}

impl FeatureBuilder<'_> {
    fn of(&self, source: FeatureSource) -> Feature {
        let (network, rows) = (self.roads.network, self.roads.rows());
        let (properties, geometry) = match source {
            FeatureSource::Block(block) => (
                json!({ "layer": "block", "id": block.id }),
                self.polygon(block.outline.iter().copied().map(xy)),
            ),
            FeatureSource::Area(area) => {
                let AreaRow { id, usage, surface, outline } = AreaRow::of(area);
                (
                    json!({ "layer": "area", "id": id, "use": usage, "surface": surface }),
                    self.polygon(outline),
                )
            }
            FeatureSource::Lot(lot) => {
                let LotRow { id, road, usage, outline } = LotRow::of(lot, network);
                (json!({ "layer": "lot", "id": id, "road": road, "use": usage }), self.polygon(outline))
            }
            FeatureSource::Building(row) => (
                json!({ "layer": "building", "id": row.id, "lot": row.lot, "use": row.usage, "model": row.model,
                    "z": row.z, "base": row.base, "height": row.height, "storeys": row.storeys, "roof": row.roof }),
                self.polygon(row.outline.iter().copied()),
            ),
            FeatureSource::Junction(index) => self.junction(index.into()),
            FeatureSource::Road(index) => {
                let row = rows.road(index);
                let properties = json!({ "layer": "road", "id": row.id, "name": row.name, "class": row.class,
                    "from": row.from, "to": row.to, "width": row.width, "speed": row.speed, "surface": row.surface });
                (properties, self.line(row.line))
            }
            FeatureSource::Lane(index) => {
                let row = rows.lane(index.into());
                let properties = json!({ "layer": "lane", "id": row.id, "road": row.road,
                    "direction": row.direction, "kind": row.kind, "index": row.index, "width": row.width });
                (properties, self.line(row.line))
            }
            FeatureSource::Movement(junction, movement) => {
                let row = rows.movement(junction, movement);
                let properties = json!({ "layer": "movement", "id": row.id, "from": row.from, "to": row.to,
                    "turn": row.turn, "radius": row.radius, "control": row.control });
                (properties, self.line(row.line))
            }
            FeatureSource::Walkway(walkway) => {
                let row = rows.walkway(walkway);
                let properties = json!({ "layer": "walkway", "id": row.id, "kind": row.kind, "from": row.from,
                    "to": row.to, "width": row.width, "marked": row.marked });
                (properties, self.line(row.line))
            }
            FeatureSource::Props(group) => (
                json!({ "layer": "props", "name": group.name, "kind": group.kind }),
                FeatureGeometry::MultiPoint(
                    group.points.iter().map(|prop| self.position(xyz(prop.at))).collect(),
                ),
            ),
        };
        Feature { properties, geometry }
    }

    fn junction(&self, index: JunctionIndex) -> (Value, FeatureGeometry) {
        let junction = &self.roads.network.junctions[index];
        let at: DVec3 = junction.at.extend(self.roads.profile.junction_height(index, junction.at));
        let properties = json!({ "layer": "junction", "id": junction.id, "kind": junction.kind,
            "group": junction.group, "control": junction.control, "z": Milli(at.z) });
        if junction.outline.is_empty() {
            return (properties, FeatureGeometry::Point(self.position(xyz(at))));
        }
        (properties, self.polygon(junction.outline.iter().copied().map(xy)))
    }

    fn position(&self, [x, y, z]: Xyz) -> [f64; 3] {
        let [east, north] = self.projection.apply(DVec2::new(x.0, y.0));
        [east, north, z.get()]
    }

    fn line(&self, points: Vec<Xyz>) -> FeatureGeometry {
        FeatureGeometry::LineString(points.into_iter().map(|point| self.position(point)).collect())
    }

    /// A ring runs anticlockwise, and ends where it began.
    fn polygon(&self, corners: impl IntoIterator<Item = Xy>) -> FeatureGeometry {
        let mut ring: Vec<_> =
            corners.into_iter().map(|[x, y]| self.projection.apply(DVec2::new(x.0, y.0))).collect();
        ring.extend(ring.first().copied());
        FeatureGeometry::Polygon([ring])
    }
}
