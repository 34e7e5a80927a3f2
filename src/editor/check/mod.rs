//! The Check workspace: batches with their baselines and reports, and a game's logs.

pub(super) mod compare;
pub(super) mod logs;
pub(super) mod tabs;
