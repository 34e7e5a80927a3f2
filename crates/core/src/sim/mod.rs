//! The simulation of a scenario: the host that runs `blastlab-runtime` on rapier.
//!
//! A run is a pure function of a scenario, a library and a configuration. Everything here goes
//! through its lists in a fixed order, so the outcome does not depend on the number of threads.
//!
//! [`Simulation`] steps one world of rigid bodies (`physics`) and the objects in it (`object`). An
//! object either fractures, under the runtime's documented rules or those of the engine (`o3de`),
//! or it crumples (`crumple`).

mod asset_cache;
mod broad_side;
mod burdens;
mod cover;
mod crossfire;
mod crumple;
mod firing_range;
mod forces;
mod frame;
mod impacts;
mod model;
mod o3de;
mod object;
mod outline;
mod physics;
mod recording;
mod rules;
mod scene;
mod setup;
mod simulation;
mod standing;
#[cfg(test)]
mod tests;
mod tuning;
mod vehicle;

pub use asset_cache::AssetCache;
pub use crumple::{Dents, Folds, HoleMark};
pub use frame::{Frame, SolverReport, Totals};
pub use model::game_asset;
pub use outline::{Crossing, Outline};
pub use physics::Barrier;
pub use recording::{Keep, Recording, SceneRecording, first_break};
pub use scene::{PlacedAsset, check_placements};
pub use setup::{Setup, SetupError, Start};
pub use simulation::Simulation;
pub use standing::{falling_part, stand_of};

pub(crate) use crumple::{Readings, UNIT_STRENGTH};
pub(crate) use firing_range::{FiringRange, Volley};
pub(crate) use frame::VehicleTotals;
pub(crate) use standing::stand_of_bonds;
pub(crate) use tuning::IMPACT_END_SECONDS;
