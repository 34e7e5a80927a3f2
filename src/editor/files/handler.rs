//! Carries out the commands that touch files, asking first where work would be lost.

use std::path::{Path, PathBuf};

use blastlab_core::{
    diagnostic::FileError,
    disk::{Permission, ProjectFolder, Transaction},
    document::Link,
    formats::{FileKind, Table, is_series, read_rows, rows_in},
    material::{Field, Library, Merge, Property, RuleSet},
    project::{Project, Samples, is_for_the_engine, is_geometry, is_table},
};
use egui::{Context, ViewportCommand};

use super::{
    command::{FileCommand, PathPurpose},
    geometry::Use,
    path::PathPrompt,
    recovery::{self, Recovery},
};
use crate::editor::{
    Consent, Editor, LogCommand, Opening, Prompt, SaveTarget, Waiting,
    workspace::{Incoming, Reloaded, Unsaved},
};

impl Editor {
    pub fn execute_file(&mut self, context: &Context, command: FileCommand) {
        if let Err(error) = self.try_file(context, command) {
            self.prompt = Some(Prompt::Error(error));
        }
    }

    pub(super) fn try_file(
        &mut self,
        context: &Context,
        command: FileCommand,
    ) -> Result<(), FileError> {
        match command {
            FileCommand::Open(Opening::Path(path), _) if is_geometry(&path) => {
                self.geometry.open(context, path, Use::NewScenario);
            }
            FileCommand::Open(Opening::Path(path), _) if is_series(&path) => {
                self.execute_log(context, LogCommand::Open(path));
            }
            FileCommand::Open(Opening::Path(path), _) if is_table(&path) => {
                self.offer_import(&path, read_rows(&path)?)?
            }
            FileCommand::Paste(text) => {
                let (source, values) = (
                    "The pasted text".as_ref(),
                    Property::ALL.iter().map(|&it| Field::Property(it)),
                );
                let columns: Vec<Field> = std::iter::once(Field::Name).chain(values).collect();
                self.offer_import(source, rows_in(source, &text, Some(&columns))?)?;
            }
            FileCommand::Reload(files) => self.reload_changed(&files),
            FileCommand::OfferDrafts => {
                self.prompt = self.recovery.as_ref().and_then(Recovery::offer).map(Prompt::Recover);
                if self.prompt.is_none() {
                    self.view.status.tell("There are no unsaved edits to bring back".to_owned());
                }
            }
            FileCommand::Restore(draft, consent) => {
                if self.may_discard(
                    None,
                    consent,
                    FileCommand::Restore(draft.clone(), Consent::Given),
                ) {
                    self.restore(&draft)?;
                }
            }
            FileCommand::Discard(draft) => {
                recovery::discard(&draft);
                self.prompt = self.recovery.as_ref().and_then(Recovery::offer).map(Prompt::Recover);
            }
            FileCommand::ReplaceAsset(path) => self.geometry.open(context, path, Use::Replacement),
            FileCommand::Open(opening, consent) => {
                let incoming = self.workspace.read(&opening)?;
                let confirmed = FileCommand::Open(opening.clone(), Consent::Given);
                if self.may_discard(Some(&incoming), consent, confirmed) {
                    // The project's own scenarios are a click away, and would crowd out the rest.
                    let is_listed =
                        self.workspace.scenarios().iter().any(|entry| entry.opening == opening);
                    self.accept(incoming);
                    if let (
                        Opening::Path(path)
                        | Opening::ProjectLibrary(path)
                        | Opening::Geometry(Link { path, .. }),
                        false,
                    ) = (&opening, is_listed)
                    {
                        self.preferences.remember(path);
                    }
                }
            }
            FileCommand::Scenario(change, consent) => {
                self.change_scenarios(context, change, consent)?
            }
            FileCommand::NewProject(folder, start) => {
                let project = ProjectFolder::at(&folder);
                let files = Samples::project_files(&project, start, RuleSet::default())?;
                project.create(files, Permission::Unasked)?.commit()?;
                self.try_file(context, FileCommand::Open(Opening::Path(folder), Consent::Ask))?;
            }
            FileCommand::Quit(consent) => {
                if self.may_discard(None, consent, FileCommand::Quit(Consent::Given)) {
                    self.may_close = true;
                    context.send_viewport_cmd(ViewportCommand::Close);
                }
            }
            FileCommand::Save => {
                let edits = FileCommand::SaveEdits { overwrite: Vec::new(), then: None };
                match self.workspace.never_saved() {
                    Some(target) => self.ask_for_path(
                        context,
                        PathPurpose::SaveAs { target, then: Some(edits.into()) },
                    ),
                    None => self.try_file(context, edits)?,
                }
            }
            FileCommand::SaveEdits { overwrite, then } => {
                let unfiled = self
                    .workspace
                    .unsaved_import()
                    .filter(|_| then.is_none())
                    .map(Unsaved::NeedsAPlace);
                match (
                    self.workspace
                        .save(&overwrite)
                        .inspect(|_| self.keep_selections_valid())?
                        .or(unfiled),
                    then,
                ) {
                    (Some(Unsaved::NeedsAPlace(target)), then) => {
                        let then = Some(Box::new(FileCommand::SaveEdits { overwrite, then }));
                        self.ask_for_path(context, PathPurpose::SaveAs { target, then });
                    }
                    (Some(Unsaved::ChangedOnDisk(files)), then) => {
                        let overwrite = [overwrite, files.clone()].concat();
                        let confirmed = FileCommand::SaveEdits { overwrite, then };
                        self.prompt = Some(Prompt::ChangedOnDisk { files, confirmed });
                    }
                    (Some(Unsaved::WouldLose(losses)), then) => {
                        self.prompt = Some(Prompt::WouldLose {
                            losses,
                            confirmed: FileCommand::SaveEdits { overwrite, then },
                        });
                    }
                    (None, Some(then)) => self.try_file(context, *then)?,
                    (None, None) => self.view.status.alert = None,
                }
            }
            FileCommand::AcceptLosses(losses, command) => {
                self.workspace.accepted_losses.extend(losses);
                self.try_file(context, *command)?;
            }
            FileCommand::SaveAs { target: SaveTarget::Scenario, ref path, .. }
                if let Some(losses) =
                    self.workspace.unaccepted(self.workspace.scenario.losses_at(Some(path))) =>
            {
                self.prompt = Some(Prompt::WouldLose { losses, confirmed: command });
            }
            FileCommand::SaveAs { target: SaveTarget::Library, ref path, .. }
            | FileCommand::ExportLibrary(ref path)
                if let Some(losses) =
                    self.workspace.unaccepted(self.workspace.library.losses_at(Some(path))) =>
            {
                self.prompt = Some(Prompt::WouldLose { losses, confirmed: command });
            }
            FileCommand::ExportLibrary(path) => self.export_library(context, &path)?,
            FileCommand::SaveAs { target, path, then } => {
                self.workspace.save_as(target, &path)?;
                self.preferences.remember(&path);
                if let Some(then) = then {
                    self.try_file(context, *then)?;
                }
            }
            FileCommand::ExportedToEngine(path, falls) if falls.is_empty() => {
                self.confirm_export(&path)
            }
            FileCommand::ExportedToEngine(path, falls) => {
                self.confirm_export(&path);
                self.prompt = Some(Prompt::FallsInEngine(falls));
            }
            FileCommand::AskForPath(purpose) => self.ask_for_path(context, purpose),
            FileCommand::SetTypePaths(typed) => self.preferences.type_paths = typed,
        }
        Ok(())
    }

