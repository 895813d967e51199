//! SUMO's plain XML, with everything stated so that `netconvert` has nothing to guess.

mod connections;
mod edges;
mod ids;
mod node_type;
mod nodes;
mod parts;
mod signals;

use std::io;

pub use connections::connections;
pub use edges::edges;
pub use nodes::nodes;
pub use signals::signals;

use super::context::Output;
use super::xml::XmlDocument;
use crate::recipe::Drive;
use crate::scene::view::NetworkView;

/// `town.netccfg`, from which `netconvert -c` makes `town.net.xml`.
pub fn configuration(view: NetworkView, out: &mut dyn Output) -> io::Result<()> {
    let left_hand = if view.network.drive == Drive::Left { "true" } else { "false" };
    let sections: [(_, &[_]); 5] = [
        (
            "input",
            &[
                ("node-files", "town.nod.xml"),
                ("edge-files", "town.edg.xml"),
                ("connection-files", "town.con.xml"),
                ("tllogic-files", "town.tll.xml"),
            ],
        ),
        ("output", &[("output-file", "town.net.xml"), ("output.street-names", "true"), ("precision", "3")]),
        (
            "processing",
            &[
                ("lefthand", left_hand),
                ("offset.disable-normalization", "true"),
                ("roundabouts.guess", "false"),
                // The roads are graded already, and smoothing would lift their ends off the junctions.
                ("geometry.max-grade.fix", "false"),
                ("geometry.max-grade", "100"),
            ],
        ),
        ("junctions", &[("no-turnarounds", "true"), ("walkingareas", "true")]),
        // `netconvert` drafts a plan of its own beside ours, and would warn about that one on fast roads.
        ("tls_building", &[("tls.minor-left.max-speed", "1000")]),
    ];
    let mut document = XmlDocument::begin(out, "configuration")?;
    document.add(|xml| {
        for (section, options) in sections {
            xml.element(section).children(|xml| {
                options.iter().for_each(|&(option, value)| xml.element(option).with("value", value).close());
            });
        }
    })?;
    document.end()
}
