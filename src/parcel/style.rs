//! The kinds of lot and building, and where each layout has them.

use super::parcels::Roof;
use crate::recipe::Layout;

/// The least and the most.
pub(super) type Span = (f64, f64);

/// One way of building along a street.
#[derive(Debug, PartialEq)]
pub(super) struct Form {
    pub frontage: Span,
    pub depth: Span,
    /// How much deeper a lot may grow to meet the lots behind it.
    pub stretch: f64,
    pub setback: Span,
    /// Metres between a building and each side of its lot. At 0 the buildings make a row.
    pub side: f64,
    /// Metres of a house along the street, where the lot leaves it a choice.
    pub house_width: Span,
    pub house_depth: Span,
    pub storeys: Span,
    /// The share of lots left as open country, at the rim of the district.
    pub vacancy: f64,
    /// Radians by which a building may stand askew.
    pub skew: f64,
    /// A weight for each use.
    pub uses: &'static [(&'static str, f64)],
    /// Each roof has an equal chance.
    pub roofs: &'static [Roof],
}

const DOWNTOWN: Form = Form {
    frontage: (16.0, 32.0),
    depth: (26.0, 30.0),
    stretch: 1.6,
    setback: (0.3, 0.3),
    side: 0.0,
    house_width: (40.0, 40.0),
    house_depth: (16.0, 26.0),
    storeys: (4.0, 10.0),
    vacancy: 0.0,
    skew: 0.0,
    uses: &[("apartments", 5.0), ("office", 2.0), ("shop", 1.5)],
    roofs: &[Roof::Flat, Roof::Flat, Roof::Flat, Roof::Hip],
};

const TENEMENTS: Form = Form {
    frontage: (11.0, 20.0),
    house_depth: (12.0, 16.0),
    storeys: (3.0, 5.0),
    uses: &[("apartments", 6.0), ("house", 2.0), ("shop", 0.8)],
    roofs: &[Roof::Gable, Roof::Gable, Roof::Hip, Roof::Flat],
    ..DOWNTOWN
};

const OLD_CORE: Form = Form {
    frontage: (7.0, 15.0),
    depth: (22.0, 26.0),
    stretch: 1.8,
    house_depth: (10.0, 18.0),
    storeys: (2.0, 4.0),
    uses: &[("house", 6.0), ("apartments", 1.0), ("shop", 1.2)],
    roofs: &[Roof::Gable, Roof::Gable, Roof::Gable, Roof::Gable, Roof::Hip],
    ..DOWNTOWN
};

const TERRACES: Form = Form {
    frontage: (7.0, 11.0),
    setback: (2.0, 2.0),
    house_depth: (9.0, 11.5),
    storeys: (2.0, 3.0),
    uses: &[("house", 12.0), ("shop", 0.5)],
    roofs: &[Roof::Gable],
    ..OLD_CORE
};

const COTTAGES: Form = Form {
    frontage: (12.0, 20.0),
    depth: (24.0, 32.0),
    stretch: 1.5,
    setback: (1.5, 4.0),
    side: 1.5,
    house_width: (8.5, 14.0),
    house_depth: (7.5, 11.0),
    storeys: (1.0, 2.6),
    vacancy: 0.1,
    skew: 0.03,
    uses: &[("house", 14.0), ("shop", 0.5), ("park", 0.1)],
    roofs: &[Roof::Gable, Roof::Gable, Roof::Gable, Roof::Hip],
};

const DETACHED: Form = Form {
    frontage: (16.0, 24.0),
    depth: (28.0, 34.0),
    setback: (5.0, 7.0),
    side: 2.2,
    house_width: (10.0, 15.0),
    house_depth: (8.0, 11.5),
    storeys: (1.0, 2.0),
    vacancy: 0.0,
    skew: 0.0,
    uses: &[("house", 30.0), ("shop", 0.3), ("park", 0.2)],
    roofs: &[Roof::Gable, Roof::Hip],
    ..COTTAGES
};

const FARMS: Form = Form {
    frontage: (22.0, 44.0),
    depth: (30.0, 50.0),
    stretch: 1.2,
    setback: (3.0, 11.0),
    side: 3.0,
    house_width: (9.0, 17.0),
    house_depth: (7.0, 10.0),
    vacancy: 0.6,
    skew: 0.16,
    uses: &[("house", 8.0), ("farm", 2.0)],
    ..DETACHED
};

/// The least radius of a district with a downtown, in metres.
const CITY: f64 = 340.0;

/// The form at some remoteness, from 0 at the centre to about 1 at the rim of an area with this radius.
/// Lots outside a district have no layout.
pub(super) fn form(radius: f64, layout: Option<Layout>, remoteness: f64) -> &'static Form {
    let (inner, outer): (&[(f64, &Form)], _) = match layout {
        Some(Layout::Grid | Layout::Radial) if radius < CITY => {
            (&[(0.35, &TENEMENTS), (0.7, &TERRACES)], &DETACHED)
        }
        Some(Layout::Grid) => (&[(0.3, &DOWNTOWN), (0.6, &TENEMENTS), (0.8, &TERRACES)], &DETACHED),
        Some(Layout::Radial) => (&[(0.15, &DOWNTOWN), (0.52, &TENEMENTS), (0.75, &TERRACES)], &DETACHED),
        Some(Layout::Organic) => (&[(0.46, &OLD_CORE), (0.62, &TERRACES), (0.8, &COTTAGES)], &DETACHED),
        Some(Layout::Village) => (&[(0.08, &OLD_CORE), (0.42, &COTTAGES)], &FARMS),
        Some(Layout::Suburb) | None => (&[], &DETACHED),
    };
    inner.iter().find(|(within, _)| remoteness < *within).map_or(outer, |(_, form)| form)
}

/// The value that lies this share of the way through a span.
pub(super) fn within((least, most): Span, share: f64) -> f64 {
    least + (most - least) * share
}
