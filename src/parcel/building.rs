//! Gives a lot its use and its building.

use glam::DVec2;

use super::convex::ConvexPolygon;
use super::cutter::ANCHOR_DEPTH;
use super::parcels::{Building, Lot, Mass, to_millimetres};
use super::style::{BuiltForm, FootprintRequest, LandUse, MinMax, USES};
use super::zone::{LOT_SEED_SQUARE, Zone};
use crate::bake::RoadIndex;
use crate::base::Name;
use crate::base::geometry::Pose;
use crate::base::random::Seed;
use crate::land::Land;
use crate::recipe::{Lots, RoofKind};

/// The shortest wall, in metres.
const MIN_WALL: f64 = 3.5;
/// The steepest ground that takes a pad.
const MAX_PAD_SLOPE: f64 = 0.36;
/// The most metres by which the ground may vary under a pad.
const MAX_PAD_RELIEF: f64 = 5.0;
/// Metres that a wall keeps inside its lot, so that rounding cannot put it over the line.
const LOT_MARGIN: f64 = 0.02;
/// The most storeys under a pitched roof, in a row of buildings.
const MAX_PITCHED_ATTACHED: u8 = 6;
/// The most storeys under a pitched roof, in a detached building.
pub(super) const MAX_PITCHED_DETACHED: u8 = 3;

/// A lot that has been cut out, before it has a use.
pub(super) struct VacantLot<'a> {
    pub zone: &'a Zone,
    pub form: &'static BuiltForm,
    pub outline: ConvexPolygon,
    /// The middle of its front, facing along the street, with the lot on the left.
    pub front: Pose,
    /// The road that it fronts.
    pub road: RoadIndex,
    /// The rank of that road.
    pub rank: u8,
}

/// A lot with its use, and what stands on it.
pub(super) struct DevelopedLot {
    pub lot: Lot,
    pub building: Option<Building>,
}

impl DevelopedLot {
    /// A lot with no building. Its id is a place inside it, which no edit elsewhere can change.
    pub fn open(
        zone: &Zone,
        [front, inside]: [DVec2; 2],
        road: RoadIndex,
        usage: Name,
        outline: &[DVec2],
    ) -> Self {
        let id = format!("{}/lot@{},{}", zone.origin.name, inside.x as i64, inside.y as i64);
        let (front, outline) = (to_millimetres(front), outline.iter().copied().map(to_millimetres).collect());
        Self { lot: Lot { id, origin: zone.origin.clone(), road, usage, front, outline }, building: None }
    }

    pub fn with(self, mass: Option<Mass>) -> Self {
        Self { building: mass.map(|mass| Building::on(&self.lot, mass)), ..self }
    }
}

