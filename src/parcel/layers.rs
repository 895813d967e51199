//! Divides one face, zone over zone and round whatever is fixed there.
//!
//! Each layer is first divided as if it had the face to itself. Its lots then give way to what outranks them, and only
//! the gaps are divided again. So a placed building, or a small `town.lots`, changes no lot that it does not touch.

use glam::DVec2;

use super::building::DevelopedLot;
use super::cutter::LotCutter;
use super::divider::{FaceDivider, ZonedFrontage};
use super::face::NetworkFace;
use super::frontage::{self, Frontage};
use super::obstacles::{Obstacles, trim};
use super::parcels::Lot;
use super::zone::Zone;
use crate::bake::Network;
use crate::base::Kind;
use crate::base::geometry::{Bounds, polygon};
use crate::land::Land;
use crate::recipe::lock::FrozenCells;

/// Metres behind the kerb at which a frontage is tested for lying in a gap.
const GAP_DEPTH: f64 = 0.5;
/// Metres between the places at which a frontage is tested for being frozen.
const FROZEN_SAMPLE_SPACING: f64 = 4.0;
/// Metres from the paving within which a lot that was trimmed still has its front.
const FRONT_TOLERANCE: f64 = 0.1;

/// What holds all over the town.
pub(super) struct ParcelSite<'a> {
    pub land: &'a Land,
    pub network: &'a Network,
    /// Placed buildings, reserved areas, and frozen lots and buildings, each with the call that it is from.
    pub fixed: Obstacles<'a, Kind>,
    /// The frozen lots that went.
    pub freed: Obstacles<'a, ()>,
    /// The frozen frontage of each zone.
    pub frozen: Vec<FrozenCells>,
}

impl ParcelSite<'_> {
    /// The new lots of a face. `zones` are in order of precedence.
    pub fn divide(&self, face: &NetworkFace, zones: &[&Zone], square: Option<DVec2>) -> Vec<DevelopedLot> {
        if zones.is_empty() {
            return Vec::new();
        }
        let frontages: Vec<Frontage> = face.rings.iter().flat_map(frontage::of).collect();
        let sides = ZonedFrontage::all(&frontages, zones, self.network);
        let mut lots: Vec<DevelopedLot> = Vec::new();
        for layer in zones.chunk_by(|a, b| !a.is_own_layer() && !b.is_own_layer()) {
            let is_in_layer = |side: &&ZonedFrontage| {
                (layer[0].index..=layer[layer.len() - 1].index).contains(&side.zone.index)
            };
            let own: Vec<ZonedFrontage> = sides.iter().filter(is_in_layer).cloned().collect();
            if own.iter().any(|side| self.has_room(side)) {
                let is_alone = own.len() == sides.len();
                let all =
                    if is_alone { own.clone() } else { ZonedFrontage::all(&frontages, layer, self.network) };
                let above: Obstacles<Kind> =
                    lots.iter().map(|it| (&it.lot.outline[..], Kind::Lots)).collect();
                let covering = &zones[..zones.partition_point(|zone| zone.index < layer[0].index)];
                let added = LayerDivider { site: self, face, above, covering }.divide(&all, &own, square);
                lots.extend(added);
            }
        }
        lots
    }

    fn is_frozen(&self, zone: &Zone, front: DVec2) -> bool {
        self.frozen[zone.index].contains(front)
    }

    /// Whether any of a frontage may get new lots.
    fn has_room(&self, side: &ZonedFrontage) -> bool {
        side.stations(FROZEN_SAMPLE_SPACING).any(|along| {
            !self.is_frozen(side.zone, side.frontage.point(along))
                || !self.freed.is_empty() && self.freed.contains(side.frontage.behind(along, GAP_DEPTH))
        })
    }
}

/// Divides one layer of one face.
struct LayerDivider<'a> {
    site: &'a ParcelSite<'a>,
    face: &'a NetworkFace,
    /// The lots of the layers before.
    above: Obstacles<'a, Kind>,
    /// The zones of those layers.
    covering: &'a [&'a Zone],
}

impl LayerDivider<'_> {
    /// `all` is the frontage that the layer would have alone, and `own` what the layers before leave it.
    fn divide(
        &self,
        all: &[ZonedFrontage],
        own: &[ZonedFrontage],
        square: Option<DVec2>,
    ) -> Vec<DevelopedLot> {
        let ParcelSite { land, network, fixed, freed, .. } = self.site;
        let reach = all.iter().map(|side| side.zone.bounds).fold(Bounds::EMPTY, Bounds::union);
        let mut divider =
            FaceDivider { network, land, cutter: LotCutter::new(self.face, land, reach), lots: Vec::new() };
        divider.divide(self.face, all, square);
        let (mut kept, mut gaps) = (Vec::new(), Vec::new());
        for developed in std::mem::take(&mut divider.lots) {
            let zone = all.iter().map(|side| side.zone).find(|zone| zone.origin == developed.lot.origin);
            if !zone.is_some_and(|zone| self.site.is_frozen(zone, developed.lot.front)) {
                match self.give_way(developed) {
                    Ok(developed) => kept.push(developed),
                    Err(outline) => gaps.push(outline),
                }
            }
        }
        if gaps.is_empty() && freed.is_empty() {
            return kept;
        }
        let gaps: Obstacles<()> = gaps.iter().map(|outline| (&outline[..], ())).collect();
        let lots: Obstacles<Kind> = kept.iter().map(|it| (&it.lot.outline[..], Kind::Lots)).collect();
        let mut divider = FaceDivider {
            cutter: divider.cutter.around([fixed, &self.above, &lots]),
            lots: Vec::new(),
            network,
            land,
        };
        for side in own {
            divider.fill(side, |along| {
                let behind = side.frontage.behind(along, GAP_DEPTH);
                freed.contains(behind)
                    || gaps.contains(behind) && !self.site.is_frozen(side.zone, side.frontage.point(along))
            });
        }
        let added = divider.lots;
        kept.extend(added);
        kept
    }

    /// The lot, trimmed if it has to be, or else its outline.
    fn give_way(&self, mut developed: DevelopedLot) -> Result<DevelopedLot, Vec<DVec2>> {
        let Lot { outline, front, .. } = &developed.lot;
        if self.covering.iter().any(|zone| zone.area.contains(*front)) {
            return Err(developed.lot.outline);
        }
        let walls = developed.building.as_ref().map(|building| &building.outline[..]);
        // A placed building may stand in a park or on a square.
        let overlapping = (self.site.fixed.overlapping(outline).chain(self.above.overlapping(outline)))
            .filter(|(_, kind)| walls.is_some() || *kind != Kind::Building);
        let outlines: Vec<&[DVec2]> = overlapping.map(|(outline, _)| *outline).collect();
        if !outlines.is_empty() {
            let gap = polygon::edge_distance(outline, *front) + FRONT_TOLERANCE;
            match trim(outline, walls, &outlines)
                .filter(|trimmed| polygon::edge_distance(trimmed, *front) <= gap)
            {
                Some(trimmed) => developed.lot.outline = trimmed,
                None => return Err(developed.lot.outline),
            }
        }
        Ok(developed)
    }
}
