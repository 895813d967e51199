//! What makes each layout itself. Distances are in blocks.

use glam::DVec2;

use crate::recipe::Layout;

/// A street's place in the hierarchy, which decides its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Avenue,
    Through,
    Street,
    Lane,
}

/// The rules of one layout.
pub(super) struct Rules {
    /// The default `block`, in metres.
    pub block: DVec2,
    /// The default `irregularity`. The figures of each [`Tier`] hold at this value.
    pub irregularity: f64,
    /// Whether the streets are ruled first, and grow only where the land is too steep for that.
    pub is_planned: bool,
    /// Whether streets lean toward rings and spokes round the centre.
    pub is_concentric: bool,
    /// Radians by which noise turns the grain of the streets.
    pub swirl: f64,
    /// How much larger a block is at the rim than at the centre.
    pub spread: f64,
    /// How far in from the edge of the area the streets may stop.
    pub fray: f64,
    /// The slope at which streets have half turned to the contours.
    pub contour_slope: f64,
    /// The share of the distance to the rim within which lanes are lanes, and not streets.
    pub lanes_within: f64,
    /// Each generation of streets, in the order in which they grow.
    pub tiers: &'static [Tier],
}

/// One generation of streets. It branches from itself and from those before it.
pub(super) struct Tier {
    pub role: Role,
    /// The mean distance between tries at a branch, on each side of a street.
    pub every: f64,
    /// The least distance to a street alongside.
    pub gap: f64,
    /// The least depth of a block that it cuts off.
    pub cut: f64,
    /// The least and most that one street runs.
    pub length: (f64, f64),
    /// The chance that it joins a street in its way, and does not stop short.
    pub joins: f64,
    /// The chance that it goes on across a street that it meets.
    pub crosses: f64,
    /// The chance that it is kept if it meets nothing.
    pub dead_ends: f64,
    /// Radians that it strays over a block.
    pub wander: f64,
    /// Square corners in each block of its length.
    pub elbows: f64,
    /// The radius of those corners, in metres.
    pub elbow_radius: f64,
    /// Whether it may bridge a river.
    pub bridges: bool,
}

const THROUGH: Tier = Tier {
    role: Role::Through,
    every: 1.0,
    gap: 3.4,
    cut: 1.6,
    length: (40.0, 80.0),
    joins: 1.0,
    crosses: 0.85,
    dead_ends: 1.0,
    wander: 0.22,
    elbows: 0.0,
    elbow_radius: 0.0,
    bridges: true,
};

const STREET: Tier = Tier {
    role: Role::Street,
    every: 1.0,
    gap: 1.4,
    cut: 0.9,
    length: (4.0, 10.0),
    joins: 1.0,
    crosses: 0.55,
    dead_ends: 0.5,
    wander: 0.45,
    elbows: 0.15,
    elbow_radius: 22.0,
    bridges: true,
};

const LANE: Tier = Tier {
    role: Role::Lane,
    every: 0.3,
    gap: 0.6,
    cut: 0.48,
    length: (1.5, 4.0),
    joins: 0.58,
    crosses: 0.35,
    dead_ends: 1.0,
    wander: 0.45,
    elbows: 0.85,
    elbow_radius: 14.0,
    bridges: false,
};

const ORGANIC: Rules = Rules {
    block: DVec2::splat(90.0),
    irregularity: 0.6,
    is_planned: false,
    is_concentric: true,
    swirl: 0.55,
    spread: 1.6,
    fray: 0.7,
    contour_slope: 0.14,
    lanes_within: 0.55,
    tiers: &[THROUGH, STREET, LANE],
};

const VILLAGE: Rules = Rules {
    swirl: 0.9,
    spread: 1.5,
    fray: 1.8,
    contour_slope: 0.05,
    lanes_within: f64::INFINITY,
    tiers: &[
        Tier { wander: 0.6, crosses: 0.6, ..THROUGH },
        Tier { wander: 1.1, crosses: 0.5, dead_ends: 0.8, elbows: 0.5, elbow_radius: 18.0, ..STREET },
        Tier {
            wander: 1.3,
            every: 0.8,
            gap: 0.68,
            cut: 0.55,
            joins: 0.5,
            crosses: 0.45,
            elbows: 1.5,
            ..LANE
        },
    ],
    ..ORGANIC
};

const SUBURB: Rules = Rules {
    block: DVec2::splat(105.0),
    is_concentric: false,
    swirl: 0.9,
    spread: 1.0,
    fray: 0.2,
    lanes_within: 0.0,
    tiers: &[
        Tier { gap: 3.3, wander: 0.6, crosses: 0.6, elbows: 0.15, elbow_radius: 90.0, ..THROUGH },
        Tier {
            every: 1.8,
            gap: 0.75,
            cut: 0.6,
            length: (3.0, 6.0),
            crosses: 0.3,
            dead_ends: 0.2,
            wander: 0.3,
            elbows: 2.2,
            elbow_radius: 38.0,
            bridges: false,
            ..STREET
        },
        Tier {
            every: 0.38,
            cut: 0.55,
            length: (0.9, 2.8),
            joins: 0.09,
            crosses: 0.6,
            elbows: 2.4,
            elbow_radius: 28.0,
            ..LANE
        },
    ],
    ..ORGANIC
};

const GRID: Rules = Rules {
    block: DVec2::new(104.0, 80.0),
    irregularity: 0.4,
    is_planned: true,
    is_concentric: false,
    swirl: 0.0,
    spread: 1.0,
    fray: 0.3,
    contour_slope: 0.14,
    lanes_within: 0.0,
    tiers: &[Tier { every: 0.5, gap: 0.65, cut: 0.5, wander: 0.0, elbows: 0.0, ..STREET }],
};

const RADIAL: Rules = Rules { block: DVec2::new(96.0, 76.0), is_concentric: true, fray: 1.6, ..GRID };

/// The rules of a layout.
pub(super) fn of(layout: Layout) -> &'static Rules {
    match layout {
        Layout::Grid => &GRID,
        Layout::Radial => &RADIAL,
        Layout::Organic => &ORGANIC,
        Layout::Suburb => &SUBURB,
        Layout::Village => &VILLAGE,
    }
}
