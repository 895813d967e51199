//! An old town: curving streets round a centre, with small blocks and lanes in the core.

use glam::DVec2;

use super::{
    COLLECTORS, CORNER_SQUARE, LANES, LayoutRules, MainStreets, STREETS, StreetOrientation, StreetRole,
    TOWN_CLASSES, ThroughPattern,
};

pub(super) const RULES: LayoutRules = LayoutRules {
    block: DVec2::splat(90.0),
    irregularity: 0.6,
    classes: TOWN_CLASSES,
    main_streets: MainStreets::Through(ThroughPattern {
        spacing: 3.2,
        amplitude: 0.6,
        wavelength: 5.0,
        link_role: StreetRole::Street,
    }),
    centre_step: 40.0,
    angle_step: 15.0,
    orientation: StreetOrientation::ConcentricByDefault,
    orientation_noise: 0.55,
    edge_block_scale: 1.6,
    max_edge_inset: 0.7,
    contour_slope: 0.14,
    lanes_within: 3.0,
    tiers: &[COLLECTORS, STREETS, LANES],
    squares: CORNER_SQUARE,
    lot_style: "old_town",
};
