//! Why a picture or a clip could not be made.

use std::{error::Error, io, num::TryFromIntError, path::PathBuf, process::ExitStatus};

use blastlab_core::diagnostic::FileError;

#[derive(Debug, thiserror::Error)]
pub(super) enum FilmError {
    #[error("It was cancelled")]
    Cancelled,
    #[error("there are no frames")]
    NoFrames,
    #[error("{0}")]
    Caption(Box<dyn Error>),
    #[error("ffmpeg has no pipes")]
    FfmpegWithoutPipes,
    #[error("ffmpeg failed ({status}).{}", after_a_space(log))]
    FfmpegFailed { status: ExitStatus, log: String },
    #[error("ffmpeg left a broken clip; is there room in {}?{}", folder.display(), after_a_space(log))]
    BrokenClip { folder: PathBuf, log: String },
    /// A side of the image does not fit the 16 bits that a GIF has for it.
    #[error(transparent)]
    TooLargeForGif(#[from] TryFromIntError),
    #[error(transparent)]
    Gif(#[from] gif::EncodingError),
    #[error(transparent)]
    Png(#[from] png::EncodingError),
    #[error(transparent)]
    Io(#[from] io::Error),
    /// An error that names its own file.
    #[error(transparent)]
    File(#[from] FileError),
}

fn after_a_space(log: &str) -> String {
    if log.is_empty() { String::new() } else { format!(" {log}") }
}
