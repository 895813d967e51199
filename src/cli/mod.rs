//! Commands and terminal output.
