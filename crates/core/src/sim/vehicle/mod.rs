//! What a run adds for a vehicle: the rig that crashes it, and the count of its damage by section.

mod damage_cap;
mod rig;
mod tally;

pub(super) use self::{
    damage_cap::capped_sections,
    rig::{CrashRig, VehicleState, chunk_corners_within},
    tally::SectionTally,
};
