//! A village: winding lanes that follow the contours and thin out early.

use super::{
    COLLECTORS, ClassNames, LANES, LayoutRules, MainStreets, STREETS, StreetRole, StreetTier, TOWN_CLASSES,
    ThroughPattern, organic,
};

pub(super) const RULES: LayoutRules = LayoutRules {
    classes: ClassNames { collector: "street", street: "lane", ..TOWN_CLASSES },
    main_streets: MainStreets::Through(ThroughPattern {
        spacing: 3.2,
        amplitude: 0.9,
        wavelength: 4.5,
        link_role: StreetRole::Street,
    }),
    orientation_noise: 0.9,
    edge_block_scale: 1.5,
    max_edge_inset: 1.8,
    contour_slope: 0.05,
    lanes_within: f64::INFINITY,
    tiers: &[
        StreetTier { wander: 0.6, cross_chance: 0.6, ..COLLECTORS },
        StreetTier {
            wander: 1.1,
            cross_chance: 0.35,
            dead_end_chance: 0.8,
            corner_rate: 0.5,
            corner_radius: 18.0,
            ..STREETS
        },
        StreetTier {
            wander: 1.3,
            branch_spacing: 0.8,
            min_gap: 0.68,
            min_block_depth: 0.55,
            join_chance: 0.42,
            cross_chance: 0.25,
            corner_rate: 1.5,
            ..LANES
        },
    ],
    lot_style: "village",
    ..organic::RULES
};
