//! Work that is done off the window's thread.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc::{Receiver, channel},
};

use blastlab_geometry::Progress;
use egui::Context;

/// The message of a panic in a job. The documents are not the job's, so they are unharmed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("Blastlab hit a fault of its own ({0}). Your documents are unharmed, and can be saved.")]
pub(super) struct Panic(String);

pub(super) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        Panic(text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned())
    })
}

/// Dropping it cancels the work.
pub(super) struct Job<T> {
    result: Receiver<Result<T, Panic>>,
    pub progress: Progress,
}

impl<T: Send + 'static> Job<T> {
    pub fn spawn(context: &Context, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let ((sender, result), progress) = (channel(), Progress::default());
        let (context, shared) = (context.clone(), progress.clone());
        std::thread::spawn(move || {
            if sender.send(guarded(|| work(&shared))).is_ok() {
                context.request_repaint();
            }
        });
        Self { result, progress }
    }

    /// Blocks until it has ended, whatever came of it.
    pub fn wait(self) {
        let _ = self.result.recv();
    }

    /// Takes the job out of `slot` if it has ended, and returns what came of it.
    pub fn finish(slot: &mut Option<Self>) -> Option<Result<T, Panic>> {
        let result = slot.as_ref()?.result.try_recv().ok()?;
        *slot = None;
        Some(result)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
