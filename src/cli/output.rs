//! What commands print, and how they end.

use std::{
    fmt::Display,
    io::{self, Write},
};

/// The exit status, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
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

/// Prints a message to standard error. If that fails, there is nowhere left to say so.
pub(super) fn complain(severity: &str, message: &impl Display) {
    let _ = writeln!(io::stderr().lock(), "{severity}: {message}");
}

/// As in "1 material" and "8 materials".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
