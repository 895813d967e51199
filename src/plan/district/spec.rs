//! The part of a recipe that decides one district.

use std::sync::Arc;

use glam::DVec2;

use super::centre::rounded_middle;
use super::layouts::{self, StreetRole};
use crate::base::geometry::{Bounds, Pose};
use crate::base::random::Seed;
use crate::base::{Failure, Kind, Name, Origin, Result, limits};
use crate::plan::design_rules::DesignRules;
use crate::recipe::{Area, District, Recipe, RoadClass};

/// Metres beyond the area that a street may go to meet a road.
pub(super) const OVERSHOOT: f64 = 28.0;
/// Metres from its area within which a district that no road enters looks for one.
pub(super) const CONNECTION_REACH: f64 = 600.0;
/// The smallest default `block`, as a multiple of the smallest that the street class allows.
const MIN_DEFAULT_BLOCK: f64 = 1.5;

/// The inputs of one district, taken from a recipe.
#[derive(Clone, Debug, PartialEq)]
pub struct DistrictSpec {
    /// Its name.
    pub name: Name,
    pub(super) origin: Origin,
    /// Its keys, without `lots`, which cannot move a street.
    pub(super) district: District,
    pub(super) seed: Seed,
    /// The box round the part of its area that is in the world.
    pub(super) bounds: Bounds,
    /// The centre that the recipe gives it, with `centre` or by a square near its middle.
    pub(super) centre: Option<DVec2>,
    /// What it was laid out from when it was frozen, which holds for its new streets too.
    pub(super) frozen_centre: Option<Pose>,
    /// Whether the recipe has put a square there, so that it needs none of its own.
    pub(super) has_square: bool,
    /// That square, if it is reserved ground with no roads of its own round it.
    pub(super) reserved_square: Option<Area>,
    /// Metres between streets: along `angle`, and across it.
    pub(super) block: DVec2,
    /// The areas of other districts that may touch it.
    pub(super) neighbours: Vec<Area>,
    pub(super) design: DesignRules,
    /// Metres that a street stays above water.
    pub(super) freeboard: f64,
    /// The class of each [`StreetRole`].
    classes: [Arc<RoadClass>; 4],
}

impl DistrictSpec {
    /// Takes a district's inputs from a recipe, and checks them.
    pub fn of(name: &Name, district: &District, recipe: &Recipe) -> Result<Self> {
        Self::resolve(name, district, recipe).map_err(|failure| failure.of(Kind::District.named(name)))
    }

    /// Ways outside this box cannot affect the district.
    pub fn reach(&self) -> Bounds {
        self.bounds.grown(CONNECTION_REACH)
    }

    pub(super) fn class(&self, role: StreetRole) -> &Arc<RoadClass> {
        &self.classes[role as usize]
    }

    /// The minimum metres between two crossroads of ordinary streets.
    pub(super) fn min_block(&self) -> f64 {
        self.design.min_block(&self.class(StreetRole::Street).template)
    }

