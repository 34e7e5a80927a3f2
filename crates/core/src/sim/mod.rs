//! The simulation: damage rules, the stress solver and rigid bodies.
//!
//! A run is a pure function of a scenario, a library and a configuration. Everything here goes
//! through its lists in a fixed order, so the outcome does not depend on the number of threads.

mod agenda;
mod attachment;
mod blame;
mod bodies;
mod bonds;
mod crumple;
mod debris;
mod falling;
mod frame;
mod hit;
mod impacts;
mod ledger;
mod loosening;
mod movers;
mod pieces;
mod rules;
mod setup;
mod simulation;
pub mod stress_solver;
mod tuning;

mod recording;
mod stand;
mod standing;
#[cfg(test)]
mod tests;
mod tick;
mod vehicle;
mod world;

pub use bodies::{Barrier, Pose};
pub use crumple::{Dents, Folds};
pub use frame::{Frame, SolverReport, Totals};
pub use ledger::{Arithmetic, Cause, Effect, LedgerEntry, Source};
pub use pieces::PieceId;
pub use recording::{Keep, Recording, first_break};
pub use setup::{Setup, SetupError};
pub use simulation::Simulation;
pub use stand::{Fate, Stand};
pub use standing::{falling_part, stand_of};
pub use tick::Tick;

pub(crate) use crumple::{Readings, UNIT_STRENGTH};
pub(crate) use frame::VehicleTotals;
pub(crate) use ledger::{Reach, Stress};
pub(crate) use loosening::loosening_falloff;
pub(crate) use tuning::QUIET;

/// m/s², with Z up.
const GRAVITY: glam::DVec3 = glam::dvec3(0.0, 0.0, -9.81);
