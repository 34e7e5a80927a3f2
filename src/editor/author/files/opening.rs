//! Replaces the open documents: with what the user opens, or with what has changed on disk.

use std::path::{Path, PathBuf};

use blastlab_core::{
    diagnostic::FileError,
    disk::ProjectFolder,
    document::Link,
    material::RuleSet,
    project::{
        Permission, ProjectTemplate, Samples, is_geometry, is_log_folder, is_series, is_table,
    },
};

use super::{
    command::FileCommand,
    dialogs::{ChangedWhileEditingDialog, MissingLibraryDialog, UnsavedDialog},
    geometry::{GeometryReader, GeometryUse},
};
use crate::editor::{
    author::library::LibraryCommand,
    check::logs::LogCommand,
    shell::{Command, HandlerContext, OpenScope, Preferences},
    workspace::{Consent, Incoming, Opening, ReloadReport, Workspace},
};

pub(super) fn open(
    opening: Opening,
    consent: Consent,
    geometry: &mut GeometryReader,
    context: &mut HandlerContext<'_>,
    preferences: &mut Preferences,
) -> Result<(), FileError> {
    match opening {
        Opening::Path(path) if is_geometry(&path) => {
            geometry.open(context.window, path, GeometryUse::NewScenario)
        }
        Opening::Path(path) if is_series(&path) || is_log_folder(&path) => {
            context.send(LogCommand::Open(path))
        }
        Opening::Path(path) if is_table(&path) => context.send(LibraryCommand::ImportTable(path)),
        opening => {
            let incoming = context.workspace.read(&opening)?;
            let confirmed = FileCommand::Open(opening.clone(), Consent::Given);
            if may_discard(Some(&incoming), consent, confirmed, context) {
                if let Some(path) = path_for_recent_list(&opening, context.workspace) {
                    preferences.remember(path);
                }
                accept(incoming, geometry, context);
            }
        }
    }
    Ok(())
}

fn path_for_recent_list<'a>(opening: &'a Opening, workspace: &Workspace) -> Option<&'a Path> {
    // The project's own scenarios are a click away, and would crowd out the rest.
    if workspace.scenarios().iter().any(|entry| entry.opening == *opening) {
        return None;
    }
    match opening {
        Opening::Path(path)
        | Opening::ProjectLibrary(path)
        | Opening::Geometry(Link { path, .. }) => Some(path),
        _ => None,
    }
}

pub(super) fn create_project(
    folder: PathBuf,
    start: ProjectTemplate,
    context: &mut HandlerContext<'_>,
) -> Result<(), FileError> {
    let project = ProjectFolder::at(&folder);
    let files = Samples::project_files(&project, start, RuleSet::default())?;
    project.create(files, Permission::Unasked)?.commit()?;
    context.send(Opening::Path(folder));
    Ok(())
}

/// Whether the documents that `incoming` replaces may be closed now; with `None`, all of them. If not,
/// the user has been asked, and a yes sends `confirmed`.
pub(super) fn may_discard(
    incoming: Option<&Incoming>,
    consent: Consent,
    confirmed: FileCommand,
    context: &mut HandlerContext<'_>,
) -> bool {
    let edits = context.workspace.edits_at_stake(incoming);
    if consent == Consent::Given || edits.closing.is_empty() {
        return true;
    }
    context.open_dialog(UnsavedDialog { edits, confirmed });
    false
}

pub(super) fn accept(
    incoming: Incoming,
    geometry: &mut GeometryReader,
    context: &mut HandlerContext<'_>,
) {
    let scope = match incoming {
        Incoming::Project(_) => OpenScope::Project,
        Incoming::Scenario(_) | Incoming::Snapshot(_) => OpenScope::Scenario,
        Incoming::Library(_) | Incoming::ProjectLibrary(_) => OpenScope::Library,
    };
    if matches!(incoming, Incoming::Project(_) | Incoming::Scenario(_)) {
        geometry.cancel_replacement();
    }
    context.workspace.accept(incoming);
    announce(scope, context);
}

/// Tells the features that documents have been opened, and asks for a project's library if it is missing.
pub(super) fn announce(scope: OpenScope, context: &mut HandlerContext<'_>) {
    context.send(Command::Opened(scope));
    if scope == OpenScope::Project
        && let Some(error) = context.workspace.library_error.clone()
    {
        context.open_dialog(MissingLibraryDialog { error });
    }
}

/// Reads again each document that someone else has changed. One with edits of its own is asked
/// about, unless its file is `given_up`.
pub(super) fn reload_changed(given_up: &[PathBuf], context: &mut HandlerContext<'_>) {
    let ReloadReport { reloaded, gone, in_conflict, errors } =
        context.workspace.reload_changed(given_up);

    let status = &mut *context.status;
    if !reloaded.is_empty() {
        status.clear_alert();
        status.tell(format!("Reloaded {}, as changed on disk", reloaded.join(" and ")));
    }
    if !gone.is_empty() {
        status.raise_alert(format!(
            "The file of {} is gone; Save writes it again",
            gone.join(" and ")
        ));
    } else if let Some(error) = errors.first() {
        status.raise_alert(format!("Changed on disk, but not reloaded: {error}"));
    }

    if !in_conflict.is_empty() {
        context.open_dialog(ChangedWhileEditingDialog { files: in_conflict });
    }
}
