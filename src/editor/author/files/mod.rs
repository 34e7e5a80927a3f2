//! Opening, saving and watching files, and bringing back unsaved edits. It asks first wherever work
//! would be lost.

mod command;
mod dialogs;
mod drafts;
mod geometry;
mod opening;
pub(crate) mod pasted;
mod path_dialog;
mod purpose;
pub(crate) mod recovery;
mod saving;
mod scenarios;
mod system_dialog;
mod watcher;
mod welcome;

use std::path::Path;

use blastlab_core::diagnostic::FileError;
use egui::{Context, ViewportCommand};

use self::{
    dialogs::FallsInEngineDialog,
    drafts::DraftsDialog,
    geometry::{GeometryReader, GeometryUse},
    path_dialog::PathDialog,
    recovery::Recovery,
    scenarios::NameDialog,
    watcher::Watcher,
};
use crate::editor::{
    shell::{Feature, HandlerContext, OpenScope, Preferences},
    workspace::{Consent, Incoming},
};

pub(crate) use self::{
    command::{FileCommand, Naming, PathPurpose},
    welcome::WelcomeDialog,
};

pub(crate) struct Files {
    watcher: Watcher,
    /// True if a file has changed and is still to be read again. That waits while a dialog is open.
    is_reload_due: bool,
    geometry: GeometryReader,
    /// `None` if no copy of unsaved edits can be kept.
    recovery: Option<Recovery>,
    may_close: bool,
}

impl Feature for Files {}

impl Files {
    pub fn new(window: &Context) -> Self {
        Self {
            watcher: Watcher::spawn(window.clone()),
            is_reload_due: false,
            geometry: GeometryReader::default(),
            recovery: None,
            may_close: false,
        }
    }

    /// True once closing the window would lose nothing that the user wants.
    pub fn may_close(&self) -> bool {
        self.may_close
    }

    /// The name of the mesh or asset that the user has asked for, while it is being read.
    pub fn awaited_file(&self) -> Option<String> {
        self.geometry.awaited_file()
    }

    /// Removes the draft, when the editor ends in good order.
    pub fn end_recovery(&mut self) {
        if let Some(recovery) = self.recovery.take() {
            recovery.end();
        }
    }

    pub fn handle(
        &mut self,
        command: FileCommand,
        context: &mut HandlerContext<'_>,
        preferences: &mut Preferences,
    ) -> Result<(), FileError> {
        match command {
            FileCommand::Start { drafts } => self.start(drafts.as_deref(), context),
            FileCommand::CatchUp => self.catch_up(context)?,
            FileCommand::ShowWelcome => context.open_dialog(WelcomeDialog::new()),
            FileCommand::AskForPath(purpose) => {
                let dialog = PathDialog::new(
                    context.window,
                    purpose,
                    context.workspace,
                    preferences.type_paths,
                );
                context.open_dialog(dialog);
            }
            FileCommand::SetTypePaths(type_paths) => preferences.type_paths = type_paths,
            FileCommand::Quit(consent) => self.quit(consent, context),

            FileCommand::Open(opening, consent) => {
                opening::open(opening, consent, &mut self.geometry, context, preferences)?;
            }
            FileCommand::NewProject(folder, start) => {
                opening::create_project(folder, start, context)?
            }
            FileCommand::ReplaceAsset(path) => {
                self.geometry.open(context.window, path, GeometryUse::Replacement)
            }
            FileCommand::AddObject(path) => {
                self.geometry.open(context.window, path, GeometryUse::NewObject)
            }
            FileCommand::CancelReading => {
                context.status.tell_cancelled("Preparing the asset");
                self.geometry.cancel();
            }
            FileCommand::Reload(given_up) => opening::reload_changed(&given_up, context),

            FileCommand::Save => saving::save(context),
            FileCommand::SaveEdits { overwrite, then } => {
                saving::save_edits(overwrite, then, context)?
            }
            FileCommand::SaveAs { target, path, then } => {
                saving::save_as(target, path, then, context, preferences)?
            }
            FileCommand::AcceptLosses(losses, held_up) => {
                context.workspace.accept_losses(losses);
                context.send(*held_up);
            }
            FileCommand::ExportLibrary(path) => saving::export_library(path, context)?,
            FileCommand::ExportedToEngine { path, falls } => {
                context.status.tell_exported(&path);
                if !falls.is_empty() {
                    context.open_dialog(FallsInEngineDialog { falls });
                }
            }

            FileCommand::AskForScenarioName(naming) => {
                context.open_dialog(NameDialog::new(naming, context.workspace));
            }
            FileCommand::NameScenario(naming, name, consent) => {
                scenarios::name(naming, &name, consent, &mut self.geometry, context)?;
            }
            FileCommand::DeleteScenario(consent) => scenarios::delete(consent, context)?,

            FileCommand::OfferDrafts => {
                if !self.offer_drafts(context) {
                    context.status.tell("There are no unsaved edits to bring back");
                }
            }
            FileCommand::RestoreDraft(file, consent) => {
                self.restore_draft(&file, consent, context)?
            }
            FileCommand::DiscardDraft(file) => {
                recovery::discard(&file);
                self.offer_drafts(context);
            }
        }
        Ok(())
    }

