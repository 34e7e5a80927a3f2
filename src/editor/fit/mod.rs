//! Fitting materials to the open asset: the offer, the prompt, presets and refits.

pub(super) mod command;
mod handler;
pub(super) mod offer;
pub(super) mod prompt;
pub(super) mod renewal;
