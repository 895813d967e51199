//! A suburb: curving collectors, crescents and cul-de-sacs, with no square.

use glam::DVec2;

use super::{
    COLLECTORS, ClassNames, LANES, LayoutRules, MainStreets, STREETS, StreetOrientation, StreetRole,
    StreetTier, TOWN_CLASSES, ThroughPattern, organic,
};

pub(super) const RULES: LayoutRules = LayoutRules {
    block: DVec2::splat(105.0),
    classes: ClassNames { collector: "parkway", ..TOWN_CLASSES },
    main_streets: MainStreets::Through(ThroughPattern {
        spacing: 3.0,
        amplitude: 0.9,
        wavelength: 5.0,
        link_role: StreetRole::Street,
    }),
    orientation: StreetOrientation::Parallel,
    orientation_noise: 0.9,
    edge_block_scale: 1.0,
    max_edge_inset: 0.2,
    lanes_within: 0.0,
    tiers: &[
        StreetTier { wander: 0.6, cross_chance: 0.6, corner_rate: 0.15, corner_radius: 90.0, ..COLLECTORS },
        StreetTier {
            branch_spacing: 1.8,
            min_gap: 0.75,
            min_block_depth: 0.6,
            length: 3.0..6.0,
            cross_chance: 0.3,
            dead_end_chance: 0.2,
            wander: 0.3,
            corner_rate: 2.2,
            corner_radius: 38.0,
            may_bridge: false,
            ..STREETS
        },
        StreetTier {
            branch_spacing: 0.38,
            min_block_depth: 0.55,
            length: 0.9..2.8,
            join_chance: 0.09,
            cross_chance: 0.6,
            corner_rate: 2.4,
            corner_radius: 28.0,
            ..LANES
        },
    ],
    squares: &[],
    lot_style: "suburb",
    ..organic::RULES
};
