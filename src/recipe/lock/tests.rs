//! Reading and writing lock files.
