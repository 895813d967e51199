//! A town generator in which every movement can be driven, every road lies on the land, and
//! whatever was removed is reported with its reason.
//!
//! Data flows down the modules in the order below, and each uses only those above it.

#![warn(missing_docs)]

pub mod base;

pub mod recipe;

pub mod land;

pub mod plan;

pub mod bake;

pub mod parcel;

pub mod grade;

pub mod dress;

pub mod pipeline;

pub mod export;

pub mod script;

pub mod live;

pub mod cli;
