//! What all commands that write files have in common: `--replace`, owners and the commit.

use std::{path::Path, sync::Once};

use blastlab_core::{
    diagnostic::FileError,
    disk::{OutputOwner, ProjectFolder, Transaction, wait_for_commits},
    project::Permission,
};

/// The shell's status for a program that was interrupted.
const INTERRUPTED: i32 = 130;

#[derive(Clone, Copy, clap::Args)]
pub(super) struct ReplaceFlag {
    /// Replace files that are not this command's own earlier output, or that have been changed since
    #[arg(long)]
    replace: bool,
}

impl ReplaceFlag {
    pub fn permission(self) -> Permission {
        Permission::Command { replace: self.replace }
    }
}

/// The owner of what `command` makes of a scenario, so that the output of another scenario cannot replace it.
pub(super) fn owner_by_scenario(command: &str, scenario: &Path) -> OutputOwner {
    OutputOwner::new(command, &ProjectFolder::scenario_name(scenario))
}

/// The owner of what `command` makes of a library or another document, by the name of its file.
pub(super) fn owner_by_file(command: &str, source: &Path) -> OutputOwner {
    OutputOwner::new(command, &source.file_name().unwrap_or_default().to_string_lossy())
}

/// Commits, and holds off Ctrl+C and SIGTERM meanwhile. Before the first commit those signals end the
/// program at once, as nothing is on the disk yet.
pub(super) fn commit(transaction: Transaction) -> Result<(), FileError> {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // Without the handler a signal is like a kill, from which the journal recovers too.
        let _ = ctrlc::set_handler(|| {
            let _no_more_commits = wait_for_commits();
            std::process::exit(INTERRUPTED);
        });
    });
    transaction.commit()
}
