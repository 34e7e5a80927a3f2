//! Everything of Blastlab that needs no window: its documents, the simulation, studies of runs,
//! file formats and reports.
//!
//! This crate serves the `blastlab` package, and any release may change it. Programs should use
//! the items that `blastlab` re-exports.

// Each module uses only those listed before it.
pub mod figures;

pub mod diagnostic;

pub mod disk;

pub mod material;

pub mod sections;

pub mod document;

pub mod sim;

pub mod study;

pub mod formats;

pub mod project;

pub mod solver;

pub mod finish;

pub mod export;

pub mod report;
