//! The watcher, the local server and the viewer's files.

mod answers;
mod changes;
mod scene;
mod server;
mod session;
mod status;
mod structures;
mod trigger;
mod watcher;

pub use changes::Changes;
pub use session::{Built, Session, Setup};