    fn start(&mut self, drafts: Option<&Path>, context: &mut HandlerContext<'_>) {
        opening::announce(OpenScope::Project, context);
        match drafts.map(Recovery::start) {
            Some(Ok(recovery)) => self.recovery = Some(recovery),
            Some(Err(error)) => warn_of_no_draft(&error, context),
            None => {}
        }
        self.offer_drafts(context);
    }

    fn catch_up(&mut self, context: &mut HandlerContext<'_>) -> Result<(), FileError> {
        let files_changed = self.watcher.watch(context.workspace.files());
        self.is_reload_due |= files_changed;
        if self.is_reload_due && !context.has_dialog() {
            self.is_reload_due = false;
            opening::reload_changed(&[], context);
        }
        self.geometry.refresh(files_changed, context);

        if let Some(recovery) = &mut self.recovery
            && let Err(error) = recovery.update(context.window, context.workspace)
        {
            warn_of_no_draft(&error, context);
        }

        // Opening may ask about unsaved edits, so it waits for any other question.
        if !context.has_dialog() {
            self.geometry.finish_opening(context)?;
        }
        Ok(())
    }

    fn quit(&mut self, consent: Consent, context: &mut HandlerContext<'_>) {
        if opening::may_discard(None, consent, FileCommand::Quit(Consent::Given), context) {
            self.may_close = true;
            context.window.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    /// Returns whether there are any drafts to offer.
    fn offer_drafts(&self, context: &mut HandlerContext<'_>) -> bool {
        let drafts = self.recovery.as_ref().map(Recovery::abandoned_drafts).unwrap_or_default();
        if drafts.is_empty() {
            return false;
        }
        context.open_dialog(DraftsDialog { drafts });
        true
    }

    fn restore_draft(
        &mut self,
        file: &Path,
        consent: Consent,
        context: &mut HandlerContext<'_>,
    ) -> Result<(), FileError> {
        let confirmed = FileCommand::RestoreDraft(file.to_owned(), Consent::Given);
        if !opening::may_discard(None, consent, confirmed, context) {
            return Ok(());
        }
        let Some(recovery) = &mut self.recovery else { return Ok(()) };
        let restored = recovery.take_over(file)?;
        if !recovery.abandoned_drafts().is_empty() {
            context.status.tell("More unsaved edits wait under File > Bring back unsaved edits");
        }
        opening::accept(Incoming::Project(Box::new(restored)), &mut self.geometry, context);
        Ok(())
    }
}

fn warn_of_no_draft(cause: &dyn std::fmt::Display, context: &mut HandlerContext<'_>) {
    context
        .status
        .raise_alert(format!("No copy of your edits can be kept, so save often. {cause}"));
}
