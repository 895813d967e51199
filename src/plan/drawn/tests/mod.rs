//! Tests of drawn roads.

mod closed_paths;
mod road_places;