    fn export_library(&mut self, context: &Context, path: &Path) -> Result<(), FileError> {
        let (document, mut transaction) = (&self.workspace.library, Transaction::default());
        let encoded = document.encode(path)?;
        let mut guard = self.workspace.guard("convert", Permission::Dialog);
        guard.reserve_document(&encoded, Library::KIND)?;
        guard.put_document(&mut transaction, encoded)?;
        transaction.commit()?;

        let is_for_other_rules = self.workspace.configuration.content.rules != RuleSet::O3de;
        if let Some(folder) = self.workspace.project.clone()
            && is_for_the_engine(path)
            && is_for_other_rules
        {
            let (library, path) = (document.content.clone(), path.to_owned());
            let title = "Trying the scenarios under O3DE's rules".to_owned();
            self.prompt = Some(Prompt::Waiting(Waiting::spawn(context, title, move |progress| {
                let project = Project::open(&folder).map_err(|error| error.to_string())?;
                let falls = project.falls_in_the_engine(&library, progress);
                Ok(FileCommand::ExportedToEngine(path, falls).into())
            })));
        }
        self.confirm_export(path);
        Ok(())
    }

    pub fn confirm_export(&mut self, path: &Path) {
        self.view.status.tell(format!("Exported to {}", path.display()));
    }

