use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LogCommand {
    /// A folder to sum up, or a file to play.
    Open(PathBuf),
    /// A second folder, beside the first.
    CompareWith(PathBuf),
    /// By its position among the open ones.
    CloseFolder(usize),
    Cancel,
}
