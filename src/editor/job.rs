//! Work that is done off the window's thread.

use std::{
    error::Error,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc::{Receiver, channel},
};

use blastlab_geometry::Progress;
use egui::Context;

/// Why some work failed. The window only shows such errors, so their kinds need not be told apart.
pub(super) type JobError = Box<dyn Error + Send + Sync>;

/// The message of a panic in a job. A job works on copies, so the documents are unharmed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("Blastlab hit a fault of its own ({0}). Your documents are unharmed, and can be saved.")]
pub(super) struct Panic(String);

pub(super) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let literal = payload.downcast_ref::<&str>().copied();
        Panic(formatted.or(literal).unwrap_or("no message").to_owned())
    })
}

/// Work on a thread of its own, which wakes the window when it ends. Dropping the job cancels the work.
pub(super) struct Job<T> {
    result: Receiver<Result<T, Panic>>,
    progress: Progress,
}

impl<T: Send + 'static> Job<T> {
    pub fn spawn(window: &Context, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let (sender, result) = channel();
        let progress = Progress::default();
        let shared_progress = progress.clone();
        let window = window.clone();
        std::thread::spawn(move || {
            if sender.send(catch_panic(|| work(&shared_progress))).is_ok() {
                window.request_repaint();
            }
        });
        Self { result, progress }
    }

    /// The share of the work that is done, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.progress.share()
    }

    /// Blocks until the work has ended, and discards its result.
    pub fn wait(self) {
        let _ = self.result.recv();
    }

    /// Takes the job out of `slot` if it has ended, and returns its result.
    pub fn finish(slot: &mut Option<Self>) -> Option<Result<T, Panic>> {
        let result = slot.as_ref()?.result.try_recv().ok()?;
        *slot = None;
        Some(result)
    }
}

impl<T: Send + 'static> Job<Result<T, JobError>> {
    /// Like [`Self::finish`], for work that can fail. A panic counts as one more failure.
    pub fn finish_fallible(slot: &mut Option<Self>) -> Option<Result<T, JobError>> {
        Some(Self::finish(slot)?.unwrap_or_else(|panic| Err(panic.into())))
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
