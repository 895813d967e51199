//! The geometry of roofs, for the map and the meshes alike.

use glam::{DVec2, DVec3};
use smallvec::{SmallVec, smallvec};

use super::parcels::Mass;
use crate::base::geometry::polygon;
use crate::recipe::RoofKind;

/// The rise of a pitched roof for each metre of run.
const PITCH: f64 = 0.65;
/// The most metres from the eaves to the ridge.
const MAX_RISE: f64 = 4.5;

/// The geometry of one mass's roof.
#[derive(Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "it is never stored, and a box would allocate for each roof")]
pub enum RoofShape {
    /// A level slab over the whole footprint, with that footprint's long axis if it is a rectangle.
    Flat(Option<LongAxis>),
    /// Two slopes that meet at a ridge, and then the two ends.
    Pitched([RoofFace; 4]),
}

/// The line down the middle of a rectangle, parallel to its longer sides.
#[derive(Debug, PartialEq)]
pub struct LongAxis {
    /// The middle of each shorter side.
    pub ends: [DVec2; 2],
    /// Metres across the rectangle.
    pub width: f64,
}

/// One convex, planar face of a pitched roof.
#[derive(Debug, PartialEq)]
pub struct RoofFace {
    /// Its corners, anticlockwise from outside, with heights above the top of the walls.
    pub corners: SmallVec<[DVec3; 4]>,
    /// The level unit vector in which it faces.
    pub outward: DVec2,
    /// Whether it is the upright triangle of wall under a ridge, and not a slope.
    pub is_gable: bool,
}

impl Mass {
    /// Its roof, with eaves that stand `overhang` metres out from the walls. A ridge runs along the longer side of a
    /// rectangle; any other footprint has a flat roof.
    pub fn roof_shape(&self, overhang: f64) -> RoofShape {
        let Some([a, b, c, d]) = polygon::rectangle(&self.footprint) else { return RoofShape::Flat(None) };
        let (along, (across, width)) = ((b - a).normalize_or_zero(), (d - a).normalize_and_length());
        let ends = [a.midpoint(d), b.midpoint(c)];
        let (is_gable, end_overhang, hip_run) = match self.roof {
            RoofKind::Flat => return RoofShape::Flat(Some(LongAxis { ends, width })),
            // A gable may be a party wall, where an overhang would lie in the plane of the neighbour's roof.
            RoofKind::Gable => (true, 0.0, 0.0),
            RoofKind::Hip => (false, overhang, width / 2.0),
        };
        let rise = (PITCH * width / 2.0).min(MAX_RISE);
        let eave = |corner: DVec2, forward: f64, left: f64| {
            (corner + (along * forward * end_overhang + across * left * overhang))
                .extend(-overhang * rise / (width / 2.0))
        };
        let eaves = [eave(a, -1.0, -1.0), eave(b, 1.0, -1.0), eave(c, 1.0, 1.0), eave(d, -1.0, 1.0)];
        let feet = if is_gable { [a, b, c, d].map(|corner| corner.extend(0.0)) } else { eaves };
        let [first, last] =
            [ends[0] + along * hip_run, ends[1] - along * hip_run].map(|end| end.extend(rise));
        RoofShape::Pitched([
            RoofFace {
                corners: smallvec![eaves[0], eaves[1], last, first],
                outward: -across,
                is_gable: false,
            },
            RoofFace {
                corners: smallvec![eaves[2], eaves[3], first, last],
                outward: across,
                is_gable: false,
            },
            RoofFace { corners: smallvec![feet[1], feet[2], last], outward: along, is_gable },
            RoofFace { corners: smallvec![feet[3], feet[0], first], outward: -along, is_gable },
        ])
    }

    /// The part of a flat roof inside a parapet: the footprint, inset by `width` with mitred corners.
    pub fn roof_deck(&self, width: f64) -> impl Iterator<Item = DVec2> {
        let (corners, count) = (&self.footprint, self.footprint.len());
        let inward =
            move |edge: usize| (corners[(edge + 1) % count] - corners[edge]).normalize_or_zero().perp();
        (0..count).map(move |corner| {
            let (before, after) = (inward((corner + count - 1) % count), inward(corner));
            corners[corner] + (before + after) * (width / (1.0 + before.dot(after)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::{assert_near, at};

    fn mass(corners: &[(i32, i32)], roof: RoofKind) -> Mass {
        Mass { footprint: corners.iter().map(|&(x, y)| at(x, y)).collect(), height: 6.0, storeys: 2, roof }
    }

    #[test]
    fn the_slopes_cover_the_footprint_and_meet_along_its_longer_side() {
        for (roof, ridge) in
            [(RoofKind::Gable, [at(4, 20), at(4, 0)]), (RoofKind::Hip, [at(4, 16), at(4, 4)])]
        {
            let RoofShape::Pitched(faces) = mass(&[(0, 0), (8, 0), (8, 20), (0, 20)], roof).roof_shape(0.0)
            else {
                panic!("{roof:?} is pitched")
            };
            let area = |face: &RoofFace| {
                polygon::signed_area(&face.corners.iter().map(|it| it.truncate()).collect::<Vec<_>>())
            };
            assert_near(faces.iter().filter(|face| !face.is_gable).map(area).sum(), 160.0, 1e-9);
            assert_eq!(faces[0].corners[2..], ridge.map(|end| end.extend(4.0 * PITCH)));
        }
    }

    #[test]
    fn any_other_footprint_has_a_flat_roof_with_an_even_parapet() {
        let wing = mass(&[(0, 0), (10, 0), (10, 4), (4, 4), (4, 10), (0, 10)], RoofKind::Gable);
        assert_eq!(wing.roof_shape(0.3), RoofShape::Flat(None));
        assert_eq!(
            wing.roof_deck(1.0).collect::<Vec<_>>(),
            [at(1, 1), at(9, 1), at(9, 3), at(3, 3), at(3, 9), at(1, 9)]
        );
        assert_eq!(
            mass(&[(0, 0), (10, 0), (8, 5), (0, 5)], RoofKind::Hip).roof_shape(0.3),
            RoofShape::Flat(None)
        );
    }
}
