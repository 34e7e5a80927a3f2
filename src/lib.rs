//! Blastlab edits and simulates Blast destruction materials.
//!
//! The editor is behind the default `gui` feature. Everything here works without it:
//!
//! ```
//! use blastlab::{formats, project::Configuration, sim::Simulation};
//!
//! let library = formats::load_library("libraries/starter.ron")?;
//! let mut scenario = formats::load_scenario("assets/scenarios/wall.ron")?;
//! scenario.assign(library.by_name("Glass").ok_or("no glass")?);
//! scenario.duration = 1.0;
//!
//! let mut simulation = Simulation::new(&scenario, &library, &Configuration::default())?;
//! while !simulation.is_finished() {
//!     simulation.step();
//! }
//! assert!(simulation.totals().bonds_broken > 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Parts of the lower layers serve only the editor.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

// Each module uses only those listed before it.
pub mod material;

mod asset;

pub mod sections;

pub mod project;

pub mod sim;

mod study;

pub mod formats;

#[cfg(feature = "gui")]
mod render;

mod report;

#[cfg(feature = "gui")]
mod editor;

#[doc(hidden)]
pub mod internals;

pub mod cli;
