//! The areas that are divided into lots: those of `town.lots`, and those of districts.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;

use super::cutter::ANCHOR_DEPTH;
use super::parcels::{Building, OpenArea};
use super::placed;
use super::style::{BuiltForm, LotStyle, MinMax, STYLES};
use crate::bake::{BakedRoad, Network};
use crate::base::geometry::Bounds;
use crate::base::geometry::polygon::{self, IndexedPolygon};
use crate::base::random::Seed;
use crate::base::{DeclarationId, Failure, Kind, Name, Result, limits};
use crate::plan::district::{DistrictCentre, lot_style, rounded_middle, rounded_radius};
use crate::plan::{Reservation, Way, reservations};
use crate::recipe::lock::Frozen;
use crate::recipe::{Area, Length, LotOverride, Lots, Pair, Recipe};

/// The minimum frontage and depth of a lot, in metres.
pub(super) const MIN_SIDE: f64 = 4.0;
/// Metres across the squares that seed a row of lots, and a lot. A street that moves a little keeps its buildings.
pub(super) const ROW_SEED_SQUARE: f64 = 12.0;
pub(super) const LOT_SEED_SQUARE: f64 = 4.0;
/// The maximum frontage and depth of a lot, in metres.
const MAX_SIDE: f64 = 1000.0;

/// The part of a recipe that decides the parcels.
#[derive(Clone, Debug, PartialEq)]
pub struct ParcelSpec {
    /// In order of precedence, for where two overlap.
    pub(super) zones: Vec<Zone>,
    pub(super) overrides: BTreeMap<Name, LotOverride>,
    /// The placed buildings.
    pub(super) buildings: Vec<Building>,
    pub(super) areas: Vec<OpenArea>,
    /// The ground of both.
    pub(super) reservations: Vec<Reservation>,
    /// What is frozen of each district and `town.lots` that the recipe still has.
    pub(super) frozen: BTreeMap<DeclarationId, Arc<Frozen>>,
    /// The stretches that `town.street` took out. Frozen lots go with them.
    pub(super) removed_streets: Vec<Way>,
}

/// One area with one set of rules.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Zone {
    /// Its index among the zones.
    pub index: usize,
    pub origin: DeclarationId,
    pub area: Area,
    pub bounds: Bounds,
    /// The edge of the area, anticlockwise.
    pub boundary: IndexedPolygon,
    /// Whether that edge can enter a lot whose corners are all inside.
    pub is_concave: bool,
    /// What the recipe says about its lots.
    pub keys: Lots,
    pub style: &'static LotStyle,
    /// Where its buildings are densest.
    pub centre: DVec2,
    /// A point in each block that is to have a square.
    pub squares: Vec<DVec2>,
    pub seed: Seed,
    /// Roughly the metres from the centre to the edge.
    radius: f64,
}

impl ParcelSpec {
    /// Takes the zones from a recipe, given the centre of each district and the streets that were removed.
    pub fn of(
        recipe: &Recipe,
        centres: &BTreeMap<Name, DistrictCentre>,
        removed_streets: &[Way],
    ) -> Result<Self> {
        let (seed, world) =
            (recipe.world.seed_of("lots"), Area::rectangle(DVec2::ZERO, recipe.world.extent())?);
        let declared = recipe.lots.iter().map(|(name, keys)| {
            let area = keys.area.as_ref().unwrap_or(&world);
            let centre = DistrictCentre { centre: rounded_middle(area), ..DistrictCentre::default() };
            Zone::new(Kind::Lots.named(name), keys, area, &STYLES.default, centre, seed.of(name))
        });
        let districts = recipe.districts.iter().filter_map(|(name, district)| {
            let (keys, centre) = (district.lots.as_ref()?, centres.get(name)?.clone());
            let area = keys.area.as_ref().unwrap_or(&district.area);
            let seed = district.seed_from(seed.of("district"), name);
            Some(Zone::new(Kind::District.named(name), keys, area, lot_style(district.layout), centre, seed))
        });
        let mut zones = declared.chain(districts).collect::<Result<Vec<_>>>()?;
        // The most specific zone wins: `town.lots` with an area, the smallest first, then a district, then the world.
        zones.sort_by_cached_key(|zone| match (zone.origin.kind, &zone.keys.area) {
            (Kind::District, _) => (1, 0),
            (_, Some(_)) => (0, polygon::signed_area(&zone.boundary) as u64),
            (_, None) => (2, 0),
        });
        zones.iter_mut().enumerate().for_each(|(index, zone)| zone.index = index);
        let frozen = recipe.frozen().filter(|(owner, _)| owner.kind != Kind::Road);
        let frozen = frozen.map(|(owner, frozen)| (owner.clone(), frozen.clone())).collect();
        Ok(Self {
            zones,
            overrides: recipe.lot_overrides.clone(),
            buildings: placed::buildings(recipe)?,
            areas: placed::areas(recipe),
            reservations: reservations(recipe),
            frozen,
            removed_streets: removed_streets.to_vec(),
        })
    }

