//! The street layouts, one to a file. Distances are in blocks unless they say otherwise.

mod grid;
mod organic;
mod radial;
mod suburb;
mod village;

use std::ops::Range;

use glam::DVec2;

use super::context::DistrictContext;
use super::guides::GuideLine;
use crate::recipe::Layout;

/// The rules of a layout.
pub(super) fn rules_of(layout: Layout) -> &'static LayoutRules {
    match layout {
        Layout::Grid => &grid::RULES,
        Layout::Radial => &radial::RULES,
        Layout::Organic => &organic::RULES,
        Layout::Suburb => &suburb::RULES,
        Layout::Village => &village::RULES,
    }
}

/// The name of the style in which a layout's land is divided and built on.
pub fn lot_style(layout: Layout) -> &'static str {
    rules_of(layout).lot_style
}

/// Everything that sets one layout apart from the others.
pub(super) struct LayoutRules {
    /// The default `block`, in metres.
    pub block: DVec2,
    /// The default `irregularity`. Every random amount is tuned for this value, and scaled for others.
    pub irregularity: f64,
    pub classes: ClassNames,
    pub main_streets: MainStreets,
    /// The metres and the degrees to which the centre and the axis that a road gives are rounded.
    pub centre_step: f64,
    pub angle_step: f64,
    pub orientation: StreetOrientation,
    /// Radians by which noise turns that orientation.
    pub orientation_noise: f64,
    /// How many times larger a block is far from the centre than at it.
    pub edge_block_scale: f64,
    /// How far in from the edge of the area the streets may stop.
    pub max_edge_inset: f64,
    /// The slope at which streets have turned halfway to the contours.
    pub contour_slope: f64,
    /// The distance from the centre beyond which lanes get the class of streets.
    pub lanes_within: f64,
    /// The levels of the street hierarchy, in the order in which they grow.
    pub tiers: &'static [StreetTier],
    /// A point in each block that gets a square, in metres ahead of the centre and to its left.
    pub squares: &'static [DVec2],
    /// A style in `presets/styles/lots.toml`.
    pub lot_style: &'static str,
}

impl LayoutRules {
    /// Whether its streets follow guide lines.
    pub fn is_planned(&self) -> bool {
        matches!(self.main_streets, MainStreets::Planned(_))
    }
}

/// The streets that are laid before any grows.
pub(super) enum MainStreets {
    /// All of them, along the lines that this makes. Streets then grow only where the land is too steep for those.
    Planned(fn(&DistrictContext) -> Vec<GuideLine>),
    /// Winding through streets, between which the others grow.
    Through(ThroughPattern),
}

/// How through streets divide the land.
pub(super) struct ThroughPattern {
    /// The distance from one to the next.
    pub spacing: f64,
    /// The most by which one winds to each side.
    pub amplitude: f64,
    /// The distance from one of its bends to the next on the same side.
    pub wavelength: f64,
    /// The role of the short streets that link the long ones.
    pub link_role: StreetRole,
}

/// A street's place in the hierarchy, which decides its class. The most important comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StreetRole {
    Avenue,
    Collector,
    Street,
    Lane,
}

/// The default road class of each [`StreetRole`].
pub(super) struct ClassNames {
    pub avenue: &'static str,
    pub collector: &'static str,
    pub street: &'static str,
    pub lane: &'static str,
}

/// The directions that growing streets tend to follow.
pub(super) enum StreetOrientation {
    /// Along and across one axis.
    Parallel,
    /// Rings and spokes round the centre.
    Concentric,
    /// Concentric, unless the recipe gives an `angle`.
    ConcentricByDefault,
}

/// One level of the street hierarchy. Its streets branch from their own tier and from earlier ones.
pub(super) struct StreetTier {
    pub role: StreetRole,
    /// The mean distance between attempts at a branch, on each side of a street.
    pub branch_spacing: f64,
    /// The minimum distance to a parallel street.
    pub min_gap: f64,
    /// The minimum depth of a block that it cuts off.
    pub min_block_depth: f64,
    /// The length of one street.
    pub length: Range<f64>,
    /// The chance that it joins a street in its way, instead of stopping short.
    pub join_chance: f64,
    /// The chance that it continues across a street that it meets.
    pub cross_chance: f64,
    /// The chance that it is kept if it meets nothing.
    pub dead_end_chance: f64,
    /// Radians by which its heading drifts over a block.
    pub wander: f64,
    /// Right-angled corners in each block of its length.
    pub corner_rate: f64,
    /// The radius of those corners, in metres.
    pub corner_radius: f64,
    /// Whether it may bridge a river.
    pub may_bridge: bool,
}

// The defaults, which each layout adjusts.

const TOWN_CLASSES: ClassNames =
    ClassNames { avenue: "avenue", collector: "main", street: "street", lane: "lane" };

/// One square, diagonally beside the centre.
const CORNER_SQUARE: &[DVec2] = &[DVec2::splat(20.0)];

/// They only carry dead ends on: those of through streets, roads and ports.
const COLLECTORS: StreetTier = StreetTier {
    role: StreetRole::Collector,
    branch_spacing: f64::INFINITY,
    min_gap: 1.0,
    min_block_depth: 0.9,
    length: 40.0..80.0,
    join_chance: 1.0,
    cross_chance: 0.85,
    dead_end_chance: 1.0,
    wander: 0.22,
    corner_rate: 0.0,
    corner_radius: 0.0,
    may_bridge: true,
};

const STREETS: StreetTier = StreetTier {
    role: StreetRole::Street,
    branch_spacing: 1.0,
    min_gap: 1.4,
    min_block_depth: 0.9,
    length: 4.0..10.0,
    join_chance: 1.0,
    cross_chance: 0.35,
    dead_end_chance: 0.5,
    wander: 0.45,
    corner_rate: 0.15,
    corner_radius: 22.0,
    may_bridge: true,
};

const LANES: StreetTier = StreetTier {
    role: StreetRole::Lane,
    branch_spacing: 0.3,
    min_gap: 0.6,
    min_block_depth: 0.48,
    length: 1.5..4.0,
    join_chance: 0.33,
    cross_chance: 0.15,
    dead_end_chance: 1.0,
    wander: 0.45,
    corner_rate: 0.85,
    corner_radius: 14.0,
    may_bridge: false,
};
