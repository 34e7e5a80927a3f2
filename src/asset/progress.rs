use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
};

/// Shared by long work and whoever waits for it: how far it has come, and whether to give up.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    /// The bits of an `f32` from 0 to 1, which sort as the numbers do.
    share: AtomicU32,
    cancelled: AtomicBool,
}

impl Progress {
    pub fn share(&self) -> f32 {
        f32::from_bits(self.0.share.load(Relaxed))
    }

    /// It never goes back, so threads can report in any order.
    pub fn reach(&self, share: f64) {
        self.0.share.fetch_max((share as f32).clamp(0.0, 1.0).abs().to_bits(), Relaxed);
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed)
    }
}
