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
pub(crate) mod stress_solver;
mod tuning;

mod recording;
mod stand;
mod standing;
#[cfg(test)]
mod tests;
mod tick;
mod vehicle;
mod world;

pub(crate) use bodies::{Barrier, Pose};
#[cfg(any(feature = "gui", test))]
pub(crate) use crumple::UNIT_STRENGTH;
pub(crate) use crumple::{Dents, Folds, Readings};
pub use frame::Totals;
pub(crate) use frame::{Frame, SolverReport, VehicleTotals};
pub(crate) use ledger::{Arithmetic, Cause, Effect, LedgerEntry, Reach, Source, Stress};
pub(crate) use loosening::loosening_falloff;
pub(crate) use pieces::PieceId;
pub(crate) use recording::{Keep, Recording, first_break};
pub(crate) use setup::Setup;
pub use setup::SetupError;
pub use simulation::Simulation;
pub(crate) use stand::{Fate, Stand};
pub(crate) use standing::{falling_part, stand_of};
pub(crate) use tick::Tick;
pub(crate) use tuning::QUIET;

/// m/s², with Z up.
const GRAVITY: glam::DVec3 = glam::dvec3(0.0, 0.0, -9.81);
