//! A vehicle's damage as a game has logged it: one log, and many summed up.

mod folder;
mod log;

pub(crate) use self::{
    folder::{LogFolder, LogSummary},
    log::{DamageLog, LogImpact, Sample},
};
