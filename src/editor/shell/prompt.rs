//! The prompts that wait for an answer.

use std::{path::PathBuf, sync::Arc};

use blastlab_core::{
    diagnostic::FileError,
    export::{Package, Request},
    material::Merge,
    project::variants::Renewal,
    study::Solution,
};
use egui::{Context, Frame, Id, Label, Modal, RichText, ScrollArea, Ui};

use super::{
    answer::{Answer, buttons},
    context::PanelContext,
    controls, palette,
    waiting::Waiting,
};
use crate::editor::{
    Consent, FileCommand, LibraryCommand, PathPurpose,
    balance::solutions,
    export::{choices, filming::Filming, review},
    files::{drafts, path::PathPrompt, recovery::Orphan, welcome},
    fit::{prompt::FitPrompt, renewal},
    library::import,
    scenario::{naming::NamePrompt, parts, renamed_parts::RenamedPartsPrompt},
    theme::GAP,
    widgets,
};

const WIDTH: f32 = 440.0;
const MOST_LISTED: usize = 200;

/// A question that must be answered before anything else. There is one at a time.
pub(crate) enum Prompt {
    Unsaved {
        documents: Vec<String>,
        /// Edited too, and so written by the same Save, but not about to be closed.
        others: Vec<String>,
        confirmed: FileCommand,
    },
    DeleteUsed {
        name: String,
        uses: Vec<String>,
    },
    DeleteScenario {
        file: PathBuf,
        confirmed: FileCommand,
    },
    Name(NamePrompt),
    ChangedOnDisk {
        files: Vec<PathBuf>,
        confirmed: FileCommand,
    },
    WouldLose {
        losses: Vec<String>,
        confirmed: FileCommand,
    },
    /// Which part the selected material goes on.
    ChoosePart,
    MissingLibrary(FileError),
    Error(FileError),
    Path(PathPrompt),
    Controls,
    ChangedWhileEditing(Vec<PathBuf>),
    /// The drafts, the newest first.
    Recover(Vec<Orphan>),
    /// What a table would change in the library, and any remark on how it was read.
    Import(Merge, Option<String>),
    Waiting(Waiting),
    Export(Request),
    ExportReview(Request, Arc<Package>),
    Filming(Filming),
    Fit(Box<FitPrompt>),
    Refit(Renewal),
    /// The scenarios that would fall in O3DE with the library that was exported.
    FallsInEngine(Vec<String>),
    RenamedParts(RenamedPartsPrompt),
    /// Each with its material's position in the library.
    Solutions(Vec<(usize, Solution)>),
    Palette(palette::CommandPalette),
    Welcome(welcome::Welcome),
}

pub(crate) fn show(context: &Context, prompt: &mut Option<Prompt>, panel: &mut PanelContext<'_>) {
    let Some(open) = prompt else { return };
    let frame = Frame::window(&context.global_style());
    let modal = Modal::new(Id::unique(("prompt", std::mem::discriminant(open)))).frame(frame).show(
        context,
        |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 2.0 * GAP;
            open.show(ui, panel)
        },
    );
    // A stray click beside a prompt does not close it; Escape does.
    let escaped = modal.should_close() && !modal.backdrop_response.clicked();
    match modal.inner.or(escaped.then_some(Answer::Dismiss)) {
        Some(Answer::Do(command)) => panel.send(command),
        Some(Answer::Dismiss) => {
            if let Some(title) = open.running_job() {
                panel.view.status.tell(format!("Cancelled: {title}"));
            }
            context.request_repaint();
        }
        None => return,
    }
    *prompt = None;
}

impl Prompt {
    pub fn welcome() -> Self {
        Self::Welcome(welcome::Welcome::new())
    }

    /// The title of the job that closing the prompt cancels, if there is one.
    fn running_job(&self) -> Option<&str> {
        match self {
            Self::Waiting(waiting) => waiting.running_job(),
            Self::Filming(filming) => filming.running_job(),
            Self::Fit(prompt) => {
                prompt.is_running().then_some("Fitting the materials to the asset")
            }
            _ => None,
        }
    }