impl VacantLot<'_> {
    /// Chooses its use, and builds on it.
    pub fn develop(&self, land: &Land) -> DevelopedLot {
        let developed = self.used_as(self.choose_use());
        let usage = LandUse::named(&developed.lot.usage);
        let is_built = self.zone.keys.buildings != Some(false) && !usage.is_open;
        developed.with(is_built.then(|| self.build(usage, land)).flatten())
    }

    /// The lot, with this use and no building.
    pub fn used_as(&self, usage: Name) -> DevelopedLot {
        let inside = self.front.aside(ANCHOR_DEPTH).at;
        DevelopedLot::open(self.zone, [self.front.at, inside], self.road, usage, self.outline.corners())
    }

    fn seed(&self) -> Seed {
        self.zone.seed.of("building").around(self.front.at, LOT_SEED_SQUARE)
    }

    /// 1 at the centre of its zone, and 0 at the edge.
    fn centrality(&self) -> f64 {
        (1.0 - self.zone.remoteness(self.front.at, self.rank)).clamp(0.0, 1.0)
    }

    /// The rectangle nearest to the request that fits the lot, if the ground under it is level enough.
    pub fn fit_footprint(&self, request: &FootprintRequest, seed: Seed, land: &Land) -> Option<Vec<DVec2>> {
        /// Metres of extra setback that are tried.
        const EXTRA_SETBACKS: [f64; 4] = [0.0, 0.6, 1.5, 3.0];
        /// The shares of the requested depth that are tried with each.
        const DEPTH_SHARES: [f64; 3] = [1.0, 0.8, 0.62];
        /// How much each metre of extra setback counts against a fit.
        const SETBACK_PENALTY: f64 = 0.15;
        /// The share of the lot's spare width that lies before the building.
        const SIDEWAYS_SHIFT: MinMax = MinMax { min: 0.2, max: 0.8 };

        let skew = DVec2::from_angle(self.form.skew * seed.of("skew").signed());
        let front = Pose { direction: skew.rotate(self.front.direction), ..self.front };
        let tries = EXTRA_SETBACKS.into_iter().flat_map(|extra| DEPTH_SHARES.map(|share| (extra, share)));
        let mut best: Option<(f64, [DVec2; 4])> = None;
        for (extra, share) in tries {
            let (line, depth) = (front.aside(request.setback + LOT_MARGIN + extra), request.depth * share);
            // The chords lie just outside the walls, in case an edge of the lot runs nearly along one.
            let (Some(near), Some(far)) = (
                self.outline.chord(line.aside(-LOT_MARGIN / 2.0)),
                self.outline.chord(line.aside(depth + LOT_MARGIN)),
            ) else {
                continue;
            };
            let from = near.start.max(far.start) + request.side_gap + LOT_MARGIN;
            let to = near.end.min(far.end) - request.side_gap - LOT_MARGIN;
            let width = (to - from).min(request.width);
            // A full front on the building line counts for more than depth.
            let score = width * depth.sqrt() / (1.0 + SETBACK_PENALTY * extra);
            if width.min(depth) >= MIN_WALL && best.is_none_or(|(best, _)| score > best) {
                let start = from + (to - from - width) * SIDEWAYS_SHIFT.lerp(seed.of("shift").unit());
                let corners = [(start, 0.0), (start + width, 0.0), (start + width, depth), (start, depth)];
                best = Some((score, corners.map(|(along, back)| line.aside(back).ahead(along).at)));
                if width == request.width {
                    break;
                }
            }
        }
        let (_, corners) = best?;
        let heights = corners.map(|corner| land.height(corner));
        let relief =
            heights.into_iter().fold(f64::MIN, f64::max) - heights.into_iter().fold(f64::MAX, f64::min);
        (relief <= MAX_PAD_RELIEF.min(MAX_PAD_SLOPE * corners[0].distance(corners[2])))
            .then(|| corners.map(to_millimetres).into())
    }

    fn choose_use(&self) -> Name {
        let (centrality, seed) = (self.centrality(), self.seed().of("use"));
        let is_on_main_road = self.rank >= CentralBias::MAIN_ROAD_RANK;
        match &self.zone.keys.uses {
            Some(uses) => {
                let bias = CentralBias::WEAK.at(centrality, is_on_main_road);
                weighted_choice(uses.iter().map(|(name, weight)| (name, weight.get())), bias, seed).cloned()
            }
            None => {
                let bias = CentralBias::STRONG.at(centrality, is_on_main_road);
                let uses = self.form.uses.iter().map(|usage| (usage.name.as_str(), usage.weight));
                weighted_choice(uses, bias, seed).map(Name::from)
            }
        }
        .unwrap_or_else(|| USES.fallback.as_str().into())
    }

    /// A building for that use, if one fits.
    pub fn build(&self, usage: &LandUse, land: &Land) -> Option<Mass> {
        /// Metres of `frontage` up to which buildings stand wall to wall, whatever their form.
        const MAX_ATTACHED_FRONTAGE: f64 = 11.0;
        /// How many times longer the walls of a detached building are when it is not compact.
        const LARGE_SCALE: f64 = 1.45;

        let (form, seed) = (self.form, self.seed());
        let storeys = self.choose_storeys(self.centrality(), seed);
        let is_narrow = self.zone.frontage().is_some_and(|frontage| frontage.max <= MAX_ATTACHED_FRONTAGE);
        let is_compact = usage.max_compact_storeys.is_some_and(|max| storeys <= max);
        let scale = if form.is_attached() || is_compact { 1.0 } else { LARGE_SCALE };
        let request = FootprintRequest {
            width: scale * form.building_width.lerp(seed.of("width").unit()),
            depth: scale * form.building_depth.lerp(seed.of("depth").unit()),
            setback: self
                .zone
                .keys
                .setback
                .map_or(form.setback.lerp(seed.of("setback").unit()), |it| it.get()),
            side_gap: if is_narrow { 0.0 } else { form.side_gap },
        };
        let roof = form.roofs[(seed.of("roof").unit() * form.roofs.len() as f64) as usize];
        Some(Mass {
            footprint: self.fit_footprint(&request, seed, land)?,
            height: f64::from(storeys) * usage.storey_height,
            storeys,
            roof: roof_for(roof, storeys, form.is_attached()),
        })
    }

    /// A number of storeys that is partly random, and higher near the centre.
    fn choose_storeys(&self, centrality: f64, seed: Seed) -> u8 {
        const RANDOM_WEIGHT: f64 = 0.65;
        const CENTRALITY_WEIGHT: f64 = 0.35;
        /// Added to the maximum, so that rounding down can still give it.
        const ALMOST_ONE: f64 = 0.999;
        let range = match self.zone.keys.storeys.map(|pair| pair.get()) {
            Some((min, max)) => MinMax { min: f64::from(min.get()), max: f64::from(max.get()) },
            None => self.form.storeys,
        };
        let share = RANDOM_WEIGHT * seed.of("storeys").unit() + CENTRALITY_WEIGHT * centrality;
        MinMax { max: range.max + ALMOST_ONE, ..range }.lerp(share).min(range.max) as u8
    }
}

