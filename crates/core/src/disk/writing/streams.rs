//! Outputs that are not files of their own: a terminal, a pipe, or a file that the shell has opened.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use same_file::Handle;

use crate::diagnostic::FileError;

pub(crate) fn is_stream(path: &Path) -> bool {
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
        .iter()
        .any(|it| path.starts_with(it));
    is_descriptor
        || fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir())
        || is_stdout(path)
}

fn is_stdout(path: &Path) -> bool {
    path.is_file()
        && Handle::stdout().is_ok_and(|it| Handle::from_path(path).is_ok_and(|own| own == it))
}

/// Writes `bytes` after what the stream holds already.
pub(super) fn append(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let written = if is_stdout(path) {
        // Opened anew it would have a place of its own, and what is printed next would overwrite it.
        io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
    } else {
        fs::File::options().append(true).open(path).and_then(|mut it| it.write_all(bytes))
    };
    written.map_err(|error| FileError::io(path, "Cannot be written", &error))
}
