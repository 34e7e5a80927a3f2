//! Blastlab edits and simulates Blast destruction materials.
//!
//! The editor is behind the default `gui` feature. Everything here works without it, so a game can
//! use `default-features = false` and take only the rules and the scoring:
//!
//! ```
//! use blastlab::{
//!     formats,
//!     sections::{Assessment, Channel, Grid, Location, Snapshot},
//! };
//!
//! // RON, CSV or O3DE's `.blastmaterial`.
//! let library = formats::load_library("libraries/starter.ron")?;
//! let material = library.by_name("Car body").ok_or("no such material")?;
//!
//! // The game's own bonds, and the amount of a blast that reaches each of them.
//! let car = Grid::new([0.0, 0.0, 0.7], [1.8, 4.5, 1.4]);
//! let bonds = [([0.8, -2.1, 0.6], 70.0), ([0.8, -2.1, 0.2], 45.0), ([0.0, 1.9, 0.6], 10.0)];
//! let mut damage = Snapshot::default();
//! for (place, amount) in bonds {
//!     let lost = material.vector_damage(amount).min(material.health);
//!     damage.add(Channel::Beam, car.cell_at(place), lost.into());
//! }
//!
//! let assessment = Assessment::between(&Snapshot::default(), &damage, Channel::Beam);
//! assert_eq!(assessment.most_damaged(), Some(Location::FrontLeft));
//! assert_eq!(assessment.total(), 115.0); // the amount of 10 is under the minimum threshold
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A whole scenario runs as it does in the editor:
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

#![warn(missing_docs)]

pub mod cli;
#[cfg(feature = "gui")]
mod editor;
#[cfg(feature = "gui")]
mod film;
#[cfg(feature = "gui")]
mod render;

/// Drives the editor without a window, for `benches/window.rs`.
#[cfg(feature = "gui")]
#[doc(hidden)]
pub use editor::{Probe, ProbeStep};

/// Reading and writing files. No reader panics on bad input, and every save is atomic.
pub mod formats {
    pub use blastlab_core::{
        diagnostic::FileError,
        project::{load_configuration, load_library, load_scenario, load_snapshot, save_library},
    };
}

/// Materials, the table that describes their properties, and libraries of them.
pub mod material {
    pub use blastlab_core::material::{Library, Material, MaterialId, Property};
}

/// What a run is made from, besides the library: the configuration and the scenario.
pub mod project {
    pub use blastlab_core::document::{Configuration, Scenario};
}

#[doc(inline)]
pub use blastlab_core::sections;

/// The simulation of a whole scenario: the damage rules with rigid bodies.
pub mod sim {
    pub use blastlab_core::sim::{SetupError, Simulation, Totals};
}