/// The wanted roof, or a flat one on a building that is too tall for it.
pub(super) fn roof_for(wanted: RoofKind, storeys: u8, is_attached: bool) -> RoofKind {
    if storeys > if is_attached { MAX_PITCHED_ATTACHED } else { MAX_PITCHED_DETACHED } {
        RoofKind::Flat
    } else {
        wanted
    }
}

/// The factor on the weights of central uses: a quadratic in a lot's centrality, times a factor for its road.
struct CentralBias {
    constant: f64,
    linear: f64,
    quadratic: f64,
    on_main_road: f64,
    on_side_street: f64,
}

impl CentralBias {
    /// The lowest rank of a main road.
    const MAIN_ROAD_RANK: u8 = 3;
    /// For a recipe's own `uses`, whose shares should come out near their weights.
    const WEAK: Self =
        Self { constant: 0.45, linear: 1.3, quadratic: 0.0, on_main_road: 1.15, on_side_street: 0.95 };
    /// For the uses of a form.
    const STRONG: Self =
        Self { constant: 0.0, linear: 0.0, quadratic: 2.5, on_main_road: 4.0, on_side_street: 0.5 };

    fn at(&self, centrality: f64, is_on_main_road: bool) -> f64 {
        let road = if is_on_main_road { self.on_main_road } else { self.on_side_street };
        (self.constant + (self.linear + self.quadratic * centrality) * centrality) * road
    }
}

/// Roulette-wheel selection of a use. The weight of each central use is multiplied by `bias`.
fn weighted_choice<T: AsRef<str>>(uses: impl Iterator<Item = (T, f64)>, bias: f64, seed: Seed) -> Option<T> {
    let biased = |(name, weight): (T, f64)| {
        let weight = if LandUse::named(name.as_ref()).is_central { weight * bias } else { weight };
        (name, weight)
    };
    let uses: smallvec::SmallVec<[(T, f64); 4]> = uses.map(biased).collect();
    let mut left = seed.unit() * uses.iter().map(|(_, weight)| weight).sum::<f64>();
    uses.into_iter().find_map(|(name, weight)| {
        left -= weight;
        (left < 0.0).then_some(name)
    })
}

/// Whether these keys ask for any building.
pub(super) fn is_wanted(keys: &Lots) -> bool {
    keys.buildings != Some(false)
        && (keys.uses.is_none() || keys.chosen_uses().any(|usage| !LandUse::named(usage).is_open))
}

/// The use of every lot, if these keys leave only one and it has no building.
pub(super) fn sole_open_use(keys: &Lots) -> Option<&str> {
    let mut uses = keys.chosen_uses();
    uses.next().filter(|usage| LandUse::named(usage).is_open && uses.next().is_none())
}
