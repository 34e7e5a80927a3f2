//! Carries out the commands that touch files, asking first where work would be lost.

use egui::{Context, ViewportCommand};

use super::{
    app::Editor,
    command::{Consent, FileCommand},
    dialogs::{PathPrompt, PathPurpose, Prompt},
    playback::Playback,
    workspace::{Incoming, Opening, SaveTarget},
};
use crate::formats::{FileError, ProjectFolder, Samples};

impl Editor {
    pub(super) fn execute_file(&mut self, context: &Context, command: FileCommand) {
        if let Err(error) = self.try_file(context, command) {
            self.prompt = Some(Prompt::Error(error));
        }
    }

    fn try_file(&mut self, context: &Context, command: FileCommand) -> Result<(), FileError> {
        match command {
            FileCommand::Open(opening, consent) => {
                let incoming = self.workspace.read(&opening)?;
                let confirmed = FileCommand::Open(opening.clone(), Consent::Given);
                if self.may_discard(Some(&incoming), consent, confirmed) {
                    self.accept(incoming);
                    if let Opening::Path(path) | Opening::ProjectLibrary(path) = &opening {
                        self.preferences.remember(path);
                    }
                }
            }
            FileCommand::NewProject(folder) => {
                Samples::write_project(&ProjectFolder::at(&folder), &[])?;
                self.try_file(context, FileCommand::Open(Opening::Path(folder), Consent::Ask))?;
            }
            FileCommand::Quit(consent) => {
                if self.may_discard(None, consent, FileCommand::Quit(Consent::Given)) {
                    self.may_close = true;
                    context.send_viewport_cmd(ViewportCommand::Close);
                }
            }
            FileCommand::Save { then } => {
                // With nothing edited, Save can only mean a library that has no file yet.
                let unfiled = then.is_none()
                    && !self.workspace.has_edits()
                    && self.workspace.library.path.is_none();
                match (self.workspace.save()?.or(unfiled.then_some(SaveTarget::Library)), then) {
                    (Some(target), then) => {
                        let then = Some(Box::new(FileCommand::Save { then }));
                        self.ask_for_path(context, PathPurpose::SaveAs { target, then });
                    }
                    (None, Some(then)) => self.try_file(context, *then)?,
                    (None, None) => {}
                }
            }
            FileCommand::SaveAs { target, path, then } => {
                self.workspace.save_as(target, &path)?;
                self.preferences.remember(&path);
                if let Some(then) = then {
                    self.try_file(context, *then)?;
                }
            }
            FileCommand::AskForPath(purpose) => self.ask_for_path(context, purpose),
            FileCommand::SetTypePaths(typed) => self.preferences.type_paths = typed,
        }
        Ok(())
    }

    /// Whether to go on now. If not, the user has been asked, and a yes sends `confirmed`.
    fn may_discard(
        &mut self,
        incoming: Option<&Incoming>,
        consent: Consent,
        confirmed: FileCommand,
    ) -> bool {
        let documents = self.workspace.at_stake(incoming);
        let go_on = consent == Consent::Given || documents.is_empty();
        if !go_on {
            self.prompt = Some(Prompt::Unsaved { documents, confirmed });
        }
        go_on
    }

    fn accept(&mut self, incoming: Incoming) {
        let new_project = matches!(incoming, Incoming::Project(_));
        let new_scenario = new_project || matches!(incoming, Incoming::Scenario(_));
        self.workspace.accept(incoming);
        self.show_afresh(new_project, new_scenario);
    }

    /// Points the view at documents that have just been opened.
    pub(super) fn show_afresh(&mut self, new_project: bool, new_scenario: bool) {
        let (workspace, view) = (&mut self.workspace, &mut self.view);
        let part = workspace.scenario.content.family.parts.first();
        view.material =
            part.and_then(|it| it.material.position_in(&workspace.library.content)).unwrap_or(0);
        view.filter.clear();
        view.reveal_material = true;
        if new_scenario {
            (view.selection, view.framed) = (None, false);
            view.playback = Playback::default();
        }
        if new_project && let Some(error) = workspace.library_error.take() {
            self.prompt = Some(Prompt::MissingLibrary(error));
        }
    }

    fn ask_for_path(&mut self, context: &Context, purpose: PathPurpose) {
        let prompt =
            PathPrompt::new(context, purpose, &self.workspace, self.preferences.type_paths);
        self.prompt = Some(Prompt::Path(prompt));
    }
}
