//! Carries out the commands of the studies, and writes their files.

use std::{
    error::Error,
    path::{Path, PathBuf},
};

use egui::Context;

use super::{Pinned, Set};
use crate::{
    editor::{app::Editor, dialogs::Prompt, view::Page, workspace::Opening},
    formats::{FileError, load_baseline, write_output, write_reproduction},
    material::Property,
    report,
    study::Case,
};

const PICTURE_SIZE: [u32; 2] = [1920, 1080];

#[derive(Clone, Debug, PartialEq)]
pub(in crate::editor) enum StudyCommand {
    Pin,
    Unpin,
    /// Makes the changes that the verdict offers.
    MakeItStand,
    /// Shows a set, and runs it unless there is something to choose first.
    Compare(Set),
    RunBatch,
    /// Opens one of the batch's runs in the preview.
    OpenEntry(usize),
    LoadBaseline(PathBuf),
    CloseBaseline,
    /// Shows the search, set to a property of the selected material.
    PrepareFind(Property),
    Find,
    Cancel,
    Write(Output, PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::editor) enum Output {
    Baseline,
    Html,
    Junit,
    BatchCsv,
    /// Of the preview.
    Picture,
    RunCsv,
    /// A project of its own that gives the same numbers anywhere.
    Reproduction,
}

impl Output {
    pub const OF_A_BATCH: [Self; 4] = [Self::Baseline, Self::Html, Self::Junit, Self::BatchCsv];
    pub const OF_THE_PREVIEW: [Self; 3] = [Self::Picture, Self::RunCsv, Self::Reproduction];

    /// What the menu says, the suggested name, and the extension, which a folder has none of.
    pub fn description(self) -> (&'static str, &'static str, Option<&'static str>) {
        match self {
            Self::Baseline => ("As a baseline…", "baseline", Some("json")),
            Self::Html => ("As an HTML report…", "report", Some("html")),
            Self::Junit => ("As JUnit XML…", "results", Some("xml")),
            Self::BatchCsv => ("Every tick as CSV…", "batch", Some("csv")),
            Self::Picture => ("The 3D view as PNG…", "view", Some("png")),
            Self::RunCsv => ("This run as CSV…", "run", Some("csv")),
            Self::Reproduction => ("This run as a project to pass on…", "reproduction", None),
        }
    }
}

impl Editor {
    pub(in crate::editor) fn follow_studies(&mut self, context: &Context) {
        let (studies, run) = (&mut self.studies, self.preview.shown.as_ref());
        self.view.forget_subject_unless_of(run.map(|run| &run.stage.asset));
        studies.verdict.follow(context, &self.preview);
        studies.why.follow(run, self.view.subject());
        studies.finder.follow(self.preview.case.as_ref());
        studies.batch.follow(context, &self.graphics);
    }

    pub(in crate::editor) fn execute_study(&mut self, context: &Context, command: StudyCommand) {
        let (studies, view, case) = (&mut self.studies, &mut self.view, self.preview.case.clone());
        match command {
            StudyCommand::Pin => {
                let finished = self.preview.current().filter(|run| run.hash.is_some()).zip(case);
                studies.pinned = finished
                    .map(|(run, case)| Pinned { case, history: run.history.clone() })
                    .or(studies.pinned.take());
            }
            StudyCommand::Unpin => studies.pinned = None,
            StudyCommand::MakeItStand => self.make_it_stand(),
            StudyCommand::Compare(set) => {
                (view.page, view.batch.set) = (Page::Compare, set);
                if !matches!(set, Set::Materials | Set::Crashes) {
                    self.execute_study(context, StudyCommand::RunBatch);
                }
            }
            StudyCommand::RunBatch => {
                view.entry = 0;
                case.into_iter().for_each(|case| {
                    studies.batch.start(
                        context,
                        &self.workspace,
                        case,
                        view.batch.clone(),
                        view.material,
                    )
                });
            }
            StudyCommand::OpenEntry(index) => {
                let Some(Ok(outcome)) = studies.batch.entries.get(index).map(|it| &it.outcome)
                else {
                    return;
                };
                let Case { name, scenario, .. } = outcome.case.clone();
                let listed = self.workspace.scenarios().into_iter().find(|it| it.name == name);
                let opening = listed
                    .map_or_else(|| Opening::Variation(name, scenario.into()), |it| it.opening);

                self.execute(context, opening.into(), None);
            }
            StudyCommand::LoadBaseline(path) => match load_baseline(&path) {
                Ok(baseline) => studies.batch.set_baseline(Some((
                    path.file_name().unwrap_or_default().display().to_string(),
                    baseline,
                ))),
                Err(error) => self.prompt = Some(Prompt::Error(error)),
            },
            StudyCommand::CloseBaseline => studies.batch.set_baseline(None),
            StudyCommand::PrepareFind(property) => {
                (view.page, view.find.property, view.find.second, view.find.limits) =
                    (Page::Find, property, None, [None; 2]);
            }
            StudyCommand::Find => {
                if let Some(case) = case.filter(|it| view.material < it.library.materials.len()) {
                    studies.finder.start(context, case, view.material, view.find);
                }
            }
            StudyCommand::Cancel if view.page == Page::Find => studies.finder.job = None,
            StudyCommand::Cancel => studies.batch.job = None,
            StudyCommand::Write(output, path) => match self.write(output, &path) {
                Ok(()) => self.confirm_export(&path),
                Err(error) => {
                    let error = error.downcast::<FileError>().map_or_else(
                        |other| FileError::new(&path, other.to_string()),
                        |error| *error,
                    );
                    self.prompt = Some(Prompt::Error(error));
                }
            },
        }
    }

    fn make_it_stand(&mut self) {
        let (Some(stand), Some(case)) = (&self.studies.verdict.stand, &self.preview.case) else {
            return;
        };
        let parts = case.scenario.family.parts_by_id();
        self.workspace.edit_library(None, |library| {
            for remedy in &stand.remedies {
                let Some(index) =
                    parts.get(remedy.part.index()).and_then(|it| it.material.position_in(library))
                else {
                    continue;
                };
                // Several parts may be of one material.
                let material = &mut library.materials[index];
                material.set(remedy.property, remedy.value.max(material.get(remedy.property)));
                self.view.material = index;
            }
        });
    }

    fn write(&self, output: Output, path: &Path) -> Result<(), Box<dyn Error>> {
        let report = self.studies.batch.report(self.view.batch.tolerance);
        let renderer = || {
            self.graphics.as_ref().map_err(Clone::clone)?.lock().map_err(|error| error.to_string())
        };
        let outcome =
            || self.preview.outcome().ok_or("The run has not ended yet; try again when it has");
        let bytes = match output {
            Output::Baseline => report::baseline_bytes(&report.outcomes()),
            Output::Html => {
                report::html(&report, |it| renderer().ok()?.before_and_after(it)).into_bytes()
            }
            Output::Junit => report::junit(&report).into_bytes(),
            Output::BatchCsv => report::history_csv(&report.outcomes())?,
            Output::Picture => renderer()?
                .image(self.view.picture.as_ref().ok_or("There is no picture yet")?, PICTURE_SIZE)
                .to_png()?,
            Output::RunCsv => report::history_csv(&[&outcome()?])?,
            Output::Reproduction => {
                let outcome = outcome()?;
                write_reproduction(path, &outcome.case)?;
                return Ok(write_output(
                    &path.join("baseline.json"),
                    report::baseline_bytes(&[&outcome]),
                )?);
            }
        };
        Ok(write_output(path, bytes)?)
    }
}
