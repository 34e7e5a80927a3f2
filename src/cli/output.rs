//! What commands print, and how they end.

use std::{
    error::Error,
    io::{self, Write},
    path::Path,
    sync::mpsc::{RecvTimeoutError, channel},
    time::Duration,
};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    document::Flaw,
    report::{ReportError, json::to_json},
    sim::SetupError,
};
use blastlab_geometry::Progress;
use indicatif::ProgressBar;
use serde::Serialize;

/// The program's exit status, from the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ExitStatus {
    #[default]
    Fine = 0,
    /// A check or an expectation failed.
    Failed = 1,
    /// The input cannot be used.
    Unusable = 2,
}

impl ExitStatus {
    pub fn of_check(passed: bool) -> Self {
        if passed { Self::Fine } else { Self::Failed }
    }
}

/// Why a command could not do its work. The program prints it, and ends with [`ExitStatus::Unusable`].
#[derive(Debug, thiserror::Error)]
pub(super) enum CommandError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Flaw(#[from] Flaw),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Report(#[from] ReportError),
    /// The flags do not go together, or do not suit the input.
    #[error("{0}")]
    Usage(&'static str),
    #[error("The result cannot be written: {0}")]
    Stdout(io::Error),
    /// An error that no command treats specially, such as one of the graphics.
    #[error(transparent)]
    Other(Box<dyn Error>),
}

impl CommandError {
    pub fn other(error: impl Into<Box<dyn Error>>) -> Self {
        Self::Other(error.into())
    }
}

/// Prints a result to standard output. A reader that has stopped listening, as `head` does, is no error.
pub(super) fn print(text: &str) -> Result<(), CommandError> {
    match writeln!(io::stdout().lock(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(CommandError::Stdout(error)),
        _ => Ok(()),
    }
}

pub(super) fn print_json(output: &impl Serialize) -> Result<(), CommandError> {
    print(&format!("{:#}", to_json(output)))
}

/// Prints a diagnostic to standard error. If that fails, there is nowhere left to say so.
pub(super) fn tell(diagnostic: Diagnostic) {
    let _ = writeln!(io::stderr().lock(), "{diagnostic}");
}

/// Prints each of the `remarks` as a warning about the file at `path`.
pub(super) fn warn_about(path: &Path, remarks: impl IntoIterator<Item = impl Into<String>>) {
    for remark in remarks {
        tell(Diagnostic::warning(FileError::new(path, remark)));
    }
}

/// Does `work`, with a progress bar if standard error is a terminal.
pub(super) fn with_progress<T>(work: impl FnOnce(&Progress) -> T) -> T {
    const BAR_STEPS: f32 = 100.0;
    const REDRAW_INTERVAL: Duration = Duration::from_millis(150);

    let progress = &Progress::default();
    let bar = ProgressBar::new(BAR_STEPS as u64);
    let (sender, receiver) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while receiver.recv_timeout(REDRAW_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                bar.set_position((progress.share() * BAR_STEPS) as u64);
            }
            bar.finish_and_clear();
        });
        // Dropping the sender ends the bar's thread, also if the work panics.
        let _sender = sender;
        work(progress)
    })
}
