//! The paved ground of a network, for finding what stands on it.

use glam::DVec2;

use super::obstacles::Obstacles;
use crate::bake::Network;
use crate::base::geometry::{Bounds, BoxIndex};
use crate::base::{DeclarationId, Kind};
use crate::plan::Reservation;
use crate::plan::displaced::DisplacementCause;
use crate::plan::district::LayoutFault;

/// The outlines of some roads and junctions, each with what made it.
pub(super) struct PavedOutlines<'a>(Vec<(Vec<DVec2>, &'a DeclarationId)>);

impl<'a> PavedOutlines<'a> {
    /// Those that reach into any of the boxes.
    pub fn near(network: &'a Network, boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let index = BoxIndex::new(boxes);
        let is_near = |bounds: Bounds| index.touching(bounds).next().is_some();
        let roads = network.roads.iter().enumerate();
        let roads = roads
            .filter(|(_, road)| is_near(road.line.bounds().grown(road.section.max_extent())))
            .map(|(number, road)| (network.paving(number.into()), &road.origin.declaration));
        let junctions =
            network.junctions.iter().filter(|junction| is_near(Bounds::of(junction.outline.iter().copied())));
        // A junction is there for its most minor arm, which is a generated street if any is.
        let junctions = junctions.map(|junction| {
            let mut arms = junction.arms.iter().map(|arm| &network.roads[arm.road].origin.declaration);
            (
                junction.outline.clone(),
                arms.find(|origin| origin.kind == Kind::District).unwrap_or(&junction.origin),
            )
        });
        Self(roads.chain(junctions).collect())
    }

    pub fn obstacles(&self) -> Obstacles<'_, &'a DeclarationId> {
        self.0.iter().map(|(outline, origin)| (&outline[..], *origin)).collect()
    }
}

/// Where a district's paving reaches onto reserved ground, as a kerb or a turning loop can that its street does not.
/// Ground that a declared road crosses is left out, since junctions on that road are not the district's doing.
pub fn paving_on_reservations<'a>(
    reservations: &[Reservation],
    network: &'a Network,
) -> Vec<(&'a DeclarationId, LayoutFault)> {
    let paved = PavedOutlines::near(network, reservations.iter().map(Reservation::bounds));
    let paving = paved.obstacles();
    let mut places = Vec::new();
    for reservation in reservations {
        let overlapping: Vec<_> = paving.overlapping(&reservation.outline).collect();
        if overlapping.iter().all(|(_, origin)| origin.kind == Kind::District) {
            places.extend(overlapping.into_iter().filter_map(|&(paved, origin)| {
                let deepest = paved
                    .iter()
                    .min_by(|a, b| reservation.distance(**a).total_cmp(&reservation.distance(**b)));
                Some((
                    origin,
                    LayoutFault {
                        at: *deepest?,
                        cause: DisplacementCause::Declared(reservation.origin.clone()),
                    },
                ))
            }));
        }
    }
    places
}