    fn resolve(name: &Name, district: &District, recipe: &Recipe) -> Result<Self> {
        let area = district.area.bounds();
        let bounds = Bounds { min: area.min.max(DVec2::ZERO), max: area.max.min(recipe.world.extent()) };
        if !bounds.min.cmplt(bounds.max).all() {
            return Err(Failure::new(format!("the area of district `{name}` lies outside the world"))
                .hint("move it inside, or enlarge the world"));
        }
        let given_centre = district.centre.map(|centre| centre.xy);
        if let Some(DVec2 { x, y }) = given_centre.filter(|&centre| !district.area.contains(centre)) {
            return Err(Failure::new(format!(
                "the `centre` of district `{name}`, {{ {x}, {y} }}, lies outside its area"
            ))
            .hint("move it inside, or leave `centre` out"));
        }
        let square = central_square(&district.area, given_centre, recipe);
        let design = DesignRules::of(recipe);
        let classes = classes(district, recipe)?;
        let min_block = design.min_block(&classes[StreetRole::Street as usize].template).ceil();
        let block = match district.block.map(|block| block.get()) {
            Some((width, height)) => DVec2::new(width.get(), height.get()),
            None => layouts::rules_of(district.layout).block.max(DVec2::splat(MIN_DEFAULT_BLOCK * min_block)),
        };
        check_block(block, min_block, bounds)?;
        let others =
            recipe.districts.iter().filter(|(other, _)| *other != name).map(|(_, other)| &other.area);
        Ok(Self {
            name: name.clone(),
            origin: recipe.origin(Kind::District.named(name)),
            district: District { lots: None, ..district.clone() },
            seed: district.seed_from(recipe.world.seed_of("district"), name),
            centre: given_centre.or(square.map(Area::middle)),
            reserved_square: square
                .filter(|square| recipe.areas.values().any(|it| it.area == **square))
                .cloned(),
            frozen_centre: recipe
                .lock
                .of(&Kind::District.named(name))
                .and_then(|frozen| Some(frozen.centre?.pose)),
            has_square: square.is_some(),
            bounds,
            block,
            neighbours: others
                .filter(|other| other.bounds().overlaps(area.grown(OVERSHOOT)))
                .cloned()
                .collect(),
            design,
            freeboard: recipe.grade.freeboard.get(),
            classes,
        })
    }
}

/// The declared square that is nearest to a district's centre, if it is nearer to that than to the edge.
fn central_square<'a>(area: &Area, centre: Option<DVec2>, recipe: &'a Recipe) -> Option<&'a Area> {
    let mut squares = recipe.squares().filter(|square| square.bounds().overlaps(area.bounds())).peekable();
    squares.peek()?;
    let centre = centre.unwrap_or_else(|| rounded_middle(area));
    let near = squares.map(|square| (square.middle().distance(centre), square));
    let near = near.filter(|(distance, _)| *distance < area.depth(centre) / 2.0);
    near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, square)| square)
}

/// The class of each [`StreetRole`].
fn classes(district: &District, recipe: &Recipe) -> Result<[Arc<RoadClass>; 4]> {
    let two_way = |name: &str| {
        let class = recipe.class(name)?;
        if class.template.is_one_way() {
            return Err(Failure::new(format!(
                "a district's streets run both ways, and class `{name}` does not"
            ))
            .hint("give the class `lanes` in each direction"));
        }
        Ok(Arc::new(class))
    };
    let names = &layouts::rules_of(district.layout).classes;
    let street = two_way(district.class.as_deref().unwrap_or(names.street))?;
    let if_higher_rank =
        |name: &str| two_way(name).map(|class| if class.rank > street.rank { class } else { street.clone() });
    let lane = if district.class.is_some() { street.clone() } else { two_way(names.lane)? };
    Ok([if_higher_rank(names.avenue)?, if_higher_rank(names.collector)?, street, lane])
}

fn check_block(block: DVec2, min_block: f64, bounds: Bounds) -> Result<()> {
    if block.min_element() < min_block {
        return Err(Failure::new(format!(
            "a `block` of {} m leaves no road between one junction and the next",
            block.min_element()
        ))
        .hint(format!("use {min_block} or more")));
    }
    if block.max_element() > limits::BLOCK_SIDE {
        return Err(Failure::new(format!(
            "a `block` of {} m is over the limit of {}",
            block.max_element(),
            limits::BLOCK_SIDE
        ))
        .hint("lower `block`, or lay the roads with town.road"));
    }
    let blocks = (bounds.max - bounds.min).element_product() / block.element_product();
    if blocks > limits::BLOCKS {
        return Err(Failure::new(format!(
            "a district of {blocks:.0} blocks is over the limit of {}",
            limits::BLOCKS
        ))
        .hint("raise `block`, or make the area smaller"));
    }
    Ok(())
}
