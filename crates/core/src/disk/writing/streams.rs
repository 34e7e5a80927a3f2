//! Outputs that are not files of their own: a terminal, a pipe, or a file that the shell has opened.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use same_file::Handle;

use crate::diagnostic::FileError;

pub(crate) fn is_stream(path: &Path) -> bool {
    const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    DESCRIPTORS.iter().any(|prefix| path.starts_with(prefix))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
        || is_stdout(path)
}

/// Whether the standard output has been redirected to the file at `path`.
fn is_stdout(path: &Path) -> bool {
    path.is_file()
        && Handle::stdout()
            .is_ok_and(|stdout| Handle::from_path(path).is_ok_and(|file| file == stdout))
}

/// Writes `bytes` after what the stream holds already.
pub(super) fn append(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let written = if is_stdout(path) {
        // A second handle would have its own position, and what is printed next would overwrite
        // this.
        io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
    } else {
        fs::File::options().append(true).open(path).and_then(|mut stream| stream.write_all(bytes))
    };
    written.map_err(|error| FileError::io(path, "Cannot be written", &error))
}
