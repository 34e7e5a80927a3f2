use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
};

/// Shared by long work and whoever waits for it: how far it has come, and whether to give up.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// The bits of an `f32` from 0 to 1, which sort as the numbers do.
    share: Arc<AtomicU32>,
    cancelled: Arc<AtomicBool>,
}

impl Progress {
    /// For a step of the work, which is cancelled with it but does not count towards its share.
    pub fn silent(&self) -> Self {
        Self { share: Arc::default(), cancelled: self.cancelled.clone() }
    }

    pub fn share(&self) -> f32 {
        f32::from_bits(self.share.load(Relaxed))
    }

    /// It never goes back, so threads can report in any order.
    pub fn reach(&self, share: f64) {
        self.share.fetch_max((share as f32).clamp(0.0, 1.0).abs().to_bits(), Relaxed);
    }

    /// For work of `count` equal steps, which make up `share` of what is left.
    pub fn steps(&self, count: usize, share: f64) -> Steps<'_> {
        let start = f64::from(self.share());
        Steps { progress: self, start, each: (1.0 - start) * share / count as f64, taken: 0.into() }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}

pub struct Steps<'a> {
    progress: &'a Progress,
    start: f64,
    each: f64,
    taken: AtomicU32,
}

impl Steps<'_> {
    pub fn take_one(&self) {
        self.progress
            .reach(self.start + self.each * f64::from(self.taken.fetch_add(1, Relaxed) + 1));
    }
}