    fn offer_import(
        &mut self,
        source: &Path,
        Table { rows, remark }: Table,
    ) -> Result<(), FileError> {
        let merge = Merge::new(&self.workspace.library.content, &rows);
        self.prompt = Some(Prompt::Import(
            merge.map_err(|(line, cause)| FileError::new(source, cause).on_line(line))?,
            remark,
        ));
        Ok(())
    }

    /// Reads again each document that someone else has changed. One with edits of its own is asked
    /// about, unless its file is `given_up`.
    pub fn reload_changed(&mut self, given_up: &[PathBuf]) {
        let Reloaded { names, gone, in_conflict, errors } = self.workspace.reload_changed(given_up);
        let unreadable =
            errors.first().map(|error| format!("Changed on disk, but not reloaded: {error}"));
        let reloaded = (!names.is_empty())
            .then(|| format!("Reloaded {}, as changed on disk", names.join(" and ")));
        let gone = (!gone.is_empty())
            .then(|| format!("The file of {} is gone; Save writes it again", gone.join(" and ")));
        let status = &mut self.view.status;
        status.alert = gone.or(unreadable).or(status.alert.take().filter(|_| reloaded.is_none()));
        reloaded.into_iter().for_each(|it| status.tell(it));
        if !in_conflict.is_empty() {
            self.prompt = Some(Prompt::ChangedWhileEditing(in_conflict));
        }
        self.keep_selections_valid();
    }

    /// Whether to go on now. If not, the user has been asked, and a yes sends `confirmed`.
    pub(super) fn may_discard(
        &mut self,
        incoming: Option<&Incoming>,
        consent: Consent,
        confirmed: FileCommand,
    ) -> bool {
        let documents = self.workspace.at_stake(incoming);
        let go_on = consent == Consent::Given || documents.is_empty();
        if !go_on {
            let mut others = self.workspace.at_stake(None);
            others.retain(|it| !documents.contains(it));
            self.prompt = Some(Prompt::Unsaved { documents, others, confirmed });
        }
        go_on
    }

    pub(super) fn accept(&mut self, incoming: Incoming) {
        let new_project = matches!(incoming, Incoming::Project(_));
        let new_scenario = new_project || matches!(incoming, Incoming::Scenario(_));
        let is_snapshot = matches!(incoming, Incoming::Snapshot(_));
        self.workspace.accept(incoming);
        if new_scenario {
            self.geometry.cancel_replacement();
        }
        if new_project {
            self.studies = Default::default();
        }
        self.show_afresh(new_project, new_scenario || is_snapshot);
    }

    fn ask_for_path(&mut self, context: &Context, purpose: PathPurpose) {
        let prompt =
            PathPrompt::new(context, purpose, &self.workspace, self.preferences.type_paths);
        self.prompt = Some(Prompt::Path(prompt));
    }
}