    fn show(&mut self, ui: &mut Ui, panel: &PanelContext<'_>) -> Option<Answer> {
        match self {
            Self::Import(merge, remark) => import::show(ui, merge, remark.as_deref()),
            Self::ChoosePart => parts::choose(ui, panel),
            Self::Waiting(waiting) => waiting.show(ui),
            Self::Export(request) => choices::show(ui, request),
            Self::ExportReview(request, package) => review::show(ui, request, package),
            Self::Filming(filming) => filming.show(ui, panel.graphics),
            Self::Fit(prompt) => prompt.show(ui),
            Self::Refit(renewal) => renewal::show(ui, renewal),
            Self::RenamedParts(prompt) => prompt.show(ui, &panel.scenario().family),
            Self::FallsInEngine(falls) => {
                ui.heading("Exported, but not everything will stand in O3DE");
                widgets::growing_list(ui, 240.0).show(ui, |ui| {
                    for fall in falls.iter().take(MOST_LISTED) {
                        widgets::warning(ui, &format!("{fall}."));
                    }
                });
                ui.weak(
                    "Exporting an asset into an O3DE project fits its material for the engine.",
                );
                buttons(ui, [("OK", Answer::Dismiss)])
            }
            Self::Solutions(found) => solutions::show(ui, panel, found),
            Self::Palette(palette) => palette.show(ui, panel),
            Self::Welcome(welcome) => welcome.show(ui),
            Self::ChangedWhileEditing(files) => {
                ui.heading("Changed on disk while you were editing");
                files.iter().for_each(|file| drop(ui.weak(file.display().to_string())));
                ui.label(
                    "If you keep your edits, saving will ask before it replaces the other changes.",
                );
                buttons(
                    ui,
                    [
                        ("Keep my edits", Answer::Dismiss),
                        (
                            "Reload and lose them",
                            Answer::Do(FileCommand::Reload(files.clone()).into()),
                        ),
                    ],
                )
            }
            Self::Recover(orphans) => drafts::show(ui, orphans),
            Self::Unsaved { documents, others, confirmed } => {
                ui.heading("Save your changes?");
                ui.label(format!("There are unsaved changes to {}.", documents.join(" and ")));
                if !others.is_empty() {
                    ui.label(format!("Save also writes your changes to {}.", others.join(" and ")));
                }
                let save = FileCommand::SaveEdits {
                    overwrite: Vec::new(),
                    then: Some(Box::new(confirmed.clone())),
                };
                let discard = Answer::Do(confirmed.clone().into());
                buttons(
                    ui,
                    [
                        ("Save", Answer::Do(save.into())),
                        ("Discard", discard),
                        ("Cancel", Answer::Dismiss),
                    ],
                )
            }
            Self::DeleteUsed { name, uses } => {
                ui.heading(format!("Delete “{name}”?"));
                ui.label("It is in use. These will have no material until you give them another:");
                ScrollArea::vertical().max_height(200.0).show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = GAP;
                    uses.iter().for_each(|place| drop(ui.weak(place)));
                });
                let delete = Answer::Do(LibraryCommand::Delete(Consent::Given).into());
                buttons(ui, [("Keep it", Answer::Dismiss), ("Delete anyway", delete)])
            }
            Self::Name(prompt) => prompt.show(ui, panel.workspace),
            Self::DeleteScenario { file, confirmed } => {
                ui.heading(format!("Delete “{}”?", panel.workspace.scenario.name));
                ui.weak(file.display().to_string());
                ui.label("This cannot be undone. Its mesh and its materials stay.");
                buttons(
                    ui,
                    [
                        ("Keep it", Answer::Dismiss),
                        ("Delete", Answer::Do(confirmed.clone().into())),
                    ],
                )
            }
            Self::ChangedOnDisk { files, confirmed } => {
                ui.heading("Changed by someone else");
                files.iter().for_each(|file| drop(ui.weak(file.display().to_string())));
                ui.label(
                    "Saving would replace those changes with your version. To keep both, \
                     cancel and save under another name.",
                );
                buttons(
                    ui,
                    [
                        ("Cancel", Answer::Dismiss),
                        ("Overwrite", Answer::Do(confirmed.clone().into())),
                    ],
                )
            }
            Self::WouldLose { losses, confirmed } => {
                ui.heading("Saving would lose something");
                ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
                    losses
                        .iter()
                        .take(MOST_LISTED)
                        .for_each(|loss| widgets::warning(ui, &format!("{loss}.")));
                });
                ui.weak(
                    "Nothing has been written yet. Saving as RON under a new name loses nothing.",
                );
                let accept = FileCommand::AcceptLosses(losses.clone(), confirmed.clone().into());
                buttons(
                    ui,
                    [("Save anyway", Answer::Do(accept.into())), ("Cancel", Answer::Dismiss)],
                )
            }
            Self::MissingLibrary(error) => {
                ui.heading("Where is the project's library?");
                describe(ui, error);
                let locate = Answer::Do(PathPurpose::ChooseLibrary.into());
                buttons(ui, [("Locate…", locate), ("Not now", Answer::Dismiss)])
            }
            Self::Error(error) => {
                ui.heading("That did not work");
                describe(ui, error);
                ui.weak("Your open documents are as they were.");
                buttons(ui, [("OK", Answer::Dismiss)])
            }
            Self::Path(prompt) => prompt.show(ui),
            Self::Controls => {
                controls::show(ui);
                buttons(ui, [("Close", Answer::Dismiss)])
            }
        }
    }
}

fn describe(ui: &mut Ui, error: &FileError) {
    let line = error.line().map(|line| format!(", line {line}")).unwrap_or_default();
    ui.add(
        Label::new(RichText::new(format!("{}{line}", error.path().display())).weak())
            .selectable(true),
    );
    ui.add(Label::new(error.cause()).selectable(true));
}
