//! What a run adds for a vehicle: the rig that crashes it, the count of its damage by section, and
//! the judgement of what it has lost.

mod components;
mod damage_cap;
mod losses;
mod rig;
mod tally;

pub use self::{components::Component, losses::Losses};
pub(super) use self::{
    damage_cap::capped_sections,
    losses::LossGauge,
    rig::{CrashRig, VehicleState, chunk_corners_within},
    tally::SectionTally,
};
