//! The rows of the JSON files, which are also those of a recipe's snapshots.
