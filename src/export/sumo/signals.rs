//! `town.tll.xml`.

use std::io;

use super::ids::{EncodedId, with_movement};
use super::node_type::NodeType;
use crate::bake::control::Light;
use crate::bake::{BakedJunction, Crosswalk, JunctionIndex, Movement, MovementControl, SignalPhase};
use crate::export::context::Output;
use crate::export::xml::{Joined, Xml, XmlDocument};
use crate::scene::rows::Milli;
use crate::scene::view::NetworkView;

/// The length of a sign plan's one phase, which follows itself.
const SIGN_PHASE_SECONDS: u64 = 3600;

/// Each signal plan, with one letter of its states for each movement and then for each crosswalk.
pub fn signals(view: NetworkView, out: &mut dyn Output) -> io::Result<()> {
    let network = view.network;
    let mut document = XmlDocument::begin(out, "tlLogics")?;
    document.add_each(network.junctions.len(), |xml, index: JunctionIndex| {
        let junction = &network.junctions[index];
        let node_type = NodeType::of(network, junction);
        if !node_type.has_plan() {
            return;
        }
        let id = EncodedId(&junction.id);
        let logic = xml.element("tlLogic").with("id", id).with("type", "static");
        logic.with("programID", "0").with("offset", Milli(junction.offset)).children(|xml| {
            if node_type == NodeType::SignPlan {
                let people =
                    junction.crosswalks.iter().map(|crosswalk| if crosswalk.marked { "O" } else { "o" });
                let state = Joined(
                    junction.movements.iter().map(|movement| sign_letter(junction, movement)).chain(people),
                    "",
                );
                xml.element("phase").with("duration", SIGN_PHASE_SECONDS).with("state", state).close();
            }
            junction.phases.iter().for_each(|it| phase(xml, junction, it));
        });
        for (link, movement) in junction.movements.iter().enumerate() {
            with_movement(xml.element("connection"), network, movement)
                .with("tl", id)
                .with("linkIndex", link)
                .close();
        }
    })?;
    document.end()
}

/// One of our phases. People have green only while they can still get across, so it may become two of SUMO's.
fn phase(xml: &mut Xml, junction: &BakedJunction, phase: &SignalPhase) {
    let to_cross = phase.walk.iter().map(|&number| junction.crosswalks[number].seconds_to_cross().floor());
    let clearance = to_cross.fold(0.0, f64::max);
    for (seconds, may_start) in [(phase.seconds - clearance, true), (clearance, false)]
        .into_iter()
        .filter(|(seconds, _)| *seconds > 0.0)
    {
        let traffic = (0..junction.movements.len()).map(|link| state_letter(phase.light(link.into())));
        let people =
            junction.crosswalks.iter().enumerate().map(|(number, crosswalk)| match crosswalk.marked {
                false => "o",
                true if may_start && phase.walk.contains(&number) => "G",
                true => "r",
            });
        xml.element("phase")
            .with("duration", Milli(seconds))
            .with("state", Joined(traffic.chain(people), ""))
            .close();
    }
}

/// The state that acts as a movement's sign does: stop and then yield, yield, or go.
fn sign_letter(junction: &BakedJunction, movement: &Movement) -> &'static str {
    // SUMO itself decides which of two lanes of one edge yields, so both must be ready to.
    let meets_own_arm =
        movement.conflicts.iter().any(|&other| junction.movements[other].from_arm == movement.from_arm);
    let is_under_people = |crosswalk: &Crosswalk| {
        crosswalk.marked
            && crosswalk.conflicts.iter().any(|&over| std::ptr::eq(&junction.movements[over], movement))
    };
    match movement.control {
        MovementControl::Free if junction.crosswalks.iter().any(is_under_people) => "o",
        MovementControl::Stop => "s",
        MovementControl::Free if movement.yields_to.is_empty() && !meets_own_arm => "O",
        _ => "o",
    }
}

fn state_letter(light: Light) -> &'static str {
    match light {
        Light::Green => "G",
        Light::Permitted => "g",
        Light::Yellow => "y",
        Light::Red => "r",
    }
}
