//! The part of a recipe and its lock that a district's streets are fitted to.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::geometry::Bounds;
use crate::base::{DeclarationId, Kind, Name};
use crate::land::Land;
use crate::plan::district::DistrictSpec;
use crate::plan::district::layouts::StreetRole;
use crate::plan::{Reservation, ReservedGround, Way, way_parts};
use crate::recipe::Recipe;
use crate::recipe::lock::{Cell, Frozen, FrozenCells};

/// What outranks the generated streets of one district.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FittingSpec {
    pub(super) frozen: Option<Arc<Frozen>>,
    /// Its frozen streets, sorted.
    pub(super) frozen_ways: Vec<Way>,
    /// The frozen streets of the districts that are laid out after it.
    pub(super) later_ways: Vec<Way>,
    /// Every owner of frozen lots and buildings within its reach.
    pub(super) frozen_plots: Vec<Arc<Frozen>>,
    pub(super) reservations: Vec<Reservation>,
}

impl FittingSpec {
    /// One for each of the districts, which are in the order in which they are laid out.
    pub fn all(districts: &[DistrictSpec], recipe: &Recipe, reserved: &ReservedGround) -> Vec<Self> {
        let frozen_of = |name: &Name| recipe.lock.of(&Kind::District.named(name));
        let ways: Vec<Vec<Way>> = (districts.iter())
            .map(|district| {
                frozen_of(&district.name).map_or(Vec::new(), |frozen| frozen_ways(district, frozen, recipe))
            })
            .collect();
        let with_bounds = |(_, frozen): (&DeclarationId, &Arc<Frozen>)| {
            let lots = frozen.lots.values().map(|lot| lot.outline[0]);
            (Bounds::of(lots.chain(frozen.buildings.values().map(|it| it.outline[0]))), frozen.clone())
        };
        let plots: Vec<_> = recipe.frozen().map(with_bounds).collect();
        let spec = |(number, district): (usize, &DistrictSpec)| {
            let reach = district.reach();
            let later = ways[number + 1..].iter().flatten().filter(|way| way.line.bounds().overlaps(reach));
            let near = plots.iter().filter(|(bounds, _)| bounds.overlaps(reach));
            Self {
                frozen: frozen_of(&district.name).cloned(),
                frozen_ways: ways[number].clone(),
                later_ways: later.cloned().collect(),
                frozen_plots: near.map(|(_, frozen)| frozen.clone()).collect(),
                reservations: reserved.within(reach).cloned().collect(),
            }
        };
        districts.iter().enumerate().map(spec).collect()
    }

    /// Whether the generated streets have nothing to give way to.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether any of the district is frozen.
    pub fn is_frozen(&self) -> bool {
        self.frozen.is_some()
    }

    /// Whether all of a district's area is frozen, so that no street need be generated.
    pub fn covers(&self, district: &DistrictSpec, land: &Land) -> bool {
        self.is_frozen() && {
            let ground = self.frozen_ground(land, &ReservedGround::new(self.reservations.clone()));
            district.cells().all(|cell| ground.0.contains_key(&cell))
        }
    }

    pub(super) fn frozen_ground(&self, land: &Land, reserved: &ReservedGround) -> FrozenCells {
        let still = |frozen: &Arc<Frozen>| frozen.ground.still_frozen(|at| reserved.is_blocked(land, at));
        self.frozen.as_ref().map(still).unwrap_or_default()
    }
}

impl DistrictSpec {
    /// The cells of its area.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> {
        Cell::within(self.bounds).filter(|cell| self.district.area.contains(cell.centre()))
    }
}

/// A street whose class has left the recipe takes the district's present one.
fn frozen_ways(district: &DistrictSpec, frozen: &Frozen, recipe: &Recipe) -> Vec<Way> {
    let mut classes = BTreeMap::new();
    let ways = frozen.streets.iter().map(|street| {
        let class = classes.entry(&street.class).or_insert_with(|| {
            recipe.class(&street.class).map_or_else(|_| district.class(StreetRole::Street).clone(), Arc::new)
        });
        Way::of_frozen(street, Arc::clone(class), district.origin.clone())
    });
    let mut ways: Vec<Way> = ways.collect();
    way_parts::sort(&mut ways);
    ways
}