    /// The zones that may have frontage in a face with these bounds, in order of precedence.
    pub(super) fn zones_near(&self, bounds: Bounds) -> Vec<&Zone> {
        self.zones.iter().filter(|zone| zone.bounds.overlaps(bounds.grown(ANCHOR_DEPTH))).collect()
    }

    /// Whether dividing the land can find an error, and so has to be done before a town is accepted.
    pub fn can_reject(&self) -> bool {
        !self.overrides.is_empty() || !self.buildings.is_empty()
    }

    /// Refuses more lots than the limit, before any is made.
    pub fn check(&self, network: &Network) -> Result<()> {
        /// Metres of frontage that are assumed where the recipe gives none.
        const USUAL_FRONTAGE: f64 = 12.0;
        let frontage =
            |zone: &Zone| zone.frontage().map_or(USUAL_FRONTAGE, |range| range.min.midpoint(range.max));
        let Some(narrowest) = self.zones.iter().min_by(|a, b| frontage(a).total_cmp(&frontage(b))) else {
            return Ok(());
        };
        let lots_along = |road: &BakedRoad| {
            let zone = self
                .zones
                .iter()
                .find(|zone| zone.area.contains(road.line.pose_at(road.line.length() / 2.0).at))?;
            Some(2.0 * road.line.length() / frontage(zone))
        };
        let lots: f64 = network.roads.iter().filter_map(lots_along).sum();
        if lots > limits::LOTS {
            return Err(Failure::new(format!("about {lots:.0} lots is over the limit of {}", limits::LOTS))
                .hint("raise `frontage`, or make the area smaller")
                .of(narrowest.origin.clone()));
        }
        Ok(())
    }
}

impl Zone {
    fn new(
        origin: DeclarationId,
        keys: &Lots,
        area: &Area,
        style: &str,
        DistrictCentre { centre, squares, .. }: DistrictCentre,
        seed: Seed,
    ) -> Result<Self> {
        check_keys(keys).map_err(|failure| failure.of(origin.clone()))?;
        let boundary = area.outline();
        let turns = polygon::edges(&boundary).zip(boundary.iter().cycle().skip(2));
        let is_concave = turns.into_iter().any(|((a, b), &c)| (b - a).perp_dot(c - b) < 0.0);
        let bounds = area.bounds();
        let radius = rounded_radius(bounds);
        Ok(Self {
            index: 0,
            origin,
            area: area.clone(),
            bounds,
            boundary,
            is_concave,
            keys: keys.clone(),
            style: &STYLES.by_name[style],
            centre,
            squares,
            seed,
            radius,
        })
    }

    /// Whether it is divided by itself, over the zones that it outranks. The rest share their frontages.
    pub fn is_own_layer(&self) -> bool {
        self.origin.kind == Kind::Lots && self.keys.area.is_some()
    }

    /// The `frontage` that the recipe gave.
    pub fn frontage(&self) -> Option<MinMax> {
        self.keys.frontage.map(metres)
    }

    /// The `depth` that the recipe gave.
    pub fn depth(&self) -> Option<MinMax> {
        self.keys.depth.map(metres)
    }

    /// 0 at the centre and about 1 at the edge. It is less beside a road of high rank, which draws density outward.
    pub fn remoteness(&self, point: DVec2, rank: u8) -> f64 {
        /// The remoteness taken off for each rank above that of an ordinary street.
        const PER_RANK: f64 = 0.1;
        const STREET_RANK: u8 = 2;
        const MAX_RANK: u8 = 4;
        point.distance(self.centre) / self.radius
            - PER_RANK * f64::from(rank.clamp(STREET_RANK, MAX_RANK) - STREET_RANK)
    }

    /// How a stretch of street is built up.
    pub fn form(&self, point: DVec2, rank: u8) -> &'static BuiltForm {
        /// The remoteness over which one form gives way to the next.
        const BLEND: f64 = 0.09;
        self.style.form(
            self.radius,
            self.remoteness(point, rank)
                + BLEND * self.seed.of("form").around(point, ROW_SEED_SQUARE).signed(),
        )
    }
}

fn metres(pair: Pair<Length>) -> MinMax {
    let (min, max) = pair.get();
    MinMax { min: min.get(), max: max.get() }
}

fn check_keys(keys: &Lots) -> Result<()> {
    for (key, range) in [("frontage", keys.frontage), ("depth", keys.depth)] {
        let mut sides = range.map(metres).into_iter().flat_map(|range| [range.min, range.max]);
        if let Some(side) = sides.find(|side| !(MIN_SIDE..=MAX_SIDE).contains(side)) {
            return Err(Failure::new(format!("a `{key}` of {side} m makes no lot"))
                .hint(format!("use {MIN_SIDE} to {MAX_SIDE}")));
        }
    }
    if keys.uses.as_ref().is_some_and(|uses| uses.values().all(|weight| weight.get() == 0.0)) {
        return Err(
            Failure::new("`uses` leaves a lot nothing to be").hint("give one a weight, as in { house = 1 }")
        );
    }
    Ok(())
}
