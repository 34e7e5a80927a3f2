//! What commands print, and how they end.

use std::{
    fmt::Display,
    io::{self, Write},
    sync::mpsc::{RecvTimeoutError, channel},
    time::Duration,
};

use blastlab_core::diagnostic::Diagnostic;
use blastlab_geometry::Progress;
use indicatif::ProgressBar;

/// The exit status, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    #[default]
    Fine = 0,
    Failed = 1,
    Unusable = 2,
}

/// Why a command could not do its work.
pub(super) type Failure = Box<dyn std::error::Error>;

/// Prints a result. A reader that has stopped listening, as `head` does, is no failure.
pub(super) fn print(result: &impl Display) -> Result<(), Failure> {
    match writeln!(io::stdout().lock(), "{result:#}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("The result cannot be written: {error}").into())
        }
        _ => Ok(()),
    }
}

/// Prints a diagnostic to standard error. If that fails, there is nowhere left to say so.
pub(super) fn tell(diagnostic: Diagnostic) {
    let _ = writeln!(io::stderr().lock(), "{diagnostic}");
}

/// Does `work`, and shows on a terminal how far it has come.
pub(super) fn with_progress<T>(work: impl FnOnce(&Progress) -> T) -> T {
    const STEPS: f32 = 100.0;
    let (progress, bar) = (Progress::default(), ProgressBar::new(STEPS as u64));
    let (done, waiting) = channel::<()>();
    std::thread::scope(|scope| {
        let progress = &progress;
        scope.spawn(move || {
            while waiting.recv_timeout(Duration::from_millis(150)) == Err(RecvTimeoutError::Timeout)
            {
                bar.set_position((progress.share() * STEPS) as u64);
            }
            bar.finish_and_clear();
        });
        // Dropped when the work ends, however it does.
        let _done = done;
        work(progress)
    })
}
