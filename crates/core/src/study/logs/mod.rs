//! A vehicle's damage as a game has logged it: one log, and many summed up.

mod folder;
mod log;

pub use folder::{LogFolder, LogSummary};
pub(crate) use log::LogSample;
pub use log::{DamageLog, LogImpact};
