//! The `townwright` command.

fn main() {}
