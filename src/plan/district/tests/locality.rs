//! Local edits stay local.

use crate::base::Cancel;
use crate::pipeline::Town;
use crate::plan::displaced::DisplacementCause;
use crate::plan::district::{
    self, DistrictSpec, DistrictSurroundings, FAULT_REACH, FittingSpec, LayoutFault,
};
use glam::DVec2;

use super::{LAYOUTS, parcelled, parcels, streets};
use crate::support::baked;

/// The streets, lots and buildings of a district, to the millimetre and with their ids.
fn fingerprint(town: &Town, district: &str) -> Vec<String> {
    let roads = streets(town, district)
        .map(|road| format!("{} {:.3?}", road.id, road.line.points().collect::<Vec<_>>()));
    let lots = parcels(town).lots.iter().map(|lot| format!("{} {} {:.3?}", lot.id, lot.usage, lot.outline));
    let buildings = parcels(town)
        .buildings
        .iter()
        .map(|it| format!("{} {} {:.3?}", it.id, it.main_mass().height, it.outline));
    let own = lots.chain(buildings).filter(|row| row.starts_with(&format!("{district}/")));
    let mut rows: Vec<String> = roads.chain(own).collect();
    rows.sort();
    rows
}

#[test]
fn editing_a_district_or_a_road_leaves_a_district_that_it_does_not_touch() {
    for layout in LAYOUTS {
        // The edited district is laid first in one pair, and last in the other.
        for (edited, kept) in [("a", "b"), ("b", "a")] {
            let town = |seed: u32, radius: u32, bypass: u32| {
                parcelled(&format!(
                    "town.world {{ size = {{ 1500, 900 }}, cell = 4 }} town.terrain {{ hills = 12 }}
                    town.road {{ name = 'high', class = 'main', path = {{ {{ 0, 380 }}, {{ 1500, 420 }} }} }}
                    town.road {{ name = 'bypass', path = {{ {{ 0, {bypass} }}, {{ 1500, {bypass} }} }} }}
                    town.district {{ name = '{edited}', seed = {seed}, area = {{ at = {{ 400, 400 }}, radius = {radius} }} }}
                    town.district {{ name = '{kept}', layout = '{layout}', area = {{ at = {{ 1070, 400 }}, radius = 300 }} }}"
                ))
            };
            let before = town(1, 300, 780);
            assert!(fingerprint(&before, kept).len() > 100);
            for after in [town(2, 300, 780), town(1, 220, 780), town(1, 300, 850)] {
                let (old, new) = (fingerprint(&before, kept), fingerprint(&after, kept));
                assert_eq!(old.iter().zip(&new).find(|(old, new)| old != new), None, "{layout} {kept}");
                assert_eq!(old.len(), new.len());
            }
            assert_ne!(fingerprint(&before, edited), fingerprint(&town(2, 300, 780), edited));
        }
    }
}

#[test]
fn a_rejected_layout_is_changed_only_near_its_fault() {
    let town = baked(&super::district("grid", "irregularity = 0", ""));
    let (name, keys) = town.recipe.districts.first_key_value().unwrap();
    let spec = DistrictSpec::of(name, keys, &town.recipe).unwrap();
    let (land, around, cancel) = (&town.land, DistrictSurroundings::default(), Cancel::default());
    let generated = district::lay_out(&spec, land, &around, &cancel).unwrap();
    let first = &generated.ways;
    let fault = first[0].line.pose_at(first[0].line.length() / 2.0 + 40.0).at;
    let faults = [vec![LayoutFault { at: fault, cause: DisplacementCause::Fault }]];
    let specs = (&spec, &FittingSpec::default());
    let changed = district::fit(specs, Some(&generated), land, &around, &faults, &cancel).unwrap().ways;
    let is_paved = |at: DVec2| changed.iter().any(|way| way.line.project(at).distance < 0.01);
    assert!(!is_paved(fault));
    let points = first.iter().flat_map(|way| way.line.vertices_within(10.0)).map(|(_, pose)| pose.at);
    assert!(points.filter(|at| at.distance(fault) > 2.0 * FAULT_REACH).all(is_paved));
}
