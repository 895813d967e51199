//! From declared roads, routes and districts to the road graph.

mod cross_section;
pub mod design_rules;
pub mod displaced;
pub mod district;
mod drawn;
pub mod frozen_changes;
mod frozen_ways;
pub mod graph;
mod laying_order;
mod named_roads;
mod reservation;
pub mod route;
pub mod street_overrides;
mod way;
pub mod way_parts;
mod waypoint;

pub use cross_section::{CrossSection, SectionRole, SectionSpan, SectionStart};
pub use design_rules::DesignRules;
pub use drawn::{DrawnRoads, drawn_ways};
pub use laying_order::LayingOrder;
pub use named_roads::NamedRoads;
pub use reservation::{Reservation, ReservedGround, reservations};
pub use way::{EndTreatment, Joins, Pin, Way};
pub use waypoint::Waypoint;
