//! Progress reports and cancellation for long work.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
};

/// How far some long work has come, and whether it is cancelled. Clones share both.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// The bits of an `f32` from 0 to 1. Such bits sort as the numbers do, so `fetch_max` works.
    share: Arc<AtomicU32>,
    cancelled: Arc<AtomicBool>,
}

impl Progress {
    /// A handle for a subtask. It is cancelled with this one, but its progress is not reported.
    pub fn silent(&self) -> Self {
        Self { share: Arc::default(), cancelled: self.cancelled.clone() }
    }

    /// The share of the work that is done, from 0 to 1.
    pub fn share(&self) -> f32 {
        f32::from_bits(self.share.load(Relaxed))
    }

    /// Reports that `share` is done. The share never falls, so threads can report in any order.
    pub fn reach(&self, share: f64) {
        self.share.fetch_max((share as f32).clamp(0.0, 1.0).abs().to_bits(), Relaxed);
    }

    /// A counter for `count` equal steps, which together make up `share` of the work that is left.
    pub fn steps(&self, count: usize, share: f64) -> ProgressSteps<'_> {
        let start = f64::from(self.share());
        let share_per_step = (1.0 - start) * share / count as f64;
        ProgressSteps { progress: self, start, share_per_step, taken: AtomicU32::new(0) }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}

/// Counts equal steps of work towards a [`Progress`].
pub struct ProgressSteps<'a> {
    progress: &'a Progress,
    start: f64,
    share_per_step: f64,
    taken: AtomicU32,
}

impl ProgressSteps<'_> {
    pub fn take_one(&self) {
        let taken = self.taken.fetch_add(1, Relaxed) + 1;
        self.progress.reach(self.start + self.share_per_step * f64::from(taken));
    }
}
