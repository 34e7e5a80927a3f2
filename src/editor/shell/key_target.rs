//! Decides whether Delete, F2, Ctrl+D and the arrow keys act on a material or on the scenario.

use super::command::Command;
use crate::editor::{
    author::{
        library::LibraryCommand,
        scenario::{ScenarioCommand, Selection},
    },
    workspace::Consent,
};

/// The list that the user was last busy with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum KeyTarget {
    Library,
    #[default]
    Scenario,
}

impl KeyTarget {
    pub fn follow(&mut self, command: &Command) {
        match command {
            Command::Library(command) if command.claims_keys() => *self = Self::Library,
            Command::Scenario(command) if command.claims_keys() => *self = Self::Scenario,
            _ => {}
        }
    }

    /// What the Delete key does.
    pub fn delete_command(self) -> Command {
        match self {
            Self::Library => LibraryCommand::Delete(Consent::Ask).into(),
            Self::Scenario => ScenarioCommand::RemoveSelected.into(),
        }
    }

    /// The table of shortcuts lists these keys for materials. This turns them to the selected force or
    /// expectation, if that was selected later.
    pub fn redirect(self, command: Command, selection: Option<Selection>) -> Command {
        if self == Self::Library || selection.is_none() {
            return command;
        }
        match command {
            Command::Library(LibraryCommand::Duplicate) => {
                ScenarioCommand::DuplicateSelected.into()
            }
            Command::Library(LibraryCommand::Rename) => ScenarioCommand::RenameSelected.into(),
            Command::Library(LibraryCommand::SelectBeside(step)) => {
                ScenarioCommand::SelectBeside(step).into()
            }
            _ => command,
        }
    }
}
