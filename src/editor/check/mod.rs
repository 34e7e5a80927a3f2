//! The features that judge many runs at once: batches with their baselines, and a game's logs.

pub(super) mod compare;
pub(super) mod logs;
