//! The features that look for material values: the weapons, the table of hits, the goals and their solver.

pub(super) mod balance;
pub(super) mod fit;
pub(super) mod goal_source;
pub(super) mod solve;
pub(super) mod weapons;
