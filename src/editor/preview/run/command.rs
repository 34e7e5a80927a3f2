//! What can be asked of the preview's run.

use crate::editor::job::Panic;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PreviewCommand {
    /// Stops the run until the documents change or it is asked for again.
    Cancel,
    RunAgain,
    /// Reports that reading the scenario's asset has panicked, so that no run can start.
    ReadingPanicked(Panic),
}
