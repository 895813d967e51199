// Builds a town from Rust alone: `cargo run --release --example without_lua`.

use std::path::Path;
use std::sync::Arc;

use townwright::base::Result;
use townwright::export::{self, Request};
use townwright::pipeline::{Job, Pipeline};
use townwright::recipe::{Area, District, Layout, Pair, Place, Point, Recipe, Road};

fn main() -> Result<()> {
    // Numbers are checked as they go in, by the same types that check a Lua recipe.
    let mut recipe = Recipe::default();
    recipe.world.size = Pair::Both(600.0.try_into()?);
    recipe.terrain.hills = Some(12.0.try_into()?);

    let path = vec![Place::Point(Point::new(0.0, 280.0)?), Place::Point(Point::new(600.0, 330.0)?)];
    recipe.roads.insert("high".into(), Road { path, class: Some("main".into()), ..Road::default() });

    let area = Area::circle(Point::new(300.0, 300.0)?, 220.0.try_into()?);
    recipe.districts.insert("centre".into(), District::new(Layout::Organic, area));

    // Keep the pipeline to build again: it reuses every stage that an edit leaves alone.
    let (pipeline, job) = (Pipeline::default(), Job::default());
    let request = Request::new(&recipe, None, false);
    let town = pipeline.build(Arc::new(recipe), request.depth(), &job)?;

    for issue in town.issues() {
        println!("{}: {}; {}", issue.code.name(), issue.message, issue.hint);
    }
    println!("{} junctions and {} lanes", town.network.junctions.len(), town.network.lanes.len());
    export::publish(&town, &request, Path::new("output/without_lua"), &job)?;
    Ok(())
}
