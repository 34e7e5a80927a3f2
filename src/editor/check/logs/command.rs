//! What can be asked of the [`LogsPage`](super::LogsPage).

use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LogCommand {
    /// Sums up a folder of logs, or plays one log.
    Open(PathBuf),
    /// Opens a second folder beside the first.
    CompareWith(PathBuf),
    /// Closes the folder at this position among the open ones.
    CloseFolder(usize),
    /// Gives up on what is being read.
    Cancel,
}
