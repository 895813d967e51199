//! The watcher, the local server and the viewer's files.
