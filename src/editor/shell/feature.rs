//! What the shell tells every feature.

use crate::editor::workspace::Workspace;

/// How much has just been opened. Each scope replaces more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OpenScope {
    Library,
    /// A scenario, or a snapshot that is shown in place of its run.
    Scenario,
    /// All of the documents.
    Project,
}

impl OpenScope {
    pub fn includes_scenario(self) -> bool {
        self != Self::Library
    }
}

/// A part of the editor that owns some state. Its `handle` and `ui` methods are not in this trait, as
/// each feature takes its own commands and its own view of the others.
pub(crate) trait Feature {
    /// Drops the state that was about the former documents.
    fn on_open(&mut self, _scope: OpenScope, _workspace: &Workspace) {}

    /// Called after each command, as an undo or a reload can remove what a feature points at.
    fn keep_valid(&mut self, _workspace: &Workspace) {}
}
