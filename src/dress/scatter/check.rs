//! Refuses scatters that cannot be placed, before any is.

use std::collections::BTreeSet;

use glam::DVec2;

use super::{extent, roadside, spacing};
use crate::bake::Network;
use crate::base::geometry::Bounds;
use crate::base::text::did_you_mean;
use crate::base::{Failure, Kind, Lattice, Result, limits};
use crate::recipe::{Recipe, Scatter};

/// Refuses scatters over areas with more places than the limit.
pub fn check_areas(recipe: &Recipe, lattice: Lattice) -> Result<()> {
    check_places(recipe, |scatter| {
        let (Bounds { min, max }, spacing) = (extent(scatter, lattice), spacing(scatter));
        // Even a sliver of an area takes a whole row of places.
        let places = ((max - min) / spacing).max(DVec2::ONE).element_product();
        Ok(if scatter.along.is_none() { places } else { 0.0 })
    })
}

/// Refuses scatters along roads that are not there, or with more places than the limit.
pub fn check_roadsides(recipe: &Recipe, network: &Network) -> Result<()> {
    check_places(recipe, |scatter| {
        let Some(name) = &scatter.along else { return Ok(0.0) };
        let length: f64 = roadside::stretches(network, name).map(|(_, road)| road.line.length()).sum();
        if length == 0.0 && !recipe.roads.contains_key(name) && !recipe.districts.contains_key(name) {
            let built = network.roads.iter().map(|road| &road.name);
            let known: BTreeSet<&str> = built.chain(recipe.districts.keys()).map(|name| &**name).collect();
            return Err(Failure::new(format!("there is no road `{name}` to scatter `along`"))
                .hint(did_you_mean(name, known.iter().copied())));
        }
        Ok(2.0 * length / spacing(scatter))
    })
}

fn check_places(recipe: &Recipe, places: impl Fn(&Scatter) -> Result<f64>) -> Result<()> {
    let mut left = limits::PROPS as f64;
    for (name, scatter) in &recipe.scatters {
        let blame = |failure: Failure| failure.of(Kind::Scatter.named(name));
        let wanted = places(scatter).map_err(blame)?;
        if wanted > left {
            let total = limits::PROPS as f64 - left + wanted;
            let crowding = wanted / left.max(1.0);
            let enough = spacing(scatter) * if scatter.along.is_some() { crowding } else { crowding.sqrt() };
            let failure = Failure::over_limit(format!("the scatters have {total:.0} places"), limits::PROPS);
            return Err(blame(failure.hint(format!(
                "raise `spacing` to {} or more, or give it a smaller `area`",
                (enough * 100.0).ceil() / 100.0
            ))));
        }
        left -= wanted;
    }
    Ok(())
}
