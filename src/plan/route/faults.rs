//! What a route that cannot be laid tells its user.

use glam::DVec2;

use super::cost_model::hairpin_radius;
use super::obstacle::{RouteConstraint, RouteObstacle};
use super::reserved_ground::describe;
use super::route_builder::RouteBuilder;
use super::{RouteSpec, SAME_PLACE, TerrainCostGrid};
use crate::base::geometry::Bounds;
use crate::base::{Code, Issue, Kind};
use crate::land::Land;
use crate::plan::Reservation;

/// Places this many hairpin radii apart leave room to turn, whichever way they face.
const TURNING_ROOM: f64 = 3.0;

/// Why no road can stop at a place, if that is so.
pub(super) fn unusable_place(
    route: &RouteBuilder,
    at: DVec2,
    land: &Land,
    terrain: &TerrainCostGrid,
) -> Option<Issue> {
    let spec = route.spec;
    let fault = |code, what: &str, hint: String| {
        Some(issue(
            spec,
            code,
            at,
            format!("road `{}` has a place {what}, at {}", spec.name, format_point(at)),
            hint,
        ))
    };
    if terrain.to_edge(at) < -SAME_PLACE {
        fault(
            Code::OutsideWorld,
            "outside the world",
            format!("keep it between 0, 0 and {}", format_point(terrain.size)),
        )
    } else if land.water_level(at).is_some() && !terrain.is_river(at) {
        let shore = -terrain.shore.sample(at);
        fault(
            Code::RouteNotFound,
            "under water",
            format!(
                "move it {:.0} m or more to dry land; `land:site` finds some",
                shore.max(0.0) + spec.class.template.width()
            ),
        )
    } else {
        let reserved = route.reserved_within(Bounds::round(at, 0.0));
        let (building, distance) =
            reserved.nearest(at, 0.0).filter(|(_, distance)| *distance < -SAME_PLACE)?;
        let hint = format!(
            "move it {:.0} m or more, to just outside; the road stops where it fits",
            (-distance).ceil()
        );
        fault(Code::RouteNotFound, &format!("inside {}", describe(building)), hint)
    }
}

/// `route_not_found` for one span.
pub(super) fn not_found(
    spec: &RouteSpec,
    [from, to]: [DVec2; 2],
    obstacle: &RouteObstacle,
    land: &Land,
) -> Issue {
    let (at, why, hint) = match obstacle {
        RouteObstacle::HemmedIn(at, Some(reservation)) => (
            *at,
            format!("there is no room for it at {}, beside {}", format_point(*at), describe(reservation)),
            "move that place, or what is beside it".into(),
        ),
        &RouteObstacle::HemmedIn(at, None) => (
            at,
            format!("there is no room for it at {}", format_point(at)),
            "move that place away from the roads, junctions or edge beside it".into(),
        ),
        RouteObstacle::NoRoomToTurn => {
            let radius = hairpin_radius(spec);
            (
                from.midpoint(to),
                format!(
                    "there is no room to turn between them, with bends of {radius:.0} m in radius or more"
                ),
                format!(
                    "put them {:.0} m apart or more, with as much room in front of a port or the world's edge",
                    (TURNING_ROOM * radius).ceil()
                ),
            )
        }
        RouteObstacle::Constraints(causes, crossed) => {
            let rise = (land.height(to) - land.height(from)).abs();
            let (whys, hints): (Vec<_>, Vec<_>) =
                causes.iter().map(|&cause| explain(cause, spec, rise, crossed)).unzip();
            (from.midpoint(to), whys.join(", and "), hints.join("; and "))
        }
    };
    let message = format!(
        "road `{}` finds no way from {} to {}: {why}",
        spec.name,
        format_point(from),
        format_point(to)
    );
    issue(spec, Code::RouteNotFound, at, message, hint)
}

/// What stands in the way, and the remedy. `rise` is the metres of height between the places, and
/// `crossed` what a way would cross if it could enter reserved ground.
fn explain(cause: RouteConstraint, spec: &RouteSpec, rise: f64, crossed: &[Reservation]) -> (String, String) {
    let grade = spec.class.max_grade;
    match cause {
        RouteConstraint::Roads => (
            "other roads or junctions are in the way, with no room to cross them".into(),
            "move a place clear of them, lead the route to a port or a junction, or draw it without `route`"
                .into(),
        ),
        RouteConstraint::Water => (
            "open water lies between them".into(),
            "move a place, or draw the crossing as a road without `route`, which the route will share".into(),
        ),
        RouteConstraint::Reservations => (
            match crossed {
                [] => "placed buildings or reserved areas leave no room".into(),
                [one] => format!("{} is in the way", describe(one)),
                many => {
                    format!("{} are in the way", many.iter().map(describe).collect::<Vec<_>>().join(" and "))
                }
            },
            "leave a gap for the road; a route may also cross an area that has one of its places".into(),
        ),
        RouteConstraint::Grade => (
            format!("the ground is too steep for `max_grade` {grade}"),
            format!(
                "raise `max_grade`, move a place, or add one between them; they differ by {rise:.0} m in height, which takes {:.0} m of road",
                rise / grade
            ),
        ),
    }
}

pub(super) fn issue(spec: &RouteSpec, code: Code, at: DVec2, message: String, hint: String) -> Issue {
    Issue { code, subject: spec.name.to_string(), at, origin: Kind::Road.named(&spec.name), message, hint }
}

pub(super) fn format_point(at: DVec2) -> String {
    format!("{:.0}, {:.0}", at.x, at.y)
}
