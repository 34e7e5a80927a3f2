//! Saves and exports documents. Where a save needs a path or the user's consent, a dialog asks for it
//! and then sends the command again.

use std::path::PathBuf;

use blastlab_core::{
    diagnostic::FileError,
    disk::Transaction,
    formats::FileKind,
    material::{Library, RuleSet},
    project::{Permission, Project, is_for_the_engine},
};

use super::{
    command::{FileCommand, PathPurpose},
    dialogs::{LossesDialog, OverwriteDialog},
};
use crate::editor::{
    shell::{HandlerContext, Preferences},
    workspace::{SaveTarget, Unsaved},
};

pub(super) fn save(context: &mut HandlerContext<'_>) {
    let save_edits = FileCommand::SaveEdits { overwrite: Vec::new(), then: None };
    match context.workspace.never_saved() {
        Some(target) => context.send(PathPurpose::SaveAs { target, then: Some(save_edits.into()) }),
        None => context.send(save_edits),
    }
}

pub(super) fn save_edits(
    mut overwrite: Vec<PathBuf>,
    then: Option<Box<FileCommand>>,
    context: &mut HandlerContext<'_>,
) -> Result<(), FileError> {
    // A save on the way to something else does not insist on an import that has no edits.
    let import = if then.is_none() { context.workspace.unsaved_import() } else { None };
    let unsaved = context.workspace.save(&overwrite)?.or(import.map(Unsaved::NeedsAPath));

    match unsaved {
        Some(Unsaved::NeedsAPath(target)) => {
            let save_the_rest = FileCommand::SaveEdits { overwrite, then };
            context.send(PathPurpose::SaveAs { target, then: Some(save_the_rest.into()) });
        }
        Some(Unsaved::ChangedOnDisk(files)) => {
            overwrite.extend_from_slice(&files);
            let confirmed = FileCommand::SaveEdits { overwrite, then };
            context.open_dialog(OverwriteDialog { files, confirmed });
        }
        Some(Unsaved::WouldLose(losses)) => {
            let held_up = FileCommand::SaveEdits { overwrite, then };
            context.open_dialog(LossesDialog { losses, held_up });
        }
        None => match then {
            Some(then) => context.send(*then),
            None => context.status.clear_alert(),
        },
    }
    Ok(())
}

pub(super) fn save_as(
    target: SaveTarget,
    path: PathBuf,
    then: Option<Box<FileCommand>>,
    context: &mut HandlerContext<'_>,
    preferences: &mut Preferences,
) -> Result<(), FileError> {
    let workspace = &mut *context.workspace;
    let losses = workspace.unaccepted(match target {
        SaveTarget::Library => workspace.library.losses_at(&path),
        SaveTarget::Scenario => workspace.scenario.losses_at(&path),
        SaveTarget::Project => Vec::new(),
    });
    if !losses.is_empty() {
        context.open_dialog(LossesDialog {
            losses,
            held_up: FileCommand::SaveAs { target, path, then },
        });
        return Ok(());
    }

    workspace.save_as(target, &path)?;
    preferences.remember(&path);
    if let Some(then) = then {
        context.send(*then);
    }
    Ok(())
}

pub(super) fn export_library(
    path: PathBuf,
    context: &mut HandlerContext<'_>,
) -> Result<(), FileError> {
    let workspace = &*context.workspace;
    let losses = workspace.unaccepted(workspace.library.losses_at(&path));
    if !losses.is_empty() {
        context.open_dialog(LossesDialog { losses, held_up: FileCommand::ExportLibrary(path) });
        return Ok(());
    }

    let encoded = workspace.library.encode(&path)?;
    let mut guard = workspace.guard("convert", Permission::Dialog);
    guard.reserve_document(&encoded, Library::KIND)?;
    let mut transaction = Transaction::default();
    guard.put_document(&mut transaction, encoded)?;
    transaction.commit()?;
    context.status.tell_exported(&path);

    // Materials that were tuned under other rules may not carry their assets in the engine.
    if let Some(folder) = workspace.project.clone()
        && is_for_the_engine(&path)
        && workspace.configuration.content.rules != RuleSet::O3de
    {
        let library = workspace.library.content.clone();
        context.run_with_progress("Trying the scenarios under O3DE's rules", move |progress| {
            let falls = Project::open(&folder)?.falls_in_the_engine(&library, progress);
            Ok(FileCommand::ExportedToEngine { path, falls }.into())
        });
    }
    Ok(())
}
